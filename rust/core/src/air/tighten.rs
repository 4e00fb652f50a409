//! Pulls a way tight against the exact shapes, so that a route owes nothing to the voxels that it was found in.
//!
//! Two moves take turns: each corner is wrapped round the edges that hold it, and the bends slide along those edges.
//! Every leg is allowed before and after each move, so the work can stop at any time.

use glam::Vec3;

use super::legs::{Legs, Tolls};
use super::slide::resting_points;
use super::width::is_wide;
use super::wrap::{Bend, Bends, skin, wrap};
use crate::geometry::length_of;

const MAX_ROUNDS: usize = 8;
/// A move that gains less than this share of a voxel is not worth another round.
const MIN_GAIN: f32 = 0.05;

/// `way` runs from end to end, and `legs` allows each of its legs. `tolls_to` are its tolls up to each point.
pub fn tighten(way: &[Vec3], tolls_to: &[Tolls], legs: &mut Legs) -> Vec<Vec3> {
    let min_gain = MIN_GAIN * legs.voxel();
    let mut bends = wrapped(&shortened(way, tolls_to, legs), legs);
    for _ in 0..MAX_ROUNDS {
        let before = length(&bends);
        bends = slid(&bends, min_gain, legs).unwrap_or(bends);
        bends = wrapped(&bends, legs);
        if before - length(&bends) < min_gain {
            break;
        }
    }
    bends.into_iter().map(|bend| bend.point).collect()
}

/// Leaves out the points that sight can skip. That is far quicker than wrapping each, and it unhooks the way from a
/// pole that it passes on the wrong side.
fn shortened(way: &[Vec3], tolls_to: &[Tolls], legs: &mut Legs) -> Vec<Bend> {
    let (mut kept, mut from) = (vec![Bend::free(way[0])], 0);
    while from < way.len() - 1 {
        let mut sees = |to: usize| legs.tolls(way[from], way[to]) == Some(tolls_to[to].wrapping_sub(tolls_to[from]));
        let (mut to, mut stride) = (from + 1, 4);
        while stride > 0 && to < way.len() - 1 {
            let next = (to + stride).min(way.len() - 1);
            if sees(next) {
                to = next;
            } else {
                stride = (next - to) / 2;
            }
        }
        let is_safe = to == from + 1 || is_wide(way[from], way[to], legs.voxel(), legs.obstacles);
        kept.extend(way[if is_safe { to } else { from + 1 }..=to].iter().copied().map(Bend::free));
        from = to;
    }
    kept
}

/// Wraps each corner in turn, unless it is known to rest where it is.
fn wrapped(bends: &[Bend], legs: &mut Legs) -> Vec<Bend> {
    let mut result = Vec::with_capacity(bends.len() + 2);
    result.push(bends[0]);
    let mut has_last_moved = false;
    for pair in bends[1..].windows(2) {
        let (last, corner) = (result.len() - 1, pair[0]);
        if corner.is_at_rest && !has_last_moved {
            result.push(corner);
            continue;
        }
        let new = replacement(result[last].point, corner, pair[1].point, legs);
        has_last_moved = !matches!(new[..], [only] if only.point == corner.point);
        result[last].is_at_rest &= !has_last_moved;
        result.extend(new);
    }
    result.push(bends[bends.len() - 1]);
    result
}

