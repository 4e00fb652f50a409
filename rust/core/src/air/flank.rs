//! The search is too coarse to tell which way round a pillar or a crate is the shorter, so the others are tried too.

use glam::Vec3;

use super::legs::Legs;
use super::tighten::{tighten, tolls_by};
use super::width::is_wide;
use super::wrap::Bend;
use crate::geometry::length_of;

/// In voxels: a way that strays further than this from the straight line is round nothing narrow.
pub const MAX_OFFSET: f32 = 16.0;
/// How far out a single corner is tried, in multiples of the way's own offset. One corner needs more room than two.
const SPREADS: [f32; 2] = [0.6, 1.5];

/// `way` is tight. Returns it, or a shorter one that passes the same doors on another side of the straight line.
pub fn best_side(mut way: Vec<Vec3>, legs: &mut Legs) -> Vec<Vec3> {
    let (from, to) = (way[0], way[way.len() - 1]);
    let along = (to - from).normalize_or_zero();
    let offset_of = |point: Vec3| (point - from).reject_from_normalized(along);
    let farthest = way.iter().copied().max_by(|a, b| offset_of(*a).length().total_cmp(&offset_of(*b).length()));
    let Some(apex) = farthest.filter(|&apex| offset_of(apex).length() < MAX_OFFSET * legs.voxel()) else { return way };
    if length_of(&way) - from.distance(to) < legs.voxel() / 10.0 {
        return way;
    }
    let offset = offset_of(apex);
    let tolls = legs.tolls_along(way.iter().copied());
    for side in [-offset, along.cross(offset), -along.cross(offset)] {
        let is_open = |&corner: &Vec3| {
            tolls_by(from, &[Bend::free(corner)], to, legs) == Some(tolls)
                && [from, to].iter().all(|&end| is_wide(end, corner, legs.voxel(), legs.obstacles))
        };
        let corner = SPREADS.map(|spread| apex - offset + side * spread).into_iter().find(is_open);
        let other = corner.and_then(|corner| {
            tighten(&[from, corner, to], &[0, legs.tolls_of_clear(from, corner), tolls], length_of(&way), legs)
        });
        if let Some(other) = other.filter(|other| length_of(other) < length_of(&way)) {
            way = other;
        }
    }
    way
}
