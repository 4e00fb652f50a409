//! The paths across a cube that is made of parts: straight where that is clear, and else by the parts' own paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec3;

use super::{Cube, NONE, Parts, offset_of, side_of};
use crate::air::paths::length_between;
use crate::air::skyline::Relief;
use crate::air::voxels::{line_between, split};

/// For each inner opening: the length of the path by which it is left, and the inner opening by which that path has
/// entered its part.
type Paths = Vec<(u32, u32)>;

/// See [`Cube::lengths_from`].
pub fn lengths(cube: &Cube, parts: &Parts, from: usize) -> Box<[u32]> {
    let mut by_parts = None;
    let beside = cube.openings_beside(from);
    let length_to = |to: usize| {
        if let Some(way_back) = parts.lengths[to].get() {
            return way_back[from - beside.start];
        }
        let ends = [from, to].map(|opening| cube.openings[opening].inside.into());
        if is_straight(cube, ends) {
            return length_between(ends[0], ends[1]);
        }
        by_parts.get_or_insert_with(|| search(parts, parts.sources[from], NONE))[parts.sources[to] as usize].0
    };
    beside.clone().map(length_to).collect()
}

/// See [`Cube::add_turns`].
pub fn add_turns(cube: &Cube, parts: &Parts, [from, to]: [usize; 2], corner: IVec3, turns: &mut Vec<IVec3>) {
    if is_straight(cube, [from, to].map(|opening| cube.openings[opening].inside.into())) {
        return;
    }
    // It is one path, from whichever end it is asked for.
    let first = turns.len();
    let [start, goal] = [from.max(to), from.min(to)].map(|opening| parts.sources[opening]);
    let paths = search(parts, start, goal);
    let mut left_by = goal;
    while paths[left_by as usize].1 != NONE {
        let entered_by = paths[left_by as usize].1;
        let [(part, exit), (_, entrance)] = [left_by, entered_by].map(|inner| parts.split(inner));
        let (part, corner) = (&parts.cubes[part], corner + offset_of(part) * side_of(cube.level - 1));
        turns.push(corner + IVec3::from(part.openings[exit].inside));
        part.add_turns([exit, entrance], corner, turns);
        turns.push(corner + IVec3::from(part.openings[entrance].inside));
        if entered_by == start {
            break;
        }
        left_by = parts.twins[entered_by as usize];
    }
    if from > to {
        turns[first..].reverse();
    }
}

/// Whether the line between two free voxels stays in air that is over no brink.
fn is_straight(cube: &Cube, [a, b]: [IVec3; 2]) -> bool {
    let [from, to] = if a.to_array() < b.to_array() { [a, b] } else { [b, a] };
    let cell_at = |voxel: IVec3| {
        let cells = cube.cells_at(voxel);
        Some((split(voxel).0, &cells.0[cells.find(split(voxel).1)?])).filter(|(_, cell)| cell.relief == Relief::Plain)
    };
    let Some((mut block, mut cell)) = cell_at(from) else { return false };
    line_between(from, to).all(|voxel| {
        if split(voxel).0 == block {
            return cell.voxels.has(split(voxel).1);
        }
        cell_at(voxel).map(|next| (block, cell) = next).is_some()
    })
}

/// Dijkstra's search from an inner opening, which may stop at `goal`.
fn search(parts: &Parts, start: u32, goal: u32) -> Paths {
    let mut paths = vec![(u32::MAX, NONE); parts.twins.len()];
    // Each is a length, and the opening by which a part is entered.
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    let mut is_entered = vec![false; parts.twins.len()];
    let step = length_between(IVec3::ZERO, IVec3::X);
    while let Some(Reverse((so_far, entrance))) = queue.pop() {
        if paths.get(goal as usize).is_some_and(|&(length, _)| length <= so_far) {
            break;
        }
        if std::mem::replace(&mut is_entered[entrance as usize], true) {
            continue;
        }
        let (part, opening) = parts.split(entrance);
        let (cube, first) = (&parts.cubes[part], parts.first_inner[part] as usize);
        for (exit, &length) in cube.openings_beside(opening).zip(cube.lengths_from(opening)) {
            let (known, twin) = (&mut paths[first + exit], parts.twins[first + exit]);
            if so_far + length < known.0 {
                *known = (so_far + length, entrance);
                if twin != NONE && exit != opening {
                    queue.push(Reverse((so_far + length + step, twin)));
                }
            }
        }
    }
    paths
}
