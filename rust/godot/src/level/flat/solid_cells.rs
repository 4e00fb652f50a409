//! The grid of solid cells that a script has given the manager.

use std::sync::Arc;

use glam::{Affine3A, Vec2};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk::{Chunk, Contents, cells_of, chunk_of};
use super::door_cells::{CellGrid, door_cells};
use super::lossy::LossyCell;
use crate::level::colliders::Target;
use crate::level::colliders::flat_shapes::rectangle_between;
use crate::support::convert::lift_transform;

/// The manager keeps it, also while it is out of the tree.
#[derive(Default)]
pub struct SolidCells {
    cells: FxHashSet<Vector2i>,
    /// In metres. A cell that has one lets sound through, whether or not it is solid.
    losses: FxHashMap<Vector2i, f32>,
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
    /// Those whose place a portal has taken, and the obstacles' count of changes when they were found.
    door_cells: FxHashSet<Vector2i>,
    portal_changes: u64,
}

impl SolidCells {
    pub fn len(&self) -> usize {
        self.cells.len() + self.losses.len()
    }

    pub fn has(&self, cell: Vector2i) -> bool {
        self.cells.contains(&cell)
    }

    pub fn set(&mut self, cell: Vector2i, is_solid: bool) {
        self.set_loss(cell, 0.0);
        if if is_solid { self.cells.insert(cell) } else { self.cells.remove(&cell) } {
            self.changed.insert(chunk_of(cell));
        }
    }

    pub fn loss(&self, cell: Vector2i) -> f32 {
        self.losses.get(&cell).copied().unwrap_or(0.0)
    }

    pub fn set_loss(&mut self, cell: Vector2i, loss: f32) {
        let before = if loss > 0.0 { self.losses.insert(cell, loss) } else { self.losses.remove(&cell) };
        if before.unwrap_or(0.0) != loss {
            self.changed.insert(chunk_of(cell));
        }
    }

    pub fn replace(&mut self, cells: FxHashSet<Vector2i>) {
        self.changed.extend(self.losses.drain().map(|(cell, _)| chunk_of(cell)));
        self.changed.extend(cells.symmetric_difference(&self.cells).copied().map(chunk_of));
        self.cells = cells;
    }
}

/// A cell is one unit wide.
impl CellGrid for SolidCells {
    fn cell_at(&self, point: Vec2) -> Vector2i {
        Vector2i::new(point.x.floor() as i32, point.y.floor() as i32)
    }

    fn middle_of(&self, cell: Vector2i) -> Vec2 {
        Vec2::new(cell.x as f32, cell.y as f32) + 0.5
    }

    fn is_solid_at(&mut self, point: Vec2) -> bool {
        let cell = self.cell_at(point);
        self.has(cell) || self.losses.contains_key(&cell)
    }
}

impl SolidCellCopy {
    pub fn new(grid: Arc<Mutex<SolidCells>>, manager: InstanceId) -> Self {
        Self {
            grid,
            manager,
            chunks: FxHashMap::default(),
            pose: None,
            door_cells: FxHashSet::default(),
            portal_changes: 0,
        }
    }

    pub fn follow(&mut self, target: &mut Target) {
        let grid = &mut *self.grid.lock();
        if grid.len() == 0 && grid.changed.is_empty() {
            return;
        }
        let Ok(manager) = Gd::<Node2D>::try_from_instance_id(self.manager) else { return };
        let in_world = lift_transform(manager.get_global_transform().scaled_local(grid.cell_size));
        let pose = target.space.follow_pose(in_world, self.pose);
        if self.pose.replace(pose) != Some(pose) {
            grid.changed.extend(grid.cells.iter().chain(grid.losses.keys()).copied().map(chunk_of));
        }
        let obstacles = target.router.obstacles();
        let has_other_portals =
            std::mem::replace(&mut self.portal_changes, obstacles.portal_changes) != self.portal_changes;
        if has_other_portals || !grid.changed.is_empty() {
            let now = door_cells(grid, pose, Bounds::EVERYWHERE, obstacles);
            grid.changed.extend(now.symmetric_difference(&self.door_cells).copied().map(chunk_of));
            self.door_cells = now;
        }
        for chunk in std::mem::take(&mut grid.changed) {
            let mut contents = Contents::default();
            for cell in cells_of(chunk).filter(|cell| !self.door_cells.contains(cell)) {
                let corner = Vec2::new(cell.x as f32, cell.y as f32);
                if let Some(&loss) = grid.losses.get(&cell) {
                    contents.lossy.push(LossyCell { outline: rectangle_between(corner, corner + 1.0), loss });
                } else if grid.has(cell) {
                    contents.add_rectangle([corner, corner + 1.0]);
                }
            }
            self.chunks.entry(chunk).or_default().fill(contents, pose, self.manager.to_i64() as u64, target.router);
        }
    }
}
