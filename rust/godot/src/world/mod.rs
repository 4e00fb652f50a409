//! All that belongs to one world: its hearing, its sound types and its level.

pub mod delivery;
mod inbox;
pub mod memory;
pub mod party;
pub mod registry;
pub mod reporting;
pub mod scene;
mod types;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use hammerite_core::hearing::{Hearing, Host, ListenerId, Report, SoundType, SourceId, Turn, TypeId};
use hammerite_core::route::{Ear, Request, Route};
use parking_lot::ReentrantMutex;

use crate::level::{Level, Need};
use crate::resources::sound_type::SoundTypes;
use crate::results::heard::Clock;
use crate::support::{arguments, complain};
use inbox::Letter;
use party::Party;
use scene::Scene;
use types::TypeTable;

#[derive(Default)]
pub struct Map {
    pub hearing: Hearing<Scene>,
    pub scene: Scene,
    pub clock: Clock,
    /// How many routes emitters have asked for, to the player's ear.
    pub playback_routes: u64,
    /// All the time spent in `MapHandle::with`, from when the monitor first asked.
    pub time_at_work: Option<Duration>,
    types: TypeTable,
}

// SAFETY: a map may be made and set up on a loading thread, while it holds only values and resources. It holds nodes
// only while its manager is in the tree, and `MapHandle::with` then refuses every thread but the main one.
unsafe impl Send for Map {}

/// The lock keeps threads apart. The cell catches a script that calls back in while the map is at work.
#[derive(Clone, Default)]
pub struct MapHandle(Arc<ReentrantMutex<RefCell<Map>>>);

impl PartialEq for MapHandle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl MapHandle {
    /// None, with a message, from a thread or from inside another `with`. Emit no signal in `work`.
    pub fn with<R>(&self, work: impl FnOnce(&mut Map) -> R) -> Option<R> {
        let lock = self.0.lock();
        let Ok(mut map) = lock.try_borrow_mut() else {
            complain::error(
                "the map was used by an object's destructor while it was at work. Use call_deferred() there.",
            );
            return None;
        };
        (map.scene.level.is_none()
            || arguments::is_on_main_thread("a member other than report_sound() and anyone_hears()"))
        .then(|| {
            let started = map.time_at_work.map(|_| Instant::now());
            let result = work(&mut map);
            if let (Some(started), Some(time)) = (started, &mut map.time_at_work) {
                *time += started.elapsed();
            }
            result
        })
    }

    /// Works from any thread.
    pub fn anyone_hears(&self, name: &StringName) -> bool {
        let lock = self.0.lock();
        let Ok(mut map) = lock.try_borrow_mut() else { return true };
        if godot::sys::is_main_thread() {
            map.update_types();
        }
        map.types.find(name).is_some_and(|id| map.hearing.anyone_hears(id))
    }

    /// Counts and drops a report that nobody listens for. Works from any thread, and never waits.
    fn ignores(&self, name: &StringName) -> bool {
        self.0.try_lock().is_some_and(|lock| lock.try_borrow_mut().is_ok_and(|mut map| map.ignores(name)))
    }

    fn is_busy(&self) -> bool {
        self.0.lock().try_borrow_mut().is_err()
    }

    /// The end of a physics tick: the turn of every listener in physics mode.
    pub fn tick(&self, seconds: f64) {
        reporting::deliver_posted();
        if let Some((turns, clock)) = self.with(|map| (map.tick(seconds), map.clock.clone())) {
            delivery::deliver_all(turns, &clock);
        }
    }
}

impl Map {
    pub fn leave_world(&mut self) {
        self.hearing.silence();
        self.scene.level = None;
    }

    pub fn set_sound_types(&mut self, sound_types: SoundTypes) {
        self.types.overrides = sound_types;
        crate::resources::sound_type::note_edit();
    }

    pub fn type_id(&mut self, name: &StringName) -> TypeId {
        self.types.find_or_add(&mut self.hearing, name)
    }

    pub fn sound_type(&mut self, name: &StringName) -> Arc<SoundType> {
        if !self.types.looks_current() {
            self.update_types();
        }
        self.types
            .find(name)
            .map_or_else(|| Arc::new(SoundType::named(name.to_string())), |id| self.hearing.sound_type(id).clone())
    }

    /// With the doors as they stood at this frame's first question.
    pub fn route(&mut self, from: Vec3, to: Vec3, max_distance: f32) -> Arc<Route> {
        self.refresh(Need::ThisFrame);
        let request = Request { sound: from, ears: vec![Ear { position: to, limit: max_distance }] };
        let route =
            (from.distance(to) <= max_distance).then(|| self.scene.routes(&[request]).pop()).flatten().flatten();
        Arc::new(route.unwrap_or_else(|| Route::unreachable(from)))
    }

    /// Changes when the mesh, a collider, a portal or a setting does.
    pub fn level_version(&mut self) -> u64 {
        self.refresh(Need::ThisFrame);
        self.scene.level_version()
    }

