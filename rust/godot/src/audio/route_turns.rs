//! Gives the emitters of one viewport the routes and second ways that its budget allows in this tick.

use hammerite_core::playback::{RouteClaim, RouteQuery};

use super::entry::Entry;
use super::viewport_state::ViewportState;
use super::{project, route_search};

/// With one search. Each claim has the index of its entry.
pub fn renew_routes(
    entries: &mut [Entry],
    viewport: &mut ViewportState,
    mut claims: Vec<RouteClaim<(usize, RouteQuery)>>,
) {
    let ViewportState { map: Some(map), budget, stamp, .. } = viewport else { return };
    if !claims.is_empty() || budget.is_in_debt() {
        budget.choose(&mut claims, project::routes_per_tick());
    }
    if claims.is_empty() {
        return;
    }
    let queries: Vec<RouteQuery> = claims.iter().map(|claim| claim.sound.1).collect();
    let found = map.with(|map| route_search::search(map, *stamp, &queries)).unwrap_or_default();
    budget.pay(found.iter().map(|found| found.work).sum());
    for (claim, found) in claims.iter().zip(found) {
        let entry = &mut entries[claim.sound.0];
        let waited = entry.second_way_claim.map_or(Some(0), |earlier| earlier.waited);
        let claim = entry.with_emitter(|emitter| emitter.route_cache().renew(found)).flatten();
        entry.second_way_claim = claim.map(|claim| RouteClaim { waited, ..claim });
    }
}

pub fn seek_second_ways(entries: &mut [Entry], viewport: &mut ViewportState) {
    if viewport.map.is_none() || viewport.is_loading || !viewport.budget.affords_second_way() {
        return;
    }
    let mut claims = Vec::new();
    for (index, entry) in entries.iter_mut().enumerate() {
        if entry.is_in(viewport)
            && let Some(claim) = &mut entry.second_way_claim
        {
            claim.waited = claim.waited.map(|waited| waited + 1);
            claims.push((claim.rank(), index));
        }
    }
    let ViewportState { map: Some(map), budget, .. } = viewport else { return };
    claims.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, index) in claims {
        if !budget.affords_second_way() {
            break;
        }
        let entry = &mut entries[index];
        entry.second_way_claim = None;
        let work = entry.with_emitter(|emitter| emitter.route_cache().seek_second_way(map));
        budget.pay_for_second_way(work.unwrap_or(0.0));
        entry.shared.wake();
    }
}
