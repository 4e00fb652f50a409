//! Finds a second way of nearly the same cost as a route, such as through a room's other door.
//!
//! Searches give only the cheapest route. But for a point a few steps from the ear, the other way is the cheapest. So
//! the routes to two such probes are led on to the ear, and one that arrives from elsewhere is a second way.

use glam::{Quat, Vec3};

use super::smooth_step;
use super::steering::RouteShape;
use crate::geometry::{Obstacles, length_of};
use crate::route::Route;

/// A way that is this many metres dearer than the route has no share in the sound.
const MAX_EXTRA_DISTANCE: f32 = 2.0;
const PROBE_DISTANCE: f32 = 2.5;
/// Radians from the route's last leg, to either side: beside the ear, and a little behind it.
const PROBE_ANGLE: f32 = 2.1;
/// A probe keeps this far from a wall.
const PROBE_CLEARANCE: f32 = 0.15;
/// Ways that arrive within this angle (radians) are one.
const SAME_WAY: f32 = 0.3;
/// A way that seems this much cheaper than the route is one that the level's rules forbid.
const TOO_CHEAP: f32 = 0.5;
/// A second way and its probes stay within this of the route's own distance.
pub const SECOND_WAY_MARGIN: f32 = MAX_EXTRA_DISTANCE + PROBE_DISTANCE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SecondWay {
    pub shape: RouteShape,
    /// Of the sound: up to a half.
    pub share: f32,
}

impl SecondWay {
    /// Of the routes from the sound to the `probes`, the way that differs most from `best`.
    ///
    /// `sees` says whether the ear has a point in sight.
    pub fn find(best: &Route, probed: &[Route], sees: &dyn Fn(Vec3) -> bool) -> Option<Self> {
        let (&source, &ear) = (best.points.first()?, best.points.last()?);
        let arrival = |shape: &RouteShape| shape.directions(source, ear).0;
        let best_arrival = arrival(&RouteShape::of(best));
        let angle = |way: &Self| arrival(&way.shape).angle_between(best_arrival);
        let ways = probed.iter().filter_map(|route| {
            let route = led_to(ear, route, sees)?;
            let extra = route.distance - best.distance;
            let share = 0.5 * (1.0 - smooth_step((0.0, MAX_EXTRA_DISTANCE), extra));
            (share > 0.0 && extra > -TOO_CHEAP).then(|| Self { shape: RouteShape::of(&route), share })
        });
        ways.filter(|way| angle(way) > SAME_WAY).max_by(|a, b| (a.share * angle(a)).total_cmp(&(b.share * angle(b))))
    }

    /// What stands in for the second way once the route has changed from `old` to `new`, until it is sought again.
    pub fn carried_over(self, old: RouteShape, new: &Route) -> Option<Self> {
        let (&source, &ear) = (new.points.first()?, new.points.last()?);
        let [own, new] = [self.shape, RouteShape::of(new)].map(|shape| shape.directions(source, ear).0);
        Some(if own.angle_between(new) < SAME_WAY { Self { shape: old, ..self } } else { self })
    }
}

/// Two points in the ear's room, away from where the route arrives. `arrival` points from the ear back along it.
pub fn probes(ear: Vec3, arrival: Vec3, obstacles: &Obstacles) -> [Vec3; 2] {
    let ahead = arrival.with_y(0.0).normalize_or(Vec3::X);
    [PROBE_ANGLE, -PROBE_ANGLE].map(|angle| {
        let step = Quat::from_rotation_y(angle) * ahead * PROBE_DISTANCE;
        let (stop, normal) = advance(ear, step, obstacles);
        // In a corridor, the probe slides along the wall.
        let along = (step - normal * step.dot(normal)).normalize_or_zero();
        advance(stop, along * (PROBE_DISTANCE - stop.distance(ear)), obstacles).0
    })
}

/// Where a step ends, short of any wall or portal, and the normal of what has stopped it.
fn advance(from: Vec3, step: Vec3, obstacles: &Obstacles) -> (Vec3, Vec3) {
    let (mut end, mut normal) = (from + step, Vec3::ZERO);
    if step.length() < PROBE_CLEARANCE {
        return (from, normal);
    }
    if let Some(hit) = obstacles.colliders.first_hit(from, end) {
        (end, normal) = (from.lerp(end, hit.share), hit.normal);
    }
    if let Some(crossing) = obstacles.crossings(from, end).first() {
        (end, normal) = (crossing.point, obstacles.doorway(crossing.portal).normal());
    }
    (end.move_towards(from, PROBE_CLEARANCE), normal)
}

/// The route as far as the first point from which the rest of it is in sight of `ear`, and from there to the ear.
fn led_to(ear: Vec3, route: &Route, sees: &dyn Fn(Vec3) -> bool) -> Option<Route> {
    let mut points = route.points.clone();
    let mut seen = points.pop().filter(|&probe| sees(probe))?;
    while let Some(&corner) = points.last().filter(|&&corner| sees(corner)) {
        seen = corner;
        points.pop();
    }
    if let Some(mut hidden) = points.last().copied() {
        for _ in 0..7 {
            let middle = seen.midpoint(hidden);
            if sees(middle) { seen = middle } else { hidden = middle }
        }
    }
    points.extend([seen, ear]);
    let length = length_of(&points);
    Some(Route { distance: route.distance - route.length + length, length, points, apparent_position: seen, ..*route })
}
