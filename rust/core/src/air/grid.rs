//! The blocks of air that have been built so far. Each depends on nothing but the obstacles near it, so this is only a
//! cache: whoever needs a block that is missing builds it, and gets what any other thread would have.

mod portals;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::block::Block;
use super::cells::Cells;
use super::openings::{self, Side};
use super::pool::Pool;
use super::raster::{BlockSpace, free_voxels};
use super::skyline::{Brinks, Relief, Tops};
use super::voxels::{SIDE, split};
use crate::geometry::{Bounds, Obstacles};

pub struct Grid {
    /// The width of a voxel, in metres.
    voxel: f32,
    /// `open_sky_climb` in voxels. It may be infinite.
    climb: f32,
    /// By x and z.
    stacks: FxHashMap<IVec2, Stack>,
    pools: Arc<(Pool<Cells>, Pool<Block>)>,
    /// A stack that is missing here starts as a copy of the one there.
    pub source: Option<Arc<Grid>>,
}

/// The blocks over one square of the plan.
#[derive(Clone, Default)]
struct Stack {
    tops: Option<Arc<Tops>>,
    /// The outer option is whether they have been looked for.
    brinks: Option<Option<Arc<Brinks>>>,
    /// Sorted by y.
    slots: Vec<Slot>,
}

#[derive(Clone)]
struct Slot {
    y: i32,
    cells: Arc<Cells>,
    block: Option<Arc<Block>>,
}

impl Stack {
    fn slot(&mut self, y: i32) -> Result<&mut Slot, usize> {
        self.slots.binary_search_by_key(&y, |slot| slot.y).map(|at| &mut self.slots[at])
    }
}

impl Grid {
    pub fn new(voxel: f32, climb: f32) -> Self {
        Self { voxel, climb: climb / voxel, stacks: FxHashMap::default(), pools: Arc::default(), source: None }
    }

    /// An empty grid for a worker thread, whose blocks `merge` takes over.
    pub fn blank(&self) -> Self {
        Self { stacks: FxHashMap::default(), pools: self.pools.clone(), source: None, ..*self }
    }

    pub fn voxel(&self) -> f32 {
        self.voxel
    }

    /// In voxels.
    pub fn climb(&self) -> f32 {
        self.climb
    }

    pub fn voxel_at(&self, point: Vec3) -> IVec3 {
        (point.as_dvec3() / f64::from(self.voxel))
            .floor()
            .clamp(glam::DVec3::splat(-2e9), glam::DVec3::splat(2e9))
            .as_ivec3()
    }

    pub fn block_at(&self, point: Vec3) -> IVec3 {
        split(self.voxel_at(point)).0
    }

    pub fn middle_of(&self, voxel: IVec3) -> Vec3 {
        ((voxel.as_dvec3() + 0.5) * f64::from(self.voxel)).as_vec3()
    }

    pub fn bounds_of(&self, block: IVec3) -> Bounds {
        BlockSpace::new(block, self.voxel).bounds()
    }

    /// The first and the last block that `bounds` may reach into.
    pub fn blocks_in(&self, bounds: Bounds) -> [IVec3; 2] {
        let bounds = bounds.grown(self.voxel / 10.0);
        [bounds.low, bounds.high].map(|corner| self.block_at(corner.into()))
    }

    pub fn stack_count(&self) -> usize {
        self.stacks.len()
    }

    pub fn stack_keys(&self) -> impl Iterator<Item = IVec2> {
        self.stacks.keys().copied()
    }

    /// The number of the voxel's cell in its block. None if the voxel is solid.
    pub fn cell_at(&mut self, voxel: IVec3, obstacles: &Obstacles) -> Option<usize> {
        let (block, local) = split(voxel);
        match self.stack(block.xz()).slot(block.y).ok() {
            Some(slot) => slot.cells.find(local),
            None => self.cells(block, obstacles).find(local),
        }
    }

