//! Applies gain, shadow, muffling, pitch, the shelf and the thud through walls to a sound's samples. All of them glide
//! here, on the audio thread's own clock.

use std::f32::consts::SQRT_2;

use super::filter::{Filter, Shares, TwoFrames, warped};
use super::shadow::Shadow;
use super::shelf::Shelf;
use super::{StereoSample, approach};

const GAIN_LAG_SECONDS: f32 = 0.05;
const MUFFLING_LAG_SECONDS: f32 = 0.05;
/// Slower, since a step or two can take a sound deep into a shadow.
const SHADOW_LAG_SECONDS: f32 = 0.1;
/// A shadow within so many dB of its target has reached it.
const SAME_SHADOW_DB: f32 = 0.01;
const PITCH_LAG_SECONDS: f32 = 0.03;
/// Below this much muffling the filter is faded out, so that a sound in the open is untouched.
const MIN_MUFFLING: f32 = 0.02;
/// Below this pitch a stream is all but standing still on one sample, so it is faded out.
const MIN_PITCH: f32 = 0.02;
/// The cutoffs at a muffling of 0 and of 1.
const OPEN_HZ: f32 = 20_000.0;
const SEALED_HZ: f32 = 350.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    pub gain: f32,
    /// 0 to 1.
    pub muffling: f32,
    pub pitch: f32,
    /// The gain of a fully muffled copy that is added.
    pub thud: f32,
    pub shelf: Shelf,
    /// It leaves the thud alone.
    pub shadow: Shadow,
}

#[derive(Debug)]
pub struct Shaper {
    sample_rate: f32,
    before: Tone,
    now: Tone,
    low_pass: Filter,
    thud_low_pass: Filter,
    shelf: Filter,
    shadow: Filter,
}

impl Tone {
    /// It leaves a sound as it is.
    pub const PLAIN: Self =
        Self { gain: 1.0, muffling: 0.0, pitch: 1.0, thud: 0.0, shelf: Shelf::FLAT, shadow: Shadow::NONE };

    /// The gains of the sound as it is and of its muffled copy.
    fn direct_shares(self) -> Shares {
        let (gain, muffled) = (self.gain * self.fade(), (self.muffling / MIN_MUFFLING).min(1.0));
        Shares { input: gain * (1.0 - muffled), band: 0.0, low: gain * muffled }
    }

    fn thud_shares(self) -> Shares {
        Shares { input: 0.0, band: 0.0, low: self.thud * self.fade() }
    }

    fn has_shares_of(self, other: Self) -> bool {
        let shares = |tone: Self| (tone.direct_shares(), tone.thud_shares(), tone.shelf.gain, tone.shadow);
        shares(self) == shares(other)
    }

    /// What is left of a stream that all but stands still.
    pub fn fade(self) -> f32 {
        (self.pitch / MIN_PITCH).min(1.0)
    }
}

/// A Butterworth low-pass. A corner (0.2) gives 5.4 kHz, a shut door (0.5) 1.7 kHz.
fn tune_low_pass(filter: &mut Filter, muffling: f32, sample_rate: f32) {
    filter.tune(warped(OPEN_HZ * (SEALED_HZ / OPEN_HZ).powf(muffling.powf(0.7)), sample_rate), SQRT_2);
}

