//! Which sounds matter on a map, as plain data that any thread may ask. The map itself is only for the main thread.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::resources::sound_type;

/// It answers as `Hearing::anyone_hears` does, but also counts the receivers that a full map has no room for.
#[derive(Clone, Default)]
pub struct Audience(Arc<Mutex<Tally>>);

#[derive(Default)]
struct Tally {
    listeners: usize,
    /// How many of them subscribe to each type. A type goes with its last subscriber.
    subscribers: FxHashMap<StringName, usize>,
    /// The types that mask or cover, and so matter to every listener.
    noises: FxHashSet<StringName>,
    /// The count of edits to sound types when `noises` were read. None while the map has to see every sound.
    may_ignore_at: Option<u64>,
    /// The sounds that were ignored here, and that the map's totals do not have yet.
    ignored: u64,
}

/// One listener's part in an audience, for as long as it is held.
pub struct Subscription {
    audience: Audience,
    types: Vec<StringName>,
}

impl Audience {
    pub fn subscribe(&self, types: Vec<StringName>) -> Subscription {
        let mut tally = self.0.lock();
        tally.listeners += 1;
        for name in &types {
            *tally.subscribers.entry(name.clone()).or_default() += 1;
        }
        Subscription { audience: self.clone(), types }
    }

    pub fn set_noises(&self, noises: FxHashSet<StringName>) {
        self.0.lock().noises = noises;
    }

    /// Lets it ignore sounds until a sound type is edited, which makes the count of edits pass `edits`. None forbids it.
    pub fn allow_ignoring(&self, edits: Option<u64>) {
        self.0.lock().may_ignore_at = edits;
    }

    pub fn anyone_hears(&self, name: &StringName) -> bool {
        self.0.lock().anyone_hears(name)
    }

    /// Counts a sound that nobody listens for, if that is known without a look at any node or resource. Returns whether
    /// it did.
    pub fn ignore_if_unwanted(&self, name: &StringName) -> bool {
        let mut tally = self.0.lock();
        let is_unwanted = tally.may_ignore_at == Some(sound_type::edit_count()) && !tally.anyone_hears(name);
        if is_unwanted {
            tally.ignored += 1;
        }
        is_unwanted
    }

    /// How many sounds it has ignored since the last call.
    pub fn take_ignored(&self) -> u64 {
        std::mem::take(&mut self.0.lock().ignored)
    }
}

impl Tally {
    fn anyone_hears(&self, name: &StringName) -> bool {
        self.listeners > 0 && (self.subscribers.contains_key(name) || self.noises.contains(name))
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut tally = self.audience.0.lock();
        tally.listeners -= 1;
        for name in self.types.drain(..) {
            if let Entry::Occupied(mut subscribers) = tally.subscribers.entry(name) {
                *subscribers.get_mut() -= 1;
                if *subscribers.get() == 0 {
                    subscribers.remove();
                }
            }
        }
    }
}
