//! Finds the openings by which sound gets from a block's cells to those that they touch.

use glam::{I16Vec3, IVec3};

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
    /// The number of its cell in its cube.
    pub cell: u32,
    /// The voxel in the cell, and the one beyond the opening, both from the cube's corner.
    pub inside: I16Vec3,
    pub beyond: I16Vec3,
    pub passage: Passage,
    /// Whether the next larger cube may keep it. Those that are not are passed only near the ends of a way.
    pub is_main: bool,
    /// Only in a block.
    pub outline: Outline,
}

/// Where the voxels of an opening reach the edges of its block's face, with no drop there. Both of its sides have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outline {
    /// Of the cells on the lower and on the higher side.
    pub reliefs: [Relief; 2],
    /// For each of the face's two axes: a bit for each voxel along the edge at its start, and along that at its end.
    pub edges: [[u16; 2]; 2],
}

impl Opening {
    pub fn new(cell: usize, inside: IVec3, beyond: IVec3, passage: Passage) -> Self {
        let [inside, beyond] = [inside, beyond].map(|voxel| voxel.as_i16vec3());
        let outline = Outline { reliefs: [Relief::Plain; 2], edges: [[0; 2]; 2] };
        Self { cell: cell as u32, inside, beyond, passage, is_main: true, outline }
    }

    pub fn is_steep(&self) -> bool {
        matches!(self.passage, Passage::Up | Passage::Down)
    }

    /// As a cube has it whose corner lies `offset` before that of its own.
    pub fn moved(self, offset: I16Vec3) -> Self {
        Self { inside: self.inside + offset, beyond: self.beyond + offset, ..self }
    }
}

/// The two axes of a face that lies across `axis`.
pub fn axes_across(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

/// A block's cells, and the brinks of its stack.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub cells: &'a Cells,
    pub brinks: Option<&'a Brinks>,
}

impl Side<'_> {
    /// The voxels from which a step along `axis` leads down, as far as they are the cell's.
    fn drops(&self, cell: &Cell, axis: usize, is_backward: bool) -> Option<Voxels> {
        let brinks = self.brinks.filter(|_| cell.relief != Relief::Plain && axis != 1)?;
        Some(Voxels([brinks.drops[axis + usize::from(is_backward)]; 16]))
    }
}

/// Where a cell touches another in the positive direction of an axis.
struct Contact {
    cells: [usize; 2],
    /// In the first cell.
    voxel: IVec3,
    passage: Passage,
    outline: Outline,
}

/// The openings between `own` and the block beside it, which lies a `step` away. With no step, those within `own`.
pub fn between(own: Side, other: Side, axis: usize, step: i32, openings: &mut Vec<Opening>) {
    let along = IVec3::AXES[axis];
    let [low, high] = if step < 0 { [other, own] } else { [own, other] };
    for Contact { cells, voxel, passage, outline } in contacts(low, high, axis, step == 0) {
        let mut add = |cell, inside, beyond, passage| {
            openings.push(Opening { outline, ..Opening::new(cell, inside, beyond, passage) });
        };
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
                    let outline =
                        Outline { reliefs: [from.relief, to.relief], edges: edges_of(touching, axis, low, from) };
                    contacts.push(Contact { cells: [first, second], voxel, passage, outline });
                }
            };
            if (from.relief == Relief::Ridge) != (to.relief == Relief::Ridge) {
                add(&level, if to.relief == Relief::Ridge { Passage::Up } else { Passage::Down });
                continue;
            }
            let up = high.drops(to, axis, true).map(|drops| moved_back(&drops));
            for (columns, passage) in [(low.drops(from, axis, false), Passage::Down), (up, Passage::Up)] {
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

/// See [`Outline::edges`]. `touching` is of the cell, and lies in the last slice across `axis`.
fn edges_of(touching: &Voxels, axis: usize, side: Side, cell: &Cell) -> [[u16; 2]; 2] {
    let [first, second] = axes_across(axis);
    [(first, second), (second, first)].map(|(across, along)| {
        [0, SIDE - 1].map(|edge| {
            let start = IVec3::AXES[axis] * (SIDE - 1) + IVec3::AXES[across] * edge;
            let drops = side.drops(cell, across, edge == 0);
            let goes_on = |voxel| touching.has(voxel) && drops.as_ref().is_none_or(|drops| !drops.has(voxel));
            (0..SIDE).fold(0, |bits, at| bits | u16::from(goes_on(start + IVec3::AXES[along] * at)) << at)
        })
    })
}
