//! The openings that lead through a portal, whose doorway is solid in the grid.

use glam::{IVec3, Vec2, Vec3};

use super::Grid;
use crate::air::openings::{Opening, Passage};
use crate::air::voxels::{SIDE, split};
use crate::geometry::{DOOR_DEPTH, Frame};

/// A portal has an opening for each square of this many voxels a side.
const PANE: f32 = 7.0;

/// The openings of `block` that lead through a portal.
pub fn find_openings(block: IVec3, grid: &mut Grid, openings: &mut Vec<Opening>) {
    let (voxel, corner, obstacles) = (grid.voxel(), block * SIDE, grid.obstacles);
    let near = grid.bounds_of(block).grown((PANE + max_steps(voxel) as f32) * voxel);
    for portal in obstacles.portals_near(near) {
        let doorway = obstacles.doorway(portal);
        let counts = (doorway.half_size * 2.0 / (PANE * voxel)).ceil().max(Vec2::ONE);
        let size = doorway.half_size * 2.0 / counts;
        let middle = (doorway.local(near.center().into()) + doorway.half_size) / size;
        let reach = near.half_size().length() / size;
        let [first, last] = [middle - reach, middle + reach].map(|at| at.clamp(Vec2::ZERO, counts - 1.0).as_ivec2());
        for pane in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Vec2::new(x as f32, y as f32))) {
            let center = doorway.at((pane + 0.5) * size - doorway.half_size);
            if !near.contains(center) {
                continue;
            }
            for hop in hops(&Frame { center, half_size: size / 2.0, ..*doorway }, grid) {
                for [(inside, cell), (beyond, _)] in [hop, [hop[1], hop[0]]] {
                    if split(inside).0 == block {
                        openings.push(Opening::new(cell, inside - corner, beyond - corner, Passage::Portal));
                    }
                }
            }
        }
    }
}

/// The free voxels on the two sides of a piece of a portal, with their cells: a pair for each two cells that it joins.
fn hops(pane: &Frame, grid: &mut Grid) -> Vec<[(IVec3, usize); 2]> {
    // From the middle outward, about a voxel and a half apart.
    const SHARES: [f32; 5] = [0.0, -0.4, 0.4, -0.8, 0.8];
    let mut samples: Vec<Vec2> = SHARES.iter().flat_map(|&y| SHARES.map(|x| Vec2::new(x, y))).collect();
    samples.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let mut found: Vec<(_, [(IVec3, usize); 2])> = Vec::new();
    for point in samples.into_iter().map(|sample| pane.at(sample * pane.half_size)) {
        let [Some(front), Some(back)] = [1.0, -1.0].map(|side| first_free(point, pane.normal() * side, grid)) else {
            continue;
        };
        let [from, to] = [front, back].map(|(voxel, _)| grid.middle_of(voxel));
        // Where two portals overlap, there is also a way that pays for only one.
        let portal_count = grid.obstacles.crossings(from, to).len();
        let joined = ([front, back].map(|(voxel, cell)| (split(voxel).0, cell)), portal_count);
        if portal_count > 0 && found.iter().all(|(other, _)| *other != joined) && grid.obstacles.is_clear(from, to) {
            found.push((joined, [front, back]));
        }
    }
    found.into_iter().map(|(_, hop)| hop).collect()
}

fn first_free(point: Vec3, direction: Vec3, grid: &mut Grid) -> Option<(IVec3, usize)> {
    (1..=max_steps(grid.voxel())).find_map(|steps| {
        let voxel = grid.voxel_at(point + direction * grid.voxel() * steps as f32);
        Some((voxel, grid.cell_at(voxel)?))
    })
}

/// How many voxels from a portal the air may begin: past its door, and past the voxels that the door touches.
fn max_steps(voxel: f32) -> i32 {
    ((DOOR_DEPTH / voxel) as i32 + 3).min(12)
}
