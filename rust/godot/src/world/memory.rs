//! What a receiver has heard lately.

use std::collections::VecDeque;

use godot::prelude::*;
use smallvec::SmallVec;

use crate::results::heard::HammeriteAudioHeard;

const MOST_REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Memory {
    pub seconds: f64,
    /// Oldest first, with the time at which each was heard.
    sounds: VecDeque<(f64, Gd<HammeriteAudioHeard>)>,
}

/// Drop these after the memory's borrow has ended: that frees their data, which may run a script.
pub type Forgotten = SmallVec<[Gd<HammeriteAudioHeard>; 4]>;

impl Memory {
    /// `stronger` is how many sounds of the same turn have been added; they count as newer.
    pub fn add(&mut self, sound: Gd<HammeriteAudioHeard>, now: f64, stronger: usize) -> Forgotten {
        self.sounds.insert(self.sounds.len().saturating_sub(stronger), (now, sound));
        let stale = self.sounds.iter().take_while(|(heard_at, _)| now - heard_at >= self.seconds).count();
        self.forget(stale.max(self.sounds.len().saturating_sub(MOST_REMEMBERED)))
    }

    pub fn clear(&mut self) -> Forgotten {
        self.forget(self.sounds.len())
    }

    /// Newest first.
    pub fn recall(&self, now: f64) -> Array<Gd<HammeriteAudioHeard>> {
        let recent = self.sounds.iter().rev().take_while(|(heard_at, _)| now - heard_at < self.seconds);
        recent.map(|(_, sound)| sound.clone()).collect()
    }

    fn forget(&mut self, oldest: usize) -> Forgotten {
        self.sounds.drain(..oldest).map(|(_, sound)| sound).collect()
    }
}
