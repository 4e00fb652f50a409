//! A map's portals: its nodes, and the doors that were found. Each is read again only when it has been edited, or it or
//! its door has changed.
//!
//! Nothing tells of a move in time, so the portals take turns at a look in each frame, and those near a sound get one
//! before its routes.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use hammerite_core::geometry::{Bounds, reach_of};
use hammerite_core::route::{Door, Frame, Router};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::found_door::FoundDoor;
use super::space::LevelSpace;
use crate::support::complain;
use crate::support::node_handle::{NodeHandle, Spatial};

/// So many count at once. Further nodes wait for room, and get it in the order in which they entered the tree.
const MAX_PORTALS: usize = 8192;
/// So many get a look in a frame, which takes a fifth of a millisecond.
const LOOKS_PER_FRAME: usize = 512;
/// The keys of found doors count up from here.
const FIRST_FOUND_KEY: u64 = 1 << 63;
/// In metres: a portal node is for a door whose middle is at most so far beside its doorway, and in front or behind.
const BESIDE_A_NODE: f32 = 0.15;
const BEFORE_A_NODE: f32 = 0.5;

/// What a portal node says of itself when it is asked.
#[derive(Default)]
pub struct PortalReading {
    /// None for a portal that has to be left out.
    pub state: Option<(Frame, Door)>,
    /// The nodes whose movement opens the portal.
    pub moving_nodes: Vec<Spatial>,
}

pub type ReadPortal = fn(Gd<Node>) -> PortalReading;

/// A node's key is its number in the registry, which counts up in the order of entering the tree.
#[derive(Default)]
pub struct Portals {
    entries: BTreeMap<u64, Entry>,
    waiting_for_room: BTreeMap<u64, (NodeHandle, ReadPortal)>,
    /// Those that have to be read.
    changed: BTreeSet<u64>,
    /// By the router's numbers.
    keys: FxHashMap<u32, u64>,
    /// By the owners of the colliders that are their doors.
    keys_of_leaves: FxHashMap<u64, SmallVec<[u64; 1]>>,
    /// The router's numbers of those that have gone.
    removed: Vec<u32>,
    /// Those of the nodes that have got another place or door since `drop_doubles`.
    newly_placed: Vec<u32>,
    found_count: u64,
    /// Counts the times that scripts may have run since all had a look. 0 if they have not.
    doubt: u64,
    /// The key from which on they have their turns in the next frame.
    next_turn: u64,
    /// The tick of the last turns.
    last_turn_in: u64,
}

struct Entry {
    origin: Origin,
    /// The portal node's pose when it was last read.
    pose: Option<Transform3D>,
    /// The same for the nodes of its door.
    moving_nodes: Vec<(Spatial, Option<Transform3D>)>,
    /// The value of `Portals::doubt` at its last look.
    doubt: u64,
    /// The router's number for it.
    number: Option<u32>,
}

enum Origin {
    Node(NodeHandle, ReadPortal),
    Found(Box<FoundDoor>),
}

/// Adding and removing.
impl Portals {
    /// Adds the portal, or notes that it was edited.
    pub fn put(&mut self, key: u64, portal: NodeHandle, read: ReadPortal) {
        if self.entries.contains_key(&key) || self.has_room() {
            self.entries.entry(key).or_insert(Entry::new(Origin::Node(portal, read)));
            self.changed.insert(key);
        } else {
            self.waiting_for_room.insert(key, (portal, read));
        }
    }

    /// Returns its key, if there is room for it.
    pub fn put_found(&mut self, door: FoundDoor) -> Option<u64> {
        let key = self.has_room().then_some(FIRST_FOUND_KEY + self.found_count)?;
        self.found_count += 1;
        self.entries.insert(key, Entry::new(Origin::Found(Box::new(door))));
        Some(key)
    }

    pub fn remove(&mut self, key: u64) {
        self.waiting_for_room.remove(&key);
        let Some(entry) = self.entries.remove(&key) else { return };
        self.removed.extend(entry.number);
        if let Some((key, (portal, read))) = self.waiting_for_room.pop_first() {
            self.put(key, portal, read);
        }
    }

