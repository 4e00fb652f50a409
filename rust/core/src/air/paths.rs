//! Short paths inside one cell, from voxel to voxel.

use glam::IVec3;
use smallvec::SmallVec;

use super::voxels::{SIX_STEPS, Voxels};

/// Lengths are whole numbers, so that their sums do not depend on the order. This many make a voxel.
pub const UNITS_PER_VOXEL: f32 = 64.0;

/// The voxels at which a path turns.
pub type Turns = SmallVec<[IVec3; 2]>;

/// Finds paths from one voxel of a cell to others.
pub struct PathsFrom {
    start: IVec3,
    /// The voxels within 0, 1, 2 and more steps of the start, as far as that has been needed.
    floods: Vec<Voxels>,
}

impl PathsFrom {
    pub fn new(start: IVec3) -> Self {
        Self { start, floods: Vec::new() }
    }

    /// The path's length in units, and its turns from the start on. The start and `goal` are in `cell`.
    pub fn to(&mut self, cell: &Voxels, goal: IVec3) -> (u32, Turns) {
        let turns = if cell.has_line(self.start, goal) { Turns::new() } else { self.turns_to(cell, goal) };
        let points = || turns.iter().copied();
        let legs = [self.start].into_iter().chain(points()).zip(points().chain([goal]));
        ((legs.map(|(a, b)| distance(a, b)).sum::<f32>() * UNITS_PER_VOXEL).ceil() as u32, turns)
    }

    fn turns_to(&mut self, cell: &Voxels, goal: IVec3) -> Turns {
        let steps = self.steps_to(cell, goal);
        let (mut turns, mut last_turn) = (Turns::new(), 0);
        for hidden in 2..steps.len() {
            let from = steps[last_turn];
            if !cell.has_line(from, steps[hidden]) {
                // The earliest voxel that sees the hidden one is at the corner, and the latest is past it.
                let sees_it = |&at: &usize| cell.has_line(steps[at], steps[hidden]);
                last_turn = (last_turn + 1..hidden).rev().take_while(sees_it).last().unwrap_or(hidden - 1);
                turns.push(steps[last_turn]);
            }
        }
        turns
    }

    /// Each voxel of a path with the fewest steps, from the start to `goal`.
    fn steps_to(&mut self, cell: &Voxels, goal: IVec3) -> Vec<IVec3> {
        if self.floods.is_empty() {
            self.floods.reserve(40);
            self.floods.push(Voxels::only(self.start));
        }
        while let Some(last) = self.floods.last().filter(|last| !last.has(goal)) {
            self.floods.push(last.grown(cell));
        }
        let count = self.floods.partition_point(|flood| !flood.has(goal));
        let mut steps = vec![goal; count + 1];
        for at in (0..count).rev() {
            let back =
                SIX_STEPS.map(|step| steps[at + 1] + step).into_iter().filter(|&voxel| self.floods[at].has(voxel));
            steps[at] = back.min_by_key(|voxel| voxel.distance_squared(self.start)).unwrap_or(self.start);
        }
        steps
    }
}

/// In units.
pub fn length_between(a: IVec3, b: IVec3) -> u32 {
    (distance(a, b) * UNITS_PER_VOXEL).ceil() as u32
}

pub fn distance(a: IVec3, b: IVec3) -> f32 {
    a.wrapping_sub(b).as_vec3().length()
}
