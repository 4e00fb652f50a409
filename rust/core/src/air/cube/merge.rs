//! Makes one cube of eight. Cells that level openings join become one. Portals, and the steps onto a wall and down from
//! it, stay openings, since what they cost is not the cube's to say.

use std::sync::{Arc, OnceLock};

use glam::{I16Vec3, IVec3};
use rustc_hash::FxHashMap;

use super::{Content, Cube, NONE, Parts, offset_of, patches, side_of};
use crate::air::openings::{Opening, Passage};
use crate::sets::Sets;

pub fn merge(cubes: [Arc<Cube>; 8]) -> Cube {
    let level = cubes[0].level + 1;
    let (mut inner, mut first_inner, mut cell_count) = (Vec::new(), [0; 8], 0);
    for (part, cube) in cubes.iter().enumerate() {
        first_inner[part] = inner.len() as u32;
        let offset = (offset_of(part) * side_of(cube.level)).as_i16vec3();
        inner.extend(cube.openings.iter().map(|it| Opening { cell: it.cell + cell_count, ..it.moved(offset) }));
        cell_count += cube.cell_count() as u32;
    }
    let numbers: FxHashMap<_, u32> = inner.iter().zip(0..).map(|(it, at)| ([it.inside, it.beyond], at)).collect();
    let mut twins: Vec<u32> = inner.iter().map(|it| *numbers.get(&[it.beyond, it.inside]).unwrap_or(&NONE)).collect();

    let mut cells = Sets::new(cell_count as usize);
    for (opening, &twin) in inner.iter().zip(&twins).filter(|(it, twin)| it.passage == Passage::Level && **twin != NONE)
    {
        cells.join(opening.cell, inner[twin as usize].cell);
    }
    inner.iter_mut().for_each(|opening| opening.cell = cells.first_of(opening.cell));

    let mut sources = kept(&inner, &twins, cell_count as usize, side_of(level));
    sources.sort_by_key(|&source| (inner[source as usize].cell, source));
    let (mut openings, mut kept_cells) = (Vec::with_capacity(sources.len()), 0);
    for of_cell in sources.chunk_by(|&a, &b| inner[a as usize].cell == inner[b as usize].cell) {
        openings.extend(of_cell.iter().map(|&source| Opening { cell: kept_cells, ..inner[source as usize] }));
        kept_cells += 1;
    }
    patches::choose_main_openings(&cubes, &mut openings);

    twins.iter_mut().zip(&inner).filter(|(_, it)| it.passage != Passage::Level).for_each(|(twin, _)| *twin = NONE);
    let lengths = openings.iter().map(|_| OnceLock::new()).collect();
    let parts = Parts { cubes, first_inner, twins: twins.into(), sources: sources.into(), lengths };
    Cube::new(level, openings, kept_cells as usize, Content::Parts(Box::new(parts)))
}

/// The inner openings that the whole keeps. `side` is its width in voxels.
fn kept(inner: &[Opening], twins: &[u32], cell_count: usize, side: i32) -> Vec<u32> {
    let is_within = |voxel: I16Vec3| IVec3::from(voxel).as_uvec3().max_element() < side as u32;
    let leaves = |it: &Opening| it.passage == Passage::Portal || it.is_main && !is_within(it.beyond);
    let mut kept: Vec<u32> = (0..inner.len() as u32).filter(|&at| leaves(&inner[at as usize])).collect();

    // Going over a tree or a whole house costs more than going round. So the air over it, which nothing leaves but
    // upward, counts as a dead end. Without this, a cube of forest would have hundreds of openings.
    let mut leads_on = vec![false; cell_count];
    for opening in inner {
        let goes_up = opening.passage == Passage::Level && i32::from(opening.beyond.y) == side;
        leads_on[opening.cell as usize] |= leaves(opening) && !goes_up || opening.passage == Passage::Up;
    }

    // Of the steps up from one cell to another, each quarter of the plan keeps the lowest and most central.
    let mut steps = FxHashMap::default();
    for (at, up) in inner.iter().enumerate().filter(|(_, it)| it.passage == Passage::Up && it.is_main) {
        let Some(down) = inner.get(twins[at] as usize).filter(|down| leads_on[down.cell as usize]) else { continue };
        let (voxel, half) = (IVec3::from(up.inside).with_y(0), side / 2);
        let rank = (i32::from(up.inside.y) + (voxel % half - half / 2).with_y(0).abs().element_sum(), at);
        let best = steps.entry((up.cell, down.cell, voxel / half)).or_insert(rank);
        *best = rank.min(*best);
    }
    kept.extend(steps.into_values().flat_map(|(_, at)| [at as u32, twins[at]]));
    kept
}
