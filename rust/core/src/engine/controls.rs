//! A running engine: its throttle's inertia, its load, and the drive that all engines add up to.

use super::gearbox::Gearbox;
use super::wheels::{Demand, Spin};
use super::{EngineKind, EngineSound, Levels, ThrottleSeconds};

/// A throttle time is this many time constants, in which the throttle covers 95% of its way.
const LAGS_PER_THROTTLE_TIME: f32 = 3.0;
/// A throttle this near its input has arrived.
const SETTLED: f32 = 1.0e-3;
/// Past the top of a gear the revs approach this much more, and never reach it.
const OVER_REV: f32 = 0.25;
/// By this intensity the revs have all but stopped rising in any gear.
const MAX_INTENSITY: f32 = 10.0;

/// What the game tells one engine, and how far the engine has followed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    input: f32,
    throttle: f32,
    intensity: f32,
    /// Whether a speed past the top of the gear raises the pitch further. Only a followed vehicle's does.
    may_over_rev: bool,
    is_reversing: bool,
    is_airborne: bool,
    spin: Spin,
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
            self.may_over_rev = false;
            self.is_airborne = false;
        }
    }

    pub fn set_reversing(&mut self, is_reversing: bool) {
        self.is_reversing = is_reversing;
    }

    pub fn follow(&mut self, demand: Demand) {
        self.set_throttle(demand.throttle);
        if !demand.intensity.is_nan() {
            self.intensity = demand.intensity.clamp(0.0, MAX_INTENSITY);
        }
        self.may_over_rev = demand.may_over_rev;
        self.is_reversing = demand.is_reversing;
        self.is_airborne = demand.is_airborne;
    }

    /// How fast the engine is turned, as a share of the full speed.
    fn speed(&self) -> f32 {
        self.spin.wheel_speed(self.intensity)
    }

    /// The revs, from 0 to 1 or a little past it, in a gear that tops out at the speed `top`.
    fn revs(&self, top: f32) -> f32 {
        let revs = self.speed() / top;
        let excess = if self.may_over_rev { (revs - 1.0).clamp(0.0, MAX_INTENSITY) } else { 0.0 };
        revs.min(1.0) + OVER_REV * excess / (OVER_REV + excess)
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
    /// Lets `seconds` pass: the throttles slide, the gear changes, and wheels in the air spin up or run down.
    pub fn advance(&self, controls: &mut [Controls], seconds: f32) {
        let seconds = if seconds > 0.0 { seconds.min(f32::MAX) } else { 0.0 };
        let main = self.main_engine();
        for (index, controls) in controls.iter_mut().enumerate() {
            controls.slide_throttle(self.throttle_seconds, seconds);
            let is_main = main == Some(index);
            let speed_ahead = if controls.is_reversing { 0.0 } else { controls.intensity };
            let gears = if is_main { self.gears.as_slice() } else { &[] };
            // Nobody changes gear in a jump.
            controls.gearbox.advance(gears, Some(speed_ahead).filter(|_| !controls.is_airborne), seconds);
            if controls.is_airborne {
                let top = if is_main { self.top_of(controls.gearbox.gear(), controls) } else { 1.0 };
                controls.spin.fly(controls.intensity, top * controls.input.abs(), seconds);
            } else {
                controls.spin.grip(seconds);
            }
        }
    }

    /// Counted from 1. A sound without gears is always in the first, and so is one in reverse.
    pub fn gear(&self, controls: &[Controls]) -> usize {
        let main = self.main_engine().and_then(|index| controls.get(index));
        main.map_or(1, |controls| (controls.gearbox.gear() + 1).min(self.gears.len().max(1)))
    }

    pub fn is_reversing(&self, controls: &[Controls]) -> bool {
        self.main_engine().and_then(|index| controls.get(index)).is_some_and(|controls| controls.is_reversing)
    }

    pub fn levels(&self, controls: &[Controls]) -> Levels {
        let drive = self.drive(controls.iter().copied());
        // Only the pitch rises past the top of a gear, so that a boost neither clips nor outreaches `loudest`.
        let limited = self.drive(controls.iter().map(|&controls| Controls { may_over_rev: false, ..controls }));
        let Levels { volume, intensity, .. } = self.levels_at(limited);
        let coasting = 1.0 - self.effort(controls);
        let volume = volume * (1.0 - (1.0 - self.coast_volume) * coasting);
        Levels { drive, pitch: self.pitch.at(drive), volume, intensity, coasting }
    }

    /// The gears belong to the throttled engine with the largest factor, or to the first of several such.
    pub(super) fn main_engine(&self) -> Option<usize> {
        let throttled = self.engines.iter().enumerate().filter(|(_, engine)| engine.kind == EngineKind::Throttled);
        throttled.min_by(|(_, a), (_, b)| b.factor.total_cmp(&a.factor)).map(|(index, _)| index)
    }

    fn drive(&self, controls: impl Iterator<Item = Controls>) -> f32 {
        let main = self.main_engine();
        let mut drive = 0.0;
        for (index, (engine, controls)) in self.engines.iter().zip(controls).enumerate() {
            let load = match engine.kind {
                EngineKind::Throttled if main == Some(index) => self.geared_load(&controls),
                EngineKind::Throttled => self.throttled_load(&controls, controls.revs(1.0), self.free_rev),
                EngineKind::Gyro | EngineKind::AutoLock => controls.revs(1.0),
            };
            drive += f64::from(engine.factor) * f64::from(load);
        }
        (drive as f32).clamp(f32::MIN, f32::MAX)
    }

    /// The widest throttle, from 0 to 1. An engine that has none pulls as far as it moves.
    fn effort(&self, controls: &[Controls]) -> f32 {
        let efforts = self.engines.iter().zip(controls).map(|(engine, controls)| match engine.kind {
            EngineKind::Throttled => controls.throttle.abs(),
            EngineKind::Gyro | EngineKind::AutoLock => controls.speed().min(1.0),
        });
        efforts.fold(0.0, f32::max)
    }

    /// The speed at which the main engine's `gear`, counted from 0, tops out. Reverse takes the place of the first.
    fn top_of(&self, gear: usize, controls: &Controls) -> f32 {
        if gear == 0 && controls.is_reversing && self.reverse_gear > 0.0 {
            return self.reverse_gear;
        }
        self.gears.get(gear).or(self.gears.last()).copied().unwrap_or(1.0)
    }

    fn geared_load(&self, controls: &Controls) -> f32 {
        controls.gearbox.load(controls.throttle.abs(), |gear| {
            // The clutch slips only in first gear. Elsewhere free revving would fill in the drop at each change.
            let free_rev = if gear == 0 { self.free_rev } else { 0.0 };
            self.throttled_load(controls, controls.revs(self.top_of(gear, controls)), free_rev)
        })
    }

    /// `revs` is how fast the wheels turn the engine. Free revving gives way to it as it grows to 1.
    fn throttled_load(&self, controls: &Controls, revs: f32, free_rev: f32) -> f32 {
        let throttle = controls.throttle.abs();
        revs * (1.0 + (throttle - 1.0) * self.load_lost_when_shut()) + (1.0 - revs).max(0.0) * throttle * free_rev
    }
}
