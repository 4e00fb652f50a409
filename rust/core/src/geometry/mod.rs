//! The level's colliders and portals as exact shapes, and the lines that they leave open.

mod bounds;
mod colliders;
mod doorway;
mod obstacles;
mod outside;
mod portal;
mod shape;
mod walls;

pub use bounds::Bounds;
pub use colliders::{Collider, ColliderId, Colliders, Hit};
pub use doorway::reach_of;
pub use obstacles::{Crossing, Obstacles};
pub use outside::points_outside;
pub use portal::{DOOR_DEPTH, Door, Frame};
pub use shape::{CUBE_CORNERS, Shape, Triangle};
pub use walls::{Wall, walls_between};

/// A floor is looked for this far under a point.
pub const MAX_FLOOR_DEPTH: f32 = 200.0;

/// Of the line that runs through the points in turn.
pub fn length_of(points: &[glam::Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// The distance to keep from a surface near `point`, so that rounding cannot put the point on its other side.
pub fn rounding_at(point: glam::Vec3) -> f32 {
    1e-4 + 4.0 * f32::EPSILON * point.abs().max_element()
}
