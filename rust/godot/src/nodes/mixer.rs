//! `HammeriteAudioMixer`.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_core::playback::Room;
use hammerite_core::route::Route;

use crate::results::room::HammeriteAudioRoom;
use crate::results::route::HammeriteAudioRoute;
use crate::support::arguments;
use crate::world::map_handle::MapHandle;

/// Finds the routes that sound takes on one map. Guards and the player's speakers both use its answer.
///
/// Get it from `HammeriteAudioManager.mixer`.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct HammeriteAudioMixer {
    pub map: MapHandle,
}

#[godot_api]
impl HammeriteAudioMixer {
    /// The cheapest route from a sound at `from` to an ear at `to`. Never null: it is not `reachable` when there is
    /// none, or none whose `distance` is within `max_distance`. A lower `max_distance` ends the search sooner.
    #[func]
    fn get_route(
        &self,
        from: Vector3,
        to: Vector3,
        #[opt(default = f64::INFINITY)] max_distance: f64,
    ) -> Gd<HammeriteAudioRoute> {
        HammeriteAudioRoute::wrap(self.find_route(from, to, max_distance).unwrap_or_else(Route::nowhere))
    }

    /// The room round `position`, as the colliders and the doors stand now. Never null. Each call casts about 1,500 rays.
    #[func]
    fn get_room(&self, position: Vector3) -> Gd<HammeriteAudioRoom> {
        let (room, volume) = self.find_room(position).unwrap_or((Room::OUTDOORS, 0.0));
        HammeriteAudioRoom::wrap(room, volume)
    }
}

impl HammeriteAudioMixer {
    /// With its volume. None, with a message, if the question is refused.
    fn find_room(&self, position: Vector3) -> Option<(Room, f32)> {
        let position = arguments::position("get_room()'s position", position)?;
        self.map.with(|map| {
            if !map.prepare_answer() {
                return None;
            }
            let level = map.host.level.as_ref()?;
            let room = level.room_at(position, map.acoustics.absorption);
            Some((room, level.volume_of(&room, position)))
        })?
    }

    /// None, with a message, if the question is refused.
    fn find_route(&self, from: Vector3, to: Vector3, max_distance: f64) -> Option<Arc<Route>> {
        let from = arguments::position("get_route()'s from", from)?;
        let to = arguments::position("get_route()'s to", to)?;
        if !arguments::is_up_to("get_route()'s max_distance", max_distance, f64::INFINITY) {
            return None;
        }
        self.map.with(|map| if map.prepare_answer() { Some(map.route(from, to, max_distance as f32)) } else { None })?
    }
}
