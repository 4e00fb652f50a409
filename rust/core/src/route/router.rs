//! Holds the copy of the level. Tries the ways from a sound to its ears, the quickest to find first, and keeps the cheapest.

mod ahead;
mod sneaking;

use std::borrow::Borrow;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::conditions::Conditions;
use super::endpoint::{EndpointCache, Sides};
use super::ground::Ground;
use super::grounds::{Grounds, Joining};
use super::mesh_search::{Finders, MeshSearch, PathFinder, View};
use super::pair::Pair;
use super::plane::Plane;
use super::rules::Rules;
use super::server::NavigationServer;
use super::versions::Versions;
use super::ways::Ways;
use super::{ANCHOR_MARGIN, FLAT_ANCHOR_MARGIN, Request, Route, estimate};
use crate::air::{Air, AirSettings};
use crate::geometry::{Bounds, Door, Frame, Obstacles, reach_of, walls_between};
use crate::mesh::{Link, Mesh, Region};

/// Fitting so many portals to the mesh takes about half a millisecond.
const PORTALS_AHEAD: usize = 24;

#[derive(Default)]
pub struct Router {
    pub rules: Rules,
    /// By the portals' numbers. A turn that is not finished holds on to the list as it was.
    doors: Arc<Vec<Door>>,
    air: Air,
    /// The air of a 2D level. `air` then only holds the obstacles.
    plane: Option<Plane>,
    grounds: Grounds,
    mesh_search: MeshSearch,
    versions: Versions,
}

/// How a batch of requests is to be answered.
struct Plan {
    /// See [`Ways::walls_are_colliders`].
    walls_are_colliders: bool,
    finders: Finders,
}

/// Changing the level.
impl Router {
    /// For a 2D level, which lies in the plane y = 0.
    pub fn flat() -> Self {
        let mut router = Self { air: Air::flat(), plane: Some(Plane::new()), ..Self::default() };
        router.configure_air(AirSettings::default());
        router
    }

    pub fn configure_air(&mut self, settings: AirSettings) {
        self.edit_air().configure(settings);
        if let Some(plane) = &mut self.plane {
            plane.free_space.set_crack(settings.smallest_opening / 4.0);
        }
    }

    /// To change the colliders.
    pub fn edit_air(&mut self) -> &mut Air {
        for grounds in all_grounds(&mut self.grounds, &mut self.plane) {
            grounds.all_mut().for_each(|ground| ground.endpoints.clear());
        }
        &mut self.air
    }

    /// Returns the portal's number. `is_new` is false for one that was only removed to be moved.
    pub fn add_portal(&mut self, frame: Frame, door: Door, is_new: bool) -> u32 {
        let portal = self.edit_air().add_portal(frame, is_new);
        let doors = Arc::make_mut(&mut self.doors);
        doors.resize(doors.len().max(portal as usize + 1), Door::default());
        doors[portal as usize] = door;
        portal
    }

    pub fn remove_portal(&mut self, portal: u32) {
        all_grounds(&mut self.grounds, &mut self.plane).for_each(|grounds| grounds.unfit(portal));
        self.edit_air().remove_portal(portal);
        Arc::make_mut(&mut self.doors)[portal as usize] = Door::default();
    }

    pub fn set_door(&mut self, portal: u32, door: Door) {
        if self.doors[portal as usize] != door {
            Arc::make_mut(&mut self.doors)[portal as usize] = door;
            self.versions.note(reach_of(self.air.obstacles().frame(portal)));
        }
    }

    /// A link counts if both of its ends are within `link_radius` of the mesh.
    pub fn set_mesh(&mut self, regions: &[impl Borrow<Region>], links: &[Link], link_radius: f32) {
        self.apply_changes();
        self.grounds.set_regions(regions, &mut self.versions);
        if self.grounds.set_links(links, link_radius, self.air.obstacles()) {
            self.versions.note_everywhere();
        }
        self.update_mesh(Joining::Later);
    }

    /// Takes over a mesh that a thread has joined, and sees to the changes since.
    pub fn update_mesh(&mut self, joining: Joining) {
        if !self.grounds.is_joined() {
            self.apply_changes();
            self.grounds.update(joining, self.air.obstacles(), &mut self.versions);
        }
    }

