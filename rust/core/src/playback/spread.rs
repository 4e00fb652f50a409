//! Puts a tail all round the player, or in its doorway.

use std::array::from_fn;
use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3};

use super::aim::Aim;
use super::head::{Head, Switch};
use super::{BLOCK_FRAMES, StereoSample, approach};

/// A little further to one side than Godot pans by default, since the player's own room blurs it.
const MAX_PAN: f32 = 0.8;
const PAN_LAG_SECONDS: f32 = 0.05;
const GAIN_LAG_SECONDS: f32 = 0.15;

pub struct Spread {
    gain: f32,
    /// From −1 (left) to 1.
    pan: f32,
    switch: Switch,
    heads: [Head; 2],
    sample_rate: f32,
}

impl Spread {
    /// Starts at `aim` and `gain`, with no glide. Allocates, so call it on the main thread.
    pub fn new(aim: Aim, gain: f32, sample_rate: f32) -> Self {
        let (switch, heads) =
            (Switch::new(aim.is_binaural, sample_rate), sides(aim).map(|side| Head::new(side, sample_rate)));
        Self { gain, pan: MAX_PAN * aim.direction.x, switch, heads, sample_rate }
    }

    /// The block's two sides are unrelated.
    pub fn apply(&mut self, block: &mut [StereoSample], aim: Aim, gain: f32) {
        let (frames, before) = (block.len(), (self.gain, self.pans()));
        let seconds = frames as f32 / self.sample_rate;
        self.pan += (MAX_PAN * aim.direction.x - self.pan) * approach(seconds, PAN_LAG_SECONDS);
        self.gain += (gain - self.gain) * approach(seconds, GAIN_LAG_SECONDS);
        let (mut monos, pans) = ([[0.0; BLOCK_FRAMES]; 2], self.pans());
        for (index, frame) in block.iter_mut().enumerate() {
            let share = (index + 1) as f32 / frames as f32;
            let scaled = Vec2::from(*frame) * (before.0 + (self.gain - before.0) * share);
            // On headphones, each side goes to both ears.
            [monos[0][index], monos[1][index]] = (scaled * FRAC_1_SQRT_2).into();
            *frame = (scaled * before.1.lerp(pans, share)).into();
        }
        self.switch.blend(block, aim.is_binaural, |output| {
            for ((head, mono), direction) in self.heads.iter_mut().zip(&monos).zip(sides(aim)) {
                head.add(&mono[..frames], direction, output);
            }
        });
    }

    fn pans(&self) -> Vec2 {
        Vec2::new((1.0 - self.pan).sqrt(), (1.0 + self.pan).sqrt())
    }
}

/// Where headphones put the two sides: to the left and the right, until a doorway draws both to itself.
fn sides(aim: Aim) -> [Vec3; 2] {
    from_fn(|side| aim.direction + [Vec3::NEG_X, Vec3::X][side] * (1.0 - aim.direction.length()))
}
