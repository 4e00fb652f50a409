//! Messages to the game's developer, each logged once.

use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// A game that makes more distinct mistakes than this on one level would only bury the first ones.
const MOST_MESSAGES: usize = 256;

static SAID: Mutex<FxHashSet<String>> = Mutex::new(FxHashSet::with_hasher(FxBuildHasher));

/// Leave values that change each frame out of `message`, or it is a new one each frame.
pub fn error(message: impl Into<String>) {
    if let Some(message) = if_new(message.into()) {
        godot_error!("Hammerite Audio: {message}");
    }
}

pub fn warning(message: impl Into<String>) {
    if let Some(message) = if_new(message.into()) {
        godot_warn!("Hammerite Audio: {message}");
    }
}

/// Lets every message be logged again: a new level makes its own mistakes.
pub fn forget() {
    *SAID.lock() = FxHashSet::default();
}

fn if_new(message: String) -> Option<String> {
    let mut said = SAID.lock();
    (said.len() < MOST_MESSAGES && said.insert(message.clone())).then_some(message)
}
