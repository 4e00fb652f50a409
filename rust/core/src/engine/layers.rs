//! Which of an engine's loops are heard at a drive and a throttle.

use std::f32::consts::FRAC_PI_2;

use super::EngineSound;
use super::units::SHARE_OF_REVS;

pub const MAX_LAYERS: usize = 16;
/// A loop is sped up by the engine's pitch over its own, so its own cannot be near 0.
pub(super) const MIN_RECORDED_PITCH: f32 = 0.01;
/// A recording may be of higher revs than the engine reaches, but not of this many times its full drive.
const MAX_SHARE_OF_FULL_DRIVE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerKind {
    /// The one loop of a sound without layers. It was recorded at a pitch of 1, whatever the pitch at idle is.
    Single,
    /// Heard with the throttle open.
    Driven,
    /// Heard with the throttle shut.
    Coasting,
}

/// `drives` are those at which the loops were recorded, in any order. The error completes a sentence about the layers
/// with the cause, and adds the fix.
pub fn check_layers(drives: &[f32], sound: &EngineSound) -> Result<(), String> {
    if drives.len() > MAX_LAYERS {
        return Err(format!("has {} loops. Keep it to {MAX_LAYERS}.", drives.len()));
    }
    let full_drive = sound.full_drive().max(1.0);
    // The lowest would then be the only one that is ever heard.
    let are_all_too_high = drives.len() > 1 && drives.iter().all(|&drive| drive >= full_drive);
    for (index, &drive) in drives.iter().enumerate() {
        if !(0.0..=MAX_SHARE_OF_FULL_DRIVE * full_drive).contains(&drive) || (are_all_too_high && drive > full_drive) {
            let fix = format!("Give it as {SHARE_OF_REVS}.");
            return Err(format!("has a loop at a drive of {drive}, which the engine never reaches. {fix}"));
        }
        if drives[..index].contains(&drive) {
            return Err(format!("has two loops at a drive of {drive}. Give each the drive at which it was recorded."));
        }
        if sound.pitch.at(drive) < MIN_RECORDED_PITCH {
            let fix = "Give it the drive at which it was recorded, or raise the pitch.";
            return Err(format!(
                "has a loop at a drive of {drive}, where the pitch is 0 and the engine stands still. {fix}"
            ));
        }
    }
    Ok(())
}

/// The gains of a sound that fades out and of one that fades in, `share` of the way through. Their powers add up to 1.
pub(super) fn cross_fade(share: f32) -> (f32, f32) {
    let share = share.clamp(0.0, 1.0);
    (((1.0 - share) * FRAC_PI_2).sin(), (share * FRAC_PI_2).sin())
}

/// Where one loop stands among the others: in the set for an open throttle, in that for a shut one, or in both.
pub(super) struct Placing {
    driven: Option<Span>,
    coasting: Option<Span>,
}

/// The drives of a loop, and of its neighbours in a set.
struct Span {
    below: Option<f32>,
    own: f32,
    above: Option<f32>,
}

impl Placing {
    /// Of each of `loops`, which have their kind and their drive.
    pub fn of_all(loops: &[(LayerKind, f32)]) -> Vec<Self> {
        let drive = |&index: &usize| loops[index].1;
        let mut rising: Vec<usize> = (0..loops.len()).collect();
        rising.sort_by(|a, b| drive(a).total_cmp(&drive(b)));
        let (mut coasting, mut driven): (Vec<_>, Vec<_>) =
            rising.into_iter().partition(|&index| loops[index].0 == LayerKind::Coasting);
        match (driven.first(), coasting.first()) {
            (None, _) => driven.clone_from(&coasting),
            (_, None) => coasting.clone_from(&driven),
            // An engine idles with its throttle shut, so the idle loop serves both sets.
            (Some(idle), Some(lowest)) if drive(idle) < drive(lowest) => coasting.insert(0, *idle),
            _ => {}
        }
        let span = |set: &[usize], index: usize| {
            let at = set.iter().position(|&member| member == index)?;
            Some(Span { below: set[..at].last().map(drive), own: drive(&index), above: set.get(at + 1).map(drive) })
        };
        (0..loops.len()).map(|index| Self { driven: span(&driven, index), coasting: span(&coasting, index) }).collect()
    }

    /// The powers of all loops add up to 1. `coasting` runs from 0, with the throttle open, to 1.
    pub fn gain(&self, drive: f32, coasting: f32) -> f32 {
        let gain_in = |span: &Option<Span>| span.as_ref().map_or(0.0, |span| span.gain(drive));
        let (open, shut) = cross_fade(coasting);
        (open * gain_in(&self.driven)).hypot(shut * gain_in(&self.coasting))
    }
}

impl Span {
    fn gain(&self, drive: f32) -> f32 {
        let neighbour = if drive < self.own { self.below } else { self.above };
        neighbour.map_or(1.0, |other| cross_fade((drive - self.own) / (other - self.own)).0)
    }
}
