//! Holds the copy of the level, and starts the jobs that find routes in it.

use std::borrow::Borrow;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::answer::Answer;
use super::conditions::Conditions;
use super::estimate::{self, Footings};
use super::job::{Job, Pace};
use super::links::{Shortcuts, SoundLink};
use super::rules::Rules;
use super::server::NavigationServer;
use super::snapshot::Snapshot;
use super::versions::Versions;
use crate::air::Air;
use crate::geometry::{
    Bounds, Collider, ColliderId, Door, Frame, Obstacles, Request, Wall, open_point, reach_of, walls_between,
};
use crate::medium::{AirSettings, Medium};
use crate::mesh::{Mesh, Region};
use crate::plane::Plane;
use crate::threads::{Wait, Workers};
use crate::walk::{Links, NavigationMesh, floor_under};

pub struct Router {
    pub(super) level: Snapshot,
    pub(super) workers: Workers,
    /// Where the obstacles have changed since the medium and the mesh last followed them.
    changes: Vec<Bounds>,
    /// Whether any of those is a new part of the level, rather than one that has moved.
    are_changes_new: bool,
    /// Whether the level has gained a part since it was last built ahead.
    has_additions: bool,
    versions: Versions,
    footings: Footings,
}

/// Changing the level.
impl Router {
    /// For a 3D level.
    pub fn solid(workers: Workers) -> Self {
        Self::new(Box::new(Air::new(AirSettings::default())), workers)
    }

    /// For a 2D level, which lies in the plane y = 0.
    pub fn flat(workers: Workers) -> Self {
        Self::new(Box::new(Plane::new(AirSettings::default())), workers)
    }

    fn new(medium: Box<dyn Medium>, workers: Workers) -> Self {
        let (rules, air, obstacles, doors, links, shortcuts, mesh) = Default::default();
        Self {
            level: Snapshot { rules, air, obstacles, doors, links, shortcuts, medium, mesh },
            workers,
            changes: Vec::new(),
            are_changes_new: false,
            has_additions: false,
            versions: Versions::default(),
            footings: Footings::default(),
        }
    }

    pub fn set_rules(&mut self, rules: Rules) {
        if std::mem::replace(&mut self.level.rules, rules) != rules {
            self.versions.note_everywhere();
        }
    }

    pub fn configure_air(&mut self, settings: AirSettings) {
        if std::mem::replace(&mut self.level.air, settings) != settings {
            self.level.medium.configure(settings);
            self.versions.note_everywhere();
            self.has_additions = true;
        }
    }

    /// `is_new` is false for a collider that was only removed to be moved.
    pub fn add_collider(&mut self, collider: Collider, is_new: bool) -> ColliderId {
        if !collider.is_door {
            self.note_change(collider.bounds, is_new);
        }
        Arc::make_mut(&mut self.level.obstacles).colliders.add(collider)
    }

    pub fn remove_collider(&mut self, id: ColliderId) {
        let collider = Arc::make_mut(&mut self.level.obstacles).colliders.remove(id);
        if let Some(collider) = collider.filter(|collider| !collider.is_door) {
            self.note_change(collider.bounds, false);
        }
    }

    /// For a collider whose shape was edited. Only where the two differ counts as changed.
    pub fn replace_collider(&mut self, old: ColliderId, new: Collider) -> ColliderId {
        let Some(changes) = self.obstacles().colliders.compare(old, &new) else {
            self.remove_collider(old);
            return self.add_collider(new, false);
        };
        if !new.is_door {
            self.changes.extend(changes);
        }
        let colliders = &mut Arc::make_mut(&mut self.level.obstacles).colliders;
        colliders.remove(old);
        colliders.add(new)
    }

    /// Returns the portal's number. `is_new` is false for one that was only removed to be moved.
    pub fn add_portal(&mut self, frame: Frame, door: Door, is_new: bool) -> u32 {
        self.note_change(reach_of(&frame), is_new);
        let portal = Arc::make_mut(&mut self.level.obstacles).add_portal(frame);
        self.give_door(portal, door)
    }

    /// See [`Obstacles::add_border`]. It is removed as a portal is.
    pub fn add_border(&mut self, frame: Frame, door: Door) -> u32 {
        self.note_change(reach_of(&frame), false);
        let portal = Arc::make_mut(&mut self.level.obstacles).add_border(frame);
        self.give_door(portal, door)
    }

    fn give_door(&mut self, portal: u32, door: Door) -> u32 {
        let doors = Arc::make_mut(&mut self.level.doors);
        doors.resize(doors.len().max(portal as usize + 1), Door::default());
        doors[portal as usize] = door;
        portal
    }

