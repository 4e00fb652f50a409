//! The grid of solid cells that a script has given the manager.

use std::sync::Arc;

use glam::{Affine3A, Vec2};
use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk::{Chunk, Contents, cells_of, chunk_of};
use crate::level::colliders::Target;
use crate::support::convert::lift_transform;

/// The manager keeps it, also while it is out of the tree.
#[derive(Default)]
pub struct SolidCells {
    cells: FxHashSet<Vector2i>,
    /// The chunks that the level has yet to read.
    changed: FxHashSet<Vector2i>,
    /// In pixels.
    pub cell_size: Vector2,
}

/// The level's copy.
pub struct SolidCellCopy {
    grid: Arc<Mutex<SolidCells>>,
    /// The grid is laid out in its space. `explain` names it, and its metadata counts.
    manager: InstanceId,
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
    pub fn new(grid: Arc<Mutex<SolidCells>>, manager: InstanceId) -> Self {
        Self { grid, manager, chunks: FxHashMap::default(), pose: None }
    }

    pub fn follow(&mut self, target: &mut Target) {
        let grid = &mut *self.grid.lock();
        if grid.cells.is_empty() && grid.changed.is_empty() {
            return;
        }
        let Ok(manager) = Gd::<Node2D>::try_from_instance_id(self.manager) else { return };
        let in_world = lift_transform(manager.get_global_transform().scaled_local(grid.cell_size));
        let pose = target.space.follow_pose(in_world, self.pose);
        if self.pose.replace(pose) != Some(pose) {
            grid.changed.extend(grid.cells.iter().copied().map(chunk_of));
        }
        for chunk in grid.changed.drain() {
            let mut contents = Contents::default();
            for cell in cells_of(chunk).filter(|cell| grid.cells.contains(cell)) {
                let corner = Vec2::new(cell.x as f32, cell.y as f32);
                contents.add_rectangle([corner, corner + 1.0]);
            }
            self.chunks.entry(chunk).or_default().fill(contents, pose, self.manager.to_i64() as u64, target.router);
        }
    }
}
