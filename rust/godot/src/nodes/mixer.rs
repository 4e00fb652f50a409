//! `HammeriteAudioMixer` and `HammeriteAudioMixer2D`.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_core::playback::Room;
use hammerite_core::route::Route;

use crate::results::room::HammeriteAudioRoom;
use crate::results::route::{HammeriteAudioRoute, HammeriteAudioRoute2D};
use crate::support::arguments;
use crate::support::units::{Point, Units};
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;

macro_rules! mixer_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident { point: $point:ident, route: $route:ident }
        impl { $($own_methods:tt)* }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $class {
            pub map: MapHandle,
        }

        #[godot_api]
        impl $class {
            /// The cheapest route from a sound at `from` to an ear at `to`. Never null: it is not `reachable` when there
            /// is none, or none whose `distance` is within `max_distance` metres. A lower one ends the search sooner.
            #[func]
            fn get_route(&self, from: $point, to: $point, #[opt(default = f64::INFINITY)] max_distance: f64) -> Gd<$route> {
                let found = find_route(&self.map, from.lifted(), to.lifted(), max_distance);
                let (route, units) = found.unwrap_or_else(|| (Route::nowhere(), Units::METRES));
                $route::wrap(route, units)
            }

            $($own_methods)*
        }
    };
}

mixer_class! {
    /// Finds the routes that sound takes on one map. Guards and the player's speakers both use its answer.
    ///
    /// Get it from `HammeriteAudioManager.mixer`.
    struct HammeriteAudioMixer { point: Vector3, route: HammeriteAudioRoute }
    impl {
        /// The room round `position`, as the colliders and the doors stand now. Never null. Each call casts about 1,500 rays.
        #[func]
        fn get_room(&self, position: Vector3) -> Gd<HammeriteAudioRoom> {
            let (room, volume) = find_room(&self.map, position).unwrap_or((Room::OUTDOORS, 0.0));
            HammeriteAudioRoom::wrap(room, volume)
        }
    }
}

mixer_class! {
    /// Finds the routes that sound takes on one 2D map. Guards and the player's speakers both use its answer.
    ///
    /// Get it from `HammeriteAudioManager2D.mixer`.
    struct HammeriteAudioMixer2D { point: Vector2, route: HammeriteAudioRoute2D }
    impl {}
}

/// With its volume. None, with a message, if the question is refused.
fn find_room(map: &MapHandle, position: Vector3) -> Option<(Room, f32)> {
    let position = arguments::position("get_room()'s position", position)?;
    map.with(|map| {
        if !map.prepare_answer() {
            return None;
        }
        let level = map.host.level.as_ref()?;
        let room = level.room_at(position, map.acoustics.absorption);
        Some((room, level.volume_of(&room, position)))
    })?
}

/// None, with a message, if the question is refused.
fn find_route(map: &MapHandle, from: Vector3, to: Vector3, max_distance: f64) -> Option<(Arc<Route>, Units)> {
    let from = arguments::position("get_route()'s from", from)?;
    let to = arguments::position("get_route()'s to", to)?;
    if !arguments::is_up_to("get_route()'s max_distance", max_distance, f64::INFINITY) {
        return None;
    }
    let find = |map: &mut Map| {
        let units = map.host.units;
        (map.route(units.to_metres(from), units.to_metres(to), max_distance as f32), units)
    };
    map.with(|map| map.prepare_answer().then(|| find(map)))?
}
