//! Who hears what. A sound goes through `report`, `measure` and `turn`, in that order; `ask` only looks.

mod ask;
pub mod direction;
mod listener;
pub mod masking;
mod measure;
mod report;
mod sound;
mod source;
mod trace;
mod turn;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::route::{Request, Route};
pub use ask::Verdict;
use direction::Slips;
pub use listener::Ears;
use listener::Listener;
use measure::Delivery;
pub use sound::{LARGEST, Origin, Report, Sound, SoundType};
use source::Source;
pub use trace::Outcome;
pub use turn::{Perception, Turn};

/// Past the first two limits the strongest sounds are kept.
pub const MOST_SOUNDS_IN_A_TICK: usize = 4096;
pub const MOST_WAITING_SOUNDS: usize = 1024;
pub const MOST_LISTENERS: usize = 65_536;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceId(u64);

/// The game that hearing lives in.
pub trait Host {
    type Node: Clone;
    /// What a game attaches to a sound.
    type Data: Default;

    /// None if the node is nowhere just now.
    fn position(&mut self, node: &Self::Node) -> Option<Vec3>;
    fn forward(&mut self, node: &Self::Node) -> Vec3;
    fn origin(&mut self, node: &Self::Node) -> Origin;
    /// One for each ear of each request.
    fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>>;
    /// Changes whenever a route may have.
    fn level_version(&self) -> u64;
    /// A spot on the sound's floor, toward `offset`.
    fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3;
    fn overflowed(&mut self, limit: Overflow);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overflow {
    SoundsInATick,
    WaitingSounds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub reported: u64,
    pub ignored: u64,
    pub out_of_range: u64,
    pub routes: u64,
    pub heard: u64,
    pub drowned: u64,
}

struct TypeEntry {
    sound_type: Arc<SoundType>,
    subscribers: IndexSet<ListenerId, FxBuildHasher>,
}

pub struct Hearing<H: Host> {
    pub ambient_noise: f32,
    /// In metres a second; 0 for at once.
    pub speed_of_sound: f32,
    pub stats: Stats,
    /// While it is not `None`, what becomes of each sound is added to it.
    pub trace: Option<Vec<Outcome>>,
    seed: u64,
    now: f64,
    /// Counts the calls from the game, between which nodes may have moved.
    moment: u64,
    types: Vec<TypeEntry>,
    listeners: Vec<Option<Listener<H>>>,
    free_listeners: Vec<ListenerId>,
    manual_listeners: usize,
    /// For listeners and for sources.
    next_serial: u64,
    sources: BTreeMap<SourceId, Source<H>>,
    /// Sounds that the listeners in physics mode have yet to be measured for.
    reports: Vec<Arc<Sound<H::Data>>>,
    /// Sounds for listeners in manual mode, with where those stood.
    deliveries: Vec<Delivery<H::Data>>,
    /// The listeners in physics mode that have arrivals, by serial.
    expectant: BTreeSet<(u64, u32)>,
}

impl<H: Host> Default for Hearing<H> {
    fn default() -> Self {
        Self {
            ambient_noise: 0.0,
            speed_of_sound: 0.0,
            stats: Stats::default(),
            trace: None,
            seed: 0,
            now: 0.0,
            moment: 0,
            types: Vec::new(),
            listeners: Vec::new(),
            free_listeners: Vec::new(),
            manual_listeners: 0,
            next_serial: 0,
            sources: BTreeMap::new(),
            reports: Vec::new(),
            deliveries: Vec::new(),
            expectant: BTreeSet::new(),
        }
    }
}

impl<H: Host> Hearing<H> {
    /// In seconds of ticks.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Starts every listener's errors afresh.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        for listener in self.listeners.iter_mut().flatten() {
            listener.slips = Slips::new(seed, listener.serial);
        }
    }

    /// Stops every source, and drops the sounds that have not been measured.
    pub fn silence(&mut self) {
        self.sources.clear();
        self.reports.clear();
        self.deliveries.clear();
    }

    pub fn add_type(&mut self, sound_type: SoundType) -> TypeId {
        self.types.push(TypeEntry { sound_type: Arc::new(sound_type), subscribers: IndexSet::default() });
        TypeId(self.types.len() as u32 - 1)
    }

    pub fn set_type(&mut self, id: TypeId, sound_type: SoundType) {
        self.types[id.0 as usize].sound_type = Arc::new(sound_type);
    }

    pub fn sound_type(&self, id: TypeId) -> &Arc<SoundType> {
        &self.types[id.0 as usize].sound_type
    }

    pub fn anyone_hears(&self, id: TypeId) -> bool {
        let entry = &self.types[id.0 as usize];
        !entry.subscribers.is_empty() || entry.sound_type.background && self.listener_count() > 0
    }

    pub fn listener_count(&self) -> usize {
        self.listeners.len() - self.free_listeners.len()
    }

    /// None past `MOST_LISTENERS`.
    pub fn add_listener(&mut self, node: H::Node, ears: Ears) -> Option<ListenerId> {
        if self.listener_count() >= MOST_LISTENERS {
            return None;
        }
        let id = self.free_listeners.pop().unwrap_or_else(|| {
            self.listeners.push(None);
            ListenerId(self.listeners.len() as u32 - 1)
        });
        let serial = self.take_serial();
        self.manual_listeners += usize::from(ears.is_manual);
        self.listeners[id.0 as usize] = Some(Listener {
            node,
            ears,
            types: Default::default(),
            serial,
            slips: Slips::new(self.seed, serial),
            arrivals: Vec::new(),
            lingering: Vec::new(),
            position: Default::default(),
        });
        Some(id)
    }

    pub fn remove_listener(&mut self, id: ListenerId) {
        self.subscribe(id, &[]);
        if let Some(listener) = self.listeners[id.0 as usize].take() {
            self.manual_listeners -= usize::from(listener.ears.is_manual);
            self.expectant.remove(&(listener.serial, id.0));
            self.free_listeners.push(id);
        }
    }

    pub fn set_ears(&mut self, id: ListenerId, ears: Ears) {
        let Some(listener) = &mut self.listeners[id.0 as usize] else { return };
        self.manual_listeners =
            self.manual_listeners + usize::from(ears.is_manual) - usize::from(listener.ears.is_manual);
        listener.ears = ears;
        if !listener.arrivals.is_empty() {
            self.expectant.insert((listener.serial, id.0));
        }
    }

    /// Replaces the listener's types.
    pub fn subscribe(&mut self, id: ListenerId, types: &[TypeId]) {
        let Some(listener) = &mut self.listeners[id.0 as usize] else { return };
        for old in std::mem::take(&mut listener.types) {
            self.types[old.0 as usize].subscribers.swap_remove(&id);
        }
        for &new in types {
            if self.types[new.0 as usize].subscribers.insert(id) {
                listener.types.push(new);
            }
        }
    }

    fn take_serial(&mut self) -> u64 {
        self.next_serial += 1;
        self.next_serial
    }
}

/// Cuts `items` down to the `most` that sort first, if there are more than `tolerated`. Returns whether it did.
fn keep_first<T>(
    items: &mut Vec<T>,
    most: usize,
    tolerated: usize,
    order: impl FnMut(&T, &T) -> std::cmp::Ordering,
) -> bool {
    let is_over = items.len() > tolerated;
    if is_over {
        items.select_nth_unstable_by(most, order);
        items.truncate(most);
    }
    is_over
}
