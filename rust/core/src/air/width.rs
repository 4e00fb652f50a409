//! Tells a gap from a crack. A route may pass straight through a crack, but never bends to get through one.

use glam::Vec3;

use crate::geometry::Obstacles;

/// For a line that is clear: whether it still is a voxel to one side, both across and up or down.
pub fn is_wide(from: Vec3, to: Vec3, voxel: f32, obstacles: &Obstacles) -> bool {
    let along = (to - from).normalize_or(Vec3::X);
    let across = along.cross(Vec3::Y).normalize_or(Vec3::X);
    // The ends may lie right beside a surface.
    let inset = along * voxel.min(from.distance(to) / 4.0);
    let has_room = |aside: Vec3| obstacles.is_clear(from + inset + aside * voxel, to - inset + aside * voxel);
    [across, across.cross(along)].into_iter().all(|aside| has_room(aside) || has_room(-aside))
}
