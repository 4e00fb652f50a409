//! The search is too coarse to tell which way between pillars and crates is the shortest. So each fairly straight stretch
//! of a way is held against the straight line, led round each narrow thing that it meets.

use glam::Vec3;

use super::legs::Legs;
use super::tighten::tighten;
use super::width::is_wide;
use crate::geometry::length_of;

// All lengths here are in voxels.
/// A way that strays further from the straight line has a real corner there.
const MAX_STRAY: f32 = 24.0;
/// A whole way, and a stretch between two corners, that is longer than the straight line by less is left as it is.
const MIN_GAIN_OF_WHOLE: f32 = 0.3;
const MIN_GAIN_OF_STRETCH: f32 = 1.5;
/// How far aside the line is moved to get past something, and for how long it stays there.
const OFFSETS: [f32; 5] = [1.5, 3.0, 5.0, 8.0, 12.0];
const DEPTH: f32 = 8.0;
/// A line is led round at most so many things.
const MAX_SIDESTEPS: usize = 6;

/// `way` is tight. Returns it, or a shorter one that passes the same doors.
pub fn best_sides(way: Vec<Vec3>, legs: &mut Legs) -> Vec<Vec3> {
    let mut better = vec![way[0]];
    add_stretch(&way, true, legs, &mut better);
    // The corners between the stretches may have come loose.
    if better != way && offset_of_apex(&way).1.length() > MAX_STRAY * legs.voxel() {
        return tightened(&better, legs);
    }
    better
}

/// Adds all points but the first.
fn add_stretch(stretch: &[Vec3], is_whole: bool, legs: &mut Legs, way: &mut Vec<Vec3>) {
    let (from, to) = (stretch[0], stretch[stretch.len() - 1]);
    let (apex, offset) = offset_of_apex(stretch);
    if offset.length() > MAX_STRAY * legs.voxel() {
        add_stretch(&stretch[..=apex], false, legs, way);
        return add_stretch(&stretch[apex..], false, legs, way);
    }
    let tolls = legs.tolls_along(stretch.iter().copied());
    let mut best = stretch.to_vec();
    // Between two corners, only the ways to the left and the right are worth their time.
    let (min_gain, side_count) = if is_whole { (MIN_GAIN_OF_WHOLE, 4) } else { (MIN_GAIN_OF_STRETCH, 2) };
    for side in sides_of(from, to).into_iter().take(side_count) {
        let length = length_of(&best);
        if length - from.distance(to) < min_gain * legs.voxel() {
            break;
        }
        // A way that bends in one place is round the first thing already, on the side where that is.
        let is_taken = stretch[1].distance(stretch[stretch.len() - 2]) < DEPTH * legs.voxel()
            && offset.normalize_or_zero().dot(side) > 0.9;
        let other = if is_taken { None } else { led_round(from, to, side, legs) };
        let other = other.filter(|other| legs.tolls_along(other.iter().copied()) == tolls);
        if let Some(other) = other.map(|it| tightened(&it, legs)).filter(|it| length_of(it) < length) {
            best = other;
        }
    }
    way.extend(&best[1..]);
}

/// A line of allowed legs that passes the first thing in its way on `side`, and each later one on its nearest.
fn led_round(from: Vec3, to: Vec3, side: Vec3, legs: &mut Legs) -> Option<Vec<Vec3>> {
    let (mut way, mut sides) = (vec![from], vec![side]);
    for _ in 0..MAX_SIDESTEPS {
        let here = way[way.len() - 1];
        let Some(share) = legs.first_wall(here, to) else {
            way.push(to);
            let mut is_allowed = |leg: &[Vec3]| {
                legs.tolls(leg[0], leg[1]).is_some() && is_wide(leg[0], leg[1], legs.voxel(), legs.obstacles)
            };
            return way.windows(2).all(&mut is_allowed).then_some(way);
        };
        let (hit, voxel) = (here.lerp(to, share), legs.voxel());
        let past = hit.move_towards(to, (DEPTH * voxel).min(hit.distance(to) - voxel));
        let steps = OFFSETS.iter().flat_map(|offset| sides.iter().map(move |&side| (side, offset * voxel)));
        let mut detours = steps.map(|(side, offset)| {
            let before = hit.move_towards(here, (offset + voxel).min(hit.distance(here)));
            [before, before + side * offset, past + side * offset]
        });
        let is_open = |from, to| !legs.obstacles.colliders.block(from, to);
        way.extend(detours.find(|&[before, beside, past]| is_open(beside, past) && is_open(before, beside))?);
        sides = sides_of(from, to).into();
    }
    None
}

fn tightened(way: &[Vec3], legs: &mut Legs) -> Vec<Vec3> {
    let mut tolls_to = vec![0u64];
    for leg in way.windows(2) {
        tolls_to.push(tolls_to[tolls_to.len() - 1].wrapping_add(legs.tolls_of_clear(leg[0], leg[1])));
    }
    tighten(way, &tolls_to, legs)
}

/// Left, right, up and down.
fn sides_of(from: Vec3, to: Vec3) -> [Vec3; 4] {
    let along = (to - from).normalize_or(Vec3::X);
    let across = along.cross(Vec3::Y).normalize_or(Vec3::X);
    [across, -across, across.cross(along), -across.cross(along)]
}

/// The point that is furthest from the line between the ends: its number, and the way to it from that line.
fn offset_of_apex(way: &[Vec3]) -> (usize, Vec3) {
    let along = (way[way.len() - 1] - way[0]).normalize_or(Vec3::X);
    let inner = (1..way.len() - 1).map(|at| (at, (way[at] - way[0]).reject_from_normalized(along)));
    inner.max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared())).unwrap_or((0, Vec3::ZERO))
}
