//! How much room a node takes, by its collision shapes or by what is seen of it. 2D nodes are lifted, and in pixels.

use glam::{Affine3A, Mat3A, Vec2, Vec3};
use godot::classes::{
    AnimatedSprite2D, CollisionPolygon2D, CollisionShape2D, CollisionShape3D, GeometryInstance3D, Polygon2D, Sprite2D,
};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use hammerite_core::route::Frame;

use super::nodes::{family_of, pose_of};
use crate::level::doorway_of_scene;
use crate::support::convert::{lift, to_affine, to_core};
use crate::support::space::Dimension;
use crate::support::units::Units;
use crate::world::registry;

/// The rectangle that a door's leaves fill as they stand. In 2D its height means nothing.
pub fn leaf_of(door: &Gd<Node>) -> Option<Frame> {
    let of_map = registry::map_of(door).and_then(|map| map.with(|map| map.host.units));
    let units = of_map.unwrap_or(Units::default_in(Dimension::of(door)));
    doorway_of_scene(&family_of(door), units.metres_per_unit()).or_else(|| box_round(door))
}

/// For a door that has no body with the form of a leaf: the two longer sides of the box round it.
fn box_round(door: &Gd<Node>) -> Option<Frame> {
    let mut pose = to_affine(pose_of(door)?);
    let axes = [pose.x_axis, pose.y_axis, pose.z_axis].map(|axis| axis.normalize_or_zero());
    pose.matrix3 = Mat3A::from_cols(axes[0], axes[1], axes[2]);
    let (to_door, parts) = (pose.inverse(), family_of(door));
    let measure = |bounds_of: fn(&Gd<Node>) -> Option<Bounds>| {
        parts.iter().filter_map(|part| placed(bounds_of(part)?, part, to_door)).reduce(Bounds::union)
    };
    let bounds = measure(solid_bounds).or_else(|| measure(seen_bounds))?;
    let half = bounds.half_size();
    let [across, up] = if Dimension::of(door) == Dimension::Flat {
        [if half.x >= half.z { 0 } else { 2 }, 1]
    } else {
        let [a, b] = [1, 2].map(|step| (half.min_position() + step) % 3);
        if axes[a].y.abs() > axes[b].y.abs() { [b, a] } else { [a, b] }
    };
    let center = pose.transform_point3(bounds.center().into());
    let frame =
        Frame { center, axes: [axes[across].into(), axes[up].into()], half_size: Vec2::new(half[across], half[up]) };
    (center.is_finite() && frame.half_size.x > 0.0).then_some(frame)
}

/// What the node itself draws, in its world.
pub fn seen_in_world(node: &Gd<Node>) -> Option<Bounds> {
    placed(seen_bounds(node)?, node, Affine3A::IDENTITY)
}

/// Of a body's or an area's own collision shapes, in its world.
pub fn shapes_in_world(node: &Gd<Node>) -> Option<Bounds> {
    let in_world = |shape: Gd<Node>| placed(shape_bounds(&shape)?, &shape, Affine3A::IDENTITY);
    node.get_children().iter_shared().filter_map(in_world).reduce(Bounds::union)
}

fn placed(bounds: Bounds, node: &Gd<Node>, from_world: Affine3A) -> Option<Bounds> {
    Some(bounds.moved(&(from_world * to_affine(pose_of(node)?))))
}

/// The shapes of an area, such as the one in which a door can be used, are not solid.
fn solid_bounds(node: &Gd<Node>) -> Option<Bounds> {
    node.get_parent().filter(|body| body.is_class("PhysicsBody3D") || body.is_class("PhysicsBody2D"))?;
    shape_bounds(node)
}

fn shape_bounds(node: &Gd<Node>) -> Option<Bounds> {
    godot::classes::match_class! { node.clone(),
        shape @ CollisionShape3D => Some(of_box(shape.get_shape()?.get_debug_mesh()?.get_aabb())),
        shape @ CollisionShape2D => Some(of_rect(shape.get_shape()?.get_rect())),
        shape @ CollisionPolygon2D => of_points(&shape.get_polygon()),
        _ => None,
    }
}

fn seen_bounds(node: &Gd<Node>) -> Option<Bounds> {
    godot::classes::match_class! { node.clone(),
        geometry @ GeometryInstance3D => Some(geometry.get_aabb()).filter(|aabb| aabb.has_surface()).map(of_box),
        sprite @ Sprite2D => sprite.get_texture().map(|_| of_rect(sprite.get_rect())),
        sprite @ AnimatedSprite2D => {
            let (frames, animation) = (sprite.get_sprite_frames()?, sprite.get_animation());
            let has_frame = frames.has_animation(&animation) && frames.get_frame_count(&animation) > 0;
            let size = has_frame.then(|| frames.get_frame_texture(&animation, 0))??.get_size();
            let corner = if sprite.is_centered() { sprite.get_offset() - size / 2.0 } else { sprite.get_offset() };
            Some(of_rect(Rect2::new(corner, size)))
        },
        polygon @ Polygon2D => of_points(&polygon.get_polygon()),
        _ => None,
    }
}

fn of_box(aabb: Aabb) -> Bounds {
    Bounds::of([aabb.position, aabb.end()].map(to_core))
}

fn of_rect(rect: Rect2) -> Bounds {
    Bounds::of([rect.position, rect.end()].map(lifted))
}

fn of_points(points: &PackedVector2Array) -> Option<Bounds> {
    (!points.is_empty()).then(|| Bounds::of(points.as_slice().iter().copied().map(lifted)))
}

fn lifted(point: Vector2) -> Vec3 {
    to_core(lift(point))
}
