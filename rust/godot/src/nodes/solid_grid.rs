//! The walls that a script gives a 2D manager as cells, and the checks on them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use godot::prelude::*;
use parking_lot::Mutex;

use crate::level::SolidCells;
use crate::support::{arguments, complain};

/// The values that `pixels_per_meter` and the sides of a cell can have.
const SIZES: RangeInclusive<f32> = 0.1..=100_000.0;
const MAX_SOLID_CELLS: usize = 1 << 22;
/// No coordinate of a cell is further from 0, as in a `TileMapLayer`.
const FARTHEST_CELL: u32 = 32_767;

pub struct SolidGrid {
    cells: Arc<Mutex<SolidCells>>,
    /// For messages.
    manager: InstanceId,
}

impl SolidGrid {
    pub fn new(manager: InstanceId) -> Self {
        Self { cells: Arc::default(), manager }
    }

    /// For the level, which follows them.
    pub fn cells(&self) -> Arc<Mutex<SolidCells>> {
        self.cells.clone()
    }

    pub fn replace(&self, cells: &Array<Vector2i>, cell_size: Vector2) {
        if is_size(self.manager, "a side of cell_size", cell_size.x)
            && is_size(self.manager, "a side of cell_size", cell_size.y)
            && has_room_for(self.manager, cells.len())
            && cells.iter_shared().all(|cell| is_cell(self.manager, cell))
        {
            let mut grid = self.cells.lock();
            grid.cell_size = cell_size;
            grid.replace(cells.iter_shared().collect());
        }
    }

    pub fn set(&self, cell: Vector2i, solid: bool) {
        let mut grid = self.cells.lock();
        if has_cell_size(self.manager, &grid, "set_cell_solid()")
            && is_cell(self.manager, cell)
            && has_room_for(self.manager, grid.len() + usize::from(solid))
        {
            grid.set(cell, solid);
        }
    }

    pub fn set_loss(&self, cell: Vector2i, loss: f64) {
        let mut grid = self.cells.lock();
        if has_cell_size(self.manager, &grid, "set_cell_loss()")
            && arguments::is_up_to(self.manager, "the meters of set_cell_loss()", loss, f64::INFINITY)
            && is_cell(self.manager, cell)
            && has_room_for(self.manager, grid.len() + usize::from(loss > 0.0))
        {
            grid.set_loss(cell, loss as f32);
        }
    }

    pub fn loss(&self, cell: Vector2i) -> f32 {
        self.cells.lock().loss(cell)
    }

    pub fn has(&self, cell: Vector2i) -> bool {
        self.cells.lock().has(cell)
    }
}

/// Whether a length in pixels can be used. If not, says so of `what`.
pub fn is_size(manager: InstanceId, what: &'static str, pixels: f32) -> bool {
    let (least, most) = SIZES.into_inner();
    let is_valid = SIZES.contains(&pixels);
    if !is_valid {
        complain::error_about(
            manager,
            what,
            format!("{what} was out of range, and is refused. Give a number from {least} to {most}."),
        );
    }
    is_valid
}

fn has_cell_size(manager: InstanceId, grid: &SolidCells, method: &str) -> bool {
    let is_known = grid.cell_size != Vector2::ZERO;
    if !is_known {
        complain::error_of(
            manager,
            format!("{method} does not know the size of a cell, and did nothing. Call set_solid_cells() first."),
        );
    }
    is_known
}

fn is_cell(manager: InstanceId, cell: Vector2i) -> bool {
    let is_valid = cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= FARTHEST_CELL;
    if !is_valid {
        complain::error_of(
            manager,
            format!(
                "a solid cell was over {FARTHEST_CELL} cells from the manager, and the call is refused. Give cells, not pixels."
            ),
        );
    }
    is_valid
}

fn has_room_for(manager: InstanceId, count: usize) -> bool {
    if count > MAX_SOLID_CELLS {
        complain::error_of(
            manager,
            format!(
                "a grid was given over {MAX_SOLID_CELLS} solid cells, and the call is refused. Leave out those deep in the rock."
            ),
        );
    }
    count <= MAX_SOLID_CELLS
}
