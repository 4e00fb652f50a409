//! A bullet in a wall, or a radio's sound in the radio's own box, is heard from the collider's surface.

use glam::Vec3;

use super::{Finder, SKIN};
use crate::route::Hit;

/// Up to this deep, a point belongs to the nearest face.
pub(super) const SHALLOW: f32 = 0.25;
/// Half of the largest prop that a point is found a way out of.
const DEEP: f32 = 3.0;

impl Finder<'_> {
    /// The nearest point outside, if `point` is on or just inside a collider.
    pub(super) fn way_out_of_surface(&mut self, point: Vec3, has_floor: bool) -> Option<Vec3> {
        let depth = |exit: &Hit| (exit.point - point).dot(exit.normal);
        let exits =
            Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter_map(|to| self.exit(point, to, SHALLOW));
        let exit = exits.min_by(|a, b| depth(a).total_cmp(&depth(b)))?;
        // A floor with no underside has no inside either: the point is in the room below.
        let is_under_plane =
            has_floor && exit.normal.y > 0.7 && depth(&exit) > SKIN && self.exit(point, Vec3::NEG_Y, DEEP).is_none();
        (!is_under_plane).then_some(exit.point + exit.normal * SKIN)
    }

    /// A point outside, if `point` is enclosed by one collider. One face alone may be the back of a ceiling.
    pub(super) fn way_out_of_prop(&mut self, point: Vec3) -> Option<Vec3> {
        let directions = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let exits: Vec<Hit> = directions.into_iter().filter_map(|to| self.exit(point, to, DEEP)).collect();
        let encloses = |exit: &&Hit| exits.iter().filter(|other| other.collider == exit.collider).count() > 1;
        // From its top, the prop is in the way of nothing.
        let effort = |exit: &Hit| exit.point.distance(point) - exit.normal.y;
        let best = exits.iter().filter(encloses).min_by(|a, b| effort(a).total_cmp(&effort(b)))?;
        Some(best.point + best.normal * SKIN)
    }

    /// In the very corner of a room, every straight way out runs along a wall.
    pub(super) fn way_out_of_corner(&mut self, point: Vec3) -> Option<Vec3> {
        let diagonals =
            (0..8).map(|bits| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 })).normalize());
        let exits = diagonals.filter_map(|to| Some(self.exit(point, to, SHALLOW)?.point + to * 2.0 * SKIN));
        exits.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Only a ray from outside meets the face that a point is behind. So go out as far as is free, and look back.
    fn exit(&mut self, point: Vec3, direction: Vec3, depth: f32) -> Option<Hit> {
        let (inner, mut outer) = (point - direction * 0.005, point + direction * depth);
        if let Some(other) = self.colliders.cast(inner, outer) {
            outer = other.point.move_towards(inner, 0.002);
        }
        // A ray that starts exactly on a face hits it, with no normal.
        self.colliders.cast(outer, inner).filter(|hit| hit.normal.dot(direction) > 0.0)
    }
}
