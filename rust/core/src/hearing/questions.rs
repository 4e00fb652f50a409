//! Questions about sounds that are not made. They take the tick's steps, and change nothing that a game can see.

use std::sync::Arc;

use glam::Vec3;

use super::address::{ear_for, ear_or_verdict};
use super::cover::{find_cover, is_covered};
use super::direction::perceive;
use super::host::{Host, PerceptionOf, SoundOf};
use super::listener::{Acuity, Arrival};
use super::masking::{add_ear, add_masker, level_of_arrivals};
use super::masking_level::{Masked, Masker, MaskingLevel};
use super::noise_levels::NoiseLevels;
use super::perception::ListenerId;
use super::route_cache::End;
use super::scene::Noise;
use super::state::Hearing;
use super::verdict::Verdict;
use crate::route::{Conditions, Ear, Request, Route};

/// A listener's serial, whether it is in manual mode, its id and its ear.
type InRange = (u64, bool, ListenerId, Ear);

/// A listener that would hear a sound.
struct Hearer {
    id: ListenerId,
    /// Where the sound is for this listener.
    position: Vec3,
    route: Route,
    reach: f32,
    arrival_strength: f32,
    left: f32,
}

impl<H: Host> Hearing<H> {
    /// In the order in which they were added.
    pub fn who_would_hear(&mut self, host: &mut H, sound: &SoundOf<H>) -> Vec<H::Node> {
        let hearers = self.hearers(host, sound);
        hearers.iter().filter_map(|hearer| self.listeners.node(hearer.id)).cloned().collect()
    }

    /// The sound as each of those would get it, strongest first.
    pub fn preview(&mut self, host: &mut H, sound: SoundOf<H>) -> Vec<PerceptionOf<H>> {
        let mut hearers = self.hearers(host, &sound);
        hearers.sort_by(|a, b| b.left.total_cmp(&a.left));
        let (sound, mut perceptions) = (Arc::new(sound), Vec::new());
        for Hearer { id, position, route, reach, arrival_strength: strength, left } in hearers {
            let Some(listener) = self.listeners.get_active(id) else { continue };
            let when = if listener.settings.is_manual { (listener.memory.turns + 1) as f64 } else { self.now };
            let error = listener.errors.clone().next(sound.origin.emitter(), when);
            let sound = if sound.places.is_some() { Arc::new(sound.at(position)) } else { sound.clone() };
            let arrival = Arrival { sound, route: Arc::new(route), strength, reach, due: self.now };
            perceptions.push(perceive(host, (id, listener), arrival, Masked::Heard { left }, error, self.now));
        }
        perceptions
    }

    pub fn explain(&mut self, host: &mut H, sound: &SoundOf<H>, id: ListenerId) -> Verdict {
        self.moment += 1;
        let Some(listener) = self.listeners.get_active(id) else { return Verdict::Nowhere };
        let (is_manual, min_strength) = (listener.settings.is_manual, listener.settings.acuity.min_strength);
        let ear = match ear_or_verdict(host, self.moment, listener, sound) {
            Ok(ear) => ear,
            Err(verdict) => return verdict,
        };
        let placed = self.placed_for(host, sound, Ear { limit: f32::INFINITY, ..ear });
        let sound = placed.as_ref().unwrap_or(sound);
        if let Some(verdict) = self.cover_of(host, sound, is_manual) {
            return verdict;
        }
        // The search goes past the sound's reach, to tell a long route from none.
        let route = host.route(sound.position, Ear { limit: f32::INFINITY, ..ear });
        let strength = route.as_ref().and_then(|it| sound.sound_type.strength_along(sound.loudness, ear.limit, it));
        let (Some(route), Some(strength)) = (&route, strength) else {
            return Verdict::not_arrived(route.as_ref(), ear.limit);
        };
        self.maskers(host, &[(id, strength)])[0].verdict(strength, min_strength, route.distance, ear.limit)
    }

    /// The strength of the strongest sound that masks for the listener now.
    pub fn noise_level(&mut self, host: &mut H, id: ListenerId) -> f32 {
        self.moment += 1;
        self.maskers(host, &[(id, 0.0)])[0].strength
    }

    /// The strength of the strongest background sound, noise area or ambient noise at a point.
    pub fn noise_at(&mut self, host: &mut H, position: Vec3) -> f32 {
        let (scene, mut levels) = (self.scene(host, false), NoiseLevels::new(host));
        let place = levels.add_place(MaskingLevel::new(scene.ambient_noise), End::Place, position, scene.ambient_noise);
        for noise in scene.emitters.iter().chain(&scene.lasting) {
            levels.add_noise(place, noise, noise.reach(), || noise.sound_type.background && noise.sound_type.masks);
        }
        for (id, area) in &scene.areas {
            levels.add_area(place, *id, area);
        }
        levels.finish(host, &mut self.routes, &scene, &mut Conditions::default())[0].against(None).strength
    }

