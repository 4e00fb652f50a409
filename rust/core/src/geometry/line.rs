//! A way as a line of points, before it is charged.

use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub point: Vec3,
    /// A portal that is charged here, whether or not a leg passes through it.
    pub portal: Option<u32>,
    /// The legs from one such point to the next are a link, which leads through anything.
    pub is_link_end: bool,
}

/// From the sound to the ear, both included.
pub type Line = Vec<Waypoint>;

impl Waypoint {
    pub fn plain(point: Vec3) -> Self {
        Self { point, portal: None, is_link_end: false }
    }

    pub fn in_portal(point: Vec3, portal: u32) -> Self {
        Self { portal: Some(portal), ..Self::plain(point) }
    }
}
