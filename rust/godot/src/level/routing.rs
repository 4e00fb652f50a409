//! The level's answers for hearing, besides routes. They are asked in the world's space, and found in the level's.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::{Bounds, Ear, Request};

use super::pending_routes::describe;
use super::watch::{MAX_OWED_LOOKS, Sort, Target};
use super::{Level, wall_loss};
use crate::support::convert::object_of;

/// Of a sound with a longer reach, what is further off than this gets no look of its own.
pub(super) const MAX_LOOK_RADIUS: f32 = 50.0;
/// The same for the small tile layers of a 2D level, and for its bodies.
const MAX_FLAT_LOOK_RADIUS: f32 = 64.0;
/// What is so many metres outside a route's reach can still bear on it.
const REACH_MARGIN: f32 = 4.0;

impl Level {
    /// The `version` of the last change that can matter to a route within `radius` of `center`.
    pub fn version_near(&mut self, center: Vec3, radius: f32) -> u64 {
        let center = self.space.to_level(center);
        // A look would finish the copy at once.
        if !self.is_behind() {
            self.look_near(Bounds::around(center, radius.min(MAX_LOOK_RADIUS)), center);
            // What is on the move notes its changes without being in the copy.
            if self.colliders.has_deferred() {
                self.complete_copy_in(Bounds::around(center, radius).cut_to(Bounds::EVERYWHERE));
            }
            self.follow_portals();
        }
        // By a short link, a route may lead anywhere.
        let is_by_shortcut = self.router.shortcuts().distance_from(center) < radius;
        self.router.versions().near(center, if is_by_shortcut { f32::INFINITY } else { radius })
    }

    pub fn follow_links(&mut self) {
        self.links.update(&mut self.router, &self.space);
    }

    /// Looks at every 3D body near `center` now. A 2D level does that before all routes.
    pub fn look_closely(&mut self, center: Vec3, radius: f32) {
        if self.flat.is_none() {
            let (center, target) =
                (self.space.to_level(center), &mut Target { router: &mut self.router, space: &self.space });
            self.colliders.look_in(Bounds::around(center, radius), center, MAX_LOOK_RADIUS, Sort::All, target);
        }
    }

    /// Before a question about the room at `position`.
    pub fn look_round_room(&mut self, position: Vec3) {
        let (point, target) =
            (self.space.to_level(position), &mut Target { router: &mut self.router, space: &self.space });
        self.colliders.note_end(point);
        self.colliders.look_at_unseen(MAX_OWED_LOOKS, target);
        self.scout.look_round(point, &mut self.colliders, target);
        self.complete_copy_in(Bounds::around(point, MAX_LOOK_RADIUS));
        self.follow_portals();
    }

    /// The limit of the addon's that the last routes have passed, in words.
    pub fn name_passed_limit(&self) -> Option<&'static str> {
        self.passed_limit.map(describe)
    }

    /// What a straight line meets first, in words. None if it meets no collider.
    pub fn name_obstacle(&mut self, from: Vec3, to: Vec3) -> Option<String> {
        let owner = *self.router.obstacles_between(self.space.to_level(from), self.space.to_level(to)).first()?;
        let node = object_of::<Node>(owner);
        let path = node.filter(|node| node.is_inside_tree()).map(|node| node.get_path().to_string());
        Some(path.unwrap_or_else(|| "a body that was made on the physics server".into()))
    }

    /// The doors that were found, each with its leaves, of which there is at least one, and its doorway's corners.
    pub fn found_doors(&self) -> impl Iterator<Item = (Vec<Gd<Node>>, [Vec3; 4])> {
        self.portals.all_found().filter_map(|(number, door)| {
            let corners = self.router.obstacles().frame(number).corners().map(|corner| self.space.to_world(corner));
            door.leaves().next().is_some().then(|| (door.leaves().cloned().collect(), corners))
        })
    }

    /// The doors that were found on the route to an ear, in words. None if there are none.
    pub fn name_found_doors(&mut self, sound: Vec3, ear: Ear) -> Option<String> {
        self.portals.all_found().next()?;
        let route = self.routes(&[Request { sound, ears: vec![ear] }]).pop()??;
        let points: Vec<Vec3> = route.points.iter().map(|&point| self.space.to_level(point)).collect();
        let crossings = points.windows(2).flat_map(|leg| self.router.obstacles().crossings(leg[0], leg[1]));
        let name_of = |portal: u32| {
            let leaf = self.portals.all_found().find(|(number, _)| *number == portal)?.1.leaves().next()?;
            let openness = 100.0 * (1.0 - self.router.doors()[portal as usize].shutness);
            leaf.is_inside_tree()
                .then(|| format!("{} was found to be a door, and is {openness:.0}% open", leaf.get_path()))
        };
        let mut names: Vec<String> = crossings.filter_map(|crossing| name_of(crossing.portal)).collect();
        names.dedup();
        (!names.is_empty()).then(|| names.join("; "))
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
        self.complete_copy_in(Bounds::of(ends).grown(ends[0].distance(ends[1]) + 3.0 * longest_reach));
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
        if self.is_side_view() {
            return self.space.to_world(self.router.ground_near(self.space.to_level(sound), offset));
        }
        self.space.to_world(self.router.walkable_near(&mut self.navigation, self.space.to_level(sound), offset))
    }

    pub(super) fn is_side_view(&self) -> bool {
        self.settings.is_some_and(|settings| settings.is_side_view)
    }

    /// Looks for what scripts have changed in `bounds` since the frame's first look. Of a tile map, it reads only what
    /// is near `sound`.
    pub(super) fn look_near(&mut self, bounds: Bounds, sound: Vec3) {
        let leaves = self.portals.look_near(bounds, &self.router);
        let target = &mut Target { router: &mut self.router, space: &self.space };
        leaves.into_iter().for_each(|owner| self.colliders.look_at_owner(owner, target));
        if self.flat.is_some() {
            // A portal may take the place of a tile.
            self.follow_portals();
            let sort = if self.portals.may_have_moved() { Sort::All } else { Sort::Cells };
            let target = &mut Target { router: &mut self.router, space: &self.space };
            self.colliders.look_in(bounds, sound, MAX_FLAT_LOOK_RADIUS, sort, target);
            self.give_floor();
        }
    }

    /// Gives the copy all that it has put off and that a route within `reach` can meet.
    pub(super) fn complete_copy_in(&mut self, reach: Bounds) {
        // By a short link, a route may lead anywhere.
        let is_by_shortcut = self.router.shortcuts().distance_from(reach.center().into()) < reach.half_size().length();
        let bounds = if is_by_shortcut { Bounds::EVERYWHERE } else { reach.grown(REACH_MARGIN) };
        self.colliders.pay_in(bounds, &mut Target { router: &mut self.router, space: &self.space });
        self.give_floor();
    }
}
