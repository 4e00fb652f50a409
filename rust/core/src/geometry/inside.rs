//! Which colliders a point is in, and by which faces it gets out of them.

use std::ops::ControlFlow;

use glam::{IVec3, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::collider::{Collider, Hit};
use super::colliders::Colliders;
use super::{MAX_FLOOR_DEPTH, rounding_at};

/// How far outside a collider a point is put.
pub const CLEARANCE: f32 = 0.01;
/// A point this near to a face is on it.
pub const ON_FACE: f32 = 0.002;
/// A point is in a wall or a prop if it has the backs of two faces on opposite sides, at most so many metres apart.
const MAX_THICKNESS: f32 = 2.0;
/// A face is about as near as the nearest up to so many times its distance, and so many metres more.
const AS_NEAR: (f32, f32) = (1.5, 0.005);
/// The cosine of the least angle between two ways out by different faces.
const OTHER_FACE: f32 = 0.3;
/// A face whose normal points up by at least this much is ground.
const GROUND: f32 = 0.3;
/// A way out passes at most so many colliders that stand back to back.
const MAX_LAYERS: usize = 64;

#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub collider: &'a Collider,
    /// Its faces only stand far round the point. That is a building, or else a room whose faces look the wrong way.
    pub is_wide: bool,
}

pub type Holders<'a> = SmallVec<[Holder<'a>; 2]>;

/// The colliders that the point is in or on.
pub fn holders_of(point: Vec3, colliders: &Colliders) -> Holders<'_> {
    let mut holders = Holders::new();
    colliders.visit(
        |bounds| bounds.contains(point),
        |collider| {
            let is_close = holds_closely(collider, point);
            if is_close || is_in_shell(collider, point, colliders) {
                holders.push(Holder { collider, is_wide: !is_close });
            }
        },
    );
    holders
}

/// A free point beyond each face that is about as near as the nearest, the nearest first.
pub fn ways_out(point: Vec3, holders: &[Holder], colliders: &Colliders) -> SmallVec<[Vec3; 2]> {
    let depth_along = |along: Vec3| holders.iter().map(|it| depth_in(it.collider, point, along)).fold(0.0, f32::max);
    let mut rays: Vec<(f32, Vec3)> = directions_out_of(holders).into_iter().map(|it| (depth_along(it), it)).collect();
    rays.sort_by(|a, b| a.0.total_cmp(&b.0));
    let exits = |passes_others: bool| {
        let (mut exits, mut max_depth) = (SmallVec::<[(f32, Vec3, Vec3); 6]>::new(), f32::INFINITY);
        for &(least_depth, along) in &rays {
            let is_beaten =
                exits.iter().any(|&(depth, other, _)| other.dot(along) > OTHER_FACE && depth <= least_depth + ON_FACE);
            if least_depth <= max_depth
                && !is_beaten
                && let Some(exit) = exit_along(point, along, holders, colliders, passes_others)
            {
                let depth = exit.distance(point) - CLEARANCE - rounding_at(point);
                max_depth = max_depth.min(depth * AS_NEAR.0 + AS_NEAR.1);
                exits.push((depth, along, exit));
            }
        }
        exits.retain(|(depth, ..)| *depth <= max_depth);
        exits.sort_by(|a, b| a.0.total_cmp(&b.0));
        exits.into_iter().map(|(.., exit)| exit).collect::<SmallVec<_>>()
    };
    // A cupboard is not left through the wall behind it, unless it is walled in.
    Some(exits(false)).filter(|exits| !exits.is_empty()).unwrap_or_else(|| exits(true))
}

