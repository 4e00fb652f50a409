//! The muffling filter: a two-pole Butterworth low-pass in state-variable form, which stays smooth while it is swept.
//!
//! It is the trapezoidal state-variable filter that Andrew Simper of Cytomic has published, with his symbols `g`, `a1`,
//! `a2` and `a3`, and with his damping fixed at √2. His steps are multiplied out, so that a sample waits for fewer of them.

use std::f32::consts::{PI, SQRT_2};

use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

const OPEN_HZ: f32 = 20_000.0;
const SEALED_HZ: f32 = 350.0;

/// A corner (0.2) gives 5.4 kHz, a shut door (0.5) 1.7 kHz.
fn cutoff_hz(muffling: f32) -> f32 {
    OPEN_HZ * (SEALED_HZ / OPEN_HZ).powf(muffling.powf(0.7))
}

#[derive(Debug, Default)]
pub struct LowPass {
    /// The first integrator's left and right, then the second's.
    state: Vec4,
    /// What each integrator's next state takes from its own, from the other's and from the input.
    from_own: Vec4,
    from_other: Vec4,
    from_input: Vec4,
}

impl LowPass {
    pub fn tune(&mut self, muffling: f32, sample_rate: f32) {
        let g = (PI * (cutoff_hz(muffling) / sample_rate).min(0.45)).tan();
        let a1 = 1.0 / (1.0 + g * (g + SQRT_2));
        let (a2, a3) = (g * a1, g * g * a1);
        let for_each = |first: f32, second: f32| Vec4::new(first, first, second, second);
        self.from_own = for_each(2.0 * a1 - 1.0, 1.0 - 2.0 * a3);
        self.from_other = for_each(-2.0 * a2, 2.0 * a2);
        self.from_input = for_each(2.0 * a2, 2.0 * a3);
    }

    /// Forgets a state that has decayed to denormals, which are slow, or that a stream's NaN has spoilt for good.
    pub fn tidy(&mut self) {
        if !(1.0e-12..1.0e12).contains(&self.state.abs().element_sum()) {
            self.state = Vec4::ZERO;
        }
    }

    /// Left and right are the `x` and `y` of a vector.
    pub fn filter(&mut self, input: Vec2) -> Vec2 {
        let before = self.state;
        self.state = before * self.from_own + input.xyxy() * self.from_input + before.zwxy() * self.from_other;
        ((before + self.state) * 0.5).zw()
    }
}
