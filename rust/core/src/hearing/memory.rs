//! What a listener has heard lately.

use std::collections::VecDeque;

const MAX_REMEMBERED: usize = 256;

pub struct Memory<T> {
    /// Oldest first, with the time at which each was heard.
    sounds: VecDeque<(f64, T)>,
}

impl<T> Default for Memory<T> {
    fn default() -> Self {
        Self { sounds: VecDeque::new() }
    }
}

impl<T> Memory<T> {
    /// `stronger` is how many sounds of the same turn have been added. They count as newer.
    pub fn add(&mut self, sound: T, now: f64, stronger: usize) {
        self.sounds.insert(self.sounds.len().saturating_sub(stronger), (now, sound));
        if self.sounds.len() > MAX_REMEMBERED {
            self.sounds.pop_front();
        }
    }

    /// Drops the sounds that were heard `seconds` or more before `now`.
    pub fn expire(&mut self, now: f64, seconds: f64) {
        while self.sounds.front().is_some_and(|(heard_at, _)| now - heard_at >= seconds) {
            self.sounds.pop_front();
        }
        if self.sounds.is_empty() {
            self.sounds.shrink_to_fit();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sounds.is_empty()
    }

    /// The sounds of the last `seconds`, newest first.
    pub fn recall(&self, now: f64, seconds: f64) -> impl Iterator<Item = &T> {
        self.sounds.iter().rev().take_while(move |(heard_at, _)| now - heard_at < seconds).map(|(_, sound)| sound)
    }
}
