//! The medium of a 2D level, which lies in the plane y = 0. Its air is a mesh, so the ways through it are exact.

mod free_space;
mod rim;

use std::sync::{Arc, Weak};

use glam::{IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};
use parking_lot::Mutex;

use crate::geometry::{Bounds, Door, Ear, Obstacles, Request, squares_between};
use crate::medium::{AirSettings, Described, Limit, Medium, Way};
use crate::mesh::Mesh;
use crate::threads::{Piece, Wait, Workers};
use crate::walk::{Anchors, Ground, Layout, NavigationMesh, Walk};
use free_space::{EXTENT, FreeSpace};

/// A walk may start so many metres from its end, and stray as far beyond its limit.
const ANCHOR_MARGIN: f32 = 2.0;
/// A gap that is narrower than this share of the smallest opening is closed.
const CRACK_SHARE: f32 = 0.25;
/// One piece of the work cuts a square of so many metres, which takes a few milliseconds, unless there would be too many.
const CUT_AT_ONCE: f32 = 24.0;
const MAX_CUTS_A_SIDE: f32 = 48.0;

#[derive(Clone)]
pub struct Plane {
    free_space: FreeSpace,
    ground: Ground,
    /// A navigation mesh, and whether its rim has colliders.
    rim: Arc<Mutex<(Weak<Mesh>, bool)>>,
}

impl Plane {
    pub fn new(settings: AirSettings) -> Self {
        let mut ground = Ground::default();
        ground.spoil(&[Bounds::EVERYWHERE]);
        Self { free_space: FreeSpace::new(settings.smallest_opening * CRACK_SHARE), ground, rim: Arc::default() }
    }

    /// Cuts the leaves that have changed, square by square.
    fn cutting(&self, obstacles: &Arc<Obstacles>) -> Vec<Piece<()>> {
        let changed = self.ground.unjoined().cut_to(obstacles.colliders.bounds());
        if changed.is_empty() {
            return Vec::new();
        }
        let size = changed.high - changed.low;
        let counts = (size.xz() / CUT_AT_ONCE).ceil().clamp(Vec2::ONE, Vec2::splat(MAX_CUTS_A_SIDE));
        let step = size / Vec3A::new(counts.x, 1.0, counts.y);
        let piece = |square: IVec2| {
            let low = changed.low + step * Vec3A::new(square.x as f32, 0.0, square.y as f32);
            let (bounds, free_space, held) =
                (Bounds { low, high: low + step }, self.free_space.clone(), obstacles.clone());
            Box::new(move || free_space.regions_in(bounds, &held.colliders).for_each(drop)) as Piece<()>
        };
        squares_between(IVec2::ZERO, counts.as_ivec2() - 1).map(piece).collect()
    }

    fn layout_in(&self, reach: Bounds, obstacles: &Obstacles) -> Arc<Layout> {
        let source = |bounds| self.free_space.regions_in(bounds, &obstacles.colliders).cloned().collect();
        self.ground.layout_in(reach.grown(ANCHOR_MARGIN), obstacles, source)
    }
}

impl Medium for Plane {
    fn copy(&self) -> Box<dyn Medium> {
        Box::new(self.clone())
    }

    fn configure(&mut self, settings: AirSettings) {
        let walker = self.ground.walker.clone();
        *self = Self::new(settings);
        self.ground.walker = walker;
    }

    fn follow(&mut self, changes: &[Bounds], _: bool, _: &Obstacles) {
        changes.iter().for_each(|&change| self.free_space.spoil(change));
        self.ground.spoil(&changes.iter().map(|change| change.grown(self.free_space.margin())).collect::<Vec<_>>());
        self.ground.follow(changes);
        self.rim = Arc::default();
    }

    fn build_ahead(&mut self, _: &[Vec3], obstacles: &Arc<Obstacles>, workers: Workers, wait: Wait) -> bool {
        self.ground.take_join(wait);
        if !self.ground.is_joined() && !self.ground.is_running() {
            let (free_space, held) = (self.free_space.clone(), obstacles.clone());
            let source = move |bounds| free_space.regions_in(bounds, &held.colliders).cloned().collect();
            self.ground.begin_join(self.cutting(obstacles), source, obstacles.clone(), workers);
        }
        self.ground.is_joined()
    }

    fn is_building(&self) -> bool {
        !self.ground.is_joined()
    }

    fn build_in(&self, bounds: Bounds, obstacles: &Obstacles, wait: Wait) -> bool {
        self.free_space.regions_in(bounds, &obstacles.colliders).all(|_| wait.has_time())
    }

    fn described_at(&self, _: Vec3, mesh: &NavigationMesh, obstacles: &Obstacles) -> Described {
        // A patch has a rim of its own, and would not tell.
        let whole = mesh.ground.whole();
        let whole = if whole.is_empty() { &mesh.layout_in(Bounds::EVERYWHERE, obstacles).mesh } else { whole };
        let mut rim = self.rim.lock();
        if rim.0.as_ptr() != Arc::as_ptr(whole) {
            *rim = (Arc::downgrade(whole), rim::has_colliders(whole, &obstacles.colliders));
        }
        if rim.1 { Described::Everything } else { Described::Nothing }
    }

    fn ways(&self, request: &Request, obstacles: &Obstacles, doors: &[Door]) -> Vec<Way> {
        let walks = self.ground.walker.walks(&self.layout_in(request.reach(), obstacles), request, obstacles, doors);
        let is_outside = |end: &Vec3| end.xz().abs().max_element() > EXTENT as f32;
        let way = |(walk, ear): (Option<Walk>, &Ear)| {
            let ends = [request.sound, ear.position];
            match walk {
                Some(walk) => Way::Found(walk.lift(ends, obstacles), 0.0),
                None if ends.iter().any(is_outside) => Way::Past(Limit::PlaneExtent),
                None => Way::None,
            }
        };
        walks.into_iter().zip(&request.ears).map(way).collect()
    }

    fn distances(
        &self,
        starts: &[(Vec3, f32)],
        points: &[Vec3],
        obstacles: &Obstacles,
        doors: &[Door],
    ) -> Vec<Vec<f32>> {
        let reach =
            starts.iter().map(|&(start, limit)| Bounds::around(start, limit)).fold(Bounds::EMPTY, Bounds::union);
        let layout = self.layout_in(reach, obstacles);
        let anchors: Vec<Anchors> = points.iter().map(|&point| Anchors::of(point, &layout.mesh, obstacles)).collect();
        let from_start = |&(start, limit): &(Vec3, f32)| {
            let near = (0..points.len()).filter(|&at| start.distance(points[at]) < limit);
            let ears = near.clone().map(|at| (&anchors[at], limit));
            let walks =
                self.ground.walker.walks_between(&layout, &Anchors::of(start, &layout.mesh, obstacles), ears, doors);
            let mut distances = vec![f32::INFINITY; points.len()];
            near.zip(walks).for_each(|(at, walk)| distances[at] = walk.map_or(f32::INFINITY, |walk| walk.cost));
            distances
        };
        starts.iter().map(from_start).collect()
    }

    /// Most of the work is one search, which all ears share.
    fn ears_for_a_thread(&self) -> usize {
        128
    }

    fn as_mesh(&self, bounds: Bounds, obstacles: &Obstacles) -> Option<Arc<Layout>> {
        Some(self.layout_in(bounds, obstacles))
    }

    fn steps(&self) -> u64 {
        self.ground.walker.polygons_searched()
    }

    fn bytes(&self) -> usize {
        self.ground.bytes()
    }
}
