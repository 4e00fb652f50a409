//! The air of a 2D level. It is a mesh, so the wavefront finds the exact ways through it.

use std::sync::Arc;

use glam::Vec3;

use super::cost::Walls;
use super::grounds::{Grounds, Joining};
use super::mesh_search::{Finders, MeshSearch, View};
use super::pair::Pair;
use super::server::NavigationServer;
use super::versions::Versions;
use super::{FLAT_ANCHOR_MARGIN, Request, Route};
use crate::geometry::{Bounds, Door, Obstacles};
use crate::mesh::free_space::FreeSpace;
use crate::mesh::rim::Rim;

/// Cutting so many leaves takes about a millisecond.
const LEAVES_AHEAD: usize = 4;

#[derive(Default)]
pub struct Plane {
    pub free_space: FreeSpace,
    pub grounds: Grounds,
    pub search: MeshSearch,
    /// Leaves have been cut that `grounds` does not have yet.
    has_new_polygons: bool,
    /// Of the navigation mesh.
    pub rim: Rim,
}

impl Plane {
    pub fn new() -> Self {
        let mut plane = Self::default();
        plane.grounds.casts_shadows = true;
        plane
    }

    /// Cuts a few more leaves. Returns whether all are cut and joined.
    pub fn build_ahead(&mut self, obstacles: &Arc<Obstacles>) -> bool {
        self.has_new_polygons |= self.free_space.cut(everywhere(), LEAVES_AHEAD, &obstacles.colliders);
        if self.free_space.is_cut() {
            self.join(Joining::OnAThread, obstacles);
        }
        self.free_space.is_cut() && self.grounds.is_joined()
    }

    /// Brings all of the air up to date, and chooses the whole copy.
    pub fn finish(&mut self, obstacles: &Arc<Obstacles>) {
        self.has_new_polygons |= self.free_space.cut(everywhere(), usize::MAX, &obstacles.colliders);
        self.join(Joining::Now, obstacles);
        self.grounds.choose_whole();
    }

    /// A collider has come or gone within `bounds`.
    pub fn spoil(&mut self, bounds: Bounds) {
        self.free_space.spoil(bounds);
        self.rim.spoil(bounds);
    }

    /// For each pair of each sound: its route through the air, if that is within its bound.
    pub fn routes(
        &mut self,
        requests: &[Request],
        sounds: &[Vec<&Pair>],
        obstacles: &Arc<Obstacles>,
        doors: &[Door],
        server: &mut dyn NavigationServer,
    ) -> Vec<Option<Route>> {
        if sounds.iter().all(Vec::is_empty) {
            return Vec::new();
        }
        self.prepare(requests, obstacles);
        let ground = self.grounds.chosen_mut();
        // The same ends, with anchors on this mesh.
        let mut twin = |pair: &&Pair| {
            let ends = pair.ends.each_ref().map(|end| ground.endpoints.twin_of(end));
            Pair { ends, ear: pair.ear, limit: pair.bound(), best: None }
        };
        let twins: Vec<Vec<Pair>> = sounds.iter().map(|pairs| pairs.iter().map(&mut twin).collect()).collect();
        let finders = Finders { server: false, wavefront: true };
        let walks = self.search.walks(&twins, View::new(ground, obstacles, doors), finders, server, &mut 0);
        let found = sounds.iter().flatten().zip(walks.into_iter().flatten());
        let route = |pair: &Pair, line: &[_]| pair.route(line, Walls::default(), obstacles, doors);
        found.map(|(pair, walk)| Some(route(pair, &walk?.lift(pair.open_points(), obstacles)))).collect()
    }

    /// Chooses a copy that is up to date within the reach of the requests.
    fn prepare(&mut self, requests: &[Request], obstacles: &Arc<Obstacles>) {
        let reaches = || requests.iter().map(|request| request.reach().grown(FLAT_ANCHOR_MARGIN));
        for reach in reaches() {
            self.has_new_polygons |= self.free_space.cut(reach, usize::MAX, &obstacles.colliders);
        }
        self.join(Joining::Later, obstacles);
        self.grounds.choose_whole();
        if reaches().any(|reach| self.grounds.is_stale_in(reach)) {
            self.grounds.choose(reaches().fold(Bounds::EMPTY, Bounds::union), obstacles, &mut Versions::default());
        }
        for reach in reaches() {
            self.grounds.chosen_mut().layout.fit_portals_in(reach, obstacles);
        }
    }

    /// The colliders' own changes have been noted in the level's versions, so these need not be.
    fn join(&mut self, joining: Joining, obstacles: &Arc<Obstacles>) {
        if std::mem::take(&mut self.has_new_polygons) {
            self.grounds.set_regions(&self.free_space.regions(), &mut Versions::default());
        }
        self.grounds.update(joining, obstacles, &mut Versions::default());
    }
}

fn everywhere() -> Bounds {
    Bounds::around(Vec3::ZERO, f32::MAX)
}
