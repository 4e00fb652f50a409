//! The steps of a playing emitter's tick. The scheduler calls them in this order.

use std::sync::Arc;

use glam::{Quat, Vec3};
use hammerite_core::playback::{RouteClaim, RouteQuery, Tone, Velocity, doppler_pitch};
use hammerite_core::route::Route;

use super::emitter::Emitter;
use super::one_shot::OneShot;
use super::scheduler::{Reach, Steps};
use super::speaker::Speaker;
use super::tracking::Location;
use super::viewport_state::ViewportState;
use crate::support::convert::{to_core, to_godot};
use crate::support::{arguments, space};
use crate::world::reporting;

impl Steps for Emitter {
    fn update_guards(&mut self) {
        self.tell_guards();
        // Not at `play()`, since a scene may bring its manager later than its emitters.
        if self.state.run().is_some_and(|run| run.guard_source.lacks_map()) && !self.may_lack_map {
            self.may_lack_map = true;
            reporting::complain_of_no_manager();
        }
    }

    fn locate(&mut self, viewport: &ViewportState) -> Reach {
        let has_playback = self.has_playback();
        let is_sounding = self.state.is_playing() || self.state.is_running_down();
        self.tracking.is_running = has_playback && is_sounding && self.node.can_process();
        self.tracking.location = None;
        if !has_playback {
            return Reach::Nowhere;
        }
        let Some(location) = self.location(viewport) else { return Reach::Anywhere };
        let RouteQuery { source, ear, reach, .. } = location.query;
        if location.attenuation.is_audible(source.distance(ear), self.modulation.max_volume()) {
            self.tracking.location = Some(location);
        }
        if source.distance(ear) < reach { Reach::Anywhere } else { Reach::Within { center: source, radius: reach } }
    }

    fn claim_route(&mut self, viewport: &ViewportState, index: usize) -> Option<RouteClaim<usize>> {
        let Some(Location { query, .. }) = self.tracking.location else {
            self.tracking.route.clear();
            return None;
        };
        // A new voice must not start on an old route, and glide from there.
        if self.speaker().is_some_and(Speaker::has_cues) && self.tracking.route.answer(&query).is_none() {
            self.tracking.route.clear();
        }
        if viewport.map.is_none() || viewport.is_loading || !self.node.can_process() {
            return None;
        }
        self.tracking.route.claim(&query, index)
    }

    fn renew_route(&mut self, viewport: &ViewportState) {
        if let (Some(map), Some(location)) = (&viewport.map, self.tracking.location) {
            self.tracking.route.renew(map, location.query);
        }
    }

    fn steer(&mut self, viewport: &ViewportState, seconds: f32) {
        if !self.tracking.is_running {
            return;
        }
        let Some((Location { query, attenuation, basis }, shape)) = self.tracking.heard(viewport) else {
            self.shared.set_tone(Tone { gain: 0.0, pitch: self.modulation.pitch, ..self.shared.tone() });
            self.tracking.velocity = Velocity::default();
            return;
        };
        let RouteQuery { source, ear, reach, .. } = query;
        let (arrival, departure) = shape.directions(source, ear);
        let (mut velocity, mut receding) = (Vec3::ZERO, 0.0);
        if self.settings.doppler_tracking != 0 {
            velocity = self.tracking.velocity.track(source, seconds);
            receding = velocity.dot(departure) - viewport.ear_velocity.dot(arrival);
        }
        self.shared.set_tone(Tone {
            gain: attenuation.detour_gain(source.distance(ear), shape.detour) * self.modulation.volume,
            muffling: shape.muffling,
            pitch: doppler_pitch(receding) * self.modulation.pitch,
        });

        let placement = self.tracking.steering.place(&shape, source, ear, seconds);
        // The cone of emission is judged by the direction in which the route leaves the emitter.
        let turn = Quat::from_rotation_arc(departure, (placement.position - ear).normalize_or(departure));
        let facing = to_godot(turn * to_core(basis.col_c()).normalize_or(Vec3::Z));
        let unit_size = self.settings.unit_size * placement.scale;
        let cone = self.settings.emission_angle_enabled.then_some(facing);
        if let Some(speaker) = self.speaker_mut() {
            speaker.place(to_godot(placement.position), cone, unit_size, reach * placement.scale);
        }
        if self.tracking.steering.is_turning() || velocity != Vec3::ZERO {
            self.shared.wake();
        }
    }

    fn run_voices(&mut self, viewport: &ViewportState) -> bool {
        let (true, Some(speaker)) = (self.tracking.is_running, &mut self.speaker) else { return false };
        if std::mem::take(&mut self.has_new_settings) {
            self.settings.apply_to(&mut speaker.player);
        }
        if speaker.has_cues() && !self.tracking.awaits_route(viewport) {
            speaker.start_cues(&self.shared, &self.parameters);
        } else if self.tracking.heard(viewport).is_some() {
            speaker.refresh();
        }
        let has_finished = speaker.retire_voices();
        if speaker.has_cues() || speaker.has_ending_voices() || self.tracking.is_route_stale(viewport) {
            self.shared.wake();
        }
        let is_over = !self.has_playback() || self.one_shot.as_ref().is_some_and(OneShot::is_overdue);
        let was_stopped = self.state.is_running_down();
        if is_over {
            self.stop_at_once();
        }
        (has_finished || is_over) && !was_stopped
    }
}

impl Emitter {
    /// The route to the player's ear: the one in use, if nothing has changed since.
    pub fn route(&self) -> Arc<Route> {
        if !godot::init::is_main_thread() {
            return Route::nowhere();
        }
        let Some(mut viewport) = self.node.get_viewport().map(ViewportState::new) else { return Route::nowhere() };
        viewport.update(1.0);
        let Some(Location { query, .. }) = self.location(&viewport) else { return Route::nowhere() };
        let Some(map) = &viewport.map else { return Arc::new(Route::straight(query.source, query.ear)) };
        if let Some(route) = self.tracking.route.answer(&query) {
            return route.clone();
        }
        map.with(|map| map.route(query.source, query.ear, query.reach)).unwrap_or_else(Route::nowhere)
    }

    /// None when there is no ear, or the sound has no usable position.
    fn location(&self, viewport: &ViewportState) -> Option<Location> {
        let ear = viewport.ear_position()?;
        let transform =
            space::find_anchor(self.modulation.anchor).as_ref().unwrap_or(&self.node).get_global_transform();
        if !arguments::is_position(transform.origin) {
            return None;
        }
        let attenuation = self.settings.attenuation(self.guards_reach(viewport));
        let source = to_core(transform.origin);
        let query = RouteQuery { source, ear, reach: attenuation.reach, level_version: viewport.level_version };
        Some(Location { query, attenuation, basis: transform.basis })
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
