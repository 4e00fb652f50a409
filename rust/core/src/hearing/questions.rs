//! Questions about sounds that are not made. They take the tick's steps, and change nothing that a game can see.

use super::address::{ear_for, ear_or_verdict};
use super::host::{Host, SoundOf};
use super::listener::{Acuity, ListenerId};
use super::masking::{add_sources, level_of_arrivals};
use super::masking_level::{Masked, MaskingLevel};
use super::measure::arrival_strength;
use super::sound::SoundType;
use super::state::Hearing;
use super::verdict::Verdict;
use crate::route::{Ear, Request, Route};

impl<H: Host> Hearing<H> {
    /// In the order in which they were added.
    pub fn who_would_hear(&mut self, host: &mut H, sound: &SoundOf<H>) -> Vec<H::Node> {
        self.moment += 1;
        let mut in_range = Vec::new();
        for (id, listener) in self.listeners.subscribers(&sound.type_name) {
            if let Ok(ear) = ear_for(host, self.moment, listener, sound) {
                in_range.push((listener.serial, id, ear));
            }
        }
        in_range.sort_by_key(|&(serial, ..)| serial);
        let ears = in_range.iter().map(|&(.., ear)| ear).collect();
        let routes = host.routes(&[Request { sound: sound.position, ears }]);
        let mut hearers = Vec::new();
        for ((_, id, ear), route) in in_range.into_iter().zip(routes) {
            if let Verdict::Heard { .. } = self.judge(host, sound, id, ear, route)
                && let Some(node) = self.listeners.node(id)
            {
                hearers.push(node.clone());
            }
        }
        hearers
    }

    pub fn explain(&mut self, host: &mut H, sound: &SoundOf<H>, id: ListenerId) -> Verdict {
        self.moment += 1;
        let Some(listener) = self.listeners.get_active(id) else { return Verdict::Nowhere };
        match ear_or_verdict(host, self.moment, listener, sound) {
            Ok(ear) => {
                // The search goes past the sound's reach, to tell a long route from none.
                let route = host.route(sound.position, Ear { limit: f32::INFINITY, ..ear });
                self.judge(host, sound, id, ear, route)
            }
            Err(verdict) => verdict,
        }
    }

    /// The strength of the strongest sound that masks for the listener now.
    pub fn noise_level(&mut self, host: &mut H, id: ListenerId) -> f32 {
        self.moment += 1;
        self.masking_level(host, id).against(None).strength
    }

    /// The strength with which a sound would be heard at the end of a route, against the ambient noise alone.
    pub fn strength_after(&self, distance: f32, sound_type: &SoundType, loudness: f32, acuity: Acuity) -> Option<f32> {
        let arrival =
            sound_type.arrival_strength(loudness, sound_type.reach(loudness, acuity.sensitivity), distance)?;
        match MaskingLevel::new(self.ambient_noise).against(None).apply(arrival, acuity.min_strength) {
            Masked::Heard { left } => Some(left),
            Masked::TooWeak { .. } | Masked::Drowned => None,
        }
    }

    /// The steps that follow the search for a route.
    fn judge(&mut self, host: &mut H, sound: &SoundOf<H>, id: ListenerId, ear: Ear, route: Option<Route>) -> Verdict {
        let strength = route.as_ref().and_then(|route| arrival_strength::<H>(sound, ear, route));
        let (Some(route), Some(strength)) = (&route, strength) else {
            return Verdict::not_arrived(route.as_ref(), ear.limit);
        };
        let min_strength = self.listeners.acuity(id).unwrap_or_default().min_strength;
        self.masking_level(host, id).against(None).verdict(strength, min_strength, route.distance, ear.limit)
    }

    /// The level that the listener's next turn would have, so with the sounds that still wait for the tick.
    fn masking_level(&mut self, host: &mut H, id: ListenerId) -> MaskingLevel {
        let Some(listener) = self.listeners.get_active(id) else { return MaskingLevel::new(0.0) };
        let mut level = level_of_arrivals(listener, self.ambient_noise, self.now);
        if !listener.settings.is_manual && self.speed_of_sound == 0.0 {
            for sound in &self.unaddressed {
                if listener.minds(&sound.type_name, &sound.sound_type)
                    && let Ok(ear) = ear_for(host, self.moment, listener, sound)
                    && let Some(route) = host.route(sound.position, ear)
                    && let Some(strength) = arrival_strength::<H>(sound, ear, &route)
                {
                    level.add(strength, &sound.sound_type, sound.source);
                }
            }
        }
        add_sources(self, host, id, &mut level);
        level
    }
}
