//! How a plain `AudioStreamPlayer3D` dulls a sound that is far off or turned away.
//!
//! Godot's own filter for this takes half of the time that it spends on a voice, also while it changes nothing. So the
//! hidden player has it switched off, and the shaper does the same beside the muffling.

use super::filter::{Filter, Shares, warped};
use super::gain_of;

/// Godot's filter goes no lower.
const MIN_GAIN: f32 = 0.001;
const DAMPING: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shelf {
    /// At the cutoff. The highs far above it get its square.
    pub gain: f32,
    pub cutoff_hz: f32,
}

impl Shelf {
    pub const FLAT: Self = Self { gain: 1.0, cutoff_hz: 5000.0 };

    pub fn new(decibels: f32, cutoff_hz: f32) -> Self {
        Self { gain: gain_of(decibels).max(MIN_GAIN), cutoff_hz }
    }

    pub(super) fn tune(self, filter: &mut Filter, sample_rate: f32) {
        filter.tune(warped(self.cutoff_hz, sample_rate) * self.gain.sqrt(), DAMPING);
    }

    pub(super) fn shares(self) -> Shares {
        let highs = self.gain * self.gain;
        Shares { input: highs, band: DAMPING * (self.gain - highs), low: 1.0 - highs }
    }
}
