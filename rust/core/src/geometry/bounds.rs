//! Boxes along the axes, and the tree that finds things by them.

use std::ops::ControlFlow;

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;

const MAX_LISTED: usize = 256;
/// Positions are single floats, which cannot tell two rooms apart further out than this (metres).
const FARTHEST: f32 = 2e7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN };
    pub const EVERYWHERE: Self = Self { low: Vec3A::splat(-1e30), high: Vec3A::splat(1e30) };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let alone = |point: Vec3| Self { low: point.into(), high: point.into() };
        points.into_iter().map(alone).fold(Self::EMPTY, Self::union)
    }

    pub fn around(point: Vec3, radius: f32) -> Self {
        Self::of([point]).grown(radius)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The part that lies within `other`.
    pub fn cut_to(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Adds to a list of changes. One that has grown too long to be searched becomes one box.
    pub fn add_to(list: &mut Vec<Self>, more: &[Self]) {
        if list.len() + more.len() > MAX_LISTED {
            *list = vec![list.iter().chain(more).copied().fold(Self::EMPTY, Self::union)];
        } else {
            list.extend(more);
        }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn is_empty(self) -> bool {
        self.low.cmpgt(self.high).any()
    }

    /// Whether all of it is finite, and near enough to the origin to be a part of a level.
    pub fn is_in_range(self) -> bool {
        (self.low.abs().cmplt(Vec3A::splat(FARTHEST)) & self.high.abs().cmplt(Vec3A::splat(FARTHEST))).all()
    }

    /// With all that is over and under it.
    pub fn at_any_height(self) -> Self {
        Self { low: self.low.with_y(Self::EVERYWHERE.low.y), high: self.high.with_y(Self::EVERYWHERE.high.y) }
    }

    /// Of three sides that meet at a corner. 0 if it is empty or out of range.
    pub fn area(self) -> f32 {
        let size = self.high - self.low;
        if self.is_in_range() && !self.is_empty() { size.dot(size.yzx()) } else { 0.0 }
    }

    pub fn touches(self, other: Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }

    pub fn contains(self, point: Vec3) -> bool {
        self.touches(Self::of([point]))
    }

    pub fn encloses(self, other: Self) -> bool {
        (self.low.cmple(other.low) & other.high.cmple(self.high)).all()
    }

    pub fn center(self) -> Vec3A {
        self.low.midpoint(self.high)
    }

    pub fn half_size(self) -> Vec3A {
        (self.high - self.low) / 2.0
    }

    /// The bounds of this box after `pose` has moved it.
    pub fn moved(self, pose: &Affine3A) -> Self {
        let (center, half_size) = (pose.transform_point3a(self.center()), abs(pose.matrix3) * self.half_size());
        Self { low: center - half_size, high: center + half_size }
    }

    pub(super) fn to_parry(self) -> Aabb {
        // The tree compares volumes, and a floor's triangle has none.
        let padded = self.grown(0.01);
        Aabb::new(padded.low.into(), padded.high.into())
    }
}

fn abs(matrix: Mat3A) -> Mat3A {
    Mat3A::from_cols(matrix.x_axis.abs(), matrix.y_axis.abs(), matrix.z_axis.abs())
}

/// A straight line between two points, prepared for tests against many boxes.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: Vec3A,
    pub along: Vec3A,
    inverse: Vec3A,
}

impl Segment {
    pub fn new(from: Vec3A, along: Vec3A) -> Self {
        // A finite inverse keeps NaN out of the tests for a line that runs along a box's side.
        Self { from, along, inverse: along.recip().clamp(Vec3A::splat(-1e25), Vec3A::splat(1e25)) }
    }

    /// For each axis, the shares of the segment at which the endless line enters and leaves the box's extent.
    pub fn spans(&self, bounds: Bounds) -> (Vec3A, Vec3A) {
        let (a, b) = ((bounds.low - self.from) * self.inverse, (bounds.high - self.from) * self.inverse);
        (a.min(b), a.max(b))
    }

    #[inline]
    pub fn touches(&self, bounds: Bounds) -> bool {
        let (enter, leave) = self.spans(bounds);
        let (enter, leave) = (enter.max(Vec3A::ZERO), leave.min(Vec3A::ONE));
        // It has to enter on each axis before it leaves on any.
        enter.cmple(leave.min(leave.yzx()).min(leave.zxy())).all()
    }
}

/// Visits each item of `tree` whose bounds `is_near` accepts, until `visit` breaks off.
pub fn visit_tree(
    tree: &Bvh,
    is_near: impl Fn(Bounds) -> bool,
    visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    tree.leaves(|node| is_near(Bounds { low: node.mins().into(), high: node.maxs().into() })).try_for_each(visit)
}
