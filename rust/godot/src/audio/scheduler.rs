//! The one loop that drives every playing emitter. One for which nothing has changed costs it a few reads of memory.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{Engine, Viewport};
use godot::prelude::*;

use super::ears::Ears;
use super::entry::{Claim, Entry, Reach, ScheduledNode, Searches};
use super::player_ear::MAX_EARS;
use super::route_turns::{collect_routes, renew_routes};
use super::shared_parameters::SharedParameters;
use super::start_signal::Starter;
use super::starts::Starts;
use super::{echo_buses, one_shot, tanks};
use crate::support::space::Dimension;

/// So many emitters follow a move in one tick. Of more, the furthest take turns.
const MAX_MOVES_PER_TICK: usize = 32;

thread_local! {
    static SCHEDULER: RefCell<Scheduler> = RefCell::default();
    /// Kept apart, since an emitter may start while the scheduler is at work.
    static JOINING: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
    static CONNECTION: RefCell<Option<Connection>> = const { RefCell::new(None) };
}

/// To the tree whose physics ticks drive the scheduler. Dropping it disconnects.
struct Connection {
    tree: Gd<SceneTree>,
    on_tick: Callable,
}

impl Connection {
    fn new(mut tree: Gd<SceneTree>) -> Self {
        let on_tick = Callable::from_fn("hammerite_audio_playback", |_| on_physics_frame());
        tree.connect("physics_frame", &on_tick);
        Self { tree, on_tick }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // In the editor, the bindings have disconnected it already.
        if self.tree.is_instance_valid() && self.tree.is_connected("physics_frame", &self.on_tick) {
            self.tree.disconnect("physics_frame", &self.on_tick);
        }
    }
}

/// An emitter is in the loop for as long as it keeps this. Since it keeps it in a field, it cannot be in there dead.
pub struct Slot {
    _token: Rc<()>,
}

#[derive(Default)]
struct Scheduler {
    entries: Vec<Entry>,
    viewports: Vec<Ears>,
    starts: Starts,
    ticks: usize,
}

/// What the first half of a tick leaves to the second.
struct Steered {
    /// The indexes of an entry and of its viewport.
    due: Vec<(usize, usize)>,
    /// The indexes of the entries that get their voices.
    starts: Vec<(usize, Option<Rc<Starter>>)>,
}

/// Only on the main thread. None for a node that is out of the tree, or is not `Scheduled`.
pub fn join(node: Gd<Node>, shared: Arc<SharedParameters>) -> Option<Slot> {
    let (viewport, tree) = (node.get_viewport()?.instance_id(), node.get_tree_or_null()?);
    CONNECTION.with_borrow_mut(|connection| {
        connection.take_if(|old| old.tree.instance_id_unchecked() != tree.instance_id());
        connection.get_or_insert_with(|| Connection::new(tree));
    });
    let token = Rc::new(());
    let entry = Entry {
        dimension: Dimension::of(&node),
        node: node.try_dynify().ok()?,
        slot: Rc::downgrade(&token),
        shared,
        viewport,
        reach: Reach::Nowhere,
        waited: 0,
        searches: [Searches { is_searching: true, second_way_claim: None }; MAX_EARS],
    };
    JOINING.with_borrow_mut(|joining| joining.push(entry));
    Some(Slot { _token: token })
}

pub fn shut_down() {
    drop((CONNECTION.take(), SCHEDULER.take(), JOINING.take()));
}

fn on_physics_frame() {
    let seconds = 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32;
    let steered = SCHEDULER.with_borrow_mut(|scheduler| scheduler.steer(seconds));
    tanks::tend();
    echo_buses::tend();
    let finished = SCHEDULER.with_borrow_mut(|scheduler| scheduler.run_voices(steered));
    for mut node in finished {
        // An earlier handler may have freed it.
        if node.is_instance_valid() {
            node.emit_signal("finished", &[]);
        }
    }
}