    pub fn cells(&mut self, block: IVec3, obstacles: &Obstacles) -> Arc<Cells> {
        let at = match self.stack(block.xz()).slot(block.y) {
            Ok(slot) => return slot.cells.clone(),
            Err(at) => at,
        };
        let skyline = self.skyline_below(block.xz(), ((block.y + 1) * SIDE) as f32, obstacles);
        let skyline = skyline.as_ref().map(|(tops, brinks)| (&**tops, &**brinks));
        let free = free_voxels(&BlockSpace::new(block, self.voxel), obstacles);
        let cells = self.pools.0.share(Cells::new(free, block.y * SIDE, skyline, self.climb));
        self.stack(block.xz()).slots.insert(at, Slot { y: block.y, cells: cells.clone(), block: None });
        cells
    }

    pub fn block(&mut self, key: IVec3, obstacles: &Obstacles) -> Arc<Block> {
        if let Some(block) = self.stack(key.xz()).slot(key.y).ok().and_then(|slot| slot.block.clone()) {
            return block;
        }
        let (cells, brinks) = (self.cells(key, obstacles), self.brinks(key.xz(), obstacles));
        let own = Side { cells: &cells, brinks: brinks.as_deref() };
        let mut found = Vec::new();
        for (axis, along) in IVec3::AXES.into_iter().enumerate() {
            for step in [-1, 1] {
                let next = key + along * step;
                let (cells, brinks) = (self.cells(next, obstacles), self.brinks(next.xz(), obstacles));
                openings::between(own, Side { cells: &cells, brinks: brinks.as_deref() }, axis, step, &mut found);
            }
            if cells.0.iter().any(|cell| cell.relief != Relief::Plain) {
                openings::between(own, own, axis, 0, &mut found);
            }
        }
        portals::find_openings(key, self, obstacles, &mut found);
        let block = self.pools.1.share(Block::new(cells, found));
        if let Some(slot) = self.slot(key) {
            slot.block = Some(block.clone());
        }
        block
    }

    /// False while `open_sky_climb` is infinite.
    pub fn has_brinks(&self) -> bool {
        self.climb < f32::INFINITY
    }

    /// None unless the stack has a brink that is no higher than `height`, in voxels.
    pub fn skyline_below(
        &mut self,
        stack: IVec2,
        height: f32,
        obstacles: &Obstacles,
    ) -> Option<(Arc<Tops>, Arc<Brinks>)> {
        let brinks = self.brinks(stack, obstacles).filter(|brinks| brinks.lowest <= height)?;
        Some((self.tops(stack, obstacles), brinks))
    }

    /// Drops what a change within `bounds` may have altered. `may_touch` is false for a box that the change misses.
    pub fn forget(&mut self, bounds: Bounds, may_touch: impl Fn(Bounds) -> bool, obstacles: &Obstacles) {
        let [first, last] = self.blocks_in(bounds);
        let mut altered = Vec::new();
        for key in self.stacks_in(first.xz(), last.xz()) {
            let ys = self.stacks[&key].slots.iter().map(|slot| slot.y).filter(|y| (first.y..=last.y).contains(y));
            let blocks = ys.map(|y| IVec3::new(key.x, y, key.y));
            altered.extend(blocks.filter(|&block| may_touch(self.bounds_of(block))));
        }
        for key in self.renew_skyline(first.xz(), last.xz(), obstacles) {
            altered.extend(self.stacks[&key].slots.iter().map(|slot| IVec3::new(key.x, slot.y, key.y)));
        }
        for block in altered {
            for next in (0..27).map(|at| block + IVec3::new(at % 3, at / 3 % 3, at / 9) - 1) {
                if let Some(slot) = self.slot(next) {
                    slot.block = None;
                }
            }
            self.stacks.entry(block.xz()).or_default().slots.retain(|slot| slot.y != block.y);
        }
    }

    /// Drops the stacks from `first` to `last`, and all that was built with their cells.
    pub fn drop_stacks(&mut self, [first, last]: [IVec2; 2]) {
        for key in self.stacks_in(first - 2, last + 2) {
            let Entry::Occupied(mut stack) = self.stacks.entry(key) else { continue };
            match key.chebyshev_distance(key.clamp(first, last)) {
                0 => drop(stack.remove()),
                1 => (stack.get_mut().brinks, stack.get_mut().slots) = (None, Vec::new()),
                _ => stack.get_mut().slots.iter_mut().for_each(|slot| slot.block = None),
            }
        }
    }

