//! A spot near a sound that an agent can walk to from the sound's floor.

use glam::{Vec2, Vec3};

use super::layout::Layout;
use super::level::Level;
use super::spot::Spot;
use super::unread;
use crate::mesh::plan::flat;

/// A guess that is further up or down than this has left the sound's floor by the stairs.
const MOST_CLIMB: f32 = 0.75;
/// Without a mesh, a guess keeps this far from walls.
const WALL_CLEARANCE: f32 = 0.5;

/// Toward `offset` on the plan, and no further from the sound than that is long, if the floor allows.
pub fn walkable_near(sound: &Spot, offset: Vec2, layout: &Layout, level: &mut Level) -> Vec3 {
    let offset = Vec3::new(offset.x, 0.0, offset.y);
    let first_fit = |floor: Vec3, walk: &mut dyn FnMut(Vec3) -> Vec3| {
        let fits =
            |guess: &Vec3| guess.distance(sound.point) <= offset.length() && (guess.y - floor.y).abs() < MOST_CLIMB;
        let shares = if offset == Vec3::ZERO { &[][..] } else { &[0.95, 0.6, 0.3] };
        shares.iter().map(|&share| walk(floor + offset * share)).find(fits).unwrap_or(floor)
    };
    if let Some(floor) = sound.walkable(layout) {
        return first_fit(floor.point, &mut |to| layout.mesh.walk(floor, flat(to)).point);
    }
    if level.server.has_unread_region_near(sound.point, 2.0)
        && let Some(floor) = unread::floor_under(sound, level.server)
    {
        return first_fit(floor, &mut |to| level.server.game_path(floor, to).pop().unwrap_or(floor));
    }
    let floor = sound.air.with_y(sound.floor.unwrap_or(sound.air.y));
    first_fit(floor, &mut |to| {
        let wall = level.colliders.cast(sound.air, to.with_y(sound.air.y));
        wall.map_or(to, |wall| wall.point.with_y(floor.y).move_towards(floor, WALL_CLEARANCE))
    })
}
