//! Where the open sky begins. An ambience fills all the air under it, and comes indoors by routes from there.

use glam::Vec3;

use crate::geometry::Obstacles;

/// In metres. What is further overhead is no roof.
pub const HIGHEST_ROOF: f32 = 300.0;
/// A crack in a roof is no open sky, so the sky has to be in sight this far aside too, in one of two directions.
const BESIDE: Vec3 = Vec3::new(0.11, 0.0, 0.07);
/// Behind one opening, half of an ambience is left after so many metres.
const HALF_DEPTH: f32 = 1.5;

/// The open sky of a level.
pub trait Sky {
    /// For an ear, which may lie on or in a collider.
    fn is_outdoors(&self, ear: Vec3) -> bool;
    /// For a point in the air.
    fn is_over(&self, point: Vec3) -> bool;
    /// Within `radius` of the ear, such that one is near every way out.
    fn points_outside(&mut self, ear: Vec3, radius: f32) -> Vec<Vec3>;
}

/// The share of an ambience that is left after `length` metres indoors, by a route that has used up `share_of_range`.
pub fn left_indoors(length: f32, share_of_range: f32, openings: f32) -> f32 {
    let half_depth = HALF_DEPTH * openings.sqrt();
    half_depth / (half_depth + length) * (1.0 - share_of_range * share_of_range).max(0.0)
}

/// A portal is a roof, also when it is open: the route through it then says what it takes.
pub fn is_under_open_sky(point: Vec3, obstacles: &Obstacles) -> bool {
    let sees_sky = |from: Vec3| obstacles.is_empty_between(from, from + Vec3::Y * HIGHEST_ROOF);
    sees_sky(point) && (sees_sky(point + BESIDE) || sees_sky(point - BESIDE))
}
