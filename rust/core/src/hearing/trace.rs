//! What became of each sound at each ear, for a debug view. Each function returns at once while there is no trace.

use std::sync::Arc;

use glam::Vec3;

use super::address::ear_or_verdict;
use super::host::{Host, PerceptionOf, SoundOf};
use super::listener::Arrival;
use super::masking_level::Masker;
use super::perception::ListenerId;
use super::round::Pair;
use super::state::Hearing;
use super::verdict::{Outcome, Verdict};
use crate::route::{Ear, Route};

/// A trace holds no more until it is emptied.
const MAX_OUTCOMES: usize = 512;
/// Sounds that never arrive may fill only half of it, so that there is room for those that do.
const MAX_MISSES: usize = MAX_OUTCOMES / 2;
/// A listener that is further off than this many reaches gets no outcome: nobody expects it to hear.
const NEAR_MISS: f32 = 1.5;

/// Notes the listeners nearby that the sound will not be addressed to.
pub fn note_unaddressed<H: Host>(hearing: &mut Hearing<H>, host: &mut H, sound: &SoundOf<H>) {
    let Some(outcomes) = &mut hearing.trace else { return };
    for (id, listener) in hearing.listeners.active() {
        if outcomes.len() >= MAX_MISSES {
            return;
        }
        let Err(verdict) = ear_or_verdict(host, hearing.moment, listener, sound) else { continue };
        let Some(ear) = listener.position(host, hearing.moment) else { continue };
        let reach = sound.sound_type.reach(sound.loudness, listener.settings.sensitivity_to(&sound.type_name));
        let is_noise = sound.sound_type.background || sound.sound_type.covers;
        let only_masks = is_noise && matches!(verdict, Verdict::NotSubscribed { .. });
        if !only_masks && sound.distance_to(ear) < reach * NEAR_MISS {
            outcomes.push(Outcome { sound: sound.nearest_to(ear), ..outcome::<H>(id, sound, ear, verdict, None) });
        }
    }
}

/// For a sound that was routed and did not get there. That search stopped at its reach, so this one goes on.
pub fn note_loss<H: Host>(hearing: &mut Hearing<H>, host: &mut H, sound: &SoundOf<H>, id: ListenerId, ear: Ear) {
    let Some(outcomes) = with_room(&mut hearing.trace, MAX_MISSES) else { return };
    if !hearing.listeners.get_active(id).is_some_and(|listener| listener.types.contains(&sound.type_name)) {
        return;
    }
    let route = host.route(sound.position, Ear { limit: f32::INFINITY, ..ear });
    let verdict = Verdict::not_arrived(route.as_ref(), ear.limit);
    outcomes.push(outcome::<H>(id, sound, ear.position, verdict, route.map(Arc::new)));
}

/// For a sound that a noise has hidden where it was made.
pub fn note_covered<H: Host>(hearing: &mut Hearing<H>, Pair { sound, listener, ear, .. }: &Pair<H>, verdict: &Verdict) {
    let Some(outcomes) = with_room(&mut hearing.trace, MAX_MISSES) else { return };
    if hearing.listeners.get_active(*listener).is_some_and(|listener| listener.types.contains(&sound.type_name)) {
        outcomes.push(outcome::<H>(*listener, sound, ear.position, verdict.clone(), None));
    }
}

/// For a sound that has arrived and stands against `masker`.
pub fn note_drowned<H: Host>(
    hearing: &mut Hearing<H>,
    id: ListenerId,
    arrival: &Arrival<H>,
    masker: &Masker,
    min_strength: f32,
) {
    let Some(outcomes) = with_room(&mut hearing.trace, MAX_OUTCOMES) else { return };
    let verdict = masker.verdict(arrival.strength, min_strength, arrival.route.distance, arrival.reach);
    outcomes.push(outcome::<H>(id, &arrival.sound, arrival.ear(), verdict, Some(arrival.route.clone())));
}

pub fn note_heard<H: Host>(trace: &mut Option<Vec<Outcome>>, heard: &PerceptionOf<H>, reach: f32) {
    let Some(outcomes) = with_room(trace, MAX_OUTCOMES) else { return };
    let (sound, route) = (&heard.sound, &heard.route);
    let verdict =
        Verdict::Heard { arrival: heard.arrival_strength, left: heard.strength, distance: route.distance, reach };
    let ear = route.points.last().copied().unwrap_or(sound.position);
    let outcome = outcome::<H>(heard.listener, sound, ear, verdict, Some(route.clone()));
    outcomes.push(Outcome { perceived: Some(heard.direction), ..outcome });
}

fn with_room(trace: &mut Option<Vec<Outcome>>, limit: usize) -> Option<&mut Vec<Outcome>> {
    trace.as_mut().filter(|outcomes| outcomes.len() < limit)
}

fn outcome<H: Host>(
    listener: ListenerId,
    sound: &SoundOf<H>,
    ear: Vec3,
    verdict: Verdict,
    route: Option<Arc<Route>>,
) -> Outcome {
    let (sound_type, emitter) = (sound.sound_type.clone(), sound.origin.emitter());
    Outcome { listener, sound_type, emitter, sound: sound.position, ear, verdict, route, perceived: None }
}
