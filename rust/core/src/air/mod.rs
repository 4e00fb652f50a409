//! The medium of a 3D level: the air between the colliders, and the shortest way through it.
//!
//! Space is cut into voxels, and those into cubes of five sizes. The free voxels of a cube form *cells*, which *openings*
//! join. A search over the openings finds a way (`ways`), which is then pulled tight against the exact shapes (`tighten`).

mod block;
mod builder;
mod cells;
mod cube;
mod entry;
mod field;
mod flood;
mod forget;
mod graph;
mod grid;
mod labels;
mod legs;
mod openings;
mod paths;
mod pool;
mod raster;
mod search;
mod sidestep;
mod skyline;
mod slide;
mod slot;
mod store;
mod tighten;
mod voxels;
mod ways;
mod width;
mod wrap;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use glam::{IVec3, Vec3};
use parking_lot::Mutex;

use crate::geometry::{Bounds, Door, Obstacles, Request};
use crate::medium::{AirSettings, Described, Medium, Way};
use crate::threads::{Task, Wait, Workers};
use crate::walk::{Layout, NavigationMesh};
use flood::Floods;
use graph::{Graph, Numbers};
use grid::Grid;
use labels::Labels;
use store::Store;
use ways::WayFinder;

/// So many voxels span the smallest opening. A chain of free voxels then passes it at any angle, which takes 2√3, and
/// no voxel fits into a crack of a quarter of it.
const VOXELS_PER_OPENING: f32 = 3.5;
/// Searches keep to the obstacles, and so many voxels round them.
const MARGIN: f32 = 5.0;
/// On a floor with no collider, the colliders say what is in sight only if there is one within so many metres.
const WALLS_NEARBY: f32 = 10.0;
/// Building ahead lets searches go first for so long.
const PATIENCE: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Air {
    store: Arc<Store>,
    /// The first and the last block of the level, from when they are first needed.
    extent: Arc<OnceLock<[IVec3; 2]>>,
    building: Option<Task<()>>,
    /// Those that no thread is using.
    memories: Arc<Mutex<Vec<Memory>>>,
    steps: Arc<AtomicU64>,
    /// Only in a copy that keeps its searches.
    floods: Option<Arc<Mutex<Floods>>>,
}

/// What a thread keeps from search to search.
#[derive(Default)]
struct Memory {
    /// The version that `numbers` are for.
    store: Weak<Store>,
    numbers: Numbers,
    labels: [Labels; 2],
}

impl Air {
    pub fn new(settings: AirSettings) -> Self {
        let store = Arc::new(Store::new(settings.smallest_opening / VOXELS_PER_OPENING, settings));
        Self {
            store,
            extent: Arc::default(),
            building: None,
            memories: Arc::default(),
            steps: Arc::default(),
            floods: None,
        }
    }

    fn extent(&self, obstacles: &Obstacles) -> [IVec3; 2] {
        *self.extent.get_or_init(|| {
            let bounds = obstacles.bounds();
            if bounds.is_empty() {
                [IVec3::ZERO; 2]
            } else {
                self.store.blocks_in(bounds.grown(MARGIN * self.store.voxel))
            }
        })
    }

    fn search<R>(&self, obstacles: &Obstacles, doors: &[Door], work: impl FnOnce(&mut WayFinder) -> R) -> R {
        let mut memory = self.memories.lock().pop().unwrap_or_default();
        if memory.store.as_ptr() != Arc::as_ptr(&self.store) {
            memory.store = Arc::downgrade(&self.store);
            memory.numbers.clear();
        }
        let (grid, extent) = (Grid::new(&self.store, obstacles), self.extent(obstacles));
        let graph = Graph { grid, extent, numbers: &mut memory.numbers };
        let mut finder = WayFinder { graph, doors, labels: &mut memory.labels, steps: 0 };
        let result = work(&mut finder);
        self.steps.fetch_add(finder.steps, Relaxed);
        self.memories.lock().push(memory);
        result
    }
}

impl Medium for Air {
    fn copy(&self) -> Box<dyn Medium> {
        Box::new(Self { building: None, ..self.clone() })
    }

    fn configure(&mut self, settings: AirSettings) {
        *self = Self { steps: self.steps.clone(), ..Self::new(settings) };
    }

    fn follow(&mut self, changes: &[Bounds], has_additions: bool, obstacles: &Obstacles) {
        self.store = Arc::new(forget::without(&self.store, changes, obstacles));
        self.extent = Arc::default();
        self.building.take_if(|_| has_additions);
    }

    fn build_ahead(&mut self, ears: &[Vec3], obstacles: &Arc<Obstacles>, workers: Workers, wait: Wait) -> bool {
        if self.building.is_none() && !obstacles.colliders.is_empty() {
            let pieces = builder::plan(&self.store, obstacles, self.extent(obstacles), ears);
            self.building = Some(Task::start(pieces, workers, PATIENCE));
        }
        self.building.take_if(|task| task.wait(wait)).inspect(|task| _ = task.take_results());
        self.building.is_none()
    }

    fn is_building(&self) -> bool {
        self.building.is_some()
    }

    fn described_at(&self, end: Vec3, mesh: &NavigationMesh, obstacles: &Obstacles) -> Described {
        if !mesh.is_bare_under(end, obstacles) {
            Described::Everything
        } else if obstacles.colliders.are_near(end, WALLS_NEARBY) {
            Described::Walls
        } else {
            Described::Nothing
        }
    }

    fn ways(&self, request: &Request, obstacles: &Obstacles, doors: &[Door]) -> Vec<Way> {
        self.search(obstacles, doors, |finder| match &self.floods {
            Some(floods) => floods.lock().ways(request, finder),
            None => finder.ways(request),
        })
    }

    fn distances(
        &self,
        starts: &[(Vec3, f32)],
        points: &[Vec3],
        obstacles: &Obstacles,
        doors: &[Door],
    ) -> Vec<Vec<f32>> {
        self.search(obstacles, doors, |it| {
            field::rough_distances(&mut it.graph, &mut it.labels[0], doors, starts, points)
        })
    }

    /// Most of the work is pulling each way tight, which ears do not share.
    fn ears_for_a_thread(&self) -> usize {
        4
    }

    fn keep_searches(&mut self, starts: &[(Vec3, f32)]) {
        self.floods = Some(Arc::new(Mutex::new(Floods::new(starts))));
    }

    fn as_mesh(&self, _: Bounds, _: &Obstacles) -> Option<Arc<Layout>> {
        None
    }

    fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    fn bytes(&self) -> usize {
        let of_memory = |it: &Memory| it.numbers.bytes() + it.labels.iter().map(Labels::bytes).sum::<usize>();
        self.store.bytes() + self.memories.lock().iter().map(of_memory).sum::<usize>()
    }
}
