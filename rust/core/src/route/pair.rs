//! One sound and one ear, and the cheapest route between them so far.

use std::sync::Arc;

use glam::Vec3;

use super::Route;
use super::cost::{Walls, Waypoint, route_along};
use super::endpoint::Endpoint;
use crate::geometry::{Door, Obstacles};

/// A route this near to the straight line cannot be bettered.
const AS_GOOD_AS_STRAIGHT: f32 = 1e-3;

pub struct Pair {
    /// The sound, then the ear.
    pub ends: [Arc<Endpoint>; 2],
    /// The ear's number among those of all requests. An end in a door makes two pairs for one ear.
    pub ear: usize,
    /// Finite, so that a door with an infinite loss is beyond it.
    pub limit: f32,
    pub best: Option<Route>,
}

impl Pair {
    /// The route along a line between the two open points.
    pub fn route(&self, line: &[Waypoint], walls: Walls, obstacles: &Obstacles, doors: &[Door]) -> Route {
        route_along(line, self.ends.each_ref().map(|end| end.point), walls, obstacles, doors)
    }

    pub fn offer(&mut self, route: Route) {
        if route.distance <= self.limit && self.best.as_ref().is_none_or(|best| route.distance < best.distance) {
            self.best = Some(route);
        }
    }

    /// The cost that a further route has to beat.
    pub fn bound(&self) -> f32 {
        self.best.as_ref().map_or(self.limit, |best| best.distance)
    }

    pub fn is_settled(&self) -> bool {
        self.best.is_some() && self.bound() - self.ends[0].point.distance(self.ends[1].point) < AS_GOOD_AS_STRAIGHT
    }

    pub fn open_points(&self) -> [Vec3; 2] {
        self.ends.each_ref().map(|end| end.open)
    }

    /// The ends in an order that does not depend on which is the sound, and whether that swaps them.
    pub fn ordered(&self) -> ([&Endpoint; 2], bool) {
        let is_swapped = self.ends[0].open.to_array() > self.ends[1].open.to_array();
        ([&self.ends[usize::from(is_swapped)], &self.ends[usize::from(!is_swapped)]], is_swapped)
    }
}
