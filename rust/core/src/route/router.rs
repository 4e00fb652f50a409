//! Tries the ways from a sound to its ears, the quickest to find first, and keeps the cheapest.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::conditions::Conditions;
use super::cost::{Walls, Waypoint, Waypoints};
use super::endpoint::{Endpoint, EndpointCache};
use super::layout::Layout;
use super::mesh_search::{MeshSearch, PathFinder};
use super::pair::Pair;
use super::server::NavigationServer;
use super::walk::Walk;
use super::{Request, Route, estimate};
use crate::air::Air;
use crate::geometry::{Door, Obstacles, walls_between};
use crate::mesh::{Link, Mesh};

/// On a mesh with no collider under it, the colliders say what is in sight only if there is one this near.
const COLLIDERS_NEARBY: f32 = 10.0;
/// A route over the mesh that cuts through a collider gives way to one through the air that is at most so many times
/// as dear, and so many metres more.
const FAIR_DETOUR: (f32, f32) = (1.5, 2.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub path_finder: PathFinder,
    /// Whether sound bends round the colliders.
    pub through_air: bool,
    /// None if sound does not go through walls.
    pub wall_loss: Option<WallLoss>,
}

/// In metres of route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallLoss {
    pub per_wall: f32,
    pub per_meter: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self { path_finder: PathFinder::default(), through_air: true, wall_loss: None }
    }
}

#[derive(Default)]
pub struct Router {
    pub rules: Rules,
    /// One for each of the air's frames.
    pub doors: Vec<Door>,
    air: Air,
    mesh_search: MeshSearch,
    endpoints: EndpointCache,
}

impl Router {
    pub fn air(&self) -> &Air {
        &self.air
    }

    /// To change the colliders or the portals. After a change to the portals, call `set_mesh` too.
    pub fn edit_air(&mut self) -> &mut Air {
        self.endpoints.clear();
        &mut self.air
    }

    /// See [`Air::build_ahead`].
    pub fn build_ahead(&mut self, ears: &[Vec3]) {
        self.air.build_ahead(self.rules.through_air.then_some(ears));
    }

    /// For a turn that begins now.
    pub fn conditions(&self) -> Conditions {
        Conditions { doors: Some(Arc::new(self.doors.clone())), server_work: 0 }
    }

    pub fn are_doors_as_in(&self, conditions: &Conditions) -> bool {
        conditions.doors.as_ref().is_none_or(|doors| **doors == self.doors)
    }

    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// Counts the work of all searches so far. A route round a corner or two takes about a thousand.
    pub fn work(&self) -> u64 {
        self.mesh_search.polygons_searched() + 10 * self.air.search_steps()
    }

    pub fn layout(&self) -> &Arc<Layout> {
        self.mesh_search.layout()
    }

    /// Fits the portals and the links to the mesh. A link counts if both of its ends are within `link_radius` of it.
    pub fn set_mesh(&mut self, mesh: Arc<Mesh>, links: &[Link], link_radius: f32) {
        self.edit_air().apply_changes();
        self.doors.resize(self.air.obstacles().frames().len(), Door::default());
        self.mesh_search.set_layout(Arc::new(Layout::new(mesh, links, link_radius, self.air.obstacles())));
    }

    /// The route to each ear of each request, in order. None where there is none within the ear's limit.
    ///
    /// `own_wall_loss` gives the loss of a collider's owner that has one of its own.
    pub fn routes(
        &mut self,
        requests: &[Request],
        server: &mut dyn NavigationServer,
        own_wall_loss: &dyn Fn(u64) -> Option<f32>,
    ) -> Vec<Option<Route>> {
        self.air.apply_changes();
        let mut sounds = self.pairs_of(requests);
        for pair in sounds.iter_mut().flatten() {
            self.try_sight(pair, server);
        }
        let walks = self.mesh_search.walks(&sounds, self.rules.path_finder, server, self.air.obstacles(), &self.doors);
        for (pairs, walks) in sounds.iter_mut().zip(walks) {
            let cutting = pairs.iter_mut().zip(walks).map(|(pair, walk)| self.try_walk(pair, &walk?)).collect();
            self.try_air(pairs, cutting, server);
        }

        let mut routes = vec![None::<Route>; requests.iter().map(|request| request.ears.len()).sum()];
        for mut pair in sounds.into_iter().flatten() {
            self.try_walls(&mut pair, server, own_wall_loss);
            if let Some(other_side) = routes[pair.ear].take() {
                pair.offer(other_side);
            }
            routes[pair.ear] = pair.best;
        }
        routes
    }

    /// The owners of the colliders on the straight line, in order, without the doors of the portals on it.
    pub fn obstacles_between(&mut self, from: Vec3, to: Vec3) -> Vec<u64> {
        self.air.apply_changes();
        let [from, to] = [from, to].map(|end| self.endpoints.get(end, self.air.obstacles())[0].open);
        walls_between(from, to, self.air.obstacles()).iter().map(|wall| wall.owner).collect()
    }

    pub fn has_collider_under(&mut self, point: Vec3) -> bool {
        self.air.apply_changes();
        self.endpoints.get(point, self.air.obstacles())[0].floor.is_some()
    }

    /// See [`estimate::walkable_near`].
    pub fn walkable_near(&mut self, server: &mut dyn NavigationServer, sound: Vec3, offset: Vec2) -> Vec3 {
        self.air.apply_changes();
        let sides = self.endpoints.get(sound, self.air.obstacles());
        estimate::walkable_near(&sides[0], offset, &self.layout().mesh, self.air.obstacles(), server)
    }

