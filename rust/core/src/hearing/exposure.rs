//! How a sound would be heard wherever it were made: what a search for a quiet way needs to know of hearing.

use std::sync::Arc;

use glam::Vec3;

use super::address::check_origin;
use super::area::NoiseArea;
use super::cover::{covering_noises, is_covered, is_own};
use super::host::{Host, SoundOf};
use super::masking_level::Masker;
use super::sound::SoundType;
use super::state::Hearing;
use crate::extent::{HIGHEST_ROOF, Nearness, Places};

/// For one type of sound, one emitter and one loudness, at the moment of asking.
pub struct Exposure {
    /// The listeners that subscribe to the type and neither own nor ignore the emitter, oldest first.
    pub guards: Vec<Guard>,
    /// The playing emitters and reported sounds that are strong enough to cover the sound somewhere.
    pub covers: Vec<Cover>,
    /// The covering areas that are.
    areas: Vec<Arc<NoiseArea>>,
    /// The emitters with places that are, each with the distance over which it hides the sound.
    places: Vec<(Arc<Places>, f32)>,
    /// Of the sound, where it is made.
    strength: f32,
}

/// One listener.
pub struct Guard {
    pub ear: Vec3,
    /// The longest route over which the sound gets to the ear.
    pub reach: f32,
    sound_type: Arc<SoundType>,
    loudness: f32,
    masker: Masker,
    min_strength: f32,
}

/// One noise that covers.
pub struct Cover {
    pub position: Vec3,
    /// Over no longer route does it hide the sound.
    pub reach: f32,
    sound_type: Arc<SoundType>,
    loudness: f32,
    /// Of the sound that it may hide.
    hidden_strength: f32,
}

impl<H: Host> Hearing<H> {
    /// The sound's position plays no part. It is asked about the `near` ball, a middle and a radius, and what cannot
    /// reach into that is left out.
    pub fn exposure(&mut self, host: &mut H, sound: &SoundOf<H>, near: (Vec3, f32)) -> Exposure {
        self.moment += 1;
        let SoundOf::<H> { type_name, sound_type, loudness, origin, .. } = sound;
        let reaches_in = |from: Vec3, reach: f32| reach > 0.0 && from.distance(near.0) < near.1 + reach;
        let (mut ears, is_in_turns) = (Vec::new(), !self.listeners.any_is_in_physics_mode());
        for (id, listener) in self.listeners.subscribers(type_name) {
            let reach = sound_type.reach(*loudness, listener.settings.sensitivity_to(type_name));
            if check_origin(&listener.settings, type_name, origin).is_ok()
                && let Some(ear) = listener.position(host, self.moment).filter(|&ear| reaches_in(ear, reach))
            {
                ears.push((listener.serial, id, ear, reach, listener.settings.acuity.min_strength));
            }
        }
        ears.sort_by_key(|&(serial, ..)| serial);
        let maskers = self.maskers(host, &ears.iter().map(|&(_, id, ..)| (id, 0.0)).collect::<Vec<_>>());
        let guards = ears.into_iter().zip(maskers).map(|((_, _, ear, reach, min_strength), masker)| Guard {
            ear,
            reach,
            sound_type: sound_type.clone(),
            loudness: *loudness,
            masker,
            min_strength,
        });

        let (scene, strength) = (self.scene(host, is_in_turns), sound.strength());
        let (mut covers, mut places) = (Vec::new(), Vec::new());
        for noise in covering_noises(&scene) {
            let reach = noise.sound_type.reach_above(noise.loudness, noise.reach(), 2.0 * strength);
            if let Some(its_places) = &noise.places {
                places.extend((!is_own(host, noise, sound)).then(|| (its_places.clone(), reach)));
            } else if reaches_in(noise.position, reach) && !is_own(host, noise, sound) {
                let (position, sound_type, loudness) = (noise.position, noise.sound_type.clone(), noise.loudness);
                covers.push(Cover { position, reach, sound_type, loudness, hidden_strength: strength });
            }
        }
        let hides = |area: &Arc<NoiseArea>| area.sound_type.covers && is_covered(strength, area.strength());
        let areas = scene.areas.into_iter().map(|(_, area)| area).filter(hides).collect();
        Exposure { guards: guards.collect(), covers, areas, places, strength }
    }
}

impl Exposure {
    /// Whether a noise that is not a point hides the sound at `point`. Where only its fade would, `is_in_sight` is
    /// asked about the straight line from its nearest point, in place of the route that a real sound gets.
    pub fn is_covered_by_area(&self, point: Vec3, mut is_in_sight: impl FnMut(Vec3, Vec3) -> bool) -> bool {
        let mut nearest = self.places.iter().filter_map(|(places, reach)| Some((places.nearest(point)?, *reach)));
        if nearest.any(|(from, reach)| from.distance(point) < reach && is_in_sight(from, point)) {
            return true;
        }
        self.areas.iter().any(|area| {
            if area.sky.is_some() {
                return is_in_sight(point + Vec3::Y * HIGHEST_ROOF, point);
            }
            area.volumes.iter().any(|volume| match volume.nearness(point) {
                Nearness::Inside => true,
                Nearness::Outside { distance, from, .. } => {
                    let cover = area.sound_type.arrival_strength(1.0, area.sound_type.range, distance);
                    is_covered(self.strength, cover.unwrap_or(0.0)) && is_in_sight(from, point)
                }
            })
        })
    }
}

impl Guard {
    /// The strength that is heard over a route of this distance and muffling, after masking. 0 if nothing is.
    pub fn heard_strength(&self, distance: f32, muffling: f32) -> f32 {
        let arrival = self.sound_type.muffled_strength(self.loudness, self.reach, distance, muffling);
        arrival.and_then(|arrival| self.masker.apply(arrival, self.min_strength).heard()).unwrap_or(0.0)
    }
}

impl Cover {
    /// Whether it hides the sound at the end of a route of this distance and muffling.
    pub fn hides(&self, distance: f32, muffling: f32) -> bool {
        let reach = self.sound_type.reach(self.loudness, 1.0);
        let strength = self.sound_type.muffled_strength(self.loudness, reach, distance, muffling);
        is_covered(self.hidden_strength, strength.unwrap_or(0.0))
    }
}
