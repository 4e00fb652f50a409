//! What an AI that sneaks needs: the floor that it can walk on, and how far each point of that is from each guard.

use glam::Vec3;

use super::conditions::Conditions;
use super::job::Pace;
use super::outlets::{Outlet, outlets};
use super::router::Router;
use super::server::NavigationServer;
use crate::geometry::{Bounds, Ear, Request};
use crate::medium::Described;
use crate::threads::Wait;
use crate::walk::{ANCHOR_MARGIN, Anchors, Lattice};

impl Router {
    /// With room for detours of `margin`. None if no agent can walk from one end to the other.
    pub fn lattice(&mut self, ends: [Vec3; 2], margin: f32) -> Option<Lattice> {
        self.apply_changes();
        let near = Bounds::of(ends).grown(margin);
        if self.level.mesh.ground.is_stale_in(near.grown(ANCHOR_MARGIN)) {
            self.join_mesh_now();
        }
        // A 2D level needs no navigation mesh: its characters go wherever there is no collider.
        let layout = if self.has_regions() {
            self.level.mesh.layout_in(near, self.obstacles())
        } else {
            self.level.medium.as_mesh(Bounds::EVERYWHERE, self.obstacles())?
        };
        let [from, to] =
            ends.map(|end| Anchors::of(self.open_point(end), &layout.mesh, self.obstacles()).places.first().copied());
        Lattice::between(&layout, [from?, to?], margin + ANCHOR_MARGIN)
    }

    /// For each start, given with the longest distance that matters: the distance to each of the `points`, or infinity.
    ///
    /// Through the air they are within a tenth or so of a route's, and take a hundredth of its time.
    pub fn rough_distances(
        &mut self,
        starts: &[(Vec3, f32)],
        points: &[Vec3],
        server: &mut dyn NavigationServer,
        own_wall_loss: &dyn Fn(u64) -> Option<f32>,
    ) -> Vec<Vec<f32>> {
        self.apply_changes();
        let level = &self.level;
        let open: Vec<_> = starts.iter().map(|&(start, limit)| (self.open_point(start), limit)).collect();
        let is_for_medium = level.rules.through_air
            && open.iter().all(|&(start, _)| level.described_at(start) == Described::Everything);
        let mut distances = vec![vec![f32::INFINITY; points.len()]; starts.len()];
        if is_for_medium {
            distances = level.medium.distances(&open, points, &level.obstacles, &level.doors);
            for (&(start, limit), distances) in starts.iter().zip(&mut distances) {
                self.lower_by_links(start, limit, points, distances);
            }
            if !level.rules.through_walls {
                return distances;
            }
        }
        let conditions = &mut Conditions::default();
        for (&(sound, limit), distances) in starts.iter().zip(&mut distances) {
            let may_gain = |&at: &usize| self.shortcuts().least_distance(sound, points[at]) < distances[at].min(limit);
            let open: Vec<usize> = (0..points.len()).filter(may_gain).collect();
            let ears = open.iter().map(|&at| Ear::new(points[at], distances[at].min(limit))).collect();
            let job = self.job(&[Request { sound, ears }], conditions, Pace::AtOnce);
            let mut job = if is_for_medium { job.without_medium() } else { job };
            job.go_on(Wait::ToTheEnd, conditions, server);
            for (at, answer) in open.into_iter().zip(job.answers(own_wall_loss)) {
                distances[at] = answer.ok().flatten().map_or(distances[at], |route| route.distance);
            }
        }
        distances
    }

    /// Gives each point the rough distance from `start` by way of the links, where that is less than it has.
    fn lower_by_links(&self, start: Vec3, limit: f32, points: &[Vec3], distances: &mut [f32]) {
        let level = &self.level;
        for Outlet { point, route } in outlets(level, start, |_| limit) {
            let from_outlet = [(self.open_point(point), limit - route.distance)];
            let onward = level.medium.distances(&from_outlet, points, &level.obstacles, &level.doors);
            for (distance, onward) in distances.iter_mut().zip(onward.into_iter().flatten()) {
                *distance = distance.min(route.distance + onward);
            }
        }
    }
}
