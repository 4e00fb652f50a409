//! One room's reverberation: a feedback delay network after Jot and Chaigne, tuned to a decay and to an even level.
//!
//! Godot's own reverb cannot decay in under about 0.6 s, which is longer than most rooms of a house. The network of
//! `fundsp` changes the floating-point mode of the thread that runs it.

use std::array::from_fn;
use std::f32::consts::TAU;

use super::ring::Ring;
use super::{SPEED_OF_SOUND, StereoSample, gain_of};

const LINES: usize = 16;
/// The network works on so many frames at once, so no delay is shorter.
const STEP_FRAMES: usize = 64;
/// The lines' delays over their mean. No two are in a simple ratio, or their echoes would pile up.
const DELAY_RATIOS: [f32; LINES] =
    [0.571, 1.093, 0.769, 1.471, 0.613, 1.181, 0.827, 1.367, 0.661, 1.277, 0.887, 1.579, 0.709, 1.019, 0.947, 0.529];
/// Within these limits of their mean, the delays add up to the decay. Fewer resonances would stand out, like a spring's.
const DELAY_SECONDS: (f32, f32) = (0.006, 0.5);
/// The delays of the all-passes that smear each echo, over the lines' mean, and their gain.
const SMEAR_RATIOS: [f32; 4] = [0.019, 0.043, 0.079, 0.137];
const SMEAR_GAIN: f32 = 0.62;
/// What air takes in each second beside the walls, in dB: in the bass, and at `TREBLE_HZ` (ISO 9613-1, at 20 °C and 50%).
const AIR_BASS_DB: f32 = 0.5;
const AIR_TREBLE_DB: f32 = 10.2;
const TREBLE_HZ: f32 = 4000.0;
/// Few surfaces reflect much above this.
const INPUT_CUTOFF_HZ: f32 = 8000.0;
/// It keeps the lines clear of denormal numbers, which are slow.
const BIAS: f32 = 1.0e-18;
/// A tail below this, −140 dB, is over.
const SILENCE: f32 = 1.0e-7;

type Step = [f32; STEP_FRAMES];

/// Steady noise of low and middle frequencies comes out with the power that it went in with, half of it on each side.
pub struct Reverb {
    input: LowPass,
    smears: [Smear; 4],
    lines: [Line; LINES],
    air: [LowPass; LINES],
    /// How many frames it has been silent for, and after how many it has nothing left in it.
    silent_frames: usize,
    longest_frames: usize,
}

struct Line {
    ring: Ring,
    frames: usize,
    /// What a pass leaves.
    gain: f32,
    /// Of the input.
    sign: f32,
    /// The delay and the gain with which each side listens. They lie all along the lines, so the tail begins at once.
    taps: [(usize, f32); 2],
}

/// Schroeder's all-pass.
struct Smear {
    samples: Vec<f32>,
    at: usize,
}

/// With one pole.
#[derive(Clone, Copy)]
struct LowPass {
    pole: f32,
    last: f32,
}

impl Reverb {
    /// `decay_seconds` is by the walls alone. Allocates, so call it on the main thread.
    pub fn new(decay_seconds: f32, mean_free_path: f32, sample_rate: f32) -> Self {
        let mean_delay = (decay_seconds / LINES as f32).clamp(DELAY_SECONDS.0, DELAY_SECONDS.1);
        let decibels_per_second = 60.0 / decay_seconds.max(mean_delay) + AIR_BASS_DB;
        let left_after = |seconds: f32| gain_of(-decibels_per_second * seconds);
        let frames = |seconds: f32| (seconds * sample_rate) as usize;
        let delays = DELAY_RATIOS.map(|ratio| ratio * mean_delay);
        // The first echoes come before it.
        let onset = frames((mean_free_path / SPEED_OF_SOUND).min(DELAY_SECONDS.1)).max(STEP_FRAMES);

        let mut random = fastrand::Rng::with_seed(1);
        let tap_seconds: [[f32; LINES]; 2] = from_fn(|_| {
            let mut shares: [f32; LINES] = from_fn(|line| (line as f32 + random.f32()) / LINES as f32);
            // The library's own shuffle gives another order, and so another sound, where a pointer has 32 bits.
            (1..LINES).for_each(|line| shares.swap(line, random.u64(..=line as u64) as usize));
            from_fn(|line| shares[line] * delays[line])
        });
        // Each pass keeps this share of the energy, so all passes add up to `1 / (1 - kept)`.
        let kept = delays.map(|seconds| left_after(seconds).powi(2)).iter().sum::<f32>() / LINES as f32;
        let scales = tap_seconds.map(|side| {
            let energy = side.map(|seconds| left_after(seconds).powi(2)).iter().sum::<f32>() / (1.0 - kept);
            (0.5 / energy).sqrt()
        });
        let mut sign = || if random.bool() { 1.0 } else { -1.0 };
        let lines: [Line; LINES] = from_fn(|line| {
            let tap = |side: usize| (tap_seconds[side][line], scales[side]);
            let taps =
                [0, 1].map(tap).map(|(seconds, scale)| (onset + frames(seconds), sign() * scale * left_after(seconds)));
            let length = frames(delays[line]).max(STEP_FRAMES);
            // The matrix would multiply the energy by the number of lines.
            let gain = sign() * left_after(delays[line]) / (LINES as f32).sqrt();
            Line { ring: Ring::new(onset + length), frames: length, gain, sign: sign(), taps }
        });
        let treble = TAU * (TREBLE_HZ / sample_rate).min(0.5);
        Self {
            input: LowPass { pole: (-TAU * INPUT_CUTOFF_HZ / sample_rate).exp(), last: 0.0 },
            smears: SMEAR_RATIOS.map(|ratio| Smear { samples: vec![0.0; frames(ratio * mean_delay).max(1)], at: 0 }),
            air: delays.map(|seconds| LowPass::leaving(gain_of((AIR_BASS_DB - AIR_TREBLE_DB) * seconds), treble)),
            silent_frames: 0,
            longest_frames: onset + 2 * frames(mean_delay),
            lines,
        }
    }

