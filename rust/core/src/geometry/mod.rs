//! The level's colliders and portals as exact shapes, and the lines that they leave open.

mod bars;
mod bounds;
mod bounds_tree;
mod collider;
mod colliders;
mod doorway;
mod edits;
mod groups;
mod height_map;
mod inside;
mod line;
mod obstacles;
mod outside;
mod portal;
mod request;
mod rod;
mod shape;
mod walls;

pub use bounds::Bounds;
pub use bounds_tree::BoundsTree;
pub use collider::{Collider, Hit};
pub use colliders::Colliders;
pub use doorway::reach_of;
pub use groups::ColliderId;
pub use line::{Line, Waypoint};
pub use obstacles::{Crossing, Obstacles};
pub use outside::{Side, open_point, sides_of};
pub use portal::{DOOR_DEPTH, Door, Frame};
pub use request::{Ear, Request};
pub use shape::{CUBE_CORNERS, Footprint, Shape, Triangle, face_over};
pub use walls::{Wall, walls_between};

/// A floor is looked for this far under a point.
pub const MAX_FLOOR_DEPTH: f32 = 200.0;

/// Of the line that runs through the points in turn.
pub fn length_of(points: &[glam::Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// For a hash, a key or an order.
pub fn bits_of(point: glam::Vec3) -> [u32; 3] {
    point.to_array().map(f32::to_bits)
}

/// The distance to keep from a surface near `point`, so that rounding cannot put the point on its other side.
pub fn rounding_at(point: glam::Vec3) -> f32 {
    1e-4 + 4.0 * f32::EPSILON * point.abs().max_element()
}

/// The squares of a grid on the plan, from `first` to `last`.
pub fn squares_between(first: glam::IVec2, last: glam::IVec2) -> impl Iterator<Item = glam::IVec2> {
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| glam::IVec2::new(x, z)))
}
