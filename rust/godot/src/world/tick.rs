//! A map's turns: the core works them out under the map's lock, and they are delivered after it is let go.

use godot::prelude::*;
use hammerite_core::hearing::{ListenerId, Turn, Whose};

use super::delivery::deliver;
use super::host::GodotHost;
use super::map::Map;
use super::map_handle::MapHandle;
use super::reporting;
use crate::level::Need;
use crate::results::heard::HammeriteAudioHeard;
use crate::support::script_value;

/// The end of a physics tick: the turn of every listener in physics mode.
pub fn tick(map: &MapHandle, seconds: f64) {
    reporting::empty_inbox();
    let turns = map.with(|map| take_everyones_turn(map, seconds)).unwrap_or_default();
    deliver(map, turns, |_| {});
    script_value::release_now();
}

/// One listener's turn, now. Returns what it heard.
pub fn listen(map: &MapHandle, listener: ListenerId) -> Array<Gd<HammeriteAudioHeard>> {
    reporting::empty_inbox();
    let turns = map.with(|map| take_one_turn(map, listener)).unwrap_or_default();
    let mut heard = Array::new();
    deliver(map, turns, |sound| heard.push(sound));
    // A game may take any number of turns within one frame.
    script_value::release_now();
    heard
}

fn take_everyones_turn(map: &mut Map, seconds: f64) -> Vec<Turn<GodotHost>> {
    if !map.is_in_world() {
        return Vec::new();
    }
    map.update_types();
    map.hearing.advance(&mut map.host, seconds);
    map.clock.set(map.hearing.now());
    let has_sounds = map.hearing.needs_tick();
    let Some(level) = &mut map.host.level else { return Vec::new() };
    level.tick(has_sounds);
    if has_sounds && level.has_its_floor() { map.hearing.tick(&mut map.host, Whose::Everyone) } else { Vec::new() }
}

fn take_one_turn(map: &mut Map, listener: ListenerId) -> Vec<Turn<GodotHost>> {
    if map.hearing.listeners.node(listener).is_none() {
        return Vec::new();
    }
    map.update_types();
    map.refresh_level(Need::Now);
    if map.can_route() { map.hearing.tick(&mut map.host, Whose::Only(listener)) } else { Vec::new() }
}
