//! A map's listeners, with the indexes that let a sound and a tick skip those whom they do not concern.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use slotmap::SlotMap;

use super::direction_error::DirectionErrors;
use super::host::{Host, PerceptionOf};
use super::listener::{Acuity, Listener, ListenerSettings};
use super::perception::ListenerId;

/// So many listen at once. Further ones wait for room, and get it in the order in which they were added.
pub const MAX_LISTENERS: usize = 65_536;

/// The memories of so many listeners are cleared of old sounds in one tick.
const MEMORIES_IN_A_TICK: usize = 256;

type IdSet = IndexSet<ListenerId, FxBuildHasher>;

/// Every method takes the id of a removed listener too, and then does nothing.
pub struct Listeners<H: Host> {
    all: SlotMap<ListenerId, Listener<H>>,
    /// Those that listen now: they have a node, and there was room for them.
    active: IdSet,
    /// How many of `active` are in manual mode.
    manual_count: usize,
    /// How many of `active` ignore some group.
    group_filter_count: usize,
    /// Those of `active` that subscribe to each type. A type goes with its last subscriber.
    subscribers: FxHashMap<H::Name, IdSet>,
    /// By serial: those that have a node but came past `MAX_LISTENERS`.
    waiting_for_room: BTreeMap<u64, ListenerId>,
    /// By serial: those in physics mode that may have arrivals.
    expectant: BTreeMap<u64, ListenerId>,
    /// Those that have left the world since the last tick.
    departed: IdSet,
    /// Those whose memory is not empty.
    remembering: IdSet,
    /// The place in `remembering` that `expire_memories` saw to last. It goes backward, so that a removal skips none.
    last_expired: usize,
    /// The sounds with a lower number than this have been addressed.
    pub(super) first_unaddressed: u64,
}

impl<H: Host> Default for Listeners<H> {
    fn default() -> Self {
        Self {
            all: SlotMap::with_key(),
            active: IdSet::default(),
            manual_count: 0,
            group_filter_count: 0,
            subscribers: FxHashMap::default(),
            waiting_for_room: BTreeMap::new(),
            expectant: BTreeMap::new(),
            departed: IdSet::default(),
            remembering: IdSet::default(),
            last_expired: 0,
            first_unaddressed: 0,
        }
    }
}

impl<H: Host> Listeners<H> {
    pub fn configure(&mut self, id: ListenerId, settings: ListenerSettings<H::Name>) {
        self.edit(id, |listener| {
            if listener.settings.is_manual != settings.is_manual {
                // One mode counts them in seconds, and the other in turns.
                listener.errors.series.clear();
            }
            listener.settings = settings;
        });
    }

    pub fn set_type_sensitivity(&mut self, id: ListenerId, factors: Vec<(H::Name, f32)>) {
        if let Some(listener) = self.all.get_mut(id) {
            listener.settings.type_sensitivity = factors;
        }
    }

    /// Replaces the listener's types.
    pub fn subscribe(&mut self, id: ListenerId, types: impl IntoIterator<Item = H::Name>) {
        self.edit(id, |listener| listener.types = types.into_iter().collect());
    }

    /// Has it listen from where `node` is. Returns false if it has to wait for room.
    pub fn switch_on(&mut self, id: ListenerId, node: H::Node) -> bool {
        self.edit(id, |listener| listener.node = Some(node));
        self.active.contains(&id)
    }

    /// It drops the sounds that wait for it, and keeps its memory.
    pub fn switch_off(&mut self, id: ListenerId) {
        let first_awaited = self.first_unaddressed;
        self.edit(id, |listener| {
            listener.node = None;
            listener.drop_waiting_sounds(first_awaited);
        });
    }

    /// As `switch_off`, but a listener that is back before the next tick was only moved, and keeps its sounds.
    pub fn depart(&mut self, id: ListenerId) {
        self.edit(id, |listener| listener.node = None);
        self.departed.insert(id);
    }

    pub fn remove(&mut self, id: ListenerId) {
        self.switch_off(id);
        self.departed.swap_remove(&id);
        self.remembering.swap_remove(&id);
        self.all.remove(id);
    }

