//! Makes the next version of the store: the last one, without what a change to the obstacles may have altered.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::store::{District, Stack, Store, district_of};
use crate::geometry::{Bounds, Obstacles, squares_between};

/// A change alters the brinks of the next stack, whose cells alter the openings of the one after that.
const REACH: i32 = 2;
/// A district is built afresh for a change that is more stacks wide than this, or for more changes than this.
const MAX_WIDTH: i32 = 8;
const MAX_CHANGES: usize = 16;

/// The first and the last block of a box.
type Blocks = [IVec3; 2];

pub fn without(old: &Store, changes: &[Bounds], obstacles: &Obstacles) -> Store {
    let mut store = old.fork();
    if store.districts.get_mut().is_empty() {
        return store;
    }
    let changes: Vec<Blocks> = changes.iter().map(|&change| store.blocks_in(change)).collect();
    // By district: how many changes it has, with a wide one counting as too many.
    let mut counts = FxHashMap::<IVec2, usize>::default();
    for &[first, last] in &changes {
        let weight = if (last - first).xz().max_element() > MAX_WIDTH { MAX_CHANGES + 1 } else { 1 };
        for key in districts_near(&mut store, [first, last]) {
            *counts.entry(key).or_default() += weight;
        }
    }
    // Workers may go on adding to the old version, so each is replaced even if it has nothing to forget yet.
    for (key, district) in store.districts.get_mut() {
        match counts.get(key) {
            Some(..=MAX_CHANGES) => *district = Arc::new(District::clone(district)),
            Some(_) => *district = Arc::default(),
            None => {}
        }
    }
    let is_kept = |key: &IVec2| counts.get(key).is_some_and(|&count| count <= MAX_CHANGES);
    let to_follow: Vec<Blocks> =
        changes.into_iter().filter(|&change| districts_near(&mut store, change).iter().any(is_kept)).collect();
    let restacked = renew_skyline(&mut store, &to_follow, obstacles);
    let columns = restacked.into_iter().map(|it| [i32::MIN / 2, i32::MAX / 2].map(|y| IVec3::new(it.x, y, it.y)));
    for blocks in to_follow.into_iter().chain(columns) {
        forget_blocks(&mut store, blocks);
    }
    store
}

/// Looks at the skyline over the changes again. Returns the stacks whose cells it alters.
fn renew_skyline(store: &mut Store, changes: &[Blocks], obstacles: &Obstacles) -> Vec<IVec2> {
    if store.climb == f32::INFINITY {
        return Vec::new();
    }
    // All that is old goes first, since a stack's brinks are made of the tops round it.
    let changed = distinct(changes.iter().flat_map(|[first, last]| squares_between(first.xz(), last.xz())));
    let old_tops: Vec<_> = changed.iter().map(|&key| stack_mut(store, key).and_then(|it| it.tops.take())).collect();
    let mut grid = Grid::new(store, obstacles);
    let is_raised = |(key, old): &(IVec2, Option<_>)| old.as_ref().is_none_or(|old| old != grid.tops(*key));
    let raised: Vec<IVec2> = changed.into_iter().zip(old_tops).filter(is_raised).map(|(key, _)| key).collect();
    drop(grid);

    let near = distinct(raised.iter().flat_map(|&key| squares_between(key - 1, key + 1)));
    let old_brinks: Vec<_> = near.iter().map(|&key| stack_mut(store, key).and_then(|it| it.brinks.take())).collect();
    let mut grid = Grid::new(store, obstacles);
    let is_altered = |(key, old): &(IVec2, Option<Option<_>>)| {
        old.as_ref().is_none_or(|old| old.is_some() && raised.contains(key) || old.as_ref() != grid.brinks(*key))
    };
    near.into_iter().zip(old_brinks).filter(is_altered).map(|(key, _)| key).collect()
}

/// Drops the cells of the blocks, and the openings and the larger cubes of those and of the blocks round them.
fn forget_blocks(store: &mut Store, [first, last]: Blocks) {
    let (low, high) = (first - 1, last + 1);
    for key in squares_between(low.xz(), high.xz()) {
        let Some(slots) = stack_mut(store, key).map(|stack| stack.slots.get_mut()) else { continue };
        if key.clamp(first.xz(), last.xz()) == key {
            slots.retain(|slot| !(first.y..=last.y).contains(&slot.y));
        }
        slots.iter_mut().filter(|slot| (low.y..=high.y).contains(&slot.y)).for_each(|slot| slot.block = None);
    }
    for key in squares_between(district_of(low.xz()), district_of(high.xz())) {
        if let Some(district) = store.districts.get_mut().get_mut(&key) {
            let is_apart = |level: i32, key: IVec3| key.clamp(low >> level, high >> level) != key;
            Arc::make_mut(district).cubes.get_mut().retain(|&(level, key), _| is_apart(level.into(), key));
        }
    }
}

/// Of those that the store has.
fn districts_near(store: &mut Store, [first, last]: Blocks) -> Vec<IVec2> {
    let (low, high) = (district_of(first.xz() - REACH), district_of(last.xz() + REACH));
    let districts = store.districts.get_mut();
    if (high - low + 1).as_i64vec2().element_product() > districts.len() as i64 {
        return districts.keys().copied().filter(|&key| key.clamp(low, high) == key).collect();
    }
    squares_between(low, high).filter(|key| districts.contains_key(key)).collect()
}

fn stack_mut(store: &mut Store, key: IVec2) -> Option<&mut Stack> {
    Some(Arc::make_mut(store.districts.get_mut().get_mut(&district_of(key))?).stack_mut(key))
}

fn distinct(keys: impl Iterator<Item = IVec2>) -> Vec<IVec2> {
    let mut keys: Vec<IVec2> = keys.collect();
    keys.sort_by_key(IVec2::to_array);
    keys.dedup();
    keys
}
