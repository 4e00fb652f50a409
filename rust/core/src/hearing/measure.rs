//! The second step: the route to each addressed listener, and the strength that is left at its end.

use std::sync::Arc;

use super::cover::{add_sound, cover_in};
use super::host::{Host, MAX_WAITING_SOUNDS};
use super::listener::Arrival;
use super::noise_levels::{NoiseLevels, travel_time};
use super::placing::{has_places, place};
use super::round::{Pair, Round, Slice};
use super::route_cache::{End, Search, look_round_slice, slice_for};
use super::state::Hearing;
use super::trace;
use crate::route::{Ear, Route};
use crate::threads::Wait;

/// Takes the round's addressed sounds a step toward their routes, which no listener can tell. Returns false if there is
/// nothing to do but wait.
pub fn prepare<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, wait: Wait) -> bool {
    if round.unmeasured.iter().any(has_places) {
        return place(hearing, host, round, wait);
    }
    let Some(first) = round.unmeasured.front() else { return false };
    if !first.is_cover_checked && round.scene.has_cover() {
        return check_cover(hearing, host, round, wait);
    }
    let pairs = round.unmeasured.iter().flat_map(|addressed| &addressed.pairs);
    if !look_round_slice(host, pairs.map(|pair| [pair.sound.position, pair.ear.position]), wait) {
        hand_over(hearing, host, round, wait);
    }
    true
}

/// Gives an `Arrival` to each listener of the oldest slice that its sound reaches. Returns false if the slice's routes
/// are still on their way.
pub fn take_back<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, wait: Wait) -> bool {
    let collect = |slice: &mut Slice<H>| hearing.routes.collect(host, &mut slice.routes, &mut round.conditions, wait);
    let Some(answers) = round.handed_over.front_mut().and_then(collect) else { return false };
    for (pair, index) in round.handed_over.pop_front().into_iter().flat_map(|slice| slice.pairs) {
        let answer = &answers[index];
        hearing.stats.routes += u64::from(answer.is_new || pair.sound.source.is_none());
        arrive(hearing, host, pair, answer.route.clone(), round.scene.speed_of_sound);
    }
    true
}

/// Drops the pairs of the sounds that are covered, once that is known.
fn check_cover<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, wait: Wait) -> bool {
    let Round { scene, conditions, unmeasured, cover, .. } = round;
    let levels = cover.get_or_insert_with(|| {
        let mut levels = NoiseLevels::new(host);
        unmeasured.iter().flat_map(|it| &it.sounds).for_each(|sound| add_sound(&mut levels, host, scene, sound));
        levels.arrange();
        levels
    });
    if !levels.is_measured() {
        return levels.measure(host, &mut hearing.routes, scene, conditions, wait).is_some();
    }
    let mut levels = cover.take().into_iter().flat_map(|it| it.levels);
    for addressed in unmeasured {
        addressed.is_cover_checked = true;
        for (sound, level) in addressed.sounds.iter().zip(&mut levels) {
            let Some(verdict) = cover_in(&level, sound.strength()) else { continue };
            for pair in addressed.pairs.iter().filter(|pair| Arc::ptr_eq(&pair.sound, sound)) {
                trace::note_covered(hearing, pair, &verdict);
            }
            addressed.pairs.retain(|pair| !Arc::ptr_eq(&pair.sound, sound));
        }
    }
    true
}

/// Asks for the routes of the next slice of pairs.
fn hand_over<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, wait: Wait) {
    let (slice, mut searches, mut pairs, mut route_count) = (slice_for(wait), Vec::new(), Vec::new(), 0);
    // The ears of a sound share a search, so they are split only if they fill a slice on their own.
    while let Some(mut addressed) =
        round.unmeasured.pop_front_if(|next| pairs.is_empty() || pairs.len() + next.pairs.len() <= slice)
    {
        let mut ends: Vec<(End, Ear)> = Vec::new();
        while let Some(pair) = addressed.pairs.pop_front() {
            match ends.last_mut() {
                Some((end, ear)) if (*end, ear.passes_walls) == (End::Listener(pair.serial), pair.ear.passes_walls) => {
                    ear.limit = ear.limit.max(pair.ear.limit);
                }
                _ if pairs.len() >= slice => {
                    addressed.pairs.push_front(pair);
                    break;
                }
                _ => ends.push((End::Listener(pair.serial), pair.ear)),
            }
            pairs.push((pair, route_count + ends.len() - 1));
        }
        route_count += ends.len();
        searches.push(Search { from: addressed.sounds[0].position, ends, max_age: addressed.max_route_age });
        if !addressed.pairs.is_empty() {
            round.unmeasured.push_front(addressed);
        }
    }
    let routes = hearing.routes.ask(host, searches, &mut round.conditions, round.scene.time, wait);
    round.handed_over.push_back(Slice { pairs, routes });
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
    let due = sound.made_at + travel_time(&route, speed);
    listener.arrivals.push(Arrival { sound, route, strength, reach: ear.limit, due });
    // Trimming at twice the limit keeps a flood at constant cost for each sound.
    listener.trim_arrivals(host, 2 * MAX_WAITING_SOUNDS);
    if listener.arrivals.len() == 1 {
        hearing.listeners.expect_sounds(id);
    }
}
