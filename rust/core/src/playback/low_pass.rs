//! The muffling filter: a two-pole Butterworth low-pass in state-variable form, which stays smooth while it is swept.

use std::f32::consts::{PI, SQRT_2};

use glam::Vec2;

const OPEN_HZ: f32 = 20_000.0;
const SEALED_HZ: f32 = 350.0;

/// A corner (0.2) gives 5.4 kHz, a shut door (0.5) 1.7 kHz.
fn cutoff_hz(muffling: f32) -> f32 {
    OPEN_HZ * (SEALED_HZ / OPEN_HZ).powf(muffling.powf(0.7))
}

/// Left and right are the `x` and `y` of a vector.
#[derive(Debug, Default)]
pub struct LowPass {
    slope: f32,
    damping: f32,
    band: Vec2,
    low: Vec2,
}

impl LowPass {
    pub fn tune(&mut self, muffling: f32, sample_rate: f32) {
        self.slope = (PI * (cutoff_hz(muffling) / sample_rate).min(0.45)).tan();
        self.damping = 1.0 / (1.0 + self.slope * (self.slope + SQRT_2));
    }

    /// Forgets a state that has decayed to denormals, which are slow, or that a stream's NaN has spoilt for good.
    pub fn tidy(&mut self) {
        if !(1.0e-12..1.0e12).contains(&(self.band.abs() + self.low.abs()).element_sum()) {
            (self.band, self.low) = (Vec2::ZERO, Vec2::ZERO);
        }
    }

    pub fn filter(&mut self, input: Vec2) -> Vec2 {
        let band = (self.band + (input - self.low) * self.slope) * self.damping;
        let low = self.low + band * self.slope;
        (self.band, self.low) = (2.0 * band - self.band, 2.0 * low - self.low);
        low
    }
}
