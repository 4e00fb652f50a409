//! Playing emitters: they repeat their report, and mask for as long as they play.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::ask::route_to;
use super::listener::Sighting;
use super::masking::Din;
use super::measure::travel_time;
use super::{Hearing, Host, ListenerId, Report, Sound, SourceId, TypeId};
use crate::route::{Ear, Route};

pub(super) struct Source<H: Host> {
    node: H::Node,
    type_id: TypeId,
    loudness: f32,
    /// Between repeats, in seconds; 0 for none.
    interval: f32,
    started_at: f64,
    reported_at: f64,
    position: Sighting,
    /// The last route to each listener, which holds until something moves.
    routes: FxHashMap<ListenerId, KnownRoute>,
}

struct KnownRoute {
    from: Vec3,
    to: Ear,
    level_version: u64,
    route: Option<Arc<Route>>,
}

impl<H: Host> Source<H> {
    /// The outer option is whether the answer is known.
    pub fn known_route(&self, id: ListenerId, from: Vec3, to: Ear, level_version: u64) -> Option<Option<Arc<Route>>> {
        let known = self.routes.get(&id)?;
        let is_unchanged = (known.from, known.to.position, known.level_version) == (from, to.position, level_version);
        (is_unchanged && (known.route.is_some() || known.to.limit >= to.limit)).then(|| known.route.clone())
    }

    pub fn note_route(&mut self, id: ListenerId, from: Vec3, to: Ear, level_version: u64, route: Option<Arc<Route>>) {
        self.routes.insert(id, KnownRoute { from, to, level_version, route });
    }
}

impl<H: Host> Hearing<H> {
    /// Reports the node's sound now, and again every `interval` seconds.
    pub fn start_source(
        &mut self,
        host: &mut H,
        node: H::Node,
        type_id: TypeId,
        loudness: f32,
        interval: f32,
    ) -> SourceId {
        self.moment += 1;
        let id = SourceId(self.take_serial());
        let (started_at, reported_at) = (self.now, self.now);
        let (position, routes) = Default::default();
        self.sources
            .insert(id, Source { node, type_id, loudness, interval, started_at, reported_at, position, routes });
        self.report_source(host, id, false);
        id
    }

    pub fn update_source(&mut self, id: SourceId, type_id: TypeId, loudness: f32, interval: f32) {
        if let Some(source) = self.sources.get_mut(&id) {
            (source.type_id, source.loudness, source.interval) = (type_id, loudness, interval);
        }
    }

    /// False once it was stopped, or silenced with its map.
    pub fn has_source(&self, id: SourceId) -> bool {
        self.sources.contains_key(&id)
    }

    pub fn stop_source(&mut self, id: SourceId) {
        self.sources.remove(&id);
    }

    pub(super) fn repeat_sources(&mut self, host: &mut H) {
        // Without the microsecond, thirty ticks can add up to just under half a second.
        let is_due = |source: &Source<H>| {
            source.interval > 0.0 && self.now + 1e-6 >= source.reported_at + f64::from(source.interval)
        };
        let due: Vec<SourceId> = self.sources.iter().filter(|(_, source)| is_due(source)).map(|(&id, _)| id).collect();
        for id in due {
            self.report_source(host, id, true);
        }
    }

    fn report_source(&mut self, host: &mut H, id: SourceId, is_repeat: bool) {
        let Some(source) = self.sources.get_mut(&id) else { return };
        source.reported_at = self.now;
        let (node, type_id, loudness) = (source.node.clone(), source.type_id, source.loudness);
        if self.trace.is_some()
            && let Some(position) = host.position(&node)
        {
            let origin = host.origin(&node);
            self.trace_report(host, &Report { type_id, position, loudness, origin, data: () });
        }
        if self.admit(Some(type_id))
            && let Some(position) = host.position(&node)
        {
            let report = Report { type_id, position, loudness, origin: host.origin(&node), data: H::Data::default() };
            let sound_type = self.sound_type(type_id).clone();
            self.queue(host, Sound { report, sound_type, made_at: self.now, source: Some(id), is_repeat });
        }
    }

    /// Adds the playing emitters that mask for the listener. Returns how many routes that took.
    pub(super) fn add_sources(&mut self, host: &mut H, id: ListenerId, din: &mut Din) -> u64 {
        let Some(listener) = self.listeners[id.0 as usize].as_mut().filter(|_| !self.sources.is_empty()) else {
            return 0;
        };
        let Some(position) = listener.position.get(self.moment, || host.position(&listener.node)) else { return 0 };
        let mut measured = 0;
        for (&source_id, source) in &mut self.sources {
            let sound_type = &self.types[source.type_id.0 as usize].sound_type;
            if !sound_type.masks || !listener.minds(source.type_id, sound_type) {
                continue;
            }
            let ear = Ear { position, limit: sound_type.reach(source.loudness, listener.ears.sensitivity) };
            let from = source.position.get(self.moment, || host.position(&source.node));
            let Some(from) = from.filter(|from| from.distance_squared(position) < ear.limit * ear.limit) else {
                continue;
            };
            if listener.ears.ignores(&host.origin(&source.node)) {
                continue;
            }
            let route = source.known_route(id, from, ear, host.level_version()).unwrap_or_else(|| {
                let route = route_to(host, from, ear).map(Arc::new);
                source.note_route(id, from, ear, host.level_version(), route.clone());
                measured += 1;
                route
            });
            let has_arrived = |route: &Arc<Route>| {
                listener.ears.is_manual
                    || source.started_at + travel_time(route.length, self.speed_of_sound) <= self.now
            };
            let route = route.filter(has_arrived);
            if let Some(strength) =
                route.and_then(|route| sound_type.arrival_strength(source.loudness, ear.limit, route.distance))
            {
                din.add(strength, sound_type, Some(source_id));
            }
        }
        measured
    }
}