/// What is left of one corner when it is pulled in.
fn replacement(before: Vec3, corner: Bend, after: Vec3, legs: &mut Legs) -> Bends {
    let hull = wrap(before, corner.point, after, legs);
    if let [only] = hull[..]
        && only.point.distance(corner.point) < 2.0 * skin(corner.point, legs.voxel())
    {
        return Bends::from_elem(Bend { point: corner.point, ..only }, 1);
    }
    let tolls = legs.tolls_along([before, corner.point, after].into_iter());
    if tolls_by(before, &hull, after, legs) == Some(tolls) {
        return hull;
    }
    if corner.edge != Vec3::ZERO {
        return Bends::from_elem(Bend { is_at_rest: true, ..corner }, 1);
    }
    // It is held by something that has no edges, which is the air over a brink. So it comes down, or in a little.
    let share = before.distance(corner.point) / (before.distance(corner.point) + corner.point.distance(after));
    let on_line = before.lerp(after, share);
    let tries = [corner.point.with_y(on_line.y), corner.point.lerp(on_line, 0.5), corner.point.lerp(on_line, 0.2)];
    let mut moved =
        tries.into_iter().filter(|point| point.is_finite() && point.distance(corner.point) > 0.01).map(Bend::free);
    let moved = moved.find(|&bend| tolls_by(before, &[bend], after, legs) == Some(tolls));
    Bends::from_elem(moved.unwrap_or(corner), 1)
}

/// The way with its bends slid along their edges. None if that makes it no shorter.
fn slid(bends: &[Bend], min_gain: f32, legs: &mut Legs) -> Option<Vec<Bend>> {
    let mut goals = resting_points(bends);
    let old_length = length(bends);
    if old_length - length_of(&goals) < min_gain {
        return None;
    }
    // An edge that runs into something, as a jamb does into its lintel, holds its bend there.
    let mut held = bends.to_vec();
    for _ in 0..3 {
        let mut is_changed = false;
        for ((bend, start), &goal) in held.iter_mut().zip(bends).zip(&goals) {
            if bend.edge != Vec3::ZERO
                && start.point.distance(goal) > min_gain
                && let Some(share) = legs.first_wall(start.point, goal)
            {
                let distance = start.point.distance(goal) * share - 2.0 * skin(goal, legs.voxel());
                *bend = Bend::free(start.point.move_towards(goal, distance.max(0.0)));
                is_changed = true;
            }
        }
        if !is_changed {
            break;
        }
        goals = resting_points(&held);
    }
    let tolls = legs.tolls_along(bends.iter().map(|bend| bend.point));
    [1.0, 0.4].into_iter().find_map(|share| {
        let moved = bends.iter().zip(&goals).map(|(bend, &goal)| bend.moved_to(bend.point.lerp(goal, share)));
        let (way, new_tolls) = joined(&moved.collect::<Vec<_>>(), bends, legs)?;
        (new_tolls == tolls && length(&way) < old_length).then_some(way)
    })
}

/// Joins the moved bends. A leg that has run into something goes by where its ends were, and is wrapped round it.
fn joined(moved: &[Bend], old: &[Bend], legs: &mut Legs) -> Option<(Vec<Bend>, Tolls)> {
    let (mut way, mut tolls) = (vec![moved[0]], 0u64);
    for (leg, old) in moved.windows(2).zip(old.windows(2)) {
        let (from, to) = (leg[0].point, leg[1].point);
        let detours = [&old[..0], &old[..1], &old[1..], old];
        let (detour, of_leg) =
            detours.into_iter().find_map(|detour| Some((detour, tolls_by(from, detour, to, legs)?)))?;
        let loose: Vec<Bend> =
            [leg[0]].into_iter().chain(detour.iter().map(|bend| Bend::free(bend.point))).chain([leg[1]]).collect();
        way.extend(if detour.is_empty() { loose } else { wrapped(&wrapped(&loose, legs), legs) }.into_iter().skip(1));
        tolls = tolls.wrapping_add(of_leg);
    }
    Some((way, tolls))
}

/// None unless every leg from `from` by `bends` to `to` is allowed.
fn tolls_by(mut from: Vec3, bends: &[Bend], to: Vec3, legs: &mut Legs) -> Option<Tolls> {
    let mut points = bends.iter().map(|bend| bend.point).chain([to]);
    points.try_fold(0, |sum: Tolls, next| Some(sum.wrapping_add(legs.tolls(std::mem::replace(&mut from, next), next)?)))
}

fn length(bends: &[Bend]) -> f32 {
    bends.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum()
}
