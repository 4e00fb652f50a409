//! What a script may ask a map about routes and rooms. A question that is refused gets a message and an empty answer.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_core::playback::Room;
use hammerite_core::route::Route;

use crate::results::room::HammeriteAudioRoom;
use crate::support::arguments;
use crate::support::culprit::Culprit;
use crate::support::units::{Point, Units};
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;

pub fn room(map: &MapHandle, position: Vector3) -> Gd<HammeriteAudioRoom> {
    let (room, volume) = find_room(map, position).unwrap_or((Room::OUTDOORS, 0.0));
    HammeriteAudioRoom::wrap(room, volume)
}

pub fn route<P: Point>(map: &MapHandle, from: P, to: P, max_distance: f64) -> (Arc<Route>, Units) {
    find_route(map, from.lifted(), to.lifted(), max_distance).unwrap_or_else(|| (Route::nowhere(), Units::METRES))
}

/// With its volume.
fn find_room(map: &MapHandle, position: Vector3) -> Option<(Room, f32)> {
    let position = arguments::position(Culprit::Nobody, "get_room()'s position", position)?;
    map.with(|map| {
        if !map.prepare_answer() {
            return None;
        }
        let level = map.host.level.as_mut()?;
        level.look_round_room(position);
        let room = level.room_at(position, map.acoustics.absorption);
        Some((room, level.volume_of(&room, position)))
    })?
}

fn find_route(map: &MapHandle, from: Vector3, to: Vector3, max_distance: f64) -> Option<(Arc<Route>, Units)> {
    let from = arguments::position(Culprit::Nobody, "get_route()'s from", from)?;
    let to = arguments::position(Culprit::Nobody, "get_route()'s to", to)?;
    if !arguments::is_up_to(Culprit::Nobody, "get_route()'s max_distance", max_distance, f64::INFINITY) {
        return None;
    }
    let find = |map: &mut Map| {
        let units = map.host.units;
        (map.route(units.to_metres(from), units.to_metres(to), max_distance as f32), units)
    };
    map.with(|map| map.prepare_answer().then(|| find(map)))?
}
