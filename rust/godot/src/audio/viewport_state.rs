//! What the emitters of one viewport have in common, looked up once in each tick: the player's ear and the map.

use std::hash::BuildHasher;

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use hammerite_core::playback::Velocity;
use rustc_hash::FxBuildHasher;

use super::player_ear::PlayerEar;
use crate::resources::sound_type;
use crate::support::convert::to_core;
use crate::support::space;
use crate::world::map_handle::MapHandle;
use crate::world::registry;

pub struct ViewportState {
    pub map: Option<MapHandle>,
    /// Zero unless the ear tracks the Doppler effect.
    pub ear_velocity: Vec3,
    /// Changes whenever a route may have, also because there is another map.
    pub level_version: u64,
    /// Routes would be wrong until the level's mesh has arrived.
    pub is_loading: bool,
    pub changes: Changes,
    viewport: Gd<Viewport>,
    ear: Option<PlayerEar>,
    ear_tracker: Velocity,
    /// The registry's generation and the viewport's world, when the map was last looked for.
    looked_in: Option<(u64, Option<InstanceId>)>,
    type_edits: u64,
}

/// What the last `update` found to differ from the one before.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub ear: bool,
    pub level: bool,
    /// There is another map, a sound type was edited, or the ear has come or gone.
    pub everything: bool,
}

impl ViewportState {
    /// It knows nothing until its first `update`.
    pub fn new(viewport: Gd<Viewport>) -> Self {
        Self {
            map: None,
            ear_velocity: Vec3::ZERO,
            level_version: 0,
            is_loading: false,
            changes: Changes::default(),
            viewport,
            ear: None,
            ear_tracker: Velocity::default(),
            looked_in: None,
            type_edits: 0,
        }
    }

    pub fn id(&self) -> InstanceId {
        self.viewport.instance_id_unchecked()
    }

    pub fn is_in_tree(&self) -> bool {
        self.viewport.is_instance_valid() && self.viewport.is_inside_tree()
    }

    pub fn ear_position(&self) -> Option<Vec3> {
        self.ear.map(|ear| to_core(ear.transform.origin))
    }

    pub fn update(&mut self, seconds: f32) {
        let viewport = self.viewport.clone().upcast();
        let looked_in = Some((registry::generation(), space::world_id_of(&viewport)));
        let is_new_map = looked_in != self.looked_in;
        if is_new_map {
            self.map = registry::map_of(&viewport);
        }
        let ear = PlayerEar::of(&self.viewport);
        let ear_velocity = match ear {
            Some(ear) if ear.tracks_doppler => self.ear_tracker.track(to_core(ear.transform.origin), seconds),
            _ => Vec3::ZERO,
        };
        let (version, is_loading) = match (ear, &self.map) {
            (Some(_), Some(map)) => map.with(|map| (map.level_version(), !map.can_route())).unwrap_or_default(),
            // With no ear, as on a server, nobody needs the level.
            _ => (0, false),
        };
        let level_version = FxBuildHasher.hash_one((version, looked_in));
        let type_edits = sound_type::edit_count();

        self.changes = Changes {
            ear: (ear, ear_velocity) != (self.ear, self.ear_velocity),
            level: (level_version, is_loading) != (self.level_version, self.is_loading),
            everything: is_new_map || type_edits != self.type_edits || ear.is_some() != self.ear.is_some(),
        };
        (self.ear, self.ear_velocity) = (ear, ear_velocity);
        (self.level_version, self.is_loading) = (level_version, is_loading);
        (self.looked_in, self.type_edits) = (looked_in, type_edits);
    }
}
