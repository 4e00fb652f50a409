//! The fourth step: where a sound seems to come from. Faint sounds are hard to place.

use std::sync::Arc;

use glam::Vec3;

use super::host::Host;
use super::listener::{Arrival, ListenerId};
use super::masking_level::Masked;
use super::sound::Sound;
use super::state::Hearing;
use super::trace;
use crate::route::Route;

/// One sound as one listener got it.
pub struct Perception<Name, Data> {
    pub sound: Arc<Sound<Name, Data>>,
    pub route: Arc<Route>,
    pub is_drowned: bool,
    /// At the ear, before masking.
    pub arrival_strength: f32,
    /// After masking.
    pub strength: f32,
    /// From 0 for a sound too faint to place, to 1 for one that is placed exactly.
    pub clarity: f32,
    /// A unit vector from the ear, with the listener's error in it.
    pub direction: Vec3,
    /// Along `direction`, as far off as the route's last doorway or corner.
    pub apparent_position: Vec3,
    /// A walkable point, within `uncertainty` of the sound.
    pub estimated_position: Vec3,
    /// In metres.
    pub uncertainty: f32,
    /// In seconds of the map's time.
    pub heard_at: f64,
}

/// Gives each sound of a listener's turn a direction and a place.
pub fn add_directions<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    id: ListenerId,
    sounds: Vec<(Arrival<H>, Masked)>,
) -> Vec<Perception<H::Name, H::Data>> {
    let Some(listener) = hearing.listeners.get_active_mut(id) else { return Vec::new() };
    let acuity = listener.settings.acuity;
    let mut perceptions = Vec::with_capacity(sounds.len());
    for (arrival, masked) in sounds {
        let (strength, is_drowned) = match masked {
            Masked::Heard { left } => (left, false),
            Masked::TooWeak { left } => (left, true),
            Masked::Drowned => (0.0, true),
        };
        let clarity = clarity(strength, acuity.clear_strength);
        let max_error = acuity.max_direction_error * (1.0 - clarity);
        let error = listener.errors.next(arrival.sound.origin.emitter(), hearing.now);
        let direction = match arrival.route.direction() {
            Some(truth) => error.turn(truth, max_error),
            // A sound at the ear itself has no direction, and seems to come from straight ahead.
            None => listener.node.as_ref().map_or(Vec3::NEG_Z, |node| host.forward(node)),
        };
        if !is_drowned {
            trace::note_heard(&mut hearing.trace, id, &arrival, strength, direction);
        }
        let ear = arrival.ear();
        let uncertainty = uncertainty(arrival.route.length, max_error);
        perceptions.push(Perception {
            is_drowned,
            arrival_strength: arrival.strength,
            strength,
            clarity,
            direction,
            apparent_position: ear + direction * ear.distance(arrival.route.apparent_position),
            estimated_position: host.walkable_near(arrival.sound.position, error.shift(uncertainty)),
            uncertainty,
            heard_at: hearing.now,
            sound: arrival.sound,
            route: arrival.route,
        });
    }
    perceptions
}

fn clarity(strength: f32, clear_strength: f32) -> f32 {
    if strength >= clear_strength { 1.0 } else { strength / clear_strength }
}

/// Half of how far aside a listener ends up who walks the route's length in a direction that is `error` radians off.
fn uncertainty(length: f32, error: f32) -> f32 {
    length * (error / 2.0).sin()
}