    pub fn remove_portal(&mut self, portal: u32) {
        self.note_change(reach_of(self.obstacles().frame(portal)), false);
        Arc::make_mut(&mut self.level.obstacles).remove_portal(portal);
        Arc::make_mut(&mut self.level.doors)[portal as usize] = Door::default();
    }

    pub fn set_door(&mut self, portal: u32, door: Door) {
        if self.doors()[portal as usize] != door {
            Arc::make_mut(&mut self.level.doors)[portal as usize] = door;
            self.versions.note(reach_of(self.level.obstacles.frame(portal)));
        }
    }

    pub fn set_links(&mut self, links: &[SoundLink]) {
        if *self.level.links != *links {
            (self.level.links, self.level.shortcuts) = (links.into(), Shortcuts::of(links));
            self.versions.note_everywhere();
        }
    }

    pub fn set_mesh(&mut self, regions: &[impl Borrow<Region>], links: Links) {
        self.versions.note_all(self.level.mesh.set_regions(regions));
        if self.level.mesh.ground.set_links(links) {
            self.versions.note_everywhere();
        }
    }

    /// The bounds of the navigation regions whose polygons cannot be read.
    pub fn set_unread_regions(&mut self, bounds: &[Bounds]) {
        if *self.level.mesh.unread != *bounds {
            self.level.mesh.unread = bounds.into();
            self.versions.note_everywhere();
        }
    }

    /// For a change that the router cannot see.
    pub fn doubt_all_routes(&mut self) {
        self.versions.note_everywhere();
    }

    /// The same, if only the routes that come near `bounds` can be affected.
    pub fn doubt_routes_in(&mut self, bounds: Bounds) {
        self.versions.note(bounds);
    }

    /// Lets the medium and the mesh follow the changes to colliders and portals.
    pub fn apply_changes(&mut self) {
        if self.changes.is_empty() {
            return;
        }
        let (mut changes, level) = (std::mem::take(&mut self.changes), &mut self.level);
        Arc::make_mut(&mut level.obstacles).refit(&mut changes);
        level.medium.follow(&changes, std::mem::take(&mut self.are_changes_new), &level.obstacles);
        level.mesh.ground.follow(&changes);
        self.versions.note_all(changes);
    }

    /// Once in a frame: takes over a navigation mesh that has been joined, and begins the next join.
    pub fn keep_up_mesh(&mut self, wait: Wait) {
        if !self.is_mesh_joined() {
            self.apply_changes();
            let (workers, wait) = self.background(wait);
            self.versions.note_all(self.level.mesh.keep_up(&self.level.obstacles, workers, wait));
        }
    }

    pub fn join_mesh_now(&mut self) {
        self.versions.note_all(self.level.mesh.join_now());
    }

    /// Has workers build what searches near `ears` would need. With no workers it builds until `wait` is over. Returns
    /// whether all is built.
    pub fn build_ahead(&mut self, ears: &[Vec3], wait: Wait) -> bool {
        self.apply_changes();
        self.keep_up_mesh(wait);
        self.has_additions = false;
        let ((workers, wait), level) = (self.background(wait), &mut self.level);
        let is_built = !level.rules.through_air || level.medium.build_ahead(ears, &level.obstacles, workers, wait);
        is_built && self.is_mesh_joined()
    }

    /// For a level that is too large to wait for: builds what lies within each of `places` on this thread, until `wait`
    /// is over. Returns whether that is done.
    pub fn build_in(&mut self, places: &[Bounds], wait: Wait) -> bool {
        self.apply_changes();
        self.has_additions = false;
        let Snapshot { rules, medium, obstacles, .. } = &self.level;
        !rules.through_air || places.iter().all(|&place| medium.build_in(place, obstacles, wait))
    }

    fn background(&self, wait: Wait) -> (Workers, Wait) {
        let is_left_to_workers = self.workers != Workers::NONE && wait != Wait::ToTheEnd;
        (self.workers.in_the_background(), if is_left_to_workers { Wait::No } else { wait })
    }

    fn note_change(&mut self, bounds: Bounds, is_new: bool) {
        self.changes.push(bounds);
        self.are_changes_new |= is_new;
        self.has_additions |= is_new;
    }
}

/// Reading the level.
impl Router {
    pub fn rules(&self) -> Rules {
        self.level.rules
    }

    /// The portals are fitted as of the last `apply_changes`.
    pub fn obstacles(&self) -> &Obstacles {
        &self.level.obstacles
    }

    pub fn doors(&self) -> &[Door] {
        &self.level.doors
    }

    pub fn links(&self) -> &[SoundLink] {
        &self.level.links
    }

    pub fn shortcuts(&self) -> &Shortcuts {
        &self.level.shortcuts
    }

    /// The navigation mesh. While a new one is joined, this is the old one.
    pub fn mesh(&self) -> &Mesh {
        self.navigation().ground.whole()
    }

