//! The second step: the route to each listener in range, and the strength that is left at its end.

use std::sync::Arc;

use glam::Vec3;

use super::listener::Arrival;
use super::{Hearing, Host, ListenerId, MOST_SOUNDS_IN_A_TICK, MOST_WAITING_SOUNDS, Overflow, Sound, keep_first};
use crate::route::{Ear, Request, Route};

/// Sounds are routed this many at a time: enough to share among threads, few enough to bound the memory.
const BATCH: usize = 128;

pub(super) struct Addressee {
    pub id: ListenerId,
    /// Tells the listener from a later one with the same id.
    pub serial: u64,
    pub ear: Vec3,
    pub reach: f32,
}

pub(super) struct Delivery<Data> {
    pub sound: Arc<Sound<Data>>,
    pub addressees: Vec<Addressee>,
}

impl<H: Host> Hearing<H> {
    pub fn has_unmeasured_sounds(&self) -> bool {
        !self.reports.is_empty() || self.has_unmeasured_manual_sounds()
    }

    pub fn has_unmeasured_manual_sounds(&self) -> bool {
        !self.deliveries.is_empty()
    }

    /// For listeners in manual mode, whose turn may come when the doors stand otherwise.
    pub fn measure_manual_sounds(&mut self, host: &mut H) {
        for batch in std::mem::take(&mut self.deliveries).chunks_mut(BATCH) {
            self.deliver(host, batch);
        }
    }

    pub fn measure(&mut self, host: &mut H) {
        self.moment += 1;
        self.trim_queues(host, MOST_SOUNDS_IN_A_TICK);
        self.measure_manual_sounds(host);
        for sounds in std::mem::take(&mut self.reports).chunks(BATCH) {
            let mut batch: Vec<_> = sounds.iter().map(|sound| self.address(host, sound.clone(), false)).collect();
            self.deliver(host, &mut batch);
        }
    }

    fn deliver(&mut self, host: &mut H, batch: &mut [Delivery<H::Data>]) {
        let version = host.level_version();
        let mut requests = Vec::with_capacity(batch.len());
        for Delivery { sound, addressees } in batch.iter_mut() {
            let position = sound.report.position;
            addressees.retain(|to| {
                let source = sound.source.and_then(|id| self.sources.get(&id));
                let known = source.and_then(|source| source.known_route(to.id, position, to.as_ear(), version));
                known.map(|route| self.arrive(host, sound, to, route)).is_none()
            });
            requests.push(Request { sound: position, ears: addressees.iter().map(Addressee::as_ear).collect() });
        }
        let pairs = batch.iter().flat_map(|delivery| delivery.addressees.iter().map(|to| (&delivery.sound, to)));
        for ((sound, to), route) in pairs.zip(host.routes(&requests)) {
            let route = route.map(Arc::new);
            self.stats.routes += 1;
            if let Some(source) = sound.source.and_then(|id| self.sources.get_mut(&id)) {
                source.note_route(to.id, sound.report.position, to.as_ear(), version, route.clone());
            }
            self.arrive(host, sound, to, route);
        }
    }

    fn arrive(&mut self, host: &mut H, sound: &Arc<Sound<H::Data>>, to: &Addressee, route: Option<Arc<Route>>) {
        let listener = self.listeners[to.id.0 as usize].as_mut().filter(|listener| listener.serial == to.serial);
        let strength_after =
            |route: &Arc<Route>| sound.sound_type.arrival_strength(sound.report.loudness, to.reach, route.distance);
        let (Some(listener), Some(strength), Some(route)) = (listener, route.as_ref().and_then(strength_after), route)
        else {
            if self.trace.is_some() {
                self.trace_loss(host, sound, to);
            }
            return;
        };
        if sound.is_repeat && listener.ears.is_manual {
            listener.arrivals.retain(|old| !(old.sound.is_repeat && old.sound.source == sound.source));
        }
        let due = sound.made_at + travel_time(route.length, self.speed_of_sound);
        if listener.arrivals.is_empty() && !listener.ears.is_manual {
            self.expectant.insert((listener.serial, to.id.0));
        }
        listener.arrivals.push(Arrival { sound: sound.clone(), route, strength, due });
        if keep_first(&mut listener.arrivals, MOST_WAITING_SOUNDS, 2 * MOST_WAITING_SOUNDS, Arrival::stronger_first) {
            host.overflowed(Overflow::WaitingSounds);
        }
    }
}

pub(super) fn travel_time(length: f32, speed_of_sound: f32) -> f64 {
    if speed_of_sound > 0.0 { f64::from(length) / f64::from(speed_of_sound) } else { 0.0 }
}

impl Addressee {
    fn as_ear(&self) -> Ear {
        Ear { position: self.ear, limit: self.reach }
    }
}

impl<Data> Arrival<Data> {
    pub fn stronger_first(&self, other: &Self) -> std::cmp::Ordering {
        other.strength.total_cmp(&self.strength).then_with(|| self.sound.tie_break(&other.sound))
    }
}
