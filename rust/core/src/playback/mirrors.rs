//! Finds a sound's first echoes by the method of mirror images (Allen and Berkley), in the walls that the ear sees.

use std::f32::consts::TAU;

use glam::Vec3;

use super::attenuation::Attenuation;
use super::echo::{Bearing, Echo, Echoes, MAX_ECHOES, MAX_SECONDS};
use super::room::{Cast, Surface, sphere};
use super::{SPEED_OF_SOUND, is_audible, smooth_step};
use crate::geometry::rounding_at;

/// Walls are looked for with so many rays round the horizon, where the far ones are, and so many in all directions.
const LEVEL_RAYS: usize = 64;
const OTHER_RAYS: usize = 32;
const MAX_WALLS: usize = 16;
/// Two faces are one wall within this cosine between their normals, and so many metres.
const SAME_WALL: (f32, f32) = (0.98, 0.15);
/// A wall reflects fully if it fills the first Fresnel zone of this wavelength, in metres. A lamp post does not.
const WAVELENGTH: f32 = 0.5;
/// An echo fades in over this range of extra metres. A sooner one, as from the floor under a step, is part of the sound.
const APART: (f32, f32) = (0.35, 0.7);
/// Where a cap holds a near sound down, its echoes are held down with it, but to no less than this share.
const LEAST_UNDER_CAP: f32 = 0.33;

/// The plane of a wall, a floor or a ceiling.
#[derive(Clone, Copy, Debug)]
pub struct Mirror {
    normal: Vec3,
    point: Vec3,
}

/// A way to the ear by one wall.
#[derive(Clone, Copy, Debug)]
pub struct Reflection {
    /// From the ear to the sound's mirror image.
    pub to_image: Vec3,
    /// What the wall leaves.
    gain: f32,
}

impl Mirror {
    /// Those that fill most of the ear's view.
    pub fn all_round(ear: Vec3, cast: &mut Cast) -> Vec<Self> {
        let level = (0..LEVEL_RAYS).map(|ray| (TAU * ray as f32 / LEVEL_RAYS as f32).sin_cos());
        let mut found: Vec<(Self, usize)> = Vec::new();
        for direction in level.map(|(x, z)| Vec3::new(x, 0.0, z)).chain(sphere(OTHER_RAYS)) {
            let Some(Surface { normal, distance, .. }) = cast(ear, direction) else { continue };
            let point = ear + direction * distance;
            match found.iter_mut().find(|(mirror, _)| mirror.has_face(point, normal)) {
                Some((_, hits)) => *hits += 1,
                None => found.push((Self { normal, point }, 1)),
            }
        }
        found.sort_by_key(|&(_, hits)| std::cmp::Reverse(hits));
        found.into_iter().take(MAX_WALLS).map(|(mirror, _)| mirror).collect()
    }

    /// None if the wall is not there where it would be met, or something is in the way.
    pub fn reflect(&self, source: Vec3, ear: Vec3, cast: &mut Cast) -> Option<Reflection> {
        let to_image = source - 2.0 * self.depth(source) * self.normal - ear;
        let (direction, length) = (to_image.try_normalize()?, to_image.length());
        if self.depth(source) <= 0.0 || self.depth(ear) <= 0.0 || length - source.distance(ear) < APART.0 {
            return None;
        }
        let wall = cast(ear, direction).filter(|wall| self.has_face(ear + direction * wall.distance, wall.normal))?;
        let point = ear + direction * wall.distance;
        let off_wall = point + self.normal * (1e-3 + rounding_at(point));
        let obstacle = cast(off_wall, (source - off_wall).try_normalize()?);
        if obstacle.is_some_and(|obstacle| obstacle.distance < source.distance(off_wall) - SAME_WALL.1) {
            return None;
        }

        // A ray beside the spot may end on a neighbouring wall, but must not get past this one.
        let radius = (WAVELENGTH * wall.distance * (length - wall.distance).max(0.0) / length).sqrt() / 2.0;
        let across = self.normal.cross(Vec3::Y).normalize_or(Vec3::X);
        let mut is_filled = |aside: Vec3| {
            let toward = (point + aside * radius - ear).normalize_or(direction);
            cast(ear, toward).is_some_and(|hit| self.depth(ear + toward * hit.distance) > -radius.max(SAME_WALL.1))
        };
        let [wide, high] = [across, self.normal.cross(across)]
            .map(|side| (f32::from(is_filled(side)) + f32::from(is_filled(-side))) / 2.0);
        let reflectance = (1.0 - wall.absorption) * (1.0 - wall.openness);
        Some(Reflection { to_image, gain: reflectance.sqrt() * wide * high })
    }

    fn depth(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal)
    }

    fn has_face(&self, point: Vec3, normal: Vec3) -> bool {
        normal.dot(self.normal) > SAME_WALL.0 && self.depth(point).abs() < SAME_WALL.1
    }
}

/// The loudest echoes of a sound that is `straight` metres off, and whose direct sound goes a `way` of so many.
pub fn echoes_of(reflections: &[Reflection], straight: f32, way: f32, attenuation: &Attenuation) -> Echoes {
    let echoes = reflections.iter().map(|reflection| {
        let length = reflection.to_image.length();
        let by_curve = attenuation.curve(length);
        let by_physics = attenuation.curve(straight) * straight / length;
        let gain = by_physics.max(LEAST_UNDER_CAP * by_curve).min(by_curve) * attenuation.faded(length);
        Echo {
            seconds: (length - way).max(0.0) / SPEED_OF_SOUND,
            gain: gain * reflection.gain * smooth_step(APART, length - straight),
            bearing: Bearing::nearest(reflection.to_image),
        }
    });
    let mut echoes: Echoes = echoes.filter(|echo| is_audible(echo.gain) && echo.seconds < MAX_SECONDS).collect();
    echoes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    echoes.truncate(MAX_ECHOES);
    echoes
}
