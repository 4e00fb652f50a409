//! A running engine: its throttle's inertia, its load, and the drive that all engines add up to.

use super::gearbox::Gearbox;
use super::{EngineKind, EngineSound, Levels, ThrottleSeconds};

/// A throttle time is this many time constants, in which the throttle covers 95% of its way.
const LAGS_PER_THROTTLE_TIME: f32 = 3.0;
/// A throttle this near its input has arrived.
const SETTLED: f32 = 1.0e-3;

/// What the game tells one engine, and how far the engine has followed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    input: f32,
    throttle: f32,
    intensity: f32,
    gearbox: Gearbox,
}

impl Controls {
    /// Held to −1…1. NaN changes nothing.
    pub fn set_throttle(&mut self, value: f32) {
        if !value.is_nan() {
            self.input = value.clamp(-1.0, 1.0);
        }
    }

    /// Held to 0…1. NaN changes nothing.
    pub fn set_intensity(&mut self, value: f32) {
        if !value.is_nan() {
            self.intensity = value.clamp(0.0, 1.0);
        }
    }

    /// The decay is exact, so the size of the steps makes no difference.
    fn slide_throttle(&mut self, times: ThrottleSeconds, mut seconds: f32) {
        let [rise, fall] = [times.rise, times.fall].map(|time| (time / LAGS_PER_THROTTLE_TIME).max(f32::MIN_POSITIVE));
        let mut lag = if self.input.abs() > self.throttle.abs() { rise } else { fall };
        if self.throttle * self.input < 0.0 {
            // Between ahead and reverse it first shuts, and then opens.
            let seconds_to_shut = fall * (1.0 - self.throttle / self.input).ln();
            lag = fall;
            if seconds > seconds_to_shut {
                self.throttle = 0.0;
                seconds -= seconds_to_shut;
                lag = rise;
            }
        }
        let gap = (self.throttle - self.input) * (-seconds / lag).exp();
        self.throttle = if gap.abs() < SETTLED { self.input } else { self.input + gap };
    }
}

/// In each of these, `controls` are in the order of `engines`.
impl EngineSound {
    /// Lets `seconds` pass: the throttles slide, and the gear changes.
    pub fn advance(&self, controls: &mut [Controls], seconds: f32) {
        let seconds = if seconds > 0.0 { seconds.min(f32::MAX) } else { 0.0 };
        let geared = self.geared_engine();
        for (index, controls) in controls.iter_mut().enumerate() {
            controls.slide_throttle(self.throttle_seconds, seconds);
            let gears = if geared == Some(index) { self.gears.as_slice() } else { &[] };
            controls.gearbox.advance(gears, controls.intensity, seconds);
        }
    }

    /// Counted from 1. A sound without gears is always in the first.
    pub fn gear(&self, controls: &[Controls]) -> usize {
        let geared = self.geared_engine().and_then(|index| controls.get(index));
        geared.map_or(1, |controls| (controls.gearbox.gear() + 1).min(self.gears.len()))
    }

    pub fn levels(&self, controls: &[Controls]) -> Levels {
        let geared = self.geared_engine();
        let mut drive = 0.0;
        for (index, (engine, controls)) in self.engines.iter().zip(controls).enumerate() {
            let load = match engine.kind {
                EngineKind::Throttled if geared == Some(index) => self.geared_load(controls),
                EngineKind::Throttled => self.throttled_load(controls, controls.intensity, self.free_rev),
                EngineKind::Gyro | EngineKind::AutoLock => controls.intensity,
            };
            drive += f64::from(engine.factor) * f64::from(load);
        }
        self.levels_at((drive as f32).clamp(f32::MIN, f32::MAX))
    }

    /// The gears belong to the throttled engine with the largest factor, or to the first of several such.
    pub(super) fn geared_engine(&self) -> Option<usize> {
        if self.gears.is_empty() {
            return None;
        }
        let throttled = self.engines.iter().enumerate().filter(|(_, engine)| engine.kind == EngineKind::Throttled);
        throttled.min_by(|(_, a), (_, b)| b.factor.total_cmp(&a.factor)).map(|(index, _)| index)
    }

    fn geared_load(&self, controls: &Controls) -> f32 {
        controls.gearbox.load(controls.throttle.abs(), |gear| {
            let top = self.gears[gear.min(self.gears.len() - 1)];
            // The clutch slips only in first gear. Elsewhere free revving would fill in the drop at each change.
            let free_rev = if gear == 0 { self.free_rev } else { 0.0 };
            self.throttled_load(controls, (controls.intensity / top).min(1.0), free_rev)
        })
    }

    /// `revs` is how fast the wheels turn the engine, from 0 to 1. Free revving gives way to it as it grows.
    fn throttled_load(&self, controls: &Controls, revs: f32, free_rev: f32) -> f32 {
        let throttle = controls.throttle.abs();
        let lost_when_shut =
            if self.coast > 0.0 { self.throttle_factor.min(1.0 - self.coast) } else { self.throttle_factor };
        revs * (1.0 + (throttle - 1.0) * lost_when_shut) + (1.0 - revs) * throttle * free_rev
    }
}
