//! The air between the colliders, and the shortest way through it.
//!
//! Space is cut into voxels, and those into blocks. The free voxels of a block form *cells*, which *openings* join.
//! A search over the openings finds a way (`ways`), which is then pulled tight against the exact shapes (`tighten`).

mod block;
mod builder;
mod cells;
mod crew;
mod entry;
mod field;
mod flank;
mod graph;
mod grid;
mod labels;
mod legs;
mod openings;
mod paths;
mod pool;
mod raster;
mod search;
mod skyline;
mod slide;
mod tighten;
mod voxels;
mod ways;
mod width;
mod wrap;

use std::sync::Arc;

use glam::{IVec3, Vec3};

use crate::geometry::{Bounds, Collider, ColliderId, Door, Frame, Obstacles, reach_of};
use builder::Builder;
use crew::{Crew, Searcher};
use graph::Graph;
use grid::Grid;
use legs::Legs;
pub use ways::AirEar;

/// So many voxels span the smallest opening. A chain of free voxels then passes it at any angle, which takes 2√3, and
/// no voxel fits into a crack of a quarter of it.
const VOXELS_PER_OPENING: f32 = 3.5;
/// Past this many stacks of blocks, which is 400 m square at the default resolution, those far from all ears are dropped.
const MAX_STACKS: usize = 21_000;
/// Fewer searches, or fewer ways to pull tight, are done before another thread has woken.
const SOUNDS_FOR_A_THREAD: usize = 1;
const WAYS_FOR_A_THREAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AirSettings {
    /// Sound always bends through an opening this wide.
    pub smallest_opening: f32,
    /// Sound does not bend over what rises steeply by more than this on both sides, under open sky. It may be infinite.
    pub open_sky_climb: f32,
}

impl Default for AirSettings {
    fn default() -> Self {
        Self { smallest_opening: 0.6, open_sky_climb: 1.5 }
    }
}

pub struct Air {
    settings: AirSettings,
    /// Its graph has the level's obstacles and grid.
    own: Searcher,
    crew: Crew,
    builder: Builder,
    /// What the grid has yet to forget.
    changes: Vec<Change>,
    disturbed: Vec<Bounds>,
    /// The graph's extent or numbers may be out of date.
    is_graph_stale: bool,
    has_additions: bool,
}

struct Change {
    bounds: Bounds,
    /// The collider that has come or gone there, unless it is a portal.
    collider: Option<Collider>,
    /// It is a new part of the level, rather than one that has moved.
    is_new: bool,
}

impl Default for Air {
    fn default() -> Self {
        Self::new(AirSettings::default(), Arc::default())
    }
}

impl Air {
    fn new(settings: AirSettings, obstacles: Arc<Obstacles>) -> Self {
        let grid = Grid::new(settings.smallest_opening / VOXELS_PER_OPENING, settings.open_sky_climb);
        let (crew, builder, changes) = Default::default();
        Self {
            settings,
            own: Searcher::new(Graph::new(grid, obstacles)),
            crew,
            builder,
            changes,
            disturbed: Vec::new(),
            is_graph_stale: true,
            has_additions: false,
        }
    }

    /// For a 2D level, which only keeps its obstacles here and never has a voxel built.
    pub fn flat() -> Self {
        let mut obstacles = Obstacles::default();
        obstacles.is_flat = true;
        Self::new(AirSettings::default(), Arc::new(obstacles))
    }

    pub fn configure(&mut self, settings: AirSettings) {
        if settings != self.settings {
            self.apply_changes();
            *self = Self { disturbed: self.take_disturbed(), ..Self::new(settings, self.own.graph.obstacles.clone()) };
        }
    }

    /// As of the last `apply_changes`, as far as the fit of the portals goes.
    pub fn obstacles(&self) -> &Arc<Obstacles> {
        &self.own.graph.obstacles
    }

    /// `is_new` is false for a collider that was only removed to be moved.
    pub fn add_collider(&mut self, collider: Collider, is_new: bool) -> ColliderId {
        self.note_change(&collider, is_new);
        Arc::make_mut(&mut self.own.graph.obstacles).colliders.add(collider)
    }

    pub fn remove_collider(&mut self, id: ColliderId) {
        if let Some(collider) = Arc::make_mut(&mut self.own.graph.obstacles).colliders.remove(id) {
            self.note_change(&collider, false);
        }
    }

    /// Returns its number. `is_new` is false for a portal that was only removed to be moved.
    pub fn add_portal(&mut self, frame: Frame, is_new: bool) -> u32 {
        self.has_additions |= is_new;
        self.changes.push(Change { bounds: reach_of(&frame), collider: None, is_new });
        Arc::make_mut(&mut self.own.graph.obstacles).add_portal(frame)
    }

    pub fn remove_portal(&mut self, portal: u32) {
        self.changes.push(Change { bounds: reach_of(self.obstacles().frame(portal)), collider: None, is_new: false });
        Arc::make_mut(&mut self.own.graph.obstacles).remove_portal(portal);
    }

    /// Where the changes lie that have been applied since the last call.
    pub fn take_disturbed(&mut self) -> Vec<Bounds> {
        std::mem::take(&mut self.disturbed)
    }

