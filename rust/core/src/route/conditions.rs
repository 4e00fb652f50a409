//! What the searches for the sounds of one turn have in common, however many ticks they are spread over.

use std::sync::Arc;

use crate::geometry::Door;

#[derive(Clone, Default)]
pub struct Conditions {
    /// As they stood when the turn began. None for as they stand now.
    pub(super) doors: Option<Arc<Vec<Door>>>,
    /// For how many ears a path of the navigation server has been considered, and for how many it was asked.
    pub(super) considered_ears: usize,
    pub(super) server_queries: usize,
    /// None until the server has been asked for the size of its map.
    pub(super) max_server_queries: Option<usize>,
    /// How many legs of its routes have been held against the physics server.
    pub scouted_legs: usize,
    /// The routes are for the player's ear. They come in every tick, so they take as little of the main thread as they can.
    pub is_playback: bool,
}

impl Conditions {
    pub fn of_playback() -> Self {
        Self { is_playback: true, ..Self::default() }
    }

    /// Puts the turn under the doors of `newer`, and keeps what it has spent.
    pub fn take_doors_of(&mut self, newer: Self) {
        self.doors = newer.doors;
    }
}
