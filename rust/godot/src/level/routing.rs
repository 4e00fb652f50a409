//! The level's answers: they are asked in the world's space, and found in the level's.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use hammerite_core::route::{Conditions, Ear, PathFinder, Request, Route};

use super::colliders::Target;
use super::{Level, wall_loss};
use crate::support::complain;

/// Routes are found again while the physics server shows colliders on them that the copy lacked, but only so often.
const MAX_ATTEMPTS: usize = 200;
/// A question about so few ears also checks what blocks them, which the game may have switched off in this very frame.
const FEW_EARS: usize = 4;
/// Of a sound with a longer reach, what is further off than this gets no look of its own.
const MAX_LOOK_RADIUS: f32 = 50.0;

impl Level {
    /// Changes whenever a route that stays within `radius` of `center` may have.
    pub fn version_near(&mut self, center: Vec3, radius: f32) -> u64 {
        let center = self.space.to_level(center);
        self.look_near(Bounds::around(center, radius.min(MAX_LOOK_RADIUS)), center);
        self.follow_portals();
        self.version + self.router.versions().near(center, radius)
    }

    /// The route to each ear of each request, in order. None where there is none within the ear's limit.
    pub fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>> {
        self.routes_under(requests, &mut Conditions::default())
    }

    /// `routes`, for a part of a turn.
    pub fn routes_under(&mut self, requests: &[Request], conditions: &mut Conditions) -> Vec<Option<Route>> {
        let ends = || requests.iter().flat_map(|request| request.ears.iter().map(|ear| [request.sound, ear.position]));
        if ends().next().is_none() {
            return Vec::new();
        }
        let with_ears = requests.iter().filter(|request| !request.ears.is_empty());
        let in_level: Vec<Request> = with_ears.map(|request| self.request_in_level(request)).collect();
        self.check_portals_near(&in_level, conditions);
        self.check_colliders_near(&in_level);
        let mut routes = self.scouted_routes(&in_level, conditions);
        for (route, ends) in routes.iter_mut().zip(ends()) {
            if let Some(route) = route {
                self.space.route_to_world(route, ends);
            }
        }
        if !self.has_said_empty && self.is_empty() && self.has_its_floor() && !self.awaits_colliders() {
            self.has_said_empty = true;
            complain::warning(
                "this map has no navigation mesh and no colliders, so nothing stops a sound. Give its walls and floors colliders.",
            );
        }
        routes
    }

    /// See `Router::begin_search`.
    pub fn begin_search(&mut self, request: &Request, conditions: &mut Conditions) -> bool {
        let request = self.request_in_level(request);
        self.check_portals_near(std::slice::from_ref(&request), conditions);
        self.router.begin_search(&request, conditions, &mut self.navigation)
    }

    pub fn go_on_searching(&mut self, max_visits: u64) -> bool {
        self.router.go_on_searching(max_visits)
    }

    /// Whatever the manager's path finder: the server would take a search for each of a great many ears.
    pub fn routes_in_one_search(&mut self, request: Request) -> Vec<Option<Route>> {
        let chosen = std::mem::replace(&mut self.router.rules.path_finder, PathFinder::Wavefront);
        let routes = self.routes(&[request]);
        self.router.rules.path_finder = chosen;
        routes
    }

    /// What a straight line meets first, in words. None if it meets no collider.
    pub fn name_obstacle(&mut self, from: Vec3, to: Vec3) -> Option<String> {
        let owner = *self.router.obstacles_between(self.space.to_level(from), self.space.to_level(to)).first()?;
        let node = wall_loss::owner_of(owner).and_then(|object| object.try_cast::<Node>().ok());
        let path = node.filter(|node| node.is_inside_tree()).map(|node| node.get_path().to_string());
        Some(path.unwrap_or_else(|| "a body that was made on the physics server".into()))
    }

