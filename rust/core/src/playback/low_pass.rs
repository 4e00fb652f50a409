//! The muffling filter: a two-pole Butterworth low-pass in state-variable form, which stays smooth while it is swept.
//!
//! It is the trapezoidal state-variable filter that Andrew Simper of Cytomic has published, with his symbols `g`, `a1`,
//! `v1`, `v2`, `ic1eq` and `ic2eq`, and with his damping `k` fixed at √2.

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
    /// `tan(π × cutoff / sample rate)`.
    g: f32,
    /// `1 / (1 + g × (g + k))`.
    a1: f32,
    /// The states of the two integrators.
    ic1eq: Vec2,
    ic2eq: Vec2,
}

impl LowPass {
    pub fn tune(&mut self, muffling: f32, sample_rate: f32) {
        self.g = (PI * (cutoff_hz(muffling) / sample_rate).min(0.45)).tan();
        self.a1 = 1.0 / (1.0 + self.g * (self.g + SQRT_2));
    }

    /// Forgets a state that has decayed to denormals, which are slow, or that a stream's NaN has spoilt for good.
    pub fn tidy(&mut self) {
        if !(1.0e-12..1.0e12).contains(&(self.ic1eq.abs() + self.ic2eq.abs()).element_sum()) {
            (self.ic1eq, self.ic2eq) = (Vec2::ZERO, Vec2::ZERO);
        }
    }

    pub fn filter(&mut self, input: Vec2) -> Vec2 {
        let v1 = (self.ic1eq + (input - self.ic2eq) * self.g) * self.a1;
        let v2 = self.ic2eq + v1 * self.g;
        (self.ic1eq, self.ic2eq) = (2.0 * v1 - self.ic1eq, 2.0 * v2 - self.ic2eq);
        v2
    }
}
