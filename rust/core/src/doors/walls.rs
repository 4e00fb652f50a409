//! Feels the walls round a place where a leaf might shut.

use glam::{Vec2, Vec3};

use super::slab::{PARALLEL, Slab};
use crate::geometry::{Bounds, Colliders, DOOR_DEPTH, Hit};

/// In metres: the widest gap between a shut leaf and its jamb.
pub const MAX_GAP: f32 = 0.3;
/// Beside a leaf, the wall is felt for in steps of this length.
const STEP: f32 = 0.06;
/// A wall that is further from the leaf's plane than this is not the one that it is set in.
const DEPTH: f32 = DOOR_DEPTH + 0.05;
/// The thickest wall that is measured, and how far beside the leaf that is done, past its frame.
const MAX_THICKNESS: f32 = 1.4;
const PAST_THE_FRAME: f32 = 0.35;

pub struct Walls<'a> {
    pub colliders: &'a Colliders,
    /// Whether the colliders of an owner count. Leaves do not.
    pub counts: &'a dyn Fn(u64) -> bool,
}

/// The wall beside one edge of a leaf.
#[derive(Clone, Copy)]
pub struct Jamb {
    /// Or how far the two overlap.
    pub gap: f32,
    pub owner: u64,
    /// It turns a face squarely to the leaf's edge.
    pub is_square: bool,
}

impl Walls<'_> {
    /// Whether most of the slab has no wall right in front of it or behind it. Furniture may stand there.
    pub fn leave_open(&self, slab: &Slab) -> bool {
        let points = [(0.0, 0.1), (-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(Vec2::from).into_iter();
        points.filter(|&at| self.behind(slab, at * slab.frame.half_size).is_some()).nth(2).is_none()
    }

    /// The wall within `reach` of most of one side. `side` is a step along one of the slab's axes.
    pub fn jamb(&self, slab: &Slab, side: Vec2, reach: f32) -> Option<Jamb> {
        let starts = [0.0, 0.6, -0.6].map(|along| side.perp() * along * slab.frame.half_size);
        let mut jambs = starts.into_iter().filter_map(|start| self.jamb_from(slab, start, side, reach));
        let [first, second] = [jambs.next()?, jambs.next()?];
        Some(if first.gap < second.gap { second } else { first })
    }

    /// Whether both jambs go on well above the slab.
    pub fn rise_over(&self, slab: &Slab) -> bool {
        let above = Vec2::Y * (slab.frame.half_size.y + 2.0 * MAX_GAP);
        [Vec2::X, Vec2::NEG_X].into_iter().all(|side| self.jamb_from(slab, above, side, MAX_GAP).is_some())
    }

    /// Whether a wall runs on in the slab's plane, beyond one side.
    pub fn run_on(&self, slab: &Slab, side: Vec2) -> bool {
        self.thickness_beside(slab, side, PAST_THE_FRAME).is_some()
    }

    /// Whether the slab is let into a wall rather than a part of one: it has a lintel, or is thinner than a jamb.
    pub fn frame(&self, slab: &Slab) -> bool {
        let is_thicker = |side: Vec2, beyond: f32, times: f32| {
            self.thickness_beside(slab, side, beyond).is_some_and(|thickness| thickness > slab.thickness * times)
        };
        is_thicker(Vec2::Y, 2.0 * STEP, 0.9)
            || [Vec2::X, Vec2::NEG_X].into_iter().any(|it| is_thicker(it, PAST_THE_FRAME, 1.3))
    }

    /// The directions of the faces round a point that run along `axis`, one for each set that is at right angles.
    pub fn normals_round(&self, point: Vec3, axis: Vec3) -> Vec<Vec3> {
        let (near, mut faces) = (Bounds::around(point, MAX_GAP + STEP), Vec::new());
        self.colliders.visit(
            |bounds| bounds.touches(near),
            |collider| {
                collider.visit_triangles(near, |[a, b, c]| {
                    if (self.counts)(collider.owner) && Bounds::of([a, b, c]).touches(near) {
                        faces.push((b - a).cross(c - a));
                    }
                });
            },
        );
        faces.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let mut normals = Vec::<Vec3>::new();
        for normal in faces.into_iter().filter_map(Vec3::try_normalize).filter(|it| it.dot(axis).abs() < 0.05) {
            if normals.len() < 3 && !normals.iter().any(|&other| are_square(other, normal)) {
                normals.push(normal.reject_from(axis).normalize());
            }
        }
        normals
    }

    /// How far the ray runs to the front of a wall. None if it meets none within `reach`, or starts in one.
    pub fn room_along(&self, from: Vec3, along: Vec3, reach: f32) -> Option<(f32, Hit)> {
        let hit = self.first_hit(from, from + along * reach)?;
        (hit.share > 0.0 && hit.normal.dot(along) < 0.0).then_some((hit.share * reach, hit))
    }

    /// `start` is on the slab's middle line, so that a wall which the slab overlaps is met from the open.
    fn jamb_from(&self, slab: &Slab, start: Vec2, side: Vec2, reach: f32) -> Option<Jamb> {
        let (frame, to_rim) = (&slab.frame, side.abs().dot(slab.frame.half_size));
        let along = frame.axes[0] * side.x + frame.axes[1] * side.y;
        if let Some((room, hit)) = self.room_along(frame.at(start), along, to_rim + reach) {
            let is_square = hit.normal.dot(along).abs() > PARALLEL;
            return Some(Jamb { gap: (room - to_rim).abs(), owner: hit.owner, is_square });
        }
        // A wall with no thickness, or one that the leaf hangs in front of, is met only from its face.
        let mut gaps = (0..).map(|step| step as f32 * STEP).take_while(|&gap| gap <= reach);
        gaps.find_map(|gap| {
            let hit = self.behind(slab, start + side * (to_rim + gap + STEP / 4.0))?;
            Some(Jamb { gap, owner: hit.owner, is_square: false })
        })
    }

    /// A wall that is in front of a point of the slab's plane, or behind it.
    fn behind(&self, slab: &Slab, at: Vec2) -> Option<Hit> {
        let (point, depth) = (slab.frame.at(at), slab.frame.normal() * DEPTH);
        self.first_hit(point - depth, point + depth)
    }

    /// None if there is no wall there, or it is too thick to be measured.
    fn thickness_beside(&self, slab: &Slab, side: Vec2, beyond: f32) -> Option<f32> {
        let (point, normal) = (slab.frame.at(side * (slab.frame.half_size + beyond)), slab.frame.normal());
        let room = |toward: Vec3| self.room_along(point - toward * MAX_THICKNESS / 2.0, toward, MAX_THICKNESS);
        Some(MAX_THICKNESS - room(normal)?.0 - room(-normal)?.0)
    }

    fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.colliders.first_hit_where(from, to, |hit| (self.counts)(hit.owner))
    }
}

/// Whether two directions are parallel or at right angles.
pub fn are_square(a: Vec3, b: Vec3) -> bool {
    a.dot(b).abs() > PARALLEL || a.cross(b).length() > PARALLEL
}
