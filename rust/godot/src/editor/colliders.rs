//! Brings the physics server up to date with the edited scene.
//!
//! The editor never steps it. Until a step, an animatable body stays where it first stood, and Godot Physics does not
//! see a shape that was moved, added or switched on.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{PhysicsServer3D, StaticBody3D};
use godot::prelude::*;

pub fn settle<'a>(bodies: impl Iterator<Item = &'a Gd<StaticBody3D>>) {
    let mut server = PhysicsServer3D::singleton();
    for body in bodies.filter(|body| !body.get_global_basis().determinant().is_zero_approx()) {
        let rid = body.get_rid();
        let mode = server.body_get_mode(rid);
        // Placing a static body takes effect at once, for its shapes too.
        server.body_set_mode(rid, BodyMode::STATIC);
        server.body_set_state(rid, BodyState::TRANSFORM, &body.get_global_transform().to_variant());
        server.body_set_mode(rid, mode);
    }
}
