//! The last step, a listener's turn: masking, then direction.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::direction::{clarity, uncertainty};
use super::listener::{Arrival, Lingering, Listener};
use super::masking::{Din, mask};
use super::{Hearing, Host, ListenerId, MOST_WAITING_SOUNDS, Overflow, Sound, keep_first};
use crate::route::Route;

/// One sound as one listener got it.
pub struct Perception<Data> {
    pub sound: Arc<Sound<Data>>,
    pub route: Arc<Route>,
    pub is_drowned: bool,
    pub arrival_strength: f32,
    /// After masking.
    pub strength: f32,
    pub clarity: f32,
    pub direction: Vec3,
    pub apparent_position: Vec3,
    pub estimated_position: Vec3,
    pub uncertainty: f32,
    pub heard_at: f64,
}

pub struct Turn<H: Host> {
    pub listener: H::Node,
    /// Strongest first.
    pub perceptions: Vec<Perception<H::Data>>,
}

impl<H: Host> Hearing<H> {
    /// Lets time pass, and playing emitters repeat.
    pub fn advance(&mut self, host: &mut H, seconds: f64) {
        self.now += seconds;
        self.moment += 1;
        self.repeat_sources(host);
    }

    pub fn has_turns_to_take(&self) -> bool {
        self.has_unmeasured_sounds() || !self.expectant.is_empty()
    }

    /// The turn of each listener in physics mode that a sound has come to, in the order in which they were added.
    pub fn take_turns(&mut self, host: &mut H) -> Vec<Turn<H>> {
        self.measure(host);
        let mut turns = Vec::with_capacity(self.expectant.len());
        for (serial, id) in std::mem::take(&mut self.expectant) {
            if self.listeners[id as usize].as_ref().is_some_and(|listener| !listener.ears.is_manual) {
                turns.extend(self.turn(host, ListenerId(id)).filter(|turn| !turn.perceptions.is_empty()));
                if self.listeners[id as usize].as_ref().is_some_and(|listener| !listener.arrivals.is_empty()) {
                    self.expectant.insert((serial, id));
                }
            }
        }
        turns
    }

    /// One listener's turn, now.
    pub fn listen(&mut self, host: &mut H, id: ListenerId) -> Option<Turn<H>> {
        self.moment += 1;
        if self.listeners[id.0 as usize].as_ref()?.ears.is_manual {
            self.measure_manual_sounds(host);
        } else {
            self.measure(host);
        }
        self.turn(host, id)
    }

    fn turn(&mut self, host: &mut H, id: ListenerId) -> Option<Turn<H>> {
        let now = self.now;
        let listener = self.listeners[id.0 as usize].as_mut()?;
        if keep_first(&mut listener.arrivals, MOST_WAITING_SOUNDS, MOST_WAITING_SOUNDS, Arrival::stronger_first) {
            host.overflowed(Overflow::WaitingSounds);
        }
        let mut din = listener.din(self.ambient_noise, now);
        let mut arrived = listener.take_arrivals(now);
        arrived.retain(|arrival| listener.types.contains(&arrival.sound.report.type_id));
        if !arrived.is_empty() {
            self.stats.routes += self.add_sources(host, id, &mut din);
        }
        let listener = self.listeners[id.0 as usize].as_mut()?;
        let perceptions: Vec<_> =
            arrived.into_iter().map(|arrival| listener.perceive(host, arrival, &din, now)).collect();
        let drowned = perceptions.iter().filter(|perception| perception.is_drowned).count();
        self.stats.drowned += drowned as u64;
        self.stats.heard += (perceptions.len() - drowned) as u64;
        let listener = listener.node.clone();
        if self.trace.is_some() {
            self.trace_turn(id, &perceptions, &din);
        }
        Some(Turn { listener, perceptions })
    }
}

impl<H: Host> Listener<H> {
    /// All that masks here but the playing emitters.
    pub fn din(&self, ambient_noise: f32, now: f64) -> Din {
        let mut din = Din::new(ambient_noise);
        for lingering in self.lingering.iter().filter(|lingering| lingering.until > now && !self.ears.is_manual) {
            din.add(lingering.strength, &lingering.sound_type, None);
        }
        for arrival in self.arrivals.iter().filter(|arrival| self.has_arrived(arrival, now)) {
            if self.minds(arrival.sound.report.type_id, &arrival.sound.sound_type) {
                din.add(arrival.strength, &arrival.sound.sound_type, arrival.sound.source);
            }
        }
        din
    }

    /// Those that are here by now, strongest first. Reported ones stay behind to mask.
    fn take_arrivals(&mut self, now: f64) -> Vec<Arrival<H::Data>> {
        let is_manual = self.ears.is_manual;
        let mut arrived: Vec<_> = self.arrivals.extract_if(.., |arrival| is_manual || arrival.due <= now).collect();
        arrived.sort_by(Arrival::stronger_first);
        if arrived.iter().any(|arrival| arrival.sound.is_repeat) {
            // An emitter is heard once in a turn, however long the turn was in coming.
            let mut sources = BTreeSet::new();
            arrived.retain(|arrival| arrival.sound.source.is_none_or(|source| sources.insert(source)));
        }
        self.lingering.retain(|lingering| lingering.until > now);
        for Arrival { sound, strength, .. } in arrived.iter().filter(|_| !is_manual) {
            let until = now + f64::from(sound.sound_type.duration);
            let is_covered = |other: &Lingering| other.strength >= *strength && other.until >= until;
            if sound.source.is_none() && sound.sound_type.masks && !self.lingering.iter().any(is_covered) {
                self.lingering.retain(|other| other.strength > *strength || other.until > until);
                self.lingering.push(Lingering { sound_type: sound.sound_type.clone(), strength: *strength, until });
            }
        }
        arrived
    }

    fn perceive(&mut self, host: &mut H, arrival: Arrival<H::Data>, din: &Din, now: f64) -> Perception<H::Data> {
        let Arrival { sound, route, strength: arrival_strength, .. } = arrival;
        let left = mask(arrival_strength, din.against(sound.source).strength);
        let strength = left.unwrap_or(0.0);
        let clarity = clarity(strength, self.ears.clear_strength);
        let most_error = self.ears.max_direction_error * (1.0 - clarity);
        let slip = self.slips.next(sound.report.origin.emitter(), now);
        let direction =
            route.direction().map_or_else(|| host.forward(&self.node), |truth| slip.turn(truth, most_error));
        let ear = route.points.last().copied().unwrap_or(sound.report.position);
        let uncertainty = uncertainty(route.length, most_error);
        Perception {
            is_drowned: left.is_none_or(|left| left < self.ears.min_strength),
            arrival_strength,
            strength,
            clarity,
            direction,
            apparent_position: ear + direction * ear.distance(route.apparent_position),
            estimated_position: host.walkable_near(sound.report.position, slip.shift(uncertainty)),
            uncertainty,
            heard_at: now,
            sound,
            route,
        }
    }
}
