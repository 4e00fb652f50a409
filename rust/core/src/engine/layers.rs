//! Which of an engine's loops are heard at a drive.

use std::f32::consts::FRAC_PI_2;

use super::Curve;

pub const MAX_LAYERS: usize = 16;
/// A loop is sped up by the engine's pitch over its own, so its own cannot be near 0.
pub(super) const MIN_RECORDED_PITCH: f32 = 0.01;

/// `drives` are those at which the loops were recorded, in any order. The error completes a sentence about the layers
/// with the cause, and adds the fix.
pub fn check_layers(drives: &[f32], pitch: Curve) -> Result<(), String> {
    if drives.len() > MAX_LAYERS {
        return Err(format!("has {} loops. Keep it to {MAX_LAYERS}.", drives.len()));
    }
    for (index, &drive) in drives.iter().enumerate() {
        if !drive.is_finite() || drive < 0.0 {
            return Err(format!("has a loop at a drive of {drive}. Use 0 for idle, and 1 for the highest revs."));
        }
        if drives[..index].contains(&drive) {
            return Err(format!("has two loops at a drive of {drive}. Give each the drive at which it was recorded."));
        }
        if pitch.at(drive) < MIN_RECORDED_PITCH {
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

/// The gain at `drive` of the loop that was recorded at `own`, between its neighbours `below` and `above`.
pub(super) fn layer_gain(below: Option<f32>, own: f32, above: Option<f32>, drive: f32) -> f32 {
    let neighbour = if drive < own { below } else { above };
    neighbour.map_or(1.0, |other| cross_fade((drive - own) / (other - own)).0)
}
