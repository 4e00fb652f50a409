//! A step on the floor, a bullet in a wall or a radio in its own box is heard from just outside the collider.

use std::ops::ControlFlow;

use glam::{IVec3, Vec3};
use smallvec::{SmallVec, smallvec};

use super::bounds::Bounds;
use super::colliders::{Collider, Colliders};
use super::obstacles::Obstacles;
use super::portal::{DOOR_DEPTH, Frame};
use super::{MAX_FLOOR_DEPTH, rounding_at};

/// How far outside a collider a point is put.
const CLEARANCE: f32 = 0.01;
/// A point this near to a face is on it.
const ON_FACE: f32 = 0.002;
/// A point this far under a floor that has no underside is still on that floor.
const SUNKEN: f32 = 0.03;
/// The same, where there is no lower floor that the point could belong to.
const SUNKEN_IN_GROUND: f32 = 0.5;
/// Half of the largest prop that a point finds a way out of.
const MAX_DEPTH: f32 = 3.0;
/// Triangles that enclose a wider space than this are a room seen from behind, and not a wall or a prop.
const MAX_THICKNESS: f32 = 2.0;

/// The point itself if it is in the open, else the nearest point outside. A point in a door has one on each side.
pub fn points_outside(point: Vec3, obstacles: &Obstacles) -> SmallVec<[Vec3; 2]> {
    for portal in obstacles.portals_near(Bounds::of([point])) {
        if let Some(sides) = sides_of_door(point, obstacles.doorway(portal), &obstacles.colliders) {
            return sides.into_iter().map(|side| outside(side, &obstacles.colliders)).collect();
        }
    }
    smallvec![outside(point, &obstacles.colliders)]
}

/// In front of the door and behind it, if the point lies within its thickness.
fn sides_of_door(point: Vec3, doorway: &Frame, colliders: &Colliders) -> Option<[Vec3; 2]> {
    let (depth, normal) = (doorway.depth(point), doorway.normal());
    if depth.abs() > DOOR_DEPTH || doorway.local(point).abs().cmpgt(doorway.half_size).any() {
        return None;
    }
    let [from, to] = [-DOOR_DEPTH, DOOR_DEPTH].map(|end| point + normal * (end - depth));
    let (mut back, mut front) = (0.0f32, 0.0f32);
    let line = Bounds::of([from, to]);
    let _ = colliders.visit_with_doors(
        |bounds| bounds.touches(line),
        |collider| {
            collider.cast(from, to, |hit| {
                let face = DOOR_DEPTH * (2.0 * hit.share - 1.0);
                (back, front) = (back.min(face), front.max(face));
                ControlFlow::Continue(())
            })
        },
    );
    let margin = ON_FACE + rounding_at(point);
    let is_within = (back - margin..=front + margin).contains(&depth);
    is_within.then(|| [back - CLEARANCE, front + CLEARANCE].map(|side| point + normal * (side - depth)))
}

fn outside(point: Vec3, colliders: &Colliders) -> Vec3 {
    // Lifted off its floor first, so that a point at the foot of a prop does not leave through the floor.
    let lifted = lifted_off_floor(point, colliders);
    let holders = holders_of(lifted, colliders);
    let outside = if holders.is_empty() { None } else { way_out(lifted, &holders, colliders) };
    off_faces(outside.unwrap_or(lifted), colliders)
}

fn lifted_off_floor(point: Vec3, colliders: &Colliders) -> Vec3 {
    let clearance = CLEARANCE + rounding_at(point);
    let (top, bottom) = (point + Vec3::Y * SUNKEN_IN_GROUND, point - Vec3::Y * clearance);
    let mut floor = f32::MAX;
    let _ = colliders.cast(top, bottom, |hit| {
        let height = top.y + (bottom.y - top.y) * hit.share;
        if hit.normal.y > 0.0 {
            floor = floor.min(height);
        }
        ControlFlow::Continue(())
    });
    let is_in_ground = || !colliders.block(point, point - Vec3::Y * MAX_FLOOR_DEPTH);
    if floor < f32::MAX && (floor - point.y <= SUNKEN || is_in_ground()) {
        point.with_y(floor + clearance)
    } else {
        point
    }
}

