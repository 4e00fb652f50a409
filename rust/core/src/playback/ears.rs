//! One voice for several ears, as in split screen. Each speaker gets the most that any ear hears there.
//!
//! That is the rule of Godot's 2D player. Its 3D player of 4.6 serves only the last listener, and either has only one
//! position, while each ear has its own doorway. So the voice pans itself.

use glam::{Vec2, Vec3};

use super::shadow::Shadow;
use super::shaper::Tone;
use super::{StereoSample, approach};

const LAG_SECONDS: f32 = 0.05;
/// Gains this near to their target have reached it.
const SAME_GAIN: f32 = 1.0e-4;

/// The gains left and right that an `AudioStreamPlayer3D` has in stereo, beside those straight ahead. X is to the right.
pub fn pan_3d(direction: Vec3, strength: f32) -> Vec2 {
    let least_ratio = (1.0 - strength).powi(2).min(1.0);
    let pan = direction.with_y(0.0).normalize_or_zero().x * (1.0 - least_ratio) / (1.0 + least_ratio);
    Vec2::new(1.0 - pan, 1.0 + pan).map(|power| power.max(0.0).sqrt())
}

/// The same for an `AudioStreamPlayer2D` that is so many screens to the right.
pub fn pan_2d(screens: f32, strength: f32) -> Vec2 {
    let pan = (screens.clamp(-1.0, 1.0) * strength).clamp(-1.0, 1.0);
    Vec2::new(1.0 - pan, 1.0 + pan)
}

/// From the tone and the pan of each ear that hears the sound, those of the voice.
pub fn mix_ears(ears: &[(Tone, Vec2)]) -> (Tone, Vec2) {
    let gains = |tone: &Tone| tone.gain * tone.shadow.gains();
    let level = |tone: &Tone| gains(tone).x + tone.thud;
    let most = |of: &dyn Fn(&Tone) -> f32| ears.iter().map(|(tone, _)| of(tone)).fold(f32::MIN_POSITIVE, f32::max);
    let (gain, loudest) = (most(&|tone| gains(tone).x), most(&level));
    let mean = |of: &dyn Fn(&Tone) -> f32| {
        let weight = |tone: &Tone| (level(tone) / loudest).powi(2).max(f32::EPSILON);
        let weights: f32 = ears.iter().map(|(tone, _)| weight(tone)).sum();
        ears.iter().map(|(tone, _)| of(tone) * weight(tone) / weights).sum()
    };
    let (shadow, muffling) = Shadow::of_loudest(ears.iter().map(|(tone, _)| (gains(tone) / gain, tone.muffling)));
    let mut shelf = ears.first().map_or(Tone::PLAIN, |&(tone, _)| tone).shelf;
    shelf.gain = mean(&|tone| tone.shelf.gain);
    let thud = ears.iter().map(|(tone, _)| tone.thud).fold(0.0, f32::max);
    let sides = ears.iter().map(|(tone, pan)| pan * level(tone) / loudest).fold(Vec2::ZERO, Vec2::max);
    (Tone { gain, muffling, pitch: mean(&|tone| tone.pitch), thud, shelf, shadow }, sides)
}

/// The stage of a voice that pans it. For one ear it does nothing.
pub struct Sides {
    gains: Vec2,
    sample_rate: f32,
}

impl Sides {
    /// Starts at `gains`, with no glide.
    pub fn new(gains: Vec2, sample_rate: f32) -> Self {
        Self { gains, sample_rate }
    }

    pub fn apply(&mut self, block: &mut [StereoSample], target: Vec2) {
        let (before, frames) = (self.gains, block.len() as f32);
        if before == Vec2::ONE && target == Vec2::ONE {
            return;
        }
        let share = approach(frames / self.sample_rate, LAG_SECONDS);
        self.gains = if before.abs_diff_eq(target, SAME_GAIN) { target } else { before.lerp(target, share) };
        for (index, frame) in block.iter_mut().enumerate() {
            *frame = (Vec2::from(*frame) * before.lerp(self.gains, (index + 1) as f32 / frames)).into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_gets_the_most_that_an_ear_hears_there() {
        let ear = |gain: f32, x: f32| (Tone { gain, ..Tone::PLAIN }, pan_3d(Vec3::X * x, 1.0));
        let (tone, sides) = mix_ears(&[ear(0.5, -1.0), ear(0.25, 1.0), ear(0.1, 0.0)]);
        assert!((sides * tone.gain).abs_diff_eq(Vec2::new(0.5, 0.25) * 2.0_f32.sqrt(), 1e-6));
    }

    #[test]
    fn an_ear_that_hears_next_to_nothing_changes_next_to_nothing() {
        let behind_door = Tone { muffling: 0.6, shadow: Shadow(Vec3::splat(-15.0)), ..Tone::PLAIN };
        let (tone, _) = mix_ears(&[(behind_door, Vec2::ONE), (Tone { gain: 1e-3, ..Tone::PLAIN }, Vec2::ONE)]);
        assert!((tone.muffling - 0.6).abs() < 0.01 && (tone.gain * tone.shadow.gain() - 0.178).abs() < 0.001);
    }

    #[test]
    fn an_ear_in_the_open_keeps_its_treble_beside_a_louder_one_behind_a_door() {
        let ears = [Tone { muffling: 0.6, ..Tone::PLAIN }, Tone { gain: 0.5, ..Tone::PLAIN }];
        let (tone, _) = mix_ears(&ears.map(|tone| (tone, Vec2::ONE)));
        assert!(tone.muffling < 0.1 && (tone.gain * tone.shadow.gains()).abs_diff_eq(Vec3::new(1.0, 1.0, 0.5), 0.01));
    }
}
