//! A moment is a span in which no game code runs, so that no node can move.

use std::cell::Cell;

use glam::Vec3;

/// A node's position, read from the game at most once in a moment.
#[derive(Default)]
pub struct CachedPosition(Cell<(u64, Option<Vec3>)>);

impl CachedPosition {
    /// Moments count from 1.
    pub fn get(&self, moment: u64, read: impl FnOnce() -> Option<Vec3>) -> Option<Vec3> {
        if self.0.get().0 != moment {
            self.0.set((moment, read()));
        }
        self.0.get().1
    }
}
