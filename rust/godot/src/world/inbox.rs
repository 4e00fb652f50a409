//! Reports that could not be made at once, because they came from another thread. The main thread makes them.

use glam::Vec3;
use godot::prelude::*;
use parking_lot::Mutex;

use super::MapHandle;
use crate::support::complain;

/// Sixteen times what a tick takes, since the letters are not sorted by type or strength yet.
const MOST_LETTERS: usize = 65_536;

pub struct Letter {
    /// None for the emitter's map.
    pub map: Option<MapHandle>,
    pub sound_type: StringName,
    pub position: Vec3,
    pub emitter: Option<InstanceId>,
    pub loudness: f32,
    pub data: Variant,
}

// SAFETY: `data` is only carried across, as `call_deferred` would carry it, and Godot counts references atomically.
unsafe impl Send for Letter {}

static INBOX: Mutex<Vec<Letter>> = Mutex::new(Vec::new());

pub fn post(letter: Letter) {
    let mut inbox = INBOX.lock();
    if inbox.len() < MOST_LETTERS {
        return inbox.push(letter);
    }
    drop(inbox);
    complain::error(format!(
        "threads reported over {MOST_LETTERS} sounds between two ticks, and the rest are lost. Report fewer."
    ));
}

pub fn take() -> Vec<Letter> {
    std::mem::take(&mut INBOX.lock())
}
