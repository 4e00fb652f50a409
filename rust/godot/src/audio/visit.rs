//! One tick of a playing sound: ask for a route, then steer, start and end its voices.

use std::sync::Arc;

use glam::{Quat, Vec3};
use godot::prelude::*;
use hammerite_core::playback::{Asked, Attenuation, Request, Steering, Tone, Velocity, Way, doppler_pitch};
use hammerite_core::route::Route;

use super::aim::Aim;
use super::conductor::Outcome;
use super::one_shot::OneShot;
use super::sound::{Sound, State};
use super::speaker::Speaker;
use super::stage::Stage;
use crate::support::arguments;
use crate::support::convert::{to_core, to_godot};

/// How the player hears a sound, from one visit to the next.
#[derive(Default)]
pub struct Listening {
    pub has_new_settings: bool,
    aim: Aim,
    steering: Steering,
    velocity: Velocity,
    /// What `look` found, for `visit`. `None` when there is no ear or nothing to play.
    sighting: Option<Sighting>,
}

#[derive(Clone, Copy)]
struct Sighting {
    asked: Asked,
    attenuation: Attenuation,
    basis: Basis,
    is_audible: bool,
}

impl Listening {
    /// The next sound starts where it belongs, with no glide from the last.
    pub fn start_afresh(&mut self) {
        (self.steering, self.velocity) = Default::default();
    }
}

impl Sound {
    /// The range check. Returns a request when the sound can be heard and its route is out of date.
    pub(super) fn look<T>(&mut self, stage: &Stage, sound: T) -> Option<Request<T>> {
        self.tell_guards(true);
        self.report.complain_if_unheard();
        self.listening.sighting = self.sight(stage).filter(|_| self.has_playback());
        let asked = self.listening.sighting.filter(|sighting| sighting.is_audible).map(|sighting| sighting.asked);
        let is_starting = self.speaker_ref().is_some_and(Speaker::has_cues);
        let aim = &mut self.listening.aim;
        if asked.is_none_or(|asked| is_starting && aim.answer(&asked).is_none()) {
            aim.forget();
        }
        let asked = asked.filter(|_| stage.map.is_some() && !stage.view.is_loading && self.node.can_process())?;
        aim.want(&asked).map(|waited| Request { sound, distance: asked.source.distance(asked.ear), waited })
    }

    pub(super) fn visit(&mut self, stage: &Stage, may_route: bool, seconds: f32) -> Outcome {
        let sighting = self.listening.sighting;
        if let (true, Some(map), Some(sighting)) = (may_route, &stage.map, sighting) {
            self.listening.aim.measure(map, sighting.asked);
        }
        let is_running = self.state == State::Playing && self.node.can_process();
        let finished = is_running && self.has_playback() && self.sound_for_a_tick(stage, seconds);
        let beyond =
            sighting.map(|sighting| sighting.asked).filter(|asked| asked.source.distance(asked.ear) >= asked.reach);
        let out_of_reach =
            if self.has_playback() { beyond.map(|asked| (asked.source, asked.reach)) } else { Some((Vec3::ZERO, 0.0)) };
        Outcome { out_of_reach, finished }
    }

    /// The route to the player's ear: the one in use, if nothing has changed since.
    pub fn route(&mut self) -> Arc<Route> {
        let Some(viewport) = self.node.get_viewport().filter(|_| godot::init::is_main_thread()) else {
            return Route::nowhere();
        };
        let mut stage = Stage::new(viewport);
        stage.update(1.0);
        match (self.sight(&stage).map(|sighting| sighting.asked), &stage.map) {
            (Some(asked), Some(map)) => {
                let held = self.listening.aim.answer(&asked).cloned();
                held.or_else(|| map.with(|map| map.route(asked.source, asked.ear, asked.reach)))
                    .unwrap_or_else(Route::nowhere)
            }
            (Some(asked), None) => Arc::new(Route::straight(asked.source, asked.ear)),
            (None, _) => Route::nowhere(),
        }
    }

