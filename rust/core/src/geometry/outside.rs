//! A step on the floor, a bullet in a wall or a radio in its own box is heard from just outside the collider.

use std::ops::ControlFlow;

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::bounds::Bounds;
use super::collider::Hit;
use super::colliders::Colliders;
use super::inside::{CLEARANCE, Holder, ON_FACE, holders_of, ways_out};
use super::obstacles::Obstacles;
use super::portal::{DOOR_DEPTH, Frame};
use super::{MAX_FLOOR_DEPTH, rounding_at};

/// A point this far under a floor that has no underside is still on that floor.
const SUNKEN: f32 = 0.03;
/// The same, where there is no lower floor that the point could belong to.
const SUNKEN_IN_GROUND: f32 = 0.5;
/// A hinge or a handle stands this far out of its door.
const FITTINGS: f32 = 0.04;

/// A place in the open from which a point is heard.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub point: Vec3,
    /// The owner of the wide mesh that it has come out of. Two points in one such mesh do not leave it to hear each other.
    pub shell: Option<u64>,
}

/// The first of its sides.
pub fn open_point(point: Vec3, obstacles: &Obstacles) -> Vec3 {
    sides_of(point, obstacles).first().map_or(point, |side| side.point)
}

/// The point itself if it is in the open. Else one beyond each of the nearest faces, and one on each side of a door.
pub fn sides_of(point: Vec3, obstacles: &Obstacles) -> SmallVec<[Side; 2]> {
    let colliders = &obstacles.colliders;
    let in_door = |point: Vec3| {
        let mut portals =
            obstacles.portals_near(Bounds::of([point])).into_iter().filter(|&it| !obstacles.is_border(it));
        portals.find_map(|portal| sides_of_door(point, obstacles.doorway(portal), colliders))
    };
    if let Some(sides) = in_door(point) {
        return sides.into_iter().flat_map(|side| outside(side, colliders)).collect();
    }
    let mut sides = outside(point, colliders);
    // A hinge that sits in the jamb comes out in the door.
    let in_doors = sides.iter().filter(|side| side.point != point).filter_map(|side| in_door(side.point));
    let of_doors: SmallVec<[Side; 2]> = in_doors.flatten().flat_map(|side| outside(side, colliders)).collect();
    sides.insert_many(0, of_doors);
    sides
}

/// In front of the door and behind it, if the point lies within its thickness.
fn sides_of_door(point: Vec3, doorway: &Frame, colliders: &Colliders) -> Option<[Vec3; 2]> {
    let (depth, normal) = (doorway.depth(point), doorway.normal());
    if depth.abs() > DOOR_DEPTH || doorway.local(point).abs().cmpgt(doorway.half_size).any() {
        return None;
    }
    // The leaf need not reach quite to the jambs and the floor.
    let inner = (doorway.half_size - 2.0 * FITTINGS).max(doorway.half_size / 2.0);
    let on_leaf = doorway.at(doorway.local(point).clamp(-inner, inner));
    let [from, to] = [-DOOR_DEPTH, DOOR_DEPTH].map(|end| on_leaf + normal * end);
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
    let margin = rounding_at(point) + if back < front { FITTINGS } else { ON_FACE };
    let is_within = (back - margin..=front + margin).contains(&depth);
    is_within.then(|| [back - CLEARANCE, front + CLEARANCE].map(|side| point + normal * (side - depth)))
}

fn outside(point: Vec3, colliders: &Colliders) -> SmallVec<[Side; 2]> {
    let side = |point: Vec3, shell| Side { point: off_faces(point, colliders), shell };
    // Lifted off its floor first, so that a point at the foot of a prop does not leave through the floor.
    let mut lifted = lifted_off_floor(point, colliders);
    let mut holders = holders_of(lifted, colliders);
    if let Some(on_ground) = dug_up(lifted, &holders, colliders) {
        (lifted, holders) = (on_ground, holders_of(on_ground, colliders));
    }
    if holders.is_empty() {
        return smallvec![side(lifted, None)];
    }
    let shell = holders.iter().all(|holder| holder.is_wide).then_some(holders[0].collider.owner);
    let mut sides: SmallVec<_> = ways_out(lifted, &holders, colliders).into_iter().map(|it| side(it, shell)).collect();
    if sides.is_empty() || shell.is_some() {
        sides.push(side(lifted, None));
    }
    sides
}

fn lifted_off_floor(point: Vec3, colliders: &Colliders) -> Vec3 {
    let clearance = CLEARANCE + rounding_at(point);
    let floor = lowest_floor(point.with_y(point.y - clearance), point.y + SUNKEN_IN_GROUND, colliders, |_| true);
    let is_in_ground = || !colliders.block(point, point - Vec3::Y * MAX_FLOOR_DEPTH);
    floor.filter(|floor| floor - point.y <= SUNKEN || is_in_ground()).map_or(point, |it| point.with_y(it + clearance))
}

/// For a point in a prop that is sunk into the ground, and under that ground: the point on the ground above it.
fn dug_up(point: Vec3, holders: &[Holder], colliders: &Colliders) -> Option<Vec3> {
    let top = holders.iter().map(|holder| holder.collider.bounds.high.y).reduce(f32::max)?;
    let is_other = |hit: &Hit| holders.iter().all(|holder| holder.collider.owner != hit.owner);
    let ground = lowest_floor(point, top + SUNKEN_IN_GROUND, colliders, is_other)?;
    let stop_at_other = |hit| if is_other(&hit) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let has_floor = colliders.cast(point, point - Vec3::Y * MAX_FLOOR_DEPTH, stop_at_other).is_break();
    // What has an underside is a lid or a ceiling, and no ground.
    let has_lid = colliders.cast(point, point.with_y(ground - CLEARANCE), stop_at_other).is_break();
    (!has_floor && !has_lid).then(|| point.with_y(ground + CLEARANCE + rounding_at(point)))
}

/// The height of the lowest face that looks up and that `counts`, from `bottom` up to the height `top`.
fn lowest_floor(bottom: Vec3, top: f32, colliders: &Colliders, counts: impl Fn(&Hit) -> bool) -> Option<f32> {
    let mut floor: Option<f32> = None;
    let _ = colliders.cast(bottom.with_y(top), bottom, |hit| {
        let height = top + (bottom.y - top) * hit.share;
        if hit.normal.y > 0.0 && counts(&hit) {
            floor = Some(floor.map_or(height, |floor| floor.min(height)));
        }
        ControlFlow::Continue(())
    });
    floor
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
