//! A block as the search needs it: its openings, and the path between each two that share a cell.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{I8Vec3, IVec3};

use super::cells::Cells;
use super::openings::Opening;
use super::paths::{PathsFrom, Turns};
use super::skyline::Relief;

pub struct Block {
    pub cells: Arc<Cells>,
    /// Sorted by cell.
    pub openings: Vec<Opening>,
    /// For each cell, its first opening. One more ends the last cell's.
    first_openings: Vec<usize>,
    /// For each cell. A search finds the paths when it first enters the cell, unless a worker thread has.
    paths: Vec<OnceLock<Paths>>,
}

/// Between the openings of one cell.
struct Paths {
    /// In units, a row for each opening.
    lengths: Box<[u16]>,
    /// The turns of the paths that have some, each with the two openings: the earlier one, and then the later.
    turns: Box<[([u8; 2], I8Vec3)]>,
}

/// A cell with more openings keeps only so many.
const MAX_OPENINGS: usize = 255;

impl Block {
    pub fn new(cells: Arc<Cells>, mut openings: Vec<Opening>) -> Self {
        openings.sort_by_key(|opening| {
            (opening.cell, opening.inside.to_array(), opening.beyond.to_array(), opening.passage)
        });
        openings.dedup_by_key(|opening| (opening.inside, opening.beyond));
        let per_cell = openings.chunk_by(|a, b| a.cell == b.cell);
        let openings: Vec<_> = per_cell.flat_map(|of_cell| of_cell.iter().copied().take(MAX_OPENINGS)).collect();
        let first_of = |cell: usize| openings.partition_point(|opening| usize::from(opening.cell) < cell);
        let first_openings = (0..=cells.0.len()).map(first_of).collect();
        Self { paths: cells.0.iter().map(|_| OnceLock::new()).collect(), first_openings, cells, openings }
    }

    pub fn openings_of(&self, cell: usize) -> Range<usize> {
        self.first_openings[cell]..self.first_openings[cell + 1]
    }

    /// The length of the path to each opening of the same cell.
    pub fn lengths_from(&self, opening: usize) -> &[u16] {
        let cell = self.openings[opening].cell.into();
        let openings = self.openings_of(cell);
        &self.paths(cell).lengths[(opening - openings.start) * openings.len()..][..openings.len()]
    }

    pub fn turns_between(&self, from: usize, to: usize) -> Turns {
        let cell = self.openings[from].cell.into();
        let first = self.openings_of(cell).start;
        let pair = [from.min(to), from.max(to)].map(|opening| (opening - first) as u8);
        let of_pair = self.paths(cell).turns.iter().filter(|(other, _)| *other == pair);
        let mut turns: Turns = of_pair.map(|(_, turn)| turn.as_ivec3()).collect();
        if from > to {
            turns.reverse();
        }
        turns
    }

    /// Finds the paths that most searches need. Few climb to the air over a brink.
    pub fn prepare(&self) {
        for (number, _) in self.cells.0.iter().enumerate().filter(|(_, cell)| cell.relief == Relief::Plain) {
            self.paths(number);
        }
    }

    pub fn bytes(&self) -> usize {
        let paths = self.paths.iter().filter_map(OnceLock::get);
        let of_paths: usize = paths.map(|paths| size_of_val(&*paths.lengths) + size_of_val(&*paths.turns)).sum();
        let of_cells = size_of_val(&*self.first_openings) + size_of_val(&*self.paths);
        size_of::<Self>() + size_of_val(&*self.openings) + of_cells + of_paths
    }

    fn paths(&self, cell: usize) -> &Paths {
        self.paths[cell].get_or_init(|| {
            let voxels: Vec<IVec3> =
                self.openings[self.openings_of(cell)].iter().map(|it| it.inside.as_ivec3()).collect();
            let (mut lengths, mut all_turns) = (vec![0; voxels.len() * voxels.len()], Vec::new());
            for (from, &start) in voxels.iter().enumerate() {
                let mut paths = PathsFrom::new(start);
                for (to, &goal) in voxels.iter().enumerate().skip(from + 1) {
                    let (length, turns) = paths.to(&self.cells.0[cell].voxels, goal);
                    lengths[from * voxels.len() + to] = length.min(u16::MAX.into()) as u16;
                    lengths[to * voxels.len() + from] = lengths[from * voxels.len() + to];
                    all_turns.extend(turns.iter().map(|turn| ([from as u8, to as u8], turn.as_i8vec3())));
                }
            }
            Paths { lengths: lengths.into(), turns: all_turns.into() }
        })
    }
}

/// Equal cells are one object, so comparing their addresses is enough.
impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cells, &other.cells) && self.openings == other.openings
    }
}

impl Hash for Block {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (Arc::as_ptr(&self.cells), &self.openings).hash(hasher);
    }
}
