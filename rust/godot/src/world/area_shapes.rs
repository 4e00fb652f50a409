//! Reads a noise area's collision shapes from its node, which is never behind as the physics server can be.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, ConcavePolygonShape3D, ConvexPolygonShape3D, CylinderShape3D,
    Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use hammerite_core::hearing::AreaShape;

use crate::support::complain;
use crate::support::convert::to_core;

/// Those that are not disabled, each with its transform in the area.
pub fn shapes_of(area: &Gd<CollisionObject3D>) -> Vec<(Transform3D, AreaShape)> {
    let mut shapes = Vec::new();
    for &owner in area.clone().get_shape_owners().as_slice() {
        let owner = owner as u32;
        if area.is_shape_owner_disabled(owner) {
            continue;
        }
        let transform = area.shape_owner_get_transform(owner);
        let resources =
            (0..area.shape_owner_get_shape_count(owner)).filter_map(|at| area.shape_owner_get_shape(owner, at));
        for resource in resources {
            match read(resource.clone()) {
                Some((offset, shape)) => shapes.push((transform.translated_local(offset), shape)),
                None => complain::warning(format!(
                    "the noise area {} has a {}, which holds no space and is left out. Use a box or a convex shape.",
                    area.get_name(),
                    resource.get_class()
                )),
            }
        }
    }
    shapes
}

/// With the offset of its origin.
fn read(resource: Gd<Shape3D>) -> Option<(Vector3, AreaShape)> {
    let points = |points: PackedVector3Array| points.as_slice().iter().copied().map(to_core).collect();
    let shape = godot::classes::match_class! { resource,
        it @ BoxShape3D => AreaShape::Box { size: to_core(it.get_size()) },
        it @ SphereShape3D => AreaShape::Ball { radius: it.get_radius() },
        it @ CylinderShape3D => AreaShape::Cylinder { radius: it.get_radius(), height: it.get_height() },
        it @ CapsuleShape3D => AreaShape::Capsule { radius: it.get_radius(), height: it.get_height() },
        it @ ConvexPolygonShape3D => AreaShape::Hull { points: points(it.get_points()) },
        it @ ConcavePolygonShape3D => AreaShape::Surface { corners: points(it.get_faces()) },
        it @ WorldBoundaryShape3D => {
            let Plane { normal, d } = it.get_plane();
            return Some((normal * d / normal.length_squared(), AreaShape::HalfSpace { normal: to_core(normal) }));
        },
        _ => return None,
    };
    Some((Vector3::ZERO, shape))
}
