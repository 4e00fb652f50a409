//! The fourth step: where a sound seems to come from. Faint sounds are hard to place.

use glam::Vec3;

use super::direction_error::DirectionError;
use super::host::{Host, PerceptionOf};
use super::listener::{Arrival, Listener};
use super::masking_level::Masked;
use super::perception::{ListenerId, Perception};
use super::state::Hearing;
use super::trace;

/// Gives each sound of a listener's turn a direction and a place, and adds it to `perceptions`. The turn belongs to
/// the tick at `time`.
pub fn add_directions<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    id: ListenerId,
    sounds: Vec<(Arrival<H>, Masked)>,
    time: f64,
    perceptions: &mut impl Extend<PerceptionOf<H>>,
) {
    let Some(listener) = hearing.listeners.get_active_mut(id) else { return };
    let mut rank = 0;
    for (arrival, masked) in sounds {
        if !listener.awaits(&arrival.sound) {
            continue;
        }
        let when = if listener.settings.is_manual { listener.memory.turns as f64 } else { time };
        let error = listener.errors.next(arrival.sound.origin.emitter(), when);
        let reach = arrival.reach;
        let perception = Perception { rank, ..perceive(host, (id, listener), arrival, masked, error, hearing.now) };
        if !perception.is_drowned {
            trace::note_heard::<H>(&mut hearing.trace, &perception, reach);
            rank += 1;
        }
        perceptions.extend([perception]);
    }
}

pub fn perceive<H: Host>(
    host: &mut H,
    (id, listener): (ListenerId, &Listener<H>),
    arrival: Arrival<H>,
    masked: Masked,
    error: DirectionError,
    now: f64,
) -> PerceptionOf<H> {
    let (strength, is_drowned) = match masked {
        Masked::Heard { left } => (left, false),
        Masked::TooWeak { left } => (left, true),
        Masked::Drowned => (0.0, true),
    };
    let acuity = listener.settings.acuity;
    let clarity = clarity(strength, acuity.clear_strength);
    let max_error = acuity.max_direction_error * (1.0 - clarity);
    let direction = match arrival.route.direction() {
        Some(truth) => error.turn(truth, max_error),
        // A sound at the ear itself has no direction, and seems to come from straight ahead.
        None => listener.node.as_ref().map_or(Vec3::NEG_Z, |node| host.forward(node)),
    };
    let ear = arrival.ear();
    let uncertainty = uncertainty(arrival.route.length, max_error);
    Perception {
        listener: id,
        rank: 0,
        is_drowned,
        arrival_strength: arrival.strength,
        strength,
        clarity,
        direction,
        apparent_position: ear + direction * ear.distance(arrival.route.apparent_position),
        estimated_position: host.walkable_near(arrival.sound.position, error.shift(uncertainty)),
        uncertainty,
        heard_at: now,
        sound: arrival.sound,
        route: arrival.route,
    }
}

fn clarity(strength: f32, clear_strength: f32) -> f32 {
    if strength >= clear_strength { 1.0 } else { strength / clear_strength }
}

/// Half of how far aside a listener ends up who walks the route's length in a direction that is `error` radians off.
fn uncertainty(length: f32, error: f32) -> f32 {
    length * (error / 2.0).sin()
}
