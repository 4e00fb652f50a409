//! One thread's view of the air. It builds whatever it is asked for and the store lacks.

mod portals;

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxBuildHasher;

use super::cells::Cells;
use super::cube::{Cube, offset_of};
use super::openings::{self, Opening, Side};
use super::raster::{BlockSpace, free_voxels};
use super::skyline::{Brinks, Relief, Tops};
use super::store::{District, Slot, Stack, Store, district_of};
use super::voxels::{SIDE, split};
use crate::geometry::{Bounds, Obstacles};

/// From so many blocks over the highest obstacle on, all blocks are alike. One looks at those beside and under it.
const SKY_GAP: i32 = 2;

#[derive(Clone)]
pub struct Grid<'a> {
    pub store: &'a Store,
    pub obstacles: &'a Obstacles,
    /// The last districts that it has used, by whether their x and z are odd. They spare it the store's lock.
    districts: [Option<(IVec2, Arc<District>)>; 4],
}

impl<'a> Grid<'a> {
    pub fn new(store: &'a Store, obstacles: &'a Obstacles) -> Self {
        Self { store, obstacles, districts: Default::default() }
    }

    /// Its width, in metres.
    pub fn voxel(&self) -> f32 {
        self.store.voxel
    }

    /// In voxels.
    pub fn climb(&self) -> f32 {
        self.store.climb
    }

    /// False while `open_sky_climb` is infinite.
    pub fn has_brinks(&self) -> bool {
        self.climb() < f32::INFINITY
    }

    pub fn voxel_at(&self, point: Vec3) -> IVec3 {
        self.store.voxel_at(point)
    }

    pub fn middle_of(&self, voxel: IVec3) -> Vec3 {
        ((voxel.as_dvec3() + 0.5) * f64::from(self.voxel())).as_vec3()
    }

    pub fn bounds_of(&self, block: IVec3) -> Bounds {
        BlockSpace::new(block, self.voxel()).bounds()
    }

    /// The number of the voxel's cell in its block. None if the voxel is solid.
    pub fn cell_at(&mut self, voxel: IVec3) -> Option<usize> {
        let (block, local) = split(voxel);
        let known = self.stack(block.xz()).slot(block.y, |slot| slot.cells.find(local));
        known.unwrap_or_else(|| self.cells(block).find(local))
    }

    pub fn cells(&mut self, block: IVec3) -> Arc<Cells> {
        if let Some(cells) = self.stack(block.xz()).slot(block.y, |slot| slot.cells.clone()) {
            return cells;
        }
        let (store, free) = (self.store, free_voxels(&BlockSpace::new(block, self.voxel()), self.obstacles));
        let skyline = self.skyline_below(block.xz(), top_of(block));
        let cells = store.shared.cells.share(Cells::new(free, block.y * SIDE, skyline));
        self.stack(block.xz()).put(Slot { y: block.y, cells: cells.clone(), block: None });
        cells
    }

    /// `key` is its place, in cubes of its level.
    pub fn cube(&mut self, level: u8, key: IVec3) -> Arc<Cube> {
        if level == 0 {
            return self.block(key);
        }
        let [first, last] = [key << i32::from(level), ((key + 1) << i32::from(level)) - 1];
        if let Some(cube) = self.district(first.xz()).cubes.lock().get(&(level, key)) {
            return cube.clone();
        }
        if let Some(lower) = self.lowest_in_the_sky(level, key) {
            let cube = self.cube(level, lower);
            self.district(first.xz()).cubes.lock().insert((level, key), cube.clone());
            return cube;
        }
        // Empty air is the same at all heights, so a tower costs what its plan does.
        let height = i32::from(!self.is_empty_round(first, last));
        let parts =
            std::array::from_fn(|part| self.cube(level - 1, key * 2 + offset_of(part) * IVec3::ONE.with_y(height)));
        let (pool, hash) = (&self.store.shared.cubes, FxBuildHasher.hash_one(parts.each_ref().map(Arc::as_ptr)));
        let known = pool.find(hash, |cube| cube.is_made_of(&parts));
        let cube = known.unwrap_or_else(|| pool.add(hash, Cube::of_parts(parts)));
        self.district(first.xz()).cubes.lock().insert((level, key), cube.clone());
        cube
    }

    /// None unless the stack has a brink that is no higher than `height`, in voxels.
    pub fn skyline_below(&mut self, stack: IVec2, height: f32) -> Option<(&Tops, &Brinks)> {
        self.brinks(stack).filter(|brinks| brinks.lowest <= height)?;
        self.tops(stack);
        let Stack { tops, brinks, .. } = self.stack(stack);
        Some((tops.get()?, brinks.get()?.as_ref()?))
    }

