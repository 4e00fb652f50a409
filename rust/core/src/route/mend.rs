//! Holds a walk over the navigation mesh against the colliders, and lets it bend round those that the mesh knows nothing of.

use std::ops::ControlFlow;

use glam::Vec3;

use super::snapshot::Snapshot;
use crate::geometry::{Ear, Line, Request, Waypoint, rounding_at};
use crate::medium::Way;
use crate::walk::{detour, floor_under};

/// A bend within so many metres of the mesh, on the plan, is over it. One that is less high over it is on the floor.
const ON_THE_RIM: f32 = 0.02;
const ON_THE_FLOOR: f32 = 0.1;

pub fn is_open(line: &[Waypoint], level: &Snapshot) -> bool {
    cut_legs(line, level).all(|is_cut| !is_cut)
}

/// The line, or one between its ends that passes no collider. None if there is none within `limit`.
pub fn mended(line: Line, limit: f32, level: &Snapshot) -> Option<Line> {
    let cuts: Vec<bool> = cut_legs(&line, level).collect();
    if !cuts.contains(&true) {
        return Some(line);
    }
    let ends = [line[0].point, line[line.len() - 1].point];
    let over_the_mesh = || detour(ends, limit, &level.mesh, &level.obstacles, &level.doors);
    bent(&line, &cuts, limit, level).or_else(|| Some(over_the_mesh()?.into_iter().map(Waypoint::plain).collect()))
}

/// The line, with the medium's way in place of each run of legs that are cut. That is exact, but it may leave the mesh.
fn bent(line: &[Waypoint], cuts: &[bool], limit: f32, level: &Snapshot) -> Option<Line> {
    let length = |line: &[Waypoint]| line.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum::<f32>();
    let (mut mended, mut first) = (vec![line[0]], 0);
    for run in cuts.chunk_by(|a, b| a == b) {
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
    let request = Request { sound: ends[0], ears: vec![Ear::new(ends[1], limit)] };
    let ways =
        (limit >= ends[0].distance(ends[1])).then(|| level.medium.ways(&request, &level.obstacles, &level.doors));
    // A walk keeps to its floor, and goes over no wall.
    let Way::Found(way, 0.0) = ways?.pop()? else { return None };
    Some(way[1..way.len() - 1].to_vec()).filter(|bends| keeps_to_mesh(bends, ends, level))
}

/// Where the floor has no collider, nothing but the mesh keeps a way from passing under or over a wall, or through the next.
fn keeps_to_mesh(bends: &[Waypoint], ends: [Vec3; 2], level: &Snapshot) -> bool {
    let (lowest_end, highest_end) = (ends[0].y.min(ends[1].y), ends[0].y.max(ends[1].y));
    bends.iter().map(|bend| bend.point).all(|bend| {
        let is_near = |floor: f32| {
            (bend.y > floor + ON_THE_FLOOR || bend.y > lowest_end - rounding_at(bend))
                && bend.y < highest_end.max(floor + level.air.open_sky_climb) + ON_THE_FLOOR
        };
        floor_under(bend, &level.obstacles).is_some()
            || !level.mesh.has_regions()
            || floor_at(bend, level).is_some_and(is_near)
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
