//! A sound or an ear, as routes start from it.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::anchors::{AnchorSearch, Anchors, BODY_HEIGHT, MAX_FLOAT, floor_under, stands_on};
use crate::geometry::{Obstacles, points_outside};
use crate::mesh::{Mesh, Place};

/// All are dropped at once, which would be a hitch with many more.
const MAX_CACHED: usize = 4096;

pub struct Endpoint {
    /// As the game gave it.
    pub point: Vec3,
    /// `point`, clear of any collider that it lies on or in.
    pub open: Vec3,
    /// The height of the collider under it.
    pub floor: Option<f32>,
    anchors: OnceLock<Anchors>,
    is_on_bare_mesh: OnceLock<bool>,
}

/// One for each side, for a point in a door. Else one.
pub type Sides = SmallVec<[Arc<Endpoint>; 2]>;

/// By the bits of the position. It holds until the level changes.
#[derive(Default)]
pub struct EndpointCache(FxHashMap<[u32; 3], Sides>);

impl Endpoint {
    fn new(point: Vec3, open: Vec3, floor: Option<f32>) -> Arc<Self> {
        Arc::new(Self { point, open, floor, anchors: OnceLock::new(), is_on_bare_mesh: OnceLock::new() })
    }

    pub fn anchors(&self, mesh: &Mesh, obstacles: &Obstacles) -> &Anchors {
        self.anchors.get_or_init(|| AnchorSearch { point: self.open, floor: self.floor, mesh, obstacles }.anchors())
    }

    pub fn has_floor(&self) -> bool {
        stands_on(self.open, self.floor)
    }

    /// Whether it stands on a mesh that has no collider under it. The walls there may have none either.
    pub fn is_on_bare_mesh(&self, mesh: &Mesh, obstacles: &Obstacles) -> bool {
        let is_bare = |place: &Place| {
            // A coarse mesh can dip under its floor.
            let above = place.point + Vec3::Y * MAX_FLOAT;
            !obstacles.colliders.block(above, above - Vec3::Y * BODY_HEIGHT)
        };
        let find = || self.anchors(mesh, obstacles).places.first().is_some_and(is_bare);
        !self.has_floor() && *self.is_on_bare_mesh.get_or_init(find)
    }
}

impl EndpointCache {
    pub fn get(&mut self, point: Vec3, obstacles: &Obstacles) -> Sides {
        let endpoint = |open| Endpoint::new(point, open, floor_under(open, obstacles));
        self.get_or_find(point, || points_outside(point, obstacles).into_iter().map(endpoint).collect()).clone()
    }

    /// The open point of an end from another mesh's cache, with anchors of its own.
    pub fn twin_of(&mut self, end: &Endpoint) -> Arc<Endpoint> {
        self.get_or_find(end.open, || smallvec![Endpoint::new(end.open, end.open, end.floor)])[0].clone()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn get_or_find(&mut self, point: Vec3, find: impl FnOnce() -> Sides) -> &Sides {
        if self.0.len() >= MAX_CACHED {
            self.clear();
        }
        self.0.entry(point.to_array().map(f32::to_bits)).or_insert_with(find)
    }
}
