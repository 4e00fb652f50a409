//! An automatic gearbox that is only heard: it picks a gear from the engine's intensity.

use crate::playback::approach;

const MAX_GEARS: usize = 32;
/// It changes down only below this share of the lower gear's top, so that it does not hunt at a boundary.
const DOWNSHIFT_SHARE: f32 = 0.85;
/// A change is not undone sooner than this, however much the intensity wavers.
const HOLD_SECONDS: f32 = 0.5;
/// How long the power is cut in a change.
const DIP_SECONDS: f32 = 0.12;
/// The share of the load that the cut takes at full throttle.
const DIP_DEPTH: f32 = 0.25;
/// The time constant with which the revs move to a new gear, and the dip comes and goes.
const LAG_SECONDS: f32 = 0.04;
/// A glide this near its end has arrived.
const SETTLED: f32 = 1.0e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Gearbox {
    /// Counted from 0.
    gear: usize,
    /// Glides to `gear`. Between two gears, the revs are between theirs.
    position: f32,
    /// From 0 to 1: how far the power is cut.
    dip: f32,
    last_change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Change {
    is_up: bool,
    seconds_ago: f32,
}

/// The error completes a sentence about the gears with the cause, and adds the fix.
pub fn check_gears(tops: &[f32]) -> Result<(), String> {
    if tops.len() > MAX_GEARS {
        return Err(format!("has {} gears. Keep it to {MAX_GEARS}.", tops.len()));
    }
    if let Some(top) = tops.iter().find(|&&top| top.is_nan() || top <= 0.0 || top > 1.0) {
        return Err(format!(
            "has {top}. Give each gear's top speed as a share of the vehicle's, not in km/h or as a gear ratio: above \
             0, and up to 1."
        ));
    }
    match tops.windows(2).find(|pair| pair[0] >= pair[1]) {
        Some(pair) => Err(format!(
            "is out of order: {} follows {}. List each gear's top speed once, from the lowest gear to the highest.",
            pair[1], pair[0]
        )),
        None => Ok(()),
    }
}

impl Gearbox {
    /// Counted from 0.
    pub fn gear(&self) -> usize {
        self.gear
    }

    /// With no `intensity` it keeps its gear.
    pub fn advance(&mut self, tops: &[f32], intensity: Option<f32>, seconds: f32) {
        let Some((_, lower_tops)) = tops.split_last() else {
            *self = Self::default();
            return;
        };
        let wanted = intensity.map_or(self.gear, |intensity| {
            let gears_outrun = |share: f32| lower_tops.iter().filter(|&top| intensity > top * share).count();
            self.gear.clamp(gears_outrun(1.0), gears_outrun(DOWNSHIFT_SHARE))
        });
        let is_up = wanted > self.gear;
        let is_held = self.last_change.is_some_and(|last| last.is_up != is_up && last.seconds_ago < HOLD_SECONDS);
        if wanted != self.gear && !is_held {
            self.gear = wanted;
            self.last_change = Some(Change { is_up, seconds_ago: 0.0 });
        }

        let mut cut_seconds = 0.0;
        if let Some(last) = &mut self.last_change {
            cut_seconds = (DIP_SECONDS - last.seconds_ago).clamp(0.0, seconds);
            last.seconds_ago = (last.seconds_ago + seconds).min(HOLD_SECONDS);
        }
        self.dip = glide(glide(self.dip, 1.0, cut_seconds), 0.0, seconds - cut_seconds);
        self.position = glide(self.position, self.gear as f32, seconds);
    }

    /// The load at this moment of a change, given the load that each gear would have once it is in.
    pub fn load(&self, throttle: f32, load_in_gear: impl Fn(usize) -> f32) -> f32 {
        let lower_gear = self.position as usize;
        let (lower, upper) = (load_in_gear(lower_gear), load_in_gear(lower_gear + 1));
        (lower + (upper - lower) * self.position.fract()) * (1.0 - DIP_DEPTH * self.dip * throttle)
    }
}

/// At the pace of a clutch.
pub(super) fn glide(from: f32, to: f32, seconds: f32) -> f32 {
    let moved = from + (to - from) * approach(seconds, LAG_SECONDS);
    if (to - moved).abs() < SETTLED { to } else { moved }
}
