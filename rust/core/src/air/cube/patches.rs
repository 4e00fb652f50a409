//! Chooses which of the openings in a cube's faces the next larger cube keeps: one in each *patch*, which is a part of a
//! face whose air hangs together along it.
//!
//! Only the face itself counts, so the cubes on its two sides choose the same without knowing of each other.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Content, Cube, offset_of, side_of};
use crate::air::openings::{Opening, Passage, axes_across};
use crate::air::voxels::split;
use crate::sets::Sets;

/// One of the six faces of a cube.
#[derive(Clone, Copy)]
struct Face {
    axis: usize,
    /// 1 for the face at the end of the axis, and 0 for that at its start.
    end: i32,
}

/// For the openings of the cube that is made of `parts`.
pub fn choose_main_openings(parts: &[Arc<Cube>; 8], openings: &mut [Opening]) {
    let side = side_of(parts[0].level + 1);
    for face in (0..3).flat_map(|axis| [0, 1].map(|end| Face { axis, end })) {
        let mut members = Vec::new();
        add_openings_of_blocks(parts, face, IVec3::ZERO, &mut members);
        let mut patches = patches_of(&members, face);
        let patch_at: FxHashMap<_, u32> =
            members.iter().zip(0..).map(|(it, at)| (it.inside, patches.first_of(at))).collect();

        // By patch: the sum of its members' voxels, and their number.
        let mut sums = vec![(IVec3::ZERO, 0); members.len()];
        for member in &members {
            let (sum, count) = &mut sums[patch_at[&member.inside] as usize];
            (*sum, *count) = (*sum + face.flattened(member), *count + 1);
        }
        let mut chosen = FxHashMap::default();
        for (at, opening) in openings.iter_mut().enumerate().filter(|(_, it)| face.has(it, side)) {
            opening.is_main = false;
            let Some(&patch) = patch_at.get(&opening.inside) else { continue };
            let (voxel, (sum, count)) = (face.flattened(opening), sums[patch as usize]);
            // Low and central, since most sounds and ears are near the ground.
            let rank = ((voxel - sum / count).with_y(voxel.y).abs().element_sum(), voxel.to_array(), at);
            let best = chosen.entry(patch).or_insert(rank);
            *best = rank.min(*best);
        }
        chosen.into_values().for_each(|(.., at)| openings[at].is_main = true);
    }
}

impl Face {
    /// For an opening of a cube that is `side` voxels wide.
    fn has(self, opening: &Opening, side: i32) -> bool {
        opening.passage != Passage::Portal && i32::from(opening.beyond[self.axis]) == self.end * (side + 1) - 1
    }

    /// The opening's place in the face, which is the same from both sides.
    fn flattened(self, opening: &Opening) -> IVec3 {
        IVec3::from(opening.inside) * (IVec3::ONE - IVec3::AXES[self.axis])
    }
}

/// Adds the main openings that the blocks along the face have in it. `corner` is the first voxel of the first part.
fn add_openings_of_blocks(parts: &[Arc<Cube>; 8], face: Face, corner: IVec3, openings: &mut Vec<Opening>) {
    for (number, part) in parts.iter().enumerate().filter(|(number, _)| offset_of(*number)[face.axis] == face.end) {
        let corner = corner + offset_of(number) * side_of(part.level);
        match &part.content {
            Content::Parts(inner) => add_openings_of_blocks(&inner.cubes, face, corner, openings),
            Content::Block(_) => {
                let in_face = part.openings.iter().filter(|it| it.is_main && face.has(it, side_of(0)));
                openings.extend(in_face.map(|opening| opening.moved(corner.as_i16vec3())));
            }
        }
    }
}

/// Joins the openings that touch across the edge between two blocks.
fn patches_of(openings: &[Opening], face: Face) -> Sets {
    let block_of = |at: u32| split(openings[at as usize].inside.into()).0;
    let mut by_block: Vec<u32> = (0..openings.len() as u32).collect();
    by_block.sort_by_cached_key(|&at| block_of(at).to_array());
    let mut patches = Sets::new(openings.len());
    for (at, opening) in (0..).zip(openings) {
        for (edge, axis) in axes_across(face.axis).into_iter().enumerate() {
            let next = block_of(at) + IVec3::AXES[axis];
            let first = by_block.partition_point(|&other| block_of(other).to_array() < next.to_array());
            for &number in by_block[first..].iter().take_while(|&&other| block_of(other) == next) {
                let other = &openings[number as usize];
                if (other.passage, other.outline.reliefs) == (opening.passage, opening.outline.reliefs)
                    && opening.outline.edges[edge][1] & other.outline.edges[edge][0] != 0
                {
                    patches.join(at, number);
                }
            }
        }
    }
    patches
}
