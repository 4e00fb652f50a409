//! The steps of a playing emitter's tick. The scheduler calls them in this order.

use std::sync::Arc;

use glam::Vec3;
use hammerite_core::playback::{Aim, RouteClaim, RouteQuery, Tone, Velocity, doppler_pitch, is_audible};
use hammerite_core::route::Route;

use super::area_bus::Busing;
use super::emitter::Emitter;
use super::entry::{Reach, Steps};
use super::hidden_player::Pose;
use super::muffler::MAX_RATE;
use super::one_shot::OneShot;
use super::route_cache::RouteCache;
use super::speaker::Speaker;
use super::starts::Start;
use super::tracking::{Heard, Location};
use super::viewport_state::{ViewportState, units_of};
use crate::support::convert::to_core;
use crate::support::units::Units;
use crate::support::{arguments, space};
use crate::world::reporting;

/// In metres.
const HEAD_RADIUS: f32 = 0.1;

impl Steps for Emitter {
    fn update_guards(&mut self) {
        self.follow_polyphonic_stream();
        self.tell_guards();
        // Not at `play()`, since a scene may bring its manager later than its emitters.
        if self.state.run().is_some_and(|run| run.guard_source.lacks_map()) && !self.may_lack_map {
            self.may_lack_map = true;
            reporting::complain_of_no_manager(self.dimension);
        }
    }

    fn locate(&mut self, viewport: &ViewportState) -> Reach {
        let has_playback = self.has_playback();
        let is_sounding = self.state.is_playing() || self.state.is_running_down();
        self.tracking.is_running = has_playback && is_sounding && self.node.can_process();
        let location = if has_playback { self.location(viewport) } else { None };
        let straight = location.map_or(0.0, |Location { query, .. }| query.source.distance(query.ear));
        self.tracking.straight_distance = straight;
        self.tracking.location =
            location.filter(|location| is_audible(location.attenuation.gain(straight) * self.modulation.max_volume()));
        if let Some(one_shot) = &self.one_shot {
            one_shot.set_level(self.tracking.level(viewport));
        }
        match location {
            None if has_playback => Reach::Near { distance: 0.0 },
            None => Reach::Nowhere,
            Some(Location { query, .. }) if straight < query.reach => Reach::Near { distance: straight },
            Some(Location { query, .. }) => Reach::Within { center: query.source, radius: query.reach },
        }
    }

    fn claim_route(&mut self, viewport: &ViewportState, index: usize) -> Option<RouteClaim<(usize, RouteQuery)>> {
        let location = self.tracking.location.filter(|_| self.tracking.needs_route(viewport));
        let (Some(Location { query, .. }), Some(map)) = (location, &viewport.map) else {
            self.tracking.route.clear();
            return None;
        };
        self.tracking.route.overlook_far_changes(&query, map, viewport.stamp);
        // A new voice must not start on an old route, and glide from there.
        let is_just_in = std::mem::take(&mut self.tracking.route.is_just_in);
        let is_old = self.tracking.route.has_route() && !is_just_in && !self.tracking.route.answers(&query);
        if is_old && self.tracking.start.ticks_with_route == 0 && self.speaker().is_some_and(Speaker::has_cues) {
            self.tracking.route.clear();
        }
        if viewport.is_loading || !self.node.can_process() {
            return None;
        }
        self.tracking.route.claim(&query, (index, query))
    }

    fn route_cache(&mut self) -> &mut RouteCache {
        &mut self.tracking.route
    }

    fn steer(&mut self, viewport: &mut ViewportState, seconds: f32) {
        if !self.tracking.is_running {
            return;
        }
        let pitch = (self.settings.pitch_scale * self.modulation.pitch).min(MAX_RATE);
        let heard = self.tracking.heard(viewport);
        let way = self.tracking.straight_distance + heard.as_ref().map_or(0.0, |heard| heard.shape.extra_length);
        self.shared.set_flight_seconds(viewport.acoustics.flight_speed.map(|speed| way / speed));
        let Some(heard) = heard else {
            self.shared.set_tone(Tone { gain: 0.0, thud: 0.0, pitch, ..self.shared.tone() });
            self.tracking.velocity = Velocity::default();
            return self.leave_tanks();
        };
        let Heard { location: Location { query, basis, player_gain, attenuation, .. }, shape, gain, thud } = heard;
        let RouteQuery { source, ear, .. } = query;
        let (arrival, departure) = shape.directions(source, ear);
        let (mut velocity, mut receding) = (Vec3::ZERO, 0.0);
        if self.settings.doppler_tracking != 0 {
            velocity = viewport.track(&mut self.tracking.velocity, source, seconds);
            receding = velocity.dot(departure) - viewport.ear_velocity.dot(arrival);
        }
        // The cone of emission is judged by the direction in which the route leaves the emitter.
        let off_axis = || departure.dot(to_core(basis.col_c()).normalize_or_zero()).clamp(-1.0, 1.0).acos();
        let shelf = self.settings.shelf(player_gain, off_axis, self.dimension);
        self.shared.set_tone(Tone {
            gain: gain * self.modulation.volume,
            muffling: shape.muffling(viewport.acoustics.corner_loss),
            shadow: shape.shadow(viewport.acoustics.corner_loss),
            pitch: doppler_pitch(receding * viewport.acoustics.doppler_strength) * pitch,
            thud: thud * self.modulation.volume,
            shelf,
        });

        let placement = self.tracking.steering.place(&shape, source, ear, seconds);
        let focus = self.settings.panning_strength * placement.focus;
        let is_binaural = viewport.is_binaural && self.settings.panning_strength > 0.0;
        // A sound at the very ear has no direction.
        let direction = (placement.position - ear) / placement.position.distance(ear).max(HEAD_RADIUS);
        self.shared.set_aim(Aim { direction: viewport.to_head(direction) * focus.min(1.0), is_binaural });
        let pose = Pose {
            position: viewport.units.point(placement.position),
            unit_size: self.settings.unit_size * placement.scale,
            reach: attenuation.player_reach()
                * placement.scale
                * viewport.units.per_metre_along(placement.position - ear),
            // At 0, Godot passes both sides on as they are.
            panning_strength: if is_binaural { 0.0 } else { focus },
        };
        let busing = Busing::of(&self.settings).among_areas(&self.spatial, viewport.units.point(source), pose.position);
        if let Some(speaker) = self.speaker_mut() {
            speaker.place(pose);
            speaker.divert(&busing);
        }
        self.ring(&heard, &busing.bus, viewport);
        if self.tracking.steering.is_turning() || velocity != Vec3::ZERO {
            self.shared.nudge();
        }
    }

