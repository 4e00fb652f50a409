//! A map's portals. Each is read again only when it has been edited, or it or its door has moved.

use std::collections::BTreeMap;

use godot::prelude::*;
use hammerite_core::route::{Door, Frame};

use crate::support::complain;
use crate::support::node_handle::{NodeHandle, transform_of};

/// So many count at once. Further ones wait for room, and get it in the order in which they entered the tree.
const MAX_PORTALS: usize = 8192;

/// What a portal says of itself when it is asked.
#[derive(Default)]
pub struct PortalReading {
    /// None for a portal that has to be left out.
    pub state: Option<(Frame, Door)>,
    /// The node whose movement opens the portal.
    pub door: Option<Gd<Node3D>>,
}

pub type ReadPortal = fn(Gd<Node>) -> PortalReading;

#[derive(Default)]
pub struct Portals {
    /// By their number in the registry, which is the order in which they entered the tree.
    entries: BTreeMap<u64, Entry>,
    has_lost_one: bool,
}

struct Entry {
    portal: NodeHandle,
    read: ReadPortal,
    reading: PortalReading,
    /// Of the portal and of its door, at the time of `reading`. None until it has been read.
    poses: Option<[Option<Transform3D>; 2]>,
}

impl Portals {
    /// Adds the portal, or notes that it was edited.
    pub fn put(&mut self, number: u64, portal: NodeHandle, read: ReadPortal) {
        self.entries.insert(number, Entry { portal, read, reading: PortalReading::default(), poses: None });
        if self.entries.len() > MAX_PORTALS {
            complain::error(format!(
                "a map has over {MAX_PORTALS} portals, and the rest are left out. Unload distant ones."
            ));
        }
    }

    pub fn remove(&mut self, number: u64) {
        self.has_lost_one |= self.entries.remove(&number).is_some();
    }

    /// Returns whether any may have changed.
    pub fn update(&mut self) -> bool {
        let mut has_changed = std::mem::take(&mut self.has_lost_one);
        for entry in self.entries.values_mut().take(MAX_PORTALS) {
            has_changed |= entry.update();
        }
        has_changed
    }

    pub fn states(&self) -> (Vec<Frame>, Vec<Door>) {
        self.entries.values().take(MAX_PORTALS).filter_map(|entry| entry.reading.state.clone()).unzip()
    }
}

impl Entry {
    fn update(&mut self) -> bool {
        if self.poses == Some(self.present_poses()) {
            return false;
        }
        self.reading = self.portal.node().map(self.read).unwrap_or_default();
        self.poses = Some(self.present_poses());
        true
    }

    fn present_poses(&self) -> [Option<Transform3D>; 2] {
        [self.portal.transform(), self.reading.door.as_ref().and_then(transform_of)]
    }
}
