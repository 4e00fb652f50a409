//! The graphs in the debugger's Monitors tab. They read the maps' totals when asked, and cost nothing until then.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{Engine, Performance};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::support::callable;
use crate::world::map::Map;
use crate::world::registry;

enum Per {
    Second,
    Tick,
}

type Total = fn(&mut Map) -> f64;

const MONITORS: [(&str, Per, Total); 6] = [
    ("Sounds per second", Per::Second, |map| map.hearing.stats.reported as f64),
    ("Routes per second", Per::Second, |map| map.hearing.stats.routes as f64),
    ("Heard per second", Per::Second, |map| map.hearing.stats.heard as f64),
    ("Drowned per second", Per::Second, |map| map.hearing.stats.drowned as f64),
    ("Playback routes per second", Per::Second, |map| map.playback_routes as f64),
    ("Milliseconds per tick", Per::Tick, |map| map.time_at_work.get_or_insert_default().as_secs_f64() * 1000.0),
];

static ARE_ADDED: AtomicBool = AtomicBool::new(false);

/// A monitor's last answer, with the tick and the total that it was given at.
#[derive(Default)]
struct Reading {
    tick: u64,
    total: f64,
    rate: f64,
}

pub fn add() {
    if ARE_ADDED.swap(true, Ordering::Relaxed) {
        return;
    }
    for (name, per, total) in MONITORS {
        let last = Mutex::new(Reading { tick: Engine::singleton().get_physics_frames(), ..Reading::default() });
        let read = callable::from_fn(name, move |_| last.lock().renew(&per, total));
        Performance::singleton().add_custom_monitor(&id(name), &read);
    }
}

/// Before the library is unloaded.
pub fn remove() {
    if ARE_ADDED.swap(false, Ordering::Relaxed) {
        let mut performance = Performance::singleton();
        for (name, ..) in MONITORS {
            if performance.has_custom_monitor(&id(name)) {
                performance.remove_custom_monitor(&id(name));
            }
        }
    }
}

fn id(name: &str) -> String {
    format!("Hammerite Audio/{name}")
}

impl Reading {
    /// The mean since the last reading.
    fn renew(&mut self, per: &Per, total: Total) -> f64 {
        let engine = Engine::singleton();
        let tick = engine.get_physics_frames();
        if tick > self.tick {
            let total: f64 = registry::maps().iter().filter_map(|map| map.with(total)).sum();
            let ticks = if matches!(per, Per::Second) { engine.get_physics_ticks_per_second() } else { 1 };
            // A level that has gone takes its totals with it.
            let rate = (total - self.total).max(0.0) * f64::from(ticks) / (tick - self.tick) as f64;
            *self = Self { tick, total, rate };
        }
        self.rate
    }
}