    fn await_start(&mut self, viewport: &ViewportState) -> Option<Start> {
        let (true, Some(speaker)) = (self.tracking.is_running, &mut self.speaker) else { return None };
        if std::mem::take(&mut self.has_new_settings) {
            speaker.player.apply(&self.settings);
        }
        if !speaker.has_cues() || self.one_shot.as_ref().is_some_and(OneShot::gives_way) {
            return None;
        }
        let (awaits_route, start) = (self.tracking.awaits_route(viewport), self.tracking.start);
        let has_route = self.tracking.needs_route(viewport) && !awaits_route;
        self.tracking.start = Start {
            ticks: start.ticks + 1,
            ticks_with_route: start.ticks_with_route + u32::from(has_route),
            awaits_route,
            is_one_shot: self.one_shot.is_some(),
        };
        Some(self.tracking.start)
    }

    fn start_cues(&mut self) {
        if let Some(speaker) = self.speaker.as_mut().filter(|speaker| speaker.player.exists()) {
            speaker.start_cues(&self.shared, &self.parameters);
        }
    }

    fn run_voices(&mut self, viewport: &ViewportState) -> bool {
        if self.one_shot.as_ref().is_some_and(|one_shot| one_shot.gives_way() || !self.has_playback()) {
            self.stop_at_once();
            return true;
        }
        let speaker = self.speaker.as_mut().filter(|speaker| speaker.player.exists());
        let (true, Some(speaker)) = (self.tracking.is_running, speaker) else { return false };
        if self.tracking.heard(viewport).is_some() {
            speaker.refresh();
        }
        let has_finished = speaker.retire_voices();
        let owes_refresh = speaker.take_owed_refresh();
        if speaker.has_cues() || speaker.has_ending_voices() {
            self.shared.wake();
        } else if owes_refresh || self.tracking.is_route_stale(viewport) {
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

impl Emitter {
    /// The route to the player's ear, as a guard there would get it now. Playback's own may be a few ticks old.
    pub fn route(&self) -> (Arc<Route>, Units) {
        let viewport = if godot::init::is_main_thread() { self.node.get_viewport() } else { None };
        let Some(viewport) = viewport else { return (Route::nowhere(), units_of(None, self.dimension)) };
        let mut viewport = ViewportState::new(viewport, self.dimension);
        viewport.update(1.0);
        (self.route_in(&viewport), viewport.units)
    }

    fn route_in(&self, viewport: &ViewportState) -> Arc<Route> {
        let Some(Location { query, .. }) = self.location(viewport) else { return Route::nowhere() };
        let Some(map) = &viewport.map else { return Arc::new(Route::straight(query.source, query.ear)) };
        if let Some((asked, route)) = &*self.tracking.asked_route.borrow()
            && asked.answers(&query)
        {
            return route.clone();
        }
        let Some(route) = map.with(|map| map.route(query.source, query.ear, query.reach)) else {
            return Route::nowhere();
        };
        self.tracking.asked_route.replace(Some((query, route.clone())));
        route
    }

    /// None when there is no ear, or the sound has no usable position.
    fn location(&self, viewport: &ViewportState) -> Option<Location> {
        let ear = viewport.ear_position()?;
        let transform = match space::find_anchor(self.modulation.anchor) {
            Some(anchor) => anchor.get_global_transform(),
            None => self.spatial.transform()?,
        };
        if !arguments::is_position(transform.origin) {
            return None;
        }
        let attenuation = self.settings.attenuation(self.guards_reach(viewport), viewport.units);
        let source = viewport.units.read(transform.origin);
        let query = RouteQuery { source, ear, reach: attenuation.reach, level_version: viewport.level_version };
        let player_gain = attenuation.player_gain(source.distance(ear));
        Some(Location { query, attenuation, player_gain, occlusion: self.settings.occlusion, basis: transform.basis })
    }

    /// The distance at which guards stop hearing it. None if they never hear it.
    fn guards_reach(&self, viewport: &ViewportState) -> Option<f32> {
        if self.settings.sound_type.is_empty() {
            return None;
        }
        let loudness = self.settings.loudness * self.modulation.carry;
        viewport.map.as_ref()?.with(|map| map.sound_type(&self.settings.sound_type).reach(loudness, 1.0))
    }
}
