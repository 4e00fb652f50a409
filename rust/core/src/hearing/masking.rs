//! The third step: the sounds that have come to a listener, and all else that sounds there, mask each other.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::address::admit;
use super::host::{Host, MAX_WAITING_SOUNDS};
use super::listener::{Arrival, Lingering, Listener, ListenerId};
pub use super::masking_level::mask;
use super::masking_level::{Masked, MaskingLevel};
use super::measure::travel_time;
use super::source::KnownRoute;
use super::state::Hearing;
use super::trace;

/// Takes the arrivals that are due, and returns those of the listener's types, strongest first, with what is left.
pub(super) fn mask_arrivals<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    id: ListenerId,
) -> Vec<(Arrival<H>, Masked)> {
    let Some(listener) = hearing.listeners.get_active_mut(id) else { return Vec::new() };
    listener.trim_arrivals(host, MAX_WAITING_SOUNDS);
    let mut level = level_of_arrivals(listener, hearing.ambient_noise, hearing.now);
    let mut arrived = take_due_arrivals(listener, hearing.now);
    leave_lingering(listener, &arrived, hearing.now);
    arrived.retain(|arrival| listener.types.contains(&arrival.sound.type_name));
    let min_strength = listener.settings.acuity.min_strength;
    if !arrived.is_empty() {
        hearing.stats.routes += add_sources(hearing, host, id, &mut level);
    }
    let mut masked = Vec::with_capacity(arrived.len());
    for arrival in arrived {
        let masker = level.against(arrival.sound.source);
        let result = masker.apply(arrival.strength, min_strength);
        if let Masked::Heard { .. } = result {
            hearing.stats.heard += 1;
        } else {
            hearing.stats.drowned += 1;
            trace::note_drowned(hearing, id, &arrival, masker);
        }
        masked.push((arrival, result));
    }
    masked
}

/// All that masks for the listener but the playing emitters.
pub(super) fn level_of_arrivals<H: Host>(listener: &Listener<H>, ambient_noise: f32, now: f64) -> MaskingLevel {
    let mut level = MaskingLevel::new(ambient_noise);
    for lingering in &listener.lingering {
        if lingering.until > now && !listener.settings.is_manual {
            level.add(lingering.strength, &lingering.sound_type, None);
        }
    }
    for Arrival { sound, strength, due, .. } in &listener.arrivals {
        if listener.has_arrived(*due, now) && listener.minds(&sound.type_name, &sound.sound_type) {
            level.add(*strength, &sound.sound_type, sound.source);
        }
    }
    level
}

/// Adds the playing emitters that mask for the listener. Returns how many routes that took.
pub(super) fn add_sources<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    id: ListenerId,
    level: &mut MaskingLevel,
) -> u64 {
    let Some(listener) = hearing.listeners.get_active(id) else { return 0 };
    let (moment, with_groups) = (hearing.moment, hearing.listeners.any_ignores_groups());
    let level_version = host.level_version();
    let mut searches = 0;
    for (&source_id, source) in &mut hearing.sources {
        if !source.sound_type.masks || !listener.minds(&source.settings.type_name, &source.sound_type) {
            continue;
        }
        let (Some(from), Some(to)) = (source.position(host, moment), listener.position(host, moment)) else { continue };
        let loudness = source.settings.loudness;
        let reach = source.sound_type.reach(loudness, listener.settings.acuity.sensitivity);
        let Ok(ear) = admit(&listener.settings, to, from, reach, || source.origin(host, moment, with_groups)) else {
            continue;
        };
        let route = if let Some(known) = source.known_route(id, from, ear, level_version) {
            known.route.clone()
        } else {
            let route = host.route(from, ear).map(Arc::new);
            source.note_route(id, KnownRoute { from, to: ear, level_version, route: route.clone() });
            searches += 1;
            route
        };
        if let Some(route) = route
            && listener.has_arrived(source.started_at + travel_time(&route, hearing.speed_of_sound), hearing.now)
            && let Some(strength) = source.sound_type.arrival_strength(loudness, reach, route.distance)
        {
            level.add(strength, &source.sound_type, Some(source_id));
        }
    }
    searches
}

/// Strongest first.
fn take_due_arrivals<H: Host>(listener: &mut Listener<H>, now: f64) -> Vec<Arrival<H>> {
    let mut waiting = std::mem::take(&mut listener.arrivals);
    let mut arrived: Vec<_> = waiting.extract_if(.., |arrival| listener.has_arrived(arrival.due, now)).collect();
    listener.arrivals = waiting;
    arrived.sort_by(Arrival::stronger_first);
    if arrived.iter().any(|arrival| arrival.sound.is_repeat) {
        // An emitter is heard once in a turn, however long the turn was in coming.
        let mut sources = BTreeSet::new();
        arrived.retain(|arrival| arrival.sound.source.is_none_or(|source| sources.insert(source)));
    }
    arrived
}

/// A reported sound goes on masking for its type's `duration`, except between a manual listener's turns.
fn leave_lingering<H: Host>(listener: &mut Listener<H>, arrived: &[Arrival<H>], now: f64) {
    listener.lingering.retain(|lingering| lingering.until > now);
    if listener.settings.is_manual {
        return;
    }
    for &Arrival { ref sound, strength, .. } in arrived {
        let until = now + f64::from(sound.sound_type.duration);
        let outdoes_it = |other: &Lingering| other.strength >= strength && other.until >= until;
        if sound.source.is_none() && sound.sound_type.masks && !listener.lingering.iter().any(outdoes_it) {
            listener.lingering.retain(|other| other.strength > strength || other.until > until);
            listener.lingering.push(Lingering { sound_type: sound.sound_type.clone(), strength, until });
        }
    }
}
