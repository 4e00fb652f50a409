//! How a room's tail gets to an ear: all round while the ear is in that room, and else through a doorway.
//!
//! No room has an outline. A point is in a room as far as it has that room's surfaces in sight, so a route leaves the
//! room where it loses them from sight.

use std::f32::consts::PI;

use glam::Vec3;

use super::ringing::USUAL_DOORWAY;
use super::room::Room;
use super::smooth_step;
use crate::geometry::{Bounds, Obstacles, length_of};

/// A point is outside a room while it sees less than the first share of its surfaces, and inside from the second on.
const IN_SIGHT: (f32, f32) = (0.3, 0.7);
/// In metres: how well a room's end is found.
const PRECISION: f32 = 0.25;
/// Through a bare doorway, a room stays in sight for up to so many metres.
const MAX_OVERLAP: f32 = 2.0;
/// So many metres of other rooms between two leave half of the power.
const HALF_POWER_GAP: f32 = 2.0;
/// Nearer to its doorway than this, a room's sound spreads round the ear.
const SPREAD_DISTANCE: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passage {
    /// From 0 for an ear outside the room to 1 for one inside.
    pub inside: f32,
    /// Of the tail at the ear, beside what it is in the room. Doors come on top.
    pub gain: f32,
    /// With which it feeds the ear's own room.
    pub leak: f32,
    doorway: Vec3,
}

impl Passage {
    /// For an ear that is in the room so far, and has no way to it.
    pub fn sealed(inside: f32) -> Self {
        Self { inside, gain: inside, ..Self::default() }
    }

    /// `points` run from `room` to an ear in `ears_room`, which is so far `inside` the first.
    pub fn along(points: &[Vec3], inside: f32, room: &Room, ears_room: &Room, obstacles: &Obstacles) -> Self {
        let length = length_of(points);
        let is_in = |room: &Room, way: f32| share_inside(room, point_at(points, way), obstacles) >= 0.5;
        let exit = first_way(length, |way| !is_in(room, way));
        let at_exit = point_at(points, exit);
        let portals = obstacles.portals_near(Bounds::of([at_exit]).grown(PRECISION));
        let mut frames = portals.into_iter().map(|portal| obstacles.doorway(portal));
        let portal = frames.find(|frame| frame.nearest(at_exit).distance(at_exit) < PRECISION);
        let area = portal.map_or(USUAL_DOORWAY, |frame| 4.0 * frame.half_size.element_product());

        let earliest = if portal.is_some() { exit } else { (exit - MAX_OVERLAP).max(0.0) };
        let entry =
            if ears_room.rings() { first_way(length, |way| is_in(ears_room, way)).max(earliest) } else { earliest };
        let way = entry.max(exit.midpoint(entry));
        let doorway = point_at(points, way);

        let across_gap = 1.0 / (1.0 + ((entry - exit).max(0.0) / HALF_POWER_GAP).powi(2));
        let from_doorway = across_gap * area / (area + 4.0 * PI * (length - way).powi(2));
        let leaked = across_gap * ears_room.returned() * area / (ears_room.absorption_area + area);
        Self { inside, gain: from_doorway.powf(1.0 - inside).sqrt(), leak: (leaked * (1.0 - inside)).sqrt(), doorway }
    }

    /// From the ear. Its length is 1 for a point, and 0 for all round.
    pub fn direction(&self, ear: Vec3) -> Vec3 {
        (self.doorway - ear) / self.doorway.distance(ear).max(SPREAD_DISTANCE) * (1.0 - self.inside)
    }
}

/// From 0 for a point outside the room to 1 for one inside. A portal parts two rooms, also when it is open.
pub fn share_inside(room: &Room, point: Vec3, obstacles: &Obstacles) -> f32 {
    smooth_step(IN_SIGHT, room.share_in_sight(|mark| obstacles.is_empty_between(point, mark)))
}

/// The way, up to `length`, from which on something holds.
fn first_way(length: f32, holds: impl Fn(f32) -> bool) -> f32 {
    let (mut before, mut after) = (0.0, length);
    for _ in 0..(length / PRECISION).log2().ceil() as u32 {
        let middle = f32::midpoint(before, after);
        if holds(middle) { after = middle } else { before = middle }
    }
    f32::midpoint(before, after)
}

fn point_at(points: &[Vec3], mut way: f32) -> Vec3 {
    for leg in points.windows(2) {
        if way <= leg[0].distance(leg[1]) {
            return leg[0].move_towards(leg[1], way);
        }
        way -= leg[0].distance(leg[1]);
    }
    points.last().copied().unwrap_or_default()
}
