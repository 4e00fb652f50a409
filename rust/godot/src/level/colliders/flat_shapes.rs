//! Reads Godot's 2D collision shapes as outlines, in pixels.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2};
use godot::classes::physics_server_2d::ShapeType;
use godot::classes::{
    CapsuleShape2D, CircleShape2D, ConcavePolygonShape2D, ConvexPolygonShape2D, Geometry2D, PhysicsServer2D,
    RectangleShape2D, SegmentShape2D, Shape2D, WorldBoundaryShape2D,
};
use godot::prelude::*;
use hammerite_core::geometry::{Footprint, Shape};

use super::form::Form;

/// A round shape has this many sides. Each is a corner that sound has to be followed round.
const ROUND_SIDES: u16 = 16;
/// Half the thickness that a line is given.
const HALF_LINE: f32 = 0.05;
/// A world boundary is copied as a slab of this half width and this depth, behind its line.
const BOUNDARY: Vec2 = Vec2::new(100_000.0, 1000.0);

/// None for a kind of shape that blocks nothing.
pub fn read(resource: Gd<Shape2D>) -> Option<Form> {
    Some(Form::new(Shape::prisms(outlines_of(resource)?), Affine3A::IDENTITY))
}

/// The same, for a shape that has no resource.
pub fn read_from_server(shape: Rid) -> Option<Form> {
    let server = PhysicsServer2D::singleton();
    let data = server.shape_get_data(shape);
    let outlines = match server.shape_get_type(shape) {
        ShapeType::RECTANGLE => vec![rectangle(data.try_to().ok()?)],
        ShapeType::CIRCLE => vec![capsule(data.try_to().ok()?, 0.0)],
        ShapeType::CAPSULE => {
            data.try_to().map(|Vector2 { x: height, y: radius }| vec![capsule(radius, height)]).ok()?
        }
        ShapeType::CONVEX_POLYGON => vec![hull(&data.try_to().ok()?)],
        ShapeType::SEGMENT => data.try_to().map(|Rect2 { position: a, size: b }| vec![line([a, b])]).ok()?,
        ShapeType::CONCAVE_POLYGON => lines(&data.try_to().ok()?),
        ShapeType::WORLD_BOUNDARY => {
            let fields: VarArray = data.try_to().ok()?;
            vec![boundary(fields.get(0)?.try_to().ok()?, fields.get(1)?.try_to().ok()?)?]
        }
        _ => return None,
    };
    Some(Form::new(Shape::prisms(outlines), Affine3A::IDENTITY))
}

/// The convex parts of a shape.
pub fn outlines_of(resource: Gd<Shape2D>) -> Option<Vec<Footprint>> {
    let footprints = godot::classes::match_class! { resource,
        square @ RectangleShape2D => vec![rectangle(square.get_size() / 2.0)],
        circle @ CircleShape2D => vec![capsule(circle.get_radius(), 0.0)],
        pill @ CapsuleShape2D => vec![capsule(pill.get_radius(), pill.get_height())],
        convex @ ConvexPolygonShape2D => vec![hull(&convex.get_points())],
        segment @ SegmentShape2D => vec![line([segment.get_a(), segment.get_b()])],
        concave @ ConcavePolygonShape2D => lines(&concave.get_segments()),
        edge @ WorldBoundaryShape2D => vec![boundary(edge.get_normal(), edge.get_distance())?],
        _ => return None,
    };
    Some(footprints)
}

pub fn rectangle_between(low: Vec2, high: Vec2) -> Footprint {
    vec![low, low.with_x(high.x), high, low.with_y(high.y)]
}

pub fn point(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

fn hull(points: &PackedVector2Array) -> Footprint {
    if points.len() < 3 || !points.as_slice().iter().all(|corner| corner.is_finite()) {
        return Footprint::new();
    }
    // Godot repeats the first point at the end.
    Geometry2D::singleton().convex_hull(points).as_slice().iter().skip(1).copied().map(point).collect()
}

fn rectangle(half_size: Vector2) -> Footprint {
    rectangle_between(-point(half_size), point(half_size))
}

fn boundary(normal: Vector2, distance: f32) -> Option<Footprint> {
    let normal = point(normal).try_normalize()?;
    let slab = rectangle_between(Vec2::new(-BOUNDARY.y, -BOUNDARY.x), Vec2::new(0.0, BOUNDARY.x));
    Some(slab.into_iter().map(|corner| normal.rotate(corner + Vec2::X * distance)).collect())
}

/// Each two points are the ends of one.
fn lines(ends: &PackedVector2Array) -> Vec<Footprint> {
    ends.as_slice().as_chunks().0.iter().copied().map(line).collect()
}

/// Along y. `height` includes the caps.
fn capsule(radius: f32, height: f32) -> Footprint {
    let half_length = (height / 2.0 - radius).max(0.0);
    let directions =
        (0..ROUND_SIDES).map(|side| Vec2::from_angle((f32::from(side) + 0.5) / f32::from(ROUND_SIDES) * TAU));
    directions.map(|toward| toward * radius + Vec2::Y * half_length.copysign(toward.y)).collect()
}

fn line(ends: [Vector2; 2]) -> Footprint {
    let [a, b] = ends.map(point);
    let along = (b - a).normalize_or_zero() * HALF_LINE;
    vec![a - along - along.perp(), b + along - along.perp(), b + along + along.perp(), a - along + along.perp()]
}
