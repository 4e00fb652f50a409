//! Geometry on the floor plan: the XZ plane, in doubles so that levels far from the origin keep exact side tests.

use glam::{DVec2, Vec3};
use smallvec::SmallVec;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// A convex polygon, counter-clockwise on the plan.
pub type Outline = SmallVec<[Vec3; 6]>;

/// Cross products smaller than this (m²) are rounding, not a side.
pub const GRAZE: f64 = 1e-9;

/// Positions are single floats, which cannot tell two rooms apart further out than this (metres).
pub const FARTHEST: f32 = 1e7;

pub fn flat(point: Vec3) -> DVec2 {
    DVec2::new(point.x.into(), point.z.into())
}

pub fn raised(point: DVec2, height: f32) -> Vec3 {
    Vec3::new(point.x as f32, height, point.y as f32)
}

/// How far from `a` (0) to `b` (1) the segment is nearest to `point`.
pub fn nearest_fraction(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    let along = b - a;
    let length_squared = along.length_squared();
    if length_squared > 0.0 { ((point - a).dot(along) / length_squared).clamp(0.0, 1.0) } else { 0.0 }
}

pub fn distance_squared_to_segment(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    a.lerp(b, nearest_fraction(a, b, point)).distance_squared(point)
}

/// Each item with the one after it, the last with the first.
pub fn ring<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    items.iter().copied().zip(items.iter().copied().cycle().skip(1))
}

/// Positive when counter-clockwise.
pub fn signed_area(outline: &[Vec3]) -> f64 {
    let Some(&first) = outline.first() else { return 0.0 };
    ring(outline).map(|(a, b)| (flat(a) - flat(first)).perp_dot(flat(b) - flat(first))).sum::<f64>() / 2.0
}

/// The part of `outline` where `depth` is not negative.
pub fn clip(outline: &[Vec3], depth: impl Fn(DVec2) -> f64) -> Outline {
    let mut kept = Outline::new();
    for (a, b) in ring(outline) {
        let (depth_a, depth_b) = (depth(flat(a)), depth(flat(b)));
        if depth_a >= 0.0 {
            kept.push(a);
        }
        if depth_a * depth_b < 0.0 {
            kept.push(a.as_dvec3().lerp(b.as_dvec3(), depth_a / (depth_a - depth_b)).as_vec3());
        }
    }
    kept
}

/// Finds items by their bounding rectangles.
#[derive(Default)]
pub struct PlanIndex(Option<StaticAABB2DIndex<f32>>);

impl PlanIndex {
    pub fn new<Points: IntoIterator<Item = Vec3>>(items: impl ExactSizeIterator<Item = Points>) -> Self {
        if items.len() == 0 {
            return Self(None);
        }
        let mut builder = StaticAABB2DIndexBuilder::new_with_node_size(items.len(), 8);
        for points in items {
            let (low, high) = bounds(points);
            builder.add(low.x, low.z, high.x, high.z);
        }
        Self(builder.build().ok())
    }

    /// Visits each item whose rectangle comes within `margin` of the one that `a` and `b` span.
    pub fn visit(&self, a: Vec3, b: Vec3, margin: f32, mut visit: impl FnMut(u32)) {
        let (low, high) = (a.min(b) - margin, a.max(b) + margin);
        if let Some(index) = &self.0 {
            index.visit_query(low.x, low.z, high.x, high.z, &mut |item| visit(item as u32));
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |index| size_of_val(index.all_boxes()) + size_of_val(index.all_box_indices()))
    }
}

pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.into_iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)))
}
