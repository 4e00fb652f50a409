//! What the emitters of one viewport and dimension have in common for one ear, looked up once in each tick: that ear, its
//! room and the map.

use std::hash::BuildHasher;

use glam::{Affine3A, Vec2, Vec3};
use godot::classes::audio_server::SpeakerMode;
use godot::classes::{AudioServer, Viewport};
use godot::prelude::*;
use hammerite_core::playback::{Mirror, Reflection, Room, Velocity, pan_2d, pan_3d};
use hammerite_core::route::Shortcuts;
use rustc_hash::FxBuildHasher;

use super::neighbourhood::LevelStamp;
use super::player_ear::PlayerEar;
use super::project;
use super::room_cache::{KnownRoom, RoomCache};
use crate::level::{Level, Need};
use crate::resources::sound_type;
use crate::support::convert::{flatten, to_core};
use crate::support::space::Dimension;
use crate::support::units::{PIXELS_PER_METER, Units};
use crate::world::acoustics::Acoustics;
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;
use crate::world::registry;

/// The walls round the ear are looked for again once it has moved so many metres.
const MIRRORS_STRIDE: f32 = 0.5;

/// A viewport, and the number of one of the ears that hear it.
pub type EarId = (InstanceId, usize);

pub struct ViewportState {
    /// Counts the ears that hear the viewport, from 0.
    pub ear_number: usize,
    pub map: Option<MapHandle>,
    /// Of the game's positions. Those that playback works with are metres.
    pub units: Units,
    /// Zero unless the ear tracks the Doppler effect.
    pub ear_velocity: Vec3,
    /// From the level's own space to the world.
    pub level_pose: Affine3A,
    pub shortcuts: Shortcuts,
    pub stamp: LevelStamp,
    /// The stamp as one number.
    pub level_version: u64,
    pub acoustics: Acoustics,
    /// Routes would be wrong until the level's mesh has arrived, and its colliders are copied.
    pub is_loading: bool,
    /// The player has headphones, and they apply here.
    pub is_binaural: bool,
    pub changes: Changes,
    viewport: Gd<Viewport>,
    ear: Option<PlayerEar>,
    ear_tracker: Velocity,
    ear_room: Option<KnownRoom>,
    rooms: RoomCache,
    /// The walls round the ear, with where it was in the level's space and the level's version.
    mirrors: Option<(Vec3, u64, Vec<Mirror>)>,
    /// The registry's generation and the viewport's world, when the map was last looked for.
    looked_in: Option<(u64, Option<InstanceId>)>,
    type_edits: u64,
}

/// What the last `update` found to differ from the one before.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub ear: bool,
    pub level: bool,
    /// There is another map, a sound type, the units, the acoustics or the headphones were changed, or the ear has come or gone.
    pub everything: bool,
}

impl ViewportState {
    /// It knows nothing until its first `update`.
    pub fn new(viewport: Gd<Viewport>, dimension: Dimension, ear_number: usize) -> Self {
        Self {
            ear_number,
            map: None,
            units: units_of(None, dimension),
            ear_velocity: Vec3::ZERO,
            shortcuts: Shortcuts::default(),
            stamp: LevelStamp::default(),
            level_version: 0,
            acoustics: Acoustics::default(),
            is_loading: false,
            is_binaural: false,
            changes: Changes::default(),
            viewport,
            ear: None,
            ear_tracker: Velocity::default(),
            level_pose: Affine3A::IDENTITY,
            ear_room: None,
            rooms: RoomCache::default(),
            mirrors: None,
            looked_in: None,
            type_edits: 0,
        }
    }

    pub fn id(&self) -> EarId {
        (self.viewport.instance_id_unchecked(), self.ear_number)
    }

    pub fn is_in_tree(&self) -> bool {
        self.viewport.is_instance_valid() && self.viewport.is_inside_tree()
    }

    /// In metres.
    pub fn ear_position(&self) -> Option<Vec3> {
        self.ear.map(|ear| self.units.read(ear.transform.origin))
    }

    /// The velocity against the level, since the corners of a route move with that.
    pub fn track(&self, velocity: &mut Velocity, position: Vec3, seconds: f32) -> Vec3 {
        self.level_pose.transform_vector3(velocity.track(self.to_level(position), seconds))
    }

    pub fn to_level(&self, position: Vec3) -> Vec3 {
        self.level_pose.inverse().transform_point3(position)
    }

    /// A direction in the world, as the player's head is turned.
    pub fn to_head(&self, direction: Vec3) -> Vec3 {
        let axes = self.ear.map(|ear| {
            [Basis::col_a, Basis::col_b, Basis::col_c]
                .map(|column| column(&ear.transform.basis))
                .map(|axis| to_core(axis).normalize_or_zero())
        });
        axes.map_or(direction, |axes| axes.map(|axis| axis.dot(direction)).into()).clamp_length_max(1.0)
    }

    /// The gains left and right that Godot's player would have at `position`, for this ear alone.
    pub fn pan(&self, position: Vec3, panning_strength: f32) -> Vec2 {
        let (Some(ear), Some(at)) = (self.ear, self.ear_position()) else { return Vec2::ONE };
        let strength = panning_strength * project::panning_strength(self.units.dimension);
        match self.units.dimension {
            Dimension::Solid => pan_3d(self.to_head(position - at), strength),
            Dimension::Flat => {
                let pixels = flatten(to_core(self.units.point::<Vector3>(position) - ear.transform.origin));
                pan_2d(pixels.dot(ear.rightward), strength)
            }
        }
    }