fn holds_closely(collider: &Collider, point: Vec3) -> bool {
    if collider.shape.is_cube() {
        let axes = collider.pose.matrix3;
        let half_size = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        return ((collider.local(point).abs() - 1.0) * half_size).max_element() < ON_FACE;
    }
    if !collider.shape.footprints().is_empty() {
        return collider.shape.covers(collider.local(point).xz());
    }
    let reach = if collider.shape.is_solid() { span_of(collider) } else { MAX_THICKNESS };
    let to_back_face = |direction: Vec3| {
        let hit = collider.first_hit(point, point + direction * reach)?;
        (hit.normal.dot(direction) > 0.0).then_some(hit.share)
    };
    let is_between_back_faces = |axis: Vec3| {
        to_back_face(axis).is_some_and(|first| to_back_face(-axis).is_some_and(|second| first + second < 1.0))
    };
    Vec3::AXES.into_iter().any(is_between_back_faces)
}

/// Whether the backs of the mesh's faces are all that the point sees, above and round it. Rocks and buildings often
/// have no underside.
fn is_in_shell(mesh: &Collider, point: Vec3, colliders: &Colliders) -> bool {
    let sees_back = |direction: Vec3| {
        let far = point + direction * span_of(mesh);
        let back = mesh.first_hit(point, far).filter(|hit| hit.normal.dot(direction) > 0.0);
        // The ground may rise through a rock, but what has walls or furniture in it is a room.
        let is_furniture = |hit: Hit| hit.owner != mesh.owner && hit.normal.y < GROUND;
        back.is_some_and(|back| !colliders.first_hit(point, point.lerp(far, back.share)).is_some_and(is_furniture))
    };
    let directions = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    mesh.shape.is_shell() && mesh.shape.footprints().is_empty() && directions.into_iter().all(sees_back)
}

/// Along the holders' own axes, and in between. A 2D level is left only in its plane.
fn directions_out_of(holders: &[Holder]) -> Vec<Vec3> {
    let mut directions = Vec::new();
    for Holder { collider, .. } in holders {
        let is_flat = !collider.shape.footprints().is_empty();
        let axes = [0, 1, 2].map(|axis| Vec3::from(collider.pose.matrix3.col(axis)).normalize_or_zero());
        for step in (0..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1) {
            let along = (0..3).map(|axis| axes[axis] * step[axis] as f32).sum::<Vec3>().normalize_or_zero();
            if step != IVec3::ZERO && !(is_flat && step.y != 0) && !directions.contains(&along) {
                directions.push(along);
            }
        }
    }
    directions
}

/// The first free point on the ray. None if that lies under the level, or behind a collider that may not be passed.
fn exit_along(
    point: Vec3,
    along: Vec3,
    holders: &[Holder],
    colliders: &Colliders,
    passes_others: bool,
) -> Option<Vec3> {
    let may_pass = |owner: u64| passes_others || holders.iter().any(|holder| holder.collider.owner == owner);
    let (mut exit, mut within) = (point, Holders::from_slice(holders));
    for _ in 0..MAX_LAYERS {
        let depths = within.iter().map(|holder| depth_in(holder.collider, exit, along));
        exit += along * (depths.fold(0.0, f32::max) + CLEARANCE + rounding_at(exit));
        within = holders_of(exit, colliders);
        if within.is_empty() || !within.iter().all(|holder| may_pass(holder.collider.owner)) {
            break;
        }
    }
    let stop_at_other = |hit: Hit| if may_pass(hit.owner) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let is_under_level = || along.y < -OTHER_FACE && !colliders.block(exit, exit - Vec3::Y * MAX_FLOOR_DEPTH);
    (within.is_empty() && colliders.cast(point, exit, stop_at_other).is_continue() && !is_under_level()).then_some(exit)
}

/// To the nearest face by which the ray leaves the collider. 0 if there is none.
fn depth_in(collider: &Collider, point: Vec3, along: Vec3) -> f32 {
    // A short ray is quicker in a large mesh, and more exact.
    let within = |reach: f32| {
        Some(collider.first_hit_where(point, point + along * reach, |hit| hit.normal.dot(along) > 0.0)?.share * reach)
    };
    within(MAX_THICKNESS).or_else(|| within(span_of(collider))).unwrap_or(0.0)
}

/// No line within the collider is longer.
fn span_of(collider: &Collider) -> f32 {
    collider.bounds.half_size().length() * 2.0 + CLEARANCE
}
