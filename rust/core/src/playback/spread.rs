//! Puts a tail all round the player, or in its doorway.

use glam::{Vec2, Vec3};

use super::{StereoSample, approach};

/// A little further to one side than Godot pans by default, since the player's own room blurs it.
const MAX_PAN: f32 = 0.8;
const TURN_LAG_SECONDS: f32 = 0.05;
const GAIN_LAG_SECONDS: f32 = 0.15;

/// Where a sound is to come from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    /// As the head is turned: X is right, Y up and Z back. Its length is 1 for a point, and 0 for all round.
    pub direction: Vec3,
    pub gain: f32,
}

pub struct Spread {
    now: Aim,
    sample_rate: f32,
}

impl Spread {
    /// Starts at `aim`, with no glide.
    pub fn new(aim: Aim, sample_rate: f32) -> Self {
        Self { now: aim, sample_rate }
    }

    /// The block's two sides are unrelated.
    pub fn apply(&mut self, block: &mut [StereoSample], aim: Aim) {
        let seconds = block.len() as f32 / self.sample_rate;
        let mut gains = self.sides();
        self.now.direction = self.now.direction.lerp(aim.direction, approach(seconds, TURN_LAG_SECONDS));
        self.now.gain += (aim.gain - self.now.gain) * approach(seconds, GAIN_LAG_SECONDS);
        let step = (self.sides() - gains) / block.len() as f32;
        for frame in block {
            gains += step;
            *frame = (Vec2::from(*frame) * gains).into();
        }
    }

    fn sides(&self) -> Vec2 {
        let pan = MAX_PAN * self.now.direction.x;
        Vec2::new((1.0 - pan).sqrt(), (1.0 + pan).sqrt()) * self.now.gain
    }
}
