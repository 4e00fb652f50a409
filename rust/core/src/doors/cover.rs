//! How far a door is open: the share of its doorway that its pieces no longer cover.
//!
//! All is in the doorway's space, in which x runs across it and y up from its middle. The unit does not matter.

use glam::{IVec3, Mat3, Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::details::intersection_test_aabb_triangle;

use crate::geometry::{Bounds, CUBE_CORNERS, Collider};

/// A piece is in the doorway up to this share of its half width in front of it or behind it.
const DEPTH: f32 = 0.7;
/// The middle of a doorway is this share of its width and height. No frame reaches into that.
const MIDDLE: f32 = 0.55;
/// A hinge lies within this share of the doorway's width from a corner, an edge or the middle of its leaf.
const HINGE_OFFSET: f32 = 0.25;
/// Less than this share of a door's travel is rounding.
const ROUNDING: f32 = 0.001;

/// The box round a shape, as it stands.
#[derive(Clone, Copy)]
pub struct Placed {
    center: Vec3,
    /// Its own axes, each of length 1.
    turn: Mat3,
    half_size: Vec3,
}

/// A shape that is in the doorway while the door is shut.
#[derive(Clone, Copy)]
pub struct Piece {
    shut: Placed,
    /// One that only lies at the rim may be the frame, so it counts only once it has moved.
    pub is_in_middle: bool,
}

/// The part of the doorway's plane that a piece is worth, and how much of the sound it holds back there.
#[derive(Clone, Copy)]
struct Patch {
    low: Vec2,
    high: Vec2,
    density: f32,
}

impl Placed {
    pub fn of(collider: &Collider) -> Self {
        let (local, axes) = (collider.shape.bounds(), [0, 1, 2].map(|at| Vec3::from(collider.pose.matrix3.col(at))));
        Self {
            center: collider.pose.transform_point3(local.center().into()),
            turn: Mat3::from_cols(axes[0].normalize(), axes[1].normalize(), axes[2].normalize()),
            half_size: Vec3::from(axes.map(Vec3::length)) * Vec3::from(local.half_size()),
        }
    }

    /// `at` runs from -1 to 1 along each of its axes.
    fn point(&self, at: Vec3) -> Vec3 {
        self.center + self.turn * (at * self.half_size)
    }

    fn patch(&self, density: f32) -> Patch {
        let Bounds { low, high } = Bounds::of(CUBE_CORNERS.map(|corner| self.point(corner)));
        Patch { low: low.truncate(), high: high.truncate(), density }
    }
}

impl Piece {
    /// None for a shape that is not in the doorway.
    pub fn new(shut: &Collider, half_size: Vec2) -> Option<Self> {
        let within = |share: f32| {
            let corner = (half_size * share).extend(half_size.x * DEPTH);
            Bounds::of([-corner, corner])
        };
        let middle = within(MIDDLE);
        // The box round a frame that is one mesh takes in the opening too.
        let mut is_in_middle = shut.shape.is_solid() && shut.bounds.touches(middle);
        shut.visit_triangles(middle, |[a, b, c]| {
            let (middle, face) =
                (Aabb::new(middle.low.into(), middle.high.into()), parry3d::shape::Triangle::new(a, b, c));
            is_in_middle = is_in_middle || intersection_test_aabb_triangle(&middle, &face);
        });
        shut.bounds.touches(within(1.0)).then(|| Self { shut: Placed::of(shut), is_in_middle })
    }

    /// Where it would be if it had not swung, and less dense by how far it has swung or left the plane.
    fn patch(&self, now: &Placed, width: f32, open_angle: f32) -> Patch {
        let turn = now.turn * self.shut.turn.inverse();
        let sine =
            Vec3::new(turn.y_axis.z - turn.z_axis.y, turn.z_axis.x - turn.x_axis.z, turn.x_axis.y - turn.y_axis.x);
        let angle = sine.length().atan2(turn.x_axis.x + turn.y_axis.y + turn.z_axis.z - 1.0);
        // The point that has moved least is at the hinge. What that has moved is a slide.
        let points = (0..27).map(|at| (IVec3::new(at % 3, at / 3 % 3, at / 9) - 1).as_vec3());
        let moves = points.map(|at| (at, now.point(at) - self.shut.point(at)));
        let (hinge, moved) = moves.min_by(|a, b| a.1.length().total_cmp(&b.1.length())).unwrap_or_default();
        let slide = moved.move_towards(Vec3::ZERO, angle * HINGE_OFFSET * width);
        let center = self.shut.point(hinge) + slide - self.shut.turn * (hinge * now.half_size);
        let density = (1.0 - angle / open_angle).max(0.0) * (1.0 - slide.z.abs() / width).max(0.0);
        Placed { center, turn: self.shut.turn, half_size: now.half_size }.patch(density)
    }
}

/// From 0 for shut to 1 for open. Each piece comes with where it is now, or None if it is gone or switched off. A swing of
/// `open_angle`, in radians, opens a leaf fully.
pub fn openness(pieces: &[(Piece, Option<Placed>)], half_size: Vec2, open_angle: f32) -> f32 {
    let (mut shut, mut now) = (Vec::new(), Vec::new());
    for (piece, placed) in pieces {
        let (before, after) = (piece.shut.patch(1.0), placed.map(|it| piece.patch(&it, 2.0 * half_size.x, open_angle)));
        let is_still = after.is_some_and(|after| {
            let moved = (after.low - before.low).abs().max((after.high - before.high).abs()) / half_size;
            moved.max_element().max(1.0 - after.density) < ROUNDING
        });
        if piece.is_in_middle || !is_still {
            shut.push(before);
            now.extend(after);
        }
    }
    // A portal may be larger than its door.
    let low = shut.iter().fold(Vec2::MAX, |low, patch| low.min(patch.low)).max(-half_size);
    let high = shut.iter().fold(Vec2::MIN, |high, patch| high.max(patch.high)).min(half_size);
    match 1.0 - covered_area(&now, low, high) / covered_area(&shut, low, high) {
        share if share > 1.0 - ROUNDING => 1.0,
        share if share > ROUNDING => share,
        _ => 0.0,
    }
}

/// Within a rectangle. Where patches overlap, the densest counts.
fn covered_area(patches: &[Patch], low: Vec2, high: Vec2) -> f32 {
    let [columns, rows] = [0, 1].map(|axis| {
        let edges = patches.iter().flat_map(|patch| [patch.low[axis], patch.high[axis]]);
        let mut edges: Vec<f32> = edges.map(|edge| edge.max(low[axis]).min(high[axis])).collect();
        edges.sort_by(f32::total_cmp);
        edges.dedup();
        edges
    });
    let mut area = 0.0;
    for (column, row) in columns.windows(2).flat_map(|column| rows.windows(2).map(move |row| (column, row))) {
        let (first, last) = (Vec2::new(column[0], row[0]), Vec2::new(column[1], row[1]));
        let covering = patches.iter().filter(|patch| patch.low.cmple(first).all() && patch.high.cmpge(last).all());
        area += (last - first).element_product() * covering.map(|patch| patch.density).fold(0.0, f32::max);
    }
    area
}
