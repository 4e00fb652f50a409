//! A map's turns: the core works them out under the map's lock, and they are delivered after it is let go.

use std::time::Instant;

use godot::prelude::*;
use hammerite_core::hearing::{ListenerId, Perception, Whose};
use hammerite_core::threads::Wait;

use super::delivery::deliver;
use super::map::Map;
use super::map_handle::MapHandle;
use super::reporting;
use crate::level::{Level, Need};
use crate::support::script_value::{self, ScriptValue};

/// More sounds than this that wait for their signals are delivered at once, whatever the budget.
const MAX_UNDELIVERED: usize = 65_536;
/// So many signals are emitted between two looks at the clock.
const DELIVERIES_IN_A_STEP: usize = 8;

/// The end of a physics tick: the turn of every listener in physics mode, as far as the budget goes.
pub fn tick(map: &MapHandle, seconds: f64) {
    let started = Instant::now();
    reporting::empty_inbox();
    let begin = |map: &mut Map| {
        let left_over = map.hearing.undelivered_count();
        let routing_since = begin_tick(map, seconds);
        (routing_since, map.host.level.as_ref().and_then(Level::budget), left_over, map.hearing.undelivered_count())
    };
    match map.with(begin) {
        // A budget holds back neither what `begin_tick` had to catch up with, nor a flood that `listen()` has left.
        Some((routing_since, Some(budget), left_over, waiting))
            if waiting == left_over && waiting <= MAX_UNDELIVERED =>
        {
            // However long the level took, hearing gets a quarter of the budget, or it might never catch up.
            let since = routing_since.unwrap_or_else(Instant::now);
            work_until(map, (started + budget).max(since + budget / 4), routing_since.is_some());
        }
        Some((.., waiting)) => deliver_waiting(map, waiting),
        None => {}
    }
    script_value::release_now();
}

/// One listener's turn, now. Returns what it heard.
pub fn listen(map: &MapHandle, listener: ListenerId) -> Vec<Variant> {
    reporting::empty_inbox();
    let mut perceptions = map.with(|map| take_one_turn(map, listener)).unwrap_or_default().into_iter();
    let mut heard = Vec::new();
    deliver(map, perceptions.len(), |_| perceptions.next(), |sound| heard.push(sound.clone()));
    // A game may take any number of turns within one frame.
    script_value::release_now();
    heard
}

/// Lets time pass and takes this tick's sounds. With no budget it works them through. Returns when the level was up to
/// date for routes, if it is.
fn begin_tick(map: &mut Map, seconds: f64) -> Option<Instant> {
    if !map.is_in_world() {
        return None;
    }
    map.update_types();
    map.hearing.advance(&mut map.host, seconds);
    map.clock.set(map.hearing.now());
    let has_sounds = map.hearing.needs_tick();
    // The level was brought up to date for a late round in that round's own tick.
    let has_news = map.hearing.needs_round() || map.hearing.has_unmeasured_manual_sounds() || map.is_waiting_for_level;
    let level = map.host.level.as_mut()?;
    let budget = level.budget();
    let can_wait = budget.is_some() && !map.hearing.has_unmeasured_manual_sounds();
    let need = if can_wait { Need::WithinBudget } else { Need::Now };
    level.tick((has_sounds && has_news).then_some(need));
    if !has_sounds {
        return None;
    }
    let can_route = !level.is_behind() && level.has_its_floor();
    map.is_waiting_for_level = !can_route;
    if has_news {
        map.update_areas();
    }
    let (Map { hearing, host, .. }, up_to_date_at) = (map, Instant::now());
    hearing.open_round(host, !can_route || budget.is_some());
    if !can_route {
        hearing.limit_wait_for_floor(host);
        return None;
    }
    hearing.measure_manual_sounds(host);
    if budget.is_some() {
        hearing.limit_backlog(host);
    } else {
        hearing.finish_rounds(host);
    }
    Some(up_to_date_at)
}

/// Takes at least one step, so that hearing gets on under any budget.
fn work_until(map: &MapHandle, deadline: Instant, can_route: bool) {
    let wait = Wait::Until(deadline);
    loop {
        let waiting = map.with(|map| map.hearing.undelivered_count()).unwrap_or(0);
        if waiting > 0 {
            deliver_waiting(map, waiting.min(DELIVERIES_IN_A_STEP));
        } else if !can_route || map.with(|map| map.hearing.work(&mut map.host, wait)) != Some(true) {
            return;
        }
        if !wait.has_time() {
            return;
        }
    }
}

fn deliver_waiting(map: &MapHandle, count: usize) {
    deliver(map, count, |map| map.hearing.take_delivery(), |_| {});
}

fn take_one_turn(map: &mut Map, listener: ListenerId) -> Vec<Perception<StringName, ScriptValue>> {
    if map.hearing.listeners.node(listener).is_none() {
        return Vec::new();
    }
    map.update_types();
    map.update_areas();
    map.refresh_level(Need::Now);
    if map.can_route() { map.hearing.tick(&mut map.host, Whose::Only(listener)) } else { Vec::new() }
}
