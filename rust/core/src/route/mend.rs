//! Holds a walk over the navigation mesh against the colliders, and lets it bend round those that the mesh knows nothing of.

use std::ops::ControlFlow;

use super::snapshot::Snapshot;
use crate::geometry::{Ear, Line, Request, Waypoint};
use crate::medium::Way;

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
    let (mut mended, mut first) = (Line::from_elem(line[0], 1), 0);
    for run in cut_legs(&line, level).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
        let last = first + run.len();
        if run[0] {
            let ear = Ear { position: line[last].point, limit: limit - length(&mended) - length(&line[last..]) };
            let request = Request { sound: line[first].point, ears: vec![ear] };
            if ear.limit < request.sound.distance(ear.position) {
                return None;
            }
            let Some(Way::Found(way)) = level.medium.ways(&request, &level.obstacles, &level.doors).pop() else {
                return None;
            };
            mended.extend_from_slice(&way[1..way.len() - 1]);
            mended.push(line[last]);
        } else {
            mended.extend_from_slice(&line[first + 1..=last]);
        }
        first = last;
    }
    Some(mended)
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
