//! Reads a noise area's collision shapes from its node, which is never behind as the physics server can be.

use glam::Vec3;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CircleShape2D, CollisionObject2D, CollisionObject3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, CylinderShape3D, Shape2D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use hammerite_core::extent::AreaShape;
use hammerite_core::geometry::Footprint;

use crate::level::outlines_of;
use crate::support::complain;
use crate::support::convert::{lift_transform, to_core};

/// A 2D shape reaches this many pixels above and below the plane, so that only its outline counts.
pub const HALF_HEIGHT: f32 = 4096.0;

/// Those that are not disabled, each with its transform in the area.
pub fn shapes_of(area: &Gd<Node>) -> Vec<(Transform3D, AreaShape)> {
    godot::classes::match_class! { area.clone(),
        area @ CollisionObject3D => solid_shapes_of(&area),
        area @ CollisionObject2D => flat_shapes_of(&area),
        _ => Vec::new(),
    }
}

fn flat_shapes_of(area: &Gd<CollisionObject2D>) -> Vec<(Transform3D, AreaShape)> {
    let mut shapes = Vec::new();
    let owners = area.clone().get_shape_owners();
    for owner in owners.as_slice().iter().map(|&owner| owner as u32).filter(|&it| !area.is_shape_owner_disabled(it)) {
        let transform = lift_transform(area.shape_owner_get_transform(owner));
        for at in 0..area.shape_owner_get_shape_count(owner) {
            let parts = area.shape_owner_get_shape(owner, at).map(read_flat).unwrap_or_default();
            shapes.extend(parts.into_iter().map(|part| (transform, part)));
        }
    }
    shapes
}

/// Its convex parts.
pub fn read_flat(resource: Gd<Shape2D>) -> Vec<AreaShape> {
    let prism = |outline: Footprint| {
        let corners = outline.into_iter().flat_map(|at| [-HALF_HEIGHT, HALF_HEIGHT].map(|y| Vec3::new(at.x, y, at.y)));
        AreaShape::Hull { points: corners.collect() }
    };
    match resource.try_cast::<CircleShape2D>() {
        Ok(circle) => vec![AreaShape::Cylinder { radius: circle.get_radius(), height: 2.0 * HALF_HEIGHT }],
        Err(other) => outlines_of(other).into_iter().flatten().map(prism).collect(),
    }
}

fn solid_shapes_of(area: &Gd<CollisionObject3D>) -> Vec<(Transform3D, AreaShape)> {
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
pub fn read(resource: Gd<Shape3D>) -> Option<(Vector3, AreaShape)> {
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
