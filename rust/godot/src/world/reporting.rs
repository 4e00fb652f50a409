//! The way in for a sound: checks on its values, then its map.

use godot::prelude::*;

use super::inbox::{self, Letter};
use super::{MapHandle, registry};
use crate::support::{arguments, complain};

/// Reports on `map`, or on the emitter's.
pub fn report(
    map: Option<&MapHandle>,
    sound_type: StringName,
    position: Vector3,
    emitter: Option<InstanceId>,
    loudness: f64,
    data: Variant,
) {
    let Some(position) = arguments::position("the position of a sound", position) else { return };
    if !arguments::is_amount("the loudness of a sound", loudness) {
        return;
    }
    // The cheap way out, which needs no node's world: wherever the emitter is, nobody there is listening.
    let ignores = |map: &MapHandle| map.ignores(&sound_type);
    if map.map_or_else(|| registry::with_only_map(ignores) == Some(true), ignores) {
        return;
    }
    let letter = Letter { map: map.cloned(), sound_type, position, emitter, loudness: loudness as f32, data };
    if godot::sys::is_main_thread() {
        if emitter.is_some_and(|id| Gd::<Node>::try_from_instance_id(id).is_err()) {
            complain::error(
                "a sound's emitter has been freed or is no Node, and counts as null. Check it with is_instance_valid().",
            );
        }
        deliver(letter);
    } else if registry::maps().is_empty() {
        complain_of_no_manager();
    } else {
        inbox::post(letter);
    }
}

pub fn deliver_posted() {
    inbox::take().into_iter().for_each(deliver);
}

fn deliver(letter: Letter) {
    let emitter = letter.emitter.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
    let Some(map) = letter.map.clone().or_else(|| registry::map_for_sound(emitter.as_ref())) else {
        return complain_of_no_manager();
    };
    if map.is_busy() {
        return inbox::post(letter);
    }
    map.with(|map| map.report(letter, emitter.as_ref()));
}

pub fn complain_of_no_manager() {
    complain::error(
        "a sound was made in a world that has no HammeriteAudioManager, so nobody hears it. Add one to the level.",
    );
}
