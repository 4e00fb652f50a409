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
        entry.with_emitter(|emitter| emitter.route_cache().renew(found));
        entry.may_want_second_way = true;
    }
}

pub fn seek_second_ways(entries: &mut [Entry], viewport: &mut ViewportState) {
    if viewport.map.is_none() || viewport.is_loading || !viewport.budget.affords_second_way() {
        return;
    }
    let mut claims = Vec::new();
    for (index, entry) in entries.iter_mut().enumerate() {
        if entry.may_want_second_way && entry.is_in(viewport) {
            let claim = entry.with_emitter(|emitter| emitter.route_cache().claim_second_way(index)).flatten();
            entry.may_want_second_way = claim.is_some();
            claims.extend(claim);
        }
    }
    let ViewportState { map: Some(map), budget, .. } = viewport else { return };
    claims.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
    for claim in claims {
        if !budget.affords_second_way() {
            break;
        }
        let entry = &mut entries[claim.sound];
        let work = entry.with_emitter(|emitter| emitter.route_cache().seek_second_way(map));
        budget.pay_for_second_way(work.unwrap_or(0.0));
        entry.shared.wake();
    }
}
