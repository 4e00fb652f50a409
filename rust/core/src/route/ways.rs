//! The ways that are tried for a pair: plain sight, a walk over the mesh, the air, and the line through walls.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3;

use super::Route;
use super::cost::{Walls, Waypoint, Waypoints};
use super::endpoint::Endpoint;
use super::pair::Pair;
use super::rules::{Rules, WallLoss};
use super::server::NavigationServer;
use super::walk::Walk;
use crate::air::Air;
use crate::geometry::{Door, Obstacles, walls_between};
use crate::mesh::Mesh;

/// On a mesh with no collider under it, the colliders say what is in sight only if there is one this near.
const COLLIDERS_NEARBY: f32 = 10.0;
/// A route over the mesh that cuts through a collider gives way to one through the air that is at most so many times
/// as dear, and so many metres more.
const FAIR_DETOUR: (f32, f32) = (1.5, 2.0);

/// Each `try_` offers a pair one kind of route, if there is one.
pub struct Ways<'a> {
    pub rules: Rules,
    pub air: &'a mut Air,
    pub mesh: &'a Mesh,
    /// The level has a mesh, even if this copy holds none of it.
    pub has_regions: bool,
    pub doors: &'a [Door],
    pub server: &'a mut dyn NavigationServer,
}

impl Ways<'_> {
    pub fn try_sight(&self, pair: &mut Pair) {
        let [from, to] = pair.ordered().0.map(|end| end.open);
        if from == to || self.trusts_sight(pair) && self.obstacles().is_clear(from, to) {
            self.offer_straight(pair, Walls::default());
        }
    }

    /// Offers the route along the walk. But one that cuts through a collider is returned, for the air to better.
    pub fn try_walk(&self, pair: &mut Pair, walk: &Walk) -> Option<Route> {
        let line = walk.lift(pair.open_points(), self.obstacles());
        let route = pair.route(&line, Walls::default(), self.obstacles(), self.doors);
        if route.distance > pair.bound() {
            return None;
        }
        let (mut is_cutting, mut is_cut_at_seam) = (false, false);
        for leg in line.windows(2).filter(|_| !walk.has_link) {
            let _ = self.obstacles().visit_wall_faces(leg[0].point, leg[1].point, |hit| {
                let is_wall = hit.normal.y.abs() < 0.7;
                is_cutting = true;
                is_cut_at_seam |= is_wall && self.mesh.has_seam_under(leg[0].point.lerp(leg[1].point, hit.share));
                ControlFlow::Continue(())
            });
        }
        // The game says where agents walk. That two meshes join, at a seam or by a portal, is only our guess.
        if is_cut_at_seam || is_cutting && walk.climbs() && self.rules.through_air {
            return None;
        }
        if is_cutting {
            return Some(route);
        }
        pair.offer(route);
        None
    }

    /// For the pairs of one sound, each with what `try_walk` has returned.
    pub fn try_air(&mut self, pairs: &mut [Pair], mut cutting: Vec<Option<Route>>) {
        let is_hidden = |&at: &usize| !pairs[at].is_settled() && self.trusts_air(&pairs[at]);
        let hidden: Vec<usize> = (0..pairs.len()).filter(is_hidden).collect();
        let bound = |at: usize| {
            cutting[at].as_ref().map_or(pairs[at].bound(), |route| route.distance * FAIR_DETOUR.0 + FAIR_DETOUR.1)
        };
        let ears: Vec<(Vec3, f32)> = hidden.iter().map(|&at| (pairs[at].ends[1].open, bound(at))).collect();
        if let Some(&first) = hidden.first() {
            let ways = self.air.ways(self.doors, pairs[first].ends[0].open, &ears);
            for ((at, way), (_, bound)) in hidden.into_iter().zip(ways).zip(ears) {
                let Some(way) = way else { continue };
                let line: Waypoints = way.into_iter().map(Waypoint::plain).collect();
                let route = pairs[at].route(&line, Walls::default(), self.obstacles(), self.doors);
                if route.distance <= bound {
                    cutting[at] = None;
                    pairs[at].offer(route);
                }
            }
        }
        for (pair, route) in pairs.iter_mut().zip(cutting) {
            if let Some(route) = route {
                pair.offer(route);
            }
        }
    }

    pub fn try_walls(&self, pair: &mut Pair, own_wall_loss: &dyn Fn(u64) -> Option<f32>) {
        let Some(WallLoss { per_wall, per_meter }) = self.rules.wall_loss.filter(|_| !pair.is_settled()) else {
            return;
        };
        let [from, to] = pair.ordered().0.map(|end| end.open);
        let mut walls = Walls::default();
        for wall in walls_between(from, to, self.obstacles()) {
            walls.count += 1;
            walls.loss += own_wall_loss(wall.owner).unwrap_or(per_wall);
            if wall.thickness > 0.0 {
                walls.loss += wall.thickness * per_meter;
            }
        }
        if walls.count == 0 && !self.trusts_sight(pair) {
            // The mesh says that something is in the way, and no collider says how much.
            walls = Walls { count: 1, loss: per_wall };
        }
        self.offer_straight(pair, walls);
    }

    fn offer_straight(&self, pair: &mut Pair, walls: Walls) {
        let route = pair.route(&pair.open_points().map(Waypoint::plain), walls, self.obstacles(), self.doors);
        pair.offer(route);
    }

    /// Whether a straight line that no collider blocks is really open.
    pub fn trusts_sight(&self, pair: &Pair) -> bool {
        let colliders = &self.obstacles().colliders;
        let is_among_colliders =
            |end: &Arc<Endpoint>| !self.is_on_bare_mesh(end) || colliders.are_near(end.open, COLLIDERS_NEARBY);
        if colliders.is_empty() { !self.has_mesh() } else { pair.ends.iter().all(is_among_colliders) }
    }

    /// Whether sound may bend round the colliders. Where the floor has none, it would pass under the walls.
    pub fn trusts_air(&self, pair: &Pair) -> bool {
        let is_described = !self.obstacles().colliders.is_empty() || !self.has_mesh();
        self.rules.through_air && is_described && !pair.ends.iter().any(|end| self.is_on_bare_mesh(end))
    }

    fn has_mesh(&self) -> bool {
        self.has_regions || self.server.has_unread_region_near(Vec3::ZERO, f32::INFINITY)
    }

    fn is_on_bare_mesh(&self, end: &Endpoint) -> bool {
        end.is_on_bare_mesh(self.mesh, self.obstacles())
            || end.floor.is_none() && self.server.has_unread_region_near(end.open, 0.0)
    }

    fn obstacles(&self) -> &Obstacles {
        self.air.obstacles()
    }
}
