//! `HammeriteAudioManager2D`.

use std::sync::Arc;

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use parking_lot::Mutex;

use super::hearing::HammeriteAudioHearing2D;
use super::manager_class::manager_class;
use super::mixer::HammeriteAudioMixer2D;
use crate::level::SolidCells;
use crate::support::units::{PIXELS_PER_METER, Units};

/// The values that `pixels_per_meter` and the sides of a cell can have.
const SIZES: std::ops::RangeInclusive<f32> = 0.1..=100_000.0;
const MAX_SOLID_CELLS: usize = 1 << 22;
/// No coordinate of a cell is further from 0, as in a `TileMapLayer`.
const FARTHEST_CELL: u32 = 32_767;

type Grid = Arc<Mutex<SolidCells>>;

manager_class! {
    /// Carries sound through one 2D level. Put one anywhere in it.
    ///
    /// It serves the whole `World2D` that it is in; of several there, the newest does. Tile maps, static bodies and
    /// navigation regions are found by themselves. A game that has none gives it its walls with `set_solid_cells`.
    struct HammeriteAudioManager2D: Node2D, INode2D, CanvasItemNotification {
        /// Positions are pixels, while ranges, losses and distances are metres. With tiles of about a pace, set it to
        /// the size of a tile.
        #[export(range = (1.0, 512.0, 0.1, or_greater, or_less, suffix = "px/m"))]
        #[var(set)]
        pixels_per_meter: f32 = PIXELS_PER_METER,
        grid: Grid = Grid::default(),
    }
    routes {}
    playback {}
    hearing = HammeriteAudioHearing2D, mixer = HammeriteAudioMixer2D, units = Units::pixels(PIXELS_PER_METER),
    flags = flags_2d_navigation, flags_2d_physics;
    impl {
        /// Makes these cells walls, in place of those that were given before. Each is `cell_size` pixels large, and the
        /// top left corner of the cell (0, 0) lies at the manager. It counts at once.
        #[func]
        fn set_solid_cells(&mut self, cells: List<Vector2i>, cell_size: Vector2) {
            if is_size("a side of cell_size", cell_size.x)
                && is_size("a side of cell_size", cell_size.y)
                && has_room_for(cells.0.len())
                && cells.0.iter_shared().all(is_cell)
            {
                let mut grid = self.grid.lock();
                grid.cell_size = cell_size;
                grid.replace(cells.0.iter_shared().collect());
            }
        }

        /// Builds or digs out one cell of the grid of `set_solid_cells`. It counts at once.
        #[func]
        fn set_cell_solid(&mut self, cell: Vector2i, solid: bool) {
            let mut grid = self.grid.lock();
            if grid.cell_size == Vector2::ZERO {
                return complain::error(
                    "set_cell_solid() does not know the size of a cell, and did nothing. Call set_solid_cells() first.",
                );
            }
            if is_cell(cell) && has_room_for(grid.len() + usize::from(solid)) {
                grid.set(cell, solid);
            }
        }

        /// Whether the cell is a wall in the grid of `set_solid_cells`.
        #[func]
        fn is_cell_solid(&self, cell: Vector2i) -> bool {
            self.grid.lock().has(cell)
        }

        #[func]
        fn set_pixels_per_meter(&mut self, pixels: f32) {
            if is_size("pixels_per_meter", pixels) {
                self.change(|this| this.pixels_per_meter = pixels);
            }
        }
    }
}

impl HammeriteAudioManager2D {
    fn units(&self) -> Units {
        Units::pixels(self.pixels_per_meter)
    }

    /// Nothing gets over a wall.
    fn climb(&self) -> f32 {
        0.0
    }

    fn room_acoustics(&self) -> Acoustics {
        Acoustics::default()
    }

    fn prepare_level(&self, level: &mut Level) {
        level.watch_solid_cells(self.grid.clone(), self.base().instance_id());
    }
}

fn is_size(what: &'static str, pixels: f32) -> bool {
    let (least, most) = SIZES.into_inner();
    let is_valid = SIZES.contains(&pixels);
    if !is_valid {
        complain::error_about(
            what,
            format!("{what} was out of range, and is refused. Give a number from {least} to {most}."),
        );
    }
    is_valid
}

fn is_cell(cell: Vector2i) -> bool {
    let is_valid = cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= FARTHEST_CELL;
    if !is_valid {
        complain::error(format!(
            "a solid cell was over {FARTHEST_CELL} cells from the manager, and the call is refused. Give cells, not pixels."
        ));
    }
    is_valid
}

fn has_room_for(count: usize) -> bool {
    if count > MAX_SOLID_CELLS {
        complain::error(format!(
            "a grid was given over {MAX_SOLID_CELLS} solid cells, and the call is refused. Leave out those deep in the rock."
        ));
    }
    count <= MAX_SOLID_CELLS
}
