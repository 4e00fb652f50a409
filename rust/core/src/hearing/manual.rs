//! Listeners in manual mode, for which turns stand in for time.
//!
//! A playing emitter's repeats come by the clock, so they are not for these listeners. Each hears it at its own turn.

use std::sync::Arc;

use smallvec::smallvec;

use super::address::{Audience, address};
use super::host::Host;
use super::perception::ListenerId;
use super::sound::{Sound, SourceId};
use super::state::Hearing;
use crate::extent::least_distance;

impl<H: Host> Hearing<H> {
    /// Has the level look at all that the routes of the unmeasured sounds can meet. What it notices by itself depends on
    /// how many frames have passed.
    pub(super) fn look_round_manual_sounds(&mut self, host: &mut H) {
        for addressed in &self.unmeasured {
            let reach = addressed.pairs.iter().map(|pair| pair.ear.limit).fold(0.0, f32::max);
            host.look_closely(addressed.sounds[0].position, reach);
        }
    }

    /// Addresses to one listener the sound of each repeating emitter, from where that is now. It takes the place of
    /// what waits from the same emitter.
    pub(super) fn address_sources_to(&mut self, host: &mut H, id: ListenerId) {
        let Some(listener) = self.listeners.get_active_mut(id) else { return };
        let sources = &self.sources;
        let repeats = |source: &SourceId| sources.get(source).is_some_and(|it| it.settings.interval > 0.0);
        let replaced = listener.arrivals.extract_if(.., |arrival| arrival.sound.source.as_ref().is_some_and(repeats));
        let starting: Vec<_> = replaced.filter(|it| !it.sound.is_repeat).filter_map(|it| it.sound.source).collect();
        let is_heard =
            |source: &SourceId| repeats(source) && listener.types.contains(&sources[source].settings.type_name);
        for source in sources.keys().copied().filter(is_heard).collect::<Vec<_>>() {
            let loudness = self.sources[&source].settings.loudness;
            let Some(sound) = self.sound_of_source(host, source, loudness) else { continue };
            let sound = Arc::new(Sound { is_repeat: !starting.contains(&source), number: self.next_sound, ..sound });
            self.next_sound += 1;
            let addressed = address(self, host, smallvec![sound], Audience::Only(id));
            self.unmeasured.extend(addressed);
        }
    }

    /// As `look_round_manual_sounds`, for the emitters that the listener may hear, or that may mask in its turn.
    pub(super) fn look_round_ear(&mut self, host: &mut H, id: ListenerId) {
        let Some(listener) = self.listeners.get_active(id).filter(|_| !self.sources.is_empty()) else { return };
        let Some(ear) = listener.position(host, self.moment) else { return };
        let minded = self.sources.values().filter(|it| listener.minds(&it.settings.type_name, &it.sound_type));
        let reaches = minded.filter_map(|source| {
            let sensitivity = listener.settings.sensitivity_to(&source.settings.type_name);
            let reach = source.sound_type.reach(source.settings.loudness, sensitivity);
            let (position, places) = (host.position(&source.node)?, host.places(&source.node));
            (least_distance(position, places.as_deref(), ear, host.shortcuts()) < reach).then_some(reach)
        });
        if let Some(reach) = reaches.reduce(f32::max) {
            host.look_closely(ear, reach);
        }
    }
}
