//! What the copy still owes the world.

use std::collections::VecDeque;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SourceKey;

#[derive(Default)]
pub struct Debts {
    /// The nodes that have entered or left the tree, or gained or lost a shape.
    pub nodes: VecDeque<InstanceId>,
    /// The sources that are due for a glance.
    pub sources: VecDeque<SourceKey>,
    /// The pieces that have to be up to date before any route.
    pub urgent: Queue,
    /// Those that have to be only before a route that can reach them.
    pub deferred: Queue,
    /// Those near a new end of a route that have yet to get their look.
    pub unseen: Queue,
    /// The pieces that are out of the copy because they are on the move, each with the tick in which it last moved. They
    /// go back in near a route, or once they have come to rest.
    pub moving: FxHashMap<u32, u64>,
}

/// Of pieces, each at most once.
#[derive(Default)]
pub struct Queue {
    /// It may still list those that have been removed.
    order: VecDeque<u32>,
    members: FxHashSet<u32>,
}

impl Debts {
    pub fn has_urgent(&self) -> bool {
        !self.nodes.is_empty() || !self.sources.is_empty() || !self.urgent.is_empty()
    }

    pub fn forget(&mut self, piece: u32) {
        self.urgent.remove(piece);
        self.deferred.remove(piece);
        self.unseen.remove(piece);
        self.moving.remove(&piece);
    }
}

impl Queue {
    pub fn push(&mut self, piece: u32) {
        if self.members.insert(piece) {
            self.order.push_back(piece);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        std::iter::from_fn(|| self.order.pop_front()).find(|piece| self.members.remove(piece))
    }

    pub fn remove(&mut self, piece: u32) {
        if !self.members.is_empty() && self.members.remove(&piece) && self.members.is_empty() {
            self.order.clear();
        }
    }

    pub fn has(&self, piece: u32) -> bool {
        self.members.contains(&piece)
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.members.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }
}
