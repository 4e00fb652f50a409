//! Measures the room round a point with rays: how long it rings, how large it is, and how open to the sky.
//!
//! Rays that bounce diffusely travel `4 V / S` between two surfaces on average, whatever the room's shape. Sabine's
//! formula, `T = 0.161 V / (S a)`, therefore needs only that mean free path and the mean absorption `a` of what they hit.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::geometry::rounding_at;

/// Sabine's constant, in seconds for each metre.
const SABINE: f32 = 0.161;
/// With no absorption at all, a room would ring for ever.
const MAX_DECAY_SECONDS: f32 = 20.0;
const WALKS: usize = 48;
const BOUNCES: usize = 8;
/// Later bounces may have strayed into the next room, so these alone say what a usual path is.
const EARLY_BOUNCES: usize = 4;
/// A path so many times as long as the usual one has left through a doorway.
const LEAVING_RATIO: f32 = 6.0;
/// Rays start this far from the nearest surfaces if there is space, since a footstep lies right on the floor.
const ELBOW_ROOM: f32 = 0.8;
const VOLUME_RAYS: usize = 768;
/// An opening that is wider than this does not part two rooms.
const DOORWAY_WIDTH: f32 = 1.6;
/// A look for the sky passes at most so many portals, and goes on so many metres behind each.
const MAX_PORTALS: usize = 64;
const PAST_A_PORTAL: f32 = 0.01;

/// Each walk leaves a mark on the room's surfaces, so many metres clear of them.
const MARK_CLEARANCE: f32 = 0.05;

/// What a ray meets first.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub distance: f32,
    /// Of length 1, on the side that the ray came from.
    pub normal: Vec3,
    /// The share of the energy that it swallows.
    pub absorption: f32,
    /// The share of the rays that it lets out of the room: 1 for an open door, 0 for a wall.
    pub openness: f32,
}

/// From a point along a unit vector. None for the sky.
pub type Cast<'a> = dyn FnMut(Vec3, Vec3) -> Option<Surface> + 'a;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// Until a sound has fallen by 60 dB, by Sabine's formula.
    pub decay_seconds: f32,
    /// The same by Eyring's, which is right for soft rooms too. Neither counts what the air takes.
    pub tail_seconds: f32,
    /// The share of the directions above the horizon that lead to the sky.
    pub openness: f32,
    /// In metres, between two surfaces.
    pub mean_free_path: f32,
    /// The share of the energy that is left in the room after one bounce.
    pub reflectance: f32,
    /// How far from the point the furthest surface lies that was looked at.
    pub extent: f32,
    /// In square metres: the open window that would swallow as much as the room does.
    pub absorption_area: f32,
    /// A longer ray has left the room.
    longest_path: f32,
    /// Spread over the surfaces that are in sight of the point. A ray that has left for the sky gives none.
    marks: [Option<Vec3>; WALKS],
}

/// One bounce of a walk. None if the ray has left by the sky or by a door.
type Path = Option<Surface>;

impl Room {
    pub const OUTDOORS: Self = Self {
        decay_seconds: 0.0,
        tail_seconds: 0.0,
        openness: 1.0,
        mean_free_path: 0.0,
        reflectance: 0.0,
        extent: 0.0,
        absorption_area: f32::INFINITY,
        longest_path: 0.0,
        marks: [None; WALKS],
    };

    /// `point` is outside every collider. The same level always gives the same answer.
    pub fn measure(point: Vec3, cast: &mut Cast) -> Self {
        let origin = with_elbow_room(point, cast);
        let mut random = fastrand::Rng::with_seed(1);
        let (mut walks, mut extent) = (Vec::with_capacity(WALKS), 0.0_f32);
        let mut marks = [None; WALKS];
        for (walk, mut direction) in sphere(WALKS).enumerate() {
            let Some(mut surface) = cast(origin, direction) else { continue };
            // The first ray does not start on a surface, so it is no free path.
            let (mut from, mut paths) = (origin, Vec::with_capacity(BOUNCES));
            let mut was_hidden = false;
            while paths.len() < BOUNCES {
                let hit = from + direction * surface.distance;
                // A walk that stays out of sight has strayed through a doorway, and would measure the next room.
                let is_hidden = !paths.is_empty() && !is_in_sight(origin, hit, cast);
                if is_hidden && was_hidden {
                    paths.pop();
                    break;
                }
                was_hidden = is_hidden;
                // The first hits crowd round the point, and later ones do not.
                if !is_hidden {
                    marks[walk] = Some(hit + surface.normal * MARK_CLEARANCE);
                }
                extent = extent.max(hit.distance(point));
                from = hit + (surface.normal - direction) * (1e-3 + rounding_at(hit));
                direction = diffuse(surface.normal, &mut random);
                let path = cast(from, direction).filter(|next| random.f32() >= next.openness);
                paths.push(path);
                let Some(next) = path else { break };
                surface = next;
            }
            walks.push(paths);
        }
        Self { openness: share_of_sky(point, cast), extent, marks, ..Self::from_walks(&walks) }
    }

    /// The share of the room's surfaces for which `is_seen` holds. It gets points of the space that the room was measured in.
    pub(super) fn share_in_sight(&self, is_seen: impl Fn(Vec3) -> bool) -> f32 {
        let marks = self.marks.iter().flatten();
        marks.clone().filter(|&&mark| is_seen(mark)).count() as f32 / marks.count().max(1) as f32
    }

