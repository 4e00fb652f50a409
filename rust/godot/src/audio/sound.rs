//! The state that both emitter classes share, and what the game does to it: play, stop, pause, change a property.

use std::sync::Arc;

use godot::classes::{AudioStream, AudioStreamPlayback, Engine};
use godot::init::is_main_thread;
use godot::prelude::*;

use super::dials::Dials;
use super::one_shot::OneShot;
use super::parameters::Parameters;
use super::report::Report;
use super::settings::Settings;
use super::speaker::Speaker;
use super::visit::Listening;
use crate::support::complain;

/// A class that holds a `Sound`.
pub trait Emitting {
    fn sound(&mut self) -> &mut Sound;
}

/// What an engine adds to a plain emitter.
#[derive(Clone, PartialEq)]
pub struct Modulation {
    pub volume: f32,
    pub pitch: f32,
    /// Multiplies `loudness` for guards.
    pub loudness: f32,
    /// Multiplies `loudness` for the distance at which the player stops hearing it.
    pub carry: f32,
    /// Where the sound sits, in place of the emitter.
    pub anchor: Option<InstanceId>,
    /// Godot tells only the anchor that it has moved. A new pose here wakes the sound.
    pub anchor_pose: Transform3D,
    /// Plays, for ever, in place of the emitter's stream.
    pub looped: Option<Gd<AudioStream>>,
}

impl Default for Modulation {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            loudness: 1.0,
            carry: 1.0,
            anchor: None,
            anchor_pose: Transform3D::IDENTITY,
            looped: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Stopped,
    Playing,
    Paused,
}

pub struct Sound {
    pub settings: Settings,
    pub parameters: Parameters,
    pub(super) stream: Option<Gd<AudioStream>>,
    pub(super) node: Gd<Node3D>,
    pub(super) modulation: Modulation,
    pub(super) state: State,
    /// `None` in the editor, where nothing plays.
    pub(super) speaker: Option<Speaker>,
    pub(super) dials: Arc<Dials>,
    pub(super) report: Report,
    pub(super) listening: Listening,
    pub one_shot: Option<OneShot>,
    /// Counts how often it has joined and left the conductor: odd while it is in.
    pub(super) ticket: u64,
}

impl Sound {
    pub fn new(mut node: Gd<Node3D>) -> Self {
        node.set_notify_transform(true);
        let speaker = (!Engine::singleton().is_editor_hint()).then(|| Speaker::under(&mut node));
        let (settings, parameters, modulation, dials, report, listening) = Default::default();
        Self {
            settings,
            parameters,
            stream: None,
            node,
            modulation,
            state: State::Stopped,
            speaker,
            dials,
            report,
            listening,
            one_shot: None,
            ticket: 0,
        }
    }

    /// A change that breaks a limit is refused.
    pub fn change(&mut self, edit: impl FnOnce(&mut Settings)) {
        let mut edited = self.settings.clone();
        edit(&mut edited);
        if let Some(rule) = edited.broken_rule() {
            complain::error(format!("{}: {rule}. It keeps its value.", self.node.get_class()));
        } else if edited != self.settings {
            self.settings = edited;
            self.listening.has_new_settings = true;
            self.changed();
        }
    }

    pub fn stream(&self) -> Option<Gd<AudioStream>> {
        self.stream.clone()
    }

    pub fn set_stream(&mut self, stream: Option<Gd<AudioStream>>) {
        if !self.put_off("set_stream", &[stream.to_variant()]) {
            self.stop();
            self.parameters.set_stream(stream.as_ref());
            self.stream = stream;
        }
    }

    pub fn modulate(&mut self, modulation: Modulation) {
        if modulation == self.modulation {
            return;
        }
        let has_new_loop = modulation.looped != self.modulation.looped;
        self.modulation = modulation;
        if has_new_loop && self.state != State::Stopped {
            self.cue(0.0);
        }
        self.changed();
    }

