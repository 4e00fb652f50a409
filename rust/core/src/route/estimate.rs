//! A point near a sound that an agent can walk to from the sound's floor.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::server::{NavigationServer, floor_on_server};
use super::snapshot::Snapshot;
use crate::geometry::Obstacles;
use crate::mesh::plan::flat;
use crate::walk::{Anchors, floor_under};

/// A guess that is more metres up or down than this has left the sound's floor by the stairs.
const MAX_CLIMB: f32 = 0.75;
/// Without a mesh, a guess keeps so many metres from walls.
const WALL_CLEARANCE: f32 = 0.5;
/// A collider this high over the mesh is in an agent's way, if its normal points up or down by less than `STEEP`.
const KNEE_HEIGHT: Vec3 = Vec3::new(0.0, 0.5, 0.0);
const STEEP: f32 = 0.7;
/// A sound within so many metres of a region that cannot be read may stand on it.
const UNREAD_NEARBY: f32 = 2.0;

/// Toward `offset` on the plan, and no further from the sound than that is long, if the floor allows. `open` is the
/// sound, clear of any collider.
pub fn walkable_near(
    [sound, open]: [Vec3; 2],
    offset: Vec2,
    level: &Snapshot,
    server: &mut dyn NavigationServer,
) -> Vec3 {
    let (offset, obstacles) = (Vec3::new(offset.x, 0.0, offset.y), &*level.obstacles);
    let first_fit = |floor: Vec3, walk: &mut dyn FnMut(Vec3) -> Vec3| {
        let fits = |guess: &Vec3| guess.distance(sound) <= offset.length() && (guess.y - floor.y).abs() < MAX_CLIMB;
        let shares = if offset == Vec3::ZERO { &[][..] } else { &[0.95, 0.6, 0.3] };
        shares.iter().map(|&share| walk(floor + offset * share)).find(fits).unwrap_or(floor)
    };
    let mesh = level.mesh.mesh_near(sound, offset.length());
    if let Some(&floor) = Anchors::of(open, &mesh, obstacles).places.last() {
        return first_fit(floor.point, &mut |to| {
            let end = mesh.walk(floor, flat(to)).point;
            // A layer of floor tiles runs on under the walls, and so does a mesh that was baked before them.
            if has_wall_between(floor.point, end, obstacles) { floor.point } else { end }
        });
    }
    if level.mesh.has_unread_region_near(sound, UNREAD_NEARBY)
        && let Some(floor) = floor_on_server(open, level, server)
    {
        return first_fit(floor, &mut |to| server.path(floor, to, None).pop().unwrap_or(floor));
    }
    let floor = open.with_y(floor_under(open, obstacles).unwrap_or(open.y));
    first_fit(floor, &mut |to| {
        let wall = obstacles.colliders.first_hit(open, to.with_y(open.y));
        wall.map_or(to, |wall| floor.lerp(to, wall.share).move_towards(floor, WALL_CLEARANCE))
    })
}

fn has_wall_between(from: Vec3, to: Vec3, obstacles: &Obstacles) -> bool {
    let stop_at_wall =
        |normal: Vec3| if normal.y.abs() < STEEP { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    obstacles.colliders.cast(from + KNEE_HEIGHT, to + KNEE_HEIGHT, |hit| stop_at_wall(hit.normal)).is_break()
}