    /// In 2D, all of the air as a mesh. Else the navigation mesh.
    pub fn floor(&mut self) -> Arc<Mesh> {
        self.apply_changes();
        let of_medium =
            self.level.medium.as_mesh(Bounds::EVERYWHERE, self.obstacles()).map(|layout| layout.mesh.clone());
        of_medium.unwrap_or_else(|| self.navigation().ground.whole().clone())
    }

    pub fn has_regions(&self) -> bool {
        self.navigation().has_regions()
    }

    pub fn is_mesh_joined(&self) -> bool {
        self.navigation().is_joined()
    }

    pub fn has_additions(&self) -> bool {
        self.has_additions
    }

    /// Whether `build_ahead` has work in hand.
    pub fn is_building(&self) -> bool {
        self.level.rules.through_air && self.level.medium.is_building()
    }

    /// For a turn that begins now.
    pub fn conditions(&self) -> Conditions {
        Conditions { doors: Some(self.level.doors.clone()), ..Conditions::default() }
    }

    pub fn are_doors_as_in(&self, conditions: &Conditions) -> bool {
        conditions.doors.as_ref().is_none_or(|doors| Arc::ptr_eq(doors, &self.level.doors))
    }

    /// As of the last `apply_changes`.
    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    /// How many openings between cells, or in 2D how many polygons, the searches of the air have passed so far.
    pub fn air_steps(&self) -> u64 {
        self.level.medium.steps()
    }

    /// With the copy of the colliders.
    pub fn air_bytes(&self) -> usize {
        self.obstacles().colliders.bytes() + self.level.medium.bytes()
    }

    /// Of the navigation mesh.
    pub fn polygons_searched(&self) -> u64 {
        self.navigation().ground.walker.polygons_searched()
    }

    /// Of the copy of the mesh, with what searches keep for it.
    pub fn mesh_bytes(&self) -> usize {
        self.navigation().ground.bytes()
    }

    /// Whether the mesh runs through the portal, or lies on both sides of it.
    pub fn touches_mesh(&mut self, portal: u32) -> bool {
        self.apply_changes();
        self.navigation().layout_in(reach_of(self.obstacles().frame(portal)), self.obstacles()).touches_mesh(portal)
    }

    /// On the straight line, in order, without the doors of the portals on it.
    pub fn walls_between(&mut self, from: Vec3, to: Vec3) -> Vec<Wall> {
        self.apply_changes();
        let [from, to] = [from, to].map(|end| self.open_point(end));
        walls_between(from, to, self.obstacles())
    }

    /// The owners of the colliders of those walls.
    pub fn obstacles_between(&mut self, from: Vec3, to: Vec3) -> Vec<u64> {
        self.walls_between(from, to).into_iter().flat_map(|wall| wall.owners).collect()
    }

    pub fn has_collider_under(&mut self, point: Vec3) -> bool {
        self.apply_changes();
        floor_under(self.open_point(point), self.obstacles()).is_some()
    }

    /// See [`estimate::walkable_near`].
    pub fn walkable_near(&mut self, server: &mut dyn NavigationServer, sound: Vec3, offset: Vec2) -> Vec3 {
        self.apply_changes();
        self.footings.follow(self.versions.latest());
        estimate::walkable_near(sound, offset, &self.level, &mut self.footings, server)
    }

    /// Clear of any collider that the point lies on or in.
    pub fn open_point(&self, point: Vec3) -> Vec3 {
        open_point(point, self.obstacles())
    }

    fn navigation(&self) -> &NavigationMesh {
        &self.level.mesh
    }
}

/// Finding routes.
impl Router {
    /// The job finds its routes in the level as it is now, with the doors of `conditions`.
    pub fn job(&mut self, requests: &[Request], conditions: &mut Conditions, pace: Pace) -> Job {
        self.apply_changes();
        let mut level = self.level.clone();
        if let Some(doors) = &mut conditions.doors {
            // Portals that have come since the turn began count as they are now.
            if let Some(newer) = level.doors.get(doors.len()..).filter(|newer| !newer.is_empty()) {
                Arc::make_mut(doors).extend_from_slice(newer);
            }
            level.doors = doors.clone();
        }
        Job::new(level, requests, pace, self.workers)
    }

    /// A job from its start to its answers.
    pub fn routes(
        &mut self,
        requests: &[Request],
        server: &mut dyn NavigationServer,
        own_wall_loss: &dyn Fn(u64) -> Option<f32>,
    ) -> Vec<Answer> {
        let conditions = &mut Conditions::default();
        let mut job = self.job(requests, conditions, Pace::AtOnce);
        job.go_on(Wait::ToTheEnd, conditions, server);
        job.answers(own_wall_loss)
    }
}
