//! The level's colliders and doors, as the rays of playback meet them.

use glam::Vec3;

use super::room::Surface;
use crate::geometry::{Door, Obstacles};

/// A ray is cast in stretches that end at these distances, because a long one would visit every room on its line.
const STRETCHES: [f32; 4] = [6.0, 20.0, 70.0, 300.0];

/// What a ray meets first within 300 m. `absorption` is asked with the owner of a collider, or of a door if it has one.
pub fn first_surface(
    from: Vec3,
    direction: Vec3,
    obstacles: &Obstacles,
    doors: &[Door],
    absorption: &mut dyn FnMut(Option<u64>) -> f32,
) -> Option<Surface> {
    let facing = |normal: Vec3| normal.normalize_or(direction) * -normal.dot(direction).signum();
    let mut start = 0.0;
    for end in STRETCHES {
        let near = from + direction * start;
        let hit = obstacles.colliders.first_hit(near, from + direction * end);
        let distance = hit.map_or(end, |hit| start + (end - start) * hit.share);
        if let Some(crossing) = obstacles.crossings(near, from + direction * distance).first() {
            let door = doors.get(crossing.portal as usize);
            return Some(Surface {
                distance: crossing.point.distance(from),
                normal: facing(obstacles.doorway(crossing.portal).normal()),
                absorption: absorption(door.and_then(|door| door.colliders.first().copied())),
                openness: door.map_or(1.0, |door| 1.0 - door.shutness),
            });
        }
        if let Some(hit) = hit {
            let absorption = absorption(Some(hit.owner));
            return Some(Surface { distance, normal: facing(hit.normal), absorption, openness: 0.0 });
        }
        // The stretches overlap, so that no face falls between two.
        start = end - 0.01;
    }
    None
}
