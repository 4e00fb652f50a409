//! One sound and one ear, and the cheapest route between them so far.

use glam::Vec3;

use super::answer::{Answer, Route};
use super::cost::{route_along, through_wall};
use super::rules::WallLoss;
use super::snapshot::Snapshot;
use crate::geometry::{Ear, Wall, Waypoint, points_outside};
use crate::medium::{Described, Limit};

/// A route within so many metres of the straight line cannot be bettered.
const AS_GOOD_AS_STRAIGHT: f32 = 1e-3;
/// Every limit is finite, so that a door with an infinite loss is beyond it.
const LARGEST_LIMIT: f32 = 1e30;

/// A sound or an ear, as routes start from it.
#[derive(Clone, Copy)]
pub struct End {
    /// As the game gave it.
    pub point: Vec3,
    /// `point`, clear of any collider that it lies on or in.
    pub open: Vec3,
    described: Described,
}

pub struct Pair {
    /// The sound, then the ear.
    pub ends: [End; 2],
    /// The ear's number in its job. An end in a door makes two pairs for one ear.
    pub ear: usize,
    limit: f32,
    best: Option<Route>,
    /// What the navigation server's path costs. No search needs to go further, if it finds anything that near.
    pub server_bound: Option<f32>,
    pub through_walls: Option<Box<ThroughWalls>>,
    pub passed_limit: Option<Limit>,
}

/// The straight route before its walls are charged. Only the main thread can ask the game what those cost.
pub struct ThroughWalls {
    pub route: Route,
    /// One that is None has no collider.
    pub walls: Vec<Option<Wall>>,
}

impl End {
    /// One for each side, for a point in a door. Else one.
    pub fn sides_of(point: Vec3, level: &Snapshot) -> impl Iterator<Item = Self> {
        let sides = points_outside(point, &level.obstacles).into_iter();
        sides.map(move |open| Self { point, open, described: level.described_at(open) })
    }
}

impl Pair {
    pub fn new(ends: [End; 2], ear: usize, limit: f32) -> Self {
        let limit = limit.min(LARGEST_LIMIT);
        Self { ends, ear, limit, best: None, server_bound: None, through_walls: None, passed_limit: None }
    }

    pub fn described(&self) -> Described {
        self.ends[0].described.min(self.ends[1].described)
    }

    pub fn open_points(&self) -> [Vec3; 2] {
        self.ends.map(|end| end.open)
    }

    /// The open points in an order that does not depend on which is the sound, so that rounding is the same both ways.
    pub fn ordered_points(&self) -> [Vec3; 2] {
        let [a, b] = self.open_points();
        if a.to_array() > b.to_array() { [b, a] } else { [a, b] }
    }

    /// Whether the straight line is known to be open.
    pub fn is_in_sight(&self, level: &Snapshot) -> bool {
        let [from, to] = self.ordered_points();
        from == to || self.described() >= Described::Walls && level.obstacles.is_clear(from, to)
    }

    /// The route along a line between the two open points.
    pub fn route(&self, line: &[Waypoint], level: &Snapshot) -> Route {
        route_along(line, self.ends.map(|end| end.point), &level.obstacles, &level.doors)
    }

    pub fn straight_route(&self, level: &Snapshot) -> Route {
        self.route(&self.open_points().map(Waypoint::plain), level)
    }

    /// Returns whether it is the cheapest so far, and within the limit.
    pub fn offer(&mut self, route: Route) -> bool {
        let is_best =
            route.distance <= self.limit && self.best.as_ref().is_none_or(|best| route.distance < best.distance);
        if is_best {
            self.best = Some(route);
        }
        is_best
    }

    /// The cost that a further route has to beat.
    pub fn bound(&self) -> f32 {
        self.best.as_ref().map_or(self.limit, |best| best.distance)
    }

    pub fn is_settled(&self) -> bool {
        self.best.is_some() && self.bound() - self.ends[0].point.distance(self.ends[1].point) < AS_GOOD_AS_STRAIGHT
    }

    /// For a search: the ear, with the cost that is worth looking for.
    pub fn goal(&self) -> Ear {
        Ear { position: self.ends[1].open, limit: self.bound().min(self.server_bound.unwrap_or(f32::INFINITY)) }
    }

    /// The better of `earlier`, which is for another side of the same ends, and what this pair has found.
    pub fn answer(mut self, earlier: Answer, loss: Option<WallLoss>, own_loss: &dyn Fn(u64) -> Option<f32>) -> Answer {
        if let Some((straight, WallLoss { per_wall, per_meter })) = self.through_walls.take().zip(loss) {
            let ThroughWalls { route, walls } = *straight;
            let loss_of = |wall: Wall| {
                // The loss for a metre may be infinite, and infinity times zero is not zero.
                own_loss(wall.owner).unwrap_or(per_wall)
                    + if wall.thickness > 0.0 { wall.thickness * per_meter } else { 0.0 }
            };
            self.offer(walls.into_iter().map(|wall| wall.map_or(per_wall, loss_of)).fold(route, through_wall));
        }
        match earlier {
            Ok(route) => route.into_iter().for_each(|route| _ = self.offer(route)),
            Err(limit) => self.passed_limit = Some(limit),
        }
        match (self.best, self.passed_limit) {
            (None, Some(limit)) => Err(limit),
            (best, _) => Ok(best),
        }
    }
}
