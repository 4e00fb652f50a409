//! What a listener has heard lately.

use std::collections::VecDeque;

pub const MAX_REMEMBERED: usize = 256;

/// How long a sound is remembered.
#[derive(Clone, Copy)]
pub enum Span {
    Seconds(f64),
    Turns(u64),
}

pub struct Entry<T> {
    pub sound: T,
    pub heard_at: f64,
    /// What `Memory::turns` was when it was heard.
    pub turn: u64,
}

pub struct Memory<T> {
    /// Oldest first.
    pub entries: VecDeque<Entry<T>>,
    /// How many turns the game has asked the listener to take.
    pub turns: u64,
}

impl<T> Default for Memory<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), turns: 0 }
    }
}

impl<T> Memory<T> {
    /// `stronger` is how many sounds of the same turn have been added. They count as newer.
    pub fn add(&mut self, sound: T, now: f64, stronger: usize) {
        let entry = Entry { sound, heard_at: now, turn: self.turns };
        self.entries.insert(self.entries.len().saturating_sub(stronger), entry);
        if self.entries.len() > MAX_REMEMBERED {
            self.entries.pop_front();
        }
    }

    /// Drops the sounds that are older than `span`.
    pub fn expire(&mut self, now: f64, span: Span) {
        while self.entries.front().is_some_and(|entry| !self.is_within(entry, now, span)) {
            self.entries.pop_front();
        }
        if self.entries.is_empty() {
            self.entries.shrink_to_fit();
        }
    }

    pub fn clear(&mut self) {
        self.entries = VecDeque::new();
    }

    /// The sounds within `span`, newest first.
    pub fn recall(&self, now: f64, span: Span) -> impl Iterator<Item = &T> {
        self.entries.iter().rev().take_while(move |entry| self.is_within(entry, now, span)).map(|entry| &entry.sound)
    }

    fn is_within(&self, entry: &Entry<T>, now: f64, span: Span) -> bool {
        match span {
            Span::Seconds(seconds) => now - entry.heard_at < seconds,
            Span::Turns(turns) => self.turns.saturating_sub(entry.turn) < turns,
        }
    }
}
