//! Ways over regions whose polygons cannot be read. Only the game's own map knows them.

use glam::Vec3;

use super::layout::Layout;
use super::level::NavigationServer;
use super::spot::Spot;
use super::way::{Step, Way};
use crate::mesh::plan::{distance_squared_to_segment, flat};
use crate::mesh::{NONE, Place};

/// How far aside the mesh may be from a sound or an ear.
const MOST_ASIDE: f64 = 2.0;
/// A path that ends further than this from its goal has stopped short.
const ARRIVED: f32 = 0.1;
/// Portals are tested against the path at about hip height.
const HIP: Vec3 = Vec3::new(0.0, 0.6, 0.0);

pub fn floor_under(spot: &Spot, server: &mut dyn NavigationServer) -> Option<Vec3> {
    // From under a ceiling, the nearest point is on the storey above; so ask again from lower down.
    let start = spot.air.with_y(spot.floor.map_or(spot.air.y, |floor| floor + 0.3));
    let mut nearest = (0..4).map(|tries| server.nearest_on_game_map(start - Vec3::Y * 0.8 * tries as f32));
    nearest
        .find(|point| point.y <= spot.air.y + 0.55)
        .filter(|&point| flat(point).distance(flat(spot.air)) < MOST_ASIDE)
}

pub fn search(layout: &Layout, server: &mut dyn NavigationServer, from: &Spot, to: &Spot) -> Option<Way> {
    let (start, end) = (floor_under(from, server)?, floor_under(to, server)?);
    let path = server.game_path(start, end);
    if path.last()?.distance(end) > ARRIVED {
        return None;
    }
    let mut way = Way { anchors: [start, end].map(|point| Place { polygon: NONE, point }), steps: Default::default() };
    let mut last_turn = start;
    for (at, leg) in path.windows(2).enumerate() {
        way.steps.extend(layout.crossings(leg[0] + HIP, leg[1] + HIP).iter().map(|&(portal, _)| Step::Cross(portal)));
        // The server also lists the points at which a straight stretch passes from one polygon to the next.
        let is_turn = |&next: &Vec3| distance_squared_to_segment(flat(last_turn), flat(next), flat(leg[1])) > 1e-4;
        if path.get(at + 2).is_some_and(is_turn) {
            last_turn = leg[1];
            way.steps.push(Step::Turn(last_turn));
        }
    }
    Some(way)
}
