//! One shape at its place in the level, and the lines that meet it.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::bounds::{Bounds, Segment};
use super::rod::Rods;
use super::rounding_at;
use super::shape::{Shape, Triangle};

/// A shape at its place in the level.
#[derive(Clone)]
pub struct Collider {
    pub shape: Arc<Shape>,
    pub pose: Affine3A,
    /// The game's number for the object that it belongs to.
    pub owner: u64,
    /// It is in the way of nothing: it belongs to a portal's `door`, which the portal charges for, or it is a 2D ledge.
    pub is_door: bool,
    pub bounds: Bounds,
    to_local: Mat3A,
    pub(super) rods: Rods,
}

/// Where a line passes a face.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// From 0 at the line's start to 1 at its end.
    pub share: f32,
    /// Of length 1, toward the face's outside.
    pub normal: Vec3,
    pub owner: u64,
}

impl Collider {
    /// None for a shape that is empty, has no thickness left after its scale, or has no finite place.
    pub fn new(shape: Arc<Shape>, mut pose: Affine3A, owner: u64) -> Option<Self> {
        if shape.is_cube() {
            // Boxes that are built edge to edge must not leave a crack of rounding. A flat one becomes thin.
            let axes = [pose.x_axis, pose.y_axis, pose.z_axis];
            let [x, y, z] = [0, 1, 2].map(|at| {
                let across = axes[(at + 1) % 3].cross(axes[(at + 2) % 3]).normalize_or_zero();
                axes[at] + axes[at].normalize_or(across) * rounding_at(pose.translation.into())
            });
            pose.matrix3 = Mat3A::from_cols(x, y, z);
        }
        let (bounds, to_local) = (shape.bounds().moved(&pose), pose.matrix3.try_inverse()?);
        let is_valid = bounds.is_in_range() && to_local.is_finite() && !shape.bounds().is_empty();
        is_valid.then(|| Self { rods: Rods::of(&shape, &pose), shape, pose, owner, is_door: false, bounds, to_local })
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        (self.to_local * (Vec3A::from(point) - self.pose.translation)).into()
    }

    /// Visits each face that the line passes, in no order.
    pub fn cast(&self, from: Vec3, to: Vec3, mut visit: impl FnMut(Hit) -> ControlFlow<()>) -> ControlFlow<()> {
        self.cast_at_faces(from, to, |hit, _| visit(hit))
    }

    /// The nearest face that the line passes.
    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.first_hit_where(from, to, |_| true)
    }

    /// The nearest of those that `counts`.
    pub fn first_hit_where(&self, from: Vec3, to: Vec3, counts: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let mut first = None;
        let _ = self.cast(from, to, |hit| keep_nearer(&mut first, hit, &counts));
        first
    }

    /// Visits at least the triangles that touch `bounds`, in the level's space.
    pub fn visit_triangles(&self, bounds: Bounds, mut visit: impl FnMut(Triangle)) {
        let local = self.local_bounds(bounds);
        self.visit_local_triangles(|other| other.touches(local), |triangle| visit(self.place(triangle)));
    }

    /// Visits, in the shape's own space, at least the triangles whose bounds there `is_near` accepts.
    pub fn visit_local_triangles(&self, is_near: impl Fn(Bounds) -> bool, mut visit: impl FnMut(Triangle)) {
        let _ = self.shape.visit_triangles(is_near, |triangle| {
            visit(triangle);
            ControlFlow::Continue(())
        });
    }

    /// From the shape's own space to the level's.
    pub fn place(&self, triangle: Triangle) -> Triangle {
        let [a, b, c] = triangle.map(|corner| self.pose.transform_point3(corner));
        if self.to_local.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    /// False only if it is certain that no part of it lies in `bounds`.
    pub fn may_touch(&self, bounds: Bounds) -> bool {
        let local = self.local_bounds(bounds);
        if !self.bounds.touches(bounds) || !self.shape.bounds().touches(local) {
            return false;
        }
        self.shape.visit_triangles(|other| other.touches(local), |_| ControlFlow::Break(())).is_break()
    }

    /// `cast`, with each triangle in the shape's own space. A cube has none.
    pub(super) fn cast_at_faces(
        &self,
        from: Vec3,
        to: Vec3,
        mut visit: impl FnMut(Hit, Option<Triangle>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let segment = Segment::new(self.local(from).into(), self.to_local * Vec3A::from(to - from));
        self.shape.cast(&segment, |share, normal, face| {
            let normal = self.to_local.mul_transpose_vec3a(normal).normalize_or_zero().into();
            visit(Hit { share, normal, owner: self.owner }, face)
        })
    }

    fn local_bounds(&self, bounds: Bounds) -> Bounds {
        let relative = Bounds { low: bounds.low - self.pose.translation, high: bounds.high - self.pose.translation };
        relative.moved(&Affine3A { matrix3: self.to_local, translation: Vec3A::ZERO })
    }
}

pub(super) fn keep_nearer(first: &mut Option<Hit>, hit: Hit, counts: impl Fn(&Hit) -> bool) -> ControlFlow<()> {
    if first.is_none_or(|first| hit.share < first.share) && counts(&hit) {
        *first = Some(hit);
    }
    ControlFlow::Continue(())
}
