//! The second step: the route to each addressed listener, and the strength that is left at its end.

use std::sync::Arc;

use super::host::{Host, MAX_WAITING_SOUNDS, SoundOf};
use super::listener::{Arrival, ListenerId};
use super::source::KnownRoute;
use super::state::{Addressed, Hearing};
use super::trace;
use crate::route::{Ear, Request, Route};

/// Sounds are routed this many at a time: enough to share work among them, few enough to bound the memory.
pub const BATCH: usize = 128;

/// Gives an `Arrival` to each listener that its sound reaches.
pub fn measure<H: Host>(hearing: &mut Hearing<H>, host: &mut H, batch: &[Addressed<H>]) {
    let level_version = host.level_version();
    let mut requests = Vec::with_capacity(batch.len());
    let mut asked = Vec::new();
    for Addressed { sound, listeners } in batch {
        let mut ears = Vec::with_capacity(listeners.len());
        for &(id, ear) in listeners {
            let source = sound.source.and_then(|source| hearing.sources.get(&source));
            if let Some(known) = source.and_then(|source| source.known_route(id, sound.position, ear, level_version)) {
                let route = known.route.clone();
                arrive(hearing, host, sound, (id, ear), route);
            } else {
                ears.push(ear);
                asked.push((sound, id, ear));
            }
        }
        requests.push(Request { sound: sound.position, ears });
    }
    for ((sound, id, ear), route) in asked.into_iter().zip(host.routes(&requests)) {
        let route = route.map(Arc::new);
        hearing.stats.routes += 1;
        if let Some(source) = sound.source.and_then(|source| hearing.sources.get_mut(&source)) {
            source.note_route(id, KnownRoute { from: sound.position, to: ear, level_version, route: route.clone() });
        }
        arrive(hearing, host, sound, (id, ear), route);
    }
}

/// Measures the sounds that were addressed to listeners in manual mode.
pub fn measure_manual_sounds<H: Host>(hearing: &mut Hearing<H>, host: &mut H) {
    for batch in std::mem::take(&mut hearing.unmeasured).chunks(BATCH) {
        measure(hearing, host, batch);
    }
}

/// The strength at the end of `route`. None if the route is longer than the sound's reach, which is the ear's limit.
pub fn arrival_strength<H: Host>(sound: &SoundOf<H>, ear: Ear, route: &Route) -> Option<f32> {
    sound.sound_type.arrival_strength(sound.loudness, ear.limit, route.distance)
}

/// In seconds.
pub fn travel_time(route: &Route, speed_of_sound: f32) -> f64 {
    if speed_of_sound > 0.0 { f64::from(route.length) / f64::from(speed_of_sound) } else { 0.0 }
}

fn arrive<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    sound: &Arc<SoundOf<H>>,
    (id, ear): (ListenerId, Ear),
    route: Option<Arc<Route>>,
) {
    let strength = route.as_ref().and_then(|route| arrival_strength::<H>(sound, ear, route));
    let (Some(route), Some(strength)) = (route, strength) else {
        return trace::note_loss(hearing, host, sound, id, ear);
    };
    let Some(listener) = hearing.listeners.get_active_mut(id) else { return };
    if sound.is_repeat && listener.settings.is_manual {
        // Only the newest repeat waits, or a long pause between turns would fill the queue with them.
        listener.arrivals.retain(|old| !(old.sound.is_repeat && old.sound.source == sound.source));
    }
    let due = sound.made_at + travel_time(&route, hearing.speed_of_sound);
    listener.arrivals.push(Arrival { sound: sound.clone(), route, strength, reach: ear.limit, due });
    // Trimming at twice the limit keeps a flood at constant cost for each sound.
    listener.trim_arrivals(host, 2 * MAX_WAITING_SOUNDS);
    if listener.arrivals.len() == 1 {
        hearing.listeners.expect_sounds(id);
    }
}