    pub fn tops(&mut self, key: IVec2) -> &Arc<Tops> {
        let (store, obstacles, district) = (self.store, self.obstacles, self.district(key));
        district.stack(key).tops.get_or_init(|| store.shared.tops.share(Tops::new(key, store.voxel, obstacles)))
    }

    pub fn brinks(&mut self, key: IVec2) -> Option<&Arc<Brinks>> {
        if self.stack(key).brinks.get().is_none() {
            let brinks = self.has_brinks().then(|| {
                let tops = [-1, 0, 1].map(|z| [-1, 0, 1].map(|x| self.tops(key + IVec2::new(x, z)).clone()));
                Brinks::new(tops.each_ref().map(|row| row.each_ref().map(|tops| &**tops)), self.climb())
            });
            if self.stack(key).brinks.set(brinks.flatten().map(Arc::new)).is_ok() {
                self.district(key).stack_count.fetch_add(1, Relaxed);
            }
        }
        self.stack(key).brinks.get()?.as_ref()
    }

    fn block(&mut self, key: IVec3) -> Arc<Cube> {
        if let Some(block) = self.stack(key.xz()).slot(key.y, |slot| slot.block.clone()).flatten() {
            return block;
        }
        if let Some(lower) = self.lowest_in_the_sky(0, key) {
            return self.block(lower);
        }
        let stacks = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| key.xz() + step);
        if self.is_empty_round(key, key) && stacks.iter().all(|&it| self.skyline_below(it, top_of(key + 1)).is_none()) {
            let store = self.store;
            return store.shared.empty_block.get_or_init(|| self.new_block(key)).clone();
        }
        let (block, cells) = (self.new_block(key), self.cells(key));
        self.stack(key.xz()).put(Slot { y: key.y, cells, block: Some(block.clone()) });
        block
    }

    fn new_block(&mut self, key: IVec3) -> Arc<Cube> {
        let (cells, brinks) = (self.cells(key), self.brinks(key.xz()).cloned());
        let own = Side { cells: &cells, brinks: brinks.as_deref() };
        let has_shafts = cells.0.iter().any(|cell| cell.relief != Relief::Plain);
        let mut found = Vec::new();
        for (axis, along) in IVec3::AXES.into_iter().enumerate() {
            for step in [-1, 0, 1].into_iter().filter(|&step| step != 0 || has_shafts) {
                let (next, first) = (key + along * step, found.len());
                let (cells, brinks) = (self.cells(next), self.brinks(next.xz()).cloned());
                openings::between(own, Side { cells: &cells, brinks: brinks.as_deref() }, axis, step, &mut found);
                // The steps onto a wall and down from it repeat all the way up the sky. Far ways take the lowest.
                let blocks = [key, next, key - IVec3::Y, next - IVec3::Y];
                if found[first..].iter().any(Opening::is_steep) && blocks.iter().all(|&it| self.cells(it).are_all_air())
                {
                    found[first..].iter_mut().for_each(|opening| opening.is_main = !opening.is_steep());
                }
            }
        }
        portals::find_openings(key, self, &mut found);
        self.store.shared.cubes.share(Cube::of_cells(cells, found))
    }

    /// For a cube that is high over all obstacles: the place of the lowest one under it that is the same.
    fn lowest_in_the_sky(&self, level: u8, key: IVec3) -> Option<IVec3> {
        let [first, last] = [key << i32::from(level), ((key + 1) << i32::from(level)) - 1];
        let Bounds { low, high } = self.bounds_of(first - 1).union(self.bounds_of(last + 1));
        let top = self.obstacles.top_in(Bounds { low: low.with_y(f32::MIN), high: high.with_y(f32::MAX) })?;
        let first_block = self.store.blocks_in(Bounds::of([Vec3::Y * top]))[1].y + SKY_GAP;
        let lowest = ((first_block - 1) >> level) + 1;
        (lowest < key.y).then(|| key.with_y(lowest))
    }

    /// Whether the blocks from `first` to `last`, and those round them, hold no obstacle.
    fn is_empty_round(&self, first: IVec3, last: IVec3) -> bool {
        self.obstacles.is_empty_in(self.bounds_of(first - 1).union(self.bounds_of(last + 1)))
    }

    fn district(&mut self, stack: IVec2) -> &District {
        let key = district_of(stack);
        let known = &mut self.districts[(key & 1).dot(IVec2::new(1, 2)) as usize];
        known.take_if(|(other, _)| *other != key);
        &known.get_or_insert_with(|| (key, self.store.district(key))).1
    }

    fn stack(&mut self, key: IVec2) -> &Stack {
        self.district(key).stack(key)
    }
}

/// In voxels.
fn top_of(block: IVec3) -> f32 {
    ((block.y + 1) * SIDE) as f32
}
