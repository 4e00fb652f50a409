//! Applies gain, muffling and pitch to a sound's samples. All three glide here, on the audio thread's own clock.

use glam::Vec2;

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
}

#[derive(Debug)]
pub struct Shaper {
    sample_rate: f32,
    before: Tone,
    now: Tone,
    low_pass: LowPass,
}

impl Tone {
    fn audible_gain(self) -> f32 {
        self.gain * (self.pitch / MIN_PITCH).min(1.0)
    }

    fn wetness(self) -> f32 {
        (self.muffling / MIN_MUFFLING).min(1.0)
    }
}

impl Shaper {
    /// Starts at `tone`, with no glide.
    pub fn new(tone: Tone, sample_rate: f32) -> Self {
        let mut low_pass = LowPass::default();
        low_pass.tune(tone.muffling, sample_rate);
        Self { sample_rate, before: tone, now: tone, low_pass }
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
        };
        if self.now.muffling != self.before.muffling {
            self.low_pass.tune(self.now.muffling, self.sample_rate);
        }
        self.now.pitch
    }

    /// Shapes the block that `glide` has prepared.
    pub fn shape(&mut self, block: &mut [StereoSample]) {
        let [from, to] = [self.before, self.now].map(|tone| Vec2::new(tone.audible_gain(), tone.wetness()));
        if from.x == 0.0 && to.x == 0.0 {
            return block.fill([0.0; 2]);
        }
        let step = (to - from) / block.len() as f32;
        let mut levels = from;
        for frame in block {
            levels += step;
            let dry = Vec2::from(*frame);
            *frame = ((dry + (self.low_pass.filter(dry) - dry) * levels.y) * levels.x).into();
        }
        self.low_pass.tidy();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: f32 = 48_000.0;
    const OPEN: Tone = Tone { gain: 1.0, muffling: 0.0, pitch: 1.0 };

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
        let tones = [OPEN, Tone { gain: 0.0, ..OPEN }, Tone { muffling: 1.0, ..OPEN }, Tone { pitch: 0.0, ..OPEN }];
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
