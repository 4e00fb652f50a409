//! Holds a sound back for as long as it takes to reach the ear: a delay line.
//!
//! A delay that slid would bend the pitch, which is the Doppler setting's to decide. So it keeps its length until that
//! is well off, and then fades over to the right one.

use std::f32::consts::FRAC_PI_2;

use super::StereoSample;

/// Over 3 km in air.
const MAX_SECONDS: f32 = 10.0;
/// The line has room for twice the first delay, and for at least so many seconds.
const MIN_ROOM_SECONDS: f32 = 1.0;
/// The delay is well off by so many seconds, and this share of the right one more.
const TOLERANCE: (f32, f32) = (0.05, 0.25);
const FADE_SECONDS: f32 = 0.05;

pub struct Flight {
    line: Vec<StereoSample>,
    /// How many frames have gone in.
    written: usize,
    /// In frames.
    delay: usize,
    /// The delay before that, and its share in the sound, from 1 down to 0.
    fading: (usize, f32),
    /// How many frames had gone in when the sound ended.
    end: Option<usize>,
    sample_rate: f32,
}

impl Flight {
    /// Allocates, so call it on the main thread.
    pub fn new(seconds: f32, sample_rate: f32) -> Self {
        let frames = |seconds: f32| (seconds.min(MAX_SECONDS) * sample_rate) as usize;
        let line = vec![[0.0; 2]; (frames((2.0 * seconds).max(MIN_ROOM_SECONDS)) + 1).next_power_of_two()];
        Self { line, written: 0, delay: frames(seconds), fading: (0, 0.0), end: None, sample_rate }
    }

    /// Swaps the block for what went in about `seconds` before.
    pub fn delay(&mut self, block: &mut [StereoSample], seconds: f32) {
        let last = self.line.len() - 1;
        let wanted = ((seconds.min(MAX_SECONDS) * self.sample_rate) as usize).min(last);
        let tolerance = TOLERANCE.0 * self.sample_rate + TOLERANCE.1 * wanted as f32;
        // A short sound has left from where it began, so its delay stays once it has ended.
        if self.fading.1 == 0.0 && self.end.is_none() && wanted.abs_diff(self.delay) as f32 > tolerance {
            self.fading = (std::mem::replace(&mut self.delay, wanted), 1.0);
        }
        for frame in block {
            self.line[self.written & last] = *frame;
            *frame = self.line[self.written.wrapping_sub(self.delay) & last];
            if self.fading.1 > 0.0 {
                let old = self.line[self.written.wrapping_sub(self.fading.0) & last];
                let (old_gain, gain) = (self.fading.1 * FRAC_PI_2).sin_cos();
                *frame = [0, 1].map(|side| old[side] * old_gain + frame[side] * gain);
                self.fading.1 = (self.fading.1 - 1.0 / (FADE_SECONDS * self.sample_rate)).max(0.0);
            }
            self.written += 1;
        }
    }

    /// For when only silence goes in any more. Returns whether all of the sound has come out.
    pub fn land(&mut self) -> bool {
        self.written >= *self.end.get_or_insert(self.written) + self.delay && self.fading.1 == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: f32 = 1000.0;

    /// What comes out while each frame that goes in holds its own number, from 1 on.
    fn counted(flight: &mut Flight, seconds: f32, frames: usize) -> Vec<f32> {
        let mut block: Vec<_> = (1..=frames).map(|frame| [(flight.written + frame) as f32; 2]).collect();
        block.chunks_mut(16).for_each(|block| flight.delay(block, seconds));
        block.iter().map(|frame| frame[0]).collect()
    }

    #[test]
    fn a_sound_comes_out_late_and_whole() {
        let mut flight = Flight::new(0.5, RATE);
        assert_eq!(counted(&mut flight, 0.5, 502)[499..], [0.0, 1.0, 2.0]);
        assert!(!flight.land());
        assert_eq!((counted(&mut flight, 0.0, 499)[498], flight.land()), (501.0, false));
        assert_eq!((counted(&mut flight, 0.0, 1)[0], flight.land()), (502.0, true));
    }

    #[test]
    fn the_delay_overlooks_a_small_move_and_follows_a_large_one() {
        let mut flight = Flight::new(0.5, RATE);
        assert_eq!(counted(&mut flight, 0.45, 1000)[999], 500.0);
        assert_eq!(counted(&mut flight, 0.125, 1000)[999], 1875.0);
        assert_eq!(counted(&mut flight, f32::INFINITY, 1000)[999], 3000.0 - 1023.0);
    }
}
