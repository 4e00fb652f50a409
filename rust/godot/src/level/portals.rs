//! A map's portals. Each is read again only when it has been edited, or it or its door has moved.
//!
//! Nothing tells of a move in time, so all portals get a look once in a frame, and those near a sound before its routes.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use hammerite_core::route::{Door, Frame, Router};
use rustc_hash::FxHashMap;

use super::space::LevelSpace;
use crate::support::complain;
use crate::support::node_handle::{NodeHandle, Spatial};

/// So many count at once. Further ones wait for room, and get it in the order in which they entered the tree.
const MAX_PORTALS: usize = 8192;

/// What a portal says of itself when it is asked.
#[derive(Default)]
pub struct PortalReading {
    /// None for a portal that has to be left out.
    pub state: Option<(Frame, Door)>,
    /// The node whose movement opens the portal.
    pub door: Option<Spatial>,
}

pub type ReadPortal = fn(Gd<Node>) -> PortalReading;

/// A portal's key is its number in the registry, which counts up in the order of entering the tree.
#[derive(Default)]
pub struct Portals {
    entries: BTreeMap<u64, Entry>,
    waiting_for_room: BTreeMap<u64, Entry>,
    /// Those that have to be read.
    changed: BTreeSet<u64>,
    /// By the router's numbers.
    keys: FxHashMap<u32, u64>,
    /// The router's numbers of those that have gone.
    removed: Vec<u32>,
    /// Whether any may have moved since all had a look.
    may_have_moved: bool,
}

struct Entry {
    portal: NodeHandle,
    read: ReadPortal,
    door: Option<Spatial>,
    /// Of the portal and of its door, when it was last read.
    poses: [Option<Transform3D>; 2],
    /// The router's number for it.
    number: Option<u32>,
}

impl Portals {
    /// Adds the portal, or notes that it was edited.
    pub fn put(&mut self, key: u64, portal: NodeHandle, read: ReadPortal) {
        let entry = Entry { portal, read, door: None, poses: [None; 2], number: None };
        if self.entries.contains_key(&key) || self.entries.len() < MAX_PORTALS {
            self.entries.entry(key).or_insert(entry);
            self.changed.insert(key);
        } else {
            self.waiting_for_room.insert(key, entry);
            complain::error(format!(
                "a map has over {MAX_PORTALS} portals, and the rest are left out. Unload distant ones."
            ));
        }
    }

    pub fn remove(&mut self, key: u64) {
        self.waiting_for_room.remove(&key);
        let Some(entry) = self.entries.remove(&key) else { return };
        self.removed.extend(entry.number);
        if let Some((key, Entry { portal, read, .. })) = self.waiting_for_room.pop_first() {
            self.put(key, portal, read);
        }
    }

    /// Scripts have run, so any portal may have moved.
    pub fn doubt(&mut self) {
        self.may_have_moved = true;
    }

    pub fn may_have_moved(&self) -> bool {
        self.may_have_moved
    }

    /// For when the level's space has moved.
    pub fn read_all_again(&mut self) {
        self.changed.extend(self.entries.keys());
    }

    pub fn look_at_all(&mut self) {
        self.may_have_moved = false;
        self.changed.extend(self.entries.iter().filter(|(_, entry)| entry.has_moved()).map(|(key, _)| key));
    }

    /// `bounds` are in the level's space.
    pub fn look_near(&mut self, bounds: Bounds, router: &Router) {
        if self.may_have_moved {
            let keys = router.obstacles().portals_near(bounds).into_iter().filter_map(|it| self.keys.get(&it));
            self.changed.extend(keys.filter(|key| self.entries.get(key).is_some_and(Entry::has_moved)));
        }
    }

    /// Gives the router the changes that are known of. Returns whether other colliders may be doors now.
    pub fn update(&mut self, router: &mut Router, space: &LevelSpace) -> bool {
        let mut has_other_doors = false;
        for number in self.removed.drain(..) {
            has_other_doors |= !router.doors()[number as usize].colliders.is_empty();
            router.remove_portal(number);
            self.keys.remove(&number);
        }
        for key in std::mem::take(&mut self.changed) {
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            let colliders_of = |entry: &Entry, router: &Router| {
                entry.number.map(|number| router.doors()[number as usize].colliders.clone()).unwrap_or_default()
            };
            let before = colliders_of(entry, router);
            if let Some(number) = entry.number {
                self.keys.remove(&number);
            }
            entry.update(router, space);
            self.keys.extend(entry.number.map(|number| (number, key)));
            has_other_doors |= colliders_of(entry, router) != before;
        }
        has_other_doors
    }
}

impl Entry {
    fn has_moved(&self) -> bool {
        self.poses != self.present_poses()
    }

    fn update(&mut self, router: &mut Router, space: &LevelSpace) {
        let PortalReading { state, door } = self.portal.node().map(self.read).unwrap_or_default();
        self.door = door;
        self.poses = self.present_poses();
        let known = self.number.map(|number| *router.obstacles().frame(number));
        let state = state.map(|(frame, door)| (space.follow_frame(&frame, known.as_ref()), door));
        match (self.number, state) {
            (Some(number), Some((frame, door))) if known == Some(frame) => router.set_door(number, door),
            (old, state) => {
                old.into_iter().for_each(|number| router.remove_portal(number));
                self.number = state.map(|(frame, door)| router.add_portal(frame, door, old.is_none()));
            }
        }
    }

    fn present_poses(&self) -> [Option<Transform3D>; 2] {
        [self.portal.transform(), self.door.as_ref().and_then(Spatial::transform)]
    }
}
