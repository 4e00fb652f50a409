//! A playing emitter. It repeats its sound, and masks for as long as it plays.

use std::sync::Arc;

use super::host::Host;
use super::sound::{SoundType, SourceId};

/// Without this margin, thirty ticks can add up to just under half a second.
const ROUNDING_SECONDS: f64 = 1e-6;

#[derive(Clone, PartialEq)]
pub struct SourceSettings<Name> {
    pub type_name: Name,
    pub loudness: f32,
    /// Between repeats, in seconds; 0 for none.
    pub interval: f32,
}

pub struct Source<H: Host> {
    pub node: H::Node,
    pub settings: SourceSettings<H::Name>,
    /// What `settings.type_name` stands for at present.
    pub sound_type: Arc<SoundType>,
    pub started_at: f64,
    pub reported_at: f64,
    /// The highest loudness that it was given since it was last reported. The next repeat has at least that.
    pub peak_loudness: f32,
    pub reported_loudness: f32,
    /// The peak as of the last tick, if it is above the last report. A loudness that is set just before a new `play()`
    /// belongs to the new sound, and so does not count.
    pub unheard_peak: Option<f32>,
}

/// A source of a loaded state whose emitter is not playing yet. One with autoplay starts only in its first tick.
pub struct AwaitedSource {
    pub id: SourceId,
    pub node_number: u64,
    pub started_at: f64,
    pub reported_at: f64,
    /// It is given up after so many more ticks.
    pub ticks_left: u8,
}

impl<H: Host> Source<H> {
    pub fn new(node: H::Node, settings: SourceSettings<H::Name>, sound_type: Arc<SoundType>, now: f64) -> Self {
        let reported_loudness = settings.loudness;
        let (started_at, reported_at, peak_loudness, unheard_peak) = (now, now, 0.0, None);
        Self { node, settings, sound_type, started_at, reported_at, peak_loudness, reported_loudness, unheard_peak }
    }

    /// In each tick.
    pub fn note_peak(&mut self) {
        let is_unheard = self.settings.interval > 0.0 && self.peak_loudness > self.reported_loudness;
        self.unheard_peak = is_unheard.then_some(self.peak_loudness);
    }

    /// Returns the loudness to report.
    pub fn note_report(&mut self, now: f64) -> f32 {
        self.reported_loudness = self.settings.loudness.max(std::mem::take(&mut self.peak_loudness));
        (self.reported_at, self.unheard_peak) = (now, None);
        self.reported_loudness
    }

    pub fn is_due_to_repeat(&self, now: f64) -> bool {
        let interval = f64::from(self.settings.interval);
        interval > 0.0 && now + ROUNDING_SECONDS >= self.reported_at + interval
    }
}
