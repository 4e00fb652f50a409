//! A map's portals. Each is read again only when it has been edited, or it or its door has moved.

use std::collections::BTreeMap;

use godot::prelude::*;
use hammerite_core::route::{Door, Frame};

use crate::nodes::portal::HammeriteAudioPortal3D;
use crate::support::{complain, unchecked};

const MOST_PORTALS: usize = 8192;

#[derive(Default)]
pub struct Portals {
    /// By their number in the registry, which is the order in which they entered the tree.
    entries: BTreeMap<u64, Entry>,
    has_lost_one: bool,
}

struct Entry {
    node: Gd<Node3D>,
    door: Option<Gd<Node3D>>,
    /// Of the two nodes, when `state` was read.
    poses: Option<[Option<Transform3D>; 2]>,
    state: Option<(Frame, Door)>,
}

impl Portals {
    /// Adds the portal, or notes that it was edited. It has to be removed before it leaves the tree.
    pub fn put(&mut self, number: u64, node: Gd<Node3D>) {
        if self.entries.len() >= MOST_PORTALS && !self.entries.contains_key(&number) {
            return complain::error(format!(
                "a map has over {MOST_PORTALS} portals, and the rest are left out. Unload distant ones."
            ));
        }
        self.entries.insert(number, Entry { node, door: None, poses: None, state: None });
    }

    pub fn remove(&mut self, number: u64) {
        self.has_lost_one |= self.entries.remove(&number).is_some();
    }

    /// Returns whether any may have changed.
    pub fn update(&mut self) -> bool {
        self.entries
            .values_mut()
            .fold(std::mem::take(&mut self.has_lost_one), |changed, entry| entry.update() | changed)
    }

    pub fn states(&self) -> (Vec<Frame>, Vec<Door>) {
        self.entries.values().filter_map(|entry| entry.state.clone()).unzip()
    }
}

impl Entry {
    fn update(&mut self) -> bool {
        if self.poses == Some(self.look()) {
            return false;
        }
        if let Ok(mut portal) = self.node.clone().try_cast::<HammeriteAudioPortal3D>() {
            let mut portal = portal.bind_mut();
            (self.state, self.door) = (portal.read(), portal.get_door().0);
        }
        self.poses = Some(self.look());
        true
    }

    fn look(&self) -> [Option<Transform3D>; 2] {
        let door = self.door.as_ref().filter(|door| door.is_instance_valid());
        // SAFETY: a portal is removed before it is freed, and the door has just been checked.
        [Some(&self.node), door].map(|node| unsafe { unchecked::global_transform(node?) })
    }
}