    fn sight(&self, stage: &Stage) -> Option<Sighting> {
        let ear = stage.ear_position()?;
        let anchor = self.modulation.anchor.and_then(|anchor| Gd::<Node3D>::try_from_instance_id(anchor).ok());
        let transform =
            anchor.as_ref().filter(|anchor| anchor.is_inside_tree()).unwrap_or(&self.node).get_global_transform();
        let source = to_core(transform.origin);
        let attenuation = self.settings.attenuation(stage.map.as_ref().and_then(|map| self.earshot(map)));
        let asked = Asked { source, ear, reach: attenuation.reach, level_version: stage.view.level_version };
        let is_audible = attenuation.is_audible(source.distance(ear), self.modulation.volume);
        arguments::is_position(transform.origin).then_some(Sighting {
            asked,
            attenuation,
            basis: transform.basis,
            is_audible,
        })
    }

    /// Returns whether a voice has finished.
    fn sound_for_a_tick(&mut self, stage: &Stage, seconds: f32) -> bool {
        let heard = self.listening.sighting.filter(|sighting| sighting.is_audible);
        let is_routed = stage.map.is_none() || self.listening.aim.has_route();
        let way = if stage.map.is_some() { self.listening.aim.way() } else { Some(Way::default()) };
        let mut is_busy = self.steer(stage, heard.zip(way), seconds);
        let is_stale =
            heard.is_some_and(|heard| stage.map.is_some() && self.listening.aim.answer(&heard.asked).is_none());

        let looped = self.modulation.looped.is_some();
        let Some(speaker) = self.speaker.as_mut() else { return false };
        if std::mem::take(&mut self.listening.has_new_settings) {
            self.settings.apply_to(&mut speaker.player);
        }
        if speaker.has_cues() && (heard.is_none() || is_routed) {
            speaker.start_cues(&self.dials, &self.parameters, looped);
        } else if heard.is_some() && way.is_some() {
            speaker.refresh();
        }
        let is_overdue = self.one_shot.as_ref().is_some_and(OneShot::is_overdue);
        let finished = speaker.retire_voices();
        is_busy |= is_stale || speaker.has_cues() || speaker.has_ending_voices();
        if is_busy {
            self.dials.wake();
        }
        let is_over = is_overdue || !self.has_playback();
        if is_over {
            self.stop();
        }
        finished || is_over
    }

    /// Sets the dials and places the hidden player. Returns whether they are still on their way.
    fn steer(&mut self, stage: &Stage, heard: Option<(Sighting, Way)>, seconds: f32) -> bool {
        let Some((Sighting { asked: Asked { source, ear, reach, .. }, attenuation, basis, .. }, way)) = heard else {
            self.dials.set_tone(Tone { gain: 0.0, pitch: self.modulation.pitch, ..self.dials.tone() });
            self.listening.velocity = Velocity::default();
            return false;
        };
        let (arrival, departure) = way.directions(source, ear);
        let (mut speed, mut receding) = (Vec3::ZERO, 0.0);
        if self.settings.doppler_tracking != 0 {
            speed = self.listening.velocity.track(source, seconds);
            receding = speed.dot(departure) - stage.view.ear_velocity.dot(arrival);
        }
        self.dials.set_tone(Tone {
            gain: attenuation.detour_gain(source.distance(ear), way.detour) * self.modulation.volume,
            muffling: way.muffling,
            pitch: doppler_pitch(receding) * self.modulation.pitch,
        });

        let placement = self.listening.steering.place(&way, source, ear, seconds);
        // The cone of emission is judged by the way on which the sound leaves.
        let turn = Quat::from_rotation_arc(departure, (placement.position - ear).normalize_or(departure));
        let facing = to_godot(turn * to_core(basis.col_c()).normalize_or(Vec3::Z));
        let unit_size = self.settings.unit_size * placement.scale;
        let cone = self.settings.emission_angle_enabled.then_some(facing);
        if let Some(speaker) = self.speaker() {
            speaker.place(to_godot(placement.position), cone, unit_size, reach * placement.scale);
        }
        self.listening.steering.is_turning() || speed != Vec3::ZERO
    }
}