    /// Lets the air and the mesh follow the changes to colliders and portals.
    pub fn apply_changes(&mut self) {
        self.air.apply_changes();
        let disturbed = self.air.take_disturbed();
        if disturbed.is_empty() {
            return;
        }
        let obstacles = self.air.obstacles();
        for &bounds in &disturbed {
            self.versions.note(bounds);
            for portal in obstacles.portals_near(bounds) {
                all_grounds(&mut self.grounds, &mut self.plane).for_each(|grounds| grounds.unfit(portal));
            }
            if let Some(plane) = &mut self.plane {
                plane.spoil(bounds);
            }
        }
        self.grounds.all_mut().for_each(|ground| ground.layout.renew_links_in(&disturbed, obstacles));
    }

    /// Does a little of what searches would otherwise do. Returns whether all is done. See [`Air::build_ahead`].
    pub fn build_ahead(&mut self, ears: &[Vec3]) -> bool {
        self.apply_changes();
        self.air.build_ahead((self.rules.through_air && self.plane.is_none()).then_some(ears));
        let is_plane_built = self.plane.as_mut().is_none_or(|plane| plane.build_ahead(self.air.obstacles()));
        self.grounds.choose_whole();
        let are_portals_fitted = self.grounds.is_joined()
            && self.grounds.chosen_mut().layout.fit_some_portals(PORTALS_AHEAD, self.air.obstacles());
        are_portals_fitted && is_plane_built && self.air.is_built()
    }
}

/// Reading the level.
impl Router {
    pub fn air(&self) -> &Air {
        &self.air
    }

    /// While a thread joins a new copy, this is the old one.
    pub fn mesh(&self) -> &Mesh {
        &self.grounds.whole().layout.mesh
    }

    pub fn has_regions(&self) -> bool {
        self.grounds.has_regions()
    }

    /// In 2D, all of the air as a mesh. Else the navigation mesh.
    pub fn floor(&mut self) -> &Mesh {
        self.apply_changes();
        let Some(plane) = &mut self.plane else { return &self.grounds.whole().layout.mesh };
        plane.finish(self.air.obstacles());
        &plane.grounds.whole().layout.mesh
    }

    /// What is further than this outside a request's reach has no bearing on its routes.
    pub fn anchor_margin(&self) -> f32 {
        if self.plane.is_some() { FLAT_ANCHOR_MARGIN } else { ANCHOR_MARGIN }
    }

    pub fn is_mesh_joined(&self) -> bool {
        self.grounds.is_joined()
    }

    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// For a turn that begins now.
    pub fn conditions(&self) -> Conditions {
        Conditions { doors: Some(self.doors.clone()), ..Conditions::default() }
    }

    pub fn are_doors_as_in(&self, conditions: &Conditions) -> bool {
        conditions.doors.as_ref().is_none_or(|doors| Arc::ptr_eq(doors, &self.doors))
    }

    /// As of the last `apply_changes`.
    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    /// Counts the work of all searches so far. A route round a corner or two takes about a thousand.
    pub fn work(&self) -> u64 {
        self.polygons_searched() + self.air_steps() * if self.plane.is_some() { 1 } else { 10 }
    }

    /// How many openings between cells, or in 2D how many polygons, the searches of the air have passed so far.
    pub fn air_steps(&self) -> u64 {
        self.plane.as_ref().map_or(self.air.search_steps(), |plane| plane.search.polygons_searched())
    }

    pub fn air_bytes(&self) -> usize {
        let of_plane = |plane: &Plane| plane.grounds.whole().layout.bytes() + plane.search.bytes();
        self.air.bytes() + self.plane.as_ref().map_or(0, of_plane)
    }

    pub fn polygons_searched(&self) -> u64 {
        self.mesh_search.polygons_searched()
    }

    /// Of the copy of the mesh, with what searches keep for it.
    pub fn mesh_bytes(&self) -> usize {
        let Ground { layout, tiles, .. } = self.grounds.whole();
        layout.bytes() + tiles.bytes() + self.mesh_search.bytes()
    }

