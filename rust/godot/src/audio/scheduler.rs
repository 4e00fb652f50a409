//! The one loop that drives every playing emitter. One for which nothing has changed costs it a few reads of memory.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::Vec3;
use godot::classes::{Engine, Viewport};
use godot::prelude::*;
use hammerite_core::playback::{RouteClaim, RouteQuery};

use super::route_cache::RouteCache;
use super::shared_parameters::SharedParameters;
use super::viewport_state::ViewportState;
use super::{one_shot, project, route_search, tanks};

/// So many emitters follow a move in one tick. Of more, the furthest take turns.
const MAX_MOVES_PER_TICK: usize = 48;
/// An emitter this many metres away gets half the turns of one at the ear.
const HALF_TURNS_DISTANCE: f32 = 8.0;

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
    fn claim_route(&mut self, viewport: &ViewportState, index: usize) -> Option<RouteClaim<(usize, RouteQuery)>>;
    /// For the routes and second ways that the budget allows.
    fn route_cache(&mut self) -> &mut RouteCache;
    /// Sets the gain, muffling, pitch and reverb, and moves the hidden player to where the sound seems to be.
    fn steer(&mut self, viewport: &mut ViewportState, seconds: f32);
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
    Near { distance: f32 },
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
    /// For how many ticks a move has waited for its turn, this one included.
    waited: u32,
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
    let entry = Entry {
        node: node.try_dynify().ok()?,
        slot: Rc::downgrade(&token),
        shared,
        viewport,
        reach: Reach::Nowhere,
        waited: 0,
    };
    JOINING.with_borrow_mut(|joining| joining.push(entry));
    Some(Slot { _token: token })
}

pub fn shut_down() {
    drop((SCHEDULER.take(), JOINING.take()));
}

fn on_physics_frame() {
    let seconds = 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32;
    let finished = SCHEDULER.with_borrow_mut(|scheduler| scheduler.tick(seconds));
    tanks::tend();
    for mut node in finished {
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

        let mut claims: Vec<_> = self.viewports.iter().map(|_| Vec::new()).collect();
        for &(index, at) in &due {
            let (entry, viewport) = (&mut self.entries[index], &self.viewports[at]);
            let reach = entry.with_emitter(|emitter| {
                emitter.update_guards();
                let reach = emitter.locate(viewport);
                claims[at].extend(emitter.claim_route(viewport, index));
                reach
            });
            entry.reach = reach.unwrap_or(Reach::Nowhere);
        }
        one_shot::keep_to_limit();
        for (at, claims) in claims.into_iter().enumerate() {
            self.renew_routes(at, claims);
            self.seek_second_ways(at, &due);
        }

        let mut finished = Vec::new();
        for (index, at) in due {
            let (entry, viewport) = (&mut self.entries[index], &mut self.viewports[at]);
            let ticks = std::mem::take(&mut entry.waited).max(1);
            let has_finished = entry.with_emitter(|emitter| {
                emitter.steer(viewport, seconds * ticks as f32);
                emitter.run_voices(viewport)
            });
            if has_finished == Some(true) {
                finished.push(entry.node.clone());
            }
        }
        finished
    }

    /// Serves the claims of one viewport that its budget allows, with one search.
    fn renew_routes(&mut self, at: usize, mut claims: Vec<RouteClaim<(usize, RouteQuery)>>) {
        let ViewportState { map: Some(map), budget, stamp, .. } = &mut self.viewports[at] else { return };
        if !claims.is_empty() || budget.is_in_debt() {
            budget.choose(&mut claims, project::routes_per_tick());
        }
        if claims.is_empty() {
            return;
        }
        let queries: Vec<RouteQuery> = claims.iter().map(|claim| claim.sound.1).collect();
        let found = map.with(|map| route_search::search(map, *stamp, &queries)).unwrap_or_default();
        budget.pay(found.iter().map(|found| found.work).sum());
        for (claim, found) in claims.iter().zip(found) {
            self.entries[claim.sound.0].with_emitter(|emitter| emitter.route_cache().renew(found));
        }
    }

    fn seek_second_ways(&mut self, at: usize, due: &[(usize, usize)]) {
        let ViewportState { map: Some(map), budget, is_loading: false, .. } = &mut self.viewports[at] else { return };
        if !budget.affords_second_way() {
            return;
        }
        let mut claims = Vec::new();
        for &(index, _) in due.iter().filter(|&&(_, viewport)| viewport == at) {
            self.entries[index].with_emitter(|emitter| claims.extend(emitter.route_cache().claim_second_way(index)));
        }
        claims.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
        for claim in claims {
            if !budget.affords_second_way() {
                break;
            }
            let work = self.entries[claim.sound].with_emitter(|emitter| emitter.route_cache().seek_second_way(map));
            budget.pay_for_second_way(work.unwrap_or(0.0));
        }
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
        // While a tank rings, the next footstep is likely to need the same rooms.
        let is_needed = !self.entries.is_empty() || tanks::are_any_open();
        self.viewports.retain(|viewport| is_needed && viewport.is_in_tree());
        for viewport in &mut self.viewports {
            viewport.update(seconds);
            viewport.follow_ear_room();
        }
    }

    /// The entries for which something has changed, as indexes of the entry and of its viewport.
    fn find_due(&mut self) -> Vec<(usize, usize)> {
        // An Area3D can change around a still sound, and nothing tells of it. So each tick one entry is due anyway.
        self.ticks += 1;
        if !self.entries.is_empty() {
            self.entries[self.ticks % self.entries.len()].shared.wake();
        }
        let (mut due, mut moved) = (Vec::new(), Vec::new());
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let Some(at) = self.viewports.iter().position(|viewport| viewport.id() == entry.viewport) else { continue };
            if entry.has_moved(&self.viewports[at]) || entry.waited > 0 {
                entry.waited += 1;
            }
            if entry.shared.take_awake() || self.viewports[at].changes.everything {
                due.push((index, at));
            } else if entry.waited > 0 {
                moved.push((entry.urgency(), index, at));
            }
        }
        if moved.len() > MAX_MOVES_PER_TICK {
            moved.select_nth_unstable_by(MAX_MOVES_PER_TICK, |a, b| b.0.total_cmp(&a.0));
            moved.truncate(MAX_MOVES_PER_TICK);
        }
        due.extend(moved.into_iter().map(|(_, index, at)| (index, at)));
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

    /// The highest gets its turn first.
    fn urgency(&self) -> f32 {
        let distance = if let Reach::Near { distance } = self.reach { distance } else { 0.0 };
        self.waited as f32 / (distance + HALF_TURNS_DISTANCE)
    }

    /// Whether the sound, the ear or the level has moved in a way that can matter.
    fn has_moved(&self, viewport: &ViewportState) -> bool {
        let is_in_reach = || match (viewport.ear_position(), self.reach) {
            (None, _) | (_, Reach::Nowhere) => false,
            (Some(_), Reach::Near { .. }) => true,
            (Some(ear), Reach::Within { center, radius }) => center.distance(ear) < radius,
        };
        let changes = viewport.changes;
        self.shared.take_nudged() || ((changes.ear || changes.level) && is_in_reach())
    }
}
