//! All that belongs to one world: its hearing, its sound types and its level.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::{
    Hearing, Host, ListenerId, Perception, Sound, SoundType, SourceId, SourceSettings, Whose,
};
use hammerite_core::route::{Ear, Route};
use rustc_hash::FxHashMap;

use super::acoustics::Acoustics;
use super::areas::Areas;
use super::audience::Audience;
use super::host::{GodotHost, origin_of};
use super::made_sounds::MadeSounds;
use super::type_sensitivity::TypeSensitivity;
use super::types::TypeWatch;
use crate::level::{Level, Need};
use crate::results::perceived::{Clock, Perceived};
use crate::support::node_handle::NodeHandle;
use crate::support::script_value::ScriptValue;
use crate::support::space::Dimension;
use crate::support::units::Units;
use crate::support::{arguments, complain};

/// Of a crowd, the air is built round an even sample.
const MAX_EARS_TO_BUILD_FOR: usize = 256;

pub struct Map {
    pub hearing: Hearing<GodotHost>,
    pub host: GodotHost,
    pub clock: Clock,
    pub acoustics: Acoustics,
    /// Whether the last tick that had sounds found the level without its floor, or still copying new colliders.
    pub is_waiting_for_level: bool,
    pub areas: Areas,
    /// Those that a script has got from their receivers since the types were last updated, and may have edited.
    pub lent_sensitivities: FxHashMap<ListenerId, TypeSensitivity>,
    /// How many routes emitters have asked for, to the player's ear.
    pub playback_routes: u64,
    /// All the time spent in `MapHandle::with`, from when the monitor first asked.
    pub time_at_work: Option<Duration>,
    pub types: TypeWatch,
    /// At the end of the last tick.
    was_level_built: bool,
}

impl Map {
    pub fn new(dimension: Dimension, audience: Audience, made_sounds: MadeSounds) -> Self {
        Self {
            hearing: Hearing::default(),
            host: GodotHost { units: Units::default_in(dimension), level: None, made_sounds },
            clock: Clock::default(),
            acoustics: Acoustics::default(),
            is_waiting_for_level: false,
            areas: Areas::default(),
            lent_sensitivities: FxHashMap::default(),
            playback_routes: 0,
            time_at_work: None,
            types: TypeWatch::new(audience),
            was_level_built: false,
        }
    }

    pub fn is_in_world(&self) -> bool {
        self.host.level.is_some()
    }

    /// As `is_in_world`, with a message if it is not.
    pub fn check_in_world(&self) -> bool {
        if !self.is_in_world() {
            complain::error(format!(
                "a {} was used while it is not in the scene tree. Add it to the level first.",
                self.host.units.dimension.manager_class()
            ));
        }
        self.is_in_world()
    }

    pub fn leave_world(&mut self) {
        self.hearing.silence();
        self.host.level = None;
        self.was_level_built = false;
    }

    pub fn update_types(&mut self) {
        self.types.update(&mut self.hearing);
        for (listener, sensitivity) in std::mem::take(&mut self.lent_sensitivities) {
            let receiver = self.hearing.listeners.node(listener).and_then(NodeHandle::node);
            let factors = sensitivity.factors(receiver.map(|node| node.instance_id()));
            self.hearing.listeners.set_type_sensitivity(listener, factors);
        }
    }

    pub fn update_areas(&mut self) {
        self.areas.update(&mut self.hearing, self.host.units);
    }

    pub fn sound_type(&mut self, name: &StringName) -> Arc<SoundType> {
        if !self.types.looks_current() {
            self.update_types();
        }
        self.hearing.sound_type(name)
    }

    /// For `Audience::allow_ignoring`. Out of a world a sound earns a message, and `debug_draw` shows every sound.
    pub fn may_ignore_at(&self) -> Option<u64> {
        self.types.edits_read().filter(|_| self.is_in_world() && self.hearing.trace.is_none())
    }

    /// A sound of this moment with no data, to report or to ask about.
    pub fn new_sound(
        &self,
        name: StringName,
        position: Vec3,
        emitter: Option<Gd<Node>>,
        loudness: f32,
    ) -> Sound<StringName, ScriptValue> {
        let origin = origin_of(emitter, self.hearing.listeners.any_ignores_groups());
        self.hearing.new_sound(name, position, loudness, origin)
    }

    pub fn perceived(
        &self,
        perception: Perception<StringName, ScriptValue>,
        receiver: Option<InstanceId>,
    ) -> Perceived {
        Perceived { perception, receiver, clock: self.clock.clone(), units: self.host.units }
    }

