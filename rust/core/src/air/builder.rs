//! Builds blocks ahead of need on worker threads, near the ears first, so that a search seldom has to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::grid::Grid;
use crate::geometry::{Bounds, Obstacles};

/// Work is shared out in districts: squares of this many stacks a side, which is 22 m at the default resolution.
const DISTRICT: i32 = 8;
/// A level of up to this many districts is built whole. Of a larger one, only those round the ears are.
const MAX_WHOLE_LEVEL: i64 = 150;
/// Blocks that are further than this many above or below an ear are left to the searches.
const MAX_LAYERS: i32 = 24;
/// Districts this near to an ear's are never dropped: those that are built ahead, and the rim that they are built from.
const KEPT_DISTRICTS: u32 = 2;
/// Dropping so many takes about a millisecond.
const DISTRICTS_TO_DROP: usize = 8;
const MAX_WORKERS: usize = 4;
const DISTRICTS_PER_JOB: usize = 4;

#[derive(Default)]
pub struct Builder {
    /// Those that are built, or being built.
    districts: FxHashSet<IVec2>,
    /// Those that are wanted and not begun, the most urgent last. Each has the height of the ear that wants it.
    waiting: Vec<IVec3>,
    jobs: Vec<Job>,
    is_cancelled: Arc<AtomicBool>,
}

struct Job {
    thread: JoinHandle<Grid>,
    /// The first and last stacks of each change to the obstacles since it began.
    changes: Vec<[IVec2; 2]>,
}

impl Builder {
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.jobs.is_empty()
    }

    /// What is being built there is out of date. New colliders are built ahead again, and moving ones only on demand.
    pub fn note_change(&mut self, [first, last]: [IVec3; 2], is_new: bool) {
        self.jobs.iter_mut().for_each(|job| job.changes.push([first.xz(), last.xz()]));
        if is_new && !self.districts.is_empty() {
            let [first, last] = [first, last].map(district_of);
            self.districts.retain(|district| district.clamp(first, last) != *district);
        }
    }

    /// Chooses the districts to build. `extent` is the first and the last block of the level.
    pub fn plan(&mut self, [first, last]: [IVec3; 2], ears: &[IVec3]) {
        let [low, high] = [first, last].map(district_of);
        let mut homes: Vec<IVec3> = ears.iter().map(|&ear| district_of(ear).extend(ear.y)).collect();
        homes.sort_by_key(IVec3::to_array);
        homes.dedup_by_key(|home| home.xy());
        self.waiting.clear();
        if (high - low + 1).as_i64vec2().element_product() <= MAX_WHOLE_LEVEL {
            let y = homes.first().map_or(0.clamp(first.y, last.y), |home| home.z);
            self.waiting.extend((low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec3::new(x, z, y))));
        } else {
            let round = |&home: &IVec3| (0..9).map(move |at| home + IVec3::new(at % 3 - 1, at / 3 - 1, 0));
            self.waiting.extend(homes.iter().flat_map(round).filter(|it| it.xy().clamp(low, high) == it.xy()));
        }
        self.waiting.retain(|district| !self.districts.contains(&district.xy()));
        let to_nearest_ear =
            |district: &IVec3| homes.iter().map(|home| home.xy().manhattan_distance(district.xy())).min();
        self.waiting.sort_by_cached_key(|district| std::cmp::Reverse(to_nearest_ear(district)));
    }

    /// Takes over what the workers have finished, and gives them more. It never waits.
    pub fn update(&mut self, grid: &mut Grid, obstacles: &Arc<Obstacles>) {
        for job in self.jobs.extract_if(.., |job| job.thread.is_finished()) {
            if let Ok(mut built) = job.thread.join() {
                job.changes.into_iter().for_each(|change| built.drop_stacks(change));
                grid.merge(built);
            }
        }
        while !self.waiting.is_empty() && self.jobs.len() < worker_count() {
            // The first districts go out one by one, so that a small level has all workers.
            let count = (self.waiting.len() / worker_count()).clamp(1, DISTRICTS_PER_JOB);
            let mut districts = self.waiting.split_off(self.waiting.len() - count);
            districts.retain(|district| self.districts.insert(district.xy()));
            let (mut grid, obstacles, is_cancelled) = (grid.blank(), obstacles.clone(), self.is_cancelled.clone());
            let thread = std::thread::Builder::new().name("Hammerite Audio air".into()).spawn(move || {
                let stacks = districts.iter().rev().flat_map(|&district| stacks_of(district));
                for stack in stacks.take_while(|_| !is_cancelled.load(Ordering::Relaxed)) {
                    build_stack(stack, &mut grid, &obstacles);
                }
                grid
            });
            // Where no thread can be had, the searches build what they need.
            self.jobs.extend(thread.map(|thread| Job { thread, changes: Vec::new() }));
        }
    }

    /// Gives up a few districts that no ear is near, and returns the first and last stack of each for the grid to drop.
    pub fn give_up_some(&mut self, grid: &Grid, ears: &[IVec3]) -> Vec<[IVec2; 2]> {
        let homes: FxHashSet<IVec2> = ears.iter().map(|&ear| district_of(ear)).collect();
        let held: FxHashSet<IVec2> = grid.stack_keys().map(|stack| stack.div_euclid(IVec2::splat(DISTRICT))).collect();
        let is_far = |district: &IVec2| homes.iter().all(|home| home.chebyshev_distance(*district) > KEPT_DISTRICTS);
        let give_up = |district: IVec2| {
            self.districts.remove(&district);
            [district * DISTRICT, district * DISTRICT + (DISTRICT - 1)]
        };
        held.into_iter().filter(is_far).take(DISTRICTS_TO_DROP).map(give_up).collect()
    }
}

impl Drop for Builder {
    /// The threads run this library's code, so they have to end before it can be unloaded.
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        for job in self.jobs.drain(..) {
            let _ = job.thread.join();
        }
    }
}

fn worker_count() -> usize {
    static COUNT: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(2, MAX_WORKERS))
    });
    *COUNT
}

fn district_of(block: IVec3) -> IVec2 {
    block.xz().div_euclid(IVec2::splat(DISTRICT))
}

/// Each as the block at the height of the ear. The district's x, z and that height are its x, y and z.
fn stacks_of(district: IVec3) -> impl Iterator<Item = IVec3> {
    let corner = IVec3::new(district.x * DISTRICT, district.z, district.y * DISTRICT);
    (0..DISTRICT * DISTRICT).map(move |at| corner + IVec3::new(at % DISTRICT, 0, at / DISTRICT))
}

/// Builds the blocks over and under `middle` that hold a surface.
fn build_stack(middle: IVec3, grid: &mut Grid, obstacles: &Obstacles) {
    let shaft = [-MAX_LAYERS, MAX_LAYERS].map(|layers| grid.bounds_of(middle + IVec3::Y * layers));
    let (shaft, mut layers) = (shaft[0].union(shaft[1]), Vec::new());
    obstacles.colliders.visit(
        |bounds| bounds.touches(shaft),
        |collider| {
            collider.visit_triangles(shaft, |triangle: [Vec3; 3]| {
                let [first, last] = grid.blocks_in(Bounds::of(triangle));
                if (first.xz().cmple(middle.xz()) & last.xz().cmpge(middle.xz())).all() {
                    layers.extend(first.y.max(middle.y - MAX_LAYERS)..=last.y.min(middle.y + MAX_LAYERS));
                }
            });
        },
    );
    layers.sort_unstable();
    layers.dedup();
    for y in layers {
        grid.block(middle.with_y(y), obstacles).prepare();
    }
}
