//! A shape that only the physics server knows of, as a source. Only a ray can tell that it is still there and enabled.

use std::hash::BuildHasher;

use glam::Affine3A;
use godot::classes::{PhysicsServer2D, PhysicsServer3D, physics_server_2d, physics_server_3d};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;

use super::flat_shapes;
use super::rays::ShapeOnServer;
use super::shapes::{self, ShapeCopy};
use super::source::{Contents, Context, Glance, Look, Part, PieceKey, Source};
use crate::support::convert::lift_transform;
use crate::support::space::Dimension;

/// Of the ray and the questions to the server, in glances at a plain body.
const COST: usize = 8;
/// A shape's data is compared once in as many glances as it has so many points or heights.
const NUMBERS_PER_GLANCE: usize = 1000;

pub struct ServerShape {
    place: ShapeOnServer,
    /// A short line that hits it, in the world.
    line: [Vector3; 2],
    pose: Transform3D,
    /// The server's number for the shape, and the hash of its data.
    form: (Rid, u32),
    glances_until_hash: usize,
}

impl ServerShape {
    pub fn new(place: ShapeOnServer, line: [Vector3; 2]) -> Self {
        Self { place, line, pose: Transform3D::IDENTITY, form: (Rid::Invalid, 0), glances_until_hash: 0 }
    }

    /// With its pose in the world.
    fn shape(&self, dimension: Dimension) -> Option<(Rid, Transform3D)> {
        let ShapeOnServer { body, index } = self.place;
        Some(if dimension == Dimension::Solid {
            let server = PhysicsServer3D::singleton();
            let pose: Transform3D =
                server.body_get_state(body, physics_server_3d::BodyState::TRANSFORM).try_to().ok()?;
            (server.body_get_shape(body, index), pose * server.body_get_shape_transform(body, index))
        } else {
            let server = PhysicsServer2D::singleton();
            let pose: Transform2D =
                server.body_get_state(body, physics_server_2d::BodyState::TRANSFORM).try_to().ok()?;
            (server.body_get_shape(body, index), lift_transform(pose * server.body_get_shape_transform(body, index)))
        })
    }
}

impl Source for ServerShape {
    fn pose(&self) -> Option<Transform3D> {
        Some(self.pose)
    }

    fn glance(&mut self, context: &mut Context) -> Option<Glance> {
        let mut glance = Glance { pose: self.pose, ..Glance::default() };
        if !context.rays.are_available() {
            return Some(glance);
        }
        let mut ray = context.rays.start(self.line);
        std::iter::from_fn(|| context.rays.next_hit(&mut ray)).find(|hit| hit.shape == self.place)?;
        let (shape, pose) = self.shape(context.rays.dimension())?;
        if shape != self.form.0 || self.glances_until_hash == 0 {
            let data = match context.rays.dimension() {
                Dimension::Solid => PhysicsServer3D::singleton().shape_get_data(shape),
                Dimension::Flat => PhysicsServer2D::singleton().shape_get_data(shape),
            };
            let form = (shape, data.hash_u32());
            self.glances_until_hash = size_of_data(&data) / NUMBERS_PER_GLANCE;
            if std::mem::replace(&mut self.form, form) != form {
                glance.news.push(PieceKey::Whole);
            }
        } else {
            self.glances_until_hash -= 1;
        }
        self.pose = pose;
        Some(Glance { pose, cost: COST, ..glance })
    }

    fn look_at(&mut self, _: PieceKey, _: &mut Context) -> Option<Look> {
        Some(Look { fingerprint: FxBuildHasher.hash_one(self.form), cost: 0 })
    }

    fn read(&mut self, _: PieceKey, context: &mut Context) -> Contents {
        let form = match context.rays.dimension() {
            Dimension::Solid => shapes::read_from_server(self.form.0),
            Dimension::Flat => flat_shapes::read_from_server(self.form.0),
        };
        Contents { parts: vec![Part::new(ShapeCopy::of(form), Affine3A::IDENTITY)], ..Contents::default() }
    }
}

/// How many points or heights a mesh or a height map has. 0 for any other shape.
fn size_of_data(data: &Variant) -> usize {
    let Ok(fields) = data.try_to::<VarDictionary>() else { return 0 };
    let faces = fields.get_or_nil("faces").try_to::<PackedVector3Array>().map_or(0, |faces| faces.len());
    faces + fields.get_or_nil("heights").try_to::<PackedFloat32Array>().map_or(0, |heights| heights.len())
}
