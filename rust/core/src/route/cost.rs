//! The one cost function: from a line of points to a route, with its distance, its muffling and where it seems to be.

use glam::Vec3;
use smallvec::SmallVec;

use super::answer::{Barriers, Route};
use crate::geometry::{Door, Line, Obstacles, Waypoint, length_of};

/// The share of brightness that is lost at a wall, and at most in bends.
const WALL_MUFFLING: f32 = 0.8;
const BEND_MUFFLING: f32 = 0.7;
/// A smaller turn (radians) is a wrinkle, not a corner to look at.
const REAL_TURN: f32 = 0.05;
/// Points nearer to each other than this are one.
const SAME_POINT: f32 = 0.005;

/// `line` runs between points in the open. The route runs between `ends`, which may lie on or in a collider.
pub fn route_along(line: &[Waypoint], ends: [Vec3; 2], obstacles: &Obstacles, doors: &[Door]) -> Route {
    let waypoints = with_crossings(line, ends, obstacles);
    let mut points = SmallVec::<[Vec3; 6]>::with_capacity(waypoints.len());
    points.push(ends[0]);
    let mut portals = SmallVec::<[u32; 4]>::new();
    let (mut apparent_position, mut turned) = (ends[0], 0.0);
    for (at, &Waypoint { point, portal, .. }) in waypoints.iter().enumerate().take(waypoints.len() - 1).skip(1) {
        // A way may enter a tile and leave it by the same border, round the end of a thin wall.
        let is_passed_again = |portal: u32| {
            let is_here =
                |other: &Waypoint| other.portal == Some(portal) && other.point.distance(point) < 2.0 * SAME_POINT;
            obstacles.is_border(portal) && !waypoints[..at].iter().any(is_here)
        };
        if let Some(portal) = portal.filter(|portal| !portals.contains(portal) || is_passed_again(*portal)) {
            portals.push(portal);
        }
        let behind = points[points.len() - 1];
        let ahead = waypoints[at..].iter().map(|next| next.point).find(|next| next.distance(point) > SAME_POINT);
        let Some(ahead) = ahead else { continue };
        let mut is_landmark = portal.is_some();
        if behind.distance(point) > SAME_POINT {
            let turn = (point - behind).angle_between(ahead - point);
            turned += turn;
            // Many small turns, round a tower, add up to a corner.
            is_landmark |= turn > REAL_TURN || (point - apparent_position).angle_between(ahead - point) > REAL_TURN;
            points.push(point);
        }
        if is_landmark {
            apparent_position = point;
        }
    }
    points.push(ends[1]);

    let length = length_of(&points);
    let crossed = || portals.iter().map(|&portal| &doors[portal as usize]);
    let in_bends = BEND_MUFFLING * (1.0 - (-(turned - REAL_TURN).max(0.0) / std::f32::consts::PI).exp());
    let past_doors = crossed().map(|door| 1.0 - door.closed_muffling * door.shutness).product::<f32>();
    let brightness = (1.0 - in_bends) * past_doors;
    let volume_db = crossed().map(|door| door.closed_volume_db * door.shutness).sum();
    let barriers = Barriers { muffling: 1.0 - past_doors, volume_db };
    let distance = length + crossed().map(Door::loss).sum::<f32>();
    Route { reachable: true, distance, length, points, apparent_position, muffling: 1.0 - brightness, barriers }
}

/// The route, once it has passed through a wall that costs `loss`.
pub fn through_wall(route: Route, loss: f32) -> Route {
    let muffled = |muffling: f32| 1.0 - (1.0 - muffling) * (1.0 - WALL_MUFFLING);
    let barriers = Barriers { muffling: muffled(route.barriers.muffling), ..route.barriers };
    Route { distance: route.distance + loss, muffling: muffled(route.muffling), barriers, ..route }
}

/// One route after another, which begins where the first has ended.
pub fn joined(first: &Route, second: &Route) -> Route {
    let both = |first: f32, second: f32| 1.0 - (1.0 - first) * (1.0 - second);
    Route {
        reachable: true,
        distance: first.distance + second.distance,
        length: first.length + second.length,
        points: first.points.iter().chain(second.points.iter().skip(1)).copied().collect(),
        apparent_position: second.apparent_position,
        muffling: both(first.muffling, second.muffling),
        barriers: Barriers {
            muffling: both(first.barriers.muffling, second.barriers.muffling),
            volume_db: first.barriers.volume_db + second.barriers.volume_db,
        },
    }
}

/// The line from end to end, with a waypoint wherever it passes through a portal.
fn with_crossings(line: &[Waypoint], ends: [Vec3; 2], obstacles: &Obstacles) -> Line {
    let mut waypoints = Line::with_capacity(line.len());
    waypoints.push(Waypoint::plain(ends[0]));
    for (at, leg) in line.windows(2).enumerate() {
        let from = waypoints[waypoints.len() - 1].point;
        let to = if at + 2 == line.len() { Waypoint::plain(ends[1]) } else { leg[1] };
        for crossing in obstacles.crossings(leg[0].point, leg[1].point) {
            let point = obstacles.doorway(crossing.portal).plane_crossing(from, to.point).unwrap_or(crossing.point);
            waypoints.push(Waypoint::in_portal(point, crossing.portal));
        }
        waypoints.push(to);
    }
    waypoints
}
