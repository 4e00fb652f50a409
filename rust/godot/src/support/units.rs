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
    pub per_metre: f32,
}

impl Units {
    pub const METRES: Self = Self { dimension: Dimension::Solid, per_metre: 1.0 };

    pub fn pixels(per_metre: f32) -> Self {
        Self { dimension: Dimension::Flat, per_metre }
    }

    /// Those of a new manager.
    pub fn default_in(dimension: Dimension) -> Self {
        match dimension {
            Dimension::Solid => Self::METRES,
            Dimension::Flat => Self::pixels(PIXELS_PER_METER),
        }
    }

    pub fn to_metres(self, lifted: Vec3) -> Vec3 {
        lifted / self.per_metre
    }

    pub fn read(self, point: impl Point) -> Vec3 {
        self.to_metres(to_core(point.lifted()))
    }

    pub fn point<P: Point>(self, in_metres: Vec3) -> P {
        P::of(in_metres * self.per_metre)
    }

    pub fn points<P: Point>(self, in_metres: &[Vec3]) -> PackedArray<P> {
        in_metres.iter().map(|&point| self.point(point)).collect()
    }

    /// Takes a lifted pose to metres.
    pub fn scale(self) -> Affine3A {
        Affine3A::from_scale(self.to_metres(Vec3::ONE))
    }
}
