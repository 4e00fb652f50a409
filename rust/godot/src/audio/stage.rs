//! What the emitters of one viewport have in common, looked up once in each tick: the ear and the map.

use std::hash::BuildHasher;

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use hammerite_core::playback::Velocity;
use rustc_hash::FxBuildHasher;

use super::ear::Ear;
use crate::resources::sound_type::edit_count;
use crate::support::convert::to_core;
use crate::world::{MapHandle, registry};

pub struct Stage {
    pub viewport: Gd<Viewport>,
    pub map: Option<MapHandle>,
    pub view: View,
    /// The ear differs from the last tick's.
    pub ear_moved: bool,
    /// The level does.
    pub level_changed: bool,
    /// There is another map, a sound type was edited, or the ear has come or gone.
    pub replaced: bool,
    /// The registry's generation and the viewport's world, when the map was last looked for.
    looked_in: Option<(u64, Option<InstanceId>)>,
    type_edits: u64,
    ear_tracker: Velocity,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct View {
    pub ear: Option<Ear>,
    pub ear_velocity: Vec3,
    /// Differs between maps too.
    pub level_version: u64,
    /// Routes would be wrong until the level's mesh has arrived.
    pub is_loading: bool,
}

impl Stage {
    pub fn new(viewport: Gd<Viewport>) -> Self {
        let (view, ear_tracker) = Default::default();
        Self {
            viewport,
            map: None,
            view,
            ear_moved: true,
            level_changed: true,
            replaced: true,
            looked_in: None,
            type_edits: 0,
            ear_tracker,
        }
    }

    pub fn update(&mut self, seconds: f32) {
        let (generation, world) =
            (registry::generation(), self.viewport.find_world_3d().map(|world| world.instance_id()));
        let is_new_map = self.looked_in.replace((generation, world)) != Some((generation, world));
        if is_new_map {
            self.map = registry::map_of(&self.viewport.clone().upcast());
        }
        let ear = Ear::of(&self.viewport);
        let moving = ear.filter(|ear| ear.tracks_doppler).map(|ear| to_core(ear.transform.origin));
        let ear_velocity = moving.map_or(Vec3::ZERO, |position| self.ear_tracker.track(position, seconds));
        // With no ear, as on a server, nobody needs the level.
        let level =
            ear.and(self.map.as_ref()).and_then(|map| map.with(|map| (map.level_version(), !map.is_level_ready())));
        let (version, is_loading) = level.unwrap_or_default();
        let now =
            View { ear, ear_velocity, level_version: FxBuildHasher.hash_one((version, generation, world)), is_loading };

        let before = std::mem::replace(&mut self.view, now);
        self.ear_moved = (before.ear, before.ear_velocity) != (now.ear, now.ear_velocity);
        self.level_changed = (before.level_version, before.is_loading) != (now.level_version, now.is_loading);
        let types_changed = std::mem::replace(&mut self.type_edits, edit_count()) != self.type_edits;
        self.replaced = is_new_map || types_changed || before.ear.is_some() != now.ear.is_some();
    }

    pub fn ear_position(&self) -> Option<Vec3> {
        self.view.ear.map(|ear| to_core(ear.transform.origin))
    }
}
