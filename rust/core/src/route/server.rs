//! Asks Godot's navigation server for paths on the game's own map. Only the main thread may.

use glam::Vec3;

use super::conditions::Conditions;
use super::pair::{End, Pair};
use super::rules::PathFinder;
use super::snapshot::Snapshot;
use crate::geometry::{Bounds, Ear};
use crate::mesh::Link;
use crate::mesh::plan::{distance_squared_to_segment, flat};
use crate::walk::{ANCHOR_MARGIN, Anchors, FLOAT, MAX_FLOAT, Step, Walk, floor_under};

/// A query looks at every polygon of the map. Those of one turn look at about so many, which takes a quarter of a
/// millisecond. A turn has at least one and at most `MAX_QUERIES`, unless that one would take over a millisecond.
const POLYGONS_IN_A_TURN: usize = 4000;
const MAX_QUERIES: usize = 8;
const MAX_POLYGONS: usize = 6000;
/// The queries go to the hidden ones among a turn's first so many ears.
const MAX_CONSIDERED: usize = 32;
/// A path that only bounds a search is not worth a longer search of the server's, in polygons.
const POLYGONS_FOR_A_BOUND: u32 = 256;
/// How many metres aside the mesh may be from a sound or an ear.
const MAX_ASIDE: f64 = 2.0;
/// A path that ends more metres than this from its goal has stopped short.
const ARRIVED: f32 = 0.1;
/// Portals are tested against a path this far over the floor.
const CLEARANCE: Vec3 = Vec3::new(0.0, 0.6, 0.0);
/// From under a ceiling, the nearest point is on the storey above. So the floor is looked for so many metres further down.
const DEPTHS: [f32; 4] = [0.0, 0.8, 1.6, 2.4];

pub trait NavigationServer {
    /// The path between the points of the map that are nearest to the ends. It may stop short, as it does once the search
    /// has passed `max_polygons`, and is empty while the map is not ready.
    fn path(&mut self, from: Vec3, to: Vec3, max_polygons: Option<u32>) -> Vec<Vec3>;

    fn nearest(&mut self, point: Vec3) -> Vec3;

    /// What a query has to look at, in polygons. 0 while the map is not ready.
    fn size(&mut self) -> usize;
}

/// Whether `path_to` may still ask the server in this turn.
pub fn may_ask(level: &Snapshot, conditions: &mut Conditions, server: &mut dyn NavigationServer) -> bool {
    !level.mesh.unread.is_empty() || may_ask_for_bound(level, conditions, server)
}

/// The server's path from the sound to the ear, if it is asked and has one.
pub fn path_to(
    sound: Vec3,
    ear: Ear,
    level: &Snapshot,
    conditions: &mut Conditions,
    server: &mut dyn NavigationServer,
) -> Option<Walk> {
    let is_unread = level.mesh.has_unread_region_near(sound, ear.limit);
    if !is_unread && !may_ask_for_bound(level, conditions, server) {
        return None;
    }
    conditions.considered_ears += 1;
    let pair = Pair::new([End::sides_of(sound, level).next()?, End::sides_of(ear.position, level).next()?], 0, ear);
    if pair.is_in_sight(level) && pair.straight_route(level).distance <= sound.distance(ear.position) + ARRIVED {
        return None;
    }
    // The server's paths are not the same both ways.
    let ends = pair.ordered_points();
    let ([from, to], max_polygons) = if is_unread {
        ([floor_on_server(ends[0], level, server)?, floor_on_server(ends[1], level, server)?], None)
    } else {
        (hidden_floors(ends, level)?, Some(POLYGONS_FOR_A_BOUND))
    };
    conditions.server_queries += 1;
    let path = server.path(from, to, max_polygons);
    let walk = (path.last()?.distance(to) <= ARRIVED).then(|| walk_along(&path, level))?;
    Some(if ends == pair.open_points() { walk } else { walk.reversed() })
}

/// The point of the server's map that a point in the open stands on.
pub fn floor_on_server(point: Vec3, level: &Snapshot, server: &mut dyn NavigationServer) -> Option<Vec3> {
    let start = point.with_y(floor_under(point, &level.obstacles).map_or(point.y, |floor| floor + FLOAT));
    let mut nearest = DEPTHS.into_iter().map(|depth| server.nearest(start - Vec3::Y * depth));
    nearest.find(|floor| floor.y <= point.y + MAX_FLOAT).filter(|&floor| flat(floor).distance(flat(point)) < MAX_ASIDE)
}

fn may_ask_for_bound(level: &Snapshot, conditions: &mut Conditions, server: &mut dyn NavigationServer) -> bool {
    let count = || match server.size() {
        size @ 1..=MAX_POLYGONS => (POLYGONS_IN_A_TURN / size).clamp(1, MAX_QUERIES),
        _ => 0,
    };
    level.rules.path_finder == PathFinder::NavigationServer
        && level.mesh.has_regions()
        && !conditions.is_playback
        && conditions.considered_ears < MAX_CONSIDERED
        && conditions.server_queries < *conditions.max_server_queries.get_or_insert_with(count)
}

/// The floors under two ends, if the copy of the mesh has a walk between them that is not straight.
fn hidden_floors(ends: [Vec3; 2], level: &Snapshot) -> Option<[Vec3; 2]> {
    // The server lags behind a change, as the copy does.
    if level.mesh.ground.is_stale_in(Bounds::of(ends).grown(ANCHOR_MARGIN)) {
        return None;
    }
    let mesh = level.mesh.ground.whole();
    let [from, to] = ends.map(|end| Anchors::of(end, mesh, &level.obstacles).places.last().copied());
    let (from, to) = (from?, to?);
    let may_be_joined = mesh.piece(from.polygon) == mesh.piece(to.polygon) || !level.mesh.links().all.is_empty();
    (may_be_joined && !mesh.sees(from, to, |_| ())).then_some([from.point, to.point])
}

/// For a path of at least one point.
fn walk_along(path: &[Vec3], level: &Snapshot) -> Walk {
    let links = level.mesh.links();
    let joins = |link: &Link, [a, b]: [Vec3; 2]| link.from.distance(a).max(link.to.distance(b)) <= links.radius;
    let is_link = |leg: &[Vec3]| links.all.iter().any(|it| joins(it, [leg[0], leg[1]]) || joins(it, [leg[1], leg[0]]));
    let length: f64 = path.windows(2).map(|leg| flat(leg[0]).distance(flat(leg[1]))).sum();
    let mut walk = Walk::new([path[0], path[path.len() - 1]], length as f32);
    let mut last_turn = path[0];
    for (at, leg) in path.windows(2).enumerate() {
        let crossings = level.obstacles.crossings(leg[0] + CLEARANCE, leg[1] + CLEARANCE);
        let crossings = crossings.iter().map(|crossing| Step::Cross(crossing.portal));
        if is_link(leg) {
            walk.steps.extend([Step::LinkEnd(leg[0])].into_iter().chain(crossings).chain([Step::LinkEnd(leg[1])]));
            last_turn = leg[1];
            continue;
        }
        walk.steps.extend(crossings);
        // The server also lists the points at which a straight stretch passes from one polygon to the next.
        let is_turn = |&next: &Vec3| distance_squared_to_segment(flat(last_turn), flat(next), flat(leg[1])) > 1e-4;
        if path.get(at + 2).is_some_and(is_turn) {
            last_turn = leg[1];
            walk.steps.push(Step::Turn(last_turn));
        }
    }
    walk.cost += walk.loss(&level.doors);
    walk
}