    pub fn play(&mut self, from: f32) {
        if self.speaker.is_none() || self.put_off("play", &[from.to_variant()]) {
            return;
        }
        if !self.node.is_inside_tree() {
            let class = self.node.get_class();
            return complain::error(format!(
                "{class}: play() needs the node in the scene tree. Add it first, or set autoplay."
            ));
        }
        if !from.is_finite() {
            complain::error(format!(
                "{}: the position to play from must be finite. It plays from 0.",
                self.node.get_class()
            ));
        }
        self.begin(from);
        self.report.end();
        self.tell_guards(true);
    }

    /// Guards do not hear it anew.
    pub fn seek(&mut self, to: f32) {
        if !self.put_off("seek", &[to.to_variant()]) && self.is_playing() {
            self.speaker().into_iter().for_each(Speaker::stop);
            self.begin(to);
        }
    }

    pub fn stop(&mut self) {
        if self.state != State::Stopped && !self.put_off("stop", &[]) {
            self.speaker().into_iter().for_each(Speaker::stop);
            self.state = State::Stopped;
            self.leave();
        }
    }

    pub fn set_paused(&mut self, paused: bool) {
        if self.state != State::Stopped && !self.put_off("set_stream_paused", &[paused.to_variant()]) {
            self.state = if paused { State::Paused } else { State::Playing };
            let is_held = paused || !self.node.is_inside_tree() || !self.node.can_process();
            self.speaker().into_iter().for_each(|speaker| speaker.player.set_stream_paused(is_held));
            self.dials.wake();
            self.tell_guards(true);
        }
    }

    pub fn is_paused(&self) -> bool {
        self.state == State::Paused || self.speaker_ref().is_some_and(|speaker| speaker.player.get_stream_paused())
    }

    pub fn is_playing(&self) -> bool {
        self.state == State::Playing && self.is_in_play() && !self.is_paused()
    }

    pub fn position(&self) -> f64 {
        self.speaker_ref().map_or(0.0, Speaker::position)
    }

    pub fn has_playback(&self) -> bool {
        self.speaker_ref().is_some_and(|speaker| speaker.has_cues() || speaker.has_voices())
    }

    pub fn playback(&mut self) -> Option<Gd<AudioStreamPlayback>> {
        let speaker = self.speaker.as_mut().filter(|speaker| speaker.player.is_instance_valid());
        let playback = speaker.and_then(|speaker| speaker.playback(&self.parameters));
        if playback.is_none() {
            complain::error(format!(
                "{}: there is no playback. Give it a stream and call play() first.",
                self.node.get_class()
            ));
        }
        playback
    }

    /// `None` too once the game has freed the hidden player.
    pub(super) fn speaker(&mut self) -> Option<&mut Speaker> {
        self.speaker.as_mut().filter(|speaker| speaker.player.is_instance_valid())
    }

    pub(super) fn speaker_ref(&self) -> Option<&Speaker> {
        self.speaker.as_ref().filter(|speaker| speaker.player.is_instance_valid())
    }

    pub(super) fn begin(&mut self, from: f32) {
        if !self.has_playback() || self.settings.max_polyphony == 1 {
            self.listening.start_afresh();
        }
        self.cue(if from.is_finite() { from.max(0.0) } else { 0.0 });
        if std::mem::replace(&mut self.state, State::Playing) == State::Paused {
            self.set_paused(false);
        }
        self.join();
    }

    fn cue(&mut self, from: f32) {
        let (stream, polyphony) = match &self.modulation.looped {
            Some(looped) => (Some(looped.clone()), 1),
            None => (self.stream.clone(), self.settings.max_polyphony as usize),
        };
        match (self.speaker(), stream) {
            (Some(speaker), Some(stream)) => speaker.cue(&stream, from, polyphony),
            (Some(speaker), None) => speaker.stop(),
            (None, _) => {}
        }
    }

    /// Guards learn of a change at once, for games that take a turn with no frame in between.
    pub(super) fn changed(&mut self) {
        self.dials.wake();
        if is_main_thread() && self.is_in_play() {
            self.tell_guards(false);
        }
    }

    /// Moves a call from another thread to the main one. Outside the tree a node belongs to whoever holds it.
    fn put_off(&mut self, method: &str, arguments: &[Variant]) -> bool {
        let is_foreign = !is_main_thread() && self.node.is_inside_tree();
        if is_foreign {
            self.node.call_deferred(method, arguments);
        }
        is_foreign
    }
}
