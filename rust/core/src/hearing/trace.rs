//! What became of each sound at each ear, for a debug view. Nothing here runs while `Hearing::trace` is `None`.

use std::sync::Arc;

use glam::Vec3;

use super::ask::{route_to, verdict_on_arrival};
use super::masking::Din;
use super::measure::Addressee;
use super::{Hearing, Host, ListenerId, Perception, Report, Sound, TypeId, Verdict};
use crate::route::{Ear, Route};

/// A trace holds no more until it is emptied. Sounds that got no route may fill only half of it.
const MOST_OUTCOMES: usize = 512;
/// An ear further off than this many reaches is nobody's question.
const NEAR_MISS: f32 = 1.5;

pub struct Outcome {
    pub listener: ListenerId,
    pub type_id: TypeId,
    pub emitter: Option<u64>,
    pub sound: Vec3,
    pub ear: Vec3,
    pub verdict: Verdict,
    pub route: Option<Arc<Route>>,
    /// The direction that the listener was given, if it heard.
    pub perceived: Option<Vec3>,
}

impl Outcome {
    fn new<Data>(listener: ListenerId, report: &Report<Data>, ear: Vec3, verdict: Verdict) -> Self {
        let (type_id, emitter, sound) = (report.type_id, report.origin.emitter(), report.position);
        Self { listener, type_id, emitter, sound, ear, verdict, route: None, perceived: None }
    }
}

impl<H: Host> Hearing<H> {
    /// Notes the listeners nearby that the sound will not be routed to.
    #[cold]
    pub fn trace_report(&mut self, host: &mut H, report: &Report<()>) {
        self.moment += 1;
        let sound_type = self.sound_type(report.type_id).clone();
        for id in (0..self.listeners.len() as u32).map(ListenerId) {
            if !self.trace_has_room(MOST_OUTCOMES / 2) {
                return;
            }
            let Err(verdict) = self.ear_for(host, report, id) else { continue };
            let Some(listener) = &mut self.listeners[id.0 as usize] else { continue };
            let Some(ear) = listener.position.get(self.moment, || host.position(&listener.node)) else { continue };
            let reach = sound_type.reach(report.loudness, listener.ears.sensitivity);
            let only_masks = sound_type.background && matches!(verdict, Verdict::NotSubscribed { .. });
            if !only_masks && ear.distance(report.position) < reach * NEAR_MISS {
                self.trace.iter_mut().for_each(|trace| trace.push(Outcome::new(id, report, ear, verdict.clone())));
            }
        }
    }

    /// For a sound that was routed and did not get there. Its search stopped at its reach, so this one goes on.
    #[cold]
    pub(super) fn trace_loss(&mut self, host: &mut H, sound: &Sound<H::Data>, to: &Addressee) {
        let listener = self.listeners[to.id.0 as usize].as_ref().filter(|listener| listener.serial == to.serial);
        let is_subscribed = listener.is_some_and(|listener| listener.types.contains(&sound.report.type_id));
        if !is_subscribed || !self.trace_has_room(MOST_OUTCOMES / 2) {
            return;
        }
        let route = route_to(host, sound.report.position, Ear { position: to.ear, limit: f32::INFINITY });
        let verdict = route.as_ref().map_or(Verdict::NoRoute, |route| Verdict::RouteTooLong {
            distance: route.distance,
            length: route.length,
            reach: to.reach,
        });
        if let Some(trace) = &mut self.trace {
            trace.push(Outcome { route: route.map(Arc::new), ..Outcome::new(to.id, &sound.report, to.ear, verdict) });
        }
    }

    #[cold]
    pub(super) fn trace_turn(&mut self, id: ListenerId, perceptions: &[Perception<H::Data>], din: &Din) {
        let (Some(trace), Some(listener)) = (&mut self.trace, &self.listeners[id.0 as usize]) else { return };
        for perception in perceptions.iter().take(MOST_OUTCOMES.saturating_sub(trace.len())) {
            let Perception { sound, route, arrival_strength, .. } = perception;
            let reach = sound.sound_type.reach(sound.report.loudness, listener.ears.sensitivity);
            let (masker, least) = (din.against(sound.source), listener.ears.min_strength);
            let verdict = verdict_on_arrival(*arrival_strength, masker, least, route.distance, reach);
            let ear = route.points.last().copied().unwrap_or(sound.report.position);
            let perceived = (!perception.is_drowned).then_some(perception.direction);
            trace.push(Outcome {
                route: Some(route.clone()),
                perceived,
                ..Outcome::new(id, &sound.report, ear, verdict)
            });
        }
    }

    fn trace_has_room(&self, most: usize) -> bool {
        self.trace.as_ref().is_some_and(|trace| trace.len() < most)
    }
}
