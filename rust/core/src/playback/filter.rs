//! A two-pole filter in state-variable form, which stays smooth while it is swept.
//!
//! It is the trapezoidal filter that Andrew Simper of Cytomic has published, with his symbols `g`, `k`, `a1`, `a2` and
//! `a3`. His steps are multiplied out, so that a sample waits for fewer of them.

use std::f32::consts::PI;

use glam::{Vec4, Vec4Swizzles};

#[derive(Clone, Copy, Debug, Default)]
pub struct Filter {
    /// The first integrator's left and right, then the second's.
    state: Vec4,
    /// What each integrator's next state takes from its own, from the other's and from the input.
    from_own: Vec4,
    from_other: Vec4,
    from_input: Vec4,
}

/// The `g` of a cutoff.
pub fn warped(hertz: f32, sample_rate: f32) -> f32 {
    (PI * (hertz / sample_rate).min(0.49)).tan()
}

/// One value for the band's two lanes, and one for the lows'.
pub fn lanes(band: f32, low: f32) -> Vec4 {
    Vec4::new(band, band, low, low)
}

impl Filter {
    /// `k` is the damping.
    pub fn tune(&mut self, g: f32, k: f32) {
        let a1 = 1.0 / (1.0 + g * (g + k));
        let (a2, a3) = (g * a1, g * g * a1);
        self.from_own = lanes(2.0 * a1 - 1.0, 1.0 - 2.0 * a3);
        self.from_other = lanes(-2.0 * a2, 2.0 * a2);
        self.from_input = lanes(2.0 * a2, 2.0 * a3);
    }

    /// Forgets a state that has decayed to denormals, which are slow, or that a stream's NaN has spoilt for good.
    pub fn tidy(&mut self) {
        if !(1.0e-12..1.0e12).contains(&self.state.abs().element_sum()) {
            self.state = Vec4::ZERO;
        }
    }

    /// Takes left and right twice over. Gives the left and right of the band round the cutoff, then those of the lows.
    pub fn split(&mut self, input: Vec4) -> Vec4 {
        let before = self.state;
        self.state = before * self.from_own + input * self.from_input + before.zwxy() * self.from_other;
        (before + self.state) * 0.5
    }
}
