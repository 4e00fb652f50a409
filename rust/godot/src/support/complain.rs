//! Messages to the game's developer. Each is logged once, and one mistake on many nodes only a few times.

use std::collections::BTreeMap;
use std::panic::Location;

use godot::prelude::*;
use parking_lot::Mutex;

/// Enough to show a pattern in the names of the nodes.
const MAX_OF_A_KIND: usize = 5;

/// The line of code that complains, and what about, if that line serves for several mistakes.
type Kind = (&'static Location<'static>, &'static str);

static LOGGED: Mutex<BTreeMap<Kind, Vec<String>>> = Mutex::new(BTreeMap::new());

/// Leave values that change each frame out of `message`. All messages from one line of code count as one kind.
#[track_caller]
pub fn error(message: impl Into<String>) {
    error_about("", message);
}

/// For a line of code that reports several kinds of mistake, which `subject` tells apart.
#[track_caller]
pub fn error_about(subject: &'static str, message: impl Into<String>) {
    if let Some(message) = if_new((Location::caller(), subject), message.into()) {
        godot_error!("Hammerite Audio: {message}");
    }
}

#[track_caller]
pub fn warning(message: impl Into<String>) {
    if let Some(message) = if_new((Location::caller(), ""), message.into()) {
        godot_warn!("Hammerite Audio: {message}");
    }
}

/// Lets every message be logged again: a new level makes its own mistakes.
pub fn forget() {
    LOGGED.lock().clear();
}

fn if_new(kind: Kind, mut message: String) -> Option<String> {
    let mut logged = LOGGED.lock();
    let of_kind = logged.entry(kind).or_default();
    if of_kind.len() == MAX_OF_A_KIND || of_kind.contains(&message) {
        return None;
    }
    of_kind.push(message.clone());
    if of_kind.len() == MAX_OF_A_KIND {
        message.push_str(" Further mistakes of this kind are not logged.");
    }
    Some(message)
}
