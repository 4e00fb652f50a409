//! The grid of solid cells that a script has given the manager.

use glam::{Affine3A, Vec2};
use godot::prelude::*;
use hammerite_core::route::Router;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk::{Chunk, Contents, cells_of, chunk_of};

/// The manager keeps it, also while it is out of the tree.
#[derive(Default)]
pub struct SolidCells {
    cells: FxHashSet<Vector2i>,
    /// The chunks that the level has yet to read.
    changed: FxHashSet<Vector2i>,
    /// In pixels: the corner of the cell (0, 0) in the world, and the size of a cell.
    pub origin: Vector2,
    pub cell_size: Vector2,
}

/// The level's copy.
#[derive(Default)]
pub struct SolidCellCopy {
    chunks: FxHashMap<Vector2i, Chunk>,
    pose: Option<Affine3A>,
}

impl SolidCells {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn has(&self, cell: Vector2i) -> bool {
        self.cells.contains(&cell)
    }

    pub fn set(&mut self, cell: Vector2i, is_solid: bool) {
        if if is_solid { self.cells.insert(cell) } else { self.cells.remove(&cell) } {
            self.changed.insert(chunk_of(cell));
        }
    }

    pub fn replace(&mut self, cells: FxHashSet<Vector2i>) {
        self.changed.extend(cells.symmetric_difference(&self.cells).copied().map(chunk_of));
        self.cells = cells;
    }
}

impl SolidCellCopy {
    /// `pose` takes a cell's number to the level's metres.
    pub fn follow(&mut self, grid: &mut SolidCells, pose: Affine3A, owner: u64, router: &mut Router) {
        if self.pose.replace(pose) != Some(pose) {
            grid.changed.extend(grid.cells.iter().copied().map(chunk_of));
        }
        for chunk in grid.changed.drain() {
            let mut contents = Contents::default();
            for cell in cells_of(chunk).filter(|cell| grid.cells.contains(cell)) {
                let corner = Vec2::new(cell.x as f32, cell.y as f32);
                contents.add_rectangle([corner, corner + 1.0]);
            }
            self.chunks.entry(chunk).or_default().fill(contents, pose, owner, router);
        }
    }
}