    /// False while the mesh is on its way.
    pub fn is_level_ready(&mut self) -> bool {
        self.refresh(Need::ThisFrame);
        self.scene.level.as_mut().is_some_and(Level::is_ready)
    }

    /// Stop the source before its node leaves the tree.
    pub fn start_source(
        &mut self,
        node: Gd<Node3D>,
        name: &StringName,
        loudness: f32,
        report_interval: f32,
    ) -> SourceId {
        self.update_types();
        let type_id = self.type_id(name);
        let source = self.hearing.start_source(
            &mut self.scene,
            Party::new(node, Default::default()),
            type_id,
            loudness,
            report_interval,
        );
        self.measure_for_manual_listeners();
        source
    }

    pub fn update_source(&mut self, source: SourceId, name: &StringName, loudness: f32, report_interval: f32) {
        let type_id = self.type_id(name);
        self.hearing.update_source(source, type_id, loudness, report_interval);
    }

    pub fn stop_source(&mut self, source: SourceId) {
        self.hearing.stop_source(source);
    }

    /// Brings types and level up to date for a script's question. False, with a message, if there is no level.
    pub fn prepare_answer(&mut self) -> bool {
        self.update_types();
        let level = self.scene.level.as_mut();
        level.map(Level::refresh_for_answer).or_else(complain_of_no_level).is_some()
    }

    /// A sound that is only asked about.
    pub fn imagine(
        &mut self,
        name: &StringName,
        position: Vec3,
        emitter: Option<&Gd<Node>>,
        loudness: f32,
    ) -> Report<()> {
        Report { type_id: self.type_id(name), position, loudness, origin: self.scene.origin_of(emitter), data: () }
    }

    pub fn listen(&mut self, listener: ListenerId) -> Option<Turn<Scene>> {
        self.update_types();
        self.refresh(Need::Everything);
        self.is_level_ready().then(|| self.hearing.listen(&mut self.scene, listener)).flatten()
    }

    pub fn measure_now(&mut self) {
        if self.hearing.has_unmeasured_sounds() && self.prepare_answer() && self.is_level_ready() {
            self.hearing.measure(&mut self.scene);
        }
    }

    /// Whether a report of the type can be counted and dropped, without a look at anything of Godot's.
    fn ignores(&mut self, name: &StringName) -> bool {
        let id = self.types.find(name);
        let is_unwanted = self.scene.level.is_some()
            && self.hearing.trace.is_none()
            && self.types.looks_current()
            && id.is_none_or(|id| !self.hearing.anyone_hears(id));
        is_unwanted && !self.hearing.admit(id)
    }

    fn report(&mut self, letter: Letter, emitter: Option<&Gd<Node>>) {
        if self.scene.level.is_none() {
            complain_of_no_level();
            return;
        }
        if Engine::singleton().is_editor_hint() {
            return;
        }
        self.update_types();
        if self.hearing.trace.is_some() {
            let sound = self.imagine(&letter.sound_type, letter.position, emitter, letter.loudness);
            self.hearing.trace_report(&mut self.scene, &sound);
        }
        let type_id = self.types.find(&letter.sound_type);
        if let (true, Some(type_id)) = (self.hearing.admit(type_id), type_id) {
            let Letter { position, loudness, data, .. } = letter;
            let origin = self.scene.origin_of(emitter);
            self.hearing.report(&mut self.scene, Report { type_id, position, loudness, origin, data });
            self.measure_for_manual_listeners();
        }
    }

    /// At once, because a door may shut before their turn.
    fn measure_for_manual_listeners(&mut self) {
        let level = self.scene.level.as_mut().filter(|_| self.hearing.has_unmeasured_manual_sounds());
        let Some(level) = level else { return };
        level.refresh(Need::Now);
        if level.is_ready() && !level.awaits_colliders() {
            self.hearing.measure_manual_sounds(&mut self.scene);
        }
    }

    fn tick(&mut self, seconds: f64) -> Vec<Turn<Scene>> {
        if self.scene.level.is_none() {
            return Vec::new();
        }
        self.update_types();
        self.hearing.advance(&mut self.scene, seconds);
        self.clock.set(self.hearing.now());
        let has_sounds = self.hearing.has_turns_to_take();
        let is_ready = self.scene.level.as_mut().is_some_and(|level| {
            level.tick(has_sounds);
            has_sounds && level.is_ready()
        });
        if is_ready { self.hearing.take_turns(&mut self.scene) } else { Vec::new() }
    }

    fn refresh(&mut self, need: Need) {
        if let Some(level) = &mut self.scene.level {
            level.refresh(need);
        }
    }

    fn update_types(&mut self) {
        self.types.update(&mut self.hearing);
    }
}

fn complain_of_no_level() -> Option<()> {
    complain::error("a HammeriteAudioManager was used while it is not in the scene tree. Add it to the level first.");
    None
}
