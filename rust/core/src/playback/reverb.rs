//! One room's reverberation: a feedback delay network of `fundsp`, tuned to a decay and to an even level.
//!
//! Godot's own reverb cannot decay in under about 0.6 s, which is longer than most rooms of a house.

use std::f32::consts::TAU;

use fundsp::prelude::{AudioUnit, U16, allnest_c, delay, fdn, fir, lowpole_hz, split, stacki};
use glam::Vec2;

use super::shaper::StereoSample;

const LINES: usize = 16;
/// The lines' delays over their mean. No two are in a simple ratio, or their echoes would pile up.
const DELAY_RATIOS: [f32; LINES] =
    [0.571, 1.093, 0.769, 1.471, 0.613, 1.181, 0.827, 1.367, 0.661, 1.277, 0.887, 1.579, 0.709, 1.019, 0.947, 0.529];
/// The mean delay is the time that sound takes for this many mean free paths, within the limits below.
const PATHS_IN_A_DELAY: f32 = 1.5;
const DELAY_SECONDS: (f32, f32) = (0.006, 0.09);
/// A long decay on short lines would ring like a spring.
const MIN_DELAY_OVER_DECAY: f32 = 0.012;
/// At this frequency the decay is twice as fast, as air and soft surfaces make it.
const DAMPED_HZ: f32 = 5000.0;
const INPUT_CUTOFF_HZ: f32 = 7000.0;

/// Steady noise of low and middle frequencies comes out with the power that it went in with.
pub struct Reverb {
    network: Box<dyn AudioUnit>,
    gain: f32,
    /// A tail has few highs, so the network runs at half the sample rate. This is the first input of a pair.
    waiting: Option<f32>,
    /// The network's last output.
    last: Vec2,
}

impl Reverb {
    /// Allocates, so call it on the main thread.
    pub fn new(decay_seconds: f32, mean_free_path: f32, sample_rate: f32) -> Self {
        let sample_rate = sample_rate / 2.0;
        let mean_delay = (PATHS_IN_A_DELAY * mean_free_path / 343.0).max(MIN_DELAY_OVER_DECAY * decay_seconds);
        let mean_delay = mean_delay.clamp(DELAY_SECONDS.0, DELAY_SECONDS.1);
        let gains = DELAY_RATIOS.map(|ratio| 0.001_f32.powf(ratio * mean_delay / decay_seconds.max(mean_delay)));
        let lines = stacki::<U16, _, _>(|line| {
            let (gain, ratio) = (gains[line as usize], DELAY_RATIOS[line as usize]);
            let side = ((1.0 - gain) / (2.0 - 2.0 * (TAU * DAMPED_HZ / sample_rate).cos())).min(0.25);
            delay(f64::from(ratio * mean_delay)) >> fir((side * gain, (1.0 - 2.0 * side) * gain, side * gain))
        });
        // All-passes smear each echo, so that a click does not come back as sixteen clicks.
        let smear = |ratio: f32| allnest_c(0.6, delay(f64::from(ratio * mean_delay)));
        let input = lowpole_hz::<f32>(INPUT_CUTOFF_HZ) >> smear(0.043) >> smear(0.107) >> smear(0.239);
        let mut network = Box::new(input >> split::<U16>() >> fdn::<U16, _>(lines));
        network.set_sample_rate(f64::from(sample_rate));
        network.allocate();

        // Each pass keeps this share of the energy, so all passes add up to `kept / (1 - kept)` for each line.
        let kept = gains.iter().map(|gain| gain * gain).sum::<f32>() / LINES as f32;
        Self { network, gain: ((1.0 - kept) / kept / (2 * LINES) as f32).sqrt(), waiting: None, last: Vec2::ZERO }
    }

    pub fn fill(&mut self, block: &mut [StereoSample], mut input: impl FnMut() -> f32) {
        for frame in block.iter_mut() {
            let sample = input();
            *frame = match self.waiting.take() {
                Some(first) => {
                    let next = self.tick(0.5 * (first + sample));
                    std::mem::replace(&mut self.last, next).midpoint(next).into()
                }
                None => {
                    self.waiting = Some(sample);
                    self.last.into()
                }
            };
        }
        // A stream's NaN would go round for good.
        if !block.as_flattened().iter().all(|sample| sample.is_finite()) {
            self.network.reset();
            (self.waiting, self.last) = (None, Vec2::ZERO);
            block.fill([0.0; 2]);
        }
    }

    fn tick(&mut self, input: f32) -> Vec2 {
        let mut lines = [0.0; LINES];
        self.network.tick(&[input], &mut lines);
        // The two sides add the lines up with unrelated signs, so that the sound seems to be all round.
        let mut sum = Vec2::ZERO;
        for four in lines.as_chunks::<4>().0 {
            sum += Vec2::new(four[0] - four[1] + four[2] - four[3], four[0] + four[1] - four[2] - four[3]);
        }
        sum * self.gain
    }
}
