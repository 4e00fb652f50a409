//! The rigid bodies that are not in the copy. Nothing tells when one is frozen, so they take turns at a look.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::rounds::RoundRobin;
use crate::level::colliders::BodyNode;

const BODIES_PER_FRAME: usize = 32;

#[derive(Default)]
pub struct Thawed {
    bodies: FxHashMap<InstanceId, BodyNode>,
    /// It may still list those that have gone.
    round: RoundRobin<InstanceId>,
}

impl Thawed {
    /// Does nothing for a body that cannot be frozen.
    pub fn add(&mut self, id: InstanceId, body: BodyNode) {
        if body.is_frozen().is_some() && self.bodies.insert(id, body).is_none() {
            self.round.items.push(id);
        }
    }

    pub fn remove(&mut self, id: InstanceId) {
        self.bodies.remove(&id);
    }

    /// Once in a frame.
    pub fn find_frozen(&mut self) -> Vec<InstanceId> {
        if self.round.items.len() > 2 * self.bodies.len() {
            self.round.items = self.bodies.keys().copied().collect();
        }
        self.round.start_lap(BODIES_PER_FRAME);
        let mut frozen = Vec::new();
        while let Some(id) = self.round.next_turn() {
            self.round.charge(1);
            frozen.extend(self.bodies.get(&id).filter(|body| body.is_frozen() == Some(true)).map(|_| id));
        }
        frozen
    }
}
