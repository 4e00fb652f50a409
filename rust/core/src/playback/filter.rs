//! A two-pole filter in state-variable form, which stays smooth while it is swept.
//!
//! It is the trapezoidal filter that Andrew Simper of Cytomic has published, with his symbols `g`, `k`, `a1`, `a2` and
//! `a3`. A step has to wait for the one before, so his steps are multiplied out into one that covers two frames.

use std::f32::consts::PI;

use glam::{Mat2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

/// Left and right of one frame, then of the next.
pub type TwoFrames = Vec4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Filter {
    /// The first integrator's left and right, then the second's.
    state: Vec4,
    next_state: Weights,
    band: Weights,
    low: Weights,
}

/// What each lane of a result takes from the two integrators and from the two frames.
#[derive(Clone, Copy, Debug, Default)]
struct Weights([Vec4; 4]);

/// What the output takes from the input, from the band round the cutoff, and from the lows.
#[derive(Clone, Copy, PartialEq)]
pub struct Shares {
    pub input: f32,
    pub band: f32,
    pub low: f32,
}

/// The `g` of a cutoff.
pub fn warped(hertz: f32, sample_rate: f32) -> f32 {
    (PI * (hertz / sample_rate).min(0.49)).tan()
}

impl Filter {
    /// `k` is the damping.
    pub fn tune(&mut self, g: f32, k: f32) {
        let a1 = 1.0 / (1.0 + g * (g + k));
        let (a2, a3) = (g * a1, g * g * a1);
        // One step, for the two integrators of one side.
        let from_state = Mat2::from_cols_array(&[2.0 * a1 - 1.0, 2.0 * a2, -2.0 * a2, 1.0 - 2.0 * a3]);
        let step = |state: Vec2, input: f32| from_state * state + 2.0 * Vec2::new(a2, a3) * input;
        // The filter is linear, so a weight is what comes out when its source is 1 and the others are 0.
        for (source, unit) in Vec4::AXES.into_iter().enumerate() {
            let between = step(unit.xy(), unit.z);
            let after = step(between, unit.w);
            let (first, second) = (unit.xy().midpoint(between), between.midpoint(after));
            self.next_state.0[source] = after.xxyy();
            self.band.0[source] = Vec2::new(first.x, second.x).xxyy();
            self.low.0[source] = Vec2::new(first.y, second.y).xxyy();
        }
    }

    /// For the next `steps` pairs of frames, in which the shares go from the first to the second. Unless it
    /// `GLIDES`, which takes half as long again, the two must be the same.
    #[inline]
    pub fn pass<const GLIDES: bool>(
        &mut self,
        [from, to]: [Shares; 2],
        steps: usize,
    ) -> impl FnMut(TwoFrames) -> TwoFrames {
        // A state that has decayed to denormals is slow, and a stream's NaN would spoil it for good.
        if !(1.0e-12..1.0e12).contains(&self.state.abs().element_sum()) {
            self.state = Vec4::ZERO;
        }
        let (mut weights, goal) = (self.weights_of(from), self.weights_of(to));
        let changes = [0, 1, 2, 3].map(|source| (goal.0[source] - weights.0[source]) / steps as f32);
        // The first frame of each pair is half a step behind the second.
        for (weight, change) in weights.0.iter_mut().zip(changes) {
            *weight -= change * Vec4::new(0.5, 0.5, 0.0, 0.0);
        }
        move |frames| {
            let sources = [self.state.xyxy(), self.state.zwzw(), frames.xyxy(), frames.zwzw()];
            self.state = self.next_state.of(sources);
            if GLIDES {
                weights.0.iter_mut().zip(changes).for_each(|(weight, change)| *weight += change);
            }
            weights.of(sources)
        }
    }

    fn weights_of(&self, shares: Shares) -> Weights {
        let input = [Vec4::ZERO, Vec4::ZERO, Vec2::X.xxyy(), Vec2::Y.xxyy()];
        let of_source =
            |at: usize| input[at] * shares.input + self.band.0[at] * shares.band + self.low.0[at] * shares.low;
        Weights([0, 1, 2, 3].map(of_source))
    }
}

impl Weights {
    fn of(&self, [first, second, third, fourth]: [Vec4; 4]) -> Vec4 {
        self.0[0] * first + (self.0[1] * second + (self.0[2] * third + self.0[3] * fourth))
    }
}