impl Scheduler {
    /// The first half of playback's tick.
    fn steer(&mut self, seconds: f32) -> Steered {
        self.update_entries();
        self.update_viewports(seconds);
        self.viewports.iter().flat_map(|ears| &ears.all).for_each(|ear| collect_routes(&mut self.entries, ear));
        let due = self.find_due();

        let mut claims: Vec<[Vec<Claim>; MAX_EARS]> = vec![Default::default(); self.viewports.len()];
        for &(index, at) in &due {
            let (entry, ears) = (&mut self.entries[index], &self.viewports[at]);
            let ticks = entry.waited.max(1);
            let reach = entry.with_emitter(|emitter| {
                emitter.update_guards(seconds * ticks as f32);
                let reach = emitter.locate(ears);
                for (claims, ear) in claims[at].iter_mut().zip(&ears.all) {
                    claims.extend(emitter.claim_route(ear, index));
                }
                reach
            });
            entry.reach = reach.unwrap_or(Reach::Nowhere);
        }
        one_shot::keep_to_limit();
        for (ear, claims) in self.viewports.iter().zip(claims).flat_map(|(ears, claims)| ears.all.iter().zip(claims)) {
            renew_routes(&mut self.entries, ear, claims);
        }

        let mut starts = Vec::new();
        for &(index, at) in &due {
            let (entry, ears) = (&mut self.entries[index], &mut self.viewports[at]);
            let ticks = std::mem::take(&mut entry.waited).max(1);
            let start = entry.with_emitter(|emitter| {
                emitter.steer(ears, seconds * ticks as f32);
                emitter.await_start(ears)
            });
            starts.extend(start.flatten().map(|start| (index, start)));
        }
        for ear in self.viewports.iter().flat_map(|ears| &ears.all) {
            tanks::follow(ear);
            echo_buses::follow(ear);
        }
        Steered { due, starts: self.starts.choose(starts) }
    }

    /// The second half of the tick. Returns the nodes that are to emit `finished`.
    fn run_voices(&mut self, Steered { due, starts }: Steered) -> Vec<ScheduledNode> {
        for (index, starter) in starts {
            self.entries[index].with_emitter(|emitter| emitter.start_cues(starter.as_ref().map(|it| &it.0)));
        }

        let mut finished = Vec::new();
        for (index, at) in due {
            let entry = &mut self.entries[index];
            if entry.with_emitter(|emitter| emitter.run_voices(&self.viewports[at])) == Some(true) {
                finished.push(entry.node.clone());
            }
        }
        finished
    }

    /// Takes in the emitters that have joined, and drops those that have given up their slot.
    fn update_entries(&mut self) {
        for entry in JOINING.take() {
            if !self.viewports.iter().any(|known| entry.is_in(known.first()))
                && let Ok(viewport) = Gd::<Viewport>::try_from_instance_id(entry.viewport)
            {
                self.viewports.push(Ears::new(viewport, entry.dimension));
            }
            entry.shared.wake();
            self.entries.push(entry);
        }
        self.entries.retain(Entry::has_slot);
    }

    fn update_viewports(&mut self, seconds: f32) {
        // While a tank rings, the next footstep is likely to need the same rooms.
        let is_needed = !self.entries.is_empty() || tanks::are_any_open() || echo_buses::are_any_open();
        self.viewports.retain(|ears| is_needed && ears.first().is_in_tree());
        for ears in &mut self.viewports {
            ears.update(seconds);
            ears.all.iter_mut().for_each(|ear| ear.follow_ear_room());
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
            let Some(at) = self.viewports.iter().position(|ears| entry.is_in(ears.first())) else { continue };
            if entry.has_moved(&self.viewports[at]) || entry.waited > 0 {
                entry.waited += 1;
            }
            if entry.shared.take_awake() || self.viewports[at].all.iter().any(|ear| ear.changes.everything) {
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
