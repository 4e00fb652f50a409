//! What stands behind an earshot, in 3D and in 2D: the core's, in the game's world and units.

use std::sync::OnceLock;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use hammerite_core::earshot::{Earshot, Outline, Place};

use crate::support::arguments;
use crate::support::culprit::Culprit;
use crate::support::units::{Point, Units};

pub struct EarshotView {
    earshot: Earshot,
    /// From the level's space to the world's, as it lay when the earshot was asked for.
    pose: Affine3A,
    units: Units,
    /// Each from when a script first reads it.
    places: OnceLock<Vec<Place>>,
    outline: OnceLock<Outline>,
}

impl EarshotView {
    pub fn new(earshot: Earshot, pose: Affine3A, units: Units) -> Self {
        Self { earshot, pose, units, places: OnceLock::new(), outline: OnceLock::new() }
    }

    pub fn strength(&self) -> f32 {
        self.earshot.strength()
    }

    pub fn strength_at(&self, position: impl Point) -> f32 {
        let Some(position) =
            arguments::position(Culprit::Nobody, "the position in get_strength_at()", position.lifted())
        else {
            return 0.0;
        };
        self.earshot.strengths_at(&[self.pose.inverse().transform_point3(self.units.to_metres(position))])[0]
    }

    pub fn points<P: Point>(&self) -> PackedArray<P> {
        self.in_world(self.places().iter().map(|place| place.ear))
    }

    pub fn floor_points<P: Point>(&self) -> PackedArray<P> {
        self.in_world(self.places().iter().map(|place| place.floor))
    }

    pub fn strengths(&self) -> PackedFloat32Array {
        let strengths: Vec<f32> = self.places().iter().map(|place| place.strength).collect();
        strengths.as_slice().into()
    }

    pub fn polygons(&self) -> Array<PackedVector2Array> {
        self.outline().polygons.iter().map(|polygon| self.in_world(polygon.iter().copied())).collect()
    }

    pub fn outlines(&self) -> Array<PackedVector2Array> {
        self.outline().loops.iter().map(|line| self.in_world(line.iter().chain(line.first()).copied())).collect()
    }

    fn places(&self) -> &[Place] {
        self.places.get_or_init(|| self.earshot.places())
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| self.earshot.outline())
    }

    fn in_world<P: Point>(&self, points: impl Iterator<Item = Vec3>) -> PackedArray<P> {
        let points: Vec<P> = points.map(|point| self.units.point(self.pose.transform_point3(point))).collect();
        points.as_slice().into()
    }
}
