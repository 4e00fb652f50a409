//! The one loop that drives every playing emitter. A sound for which nothing has changed costs it one atomic read.

use std::cell::RefCell;
use std::sync::Arc;

use glam::Vec3;
use godot::classes::{Engine, Viewport};
use godot::prelude::*;
use hammerite_core::playback::{Request, choose};

use super::dials::Dials;
use super::project;
use super::sound::Emitting;
use super::stage::Stage;

thread_local! {
    static CONDUCTOR: RefCell<Conductor> = RefCell::default();
    /// Kept apart, since an emitter may start while the conductor is at work.
    static JOINING: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
    static CONNECTED: RefCell<Option<InstanceId>> = const { RefCell::new(None) };
}

pub type Emitter = DynGd<Node3D, dyn Emitting>;

/// What a visit leaves for the loop.
pub struct Outcome {
    /// The source and its reach, when the ear is outside it.
    pub out_of_reach: Option<(Vec3, f32)>,
    pub finished: bool,
}

struct Entry {
    emitter: Emitter,
    dials: Arc<Dials>,
    /// The sound's count of joins. An entry from an earlier one is dropped.
    ticket: u64,
    viewport: InstanceId,
    out_of_reach: Option<(Vec3, f32)>,
    has_left: bool,
}

#[derive(Default)]
struct Conductor {
    entries: Vec<Entry>,
    stages: Vec<Stage>,
    ticks: usize,
}

/// The emitter is visited until its sound no longer holds `ticket`. Only on the main thread.
pub fn join(emitter: Emitter, viewport: &Gd<Viewport>, dials: Arc<Dials>, ticket: u64) {
    let Some(mut tree) = viewport.get_tree_or_null() else { return };
    if CONNECTED.replace(Some(tree.instance_id())) != Some(tree.instance_id()) {
        tree.connect("physics_frame", &Callable::from_fn("hammerite_audio_playback", |_| tick()));
    }
    let viewport = viewport.instance_id();
    JOINING.with_borrow_mut(|joining| {
        joining.push(Entry { emitter, dials, ticket, viewport, out_of_reach: None, has_left: false })
    });
}

pub fn dismiss() {
    drop((CONDUCTOR.take(), JOINING.take()));
}

fn tick() {
    for mut emitter in CONDUCTOR.with_borrow_mut(Conductor::tick) {
        // An earlier handler may have freed it.
        if emitter.is_instance_valid() {
            emitter.emit_signal("finished", &[]);
        }
    }
}

impl Conductor {
    /// Returns the emitters that have finished a voice.
    fn tick(&mut self) -> Vec<Emitter> {
        self.admit();
        if self.entries.is_empty() {
            self.stages.clear();
            return Vec::new();
        }
        self.ticks += 1;
        let seconds = 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32;
        self.stages.retain(|stage| stage.viewport.is_instance_valid() && stage.viewport.is_inside_tree());
        self.stages.iter_mut().for_each(|stage| stage.update(seconds));
        // An Area3D can change around a still sound, and nothing tells of it.
        self.entries[self.ticks % self.entries.len()].dials.wake();

        let (visits, mut requests) = self.look();
        if !requests.is_empty() {
            choose(&mut requests, project::routes_per_tick());
        }
        let mut finished = Vec::new();
        for (index, stage) in visits {
            let entry = &mut self.entries[index];
            let may_route = requests.iter().any(|request| request.sound == index);
            let outcome = entry.emitter.dyn_bind_mut().sound().visit(&self.stages[stage], may_route, seconds);
            entry.out_of_reach = outcome.out_of_reach;
            finished.extend(outcome.finished.then(|| entry.emitter.clone()));
        }
        self.entries.retain(|entry| !entry.has_left);
        finished
    }

    fn admit(&mut self) {
        for entry in JOINING.take() {
            if !self.stages.iter().any(|stage| stage.viewport.instance_id_unchecked() == entry.viewport) {
                self.stages.extend(Gd::try_from_instance_id(entry.viewport).map(Stage::new));
            }
            entry.dials.wake();
            self.entries.push(entry);
        }
    }

    /// The entries to visit, each with its stage, and those among them that want a route.
    fn look(&mut self) -> (Vec<(usize, usize)>, Vec<Request<usize>>) {
        let (mut visits, mut requests) = (Vec::new(), Vec::new());
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let at = self.stages.iter().position(|stage| stage.viewport.instance_id_unchecked() == entry.viewport);
            if at.is_some_and(|at| !entry.needs_a_look(&self.stages[at])) {
                continue;
            }
            let Some(at) = at.filter(|_| entry.emitter.is_instance_valid()) else {
                entry.has_left = true;
                continue;
            };
            let mut emitter = entry.emitter.dyn_bind_mut();
            let sound = emitter.sound();
            entry.has_left = !sound.holds(entry.ticket);
            if entry.has_left {
                // The wake may have been meant for its newer entry.
                entry.dials.wake();
            } else {
                requests.extend(sound.look(&self.stages[at], index));
                visits.push((index, at));
            }
        }
        (visits, requests)
    }
}

impl Entry {
    fn needs_a_look(&self, stage: &Stage) -> bool {
        let is_in_reach = || match (stage.ear_position(), self.out_of_reach) {
            (Some(ear), Some((source, reach))) => source.distance(ear) < reach,
            (ear, _) => ear.is_some(),
        };
        self.dials.take_awake() || stage.replaced || ((stage.ear_moved || stage.level_changed) && is_in_reach())
    }
}
