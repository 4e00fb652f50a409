//! Finds the solid cells whose place a portal takes. A whole tile is too thick to count as the portal's door.

use glam::{Affine3A, Vec2, Vec3Swizzles};
use godot::prelude::*;
use hammerite_core::geometry::{Bounds, DOOR_DEPTH, Frame};
use smallvec::SmallVec;

use super::tile_kinds::in_plane;
use crate::level::colliders::Context;
use crate::support::convert::inverse_of;

/// A portal closes up to a wall that is so many metres from its end.
const MAX_GAP: f32 = 0.7;
/// The cells under a portal are looked for at so many points on each side of its middle.
const SAMPLES: i32 = 8;
/// In metres. A portal that ends at the very middle of a cell leaves that cell alone.
const ROUNDING: f32 = 0.01;

/// A tile map's layer, or a script's grid. Points are in its own units.
pub trait CellGrid {
    fn cell_at(&self, point: Vec2) -> Vector2i;
    fn middle_of(&self, cell: Vector2i) -> Vec2;
    fn is_solid_at(&mut self, point: Vec2) -> bool;
}

/// Those in `bounds`, which are in the grid's own units, in a fixed order.
pub fn door_cells(grid: &mut impl CellGrid, bounds: Bounds, context: &Context) -> Vec<Vector2i> {
    let Context { obstacles, pose, .. } = *context;
    if obstacles.frames().len() == 0 || bounds.is_empty() {
        return Vec::new();
    }
    let portals = obstacles.portals_near(bounds.moved(&pose)).into_iter().filter(|&it| !obstacles.is_border(it));
    let mut cells: Vec<_> = portals.flat_map(|portal| cells_under(obstacles.frame(portal), grid, pose)).collect();
    cells.retain(|&cell| bounds.contains(in_plane(grid.middle_of(cell))));
    cells.sort_unstable();
    cells
}

/// None where sound would get past the portal without them.
fn cells_under(portal: &Frame, grid: &mut impl CellGrid, pose: Affine3A) -> SmallVec<[Vector2i; 2]> {
    let (half_width, mut cells) = (portal.half_size.x, SmallVec::new());
    let Some(to_grid) = inverse_of(pose) else { return cells };
    let at =
        |along: f32, depth: f32| to_grid.transform_point3(portal.at(Vec2::X * along) + portal.normal() * depth).xz();
    let is_in_thick_wall = at(0.0, 0.0).is_finite()
        && grid.is_solid_at(at(ROUNDING, 0.0))
        && [DOOR_DEPTH, -DOOR_DEPTH].into_iter().any(|depth| grid.is_solid_at(at(ROUNDING, depth)));
    if !is_in_thick_wall {
        return cells;
    }
    // A wide portal in an open doorway reaches into the jambs, so the middle of a cell has to be under it.
    let own = grid.cell_at(at(ROUNDING, 0.0));
    cells.push(own);
    let middle_of = |grid: &dyn CellGrid, cell| pose.transform_point3(in_plane(grid.middle_of(cell)));
    for sample in -SAMPLES..=SAMPLES {
        let cell = grid.cell_at(at(half_width * sample as f32 / SAMPLES as f32, 0.0));
        if !cells.contains(&cell) && portal.local(middle_of(grid, cell)).x.abs() < half_width - ROUNDING {
            cells.push(cell);
        }
    }
    let is_too_narrow =
        [1.0, -1.0].into_iter().any(|side| cells.contains(&grid.cell_at(at(side * (half_width + MAX_GAP), 0.0))));
    let mut is_wall_beyond = |side: f32| {
        let depths = (1..=8 * SAMPLES).map(|step| side * step as f32 * DOOR_DEPTH / 2.0);
        let beyond = depths.map(|depth| at(ROUNDING, depth)).find(|&point| grid.cell_at(point) != own);
        beyond.is_none_or(|point| grid.is_solid_at(point))
    };
    let lies_across_its_wall = is_wall_beyond(1.0) && is_wall_beyond(-1.0);
    if is_too_narrow || lies_across_its_wall {
        cells.clear();
    }
    cells
}
