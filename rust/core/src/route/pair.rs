//! One sound and one ear, and the best route between them so far.

use std::sync::Arc;

use glam::Vec3;

use super::Route;
use super::layout::Layout;
use super::open_air::Obstacle;
use super::portal::Door;
use super::spot::Spot;
use super::way::Way;
use crate::mesh::plan::flat;

/// A route this near to the straight line cannot be bettered.
const AS_GOOD_AS_STRAIGHT: f32 = 1e-3;
/// A search counts the way through the middle of a window, which can be this much too long.
const WINDOW_SLACK: f32 = 2.0;

pub struct Pair {
    pub ends: [Arc<Spot>; 2],
    /// Finite, so that a door with an infinite loss is beyond it.
    pub limit: f32,
    pub best: Option<Route>,
    /// What blocks the straight line.
    pub obstacle: Option<Obstacle>,
}

impl Pair {
    pub fn offer(&mut self, route: Route) {
        if route.distance <= self.limit && self.best.as_ref().is_none_or(|best| route.distance < best.distance) {
            self.best = Some(route);
        }
    }

    /// The cost that a further way has to beat.
    pub fn bound(&self) -> f32 {
        self.best.as_ref().map_or(self.limit, |best| best.distance)
    }

    /// A search goes by way of the anchors, which the route then leaves out.
    pub fn search_limit(&self, layout: &Layout) -> f32 {
        let aside = |end: &Arc<Spot>| {
            end.anchors.iter().map(|anchor| flat(anchor.point).distance(flat(end.point))).fold(0.0, f64::max)
        };
        let slack = if layout.stops.is_empty() { 0.01 } else { WINDOW_SLACK };
        self.bound() + slack + 2.0 * self.ends.iter().map(aside).sum::<f64>() as f32
    }

    /// How much a better way could still save.
    pub fn room(&self) -> f32 {
        self.bound() - self.ends[0].point.distance(self.ends[1].point)
    }

    pub fn is_settled(&self) -> bool {
        self.best.is_some() && self.room() < AS_GOOD_AS_STRAIGHT
    }

    pub fn points(&self) -> [Vec3; 2] {
        [self.ends[0].point, self.ends[1].point]
    }

    /// The ends in an order that does not depend on which is the sound, and whether that swaps them.
    pub fn ordered(&self) -> ([&Spot; 2], bool) {
        let is_swapped = self.ends[0].point.to_array() > self.ends[1].point.to_array();
        ([&self.ends[usize::from(is_swapped)], &self.ends[usize::from(!is_swapped)]], is_swapped)
    }

    pub fn offer_way(&mut self, mut way: Way, is_swapped: bool, layout: &Layout, doors: &[Door]) {
        if is_swapped {
            way.anchors.reverse();
            way.steps.reverse();
        }
        way.steps.insert_from_slice(0, self.ends[0].steps_to(way.anchors[0]));
        way.steps.extend(self.ends[1].steps_to(way.anchors[1]).iter().rev().copied());
        self.offer(way.lift(self.points(), layout, doors));
    }
}