    /// Fits the portals to the colliders as they are now, and drops the blocks that the changes have spoilt.
    pub fn apply_changes(&mut self) {
        if self.changes.is_empty() {
            return;
        }
        let mut changes = std::mem::take(&mut self.changes);
        let spoilt: Vec<Bounds> = changes.iter().map(|change| change.bounds).collect();
        let refitted = Arc::make_mut(&mut self.own.graph.obstacles).refit(&spoilt);
        changes.extend(refitted.into_iter().map(|bounds| Change { bounds, collider: None, is_new: false }));
        let Graph { grid, obstacles, .. } = &mut self.own.graph;
        self.crew.hand_in(grid);
        for Change { bounds, collider, is_new } in changes {
            self.disturbed.push(bounds);
            self.builder.note_change(grid.blocks_in(bounds), is_new);
            grid.forget(bounds, |block| collider.as_ref().is_none_or(|collider| collider.may_touch(block)), obstacles);
        }
        self.is_graph_stale = true;
    }

    /// Builds on worker threads what a search near `ears` would need. Call it once in a tick. It never waits.
    ///
    /// With no `ears` at all the air is not in use, and nothing new is begun.
    pub fn build_ahead(&mut self, ears: Option<&[Vec3]>) {
        self.prepare();
        self.has_additions = false;
        let Graph { grid, obstacles, extent, .. } = &mut self.own.graph;
        let is_needed = ears.is_some() && !obstacles.colliders.is_empty();
        let ears: Vec<IVec3> = ears.unwrap_or_default().iter().map(|&ear| grid.block_at(ear)).collect();
        if is_needed {
            self.builder.plan(extent.map(|voxel| voxels::split(voxel).0), &ears);
        }
        self.builder.update(grid, obstacles);
        if grid.stack_count() > MAX_STACKS && self.builder.is_idle() {
            for stacks in self.builder.give_up_some(grid, &ears) {
                self.crew.hand_in(grid);
                grid.drop_stacks(stacks);
                self.is_graph_stale = true;
            }
        }
    }

    /// Whether `build_ahead` has finished all that it last planned.
    pub fn is_built(&self) -> bool {
        self.builder.is_idle()
    }

    /// Whether the level has gained a part since `build_ahead` last planned.
    pub fn has_additions(&self) -> bool {
        self.has_additions
    }

    /// For each ear of each sound: the points of its way from the sound, ends included.
    ///
    /// The ends are in the open. A way may cost a little more than its limit.
    pub fn ways(&mut self, doors: &[Door], sounds: &[(Vec3, Vec<AirEar>)]) -> Vec<Option<Vec<Vec3>>> {
        self.prepare();
        let found =
            self.crew.map(&mut self.own, sounds, SOUNDS_FOR_A_THREAD, |Searcher { graph, finder }, (sound, ears)| {
                finder.ways(graph, doors, *sound, ears)
            });
        let found: Vec<_> = found.into_iter().flatten().zip(sounds.iter().flat_map(|(_, ears)| ears)).collect();
        let loose: Vec<_> = found.iter().filter_map(|(way, ear)| Some((way.as_ref()?, ear.limit))).collect();
        let tight = self.crew.map(&mut self.own, &loose, WAYS_FOR_A_THREAD, |searcher, &(way, limit)| {
            tight_way(&mut searcher.graph, doors, way.clone(), limit)
        });
        let mut tight = tight.into_iter();
        found.iter().map(|(way, _)| way.as_ref().and_then(|_| tight.next()?)).collect()
    }

    /// See [`field::rough_distances`].
    pub fn rough_distances(&mut self, doors: &[Door], starts: &[(Vec3, f32)], points: &[Vec3]) -> Vec<Vec<f32>> {
        self.prepare();
        field::rough_distances(&mut self.own.graph, &mut self.own.finder.of_each_end[0], doors, starts, points)
    }

    /// How many openings all searches have passed so far.
    pub fn search_steps(&self) -> u64 {
        self.searchers().map(|searcher| searcher.finder.steps).sum()
    }

    /// Of the copy of the colliders, the blocks, and what the searches keep.
    pub fn bytes(&self) -> usize {
        self.obstacles().colliders.bytes()
            + self.own.graph.grid.shared_bytes()
            + self.searchers().map(Searcher::bytes).sum::<usize>()
    }

    fn searchers(&self) -> impl Iterator<Item = &Searcher> {
        [&self.own].into_iter().chain(self.crew.searchers())
    }

    fn note_change(&mut self, collider: &Collider, is_new: bool) {
        if !collider.is_door {
            self.has_additions |= is_new;
            self.changes.push(Change { bounds: collider.bounds, collider: Some(collider.clone()), is_new });
        }
    }

    fn prepare(&mut self) {
        self.apply_changes();
        if std::mem::take(&mut self.is_graph_stale) {
            let obstacles = self.obstacles();
            let portals = obstacles.frames().map(|(_, frame)| Bounds::of(frame.corners()));
            let all = obstacles.colliders.iter().map(|collider| collider.bounds).chain(portals);
            self.own.graph.renew(all.fold(Bounds::EMPTY, Bounds::union));
        }
    }
}

fn tight_way(graph: &mut Graph, doors: &[Door], mut way: Vec<Vec3>, limit: f32) -> Option<Vec<Vec3>> {
    // It always starts from the same end, so that a route is the same both ways.
    let is_backward = way[0].to_array() > way[way.len() - 1].to_array();
    if is_backward {
        way.reverse();
    }
    let (mut legs, tolls_to) = Legs::like(&way, &mut graph.grid, &graph.obstacles, doors);
    // A short detour may have a shorter one on its other side, so it is kept even past the limit.
    let short_detour = way[0].distance(way[way.len() - 1]) + flank::MAX_OFFSET * legs.voxel();
    way = tighten::tighten(&way, &tolls_to, short_detour.max(limit - legs.loss()), &mut legs)?;
    way = flank::best_side(way, &mut legs);
    if is_backward {
        way.reverse();
    }
    Some(way)
}
