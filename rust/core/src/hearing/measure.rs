//! The second step: the route to each addressed listener, and the strength that is left at its end.

use std::sync::Arc;

use super::cover::find_cover;
use super::host::{Host, MAX_WAITING_SOUNDS};
use super::listener::Arrival;
use super::noise_levels::travel_time;
use super::round::{Addressed, Pair, Round, SearchAhead};
use super::route_cache::{End, Search};
use super::state::Hearing;
use super::trace;
use crate::route::{Ear, Request, Route};

/// A search ahead serves the first so many of a sound's pairs, since its beginning cannot be spread.
const PAIRS_AHEAD: usize = 128;
/// One step of it looks into so many polygons, which takes about as long as a short route.
const VISITS_IN_A_STEP: u64 = 600;

/// Takes the search ahead of the round's next sound further, by `steps` or by its beginning. Returns how many it took.
pub fn search_ahead<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, steps: usize) -> usize {
    let Some(addressed) = round.unmeasured.front_mut() else { return 0 };
    if addressed.search_ahead == Some(SearchAhead::Begun) {
        addressed.search_ahead.take_if(|_| host.go_on_searching(steps as u64 * VISITS_IN_A_STEP));
        return steps;
    }
    let ends = addressed.pairs.iter().take(PAIRS_AHEAD).map(|pair| (End::Listener(pair.serial), pair.ear)).collect();
    let search = Search { from: addressed.sounds[0].position, ends, max_age: addressed.max_route_age };
    let ears = hearing.routes.unknown_ears(host, &search, &round.conditions, round.scene.time);
    let has_begun = !ears.is_empty() && host.begin_search(&Request { sound: search.from, ears }, &mut round.conditions);
    addressed.search_ahead = has_begun.then_some(SearchAhead::Begun);
    0
}

/// Gives an `Arrival` to the listeners of about `slice` of the round's pairs, if the sound reaches them. Returns how
/// many pairs that were.
pub fn measure<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, slice: usize) -> usize {
    let mut searches = Vec::new();
    // Each with the index of its route. Sounds from one point share the route to a listener.
    let mut pairs: Vec<(Pair<H>, usize)> = Vec::new();
    let (mut route_count, mut work) = (0, 0);
    while work < slice
        // Only a search that runs on its own is sure to be taken up again for the rest of its ears.
        && let Some(mut addressed) = round.unmeasured.pop_front_if(|next| work == 0 || work + next.pairs.len() <= slice && next.search_ahead.is_none())
    {
        if !std::mem::replace(&mut addressed.is_cover_checked, true) && round.scene.has_cover() {
            drop_covered(hearing, host, round, &mut addressed);
            work += addressed.sounds.len();
        }
        let mut ends: Vec<(End, Ear)> = Vec::new();
        while let Some(pair) = addressed.pairs.pop_front() {
            match ends.last_mut() {
                Some((end, ear)) if *end == End::Listener(pair.serial) => ear.limit = ear.limit.max(pair.ear.limit),
                _ if work >= slice => {
                    addressed.pairs.push_front(pair);
                    break;
                }
                _ => ends.push((End::Listener(pair.serial), pair.ear)),
            }
            pairs.push((pair, route_count + ends.len() - 1));
            work += 1;
        }
        route_count += ends.len();
        searches.push(Search { from: addressed.sounds[0].position, ends, max_age: addressed.max_route_age });
        if !addressed.pairs.is_empty() {
            round.unmeasured.push_front(addressed);
        }
    }

    let answers = hearing.routes.routes(host, &searches, &mut round.conditions, round.scene.time);
    for (pair, index) in pairs {
        let answer = &answers[index];
        hearing.stats.routes += u64::from(answer.is_new || pair.sound.source.is_none());
        arrive(hearing, host, pair, answer.route.clone(), round.scene.speed_of_sound);
    }
    work
}

fn drop_covered<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, addressed: &mut Addressed<H>) {
    for sound in &addressed.sounds {
        let cover = find_cover(host, &mut hearing.routes, &round.scene, &mut round.cover_conditions, sound);
        let Some(verdict) = cover else { continue };
        for pair in addressed.pairs.iter().filter(|pair| Arc::ptr_eq(&pair.sound, sound)) {
            trace::note_covered(hearing, pair, &verdict);
        }
        addressed.pairs.retain(|pair| !Arc::ptr_eq(&pair.sound, sound));
    }
}

fn arrive<H: Host>(hearing: &mut Hearing<H>, host: &mut H, pair: Pair<H>, route: Option<Arc<Route>>, speed: f32) {
    let Pair { sound, listener: id, ear, .. } = pair;
    let strength = route.as_ref().and_then(|route| sound.sound_type.strength_along(sound.loudness, ear.limit, route));
    let (Some(route), Some(strength)) = (route, strength) else {
        return trace::note_loss(hearing, host, &sound, id, ear);
    };
    let Some(listener) = hearing.listeners.get_active_mut(id).filter(|listener| listener.awaits(&sound)) else {
        return;
    };
    if sound.is_repeat && listener.settings.is_manual {
        // Only the newest repeat waits, or a long pause between turns would fill the queue with them.
        listener.arrivals.retain(|old| !(old.sound.is_repeat && old.sound.source == sound.source));
    }
    let due = sound.made_at + travel_time(&route, speed);
    listener.arrivals.push(Arrival { sound, route, strength, reach: ear.limit, due });
    // Trimming at twice the limit keeps a flood at constant cost for each sound.
    listener.trim_arrivals(host, 2 * MAX_WAITING_SOUNDS);
    if listener.arrivals.len() == 1 {
        hearing.listeners.expect_sounds(id);
    }
}
