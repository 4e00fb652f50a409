//! One room's reverberation: a feedback delay network of `fundsp`, tuned to a decay and to an even level.
//!
//! Godot's own reverb cannot decay in under about 0.6 s, which is longer than most rooms of a house.

use std::f32::consts::{PI, TAU};

use fundsp::MAX_BUFFER_SIZE;
use fundsp::prelude::{
    AudioUnit, BufferArray, U1, U2, U8, U16, allnest_c, delay, fdn, lowpole_hz, mul, split, stacki, sumi,
};
use glam::Vec2;

use super::StereoSample;

/// A room with a shorter decay has 8 delay lines and not 16, at half of the cost. Its resonances are too broad to stand out.
const LONG_DECAY_SECONDS: f32 = 1.0;
/// The lines' delays over their mean. No two are in a simple ratio, or their echoes would pile up.
const DELAY_RATIOS: [f32; 16] =
    [0.571, 1.093, 0.769, 1.471, 0.613, 1.181, 0.827, 1.367, 0.661, 1.277, 0.887, 1.579, 0.709, 1.019, 0.947, 0.529];
/// The mean delay is the time that sound takes for this many mean free paths, within the limits below.
const PATHS_IN_A_DELAY: f32 = 1.5;
const DELAY_SECONDS: (f32, f32) = (0.006, 0.09);
/// For the sum of the lines' delays. A long decay on short lines would ring like a spring.
const MIN_DELAY_OVER_DECAY: f32 = 0.19;
/// At this frequency the decay is twice as fast, as air and soft surfaces make it.
const DAMPED_HZ: f32 = 5000.0;
/// One pass leaves at least this much there, or a short decay on long lines would lose its middle frequencies too.
const MIN_DAMPED_GAIN: f32 = 0.6;
const INPUT_CUTOFF_HZ: f32 = 7000.0;

/// Steady noise of low and middle frequencies comes out with the power that it went in with.
pub struct Reverb {
    network: Box<dyn AudioUnit>,
    /// A tail has few highs, so the network runs at half the sample rate. This is the first input of a pair.
    waiting: Option<f32>,
    /// The network's last output.
    last: Vec2,
}

impl Reverb {
    /// Allocates, so call it on the main thread.
    pub fn new(decay_seconds: f32, mean_free_path: f32, sample_rate: f32) -> Self {
        let sample_rate = sample_rate / 2.0;
        let line_count = if decay_seconds < LONG_DECAY_SECONDS { 8 } else { 16 };
        let min_delay = MIN_DELAY_OVER_DECAY * decay_seconds / line_count as f32;
        let mean_delay =
            (PATHS_IN_A_DELAY * mean_free_path / 343.0).max(min_delay).clamp(DELAY_SECONDS.0, DELAY_SECONDS.1);
        let gains = DELAY_RATIOS.map(|ratio| 0.001_f32.powf(ratio * mean_delay / decay_seconds.max(mean_delay)));
        let line = |line: u64| {
            let (gain, ratio) = (gains[line as usize], DELAY_RATIOS[line as usize]);
            (delay(f64::from(ratio * mean_delay)) >> lowpole_hz::<f32>(damping_cutoff(gain, sample_rate))) * gain
        };
        // All-passes smear each echo, so that a click does not come back as a few clicks.
        let smear = |ratio: f32| allnest_c(0.6, delay(f64::from(ratio * mean_delay)));
        let input = lowpole_hz::<f32>(INPUT_CUTOFF_HZ) >> smear(0.043) >> smear(0.107) >> smear(0.239);
        // Each pass keeps this share of the energy, so all passes add up to `kept / (1 - kept)` for each line.
        let kept = gains[..line_count].iter().map(|gain| gain * gain).sum::<f32>() / line_count as f32;
        let gain = ((1.0 - kept) / kept / (2 * line_count) as f32).sqrt();
        // The two sides add the lines up with unrelated signs, so that the sound seems to be all round.
        let side = |sign_bit: u64| move |line: u64| mul(if line & sign_bit == 0 { gain } else { -gain });
        // The number of lines is part of a network's type.
        macro_rules! network {
            ($lines:ty) => {{
                let sides = sumi::<$lines, _, _>(side(1)) ^ sumi::<$lines, _, _>(side(2));
                Box::new(input >> split::<$lines>() >> fdn::<$lines, _>(stacki::<$lines, _, _>(line)) >> sides)
            }};
        }
        let mut network: Box<dyn AudioUnit> = if line_count == 8 { network!(U8) } else { network!(U16) };
        network.set_sample_rate(f64::from(sample_rate));
        network.allocate();
        Self { network, waiting: None, last: Vec2::ZERO }
    }

    /// Gives a frame for each sample of `input`.
    pub fn fill(&mut self, output: &mut [StereoSample], input: &[f32]) {
        for (block, input) in output.chunks_mut(2 * MAX_BUFFER_SIZE).zip(input.chunks(2 * MAX_BUFFER_SIZE)) {
            self.fill_block(block, input);
        }
    }

    fn fill_block(&mut self, block: &mut [StereoSample], input: &[f32]) {
        let was_waiting = self.waiting.is_some();
        let (mut halved, mut count) = (BufferArray::<U1>::new(), 0);
        for &sample in input {
            if let Some(first) = self.waiting.take() {
                halved.set_f32(0, count, 0.5 * (first + sample));
                count += 1;
            } else {
                self.waiting = Some(sample);
            }
        }
        let mut sides = BufferArray::<U2>::new();
        self.network.process(count, &halved.buffer_ref(), &mut sides.buffer_mut());
        for (at, frame) in block.iter_mut().enumerate() {
            let (pair, is_second) = ((at + usize::from(was_waiting)) / 2, (at % 2 == 0) == was_waiting);
            let next = if is_second { Vec2::new(sides.at_f32(0, pair), sides.at_f32(1, pair)) } else { self.last };
            *frame = std::mem::replace(&mut self.last, next).midpoint(next).into();
        }
        // A stream's NaN would go round for good.
        if !self.last.is_finite() {
            self.network.reset();
            (self.waiting, self.last) = (None, Vec2::ZERO);
            block.fill([0.0; 2]);
        }
    }
}

/// The cutoff of a one-pole low-pass that leaves `gain` at `DAMPED_HZ`.
fn damping_cutoff(gain: f32, sample_rate: f32) -> f32 {
    let (power, cosine) = (gain.max(MIN_DAMPED_GAIN).powi(2), (TAU * DAMPED_HZ / sample_rate).min(PI).cos());
    // The pole is e^−x, where x is the cutoff in radians for each sample. Solving for its gain gives the cosh of x.
    ((1.0 - power * cosine) / (1.0 - power)).acosh() * sample_rate / TAU
}
