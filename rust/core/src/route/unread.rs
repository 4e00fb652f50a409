//! Walks over regions whose polygons cannot be read. Only the game's own map knows them.

use glam::Vec3;

use super::endpoint::Endpoint;
use super::server::NavigationServer;
use super::walk::{Step, Walk};
use crate::geometry::{Door, Obstacles};
use crate::mesh::plan::{distance_squared_to_segment, flat};

/// How far aside the mesh may be from a sound or an ear.
const MAX_ASIDE: f64 = 2.0;
/// A path that ends further than this from its goal has stopped short.
const ARRIVED: f32 = 0.1;
/// Portals are tested against the path this far over the floor.
const CLEARANCE: Vec3 = Vec3::new(0.0, 0.6, 0.0);

pub fn floor_under(end: &Endpoint, server: &mut dyn NavigationServer) -> Option<Vec3> {
    // From under a ceiling, the nearest point is on the storey above; so ask again from lower down.
    let start = end.open.with_y(end.floor.map_or(end.open.y, |floor| floor + 0.3));
    let mut nearest = (0..4).map(|tries| server.nearest_on_game_map(start - Vec3::Y * 0.8 * tries as f32));
    nearest.find(|point| point.y <= end.open.y + 0.55).filter(|&point| flat(point).distance(flat(end.open)) < MAX_ASIDE)
}

pub fn search(
    obstacles: &Obstacles,
    doors: &[Door],
    server: &mut dyn NavigationServer,
    from: &Endpoint,
    to: &Endpoint,
) -> Option<Walk> {
    let (start, end) = (floor_under(from, server)?, floor_under(to, server)?);
    let path = server.game_path(start, end);
    if path.last()?.distance(end) > ARRIVED {
        return None;
    }
    let length: f64 = path.windows(2).map(|leg| flat(leg[0]).distance(flat(leg[1]))).sum();
    let mut walk = Walk::new([start, end], length as f32);
    let mut last_turn = start;
    for (at, leg) in path.windows(2).enumerate() {
        let crossings = obstacles.crossings(leg[0] + CLEARANCE, leg[1] + CLEARANCE);
        walk.steps.extend(crossings.iter().map(|crossing| Step::Cross(crossing.portal)));
        // The server also lists the points at which a straight stretch passes from one polygon to the next.
        let is_turn = |&next: &Vec3| distance_squared_to_segment(flat(last_turn), flat(next), flat(leg[1])) > 1e-4;
        if path.get(at + 2).is_some_and(is_turn) {
            last_turn = leg[1];
            walk.steps.push(Step::Turn(last_turn));
        }
    }
    walk.cost += walk.loss(doors);
    Some(walk)
}
