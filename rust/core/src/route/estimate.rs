//! A point near a sound that an agent can walk to from the sound's floor.

use glam::{Vec2, Vec3};

use super::endpoint::Endpoint;
use super::server::NavigationServer;
use super::unread;
use crate::geometry::Obstacles;
use crate::mesh::Mesh;
use crate::mesh::plan::flat;

/// A guess that is further up or down than this has left the sound's floor by the stairs.
const MAX_CLIMB: f32 = 0.75;
/// Without a mesh, a guess keeps this far from walls.
const WALL_CLEARANCE: f32 = 0.5;

/// Toward `offset` on the plan, and no further from the sound than that is long, if the floor allows.
pub fn walkable_near(
    sound: &Endpoint,
    offset: Vec2,
    mesh: &Mesh,
    obstacles: &Obstacles,
    server: &mut dyn NavigationServer,
) -> Vec3 {
    let offset = Vec3::new(offset.x, 0.0, offset.y);
    let first_fit = |floor: Vec3, walk: &mut dyn FnMut(Vec3) -> Vec3| {
        let fits =
            |guess: &Vec3| guess.distance(sound.point) <= offset.length() && (guess.y - floor.y).abs() < MAX_CLIMB;
        let shares = if offset == Vec3::ZERO { &[][..] } else { &[0.95, 0.6, 0.3] };
        shares.iter().map(|&share| walk(floor + offset * share)).find(fits).unwrap_or(floor)
    };
    if let Some(&floor) = sound.anchors(mesh, obstacles).places.last() {
        return first_fit(floor.point, &mut |to| {
            let end = mesh.walk(floor, flat(to)).point;
            // A layer of floor tiles runs on under the walls.
            if obstacles.is_flat && obstacles.colliders.block(floor.point, end) { floor.point } else { end }
        });
    }
    if server.has_unread_region_near(sound.point, 2.0)
        && let Some(floor) = unread::floor_under(sound, server)
    {
        return first_fit(floor, &mut |to| server.game_path(floor, to).pop().unwrap_or(floor));
    }
    let floor = sound.open.with_y(sound.floor.unwrap_or(sound.open.y));
    first_fit(floor, &mut |to| {
        let wall = obstacles.colliders.first_hit(sound.open, to.with_y(sound.open.y));
        wall.map_or(to, |wall| floor.lerp(to, wall.share).move_towards(floor, WALL_CLEARANCE))
    })
}