    pub fn mesh_search(&self) -> &MeshSearch {
        &self.mesh_search
    }

    /// The pairs of each sound. A sound in a door counts as two.
    fn pairs_of(&mut self, requests: &[Request]) -> Vec<Vec<Pair>> {
        let (mut sounds, mut first_ear) = (Vec::with_capacity(requests.len()), 0);
        for Request { sound, ears } in requests.iter().filter(|request| !request.ears.is_empty()) {
            for sound in self.endpoints.get(*sound, self.air.obstacles()) {
                let mut pairs = Vec::with_capacity(ears.len());
                for (ear, number) in ears.iter().zip(first_ear..) {
                    for end in self.endpoints.get(ear.position, self.air.obstacles()) {
                        pairs.push(Pair {
                            ends: [sound.clone(), end],
                            ear: number,
                            limit: ear.limit.min(1e30),
                            best: None,
                        });
                    }
                }
                sounds.push(pairs);
            }
            first_ear += ears.len();
        }
        sounds
    }

    fn try_sight(&self, pair: &mut Pair, server: &dyn NavigationServer) {
        let [from, to] = pair.ordered().0.map(|end| end.open);
        if from == to || self.trusts_sight(pair, server) && self.obstacles().is_clear(from, to) {
            self.offer_straight(pair, Walls::default());
        }
    }

    /// Offers the route along the walk. But one that cuts through a collider is returned, for the air to better.
    fn try_walk(&self, pair: &mut Pair, walk: &Walk) -> Option<Route> {
        let line = walk.lift(pair.open_points(), self.obstacles().frames());
        let route = pair.route(&line, Walls::default(), self.obstacles(), &self.doors);
        if route.distance > pair.bound() {
            return None;
        }
        let (mut is_cutting, mut is_cut_at_seam) = (false, false);
        for leg in line.windows(2).filter(|_| !walk.has_link) {
            let _ = self.obstacles().visit_wall_faces(leg[0].point, leg[1].point, |hit| {
                let is_wall = hit.normal.y.abs() < 0.7;
                is_cutting = true;
                is_cut_at_seam |=
                    is_wall && self.layout().mesh.has_seam_under(leg[0].point.lerp(leg[1].point, hit.share));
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
    fn try_air(&mut self, pairs: &mut [Pair], mut cutting: Vec<Option<Route>>, server: &dyn NavigationServer) {
        let is_hidden = |&at: &usize| !pairs[at].is_settled() && self.trusts_air(&pairs[at], server);
        let hidden: Vec<usize> = (0..pairs.len()).filter(is_hidden).collect();
        let bound = |at: usize| {
            cutting[at].as_ref().map_or(pairs[at].bound(), |route| route.distance * FAIR_DETOUR.0 + FAIR_DETOUR.1)
        };
        let ears: Vec<(Vec3, f32)> = hidden.iter().map(|&at| (pairs[at].ends[1].open, bound(at))).collect();
        if let Some(&first) = hidden.first() {
            let ways = self.air.ways(&self.doors, pairs[first].ends[0].open, &ears);
            for ((at, way), (_, bound)) in hidden.into_iter().zip(ways).zip(ears) {
                let Some(way) = way else { continue };
                let line: Waypoints = way.into_iter().map(Waypoint::plain).collect();
                let route = pairs[at].route(&line, Walls::default(), self.obstacles(), &self.doors);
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

    fn try_walls(&self, pair: &mut Pair, server: &dyn NavigationServer, own_wall_loss: &dyn Fn(u64) -> Option<f32>) {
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
        if walls.count == 0 && !self.trusts_sight(pair, server) {
            // The mesh says that something is in the way, and no collider says how much.
            walls = Walls { count: 1, loss: per_wall };
        }
        self.offer_straight(pair, walls);
    }

    fn offer_straight(&self, pair: &mut Pair, walls: Walls) {
        let route = pair.route(&pair.open_points().map(Waypoint::plain), walls, self.obstacles(), &self.doors);
        pair.offer(route);
    }

    /// Whether a straight line that no collider blocks is really open.
    fn trusts_sight(&self, pair: &Pair, server: &dyn NavigationServer) -> bool {
        let colliders = &self.obstacles().colliders;
        let is_among_colliders =
            |end: &Arc<Endpoint>| !self.is_on_bare_mesh(end, server) || colliders.are_near(end.open, COLLIDERS_NEARBY);
        if colliders.is_empty() { !self.has_mesh(server) } else { pair.ends.iter().all(is_among_colliders) }
    }

    /// Whether sound may bend round the colliders. Where the floor has none, it would pass under the walls.
    fn trusts_air(&self, pair: &Pair, server: &dyn NavigationServer) -> bool {
        let is_described = !self.obstacles().colliders.is_empty() || !self.has_mesh(server);
        self.rules.through_air && is_described && !pair.ends.iter().any(|end| self.is_on_bare_mesh(end, server))
    }

    fn has_mesh(&self, server: &dyn NavigationServer) -> bool {
        !self.layout().mesh.is_empty() || server.has_unread_region_near(Vec3::ZERO, f32::INFINITY)
    }

    fn is_on_bare_mesh(&self, end: &Endpoint, server: &dyn NavigationServer) -> bool {
        end.is_on_bare_mesh(&self.layout().mesh, self.obstacles())
            || end.floor.is_none() && server.has_unread_region_near(end.open, 0.0)
    }

    fn obstacles(&self) -> &Obstacles {
        self.air.obstacles()
    }
}
