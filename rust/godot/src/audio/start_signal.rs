//! Lets voices that are made one by one, even in several ticks, start on the same sample. Neither thread waits for the other.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::mix_clock;

#[derive(Default)]
pub struct StartSignal {
    /// All of its voices have been made.
    is_given: AtomicBool,
    /// When that was, or when a voice last had to wait. A mix that began earlier may have passed a voice over.
    not_before: AtomicU64,
    has_started: AtomicBool,
}

/// Gives its signal when it is dropped.
#[derive(Default)]
pub struct Starter(pub Arc<StartSignal>);

impl StartSignal {
    /// Only on the audio thread. All voices get the same answer in one mix.
    pub fn lets_start(&self) -> bool {
        if self.has_started.load(SeqCst) {
            return true;
        }
        let starts = self.is_given.load(SeqCst) && mix_clock::start_of_this_mix() > self.not_before.load(SeqCst);
        if starts {
            self.has_started.store(true, SeqCst);
        } else {
            self.not_before.fetch_max(mix_clock::now(), SeqCst);
        }
        starts
    }
}

impl Drop for Starter {
    fn drop(&mut self) {
        self.0.not_before.fetch_max(mix_clock::now(), SeqCst);
        self.0.is_given.store(true, SeqCst);
    }
}