    /// Gives a frame for each sample of `input`.
    pub fn fill(&mut self, output: &mut [StereoSample], input: &[f32]) {
        let is_silent = |samples: &[f32]| samples.iter().all(|sample| sample.abs() < SILENCE);
        if !is_silent(input) {
            self.silent_frames = 0;
        } else if self.silent_frames > self.longest_frames {
            return output.fill([0.0; 2]);
        }
        for (output, input) in output.chunks_mut(STEP_FRAMES).zip(input.chunks(STEP_FRAMES)) {
            self.step(output, input);
        }
        self.silent_frames = if is_silent(output.as_flattened()) { self.silent_frames + output.len() } else { 0 };
    }

    fn step(&mut self, output: &mut [StereoSample], input: &[f32]) {
        let count = input.len();
        let mut smeared: Step = [0.0; STEP_FRAMES];
        for (smeared, &sample) in smeared.iter_mut().zip(input) {
            // A stream's NaN would go round for good.
            *smeared = self.input.pass(if sample.abs() < 1.0e6 { sample + BIAS } else { 0.0 });
        }
        self.smears.iter_mut().for_each(|smear| smear.pass(&mut smeared[..count]));

        let (mut sides, mut passed) = ([[0.0; STEP_FRAMES]; 2], [[0.0; STEP_FRAMES]; LINES]);
        for (line, passed) in self.lines.iter().zip(&mut passed) {
            for (side, (delay, gain)) in sides.iter_mut().zip(line.taps) {
                line.ring.add_to(&mut side[..count], delay, gain);
            }
            line.ring.add_to(&mut passed[..count], line.frames, line.gain);
        }
        // Frame by frame, each filter works while the others wait for their last results.
        for frame in 0..count.min(STEP_FRAMES) {
            for (air, passed) in self.air.iter_mut().zip(&mut passed) {
                passed[frame] = air.pass(passed[frame]);
            }
        }
        hadamard(&mut passed);
        // The matrix is its own inverse, so the lines are shuffled too.
        passed.rotate_left(3);
        for (line, passed) in self.lines.iter_mut().zip(&mut passed) {
            passed.iter_mut().zip(smeared).for_each(|(sample, input)| *sample += line.sign * input);
            line.ring.push(&passed[..count]);
        }
        for (frame, (left, right)) in output.iter_mut().zip(sides[0].into_iter().zip(sides[1])) {
            *frame = [left, right];
        }
    }
}