    /// Whether the mesh runs through the portal, or lies on both sides of it.
    pub fn touches_mesh(&mut self, portal: u32) -> bool {
        self.apply_changes();
        self.grounds.choose_whole();
        self.grounds.chosen_mut().layout.touches_mesh(portal, self.air.obstacles())
    }

    /// The owners of the colliders on the straight line, in order, without the doors of the portals on it.
    pub fn obstacles_between(&mut self, from: Vec3, to: Vec3) -> Vec<u64> {
        let [from, to] = [from, to].map(|end| self.sides_of(end)[0].open);
        walls_between(from, to, self.air.obstacles()).iter().map(|wall| wall.owner).collect()
    }

    pub fn has_collider_under(&mut self, point: Vec3) -> bool {
        self.sides_of(point)[0].floor.is_some()
    }

    /// See [`estimate::walkable_near`].
    pub fn walkable_near(&mut self, server: &mut dyn NavigationServer, sound: Vec3, offset: Vec2) -> Vec3 {
        self.apply_changes();
        let bounds = Bounds::around(sound, offset.length() + self.anchor_margin());
        self.grounds.choose(bounds, self.air.obstacles(), &mut self.versions);
        let sides = self.sides_of(sound);
        estimate::walkable_near(&sides[0], offset, &self.grounds.chosen().layout.mesh, self.air.obstacles(), server)
    }

    fn sides_of(&mut self, point: Vec3) -> Sides {
        self.apply_changes();
        self.grounds.chosen_mut().endpoints.get(point, self.air.obstacles())
    }
}

/// Finding routes.
impl Router {
    /// The route to each ear of each request, in order. None where there is none within the ear's limit.
    ///
    /// `own_wall_loss` gives the loss of a collider's owner that has one of its own.
    pub fn routes(
        &mut self,
        requests: &[Request],
        conditions: &mut Conditions,
        server: &mut dyn NavigationServer,
        own_wall_loss: &dyn Fn(u64) -> Option<f32>,
    ) -> Vec<Option<Route>> {
        self.apply_changes();
        let walls_are_colliders = self.are_walls_colliders();
        // The air of a 2D level is searched exactly, and its mesh lies within that air. Only a link leads elsewhere.
        let has_air_all_walks = walls_are_colliders && self.rules.through_air && !self.grounds.has_links();
        let asks_server = self.rules.path_finder == PathFinder::NavigationServer && !conditions.is_hurried;
        let margin = self.anchor_margin();
        let is_stale = |request: &Request| {
            !conditions.is_hurried && self.grounds.is_stale_in(request.neighbourhood().grown(margin))
        };
        let are_stale: Vec<bool> = requests.iter().map(is_stale).collect();
        let (mut routes, mut rest) = (Vec::new(), requests);
        for run in are_stale.chunk_by(|a, b| !a && !b) {
            let (batch, later) = rest.split_at(run.len());
            rest = later;
            let is_stale = run[0];
            // The air needs no patch of the mesh, so the server's turn comes again when the whole is joined.
            let leaves_out_mesh = is_stale && has_air_all_walks;
            if is_stale && !leaves_out_mesh {
                self.grounds.choose(batch[0].reach().grown(margin), self.air.obstacles(), &mut self.versions);
            } else {
                self.grounds.choose_whole();
            }
            let finders = Finders { server: asks_server && !leaves_out_mesh, wavefront: !has_air_all_walks };
            let plan = Plan { walls_are_colliders, finders };
            routes.append(&mut self.routes_on_chosen_ground(batch, plan, conditions, server, own_wall_loss));
        }
        routes
    }

    fn are_walls_colliders(&mut self) -> bool {
        if self.plane.is_none() || !self.has_regions() || self.air.obstacles().colliders.is_empty() {
            return false;
        }
        // A patch has a rim of its own, and would not tell.
        self.update_mesh(if self.mesh().is_empty() { Joining::Now } else { Joining::Later });
        let mesh = &self.grounds.whole().layout.mesh;
        self.plane.as_mut().is_some_and(|plane| plane.rim.has_colliders(mesh, &self.air.obstacles().colliders))
    }