    /// In cubic metres: the part of the room that is in sight of the point at which it was measured.
    pub fn volume(&self, point: Vec3, cast: &mut Cast) -> f32 {
        let origin = with_elbow_room(point, cast);
        let mut cubes = 0.0;
        for direction in sphere(VOLUME_RAYS) {
            let mut inside = cast(origin, direction);
            inside.take_if(|hit| {
                hit.distance > self.longest_path && is_through_doorway(origin, direction, hit.distance, cast)
            });
            cubes += inside.map_or(self.mean_free_path, |surface| surface.distance).powi(3);
        }
        4.0 / 3.0 * PI * cubes / VOLUME_RAYS as f32
    }

    fn from_walks(walks: &[Vec<Path>]) -> Self {
        let early = walks.iter().flat_map(|paths| paths.iter().take(EARLY_BOUNCES).flatten());
        let mut lengths: Vec<f32> = early.map(|surface| surface.distance).collect();
        lengths.sort_by(f32::total_cmp);
        let Some(median) = lengths.get(lengths.len() / 2) else { return Self::OUTDOORS };
        let longest_path = LEAVING_RATIO * median;

        let (mut count, mut stayed, mut length, mut absorbed, mut fourth_powers) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for paths in walks {
            for path in paths {
                count += 1.0;
                let Some(surface) = path.filter(|surface| surface.distance <= longest_path) else { break };
                stayed += 1.0;
                length += surface.distance;
                fourth_powers += surface.distance.powi(4);
                absorbed += surface.absorption;
            }
        }
        let (mean_free_path, absorption, staying) = (length / count, absorbed / stayed, stayed / count);
        // What leaves counts as in Eyring's formula, which unlike Sabine's gives no decay where nothing comes back.
        let loss = absorption - f32::ln(staying);
        let reflectance = (1.0 - absorption) * staying;
        let seconds = |loss: f32| (SABINE / 4.0 * mean_free_path / loss.max(1e-6)).min(MAX_DECAY_SECONDS);
        // Crofton's formula for the chords of a convex body.
        let volume = PI / 3.0 * fourth_powers / length;
        Self {
            decay_seconds: seconds(loss),
            absorption_area: SABINE * volume / seconds(loss),
            tail_seconds: seconds(-reflectance.max(0.0).ln()),
            mean_free_path,
            reflectance,
            longest_path,
            ..Self::OUTDOORS
        }
    }
}

/// Of the directions above the horizon. A portal lets the sky be seen as far as it is open.
fn share_of_sky(point: Vec3, cast: &mut Cast) -> f32 {
    let origin = with_elbow_room(point, &mut |from, direction| past_portals(from, direction, cast).0);
    let seen = |direction: Vec3| match past_portals(origin, direction, cast) {
        (None, share) => share,
        (Some(_), _) => 0.0,
    };
    sphere(WALKS).filter(|direction| direction.y > 0.0).map(seen).sum::<f32>() / (WALKS / 2) as f32
}

/// The first surface that is not open at all, and the share of the ray that the portals before it have let through.
fn past_portals(from: Vec3, direction: Vec3, cast: &mut Cast) -> (Option<Surface>, f32) {
    let (mut way, mut share) = (0.0, 1.0);
    for _ in 0..MAX_PORTALS {
        let Some(surface) = cast(from + direction * way, direction) else { break };
        way += surface.distance;
        if surface.openness == 0.0 {
            return (Some(Surface { distance: way, ..surface }), share);
        }
        way += PAST_A_PORTAL + rounding_at(from);
        share *= surface.openness;
    }
    (None, share)
}

fn with_elbow_room(mut point: Vec3, cast: &mut Cast) -> Vec3 {
    for axis in [Vec3::Y, Vec3::X, Vec3::Z] {
        let [ahead, behind] = [axis, -axis].map(|way| cast(point, way).map_or(f32::INFINITY, |hit| hit.distance));
        let wanted = ELBOW_ROOM.min((ahead + behind) / 2.0);
        point += axis * ((wanted - behind).max(0.0) - (wanted - ahead).max(0.0));
    }
    point
}

/// Whether a long ray has left the room, and does not merely run along a corridor or through a wide and low hall.
fn is_through_doorway(origin: Vec3, direction: Vec3, length: f32, cast: &mut Cast) -> bool {
    let side = direction.cross(Vec3::Y).normalize_or(Vec3::X);
    let mut free = |from: Vec3, way: Vec3| cast(from, way).map_or(f32::INFINITY, |hit| hit.distance);
    let width = free(origin, side) + free(origin, -side);
    if width < 2.0 * DOORWAY_WIDTH {
        let far = origin + direction * 0.75 * length;
        return free(far, side) + free(far, -side) > 2.0 * width;
    }
    // In a hall, a parallel ray gets as far.
    [side, -side].into_iter().all(|side| {
        free(origin, side) <= DOORWAY_WIDTH || free(origin + side * DOORWAY_WIDTH, direction) < length / 2.0
    })
}

fn is_in_sight(from: Vec3, to: Vec3, cast: &mut Cast) -> bool {
    cast(from, (to - from).normalize_or(Vec3::Y)).is_none_or(|hit| hit.distance > 0.98 * from.distance(to))
}

/// Evenly spread directions: a Fibonacci lattice.
pub(super) fn sphere(count: usize) -> impl Iterator<Item = Vec3> {
    let golden_angle = PI * (3.0 - 5.0_f32.sqrt());
    (0..count).map(move |index| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let (sin, cos) = (golden_angle * index as f32).sin_cos();
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    })
}

/// A random direction by Lambert's cosine law.
fn diffuse(normal: Vec3, random: &mut fastrand::Rng) -> Vec3 {
    let (across, along) = normal.any_orthonormal_pair();
    let (spread, (sin, cos)) = (random.f32(), (TAU * random.f32()).sin_cos());
    (across * cos + along * sin) * spread.sqrt() + normal * (1.0 - spread).sqrt()
}
