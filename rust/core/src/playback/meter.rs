//! How loud a stream's own samples are, and what guards make of that.

use super::{StereoSample, gain_of};

/// A reading covers so many frames: a few cycles of a deep voice.
const WINDOW_FRAMES: usize = 1024;
/// A signal is silent when it is so many dB under its full level.
const SILENT_DB: f32 = -40.0;
/// A shorter silence is a gap between two words, after which the same sound goes on.
const PAUSE_SECONDS: f32 = 0.4;

/// On the audio thread.
#[derive(Default)]
pub struct Meter {
    energy: f32,
    frames: usize,
}

impl Meter {
    /// The root mean square of both sides, whenever a window is full.
    pub fn read(&mut self, block: &[StereoSample]) -> Option<f32> {
        self.energy += block.as_flattened().iter().map(|sample| sample * sample).sum::<f32>();
        self.frames += block.len();
        let Self { energy, frames } = (self.frames >= WINDOW_FRAMES).then(|| std::mem::take(self))?;
        Some(if energy.is_finite() { (energy / (2 * frames) as f32).sqrt() } else { 0.0 })
    }
}

/// Follows a meter's readings from tick to tick.
#[derive(Clone, Copy, Default)]
pub struct Speech {
    /// Of the full level, up to 1. It is 0 in silence.
    pub share: f32,
    /// Until a silence has lasted long enough to end the sound.
    seconds_left: f32,
}

impl Speech {
    /// With no new `reading`, the last one stands.
    pub fn follow(&mut self, reading: Option<f32>, full_db: f32, seconds: f32) {
        if let Some(share) = reading.map(|level| level / gain_of(full_db)) {
            self.share = if share > gain_of(SILENT_DB) { share.min(1.0) } else { 0.0 };
        }
        self.seconds_left = if self.share > 0.0 { PAUSE_SECONDS } else { (self.seconds_left - seconds).max(0.0) };
    }

    /// Whether it sounds, or has only paused.
    pub fn goes_on(self) -> bool {
        self.seconds_left > 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_is_the_root_mean_square_and_a_bad_sample_is_silence() {
        let read = |frame: StereoSample| {
            let mut meter = Meter::default();
            (0..8).map(|_| meter.read(&[frame; 128])).collect::<Vec<_>>()
        };
        assert_eq!(read([0.5, -0.5])[6..], [None, Some(0.5)]);
        assert_eq!(read([f32::NAN, 1.0])[7], Some(0.0));
    }

    #[test]
    fn speech_outlasts_a_gap_between_words_and_is_silent_in_it() {
        let mut speech = Speech::default();
        speech.follow(Some(0.0009), -20.0, 0.1);
        assert!(!speech.goes_on());
        speech.follow(Some(0.05), -20.0, 0.1);
        speech.follow(None, -20.0, 10.0);
        assert!((speech.share - 0.5).abs() < 1e-6);
        speech.follow(Some(0.0), -20.0, 0.3);
        assert!(speech.goes_on() && speech.share == 0.0);
        speech.follow(None, -20.0, 0.2);
        assert!(!speech.goes_on());
    }
}
