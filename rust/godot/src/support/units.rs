//! Between the points that a game gives, in metres or in pixels, and the core's, which are always metres in 3D.

use glam::{Affine3A, Vec3};
use godot::meta::PackedElement;
use godot::prelude::*;

use super::convert::{flatten, lift, to_core, to_godot};
use super::space::Dimension;

/// Of a 2D manager that has not been given another, and of a 2D world that has none.
pub const PIXELS_PER_METER: f32 = 32.0;

/// `Vector3` or `Vector2`.
pub trait Point: Copy + Default + ToGodot + FromGodot + PackedElement {
    const DIMENSION: Dimension;

    /// In 3D, and in the same units.
    fn lifted(self) -> Vector3;

    /// Of a direction, or of a point that is in the game's units already.
    fn of(vector: Vec3) -> Self;
}

impl Point for Vector3 {
    const DIMENSION: Dimension = Dimension::Solid;

    fn lifted(self) -> Vector3 {
        self
    }

    fn of(vector: Vec3) -> Self {
        to_godot(vector)
    }
}

impl Point for Vector2 {
    const DIMENSION: Dimension = Dimension::Flat;

    fn lifted(self) -> Vector3 {
        lift(self)
    }

    fn of(vector: Vec3) -> Self {
        flatten(vector)
    }
}

/// What a map's positions are measured in.
#[derive(Clone, Copy, PartialEq)]
pub struct Units {
    pub dimension: Dimension,
    /// In 2D, across the screen.
    pub per_metre: f32,
    /// A pixel down the screen counts as so many across it.
    pub vertical_scale: f32,
}

impl Units {
    pub const METRES: Self = Self { dimension: Dimension::Solid, per_metre: 1.0, vertical_scale: 1.0 };

    pub fn pixels(per_metre: f32) -> Self {
        Self { dimension: Dimension::Flat, per_metre, vertical_scale: 1.0 }
    }

    /// Those of a new manager.
    pub fn default_in(dimension: Dimension) -> Self {
        match dimension {
            Dimension::Solid => Self::METRES,
            Dimension::Flat => Self::pixels(PIXELS_PER_METER),
        }
    }

    pub fn to_metres(self, lifted: Vec3) -> Vec3 {
        lifted / self.per_metre_by_axis()
    }

    pub fn read(self, point: impl Point) -> Vec3 {
        self.to_metres(to_core(point.lifted()))
    }

    pub fn point<P: Point>(self, in_metres: Vec3) -> P {
        P::of(in_metres * self.per_metre_by_axis())
    }

    /// A unit vector, as it points in the game's world.
    pub fn direction<P: Point>(self, of_level: Vec3) -> P {
        P::of(if self.vertical_scale == 1.0 {
            of_level
        } else {
            (of_level * self.per_metre_by_axis()).normalize_or_zero()
        })
    }

    /// How many of the game's units make a metre along a line of the level.
    pub fn per_metre_along(self, line: Vec3) -> f32 {
        self.per_metre * (line.normalize_or(Vec3::X) / Vec3::ONE.with_z(self.vertical_scale)).length()
    }

    /// For the poses of nodes. A lifted 2D pose has its heights in metres already.
    pub fn metres_per_unit(self) -> Vec3 {
        self.per_metre_by_axis().recip().with_y(1.0)
    }

    pub fn per_metre_by_axis(self) -> Vec3 {
        Vec3::splat(self.per_metre).with_z(self.per_metre / self.vertical_scale)
    }

    pub fn points<P: Point>(self, in_metres: &[Vec3]) -> PackedArray<P> {
        in_metres.iter().map(|&point| self.point(point)).collect()
    }

    /// Takes a lifted pose to metres.
    pub fn scale(self) -> Affine3A {
        Affine3A::from_scale(self.to_metres(Vec3::ONE))
    }
}
