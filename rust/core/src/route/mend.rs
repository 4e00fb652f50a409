//! Holds a walk over the navigation mesh against the colliders, and lets it bend round those that the mesh knows nothing of.

use std::ops::ControlFlow;

use glam::Vec3;

use super::snapshot::Snapshot;
use crate::geometry::{Ear, Line, Request, Waypoint, rounding_at};
use crate::medium::Way;
use crate::walk::floor_under;

/// A bend within so many metres of the mesh, on the plan, is over it. One that is less high over it is on the floor.
const ON_THE_RIM: f32 = 0.02;
const ON_THE_FLOOR: f32 = 0.1;
/// From so many metres over the floor, the way round a crate is shorter than the way under it.
const CHEST_HEIGHT: f32 = 1.4;

pub fn is_open(line: &[Waypoint], level: &Snapshot) -> bool {
    cut_legs(line, level).all(|is_cut| !is_cut)
}

/// The line, with the medium's way in place of each run of legs that pass through a collider. None if that cannot be
/// within `limit`.
pub fn mended(line: Line, limit: f32, level: &Snapshot) -> Option<Line> {
    if is_open(&line, level) {
        return Some(line);
    }
    let length = |line: &[Waypoint]| line.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum::<f32>();
    let (mut mended, mut first) = (vec![line[0]], 0);
    for run in cut_legs(&line, level).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
        let last = first + run.len();
        if run[0] {
            let left = limit - length(&mended) - length(&line[last..]);
            mended.extend(bends_round([line[first].point, line[last].point], left, level)?);
            mended.push(line[last]);
        } else {
            mended.extend_from_slice(&line[first + 1..=last]);
        }
        first = last;
    }
    Some(mended)
}

/// The points between the two ends of a way round what is in between.
fn bends_round(ends: [Vec3; 2], limit: f32, level: &Snapshot) -> Option<Line> {
    let bends_between = |[sound, position]: [Vec3; 2]| {
        let request = Request { sound, ears: vec![Ear::new(position, limit)] };
        let ways =
            (limit >= sound.distance(position)).then(|| level.medium.ways(&request, &level.obstacles, &level.doors));
        // A walk keeps to its floor, and goes over no wall.
        let Way::Found(way, 0.0) = ways?.pop()? else { return None };
        Some(way[1..way.len() - 1].to_vec())
    };
    let bends = bends_between(ends)?;
    if keeps_to_mesh(&bends, ends, level) {
        return Some(bends);
    }
    let raised =
        ends.map(|end| end.with_y(floor_at(end, level).map_or(end.y, |floor| end.y.max(floor + CHEST_HEIGHT))));
    let is_clear = |from, to| level.obstacles.is_clear(from, to);
    let mut bends = if is_clear(raised[0], raised[1]) { Line::new() } else { bends_between(raised)? };
    // A raised end stays in the line only where the real one cannot see the next bend.
    if !is_clear(ends[0], bends.first().map_or(raised[1], |bend| bend.point)) {
        bends.insert(0, Waypoint::plain(raised[0]));
    }
    if !is_clear(bends.last().map_or(ends[0], |bend| bend.point), ends[1]) {
        bends.push(Waypoint::plain(raised[1]));
    }
    ((0..2).all(|end| is_clear(ends[end], raised[end])) && keeps_to_mesh(&bends, ends, level)).then_some(bends)
}

/// Where the floor has no collider, nothing but the mesh keeps a way from passing under a wall, or through the next one.
fn keeps_to_mesh(bends: &[Waypoint], ends: [Vec3; 2], level: &Snapshot) -> bool {
    let lowest_end = ends[0].y.min(ends[1].y);
    bends.iter().map(|bend| bend.point).all(|bend| {
        let is_over = |floor: f32| bend.y > floor + ON_THE_FLOOR || bend.y > lowest_end - rounding_at(bend);
        floor_under(bend, &level.obstacles).is_some()
            || !level.mesh.has_regions()
            || floor_at(bend, level).is_some_and(is_over)
    })
}

/// The height of the mesh that is nearest over or under the point.
fn floor_at(point: Vec3, level: &Snapshot) -> Option<f32> {
    let mut heights = Vec::new();
    level.mesh.mesh_near(point, 0.0).visit_near(point, ON_THE_RIM, |place, _| heights.push(place.point.y));
    heights.into_iter().min_by(|a, b| (a - point.y).abs().total_cmp(&(b - point.y).abs()))
}

/// For each leg: whether it passes through a collider, other than by a link or as the door of one of the line's portals.
fn cut_legs(line: &[Waypoint], level: &Snapshot) -> impl Iterator<Item = bool> {
    let doorways = || line.iter().filter_map(|it| it.portal).map(|portal| level.obstacles.doorway(portal));
    let mut is_in_link = false;
    line.windows(2).map(move |leg| {
        is_in_link ^= leg[0].is_link_end;
        let (from, to) = (leg[0].point, leg[1].point);
        let meets_wall = || {
            level.obstacles.visit_wall_faces(from, to, |hit| {
                let is_door = doorways().any(|doorway| doorway.has_door_face(from.lerp(to, hit.share), hit.normal));
                if is_door { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        };
        !is_in_link && from != to && meets_wall().is_break()
    })
}
