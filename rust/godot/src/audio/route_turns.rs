//! Hands the searches of one viewport's emitters for one ear to the workers, a few in each tick, and takes their answers back.

use std::time::{Duration, Instant};

use hammerite_core::playback::{RouteClaim, choose_claims};
use hammerite_core::threads::{Wait, Workers};

use super::entry::{Claim, Entry, Searches};
use super::project;
use super::route_cache::Arrival;
use super::viewport_state::ViewportState;
use crate::level;
use crate::world::map_handle::MapHandle;

/// A tick spends so long on waiting for the routes of sounds that start. With no threads, it finds routes meanwhile.
const WAIT: Duration = Duration::from_micros(800);
/// The nearest so many sounds of a tick have their second way from their first sample on. The others get it later.
const STARTS_WITH_SECOND_WAYS: usize = 2;

/// Before the emitters' steps: takes the answers that have come since the last tick, and makes their emitters due.
pub fn collect_routes(entries: &mut [Entry], viewport: &ViewportState) {
    let Some(map) = &viewport.map else { return };
    for entry in entries.iter_mut().filter(|entry| is_searching(entry, viewport)) {
        if collect(entry, viewport, map, Wait::No) {
            entry.with_emitter(|emitter| emitter.route_cache(viewport).is_just_in = true);
        }
    }
}

pub fn renew_routes(entries: &mut [Entry], viewport: &ViewportState, mut claims: Vec<Claim>) {
    let Some(map) = viewport.map.as_ref().filter(|_| !viewport.is_loading) else { return };
    let wait = Wait::Until(Instant::now() + WAIT);
    if !claims.is_empty() {
        choose_claims(&mut claims, project::routes_per_tick());
    }
    let mut with_second_ways = 0..STARTS_WITH_SECOND_WAYS;
    for &RouteClaim { sound: (index, query), waited, .. } in &claims {
        let with_second_way = waited.is_none() && with_second_ways.next().is_some();
        entries[index]
            .with_emitter(|emitter| emitter.route_cache(viewport).search(map, viewport.stamp, query, with_second_way));
        entries[index].searches[viewport.ear_number].is_searching = true;
    }
    seek_second_way(entries, viewport, map);

    let mut awaited: Vec<usize> = claims.iter().filter(|it| it.waited.is_none()).map(|it| it.sound.0).collect();
    if level::workers() == Workers::NONE {
        awaited.extend((0..entries.len()).filter(|&at| is_searching(&entries[at], viewport)));
    }
    // The first gets its turn however late it is, so that all get theirs in the end.
    for (at, index) in awaited.into_iter().enumerate() {
        collect(&mut entries[index], viewport, map, if at == 0 || wait.has_time() { wait } else { Wait::No });
    }
}

/// For the one emitter whose claim is best.
fn seek_second_way(entries: &mut [Entry], viewport: &ViewportState, map: &MapHandle) {
    let claimants = entries.iter_mut().filter(|entry| entry.is_in(viewport) && !is_searching(entry, viewport));
    let ranked = claimants.filter_map(|entry| {
        let claim = entry.searches[viewport.ear_number].second_way_claim.as_mut()?;
        claim.waited = claim.waited.map(|waited| waited + 1);
        Some((claim.rank(), entry))
    });
    if let Some((_, entry)) = ranked.min_by(|a, b| a.0.total_cmp(&b.0)) {
        entry.with_emitter(|emitter| emitter.route_cache(viewport).seek_second_way(map));
        entry.searches[viewport.ear_number] = Searches { is_searching: true, second_way_claim: None };
    }
}

fn is_searching(entry: &Entry, viewport: &ViewportState) -> bool {
    entry.searches[viewport.ear_number].is_searching && entry.is_in(viewport)
}

/// Returns whether a new route has come.
fn collect(entry: &mut Entry, viewport: &ViewportState, map: &MapHandle, wait: Wait) -> bool {
    let arrival =
        entry.with_emitter(|emitter| emitter.route_cache(viewport).collect(map, wait)).unwrap_or(Arrival::NoSearch);
    let searches = &mut entry.searches[viewport.ear_number];
    searches.is_searching = matches!(arrival, Arrival::NotYet);
    if matches!(arrival, Arrival::Route(_) | Arrival::SecondWay) {
        entry.shared.wake();
    }
    let Arrival::Route(claim) = arrival else { return false };
    let waited = searches.second_way_claim.map_or(Some(0), |earlier| earlier.waited);
    searches.second_way_claim = claim.map(|claim| RouteClaim { waited, ..claim });
    true
}