    /// None unless it listens now.
    pub fn node(&self, id: ListenerId) -> Option<&H::Node> {
        self.get_active(id)?.node.as_ref()
    }

    /// None if the listener has stopped listening since, or has forgotten the sound.
    pub fn node_for(&self, perception: &PerceptionOf<H>) -> Option<&H::Node> {
        self.get_active(perception.listener).filter(|listener| listener.awaits(&perception.sound))?.node.as_ref()
    }

    /// Of those that listen now.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Option<&H::Node>> + Clone {
        self.active.iter().map(|&id| self.node(id))
    }

    /// With its sensitivity to this type.
    pub fn acuity(&self, id: ListenerId, type_name: &H::Name) -> Option<Acuity> {
        let settings = &self.all.get(id)?.settings;
        Some(Acuity { sensitivity: settings.sensitivity_to(type_name), ..settings.acuity })
    }

    /// Whether an `Origin` needs its groups.
    pub fn any_ignores_groups(&self) -> bool {
        self.group_filter_count > 0
    }

    /// `stronger` is how many sounds of the same turn it has been given to remember.
    pub fn remember(&mut self, id: ListenerId, sound: H::Remembered, now: f64, stronger: usize) {
        if let Some(listener) = self.all.get_mut(id) {
            listener.memory.add(sound, now, stronger);
            self.remembering.insert(id);
        }
    }

    /// Newest first, and strongest first within a turn.
    pub fn recall(&self, id: ListenerId, now: f64) -> impl Iterator<Item = &H::Remembered> {
        let listener = self.all.get(id).into_iter();
        listener.flat_map(move |listener| listener.memory.recall(now, listener.memory_span()))
    }

    /// Empties every memory, for a map whose time will never pass again.
    pub fn forget_everything(&mut self) {
        for id in self.remembering.drain(..) {
            self.all[id].memory.clear();
        }
    }

    /// Empties its memory, and drops the sounds for it whose number is under `first_awaited`.
    pub(super) fn forget(&mut self, id: ListenerId, first_awaited: u64) {
        if let Some(listener) = self.all.get_mut(id) {
            listener.memory.clear();
            listener.drop_waiting_sounds(first_awaited);
        }
    }

    pub(super) fn add(&mut self, serial: u64, seed: u64) -> ListenerId {
        self.all.insert(Listener::new(serial, seed))
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        for listener in self.all.values_mut() {
            listener.errors = DirectionErrors::new(seed, listener.serial);
        }
    }

    /// Also those that do not listen now, in the order in which they were added.
    pub(super) fn oldest_first(&self) -> Vec<(ListenerId, &Listener<H>)> {
        let mut all: Vec<_> = self.all.iter().collect();
        all.sort_by_key(|(_, listener)| listener.serial);
        all
    }

    /// Lets `change` give each listener another serial, other sounds and another memory, oldest first.
    pub(super) fn rewrite(&mut self, mut change: impl FnMut(ListenerId, &mut Listener<H>)) {
        let ids: Vec<_> = self.oldest_first().into_iter().map(|(id, _)| id).collect();
        self.expectant.clear();
        for id in ids {
            change(id, &mut self.all[id]);
            self.expect_sounds(id);
            self.remembering.insert(id);
        }
        self.waiting_for_room = self.waiting_for_room.values().map(|&id| (self.all[id].serial, id)).collect();
    }

    pub(super) fn get_active(&self, id: ListenerId) -> Option<&Listener<H>> {
        if self.active.contains(&id) { self.all.get(id) } else { None }
    }

    pub(super) fn get_active_mut(&mut self, id: ListenerId) -> Option<&mut Listener<H>> {
        if self.active.contains(&id) { self.all.get_mut(id) } else { None }
    }

    pub(super) fn active(&self) -> impl Iterator<Item = (ListenerId, &Listener<H>)> {
        self.active.iter().map(|&id| (id, &self.all[id]))
    }

    pub(super) fn subscribers(&self, type_name: &H::Name) -> impl Iterator<Item = (ListenerId, &Listener<H>)> {
        self.subscribers.get(type_name).into_iter().flatten().map(|&id| (id, &self.all[id]))
    }

    pub(super) fn has_subscribers(&self, type_name: &H::Name) -> bool {
        self.subscribers.contains_key(type_name)
    }

    pub fn any_is_manual(&self) -> bool {
        self.manual_count > 0
    }

    pub(super) fn any_is_in_physics_mode(&self) -> bool {
        self.manual_count < self.active.len()
    }

    pub(super) fn any_is_active(&self) -> bool {
        !self.active.is_empty()
    }

    pub(super) fn any_expects_sounds(&self) -> bool {
        !self.expectant.is_empty()
    }

    /// Gives the listener a turn in the next tick, if it is in physics mode and has arrivals.
    pub(super) fn expect_sounds(&mut self, id: ListenerId) {
        if let Some(listener) = self.get_active(id)
            && !listener.settings.is_manual
            && !listener.arrivals.is_empty()
        {
            self.expectant.insert(listener.serial, id);
        }
    }

    /// Those that `expect_sounds` has noted, in the order in which they were added.
    pub(super) fn take_expectant(&mut self) -> Vec<ListenerId> {
        std::mem::take(&mut self.expectant).into_values().collect()
    }

    /// A crowd takes turns. That only frees its old sounds later: `recall` leaves them out anyway.
    pub(super) fn expire_memories(&mut self, now: f64) {
        for _ in 0..self.remembering.len().min(MEMORIES_IN_A_TICK) {
            self.last_expired = self.last_expired.checked_sub(1).unwrap_or(usize::MAX).min(self.remembering.len() - 1);
            let listener = &mut self.all[self.remembering[self.last_expired]];
            listener.memory.expire(now, listener.memory_span());
            if listener.memory.entries.is_empty() {
                self.remembering.swap_remove_index(self.last_expired);
            }
        }
    }

    pub(super) fn drop_sounds_of_departed(&mut self) {
        for id in self.departed.drain(..) {
            if let Some(listener) = self.all.get_mut(id).filter(|listener| listener.node.is_none()) {
                listener.drop_waiting_sounds(self.first_unaddressed);
            }
        }
    }

    /// The one way to change what the indexes depend on.
    fn edit(&mut self, id: ListenerId, change: impl FnOnce(&mut Listener<H>)) {
        if !self.all.contains_key(id) {
            return;
        }
        self.remove_from_indexes(id);
        change(&mut self.all[id]);
        self.add_to_indexes(id);
        if self.active.len() < MAX_LISTENERS
            && let Some((_, next)) = self.waiting_for_room.pop_first()
        {
            self.add_to_indexes(next);
        }
    }

    fn add_to_indexes(&mut self, id: ListenerId) {
        let listener = &self.all[id];
        if listener.node.is_none() {
            return;
        }
        if self.active.len() >= MAX_LISTENERS {
            self.waiting_for_room.insert(listener.serial, id);
            return;
        }
        self.active.insert(id);
        self.manual_count += usize::from(listener.settings.is_manual);
        self.group_filter_count += usize::from(!listener.settings.ignored_groups.is_empty());
        for name in &listener.types {
            self.subscribers.entry(name.clone()).or_default().insert(id);
        }
        self.expect_sounds(id);
    }

    fn remove_from_indexes(&mut self, id: ListenerId) {
        let listener = &self.all[id];
        if !self.active.swap_remove(&id) {
            self.waiting_for_room.remove(&listener.serial);
            return;
        }
        self.manual_count -= usize::from(listener.settings.is_manual);
        self.group_filter_count -= usize::from(!listener.settings.ignored_groups.is_empty());
        for name in &listener.types {
            if let Some(others) = self.subscribers.get_mut(name) {
                others.swap_remove(&id);
                if others.is_empty() {
                    self.subscribers.remove(name);
                }
            }
        }
        self.expectant.remove(&listener.serial);
    }
}
