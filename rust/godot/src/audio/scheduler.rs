//! The one loop that drives every playing emitter. One for which nothing has changed costs it two reads of memory.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::Vec3;
use godot::classes::{Engine, Viewport};
use godot::prelude::*;
use hammerite_core::playback::{RouteClaim, choose};

use super::project;
use super::shared_parameters::SharedParameters;
use super::viewport_state::ViewportState;

thread_local! {
    static SCHEDULER: RefCell<Scheduler> = RefCell::default();
    /// Kept apart, since an emitter may start while the scheduler is at work.
    static JOINING: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
    /// The tree whose physics ticks drive the scheduler.
    static CONNECTED: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

/// The steps of a playing emitter's tick, in their order.
pub trait Steps {
    /// Brings the emitter's source on the map up to date.
    fn update_guards(&mut self);
    /// Finds where the sound is, and whether it is in range of the player's ear.
    fn locate(&mut self, viewport: &ViewportState) -> Reach;
    /// Some if the sound is audible and its route is out of date. `index` goes into the claim.
    fn claim_route(&mut self, viewport: &ViewportState, index: usize) -> Option<RouteClaim<usize>>;
    fn renew_route(&mut self, viewport: &ViewportState);
    /// Sets the gain, muffling and pitch, and moves the hidden player to where the sound seems to be.
    fn steer(&mut self, viewport: &ViewportState, seconds: f32);
    /// Starts and ends voices. Returns whether one has played to its end.
    fn run_voices(&mut self, viewport: &ViewportState) -> bool;
}

/// A node with an emitter in it.
pub trait Scheduled {
    fn steps(&mut self) -> &mut dyn Steps;
}

/// Whether a change to the ear or to the level can matter to an emitter.
#[derive(Clone, Copy)]
pub enum Reach {
    /// It can, while there is an ear.
    Anywhere,
    /// Only once the ear is inside this sphere.
    Within { center: Vec3, radius: f32 },
    /// It cannot: the emitter has nothing to play.
    Nowhere,
}

/// An emitter is in the loop for as long as it keeps this. Since it keeps it in a field, it cannot be in there dead.
pub struct Slot {
    _token: Rc<()>,
}

type ScheduledNode = DynGd<Node, dyn Scheduled>;

struct Entry {
    node: ScheduledNode,
    slot: Weak<()>,
    shared: Arc<SharedParameters>,
    viewport: InstanceId,
    reach: Reach,
}

#[derive(Default)]
struct Scheduler {
    entries: Vec<Entry>,
    viewports: Vec<ViewportState>,
    ticks: usize,
}

/// Only on the main thread. None for a node that is out of the tree, or is not `Scheduled`.
pub fn join(node: Gd<Node>, shared: Arc<SharedParameters>) -> Option<Slot> {
    let (viewport, mut tree) = (node.get_viewport()?.instance_id(), node.get_tree_or_null()?);
    if CONNECTED.replace(Some(tree.instance_id())) != Some(tree.instance_id()) {
        tree.connect("physics_frame", &Callable::from_fn("hammerite_audio_playback", |_| on_physics_frame()));
    }
    let token = Rc::new(());
    let entry =
        Entry { node: node.try_dynify().ok()?, slot: Rc::downgrade(&token), shared, viewport, reach: Reach::Anywhere };
    JOINING.with_borrow_mut(|joining| joining.push(entry));
    Some(Slot { _token: token })
}

pub fn shut_down() {
    drop((SCHEDULER.take(), JOINING.take()));
}

fn on_physics_frame() {
    let seconds = 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32;
    for mut node in SCHEDULER.with_borrow_mut(|scheduler| scheduler.tick(seconds)) {
        // An earlier handler may have freed it.
        if node.is_instance_valid() {
            node.emit_signal("finished", &[]);
        }
    }
}

impl Scheduler {
    /// Playback's tick. Returns the nodes that are to emit `finished`.
    fn tick(&mut self, seconds: f32) -> Vec<ScheduledNode> {
        self.update_entries();
        self.update_viewports(seconds);
        let due = self.find_due();

        let mut claims = Vec::new();
        for &(index, viewport) in &due {
            let (entry, viewport) = (&mut self.entries[index], &self.viewports[viewport]);
            let reach = entry.with_emitter(|emitter| {
                emitter.update_guards();
                let reach = emitter.locate(viewport);
                claims.extend(emitter.claim_route(viewport, index));
                reach
            });
            entry.reach = reach.unwrap_or(Reach::Nowhere);
        }
        if !claims.is_empty() {
            choose(&mut claims, project::routes_per_tick());
        }

        let mut finished = Vec::new();
        for (index, viewport) in due {
            let (entry, viewport) = (&mut self.entries[index], &self.viewports[viewport]);
            let has_finished = entry.with_emitter(|emitter| {
                if claims.iter().any(|claim| claim.sound == index) {
                    emitter.renew_route(viewport);
                }
                emitter.steer(viewport, seconds);
                emitter.run_voices(viewport)
            });
            if has_finished == Some(true) {
                finished.push(entry.node.clone());
            }
        }
        finished
    }

    /// Takes in the emitters that have joined, and drops those that have given up their slot.
    fn update_entries(&mut self) {
        for entry in JOINING.take() {
            if !self.viewports.iter().any(|known| known.id() == entry.viewport)
                && let Ok(viewport) = Gd::<Viewport>::try_from_instance_id(entry.viewport)
            {
                self.viewports.push(ViewportState::new(viewport));
            }
            entry.shared.wake();
            self.entries.push(entry);
        }
        self.entries.retain(Entry::has_slot);
    }

    fn update_viewports(&mut self, seconds: f32) {
        self.viewports.retain(|viewport| !self.entries.is_empty() && viewport.is_in_tree());
        for viewport in &mut self.viewports {
            viewport.update(seconds);
        }
    }

    /// The entries for which something has changed, as indexes of the entry and of its viewport.
    fn find_due(&mut self) -> Vec<(usize, usize)> {
        // An Area3D can change around a still sound, and nothing tells of it. So each tick one entry is due anyway.
        self.ticks += 1;
        if !self.entries.is_empty() {
            self.entries[self.ticks % self.entries.len()].shared.wake();
        }
        let mut due = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if let Some(at) = self.viewports.iter().position(|viewport| viewport.id() == entry.viewport)
                && entry.is_due(&self.viewports[at])
            {
                due.push((index, at));
            }
        }
        due
    }
}

impl Entry {
    fn has_slot(&self) -> bool {
        self.slot.strong_count() > 0
    }

    /// None if the emitter has left the loop within this tick.
    fn with_emitter<R>(&mut self, work: impl FnOnce(&mut dyn Steps) -> R) -> Option<R> {
        if self.has_slot() { Some(work(self.node.dyn_bind_mut().steps())) } else { None }
    }

    fn is_due(&self, viewport: &ViewportState) -> bool {
        let is_in_reach = || match (viewport.ear_position(), self.reach) {
            (None, _) | (_, Reach::Nowhere) => false,
            (Some(_), Reach::Anywhere) => true,
            (Some(ear), Reach::Within { center, radius }) => center.distance(ear) < radius,
        };
        let changes = viewport.changes;
        self.shared.take_awake() || changes.everything || ((changes.ear || changes.level) && is_in_reach())
    }
}