/// Mixes every line into every other.
fn hadamard(lines: &mut [Step; LINES]) {
    for half in [1, 2, 4, 8] {
        for group in lines.chunks_mut(2 * half) {
            let (first, second) = group.split_at_mut(half);
            for (a, b) in first.as_flattened_mut().iter_mut().zip(second.as_flattened_mut()) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
}

impl Smear {
    fn pass(&mut self, block: &mut [f32]) {
        for sample in block {
            let delayed = self.samples[self.at];
            self.samples[self.at] = *sample + SMEAR_GAIN * delayed;
            *sample = delayed - SMEAR_GAIN * self.samples[self.at];
            self.at = if self.at + 1 == self.samples.len() { 0 } else { self.at + 1 };
        }
    }
}

impl LowPass {
    /// It leaves `gain`, which is below 1, at so many radians for each sample.
    fn leaving(gain: f32, radians: f32) -> Self {
        // The pole is e^−x. Solving for its gain gives the cosh of x.
        let cosh = (1.0 - gain * gain * radians.cos()) / (1.0 - gain * gain);
        Self { pole: (-cosh.acosh()).exp(), last: 0.0 }
    }

    fn pass(&mut self, sample: f32) -> f32 {
        self.last = sample + self.pole * (self.last - sample);
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::super::measuring::{bare_power_at, decibels, power_at, sine};
    use super::*;

    const RATE: f32 = 44_100.0;
    /// The decays and mean free paths of a closet, a bedroom, a living room, a hall and a church.
    const ROOMS: [(f32, f32); 5] = [(0.2, 1.1), (0.4, 2.2), (0.7, 3.6), (2.0, 10.9), (12.0, 15.3)];

    fn rung(reverb: &mut Reverb, input: &[f32]) -> [Vec<f32>; 2] {
        let mut output = vec![[0.0; 2]; input.len()];
        output.chunks_mut(100).zip(input.chunks(100)).for_each(|(output, input)| reverb.fill(output, input));
        [0, 1].map(|side| output.iter().map(|frame| frame[side]).collect())
    }

    fn tail((decay, path): (f32, f32), seconds: f32) -> [Vec<f32>; 2] {
        let mut click = vec![0.0; (seconds * RATE) as usize];
        click[0] = 1.0;
        rung(&mut Reverb::new(decay, path, RATE), &click)
    }

    #[test]
    fn the_tail_is_nearly_as_flat_as_noise() {
        for room in ROOMS {
            for side in tail(room, 0.6 * room.0) {
                let undone = |(frame, sample): (usize, &f32)| sample * 1000.0_f32.powf(frame as f32 / RATE / room.0);
                let even: Vec<f32> = side.iter().enumerate().map(undone).skip(side.len() / 6).collect();
                // The air has taken more of the higher ones, so each part of the range is judged by itself.
                let flatness = |part: usize| {
                    let powers = (0..50).map(|bin| power_at(&even, (200.0 + 4.0 * (50 * part + bin) as f32) / RATE));
                    let (sum, logs) = powers.fold((0.0, 0.0), |(sum, logs), power| (sum + power, logs + power.ln()));
                    (logs / 50.0).exp() / (sum / 50.0)
                };
                let mean = (0..9).map(flatness).sum::<f32>() / 9.0;
                assert!(mean > 0.48, "{room:?}: {mean}");
            }
        }
    }

    #[test]
    fn each_octave_decays_by_the_walls_and_the_air() {
        // In dB for each kilometre, from ISO 9613-1.
        let air = [(125.0, 0.44), (250.0, 1.31), (500.0, 2.73), (1000.0, 4.66), (2000.0, 9.86), (4000.0, 29.7)];
        for room in &ROOMS[1..] {
            let sides = tail(*room, room.0);
            for (hertz, loss) in air {
                let expected = 60.0 / (60.0 / room.0 + loss * 0.343);
                let level = |from: f32| {
                    let span = (from * expected * RATE) as usize..((from + 0.25) * expected * RATE) as usize;
                    let band = (-10..=10).map(|step| (hertz + f32::min(0.02 * hertz, 10.0) * step as f32) / RATE);
                    decibels(
                        band.flat_map(|note| sides.iter().map(move |side| (side, note)))
                            .map(|(side, note)| power_at(&side[span.clone()], note))
                            .sum(),
                    )
                };
                let decay = 60.0 * 0.6 * expected / (level(0.1) - level(0.7));
                assert!((decay / expected - 1.0).abs() < 0.15, "{room:?} at {hertz} Hz: {decay} s, not {expected}");
            }
        }
    }

    #[test]
    fn it_gives_back_the_power_that_it_gets() {
        for room in ROOMS {
            for side in tail(room, room.0) {
                let notes = (0..200).map(|bin| (100.0 + 3.0 * bin as f32) / RATE);
                let power = notes.map(|note| bare_power_at(&side, note)).sum::<f32>() / 200.0;
                assert!(decibels(power / 0.5).abs() < 1.2, "{room:?}: {power}");
            }
        }
    }

    #[test]
    fn a_tone_brings_no_other() {
        for hertz in [6000.0, 9000.0, 14_000.0] {
            let [left, _] = rung(&mut Reverb::new(0.5, 3.0, RATE), &sine(hertz / RATE, 60_000));
            let level = |hertz: f32| decibels(power_at(&left[50_000..], hertz / RATE));
            let others = (1..440).map(|step| 50.0 * step as f32).filter(|other| (other - hertz).abs() > 100.0);
            assert!(others.map(level).fold(f32::MIN, f32::max) < level(hertz) - 70.0);
        }
    }

    #[test]
    fn a_bad_sample_is_left_out_a_tail_ends_and_the_thread_keeps_its_denormals() {
        let mut input = vec![0.0; 88_200];
        input[..3].copy_from_slice(&[1.0, f32::NAN, f32::INFINITY]);
        let [left, _] = rung(&mut Reverb::new(0.4, 2.0, RATE), &input);
        assert!(left.iter().all(|sample| sample.is_finite()) && left[4000] != 0.0 && left[88_000] == 0.0);
        assert!((std::hint::black_box(f32::MIN_POSITIVE) / 2.0).to_bits() != 0);
    }
}
