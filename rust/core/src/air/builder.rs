//! Builds the districts round the ears ahead of need, the nearest first, and drops those that have long been of no use.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::cube::TOP_LEVEL;
use super::grid::Grid;
use super::store::{DISTRICT, Store, district_of};
use super::voxels::split;
use crate::geometry::{Obstacles, squares_between};
use crate::threads::Piece;

/// The districts that are built ahead: the nearest so many, which is 350 m square at the default resolution.
const WANTED: usize = 64;
/// Ears that are far apart get the districts within so many stacks of each, up to so many in all.
const AT_HAND: i32 = 8;
const MAX_WANTED: usize = 160;
/// Past this many stacks, which is 430 m square, districts that are not wanted are dropped.
const MAX_STACKS: usize = 96 * STACKS_IN_A_DISTRICT;
const STACKS_IN_A_DISTRICT: usize = (DISTRICT * DISTRICT) as usize;
/// An empty district takes about as much memory as so many stacks.
const STACKS_FOR_NOTHING: usize = 8;
/// Of the largest cubes, so many over and under an ear's are built ahead.
const LAYERS: i32 = 3;
/// One piece of the work builds cubes of this level or higher. The smallest takes a few milliseconds.
const PIECE_LEVEL: u8 = 2;

/// A district, and the height of the nearest ear in the largest cubes.
type Wanted = (IVec2, i32);

/// The work that is left for these ears, the most urgent first. `extent` is the level's first and last block.
pub fn plan(store: &Arc<Store>, obstacles: &Arc<Obstacles>, extent: [IVec3; 2], ears: &[Vec3]) -> Vec<Piece<()>> {
    let wanted = wanted(extent, ears.iter().map(|&ear| split(store.voxel_at(ear)).0).collect());
    let mut pieces = Vec::from_iter(drop_unused(store, &wanted));
    let [lowest, highest] = extent.map(|block| block.y >> TOP_LEVEL);
    for (key, layer) in wanted {
        let layers = [(layer - LAYERS).max(lowest), (layer + LAYERS).min(highest)];
        // The district is there before the work begins, so that the versions to come share it.
        let district = store.district(key);
        if district.prepared_at.load(Relaxed) == layers[0] {
            continue;
        }
        for level in PIECE_LEVEL..=TOP_LEVEL {
            let count = DISTRICT >> level;
            for column in squares_between(key * count, (key + 1) * count - 1) {
                let (store, obstacles, district) = (store.clone(), obstacles.clone(), district.clone());
                pieces.push(Box::new(move || {
                    let mut grid = Grid::new(&store, &obstacles);
                    for y in layers[0] * count..(layers[1] + 1) * count {
                        grid.cube(level, IVec3::new(column.x, y, column.y)).prepare();
                    }
                    if level == TOP_LEVEL {
                        district.prepared_at.store(layers[0], Relaxed);
                    }
                }));
            }
        }
    }
    pieces
}

/// `ears` are blocks. With none, the level's origin stands in.
fn wanted([first, last]: [IVec3; 2], mut ears: Vec<IVec3>) -> Vec<Wanted> {
    ears.extend(ears.is_empty().then_some(IVec3::ZERO));
    ears.iter_mut().for_each(|ear| *ear = (*ear & !3).clamp(first, last));
    ears.sort_by_key(IVec3::to_array);
    ears.dedup();
    let (low, high) = (district_of(first.xz()), district_of(last.xz()));
    // By district: the square of its distance from the nearest ear, in stacks, and that ear's layer.
    let mut nearest = FxHashMap::<IVec2, (i32, i32)>::default();
    // Many ears have enough districts near them between them.
    let radius = if ears.len() < 32 { WANTED.isqrt() as i32 } else { 3 };
    for ear in ears {
        let home = district_of(ear.xz());
        for key in squares_between((home - radius).max(low), (home + radius).min(high)) {
            let gap = ear.xz().clamp(key * DISTRICT, (key + 1) * DISTRICT - 1) - ear.xz();
            let rank = (gap.length_squared(), ear.y >> TOP_LEVEL);
            let best = nearest.entry(key).or_insert(rank);
            *best = rank.min(*best);
        }
    }
    let mut nearest: Vec<_> = nearest.into_iter().collect();
    nearest.sort_by_key(|&(key, rank)| (rank, key.to_array()));
    let at_hand = nearest.partition_point(|(_, (gap_squared, _))| *gap_squared <= AT_HAND * AT_HAND);
    nearest.into_iter().take(at_hand.clamp(WANTED, MAX_WANTED)).map(|(key, (_, layer))| (key, layer)).collect()
}

/// Takes the districts that were used longest ago out of the store while it holds too much. The piece frees them.
fn drop_unused(store: &Store, wanted: &[Wanted]) -> Option<Piece<()>> {
    let mut districts = store.districts.write();
    let sizes = districts.iter().map(|(&key, it)| {
        (it.last_used.load(Relaxed), key, it.stack_count.load(Relaxed).min(STACKS_IN_A_DISTRICT) + STACKS_FOR_NOTHING)
    });
    let mut sizes: Vec<_> = sizes.collect();
    let mut held: usize = sizes.iter().map(|(.., stacks)| stacks).sum();
    sizes.retain(|(_, key, _)| wanted.iter().all(|(other, _)| other != key));
    sizes.sort_by_key(|&(last_used, ..)| last_used);
    let mut dropped = Vec::new();
    for (_, key, stacks) in sizes {
        if held > MAX_STACKS {
            held -= stacks;
            dropped.extend(districts.remove(&key));
        }
    }
    (!dropped.is_empty()).then(|| Box::new(move || drop(dropped)) as Piece<()>)
}
