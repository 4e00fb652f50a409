//! Doors, windows and hatches: rectangles that charge for being crossed.

use glam::{Affine3A, Vec2, Vec3};

/// A collider this near to a portal's rectangle is its door.
pub const DOOR_DEPTH: f32 = 0.3;

/// In metres: what a door that seals when it is shut costs when it is half open.
const HALF_OPEN_SEAL: f32 = 10.0;

/// Where a portal is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub center: Vec3,
    /// Unit vectors along its width and its height.
    pub axes: [Vec3; 2],
    pub half_size: Vec2,
}

/// What a portal does to sound at the moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    /// 0 when open, 1 when shut.
    pub shutness: f32,
    pub closed_loss: f32,
    /// The share of the brightness that it takes when shut.
    pub closed_muffling: f32,
    /// What it takes from the player when shut: 0 or less.
    pub closed_volume_db: f32,
    /// The owners of the colliders that are its door, however far that has swung.
    pub colliders: smallvec::SmallVec<[u64; 2]>,
}

/// An open one, as a new portal has it.
impl Default for Door {
    fn default() -> Self {
        let colliders = smallvec::SmallVec::new();
        Self { shutness: 0.0, closed_loss: 10.0, closed_muffling: 0.6, closed_volume_db: -15.0, colliders }
    }
}

impl Door {
    /// In metres. It is infinite only while a door that seals is quite shut.
    pub fn loss(&self) -> f32 {
        if self.closed_loss.is_finite() {
            self.closed_loss * self.shutness
        } else {
            HALF_OPEN_SEAL * self.shutness / (1.0 - self.shutness)
        }
    }
}

impl Frame {
    pub fn normal(&self) -> Vec3 {
        self.axes[0].cross(self.axes[1])
    }

    /// Signed distance from the plane.
    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.center).dot(self.normal())
    }

    /// Along the width and the height, from the middle.
    pub fn local(&self, point: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| (point - self.center).dot(axis)))
    }

    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.at(self.local(point).clamp(-self.half_size, self.half_size))
    }

    pub fn corners(&self) -> [Vec3; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|side| self.at(self.half_size * Vec2::from(side)))
    }

    /// Where the segment passes through the rectangle.
    pub fn crossing(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let point = self.plane_crossing(from, to)?;
        self.local(point).abs().cmple(self.half_size).all().then_some(point)
    }

    /// A point in the plane counts as in front, so that a line of segments through it crosses once.
    pub fn plane_crossing(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let (a, b) = (self.depth(from), self.depth(to));
        ((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b)))
    }

    /// Where a string from `from` to `to` through the rectangle comes to rest.
    pub fn taut_point(&self, from: Vec3, to: Vec3) -> Vec3 {
        let (a, b) = (self.depth(from).abs(), self.depth(to).abs());
        self.nearest(from.lerp(to, if a + b > 0.0 { a / (a + b) } else { 0.5 }))
    }

    /// Whether a face at `point` is the portal's door. The floor, the lintel and the jambs are as near, but face otherwise.
    pub fn has_door_face(&self, point: Vec3, normal: Vec3) -> bool {
        self.nearest(point).distance(point) <= DOOR_DEPTH && normal.dot(self.normal()).abs() > 0.3
    }

    /// From its own space, in which x and y run along its axes from its middle.
    pub fn pose(&self) -> Affine3A {
        Affine3A::from_cols(self.axes[0].into(), self.axes[1].into(), self.normal().into(), self.center.into())
    }

    /// `motion` only turns and moves.
    pub fn moved(&self, motion: &Affine3A) -> Self {
        let axes = self.axes.map(|axis| motion.transform_vector3(axis).normalize_or(axis));
        Self { center: motion.transform_point3(self.center), axes, ..*self }
    }

    /// The point of the plane that is so far along the width and the height from the middle.
    pub fn at(&self, local: Vec2) -> Vec3 {
        self.center + self.axes[0] * local.x + self.axes[1] * local.y
    }
}