    pub fn start_source(&mut self, node: NodeHandle, settings: SourceSettings<StringName>) -> SourceId {
        self.update_types();
        self.prepare_for_manual_listeners();
        let source = self.hearing.start_source(&mut self.host, node, settings);
        self.measure_for_manual_listeners();
        source
    }

    pub fn stop_source(&mut self, source: SourceId) {
        if self.hearing.stop_source(&mut self.host, source) {
            self.measure_for_manual_listeners();
        }
    }

    /// See [`Hearing::report_swell`].
    pub fn report_swell(&mut self, source: SourceId) {
        if self.hearing.report_swell(&mut self.host, source) {
            self.measure_for_manual_listeners();
        }
    }

    /// With the doors as they stood at this frame's first question.
    pub fn route(&mut self, from: Vec3, to: Vec3, max_distance: f32) -> Arc<Route> {
        self.route_to(from, Ear::new(to, max_distance))
    }

    /// `route`, for any ear.
    pub fn route_to(&mut self, from: Vec3, ear: Ear) -> Arc<Route> {
        self.refresh_level(Need::ThisFrame);
        if self.host.shortcuts().least_distance(from, ear.position) <= ear.limit
            && let Some(route) = self.host.route(from, ear)
        {
            return Arc::new(route);
        }
        Arc::new(Route::unreachable(from))
    }

    pub fn refresh_level(&mut self, need: Need) {
        if let Some(level) = &mut self.host.level {
            level.refresh(need);
        }
    }

    /// Changes when the mesh, a collider, a portal or a setting does.
    pub fn level_version(&mut self) -> u64 {
        self.refresh_level(Need::ThisFrame);
        self.host.level.as_ref().map_or(0, Level::version)
    }

    /// Goes on building the level in the background. Returns whether it is whole.
    pub fn build_level(&mut self) -> bool {
        let Some(level) = &mut self.host.level else { return false };
        let (ears, units) = (self.hearing.listeners.nodes(), self.host.units);
        level.build_ahead(|| {
            let spread = ears.clone().step_by(ears.len().div_ceil(MAX_EARS_TO_BUILD_FOR).max(1));
            let places = spread.flatten().filter_map(NodeHandle::position);
            places.filter(|&ear| arguments::is_position(ear)).map(|ear| units.read(ear))
        })
    }

    /// Whether any sound waits for its route or for its signal. Those that only wait for a manual turn do not count.
    pub fn has_pending_sounds(&self) -> bool {
        self.hearing.has_unmeasured_sounds()
            || self.hearing.undelivered_count() > 0
            || self.host.level.as_ref().is_some_and(Level::has_pending_routes)
    }

    /// Once a tick.
    pub fn has_level_become_ready(&mut self) -> bool {
        let is_built = self.build_level();
        !std::mem::replace(&mut self.was_level_built, is_built) && is_built
    }

    /// False while the mesh is on its way.
    pub fn can_route(&mut self) -> bool {
        self.refresh_level(Need::ThisFrame);
        self.host.level.as_mut().is_some_and(Level::has_its_floor)
    }

    /// Brings types, areas and level up to date for a script's question. False, with a message, if there is no level.
    pub fn prepare_answer(&mut self) -> bool {
        self.update_types();
        self.update_areas();
        self.refresh_level(Need::Now);
        self.check_in_world()
    }

    /// Measures all sounds that wait, for listeners of both modes.
    pub fn measure_now(&mut self) {
        if self.hearing.has_unmeasured_sounds() && self.prepare_answer() && self.can_route() {
            self.hearing.tick(&mut self.host, Whose::Nobody);
        }
    }

    /// Before each new sound. Whether those listeners are in range is decided at once, and a link may bring them into it.
    pub fn prepare_for_manual_listeners(&mut self) {
        if self.hearing.listeners.any_is_manual() {
            self.host.level.iter_mut().for_each(Level::follow_links);
        }
    }

    /// Follows each new sound, because a door may shut before those listeners take their turn.
    pub fn measure_for_manual_listeners(&mut self) {
        if self.hearing.has_unmeasured_manual_sounds()
            && let Some(level) = &mut self.host.level
        {
            level.refresh(Need::Now);
            if level.has_its_floor() && !level.awaits_colliders() {
                self.update_areas();
                self.hearing.measure_manual_sounds(&mut self.host);
            }
        }
    }
}
