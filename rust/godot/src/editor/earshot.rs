//! Measures the floor round a sound or an ear, a slice of time in each frame.

use std::time::Instant;

use glam::Vec3;
use hammerite_core::earshot;
use hammerite_core::extent::Way;
use hammerite_core::mesh::floor::Floor;
use hammerite_core::route::Ear;

use super::ground::Ground;
use super::subject::{Kind, Question};
use crate::support::space::Dimension;
use crate::world::map::Map;

/// Of the grid, for the first pass, which keeps up with a drag, and for the second.
const ROUGH_CELLS: usize = 400;
const FINE_CELLS: usize = 8000;
const POINTS_IN_A_SEARCH: usize = 256;
/// Of a sound that is not a point, each has a search of its own.
const SEARCHES_AT_A_TIME: usize = 16;
/// Above the floor's points, which float about 0.3 m over the floor: a standing listener, and a sound near the ground.
const EAR_HEIGHT: f32 = 1.3;
const SOUND_HEIGHT: f32 = 0.25;

pub struct Earshot {
    pub question: Question,
    pub is_fine: bool,
    pub floor: Floor,
    /// While the floor is still being found among the colliders.
    ground: Option<Ground>,
    /// What a game gets from `get_earshot`. None for a noise area.
    arrivals: Option<earshot::Earshot>,
    /// For the floor's points so far: the share of the sound's strength that is heard.
    pub shares: Vec<f32>,
}

impl Earshot {
    pub fn new(question: Question, is_fine: bool, map: &mut Map) -> Self {
        let cells = if is_fine { FINE_CELLS } else { ROUGH_CELLS };
        let center = question.center - Vec3::Y * height(&question);
        let (mut floor, mut ground, mut arrivals) = (Floor::default(), None, None);
        if let Some(level) = &mut map.host.level {
            let Question { sound_type, loudness, acuity, kind, .. } = &question;
            if !matches!(kind, Kind::NoiseArea(_)) && question.places.is_none() {
                arrivals = Some(level.earshot(question.center, sound_type.clone(), *loudness, acuity.sensitivity));
            }
            if question.units.dimension == Dimension::Solid && level.has_air_over_ground_at(question.center) {
                // Each cell has a point on each storey.
                ground = Some(Ground::around(level.copied_colliders(), center, question.radius(), cells / 2));
            } else {
                floor = Floor::around(&level.floor(), center, question.radius(), cells);
            }
        }
        Self { question, is_fine, floor, ground, arrivals, shares: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.ground.is_none() && self.shares.len() == self.floor.points.len()
    }

    pub fn measure(&mut self, map: &mut Map, until: Instant) {
        self.ground.take_if(|ground| {
            map.host.level.as_ref().is_none_or(|level| ground.extend(&mut self.floor, level.copied_colliders(), until))
        });
        if self.ground.is_some() {
            return;
        }
        let question = &self.question;
        let is_extended = question.places.is_some() || map.hearing.has_noise_under_open_sky();
        let count = if is_extended { SEARCHES_AT_A_TIME } else { POINTS_IN_A_SEARCH };
        for points in self.floor.points[self.shares.len()..].chunks(count) {
            let points: Vec<Vec3> = points.iter().map(|&point| point + Vec3::Y * height(question)).collect();
            let strengths = match (question.kind, &self.arrivals) {
                (Kind::NoiseArea(number), _) => map.hearing.area_noise_at(&mut map.host, &points, |id, _| id == number),
                _ if question.places.is_some() => strengths_from_places(question, &points, map),
                (_, Some(arrivals)) => heard_strengths(question, arrivals, &points, map),
                (_, None) => vec![0.0; points.len()],
            };
            let full = (question.sound_type.strength * question.loudness).max(f32::MIN_POSITIVE);
            self.shares.extend(strengths.iter().map(|strength| strength / full));
            if Instant::now() >= until {
                return;
            }
        }
    }
}

/// A route is the same both ways, so a receiver's sound also spreads from the middle.
fn heard_strengths(question: &Question, arrivals: &earshot::Earshot, points: &[Vec3], map: &mut Map) -> Vec<f32> {
    let (center, is_receiver) = (question.center, question.kind == Kind::Receiver);
    // Every area masks at the ear, and only those that cover count where the sound is made.
    let at_center = map.hearing.area_noise_at(&mut map.host, &[center], |_, covers| covers || is_receiver)[0];
    let at_points = map.hearing.area_noise_at(&mut map.host, points, |_, covers| covers || !is_receiver);
    let heard = |(arrival, at_point): (f32, f32)| {
        let cover_and_noise = if is_receiver { [at_point, at_center] } else { [at_center, at_point] };
        map.hearing.strength_after([arrivals.strength(), arrival], question.acuity, cover_and_noise)
    };
    arrivals.strengths_at(points).into_iter().zip(at_points).map(heard).map(Option::unwrap_or_default).collect()
}

/// Each point hears the part that has its cheapest route.
fn strengths_from_places(question: &Question, points: &[Vec3], map: &mut Map) -> Vec<f32> {
    let Question { places: Some(places), sound_type, loudness, acuity, .. } = question else { return Vec::new() };
    let ears: Vec<Ear> = points.iter().map(|&position| sound_type.ear(position, question.reach())).collect();
    let ways = map.hearing.ways_from(&mut map.host, places, &ears);
    let heard = |(way, point): (Option<Way>, &Vec3)| {
        let Way { part, route } = way?;
        let cover = map.hearing.area_noise_at(&mut map.host, &[part.position], |_, covers| covers)[0];
        let noise = map.hearing.area_noise_at(&mut map.host, &[*point], |_, _| true)[0];
        let arrival = sound_type.strength_along(*loudness, question.reach(), &route)?;
        map.hearing.strength_after([sound_type.strength * loudness, arrival], *acuity, [cover, noise])
    };
    ways.into_iter().zip(points).map(heard).map(Option::unwrap_or_default).collect()
}

fn height(question: &Question) -> f32 {
    match (question.units.dimension, question.kind) {
        (Dimension::Flat, _) => 0.0,
        (Dimension::Solid, Kind::Emitter) => EAR_HEIGHT,
        (Dimension::Solid, _) => SOUND_HEIGHT,
    }
}
