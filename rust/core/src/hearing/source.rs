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
    pub fn is_due_to_repeat(&self, now: f64) -> bool {
        let interval = f64::from(self.settings.interval);
        interval > 0.0 && now + ROUNDING_SECONDS >= self.reported_at + interval
    }
}
