//! The ways out of a slot that is too narrow for any air: under a bed, or behind a cupboard.

use std::f32::consts::TAU;

use glam::{IVec3, Vec3};

use crate::geometry::Obstacles;

/// In voxels: the widest slot. A wider one has air of its own.
const MAX_WIDTH: f32 = 3.5;
/// In voxels: how far along the slot its mouth may be.
const MAX_DEPTH: u16 = 32;
const DIRECTIONS: u16 = 16;

/// The points in sight along the slot that `point` is in, the nearest first. None at all if it is in no slot.
pub fn points_along(point: Vec3, voxel: f32, obstacles: &Obstacles) -> Vec<Vec3> {
    let Some(across) = normal_of_slot(point, MAX_WIDTH * voxel, obstacles) else { return Vec::new() };
    let (first, second) = across.any_orthonormal_pair();
    let fan = (0..DIRECTIONS).map(|at| (f32::from(at) / f32::from(DIRECTIONS) * TAU).sin_cos());
    let mut open: Vec<Vec3> = fan.map(|(sine, cosine)| (first * cosine + second * sine) * voxel).collect();
    let mut points = Vec::new();
    for steps in (1..=MAX_DEPTH).map(f32::from) {
        open.retain(|&step| obstacles.is_empty_between(point + step * (steps - 1.0), point + step * steps));
        points.extend(open.iter().map(|&step| point + step * steps));
    }
    points
}

/// That of the nearest face, if another is opposite within `max_width`.
fn normal_of_slot(point: Vec3, max_width: f32, obstacles: &Obstacles) -> Option<Vec3> {
    let hit_toward = |direction: Vec3| obstacles.colliders.first_hit(point, point + direction * max_width);
    let axes = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let mut faces: Vec<_> = axes.filter_map(|axis| hit_toward(axis.as_vec3())).collect();
    faces.sort_by(|a, b| a.share.total_cmp(&b.share));
    let is_narrow = |&normal: &Vec3| {
        hit_toward(normal).zip(hit_toward(-normal)).is_some_and(|(front, back)| front.share + back.share < 1.0)
    };
    faces.into_iter().map(|face| face.normal).find(is_narrow)
}