    /// Removes the found doors that a node has come to stand for, once the router has applied its changes. Returns
    /// whether there were any.
    pub fn drop_doubles(&mut self, router: &Router) -> bool {
        let (count, obstacles) = (self.entries.len(), router.obstacles());
        for number in std::mem::take(&mut self.newly_placed) {
            if self.found_count == 0 || !self.keys.contains_key(&number) {
                continue;
            }
            let near = obstacles.portals_near(reach_of(obstacles.frame(number))).into_iter();
            let in_doorway = near.filter(|&other| is_for(obstacles.doorway(number), obstacles.frame(other)));
            let of_leaves =
                router.doors()[number as usize].colliders.iter().filter_map(|it| self.keys_of_leaves.get(it));
            let doubles = in_doorway.filter_map(|other| self.keys.get(&other)).chain(of_leaves.flatten());
            let found: Vec<u64> = doubles.copied().filter(|&key| key >= FIRST_FOUND_KEY).collect();
            found.into_iter().for_each(|key| self.remove(key));
        }
        self.entries.len() != count
    }

    fn has_room(&self) -> bool {
        if self.entries.len() == MAX_PORTALS {
            complain::error(format!(
                "a map has over {MAX_PORTALS} portals, and the rest are left out. Unload distant ones."
            ));
        }
        self.entries.len() < MAX_PORTALS
    }
}

/// Asking.
impl Portals {
    pub fn found(&self, key: u64) -> Option<&FoundDoor> {
        if let Origin::Found(door) = &self.entries.get(&key)?.origin { Some(door) } else { None }
    }

    pub fn found_mut(&mut self, key: u64) -> Option<&mut FoundDoor> {
        if let Origin::Found(door) = &mut self.entries.get_mut(&key)?.origin { Some(door) } else { None }
    }

    /// Each with the router's number for it.
    pub fn all_found(&self) -> impl Iterator<Item = (u32, &FoundDoor)> {
        self.entries.range(FIRST_FOUND_KEY..).filter_map(|(&key, entry)| Some((entry.number?, self.found(key)?)))
    }

    /// Whether the colliders of this owner are some portal's door.
    pub fn has_leaf(&self, owner: u64) -> bool {
        self.keys_of_leaves.contains_key(&owner)
    }

    pub fn leaves(&self) -> FxHashSet<u64> {
        self.keys_of_leaves.keys().copied().collect()
    }

    /// Whether a portal node is for a door that shuts at `frame`.
    pub fn is_node_at(&self, frame: &Frame, router: &Router) -> bool {
        let near = router.obstacles().portals_near(Bounds::around(frame.center, BEFORE_A_NODE)).into_iter();
        let mut nodes = near.filter(|number| self.keys.get(number).is_some_and(|&key| key < FIRST_FOUND_KEY));
        nodes.any(|number| is_for(router.obstacles().doorway(number), frame))
    }
}

/// Following changes.
impl Portals {
    /// Scripts have run, so any portal may have moved.
    pub fn doubt(&mut self) {
        self.doubt += 1;
    }

    pub fn may_have_moved(&self) -> bool {
        self.doubt > 0
    }

    pub fn read_again(&mut self, key: u64) {
        self.changed.insert(key);
    }

    /// For when the level's space has moved.
    pub fn read_all_again(&mut self) {
        self.changed.extend(self.entries.keys());
    }

    /// The shapes or the layers of these owners have changed.
    pub fn note_altered(&mut self, owners: impl Iterator<Item = u64>) {
        self.changed.extend(owners.filter_map(|owner| self.keys_of_leaves.get(&owner)).flatten());
    }

    /// In each frame that uses the level, and for the silent ones before it. Those whose turn does not come stay in doubt.
    pub fn take_turns(&mut self, tick: u64) {
        let frames = (tick - std::mem::replace(&mut self.last_turn_in, tick)).max(1);
        let mut left = LOOKS_PER_FRAME.saturating_mul(frames as usize);
        self.doubt = if self.entries.len() <= left { 0 } else { self.doubt + 1 };
        for keys in [self.next_turn..u64::MAX, 0..self.next_turn] {
            for (&key, entry) in self.entries.range_mut(keys).take(left) {
                (entry.doubt, self.next_turn, left) = (self.doubt, key + 1, left - 1);
                self.changed.extend(entry.has_moved().then_some(key));
            }
        }
    }