    /// The way that an agent can walk on which steps are heard least. Empty if there is none.
    ///
    /// `ears` are those who listen and the noises that cover, each with the longest distance that matters. `exposure`
    /// gets a point, its distance from each of them and a test of sight, and says how strongly a step there is heard.
    pub fn quietest_path(
        &mut self,
        ends: [Vec3; 2],
        ears: &[(Vec3, f32)],
        mut exposure: impl FnMut(Vec3, &[f32], &mut dyn FnMut(Vec3, Vec3) -> bool) -> f32,
    ) -> Vec<Vec3> {
        let ends = ends.map(|end| self.space.to_level(end));
        let ears: Vec<_> = ears.iter().map(|&(ear, reach)| (self.space.to_level(ear), reach)).collect();
        let longest_reach = ears.iter().map(|&(_, reach)| reach).fold(0.0, f32::max);
        self.look_near(Bounds::of(ends).grown(longest_reach.min(MAX_LOOK_RADIUS)), ends[0]);
        self.follow_portals();
        let Some(lattice) = self.router.lattice(ends, 2.0 * longest_reach) else { return Vec::new() };
        let distances =
            self.router.rough_distances(&ears, lattice.points(), &mut self.navigation, &wall_loss::wall_loss_of);
        // A step between two points may be nearer to an ear than either.
        let margin = lattice.spacing() / 4.0;
        let space = self.space;
        let mut is_in_sight = |a, b| self.router.obstacles_between(space.to_level(a), space.to_level(b)).is_empty();
        let of_point = |(at, &point): (usize, &Vec3)| {
            let to_each: Vec<f32> = distances.iter().map(|of_ear| (of_ear[at] - margin).max(0.0)).collect();
            exposure(space.to_world(point), &to_each, &mut is_in_sight)
        };
        let exposures: Vec<f32> = lattice.points().iter().enumerate().map(of_point).collect();
        lattice.quietest_path(&exposures).into_iter().map(|point| self.space.to_world(point)).collect()
    }

    pub fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3 {
        self.space.to_world(self.router.walkable_near(&mut self.navigation, self.space.to_level(sound), offset))
    }

    fn request_in_level(&self, Request { sound, ears }: &Request) -> Request {
        let ears = ears.iter().map(|&ear| Ear { position: self.space.to_level(ear.position), ..ear }).collect();
        Request { sound: self.space.to_level(*sound), ears }
    }

    /// Looks for what scripts have changed in `bounds` since the frame's first look. Of a tile map, it reads only what
    /// is near `sound`.
    fn look_near(&mut self, bounds: Bounds, sound: Vec3) {
        self.portals.look_near(bounds, &self.router);
        if let Some(flat) = &mut self.flat {
            let target = &mut Target { router: &mut self.router, space: &self.space };
            flat.look_in(bounds, sound, target);
            if self.colliders.has_bodies() && self.portals.may_have_moved() {
                self.colliders.check_all_in(bounds, target);
            }
        }
    }

    /// A door that a script has swung since the frame's first look counts for a turn that has only just begun.
    fn check_portals_near(&mut self, requests: &[Request], conditions: &mut Conditions) {
        let has_just_begun = self.router.are_doors_as_in(conditions);
        for request in requests {
            self.look_near(request.neighbourhood().grown(self.router.anchor_margin()), request.sound);
        }
        self.follow_portals();
        if has_just_begun {
            conditions.take_doors_of(self.router.conditions());
        }
    }

    fn check_colliders_near(&mut self, requests: &[Request]) {
        let has_few_ears = requests.iter().map(|request| request.ears.len()).sum::<usize>() <= FEW_EARS;
        let target = &mut Target { router: &mut self.router, space: &self.space };
        for request in requests {
            self.colliders.note_end(request.sound, target);
            for ear in &request.ears {
                self.colliders.note_end(ear.position, target);
                let in_the_way = if has_few_ears {
                    target.router.obstacles_between(request.sound, ear.position)
                } else {
                    Vec::new()
                };
                in_the_way.into_iter().for_each(|owner| self.colliders.check_owner(owner, target));
            }
            if self.flat.is_none() {
                self.scout.look_under(request, &mut self.colliders, target);
            }
        }
    }

    fn scouted_routes(&mut self, requests: &[Request], conditions: &mut Conditions) -> Vec<Option<Route>> {
        let (mut routes, before) = (Vec::new(), conditions.clone());
        for _ in 0..MAX_ATTEMPTS {
            conditions.clone_from(&before);
            routes = self.router.routes(requests, conditions, &mut self.navigation, &wall_loss::wall_loss_of);
            // A 2D level has no scout, and a mesh with no collider under it decides alone.
            if self.flat.is_some() || self.router.air().obstacles().colliders.is_empty() && !self.has_no_mesh() {
                break;
            }
            let (version, target) =
                (self.colliders.version, &mut Target { router: &mut self.router, space: &self.space });
            self.scout.look_along(&routes, conditions, &mut self.colliders, target);
            if self.colliders.version == version {
                break;
            }
        }
        routes
    }
}
