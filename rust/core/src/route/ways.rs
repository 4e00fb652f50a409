//! The ways that are tried for a pair: plain sight, a walk over the mesh, the air, and the line through walls.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3;

use super::cost::{Walls, Waypoint, Waypoints};
use super::endpoint::Endpoint;
use super::pair::Pair;
use super::plane::Plane;
use super::rules::{Rules, WallLoss};
use super::server::NavigationServer;
use super::walk::Walk;
use super::{Request, Route};
use crate::air::{Air, AirEar};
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
    /// In 2D: the navigation mesh's rim has colliders, so that those say what is in the way.
    pub walls_are_colliders: bool,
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
        let minds_seams = !self.obstacles().is_flat;
        for leg in line.windows(2).filter(|_| !walk.has_link) {
            let _ = self.obstacles().visit_wall_faces(leg[0].point, leg[1].point, |hit| {
                let (is_wall, point) = (hit.normal.y.abs() < 0.7, leg[0].point.lerp(leg[1].point, hit.share));
                is_cutting = true;
                is_cut_at_seam |= minds_seams && is_wall && self.mesh.has_seam_under(point);
                if minds_seams && !is_cut_at_seam { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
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

    /// For the pairs of each sound, each with what `try_walk` has returned.
    pub fn try_air(&mut self, sounds: &mut [Vec<Pair>], mut cutting: Vec<Vec<Option<Route>>>) {
        // Each hidden pair's sound, its number there, and the most that its route may cost.
        let (mut hidden, mut searches) = (Vec::new(), Vec::new());
        for (sound, pairs) in sounds.iter().enumerate() {
            let mut ears = Vec::new();
            for (at, pair) in pairs.iter().enumerate().filter(|(_, pair)| !pair.is_settled() && self.trusts_air(pair)) {
                let fair = |route: &Route| route.distance * FAIR_DETOUR.0 + FAIR_DETOUR.1;
                let limit = cutting[sound][at].as_ref().map_or(pair.bound(), fair);
                ears.push(AirEar { point: pair.ends[1].open, limit, has_route: pair.best.is_some() });
                hidden.push((sound, at, limit));
            }
            if !ears.is_empty() {
                searches.push((pairs[0].ends[0].open, ears));
            }
        }
        let ways = if searches.is_empty() { Vec::new() } else { self.air.ways(self.doors, &searches) };
        for ((sound, at, limit), way) in hidden.into_iter().zip(ways) {
            let Some(way) = way else { continue };
            let line: Waypoints = way.into_iter().map(Waypoint::plain).collect();
            let route = sounds[sound][at].route(&line, Walls::default(), self.obstacles(), self.doors);
            if route.distance <= limit {
                cutting[sound][at] = None;
                sounds[sound][at].offer(route);
            }
        }
        for (pair, route) in sounds.iter_mut().flatten().zip(cutting.into_iter().flatten()) {
            if let Some(route) = route {
                pair.offer(route);
            }
        }
    }

    /// `try_air` for all sounds of a 2D level. A walk that cuts through a collider counts only where the air is shorter
    /// still, which means that it has passed a wall that is only a gap in the mesh.
    pub fn try_plane(
        &mut self,
        plane: &mut Plane,
        requests: &[Request],
        sounds: &mut [Vec<Pair>],
        cutting: Vec<Vec<Option<Route>>>,
    ) {
        let is_air_trusted = self.walls_are_colliders || !self.has_regions;
        let is_wanted = |pair: &Pair, cutting: &Option<Route>| {
            self.rules.through_air && !pair.is_settled() && (is_air_trusted || cutting.is_some())
        };
        let mut wanted = Vec::new();
        for (pairs, cutting) in sounds.iter().zip(&cutting) {
            let both = pairs.iter().zip(cutting);
            wanted.push(both.filter(|(pair, cutting)| is_wanted(pair, cutting)).map(|(pair, _)| pair).collect());
        }
        let mut found = plane.routes(requests, &wanted, self.air.obstacles(), self.doors, self.server).into_iter();
        for (pair, cutting) in sounds.iter_mut().flatten().zip(cutting.into_iter().flatten()) {
            let route = if is_wanted(pair, &cutting) {
                let shortest = cutting.filter(|_| !is_air_trusted);
                found.next().flatten().map(|air| shortest.filter(|walk| walk.distance > air.distance).unwrap_or(air))
            } else {
                cutting
            };
            route.into_iter().for_each(|route| pair.offer(route));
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
        if self.obstacles().is_flat {
            return self.walls_are_colliders || !self.has_regions;
        }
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