    fn routes_on_chosen_ground(
        &mut self,
        requests: &[Request],
        Plan { walls_are_colliders, finders }: Plan,
        conditions: &mut Conditions,
        server: &mut dyn NavigationServer,
        own_wall_loss: &dyn Fn(u64) -> Option<f32>,
    ) -> Vec<Option<Route>> {
        let doors = &self.doors_under(conditions)[..];
        let mut sounds = self.pairs_after_sight(requests, walls_are_colliders, doors, server);
        let (obstacles, has_regions) = (self.air.obstacles().clone(), self.grounds.has_regions());
        let ground = self.grounds.chosen_mut();
        ground.tiles.follow_jumps(&ground.layout);
        let mesh = &ground.layout.mesh;
        let mut ways =
            Ways { rules: self.rules, air: &mut self.air, mesh, has_regions, walls_are_colliders, doors, server };

        let view = View::new(ground, &obstacles, doors);
        let walks = self.mesh_search.walks(&sounds, view, finders, ways.server, &mut conditions.server_work);
        let mut cutting = Vec::new();
        for (pairs, walks) in sounds.iter_mut().zip(walks) {
            cutting.push(pairs.iter_mut().zip(walks).map(|(pair, walk)| ways.try_walk(pair, &walk?)).collect());
        }
        match &mut self.plane {
            Some(plane) => ways.try_plane(plane, requests, &mut sounds, cutting),
            None => ways.try_air(&mut sounds, cutting),
        }
        let mut routes = vec![None::<Route>; requests.iter().map(|request| request.ears.len()).sum()];
        for mut pair in sounds.into_iter().flatten() {
            ways.try_walls(&mut pair, own_wall_loss);
            if let Some(other_side) = routes[pair.ear].take() {
                pair.offer(other_side);
            }
            routes[pair.ear] = pair.best;
        }
        routes
    }

    /// Readies the chosen ground for the requests. Returns the pairs of each sound, with the routes of those in plain sight.
    fn pairs_after_sight(
        &mut self,
        requests: &[Request],
        walls_are_colliders: bool,
        doors: &[Door],
        server: &mut dyn NavigationServer,
    ) -> Vec<Vec<Pair>> {
        let (obstacles, has_regions) = (self.air.obstacles(), self.grounds.has_regions());
        let (margin, ground) = (self.anchor_margin(), self.grounds.chosen_mut());
        for request in requests {
            ground.layout.fit_portals_in(request.reach().grown(margin), obstacles);
        }
        let mut sounds = pairs_of(requests, &mut ground.endpoints, obstacles);
        let mesh = &ground.layout.mesh;
        let ways =
            Ways { rules: self.rules, air: &mut self.air, mesh, has_regions, walls_are_colliders, doors, server };
        sounds.iter_mut().flatten().for_each(|pair| ways.try_sight(pair));
        sounds
    }

    /// Portals that have come since the turn began count as they are now.
    fn doors_under(&self, conditions: &mut Conditions) -> Arc<Vec<Door>> {
        let Some(doors) = &mut conditions.doors else { return self.doors.clone() };
        if doors.len() < self.doors.len() {
            let newer = &self.doors[doors.len()..];
            Arc::make_mut(doors).extend_from_slice(newer);
        }
        doors.clone()
    }
}

/// Those of the navigation mesh, and in 2D those of the air.
fn all_grounds<'a>(grounds: &'a mut Grounds, plane: &'a mut Option<Plane>) -> impl Iterator<Item = &'a mut Grounds> {
    [grounds].into_iter().chain(plane.as_mut().map(|plane| &mut plane.grounds))
}

/// The pairs of each sound. A sound in a door counts as two.
fn pairs_of(requests: &[Request], endpoints: &mut EndpointCache, obstacles: &Obstacles) -> Vec<Vec<Pair>> {
    let (mut sounds, mut first_ear) = (Vec::with_capacity(requests.len()), 0);
    for Request { sound, ears } in requests.iter().filter(|request| !request.ears.is_empty()) {
        for sound in endpoints.get(*sound, obstacles) {
            let mut pairs = Vec::with_capacity(ears.len());
            for (ear, number) in ears.iter().zip(first_ear..) {
                for end in endpoints.get(ear.position, obstacles) {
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
