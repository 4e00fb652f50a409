//! How a sound or an ear gets into the cells. It is often so near to a surface that its own voxel is solid.

use std::sync::{Arc, LazyLock};

use glam::{IVec3, Vec3};
use smallvec::SmallVec;

use super::cells::Cells;
use super::graph::Graph;
use super::grid::Grid;
use super::paths::{PathsFrom, Turns, UNITS_PER_VOXEL};
use super::slot;
use super::voxels::{SIDE, split};
use super::width::is_wide;
use crate::geometry::length_of;

/// How many voxels away an end looks for air.
const MAX_STEPS: i32 = 12;
/// A cell with fewer voxels may be a pocket behind furniture, so an end in one looks further.
const ROOMY: u32 = 200;
/// From the mouth of a slot, it looks at so many of the nearest voxels, which are those up to two steps away.
const ROUND_A_MOUTH: usize = 33;

/// To the voxels round one, the nearest first.
static OFFSETS: LazyLock<Vec<IVec3>> = LazyLock::new(|| {
    let cube = |side: i32| {
        (0..side.pow(3)).map(move |at| IVec3::new(at % side, at / side % side, at / side / side) - side / 2)
    };
    let spokes =
        (3..=MAX_STEPS).flat_map(|steps| cube(3).filter(|&step| step != IVec3::ZERO).map(move |step| step * steps));
    let mut offsets: Vec<IVec3> = cube(5).chain(spokes).collect();
    offsets.sort_by_key(|offset| (offset.length_squared(), -offset.y));
    offsets
});

pub struct Entry {
    pub point: Vec3,
    /// The voxel that `point` is in.
    pub voxel: IVec3,
    /// The voxel that its footholds lie round: its own, or the nearest in the level's extent.
    pub start: IVec3,
    /// Each in another cell. None for a point that is shut in.
    pub footholds: SmallVec<[Foothold; 1]>,
}

/// A free voxel in plain sight of an end, or of the mouth of the slot that it is in.
pub struct Foothold {
    pub voxel: IVec3,
    pub block: IVec3,
    pub cell: usize,
    /// For an end in a slot: where the way to the voxel leaves that.
    mouth: Option<Vec3>,
    cells: Arc<Cells>,
    /// From the end to the voxel, in units.
    length: u32,
    paths: PathsFrom,
}

impl Entry {
    pub fn new(point: Vec3, graph: &mut Graph) -> Self {
        let Graph { grid, extent, .. } = graph;
        let (voxel, obstacles) = (grid.voxel_at(point), grid.obstacles);
        // Outside the level's extent there is nothing in the way of getting to it.
        let start = voxel.clamp(extent[0] * SIDE, extent[1] * SIDE + (SIDE - 1));
        let mut entry = Self { point, voxel, start, footholds: SmallVec::new() };
        // An end that has air of its own does not leave it by a crack.
        let is_in_reach = |entry: &Self, near: IVec3, middle: Vec3, size: f32| {
            (near == voxel || obstacles.is_empty_between(point, middle))
                && (entry.footholds.is_empty() || is_wide(point, middle, size, obstacles))
        };
        if OFFSETS.iter().any(|&offset| entry.step_to(start + offset, None, grid, is_in_reach))
            || grid.cell_at(start).is_some()
        {
            return entry;
        }
        for mouth in slot::points_along(point, grid.voxel(), obstacles) {
            let is_in_sight = |_: &Self, _, middle, _| obstacles.is_empty_between(mouth, middle);
            let mut near = OFFSETS[..ROUND_A_MOUTH].iter();
            if near.any(|&offset| entry.step_to(grid.voxel_at(mouth) + offset, Some(mouth), grid, is_in_sight)) {
                break;
            }
        }
        entry
    }

    /// Where the way to the foothold at `voxel` leaves a slot, if it does.
    pub fn mouth_toward(&self, voxel: IVec3) -> Option<Vec3> {
        self.footholds.iter().find(|foothold| foothold.voxel == voxel)?.mouth
    }

    /// Makes the voxel a foothold if it is free, in a new cell and in reach. Returns whether that cell is roomy.
    /// `is_in_reach` gets the voxel with its middle and its size.
    fn step_to(
        &mut self,
        voxel: IVec3,
        mouth: Option<Vec3>,
        grid: &mut Grid,
        is_in_reach: impl Fn(&Self, IVec3, Vec3, f32) -> bool,
    ) -> bool {
        let Some(cell) = grid.cell_at(voxel) else { return false };
        let ((block, local), middle) = (split(voxel), grid.middle_of(voxel));
        let is_new = self.footholds.iter().all(|other| (other.block, other.cell) != (block, cell));
        if !is_new || !is_in_reach(self, voxel, middle, grid.voxel()) {
            return false;
        }
        let cells = grid.cells(block);
        let is_roomy = cells.0[cell].voxels.count() >= ROOMY;
        let metres = length_of(&[self.point, mouth.unwrap_or(self.point), middle]);
        let length = (metres / grid.voxel() * UNITS_PER_VOXEL) as u32;
        self.footholds.push(Foothold { voxel, block, cell, mouth, cells, length, paths: PathsFrom::new(local) });
        is_roomy
    }
}

impl Foothold {
    /// From the end to a voxel of the foothold's cell, given within its block: the length in units, and the turns.
    pub fn path_to(&mut self, voxel: IVec3) -> (u32, Turns) {
        let (length, turns) = self.paths.to(&self.cells.0[self.cell].voxels, voxel);
        (length.saturating_add(self.length), turns)
    }

    /// The same to another end in the same cell. It is one path, whichever of the two asks.
    pub fn path_to_other(&mut self, other: &mut Self) -> (u32, Turns) {
        if self.voxel.to_array() > other.voxel.to_array() {
            let (length, turns) = other.path_to_other(self);
            return (length, turns.into_iter().rev().collect());
        }
        let (length, turns) = self.path_to(split(other.voxel).1);
        (length.saturating_add(other.length), turns)
    }
}