/// The colliders that the point is in or on.
fn holders_of(point: Vec3, colliders: &Colliders) -> SmallVec<[&Collider; 2]> {
    let mut holders = SmallVec::new();
    colliders.visit(
        |bounds| bounds.contains(point),
        |collider| {
            if holds(collider, point) {
                holders.push(collider);
            }
        },
    );
    holders
}

fn holds(collider: &Collider, point: Vec3) -> bool {
    if collider.shape.is_cube() {
        let axes = collider.pose.matrix3;
        let half_size = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        return ((collider.local(point).abs() - 1.0) * half_size).max_element() < ON_FACE;
    }
    let reach = if collider.shape.is_solid() { collider.bounds.half_size().length() * 2.0 } else { MAX_THICKNESS };
    let to_back_face = |direction: Vec3| {
        let hit = collider.first_hit(point, point + direction * reach)?;
        (hit.normal.dot(direction) > 0.0).then_some(hit.share)
    };
    let is_between_back_faces = |axis: Vec3| {
        to_back_face(axis).is_some_and(|first| to_back_face(-axis).is_some_and(|second| first + second < 1.0))
    };
    Vec3::AXES.into_iter().any(is_between_back_faces)
}

/// The nearest free point that is reached through nothing but `holders`.
fn way_out(point: Vec3, holders: &[&Collider], colliders: &Colliders) -> Option<Vec3> {
    let steps = (0..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1).filter(|&step| step != IVec3::ZERO);
    let mut exits = Vec::new();
    for direction in steps.map(|step| step.as_vec3().normalize()) {
        let depth_in = |holder: &&Collider| {
            let mut depth = None;
            let _ = holder.cast(point, point + direction * MAX_DEPTH, |hit| {
                if hit.normal.dot(direction) > 0.0 && depth.is_none_or(|depth| hit.share * MAX_DEPTH < depth) {
                    depth = Some(hit.share * MAX_DEPTH);
                }
                ControlFlow::Continue(())
            });
            depth
        };
        let depth = holders.iter().filter_map(depth_in).fold(0.0, f32::max);
        // From its top, a prop is in the way of nothing.
        let effort = if direction == Vec3::Y && depth > 0.2 { depth / 2.0 } else { depth };
        exits.push((effort, point + direction * (depth + CLEARANCE + rounding_at(point))));
    }
    exits.sort_by(|a, b| a.0.total_cmp(&b.0));
    let passes_only_holders = |&exit: &Vec3| {
        let is_other = |owner| holders.iter().all(|holder| holder.owner != owner);
        let stop =
            |hit: super::Hit| if is_other(hit.owner) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        colliders.cast(point, exit, stop).is_continue()
    };
    exits
        .into_iter()
        .map(|(_, exit)| exit)
        .find(|exit| holders_of(*exit, colliders).is_empty() && passes_only_holders(exit))
}

/// Moves a point that lies on a triangle to its front, or to its top if it is a floor that faces down.
fn off_faces(mut point: Vec3, colliders: &Colliders) -> Vec3 {
    let margin = ON_FACE + rounding_at(point);
    let near = Bounds::around(point, margin);
    colliders.visit(
        |bounds| bounds.touches(near),
        |collider| {
            if collider.shape.is_cube() {
                return;
            }
            collider.visit_triangles(near, |[a, b, c]| {
                use parry3d::query::PointQuery;
                if parry3d::shape::Triangle::new(a, b, c).distance_to_local_point(point, true) < margin {
                    let front = (b - a).cross(c - a).normalize_or_zero();
                    let is_only_floor = front.y < -0.7
                        && !colliders.block(point - Vec3::Y * CLEARANCE, point - Vec3::Y * MAX_FLOOR_DEPTH);
                    point += if is_only_floor { -front } else { front } * (CLEARANCE + margin);
                }
            });
        },
    );
    point
}
