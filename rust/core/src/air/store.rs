//! The air that has been built for one version of the level. It is only a cache: each cube depends on nothing but the
//! obstacles near it, so any thread may build what it lacks, and versions share the districts that no change is near.

use std::sync::atomic::{AtomicI32, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use glam::{DVec3, IVec2, IVec3, Vec3};
use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::cube::{Cube, TOP_LEVEL};
use super::pool::Pool;
use super::skyline::{Brinks, Tops};
use super::voxels::split;
use crate::geometry::Bounds;
use crate::medium::AirSettings;

/// A district has this many stacks a side, so that each cube lies in one.
pub const DISTRICT: i32 = 1 << TOP_LEVEL;
/// `District::prepared_at`, of one that is not.
pub const UNPREPARED: i32 = i32::MIN;

pub struct Store {
    /// The width of a voxel, in metres.
    pub voxel: f32,
    /// `open_sky_climb` in voxels. It may be infinite.
    pub climb: f32,
    /// `open_sky_loss` in metres. It may be infinite.
    pub sky_loss: f32,
    /// By x and z.
    pub districts: RwLock<FxHashMap<IVec2, Arc<District>>>,
    pub shared: Arc<Shared>,
}

/// What all versions have in common.
#[derive(Default)]
pub struct Shared {
    pub tops: Pool<Tops>,
    pub cells: Pool<Cells>,
    pub cubes: Pool<Cube>,
    /// The block that has nothing in it or beside it.
    pub empty_block: OnceLock<Arc<Cube>>,
    /// Counts the times that a district was looked up.
    clock: AtomicU64,
}

/// The air over one square of the plan, at all heights.
pub struct District {
    /// By z and x.
    stacks: Box<[Stack]>,
    /// Those above level 0, by level and place.
    pub cubes: Mutex<FxHashMap<(u8, IVec3), Arc<Cube>>>,
    /// How many of the stacks have been begun.
    pub stack_count: AtomicUsize,
    /// The height, in the largest cubes, round which it has been built ahead.
    pub prepared_at: AtomicI32,
    pub last_used: AtomicU64,
}

/// The blocks that lie over each other.
#[derive(Default)]
pub struct Stack {
    pub tops: OnceLock<Arc<Tops>>,
    /// None where there are no brinks.
    pub brinks: OnceLock<Option<Arc<Brinks>>>,
    /// Sorted by y.
    pub slots: Mutex<Vec<Slot>>,
}

#[derive(Clone)]
pub struct Slot {
    pub y: i32,
    pub cells: Arc<Cells>,
    /// It takes the cells of the blocks beside it too, so it may come later.
    pub block: Option<Arc<Cube>>,
}

pub fn district_of(stack: IVec2) -> IVec2 {
    stack >> i32::from(TOP_LEVEL)
}

impl Store {
    pub fn new(voxel: f32, settings: AirSettings) -> Self {
        let (climb, sky_loss) = (settings.open_sky_climb / voxel, settings.open_sky_loss);
        Self { voxel, climb, sky_loss, districts: RwLock::default(), shared: Arc::default() }
    }

    /// A new version, which shares all districts until it replaces them.
    pub fn fork(&self) -> Self {
        Self { districts: RwLock::new(self.districts.read().clone()), shared: self.shared.clone(), ..*self }
    }

    pub fn district(&self, key: IVec2) -> Arc<District> {
        let known = self.districts.read().get(&key).cloned();
        let district = known.unwrap_or_else(|| self.districts.write().entry(key).or_default().clone());
        district.last_used.store(self.shared.clock.fetch_add(1, Relaxed), Relaxed);
        district
    }

    pub fn voxel_at(&self, point: Vec3) -> IVec3 {
        const FARTHEST: DVec3 = DVec3::splat(1e9);
        (point.as_dvec3() / f64::from(self.voxel)).floor().clamp(-FARTHEST, FARTHEST).as_ivec3()
    }

    /// The first and the last block that `bounds` may reach into.
    pub fn blocks_in(&self, bounds: Bounds) -> [IVec3; 2] {
        let bounds = bounds.grown(self.voxel / 10.0);
        [bounds.low, bounds.high].map(|corner| split(self.voxel_at(corner.into())).0)
    }

    pub fn bytes(&self) -> usize {
        let Shared { tops, cells, cubes, .. } = &*self.shared;
        let of_pools = tops.sum(size_of_val) + cells.sum(|cells| size_of_val(&*cells.0)) + cubes.sum(Cube::bytes);
        of_pools + self.districts.read().values().map(|district| district.bytes()).sum::<usize>()
    }
}

impl District {
    /// `key` is the stack's place in the level.
    pub fn stack(&self, key: IVec2) -> &Stack {
        &self.stacks[place_of(key)]
    }

    pub fn stack_mut(&mut self, key: IVec2) -> &mut Stack {
        &mut self.stacks[place_of(key)]
    }

    fn bytes(&self) -> usize {
        let of_stack = |stack: &Stack| {
            let of_brinks = |brinks: &Arc<Brinks>| size_of::<Brinks>() + size_of_val(&*brinks.terraces);
            stack.brinks.get().and_then(Option::as_ref).map_or(0, of_brinks)
                + stack.slots.lock().capacity() * size_of::<Slot>()
        };
        let of_cubes = self.cubes.lock().capacity() * size_of::<((u8, IVec3), Arc<Cube>)>();
        size_of_val(&*self.stacks) + of_cubes + self.stacks.iter().map(of_stack).sum::<usize>()
    }
}

impl Default for District {
    fn default() -> Self {
        Self {
            stacks: (0..DISTRICT * DISTRICT).map(|_| Stack::default()).collect(),
            cubes: Mutex::default(),
            stack_count: AtomicUsize::new(0),
            prepared_at: AtomicI32::new(UNPREPARED),
            last_used: AtomicU64::new(0),
        }
    }
}

/// A copy is made to be changed, so it does not count as prepared.
impl Clone for District {
    fn clone(&self) -> Self {
        let copy = |Stack { tops, brinks, slots }: &Stack| Stack {
            tops: tops.clone(),
            brinks: brinks.clone(),
            slots: Mutex::new(slots.lock().clone()),
        };
        Self {
            stacks: self.stacks.iter().map(copy).collect(),
            cubes: Mutex::new(self.cubes.lock().clone()),
            stack_count: self.stack_count.load(Relaxed).into(),
            prepared_at: AtomicI32::new(UNPREPARED),
            last_used: self.last_used.load(Relaxed).into(),
        }
    }
}

impl Stack {
    pub fn slot<R>(&self, y: i32, look: impl FnOnce(&mut Slot) -> R) -> Option<R> {
        let mut slots = self.slots.lock();
        slots.binary_search_by_key(&y, |slot| slot.y).ok().map(|at| look(&mut slots[at]))
    }

    /// In place of any that another thread has put there meanwhile.
    pub fn put(&self, slot: Slot) {
        let mut slots = self.slots.lock();
        match slots.binary_search_by_key(&slot.y, |slot| slot.y) {
            Ok(at) => slots[at] = slot,
            Err(at) => slots.insert(at, slot),
        }
    }
}

fn place_of(stack: IVec2) -> usize {
    (stack & (DISTRICT - 1)).dot(IVec2::new(1, DISTRICT)) as usize
}
