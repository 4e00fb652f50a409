//! Finds the openings by which sound gets from a block's cells to those that they touch.

use glam::{I8Vec3, IVec3};

use super::cells::{Cell, Cells};
use super::skyline::{Brinks, Relief};
use super::voxels::{SIDE, Voxels};

/// What passing an opening means, besides its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Passage {
    Level,
    /// Onto a brink.
    Up,
    /// From a brink.
    Down,
    /// Through one or more portals.
    Portal,
}

/// One side of an opening. Its twin on the other side has the same two voxels the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opening {
    pub cell: u16,
    /// The voxel in the cell, and the one beyond the opening, both from the block's corner.
    pub inside: I8Vec3,
    pub beyond: I8Vec3,
    pub passage: Passage,
}

/// A block's cells, and the brinks of its stack.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub cells: &'a Cells,
    pub brinks: Option<&'a Brinks>,
}

/// Where a cell touches another in the positive direction of an axis.
struct Contact {
    cells: [usize; 2],
    /// In the first cell.
    voxel: IVec3,
    passage: Passage,
}

/// The openings between `own` and the block beside it, which lies a `step` away. With no step, those within `own`.
pub fn between(own: Side, other: Side, axis: usize, step: i32, openings: &mut Vec<Opening>) {
    let along = IVec3::AXES[axis];
    let [low, high] = if step < 0 { [other, own] } else { [own, other] };
    let mut add = |cell: usize, inside: IVec3, beyond: IVec3, passage| {
        openings.push(Opening { cell: cell as u16, inside: inside.as_i8vec3(), beyond: beyond.as_i8vec3(), passage });
    };
    for Contact { cells, voxel, passage } in contacts(low, high, axis, step == 0) {
        if step >= 0 {
            add(cells[0], voxel, voxel + along, passage);
        }
        if step <= 0 {
            let voxel = voxel + along * step * SIDE;
            let back = match passage {
                Passage::Up => Passage::Down,
                Passage::Down => Passage::Up,
                same => same,
            };
            add(cells[1], voxel + along, voxel, back);
        }
    }
}

/// Both blocks get the same ones, whichever of them asks.
fn contacts(low: Side, high: Side, axis: usize, is_one_block: bool) -> Vec<Contact> {
    let moved_back = |voxels: &Voxels| if is_one_block { voxels.before(axis) } else { voxels.before_block(axis) };
    let drops = |side: Side, cell: &Cell, is_backward: bool| {
        let brinks = side.brinks.filter(|_| cell.relief != Relief::Plain && axis != 1)?;
        Some(Voxels([brinks.drops[axis + usize::from(is_backward)]; 16]))
    };
    let mut contacts = Vec::new();
    for (second, to) in high.cells.0.iter().enumerate() {
        let before = moved_back(&to.voxels);
        for (first, from) in low.cells.0.iter().enumerate().filter(|&(first, _)| !is_one_block || first != second) {
            let mut level = from.voxels.and(&before);
            if level.is_empty() {
                continue;
            }
            let mut add = |touching: &Voxels, passage| {
                if let Some(voxel) = touching.most_central() {
                    contacts.push(Contact { cells: [first, second], voxel, passage });
                }
            };
            if (from.relief == Relief::Ridge) != (to.relief == Relief::Ridge) {
                add(&level, if to.relief == Relief::Ridge { Passage::Up } else { Passage::Down });
                continue;
            }
            let up = drops(high, to, true).map(|drops| moved_back(&drops));
            for (columns, passage) in [(drops(low, from, false), Passage::Down), (up, Passage::Up)] {
                if let Some(columns) = columns {
                    add(&level.and(&columns), passage);
                    level = level.without(&columns);
                }
            }
            add(&level, Passage::Level);
        }
    }
    contacts
}
