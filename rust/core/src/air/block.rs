//! The smallest cube: its voxels, and the path between each two of its openings that share a cell.

use std::sync::{Arc, OnceLock};

use glam::{I8Vec3, IVec3};

use super::cells::Cells;
use super::openings::Opening;
use super::paths::{PathsFrom, Turns};

pub struct Block {
    pub cells: Arc<Cells>,
    /// For each cell, from when they are first needed.
    paths: Box<[OnceLock<Paths>]>,
}

/// Between the openings of one cell, which are numbered from 0 here.
pub struct Paths {
    /// In units, a row for each opening.
    lengths: Box<[u32]>,
    /// The turns of the paths that have some, each with the two openings: the earlier one, and then the later.
    turns: Box<[([u16; 2], I8Vec3)]>,
    count: usize,
}

impl Block {
    pub fn new(cells: Arc<Cells>) -> Self {
        Self { paths: cells.0.iter().map(|_| OnceLock::new()).collect(), cells }
    }

    /// `openings` are all those of one cell.
    pub fn paths(&self, openings: &[Opening]) -> &Paths {
        let (cell, count) = (openings[0].cell as usize, openings.len());
        self.paths[cell].get_or_init(|| {
            let (mut lengths, mut all_turns) = (vec![0; count * count], Vec::new());
            for (from, start) in openings.iter().enumerate() {
                let mut paths = PathsFrom::new(start.inside.into());
                for (to, goal) in openings.iter().enumerate().skip(from + 1) {
                    let (length, turns) = paths.to(&self.cells.0[cell].voxels, goal.inside.into());
                    (lengths[from * count + to], lengths[to * count + from]) = (length, length);
                    all_turns.extend(turns.iter().map(|turn| ([from as u16, to as u16], turn.as_i8vec3())));
                }
            }
            Paths { lengths: lengths.into(), turns: all_turns.into(), count }
        })
    }

    /// Without its cells, which it shares.
    pub fn bytes(&self) -> usize {
        let of_paths = |paths: &Paths| size_of_val(&*paths.lengths) + size_of_val(&*paths.turns);
        size_of_val(&*self.paths) + self.paths.iter().filter_map(OnceLock::get).map(of_paths).sum::<usize>()
    }
}

impl Paths {
    pub fn lengths_from(&self, opening: usize) -> &[u32] {
        &self.lengths[opening * self.count..][..self.count]
    }

    pub fn turns_between(&self, from: usize, to: usize) -> Turns {
        let pair = [from.min(to), from.max(to)].map(|opening| opening as u16);
        let of_pair = self.turns.iter().filter(|(other, _)| *other == pair);
        let mut turns: Turns = of_pair.map(|(_, turn)| IVec3::from(*turn)).collect();
        if from > to {
            turns.reverse();
        }
        turns
    }
}