    /// None with no map, or while it is busy.
    pub fn with_level<R>(&self, work: impl FnOnce(&Level) -> R) -> Option<R> {
        self.map.as_ref()?.with(|map| map.host.level.as_ref().map(work))?
    }

    /// None while rooms do not ring.
    pub fn ear_room(&self) -> Option<Room> {
        self.ear_room.map(|known| known.room)
    }

    /// Once a tick, after `update`.
    pub fn follow_ear_room(&mut self) {
        self.rooms.begin_tick();
        match (self.ear_position(), &self.map) {
            (Some(ear), Some(map)) if self.acoustics.room_reverb > 0.0 => {
                self.rooms.follow(&mut self.ear_room, ear, map, self.stamp);
            }
            _ => self.ear_room = None,
        }
    }

    /// The ways by one wall from a sound to the ear, in the level's space.
    pub fn reflections(&mut self, source: Vec3) -> Vec<Reflection> {
        let Some(ear) = self.ear_position() else { return Vec::new() };
        let (in_level, version) = (self.to_level(ear), self.level_version);
        if !self
            .mirrors
            .as_ref()
            .is_some_and(|(at, known, _)| *known == version && at.distance(in_level) < MIRRORS_STRIDE)
        {
            self.mirrors = self.with_level(|level| (in_level, version, level.mirrors_round(ear)));
        }
        let Some((.., mirrors)) = &self.mirrors else { return Vec::new() };
        self.with_level(|level| level.reflections(mirrors, source, ear, self.acoustics.absorption)).unwrap_or_default()
    }

    /// See [`RoomCache::follow`].
    pub fn follow_room(&mut self, known: &mut Option<KnownRoom>, position: Vec3) -> bool {
        self.map.as_ref().is_none_or(|map| self.rooms.follow(known, position, map, self.stamp))
    }

    pub fn update(&mut self, ear: Option<PlayerEar>, seconds: f32) {
        let (viewport, dimension) = (self.viewport.clone().upcast(), self.units.dimension);
        let looked_in = Some((registry::generation(), dimension.world_at(&viewport).map(|world| world.id())));
        let is_new_map = looked_in != self.looked_in;
        if is_new_map {
            self.map = registry::map_at(&viewport, dimension);
        }
        let units = units_of(self.map.as_ref(), dimension);
        let (version, is_loading, acoustics, level_pose, shortcuts) = match (ear, &self.map) {
            (Some(_), Some(map)) => map.with(follow_level).unwrap_or_default(),
            // With no ear, as on a server, nobody needs the level.
            _ => Default::default(),
        };
        (self.level_pose, self.shortcuts) = (level_pose, shortcuts);
        let tracked = |ear: Option<PlayerEar>| ear.filter(|ear| ear.tracks_doppler).map(|ear| ear.node);
        let mut tracker = if tracked(ear) == tracked(self.ear) { self.ear_tracker } else { Velocity::default() };
        let ear_velocity = match ear {
            Some(ear) if ear.tracks_doppler => self.track(&mut tracker, to_core(ear.transform.origin), seconds),
            _ => Vec3::ZERO,
        };
        self.ear_tracker = tracker;
        let settings = [acoustics.absorption, acoustics.corner_loss].map(f32::to_bits);
        let setup = FxBuildHasher.hash_one((looked_in, settings, acoustics.wall_bleed > 0.0));
        let stamp = LevelStamp { setup, version };
        let type_edits = sound_type::edit_count();
        let is_binaural = project::uses_headphones()
            && dimension == Dimension::Solid
            && AudioServer::singleton().get_speaker_mode() == SpeakerMode::STEREO;

        self.changes = Changes {
            ear: (ear, ear_velocity) != (self.ear, self.ear_velocity),
            level: (stamp, is_loading) != (self.stamp, self.is_loading),
            everything: is_new_map
                || units != self.units
                || is_binaural != self.is_binaural
                || acoustics != self.acoustics
                || type_edits != self.type_edits
                || ear.is_some() != self.ear.is_some(),
        };
        (self.ear, self.ear_velocity) = (ear, ear_velocity);
        (self.stamp, self.level_version) = (stamp, FxBuildHasher.hash_one(stamp));
        (self.is_loading, self.acoustics, self.units) = (is_loading, acoustics, units);
        (self.looked_in, self.type_edits, self.is_binaural) = (looked_in, type_edits, is_binaural);
    }
}

/// Returns the level's version, whether it is still loading, the map's acoustics, and the level's pose and shortcuts.
fn follow_level(map: &mut Map) -> (u64, bool, Acoustics, Affine3A, Shortcuts) {
    let Some(level) = &mut map.host.level else {
        return (0, true, map.acoustics, Affine3A::IDENTITY, Shortcuts::default());
    };
    level.refresh(Need::Playback);
    (
        level.version(),
        !level.has_its_floor() || level.is_behind(),
        map.acoustics,
        level.pose(),
        level.links.shortcuts().clone(),
    )
}

/// The map's, or with none those of a new manager.
pub fn units_of(map: Option<&MapHandle>, dimension: Dimension) -> Units {
    match dimension {
        Dimension::Solid => Units::METRES,
        Dimension::Flat => {
            map.and_then(|map| map.with(|map| map.host.units)).unwrap_or(Units::pixels(PIXELS_PER_METER))
        }
    }
}