impl Shaper {
    /// Starts at `tone`, with no glide.
    pub fn new(tone: Tone, sample_rate: f32) -> Self {
        let [mut low_pass, mut thud_low_pass, mut shelf, mut shadow] = [Filter::default(); 4];
        Shadow::tune(&mut shadow, sample_rate);
        tune_low_pass(&mut low_pass, tone.muffling, sample_rate);
        tune_low_pass(&mut thud_low_pass, 1.0, sample_rate);
        tone.shelf.tune(&mut shelf, sample_rate);
        Self { sample_rate, before: tone, now: tone, low_pass, thud_low_pass, shelf, shadow }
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
            shelf: Shelf {
                gain: toward(self.now.shelf.gain, target.shelf.gain, MUFFLING_LAG_SECONDS),
                cutoff_hz: toward(self.now.shelf.cutoff_hz, target.shelf.cutoff_hz, MUFFLING_LAG_SECONDS),
            },
            shadow: if self.now.shadow.0.abs_diff_eq(target.shadow.0, SAME_SHADOW_DB) {
                target.shadow
            } else {
                Shadow(self.now.shadow.0.lerp(target.shadow.0, approach(seconds, SHADOW_LAG_SECONDS)))
            },
        };
        if self.now.muffling != self.before.muffling {
            tune_low_pass(&mut self.low_pass, self.now.muffling, self.sample_rate);
        }
        if self.now.shelf != self.before.shelf {
            self.now.shelf.tune(&mut self.shelf, self.sample_rate);
        }
        self.now.pitch
    }

    /// Shapes the block that `glide` has prepared.
    pub fn shape(&mut self, block: &mut [StereoSample]) {
        let Shares { input: gain, low: muffled, .. } = self.now.direct_shares();
        let has_one_copy = muffled == 0.0 && self.now.thud_shares().low == 0.0;
        if !self.before.has_shares_of(self.now) {
            self.filter::<true>(block);
        } else if has_one_copy && gain == 0.0 {
            block.fill([0.0; 2]);
        } else if has_one_copy && self.now.shelf.gain == 1.0 && self.now.shadow == Shadow::NONE {
            block.as_flattened_mut().iter_mut().for_each(|sample| *sample *= gain);
        } else {
            self.filter::<false>(block);
        }
    }

    fn filter<const GLIDES: bool>(&mut self, block: &mut [StereoSample]) {
        let (tones, steps) = ([self.before, self.now], block.len().div_ceil(2));
        let has_thud = tones.iter().any(|tone| tone.thud_shares().low > 0.0);
        let has_shelf = tones.iter().any(|tone| tone.shelf.gain != 1.0);
        let has_shadow = tones.iter().any(|tone| tone.shadow != Shadow::NONE);
        let mut shadow = self.shadow.pass::<GLIDES>(tones.map(|tone| tone.shadow.shares()), steps);
        let mut direct = self.low_pass.pass::<GLIDES>(tones.map(Tone::direct_shares), steps);
        let mut thud = self.thud_low_pass.pass::<GLIDES>(tones.map(Tone::thud_shares), steps);
        let mut shelf = self.shelf.pass::<GLIDES>(tones.map(|tone| tone.shelf.shares()), steps);
        let (pairs, odd) = block.as_flattened_mut().as_chunks_mut::<4>();
        // Godot mixes even numbers of frames. An odd one at the end stands for two.
        let mut doubled = odd.first_chunk().map(|&[left, right]| [left, right, left, right]);
        // In one loop, each filter works while the others wait for their last results.
        for part in [pairs, doubled.as_mut_slice()] {
            for frames in part {
                let dry = TwoFrames::from(*frames);
                let routed = direct(if has_shadow { shadow(dry) } else { dry });
                let shaped = if has_thud { routed + thud(dry) } else { routed };
                *frames = if has_shelf { shelf(shaped) } else { shaped }.into();
            }
        }
        if let Some(frames) = doubled {
            odd.copy_from_slice(&frames[..2]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: f32 = 48_000.0;
    const OPEN: Tone = Tone::PLAIN;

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
    fn a_shelf_has_its_gain_at_the_cutoff_and_the_square_above() {
        let far = Tone { shelf: Shelf::new(-6.0206, 1000.0), ..OPEN };
        for (hertz, gain) in [(30.0, 1.0), (1000.0, 0.5), (17_000.0, 0.25)] {
            assert!((peak(&shaped(hertz, OPEN, far)[40_000..]) - gain).abs() < 0.005, "{hertz} Hz");
        }
    }

    #[test]
    fn behind_an_edge_each_octave_loses_what_the_theory_of_diffraction_says() {
        // At 250 Hz, 1 kHz and 4 kHz, with both ends 5 m from the edge.
        for (degrees, [low, middle, high]) in [
            (10.0_f32, [7.7, 10.6, 15.1]),
            (30.0, [11.6, 17.0, 22.9]),
            (60.0, [15.1, 21.1, 27.1]),
            (90.0, [17.0, 23.0, 29.0]),
            (120.0, [17.9, 23.9, 30.0]),
        ] {
            let ear = glam::Quat::from_rotation_y(degrees.to_radians()) * glam::Vec3::X * 5.0;
            let tone = Tone { shadow: Shadow::behind_corners(&[glam::Vec3::X * -5.0, glam::Vec3::ZERO, ear]), ..OPEN };
            let losses = [low, (low + middle) / 2.0, middle, (middle + high) / 2.0, high];
            for (hertz, loss) in [250.0, 500.0, 1000.0, 2000.0, 4000.0].into_iter().zip(losses) {
                let found = -20.0 * peak(&shaped(hertz + 1.0, tone, tone)[4000..]).log10();
                assert!((found - loss).abs() < 1.5, "{degrees}° at {hertz} Hz: {found} dB");
            }
        }
    }

    #[test]
    fn no_change_of_tone_makes_a_step() {
        let thud = Tone { gain: 0.0, thud: 1.0, ..OPEN };
        let far = Tone { shelf: Shelf::new(-24.0, 5000.0), ..OPEN };
        let hidden = Tone { shadow: Shadow(glam::Vec3::new(-15.0, -25.0, -35.0)), ..OPEN };
        let tones = [
            OPEN,
            thud,
            far,
            hidden,
            Tone { gain: 0.0, ..OPEN },
            Tone { muffling: 1.0, ..OPEN },
            Tone { pitch: 0.0, ..OPEN },
        ];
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
