//! A running engine: its throttle's inertia, its load, and the drive that all engines add up to.

use super::{EngineKind, EngineSound, Levels};

/// The throttle's time constant. From full reverse to full ahead takes 0.92 s.
const INERTIA_SECONDS: f32 = 0.12;
/// A throttle this near its input has arrived.
const SETTLED: f32 = 1.0e-3;

/// What the game tells one engine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    input: f32,
    throttle: f32,
    intensity: f32,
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

    /// Slides the throttle toward its input. The decay is exact, so the size of the steps makes no difference.
    pub fn advance(&mut self, seconds: f32) {
        let gap = (self.throttle - self.input) * (-seconds.max(0.0) / INERTIA_SECONDS).exp();
        self.throttle = if gap.abs() < SETTLED { self.input } else { self.input + gap };
    }

    fn load(&self, kind: EngineKind, throttle_factor: f32) -> f32 {
        match kind {
            EngineKind::Throttled => self.intensity * (1.0 + (self.throttle.abs() - 1.0) * throttle_factor),
            EngineKind::Gyro | EngineKind::AutoLock => self.intensity,
        }
    }
}

impl EngineSound {
    /// `controls` are in the order of `engines`.
    pub fn levels(&self, controls: &[Controls]) -> Levels {
        let share = |(engine, controls): (&super::Engine, &Controls)| {
            f64::from(engine.factor) * f64::from(controls.load(engine.kind, self.throttle_factor))
        };
        let drive: f64 = self.engines.iter().zip(controls).map(share).sum();
        // Adding 0 turns the −0 of an empty sum into 0.
        self.levels_at((drive as f32).clamp(f32::MIN, f32::MAX) + 0.0)
    }
}
