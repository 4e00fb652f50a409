//! The way in for a sound: checks on its values, then its map.

use godot::classes::Engine;
use godot::prelude::*;
use hammerite_core::hearing::Sound;

use super::inbox::{self, PendingReport};
use super::made_sounds::MadeSound;
use super::map_handle::MapHandle;
use super::registry;
use crate::support::script_value::ScriptValue;
use crate::support::space::Dimension;
use crate::support::units::Point;
use crate::support::{arguments, complain};

/// Reports on `map`, or on the emitter's.
pub fn report<P: Point>(
    map: Option<&MapHandle>,
    sound_type: StringName,
    position: P,
    emitter: Option<InstanceId>,
    loudness: f64,
    data: Variant,
) {
    let Some((position, loudness)) = arguments::sound(emitter, position.lifted(), loudness) else { return };
    // The cheap way out. With only one map, the emitter's world need not be looked up.
    let ignore = |map: &MapHandle| {
        let is_ignored = map.audience().ignore_if_unwanted(&sound_type);
        if is_ignored {
            map.made_sounds().note(MadeSound { type_name: sound_type.clone(), position, emitter, loudness });
        }
        is_ignored
    };
    let is_ignored = match map {
        Some(map) => ignore(map),
        None => registry::with_only_map(P::DIMENSION, ignore).unwrap_or(false),
    };
    if is_ignored {
        return;
    }
    let report = PendingReport {
        map: map.cloned(),
        dimension: P::DIMENSION,
        sound_type,
        position,
        emitter,
        loudness,
        data: ScriptValue(data),
    };
    if godot::init::is_main_thread() {
        if emitter.is_some() && find_node(emitter).is_none() {
            complain::error(
                "a sound's emitter has been freed or is no Node, and counts as null. Check it with is_instance_valid().",
            );
        }
        give_to_map(report);
    } else if registry::maps_in(P::DIMENSION).is_empty() {
        complain_of_no_manager(P::DIMENSION);
    } else {
        inbox::post(report);
    }
}

/// On any map of that dimension.
pub fn anyone_hears(name: &StringName, dimension: Dimension) -> bool {
    registry::maps_in(dimension).iter().any(|map| map.anyone_hears(name))
}

/// Makes the reports that wait in the inbox.
pub fn empty_inbox() {
    inbox::take().into_iter().for_each(give_to_map);
}

pub fn complain_of_no_manager(dimension: Dimension) {
    complain::error(format!(
        "a sound was made in a world that has no {}, so nobody hears it. Add one to the level.",
        dimension.manager_class()
    ));
}

fn give_to_map(report: PendingReport) {
    let emitter = find_node(report.emitter);
    let Some(map) = report.map.clone().or_else(|| registry::map_for_sound(emitter.as_ref(), report.dimension)) else {
        return complain_of_no_manager(report.dimension);
    };
    if map.is_at_work() {
        return inbox::post(report);
    }
    map.with(|map| {
        if !map.check_in_world() || Engine::singleton().is_editor_hint() {
            return;
        }
        let PendingReport { position, emitter: maker, loudness, .. } = report;
        let type_name = report.sound_type.clone();
        map.host.made_sounds.note(MadeSound { type_name, position, emitter: maker, loudness });
        map.update_types();
        if map.hearing.ignore_if_unwanted(&report.sound_type) {
            return;
        }
        let sound =
            map.new_sound(report.sound_type, map.host.units.to_metres(report.position), emitter, report.loudness);
        map.prepare_for_manual_listeners();
        map.hearing.report(&mut map.host, Sound { data: report.data, ..sound });
        map.measure_for_manual_listeners();
    });
}

fn find_node(id: Option<InstanceId>) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id?).ok()
}
