//! The rooms that were measured lately. Sounds near one another share a measurement, and a tick makes only a few.

use std::collections::VecDeque;

use glam::Vec3;
use hammerite_core::playback::Room;

use super::neighbourhood::{LevelStamp, Neighbourhood};
use crate::world::map_handle::MapHandle;

const MEASUREMENTS_PER_TICK: usize = 2;
const MAX_ROOMS: usize = 256;
/// A measurement serves the points in its sight within this many metres.
const SHARED_WITHIN: f32 = 1.5;
/// A sound or an ear looks its room up again once it has moved this far.
const STRIDE: f32 = 0.3;

#[derive(Default)]
pub struct RoomCache {
    /// Oldest first.
    measured: VecDeque<(Vec3, Room, Neighbourhood)>,
    measured_in_tick: usize,
}

/// The room that a sound or an ear was last found in.
#[derive(Clone, Copy)]
pub struct KnownRoom {
    pub room: Room,
    pub position: Vec3,
    stamp: LevelStamp,
}

impl RoomCache {
    pub fn begin_tick(&mut self) {
        self.measured_in_tick = 0;
    }

    /// Brings `known` up to date. Returns false if that has to wait for another tick.
    pub fn follow(
        &mut self,
        known: &mut Option<KnownRoom>,
        position: Vec3,
        map: &MapHandle,
        stamp: LevelStamp,
    ) -> bool {
        if known.is_some_and(|known| known.stamp == stamp && known.position.distance(position) < STRIDE) {
            return true;
        }
        let Some(room) = self.look_up(position, map, stamp).or_else(|| self.measure(position, map, stamp)) else {
            return false;
        };
        *known = Some(KnownRoom { room, position, stamp });
        true
    }

    fn look_up(&mut self, position: Vec3, map: &MapHandle, stamp: LevelStamp) -> Option<Room> {
        let is_near = |at: Vec3| at.distance_squared(position) < SHARED_WITHIN * SHARED_WITHIN;
        self.measured.retain_mut(|(at, _, neighbourhood)| !is_near(*at) || !neighbourhood.has_changed(map, stamp));
        map.with(|map| {
            let level = map.host.level.as_ref()?;
            let found = self.measured.iter().find(|(at, ..)| is_near(*at) && level.is_empty_between(*at, position));
            found.map(|&(_, room, _)| room)
        })?
    }

    fn measure(&mut self, position: Vec3, map: &MapHandle, stamp: LevelStamp) -> Option<Room> {
        if self.measured_in_tick == MEASUREMENTS_PER_TICK {
            return None;
        }
        self.measured_in_tick += 1;
        let (room, neighbourhood) = map.with(|map| {
            let level = map.host.level.as_ref()?;
            let room = level.room_at(position, map.acoustics.absorption);
            // Under open sky, a roof may yet appear where no ray has hit anything.
            let radius = if room.openness > 0.0 { room.extent.max(30.0) } else { room.extent };
            Some((room, Neighbourhood::new(stamp, position, radius + 1.0)))
        })??;
        if self.measured.len() == MAX_ROOMS {
            self.measured.pop_front();
        }
        self.measured.push_back((position, room, neighbourhood));
        Some(room)
    }
}
