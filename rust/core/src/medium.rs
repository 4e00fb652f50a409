//! What sound bends in: cells of air in 3D, and the plane in 2D. The router does not ask which it has.

use std::sync::Arc;

use glam::Vec3;

use crate::geometry::{Bounds, Door, Line, Obstacles, Request};
use crate::threads::{Wait, Workers};
use crate::walk::{Layout, NavigationMesh};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AirSettings {
    /// Sound always bends through an opening this wide.
    pub smallest_opening: f32,
    /// Under open sky, what rises steeply by more than this on both sides is a wall. It may be infinite.
    pub open_sky_climb: f32,
    /// What it costs to go over such a wall, in metres. It may be infinite.
    pub open_sky_loss: f32,
}

/// What a medium has found for one ear.
pub enum Way {
    /// With what it pays for going over walls, in metres. It may cost more than the ear's limit.
    Found(Line, f32),
    /// There is none within the ear's limit.
    None,
    /// There is no telling.
    Past(Limit),
}

/// A limit of the addon's own, past which a search cannot say that there is no way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// In 3D: the searches from both ends have each covered so much ground that they stop.
    SearchedArea,
    /// In 2D: an end lies outside the plane.
    PlaneExtent,
}

/// How much of the level round a point its colliders describe. The navigation mesh describes the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Described {
    Nothing,
    /// They say what is in sight. But the floor has none, so sound that bent round the walls would pass under them.
    Walls,
    Everything,
}

/// A medium is one version of the level: a `copy` goes on answering as it is, whatever the original `follow`s. All that
/// it builds is a cache, which copies share wherever the level is the same.
pub trait Medium: Send + Sync {
    fn copy(&self) -> Box<dyn Medium>;

    /// Starts afresh.
    fn configure(&mut self, settings: AirSettings);

    /// The obstacles have changed within each of `changes`. With `has_additions`, building ahead starts over.
    fn follow(&mut self, changes: &[Bounds], has_additions: bool, obstacles: &Obstacles);

    /// Builds in the background what searches near `ears` would need. Returns whether that is done.
    fn build_ahead(&mut self, ears: &[Vec3], obstacles: &Arc<Obstacles>, workers: Workers, wait: Wait) -> bool;

    fn is_building(&self) -> bool;

    /// For a medium whose `build_ahead` takes the whole level: builds most of what searches within `bounds` would need,
    /// until `wait` is over. Returns whether that is done.
    fn build_in(&self, _bounds: Bounds, _obstacles: &Obstacles, _wait: Wait) -> bool {
        true
    }

    /// For an end in the open, on a level that has both colliders and a navigation mesh.
    fn described_at(&self, end: Vec3, mesh: &NavigationMesh, obstacles: &Obstacles) -> Described;

    /// For each ear: the shortest way round the obstacles. All ends are in the open.
    fn ways(&self, request: &Request, obstacles: &Obstacles, doors: &[Door]) -> Vec<Way>;

    /// For each start, given with the longest distance that matters: about how far it is to each point, or infinity.
    fn distances(
        &self,
        starts: &[(Vec3, f32)],
        points: &[Vec3],
        obstacles: &Obstacles,
        doors: &[Door],
    ) -> Vec<Vec<f32>>;

    /// So many ears of one sound are worth a thread of their own.
    fn ears_for_a_thread(&self) -> usize;

    /// Has this copy find the ways from each of `starts` by one search, as far as the limit that is given with it, and keep
    /// that for all ears to come. Those ways may be less tight. So may those of any other request with many ears.
    fn keep_searches(&mut self, _starts: &[(Vec3, f32)]) {}

    /// As a mesh that is up to date within `bounds`, if it is one.
    fn as_mesh(&self, bounds: Bounds, obstacles: &Obstacles) -> Option<Arc<Layout>>;

    /// How many steps all searches have taken so far.
    fn steps(&self) -> u64;

    fn bytes(&self) -> usize;
}

impl Default for AirSettings {
    fn default() -> Self {
        Self { smallest_opening: 0.6, open_sky_climb: 1.5, open_sky_loss: 30.0 }
    }
}
