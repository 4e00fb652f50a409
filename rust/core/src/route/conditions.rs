//! What the searches for the sounds of one turn have in common, however many ticks they are spread over.

use std::sync::Arc;

use crate::geometry::Door;

#[derive(Clone, Default)]
pub struct Conditions {
    /// As they stood when the turn began. None for as they stand now.
    pub(super) doors: Option<Arc<Vec<Door>>>,
    /// What the navigation server's queries have cost so far, in polygons.
    pub(super) server_work: usize,
    /// How many legs of its routes have been held against the physics server.
    pub scouted_legs: usize,
    /// A copy of the mesh that is a few ticks old will do, so no mesh is joined for these searches. And one wavefront
    /// serves all ears, where the server would take a query for each.
    pub is_hurried: bool,
}

impl Conditions {
    /// For the player's ear, whose routes are renewed anyway when the mesh arrives.
    pub fn hurried() -> Self {
        Self { is_hurried: true, ..Self::default() }
    }

    /// Puts the turn under the doors of `newer`, and keeps what it has spent.
    pub fn take_doors_of(&mut self, newer: Self) {
        self.doors = newer.doors;
    }
}
