//! The steps of a playing emitter's tick. The scheduler calls them in this order.

use std::sync::Arc;

use hammerite_core::extent::Extent;
use hammerite_core::playback::is_audible;

use super::ears::Ears;
use super::emitter::Emitter;
use super::entry::{Claim, Reach, Steps};
use super::one_shot::OneShot;
use super::route_cache::RouteCache;
use super::speaker::Speaker;
use super::start_signal::StartSignal;
use super::starts::Start;
use super::to_ear::Location;
use super::viewport_state::ViewportState;
use super::whereabouts::shape_in_the_open;
use crate::world::reporting;

impl Steps for Emitter {
    fn update_guards(&mut self, seconds: f32) {
        self.follow_polyphonic_stream();
        self.follow_signal(seconds);
        // Not at `play()`, since a scene may bring its manager later than its emitters.
        if self.state.run().is_some_and(|run| run.guard_source.lacks_map()) && !self.may_lack_map {
            self.may_lack_map = true;
            reporting::complain_of_no_manager(self.dimension);
        }
    }

    fn locate(&mut self, ears: &Ears) -> Reach {
        let has_playback = self.has_playback();
        let is_sounding = self.state.is_playing() || self.state.is_running_down();
        self.tracking.is_running = has_playback && is_sounding && self.node.can_process();
        let has_ear = ears.first().ear_position().is_some();
        let extent = if has_playback && has_ear { self.extent(ears.first().units) } else { None };
        if let Some(Extent::Places(_)) = extent {
            // Nothing tells that one has moved.
            self.shared.nudge();
        }
        self.tracking.to_ears.truncate(ears.all.len());
        let mut nearest = None;
        for viewport in &ears.all {
            let location = if has_playback { self.location(viewport, extent.as_ref()) } else { None };
            let straight = location.map_or(0.0, |Location { query, .. }| query.source.distance(query.ear));
            let to_ear = self.tracking.for_ear(viewport);
            to_ear.straight_distance = straight;
            to_ear.location = location
                .filter(|location| is_audible(location.attenuation.gain(straight) * self.modulation.max_volume()));
            let unhindered = to_ear.location.zip(extent.as_ref()).filter(|_| !to_ear.needs_route(viewport));
            to_ear.in_the_open =
                unhindered.and_then(|(it, extent)| shape_in_the_open(&it.query, extent)).unwrap_or_default();
            to_ear.route.extent.clone_from(&extent);
            if nearest.is_none_or(|(least, _)| straight < least) {
                nearest = location.map(|location| (straight, location)).or(nearest);
            }
        }
        if let Some(one_shot) = &self.one_shot {
            one_shot.set_level(self.tracking.level(ears));
        }
        match nearest {
            None if has_playback => Reach::Near { distance: 0.0 },
            None => Reach::Nowhere,
            Some((distance, location)) if distance < location.attenuation.reach => Reach::Near { distance },
            Some((_, Location { query, .. })) => Reach::Within { center: query.start, radius: query.reach },
        }
    }

    fn claim_route(&mut self, viewport: &ViewportState, index: usize) -> Option<Claim> {
        let is_starting = self.tracking.start.ticks_with_route == 0 && self.speaker().is_some_and(Speaker::has_cues);
        let to_ear = self.tracking.for_ear(viewport);
        let (location, route) = (to_ear.location.filter(|_| to_ear.needs_route(viewport)), &mut to_ear.route);
        let (Some(Location { query, .. }), Some(map)) = (location, &viewport.map) else {
            route.clear();
            return None;
        };
        route.overlook_far_changes(&query, map, viewport.stamp);
        // A new voice must not start on an old route, and glide from there.
        let is_just_in = std::mem::take(&mut route.is_just_in);
        if is_starting && route.has_route() && !is_just_in && !route.answers(&query) {
            route.clear();
        }
        if viewport.is_loading || !self.node.can_process() {
            return None;
        }
        route.claim(&query, (index, query))
    }

    fn route_cache(&mut self, viewport: &ViewportState) -> &mut RouteCache {
        &mut self.tracking.for_ear(viewport).route
    }

    fn steer(&mut self, ears: &mut Ears, seconds: f32) {
        if self.tracking.is_running {
            self.render(ears, seconds);
        }
    }

    fn await_start(&mut self, ears: &Ears) -> Option<Start> {
        let has_cues = self.tracking.is_running && self.speaker().is_some_and(Speaker::has_cues);
        if !has_cues || self.one_shot.as_ref().is_some_and(OneShot::gives_way) {
            return None;
        }
        let (awaits_route, start) = (self.tracking.awaits_route(ears), self.tracking.start);
        let has_route = !awaits_route && self.tracking.with_ears(ears).any(|(to_ear, ear)| to_ear.needs_route(ear));
        self.tracking.start = Start {
            ticks: start.ticks + 1,
            ticks_with_route: start.ticks_with_route + u32::from(has_route),
            awaits_route,
            is_one_shot: self.one_shot.is_some(),
        };
        Some(self.tracking.start)
    }

    fn start_cues(&mut self, signal: Option<&Arc<StartSignal>>) {
        if let Some(speaker) = self.speaker.as_mut().filter(|speaker| speaker.player.exists()) {
            speaker.start_cues(&self.shared, &self.parameters, signal);
        }
    }

    fn run_voices(&mut self, ears: &Ears) -> bool {
        if self.one_shot.as_ref().is_some_and(|one_shot| one_shot.gives_way() || !self.has_playback()) {
            self.stop_at_once();
            return true;
        }
        let speaker = self.speaker.as_mut().filter(|speaker| speaker.player.exists());
        let (true, Some(speaker)) = (self.tracking.is_running, speaker) else { return false };
        if self.tracking.with_ears(ears).any(|(to_ear, ear)| to_ear.heard(ear).is_some()) {
            speaker.refresh();
        }
        let has_finished = speaker.retire_voices();
        let owes_refresh = speaker.take_owed_refresh();
        if speaker.has_cues() || speaker.has_ending_voices() {
            self.shared.wake();
        } else if owes_refresh || self.tracking.with_ears(ears).any(|(to_ear, ear)| to_ear.is_route_stale(ear)) {
            self.shared.nudge();
        }
        // Guards hear the sound for as long as it would play with no flight.
        if speaker.is_all_in_flight() && self.state.is_playing() {
            self.state.run_down();
            self.tell_guards();
        }
        let is_over = !self.has_playback();
        let was_stopped = self.state.is_running_down();
        if is_over {
            self.stop_at_once();
        }
        has_finished || (is_over && !was_stopped)
    }
}
