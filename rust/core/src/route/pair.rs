//! One sound and one ear, and the cheapest route between them so far.

use glam::Vec3;

use super::answer::{Answer, Route};
use super::cost::{route_along, through_wall};
use super::rules::WallLoss;
use super::snapshot::Snapshot;
use crate::geometry::{Ear, Wall, Waypoint, sides_of};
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
    /// See [`Side::shell`](crate::geometry::Side::shell).
    shell: Option<u64>,
    pub described: Described,
}

pub struct Pair {
    /// The sound, then the ear.
    pub ends: [End; 2],
    /// The ear's number in its job. An end with several sides makes a pair for each.
    pub ear: usize,
    limit: f32,
    pub passes_walls: bool,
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
    /// Several for a point in a door or a collider. Else one.
    pub fn sides_of(point: Vec3, level: &Snapshot) -> impl Iterator<Item = Self> {
        let sides = sides_of(point, &level.obstacles).into_iter();
        sides.map(move |side| Self {
            point,
            open: side.point,
            shell: side.shell,
            described: level.described_at(side.point),
        })
    }

    /// Whether both have come out of one mesh, in which they may as well stay.
    pub fn shares_shell_with(&self, other: &Self) -> bool {
        self.shell.is_some() && self.shell == other.shell
    }
}

impl Pair {
    pub fn new(ends: [End; 2], ear: usize, Ear { limit, passes_walls, .. }: Ear) -> Self {
        let limit = limit.min(LARGEST_LIMIT);
        Self { ends, ear, limit, passes_walls, best: None, server_bound: None, through_walls: None, passed_limit: None }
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
        self.best.as_ref().map_or(self.limit, |best| best.distance.min(self.limit))
    }

    /// For when another side of the same ends has a route of this cost.
    pub fn lower_limit(&mut self, limit: f32) {
        self.limit = self.limit.min(limit);
    }

    /// Whether no way but a link can be better.
    pub fn is_settled(&self) -> bool {
        self.bound() - self.ends[0].point.distance(self.ends[1].point) < AS_GOOD_AS_STRAIGHT
    }

    /// For a search: the ear, with the cost that is worth looking for.
    pub fn goal(&self) -> Ear {
        Ear::new(self.ends[1].open, self.bound().min(self.server_bound.unwrap_or(f32::INFINITY)))
    }

    /// The better of `earlier`, which is for another side of the same ends, and what this pair has found.
    pub fn answer(mut self, earlier: Answer, loss: WallLoss, own_loss: &dyn Fn(u64) -> Option<f32>) -> Answer {
        if let Some(straight) = self.through_walls.take() {
            let (ThroughWalls { route, walls }, WallLoss { per_wall, per_meter }) = (*straight, loss);
            let loss_of = |wall: Wall| {
                let highest = wall.owners.iter().map(|&owner| own_loss(owner).unwrap_or(per_wall)).fold(0.0, f32::max);
                // The loss for a metre may be infinite, and infinity times zero is not zero.
                highest + if wall.thickness > 0.0 { wall.thickness * per_meter } else { 0.0 }
            };
            self.offer(walls.into_iter().map(|wall| wall.map_or(per_wall, loss_of)).fold(route, through_wall));
        }
        match earlier {
            Ok(Some(route)) if self.best.as_ref().is_none_or(|best| route.distance <= best.distance) => {
                self.best = Some(route);
            }
            Ok(_) => {}
            Err(limit) => self.passed_limit = Some(limit),
        }
        match (self.best, self.passed_limit) {
            (None, Some(limit)) => Err(limit),
            (best, _) => Ok(best),
        }
    }
}
