//! Messages to the game's developer. Each is logged once, and one mistake on many nodes only a few times.

use std::collections::BTreeMap;
use std::panic::Location;

use godot::prelude::*;
use parking_lot::Mutex;

use super::culprit::Culprit;

/// Enough to show a pattern in the names of the nodes.
const MAX_OF_A_KIND: usize = 5;

/// The line of code that complains, and what about, if that line serves for several mistakes.
type Kind = (&'static Location<'static>, &'static str);

static LOGGED: Mutex<BTreeMap<Kind, Vec<(Culprit, String)>>> = Mutex::new(BTreeMap::new());

/// Leave values that change each frame out of `message`. All messages from one line of code count as one kind.
#[track_caller]
pub fn error(message: impl Into<String>) {
    error_about(Culprit::Nobody, "", message);
}

/// The message begins with the culprit's name.
#[track_caller]
pub fn error_of(culprit: impl Into<Culprit>, message: impl Into<String>) {
    error_about(culprit, "", message);
}

/// For a line of code that reports several kinds of mistake, which `subject` tells apart.
#[track_caller]
pub fn error_about(culprit: impl Into<Culprit>, subject: &'static str, message: impl Into<String>) {
    let culprit = culprit.into();
    let Some(message) = if_new((Location::caller(), subject), &culprit, message.into()) else { return };
    if godot::init::is_main_thread() && culprit.awaits_its_name() {
        Callable::from_fn("hammerite_audio_error", move |_| log_error(&culprit, &message)).call_deferred(&[]);
    } else {
        log_error(&culprit, &message);
    }
}

#[track_caller]
pub fn warning(message: impl Into<String>) {
    if let Some(message) = if_new((Location::caller(), ""), &Culprit::Nobody, message.into()) {
        godot_warn!("Hammerite Audio: {message}");
    }
}

/// Lets every message be logged again: a new level makes its own mistakes.
pub fn forget() {
    LOGGED.lock().clear();
}

fn log_error(culprit: &Culprit, message: &str) {
    match culprit.name() {
        Some(name) => godot_error!("Hammerite Audio: {name}: {message}"),
        None => godot_error!("Hammerite Audio: {message}"),
    }
}

fn if_new(kind: Kind, culprit: &Culprit, mut message: String) -> Option<String> {
    let mut logged = LOGGED.lock();
    let of_kind = logged.entry(kind).or_default();
    if of_kind.len() == MAX_OF_A_KIND || of_kind.iter().any(|(who, what)| who == culprit && *what == message) {
        return None;
    }
    of_kind.push((culprit.clone(), message.clone()));
    if of_kind.len() == MAX_OF_A_KIND {
        message.push_str(" Further mistakes of this kind are not logged.");
    }
    Some(message)
}
