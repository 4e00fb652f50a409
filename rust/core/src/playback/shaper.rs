//! Applies gain, muffling, pitch and the thud through walls to a sound's samples. All of them glide here, on the audio thread's own clock.

use glam::{Vec2, Vec3};

use super::approach;
use super::low_pass::LowPass;

const GAIN_LAG_SECONDS: f32 = 0.05;
const MUFFLING_LAG_SECONDS: f32 = 0.05;
const PITCH_LAG_SECONDS: f32 = 0.03;
/// Below this much muffling the filter is faded out, so that a sound in the open is untouched.
const MIN_MUFFLING: f32 = 0.02;
/// Below this pitch a stream is all but standing still on one sample, so it is faded out.
const MIN_PITCH: f32 = 0.02;

/// Left and right.
pub type StereoSample = [f32; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    pub gain: f32,
    /// 0 to 1.
    pub muffling: f32,
    pub pitch: f32,
    /// The gain of a fully muffled copy that is added.
    pub thud: f32,
}

#[derive(Debug)]
pub struct Shaper {
    sample_rate: f32,
    before: Tone,
    now: Tone,
    low_pass: LowPass,
    thud_low_pass: LowPass,
}

impl Tone {
    /// The gain, how far the filter is faded in, and the thud's gain.
    fn levels(self) -> Vec3 {
        let audible = (self.pitch / MIN_PITCH).min(1.0);
        Vec3::new(self.gain * audible, (self.muffling / MIN_MUFFLING).min(1.0), self.thud * audible)
    }
}

impl Shaper {
    /// Starts at `tone`, with no glide.
    pub fn new(tone: Tone, sample_rate: f32) -> Self {
        let (mut low_pass, mut thud_low_pass) = (LowPass::default(), LowPass::default());
        low_pass.tune(tone.muffling, sample_rate);
        thud_low_pass.tune(1.0, sample_rate);
        Self { sample_rate, before: tone, now: tone, low_pass, thud_low_pass }
    }

    /// Glides toward `target` for the next block, and returns the pitch to read that block at. Keep blocks to a few milliseconds.
    pub fn glide(&mut self, target: Tone, frames: usize) -> f32 {
        let seconds = frames as f32 / self.sample_rate;
        let toward = |now: f32, target: f32, lag: f32| {
            if (target - now).abs() < 1.0e-4 * target.max(0.1) {
                target
            } else {
                now + (target - now) * approach(seconds, lag)
            }
        };
        self.before = self.now;
        self.now = Tone {
            gain: toward(self.now.gain, target.gain, GAIN_LAG_SECONDS),
            muffling: toward(self.now.muffling, target.muffling, MUFFLING_LAG_SECONDS),
            pitch: toward(self.now.pitch, target.pitch, PITCH_LAG_SECONDS),
            thud: toward(self.now.thud, target.thud, GAIN_LAG_SECONDS),
        };
        if self.now.muffling != self.before.muffling {
            self.low_pass.tune(self.now.muffling, self.sample_rate);
        }
        self.now.pitch
    }

    /// Shapes the block that `glide` has prepared.
    pub fn shape(&mut self, block: &mut [StereoSample]) {
        let [from, to] = [self.before, self.now].map(Tone::levels);
        let has_thud = from.z > 0.0 || to.z > 0.0;
        if from.x == 0.0 && to.x == 0.0 && !has_thud {
            return block.fill([0.0; 2]);
        }
        if from == to && to.y == 0.0 && !has_thud {
            return block.as_flattened_mut().iter_mut().for_each(|sample| *sample *= to.x);
        }
        let step = (to - from) / block.len() as f32;
        let mut levels = from;
        for frame in block {
            levels += step;
            let dry = Vec2::from(*frame);
            let mut shaped = (dry + (self.low_pass.filter(dry) - dry) * levels.y) * levels.x;
            if has_thud {
                shaped += self.thud_low_pass.filter(dry) * levels.z;
            }
            *frame = shaped.into();
        }
        self.thud_low_pass.tidy();
        self.low_pass.tidy();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: f32 = 48_000.0;
    const OPEN: Tone = Tone { gain: 1.0, muffling: 0.0, pitch: 1.0, thud: 0.0 };

    /// A second of a sine that starts at `from` and glides to `to`.
    fn shaped(hertz: f32, from: Tone, to: Tone) -> Vec<f32> {
        let sine = |index: u16| [(f32::from(index) * hertz / RATE).fract() * std::f32::consts::TAU; 2].map(f32::sin);
        let mut frames: Vec<StereoSample> = (0..48_000).map(sine).collect();
        let mut shaper = Shaper::new(from, RATE);
        for block in frames.chunks_mut(128) {
            shaper.glide(to, block.len());
            shaper.shape(block);
        }
        frames.iter().map(|frame| frame[0]).collect()
    }

    fn peak(samples: &[f32]) -> f32 {
        samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    #[test]
    fn muffling_takes_the_highs_and_leaves_the_lows() {
        let door = Tone { muffling: 0.5, ..OPEN };
        assert!(peak(&shaped(200.0, door, door)[4000..]) > 0.99);
        assert!(peak(&shaped(6000.0, door, door)[4000..]) < 0.1);
        assert_eq!(peak(&shaped(12_000.0, door, OPEN)[40_000..]), 1.0);
    }

    #[test]
    fn no_change_of_tone_makes_a_step() {
        let thud = Tone { gain: 0.0, thud: 1.0, ..OPEN };
        let tones =
            [OPEN, thud, Tone { gain: 0.0, ..OPEN }, Tone { muffling: 1.0, ..OPEN }, Tone { pitch: 0.0, ..OPEN }];
        let steepest = 100.0 * std::f32::consts::TAU / RATE;
        for (from, to) in tones.iter().flat_map(|&from| tones.map(|to| (from, to))) {
            let steps: Vec<f32> = shaped(100.0, from, to).windows(2).map(|pair| pair[1] - pair[0]).collect();
            assert!(peak(&steps) < 1.3 * steepest, "{from:?} to {to:?}: {}", peak(&steps) / steepest);
        }
    }

    #[test]
    fn silence_is_exact_from_the_start_and_after_a_glide() {
        let silent = Tone { gain: 0.0, ..OPEN };
        assert_eq!(peak(&shaped(440.0, silent, silent)), 0.0);
        assert_eq!(peak(&shaped(440.0, OPEN, silent)[40_000..]), 0.0);
        assert_eq!(peak(&shaped(440.0, OPEN, Tone { pitch: 0.0, ..OPEN })[40_000..]), 0.0);
    }

    #[test]
    fn a_bad_sample_spoils_only_its_block() {
        let mut shaper = Shaper::new(Tone { muffling: 0.5, ..OPEN }, RATE);
        shaper.shape(&mut [[f32::NAN; 2]; 4]);
        let mut block = [[0.5; 2]; 4];
        shaper.shape(&mut block);
        assert!(block[3][0] > 0.0);
    }
}
