//! The grid of solid cells that a script has given the manager.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec3, Vec2, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::block::{Block, SIDE, unit_square};
use super::door_cells::{CellGrid, door_cells};
use crate::level::colliders::flat_shapes::rectangle_between;
use crate::level::colliders::{Contents, Context, Glance, Look, LossyCell, PieceKey, ShapeCopy, Source};
use crate::support::convert::lift_transform;

/// The manager keeps it, also while it is out of the tree.
#[derive(Default)]
pub struct SolidCells {
    cells: FxHashSet<Vector2i>,
    /// In metres. A cell that has one lets sound through, whether or not it is solid.
    losses: FxHashMap<Vector2i, f32>,
    /// The blocks that the level has yet to read.
    changed: FxHashSet<IVec3>,
    /// In pixels.
    pub cell_size: Vector2,
}

/// The grid as a source, with a piece for each block. A cell is one unit wide.
pub struct SolidCellSource {
    grid: Arc<Mutex<SolidCells>>,
    /// The grid is laid out in its space.
    manager: InstanceId,
    square: Rc<ShapeCopy>,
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
            self.changed.insert(block_of(cell));
        }
    }

    pub fn loss(&self, cell: Vector2i) -> f32 {
        self.losses.get(&cell).copied().unwrap_or(0.0)
    }

    pub fn set_loss(&mut self, cell: Vector2i, loss: f32) {
        let before = if loss > 0.0 { self.losses.insert(cell, loss) } else { self.losses.remove(&cell) };
        if before.unwrap_or(0.0) != loss {
            self.changed.insert(block_of(cell));
        }
    }

    pub fn replace(&mut self, cells: FxHashSet<Vector2i>) {
        self.changed.extend(self.losses.drain().map(|(cell, _)| block_of(cell)));
        self.changed.extend(cells.symmetric_difference(&self.cells).copied().map(block_of));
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

impl SolidCellSource {
    pub fn new(grid: Arc<Mutex<SolidCells>>, manager: InstanceId) -> Self {
        {
            let SolidCells { cells, losses, changed, .. } = &mut *grid.lock();
            changed.extend(cells.iter().chain(losses.keys()).copied().map(block_of));
        }
        Self { grid, manager, square: unit_square() }
    }

    /// Those of a block that no portal has taken, row by row, each with the bits of its loss. None if the block is empty.
    fn cells_in(&self, piece: PieceKey, context: &Context) -> Option<Vec<(Vector2i, u32)>> {
        let (PieceKey::Block(block), grid) = (piece, &mut *self.grid.lock()) else { return None };
        let all = (0..SIDE * SIDE).map(|at| Vector2i::new(block.x * SIDE + at % SIDE, block.z * SIDE + at / SIDE));
        let filled =
            all.map(|cell| (cell, grid.loss(cell).to_bits())).filter(|&(cell, loss)| loss != 0 || grid.has(cell));
        let mut cells = Some(Vec::from_iter(filled)).filter(|cells| !cells.is_empty())?;
        let taken = door_cells(grid, self.room_of(piece), context);
        cells.retain(|(cell, _)| !taken.contains(cell));
        Some(cells)
    }
}

impl Source for SolidCellSource {
    fn pose(&self) -> Option<Transform3D> {
        let manager = Gd::<Node2D>::try_from_instance_id(self.manager).ok()?;
        Some(lift_transform(manager.get_global_transform().scaled_local(self.grid.lock().cell_size)))
    }

    fn glance(&mut self, _: &mut Context) -> Option<Glance> {
        let (pose, mut changed) = (self.pose()?, Vec::from_iter(self.grid.lock().changed.drain()));
        changed.sort_unstable_by_key(IVec3::to_array);
        Some(Glance { pose, news: changed.into_iter().map(PieceKey::Block).collect(), is_all_news: false, cost: 1 })
    }

    fn look_at(&mut self, piece: PieceKey, context: &mut Context) -> Option<Look> {
        Some(Look { fingerprint: FxBuildHasher.hash_one(self.cells_in(piece, context)?), cost: 1 })
    }

    fn read(&mut self, piece: PieceKey, context: &mut Context) -> Contents {
        let mut block = Block::default();
        for (cell, loss) in self.cells_in(piece, context).unwrap_or_default() {
            let (corner, loss) = (Vec2::new(cell.x as f32, cell.y as f32), f32::from_bits(loss));
            if loss > 0.0 {
                block.lossy.push(LossyCell { outline: rectangle_between(corner, corner + 1.0), loss, has_posts: true });
            } else {
                block.add_rectangle([corner, corner + 1.0]);
            }
        }
        block.into_contents(&self.square)
    }

    fn has_cells(&self) -> bool {
        true
    }

    fn room_of(&self, piece: PieceKey) -> Bounds {
        let PieceKey::Block(block) = piece else { return Bounds::EMPTY };
        let corner = (block * SIDE).as_vec3();
        Bounds::of([corner.with_y(-1.0), (corner + Vec3::splat(SIDE as f32)).with_y(1.0)])
    }
}

fn block_of(cell: Vector2i) -> IVec3 {
    IVec3::new(cell.x.div_euclid(SIDE), 0, cell.y.div_euclid(SIDE))
}
