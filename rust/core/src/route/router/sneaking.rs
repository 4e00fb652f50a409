//! What an AI that sneaks needs: the floor that it can walk on, and how far each point of that is from each guard.

use glam::Vec3;

use super::Router;
use crate::geometry::Bounds;
use crate::route::conditions::Conditions;
use crate::route::ground::Ground;
use crate::route::grounds::Joining;
use crate::route::lattice::Lattice;
use crate::route::layout::JumpKind;
use crate::route::mesh_search::PathFinder;
use crate::route::rules::Rules;
use crate::route::server::NavigationServer;
use crate::route::{ANCHOR_MARGIN, Ear, Request};

impl Router {
    /// With room for detours of `margin`. None if no agent can walk from one end to the other.
    pub fn lattice(&mut self, ends: [Vec3; 2], margin: f32) -> Option<Lattice> {
        let is_stale = self.grounds.is_stale_in(Bounds::of(ends).grown(margin + ANCHOR_MARGIN));
        self.update_mesh(if is_stale { Joining::Now } else { Joining::Later });
        self.apply_changes();
        self.grounds.choose_whole();
        let obstacles = self.air.obstacles();
        let Ground { layout, endpoints, .. } = match &mut self.plane {
            // A 2D level needs no navigation mesh: its characters go wherever there is no collider.
            Some(plane) if !self.grounds.has_regions() => {
                plane.finish(obstacles);
                plane.grounds.chosen_mut()
            }
            _ => self.grounds.chosen_mut(),
        };
        let [from, to] = ends.map(|end| endpoints.get(end, obstacles)[0].clone());
        layout.fit_portals_in(Bounds::EMPTY, obstacles);
        let [from, to] = [from, to].map(|end| end.anchors(&layout.mesh, obstacles).places.first().copied());
        Lattice::between(layout, [from?, to?], margin + ANCHOR_MARGIN)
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
        let rules = self.rules;
        let has_air = rules.through_air
            && self.plane.is_none()
            && starts.iter().all(|&(start, _)| self.has_collider_under(start));
        let has_links = self.grounds.whole().layout.jumps().any(|(_, jump)| jump.kind == JumpKind::Link);
        let mut distances = vec![vec![f32::INFINITY; points.len()]; starts.len()];
        if has_air {
            let open: Vec<_> = starts.iter().map(|&(start, limit)| (self.sides_of(start)[0].open, limit)).collect();
            distances = self.air.rough_distances(&self.doors, &open, points);
        }
        if has_air && !has_links && rules.wall_loss.is_none() {
            return distances;
        }
        self.rules = Rules {
            path_finder: PathFinder::Wavefront,
            through_air: rules.through_air && self.plane.is_some(),
            ..rules
        };
        for (&(sound, limit), distances) in starts.iter().zip(&mut distances) {
            let may_gain = |&at: &usize| sound.distance(points[at]) < distances[at].min(limit);
            let open: Vec<usize> = (0..points.len()).filter(may_gain).collect();
            let ears = open.iter().map(|&at| Ear { position: points[at], limit: distances[at].min(limit) }).collect();
            let routes = self.routes(&[Request { sound, ears }], &mut Conditions::default(), server, own_wall_loss);
            for (at, route) in open.into_iter().zip(routes) {
                distances[at] = route.map_or(distances[at], |route| route.distance);
            }
        }
        self.rules = rules;
        distances
    }
}
