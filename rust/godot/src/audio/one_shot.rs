//! What makes a sound of `play_at` differ from an emitter's: it is counted, and it cannot play for ever.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// A stream that never ends, such as a generator, is cut off after this long, or after four times its length.
const MIN_LIFETIME_SECONDS: f64 = 30.0;

static SOUNDING: AtomicUsize = AtomicUsize::new(0);

/// Marks a sound as a one-shot, and counts it for as long as it exists.
pub struct OneShot {
    deadline: Instant,
}

impl OneShot {
    pub fn count() -> usize {
        SOUNDING.load(Ordering::Relaxed)
    }

    pub fn new(length: f64) -> Self {
        SOUNDING.fetch_add(1, Ordering::Relaxed);
        Self { deadline: Instant::now() + Duration::from_secs_f64(MIN_LIFETIME_SECONDS.max(4.0 * length).min(1.0e6)) }
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline < Instant::now()
    }
}

impl Drop for OneShot {
    fn drop(&mut self) {
        SOUNDING.fetch_sub(1, Ordering::Relaxed);
    }
}