    /// `bounds` are in the level's space. Returns the owners of the doors there, which are due for a look too.
    pub fn look_near(&mut self, bounds: Bounds, router: &Router) -> Vec<u64> {
        let mut leaves = Vec::new();
        let near = if self.may_have_moved() { router.obstacles().portals_near(bounds) } else { SmallVec::new() };
        for (number, key) in near.into_iter().filter_map(|number| Some((number, self.keys.get(&number)?))) {
            if let Some(entry) = self.entries.get_mut(key).filter(|entry| entry.doubt != self.doubt) {
                entry.doubt = self.doubt;
                self.changed.extend(entry.has_moved().then_some(key));
                leaves.extend(&router.doors()[number as usize].colliders);
            }
        }
        leaves
    }

    /// Gives the router the changes that are known of. Returns whether other colliders may be doors now.
    pub fn update(&mut self, router: &mut Router, space: &LevelSpace) -> bool {
        let mut has_other_doors = false;
        for key in std::mem::take(&mut self.changed) {
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            let known = entry.number.map(|number| (number, *router.obstacles().frame(number)));
            match (known, entry.read(known.map(|(_, frame)| frame), space)) {
                (Some((number, known)), Some((frame, door)))
                    if known == frame && router.doors()[number as usize].colliders == door.colliders =>
                {
                    router.set_door(number, door);
                }
                (_, None) if key >= FIRST_FOUND_KEY => self.remove(key),
                (known, state) => has_other_doors |= self.replace(key, known.map(|(number, _)| number), state, router),
            }
        }
        for number in std::mem::take(&mut self.removed) {
            if let Some(&key) = self.keys.get(&number) {
                has_other_doors |= self.replace(key, Some(number), None, router);
            }
        }
        has_other_doors
    }

    /// Returns whether the portal has other colliders for its door than before.
    fn replace(&mut self, key: u64, old: Option<u32>, new: Option<(Frame, Door)>, router: &mut Router) -> bool {
        let before = old.map(|number| router.doors()[number as usize].colliders.clone()).unwrap_or_default();
        let after = new.as_ref().map(|(_, door)| door.colliders.clone()).unwrap_or_default();
        for owner in &before {
            let keys = self.keys_of_leaves.entry(*owner).or_default();
            keys.retain(|other| *other != key);
            if keys.is_empty() {
                self.keys_of_leaves.remove(owner);
            }
        }
        after.iter().for_each(|&owner| self.keys_of_leaves.entry(owner).or_default().push(key));
        if let Some(number) = old {
            router.remove_portal(number);
            self.keys.remove(&number);
        }
        let number = new.map(|(frame, door)| router.add_portal(frame, door, old.is_none()));
        self.keys.extend(number.map(|number| (number, key)));
        self.newly_placed.extend(number.filter(|_| key < FIRST_FOUND_KEY));
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.number = number;
        }
        before != after
    }
}

impl Entry {
    fn new(origin: Origin) -> Self {
        Self { origin, pose: None, moving_nodes: Vec::new(), doubt: 0, number: None }
    }

    fn has_moved(&self) -> bool {
        matches!(&self.origin, Origin::Node(portal, _) if portal.transform() != self.pose)
            || self.moving_nodes.iter().any(|(node, pose)| node.transform() != *pose)
    }

    /// In the level's space. The frame is `known` itself if that differs only by rounding.
    fn read(&mut self, known: Option<Frame>, space: &LevelSpace) -> Option<(Frame, Door)> {
        let (state, moving_nodes) = match &mut self.origin {
            Origin::Node(portal, read) => {
                let PortalReading { state, moving_nodes } = portal.node().map(*read).unwrap_or_default();
                self.pose = portal.transform();
                (state.map(|(frame, door)| (space.follow_frame(&frame, known.as_ref()), door)), moving_nodes)
            }
            Origin::Found(door) => (door.read(space), door.moving_nodes()),
        };
        self.moving_nodes = moving_nodes.into_iter().map(|node| (node.clone(), node.transform())).collect();
        state
    }
}

/// Whether a portal node with this doorway stands for the door that shuts at `door`.
fn is_for(doorway: &Frame, door: &Frame) -> bool {
    doorway.normal().dot(door.normal()).abs() > 0.7
        && doorway.depth(door.center).abs() < BEFORE_A_NODE
        && doorway.local(door.center).abs().cmple(doorway.half_size + BESIDE_A_NODE).all()
}