    /// At each point, the strength of the strongest of the areas that `counts` accepts, given an id and whether the
    /// area covers.
    pub fn area_noise_at(&mut self, host: &mut H, points: &[Vec3], counts: impl Fn(u64, bool) -> bool) -> Vec<f32> {
        let (scene, mut levels) = (self.scene(host, false), NoiseLevels::new(host));
        for &point in points {
            let place = levels.add_place(MaskingLevel::new(0.0), End::Place, point, 0.0);
            for (id, area) in scene.areas.iter().filter(|(id, area)| counts(*id, area.sound_type.covers)) {
                levels.add_area(place, *id, area);
            }
        }
        let levels = levels.finish(host, &mut self.routes, &scene, &mut Conditions::default());
        levels.iter().map(|level| level.against(None).strength).collect()
    }

    /// The strength with which a sound would be heard that is `made` so strong and has this strength on `arrival`, against
    /// the ambient noise, a `cover` where it is made and a `noise` at the ear.
    pub fn strength_after(&self, [made, arrival]: [f32; 2], acuity: Acuity, [cover, noise]: [f32; 2]) -> Option<f32> {
        if is_covered(made, cover) {
            return None;
        }
        MaskingLevel::new(self.ambient_noise.max(noise)).against(None).apply(arrival, acuity.min_strength).heard()
    }

    /// What each listener's next turn would have to stand against, so with the sounds that still wait for the tick. A
    /// masker may be missed if it is no stronger than the strength that is given with the listener.
    pub(super) fn maskers(&mut self, host: &mut H, listeners: &[(ListenerId, f32)]) -> Vec<Masker> {
        if listeners.is_empty() {
            return Vec::new();
        }
        let (scene, mut levels) = (self.scene(host, false), NoiseLevels::new(host));
        let waiting: Vec<_> = if self.speed_of_sound == 0.0 {
            self.unaddressed.iter().map(Noise::of_sound).collect()
        } else {
            Vec::new()
        };
        for &(id, strength) in listeners {
            let Some(listener) = self.listeners.get_active(id) else {
                levels.levels.push(MaskingLevel::new(0.0));
                continue;
            };
            let level = level_of_arrivals(listener, self.ambient_noise, self.now);
            let Some(ear) = listener.position(host, self.moment) else {
                levels.levels.push(level);
                continue;
            };
            let floor = strength.max(level.against(None).strength);
            let place = add_ear(&mut levels, host, &scene, listener, (ear, level), floor, false);
            if !listener.settings.is_manual {
                let awaited = waiting.iter().zip(&self.unaddressed).filter(|(_, sound)| listener.awaits(sound));
                awaited.for_each(|(noise, _)| add_masker(&mut levels, host, listener, place, noise));
            }
        }
        let levels = levels.finish(host, &mut self.routes, &scene, &mut Conditions::default());
        levels.iter().map(|level| level.against(None).clone()).collect()
    }

    fn cover_of(&mut self, host: &mut H, sound: &SoundOf<H>, is_manual: bool) -> Option<Verdict> {
        let scene = self.scene(host, is_manual);
        find_cover(host, &mut self.routes, &scene, sound)
    }

    /// In the order in which they were added.
    fn hearers(&mut self, host: &mut H, sound: &SoundOf<H>) -> Vec<Hearer> {
        self.moment += 1;
        let mut in_range = Vec::new();
        for (id, listener) in self.listeners.subscribers(&sound.type_name) {
            if let Ok(ear) = ear_for(host, self.moment, listener, sound) {
                in_range.push((listener.serial, listener.settings.is_manual, id, ear));
            }
        }
        in_range.sort_by_key(|&(serial, ..)| serial);
        if sound.places.is_none() {
            return self.hearers_among(host, sound, in_range);
        }
        let of_own_part = |listener @ (.., ear): InRange| {
            let placed = self.placed_for(host, sound, ear)?;
            self.hearers_among(host, &placed, vec![listener]).pop()
        };
        in_range.into_iter().filter_map(of_own_part).collect()
    }

    /// For a sound at a point.
    fn hearers_among(&mut self, host: &mut H, sound: &SoundOf<H>, mut in_range: Vec<InRange>) -> Vec<Hearer> {
        for mode in [false, true] {
            let is_in_mode = |&(_, is_manual, ..): &InRange| is_manual == mode;
            if in_range.iter().any(is_in_mode) && self.cover_of(host, sound, mode).is_some() {
                in_range.retain(|listener| !is_in_mode(listener));
            }
        }

        let ears = in_range.iter().map(|&(.., ear)| ear).collect();
        let routes = host.routes(&[Request { sound: sound.position, ears }]);
        let mut reached = Vec::new();
        for ((.., id, ear), route) in in_range.into_iter().zip(routes) {
            if let Some(route) = route
                && let Some(strength) = sound.sound_type.strength_along(sound.loudness, ear.limit, &route)
            {
                let (position, reach) = (sound.position, ear.limit);
                reached.push(Hearer { id, position, route, reach, arrival_strength: strength, left: strength });
            }
        }

        let strengths: Vec<_> = reached.iter().map(|hearer| (hearer.id, hearer.arrival_strength)).collect();
        let maskers = self.maskers(host, &strengths);
        let mask = |(hearer, masker): (Hearer, Masker)| {
            let min_strength = self.listeners.get_active(hearer.id)?.settings.acuity.min_strength;
            Some(Hearer { left: masker.apply(hearer.arrival_strength, min_strength).heard()?, ..hearer })
        };
        reached.into_iter().zip(maskers).filter_map(mask).collect()
    }
}