    /// Takes over what `other` has built for the same obstacles.
    pub fn merge(&mut self, other: Self) {
        for (key, theirs) in other.stacks {
            let stack = self.stacks.entry(key).or_default();
            stack.tops = stack.tops.take().or(theirs.tops);
            stack.brinks = stack.brinks.take().or(theirs.brinks);
            for new in theirs.slots {
                match stack.slot(new.y) {
                    Ok(slot) => slot.block = slot.block.take().or(new.block),
                    Err(at) => stack.slots.insert(at, new),
                }
            }
        }
    }

    /// Without the cells and the blocks.
    pub fn own_bytes(&self) -> usize {
        let of_stack = |stack: &Stack| {
            usize::from(stack.tops.is_some()) * size_of::<Tops>()
                + usize::from(matches!(stack.brinks, Some(Some(_)))) * size_of::<Brinks>()
                + stack.slots.capacity() * size_of::<Slot>()
        };
        self.stacks.capacity() * size_of::<(IVec2, Stack)>() + self.stacks.values().map(of_stack).sum::<usize>()
    }

    /// Of the cells and the blocks, which it shares with its blanks.
    pub fn shared_bytes(&self) -> usize {
        self.pools.0.sum(|cells| size_of_val(&*cells.0)) + self.pools.1.sum(Block::bytes)
    }

    fn stack(&mut self, key: IVec2) -> &mut Stack {
        let copy = || self.source.as_ref().and_then(|source| source.stacks.get(&key)).cloned().unwrap_or_default();
        self.stacks.entry(key).or_insert_with(copy)
    }

    fn slot(&mut self, block: IVec3) -> Option<&mut Slot> {
        self.stacks.get_mut(&block.xz())?.slot(block.y).ok()
    }

    fn tops(&mut self, key: IVec2, obstacles: &Obstacles) -> Arc<Tops> {
        let voxel = self.voxel;
        self.stack(key).tops.get_or_insert_with(|| Arc::new(Tops::new(key, voxel, obstacles))).clone()
    }

    fn brinks(&mut self, key: IVec2, obstacles: &Obstacles) -> Option<Arc<Brinks>> {
        if !self.has_brinks() {
            return None;
        }
        if let Some(known) = self.stack(key).brinks.clone() {
            return known;
        }
        let tops = [-1, 0, 1].map(|z| [-1, 0, 1].map(|x| self.tops(key + IVec2::new(x, z), obstacles)));
        let brinks =
            Brinks::new(tops.each_ref().map(|row| row.each_ref().map(|tops| &**tops)), self.climb).map(Arc::new);
        self.stack(key).brinks = Some(brinks.clone());
        brinks
    }

    /// Looks at the skyline of the stacks from `first` to `last` again. Returns those whose cells it alters.
    fn renew_skyline(&mut self, first: IVec2, last: IVec2, obstacles: &Obstacles) -> Vec<IVec2> {
        let mut raised = Vec::new();
        for key in self.stacks_in(first, last) {
            let old = self.stacks.get_mut(&key).and_then(|stack| stack.tops.take());
            if old.is_some_and(|old| old != self.tops(key, obstacles)) {
                raised.push(key);
            }
        }
        let mut near: Vec<IVec2> = raised.iter().copied().flat_map(ring_round).collect();
        near.sort_by_key(IVec2::to_array);
        near.dedup();
        near.retain(|&key| {
            let Some(old) = self.stacks.get_mut(&key).and_then(|stack| stack.brinks.take()) else { return false };
            old != self.brinks(key, obstacles) || old.is_some() && raised.contains(&key)
        });
        near
    }

    fn stacks_in(&self, first: IVec2, last: IVec2) -> Vec<IVec2> {
        if (last - first + 1).as_i64vec2().element_product() > self.stacks.len() as i64 {
            return self.stacks.keys().copied().filter(|key| (key.cmpge(first) & key.cmple(last)).all()).collect();
        }
        let all = (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        all.filter(|key| self.stacks.contains_key(key)).collect()
    }
}

/// The stack itself, and the eight round it.
fn ring_round(key: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |at| key + IVec2::new(at % 3, at / 3) - 1)
}
