//! When the audio thread's latest mix began. Godot tells that only under the mixer's lock, which the audio thread holds
//! while it mixes, so the main thread never asks.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use godot::classes::AudioServer;
use godot::obj::Singleton;

/// Since this library first looked at the clock.
pub type Micros = u64;

/// Godot's clock and ours round differently, by less than this.
const ROUNDING: Micros = 20;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
static IS_WANTED: AtomicBool = AtomicBool::new(false);
static LAST_NOTED: AtomicU64 = AtomicU64::new(0);

pub fn now() -> Micros {
    EPOCH.elapsed().as_micros() as Micros
}

/// Only on the audio thread. It may be a little too early, and is never too late.
pub fn start_of_this_mix() -> Micros {
    // Our clock is read first, so that any delay between the two makes the result earlier.
    let now = now();
    now.saturating_sub((AudioServer::singleton().get_time_since_last_mix() * 1e6) as Micros + ROUNDING)
}

/// Each voice calls it in each mix.
pub fn note_mix() {
    if IS_WANTED.load(SeqCst) {
        IS_WANTED.store(false, SeqCst);
        LAST_NOTED.store(start_of_this_mix(), SeqCst);
    }
}

/// True only if that is certain. It knows of the first mix of a voice after its last call.
pub fn has_mix_begun_since(time: Micros) -> bool {
    IS_WANTED.store(true, SeqCst);
    LAST_NOTED.load(SeqCst) > time
}
