//! What every emitter class holds, and what the game does to it: play, stop, pause, change a property.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{AudioStream, AudioStreamPlayback, AudioStreamPolyphonic, Engine};
use godot::init::is_main_thread;
use godot::prelude::*;
use hammerite_core::playback::Speech;

use super::looping::with_loop;
use super::modulation::Modulation;
use super::one_shot::{self, OneShot};
use super::polyphonic::PolyphonicWatch;
use super::program::Program;
use super::settings::{MAX_DB, Settings};
use super::shared_parameters::SharedParameters;
use super::speaker::Speaker;
use super::starts::Start;
use super::state::State;
use super::stream_parameters::StreamParameters;
use super::tracking::Tracking;
use crate::support::complain;
use crate::support::node_handle::Spatial;
use crate::support::script_value::release_later;
use crate::support::space::Dimension;
use crate::world::places::PlaceWatch;

pub struct Emitter {
    pub settings: Settings,
    pub parameters: StreamParameters,
    /// Set for a sound of `play_at` or `play_one_shot`.
    pub(super) one_shot: Option<OneShot>,
    pub(super) node: Gd<Node>,
    /// The same node, for its place.
    pub(super) spatial: Spatial,
    pub dimension: Dimension,
    pub(super) state: State,
    pub(super) modulation: Modulation,
    /// `None` in the editor, where nothing plays.
    pub(super) speaker: Option<Speaker>,
    pub(super) shared: Arc<SharedParameters>,
    pub(super) tracking: Tracking,
    /// Set while the stream is polyphonic, and so is silent but for the sounds that are played in it.
    pub(super) polyphonic: Option<PolyphonicWatch>,
    /// Whether the stream is a generator or a microphone, and so may carry nothing but silence.
    pub(super) is_live: bool,
    pub(super) speech: Speech,
    pub(super) places: Rc<PlaceWatch>,
    /// Set for an ambience, which fills all that is under open sky: how many metres it comes indoors.
    pub(super) sky_range: Option<f32>,
    /// It has been on a map, and so may play on between two levels, or it has said that there is none.
    pub(super) may_lack_map: bool,
    stream: Option<Gd<AudioStream>>,
}

impl Emitter {
    /// # Safety
    /// The result goes into a field of that node, and stays there.
    pub unsafe fn new(mut spatial: Spatial) -> Self {
        match &mut spatial {
            Spatial::Solid(node) => node.set_notify_transform(true),
            Spatial::Flat(node) => node.set_notify_transform(true),
        }
        let mut node = spatial.node();
        let dimension = Dimension::of(&node);
        let speaker =
            if Engine::singleton().is_editor_hint() { None } else { Some(Speaker::under(&mut node, dimension)) };
        Self {
            settings: Settings::new(dimension),
            parameters: StreamParameters::default(),
            one_shot: None,
            node,
            spatial,
            dimension,
            state: State::Outside,
            modulation: Modulation::default(),
            speaker,
            shared: Arc::default(),
            tracking: Tracking::default(),
            polyphonic: None,
            is_live: false,
            speech: Speech::default(),
            places: Rc::default(),
            sky_range: None,
            may_lack_map: false,
            stream: None,
        }
    }

    /// Before it is given its stream. `level` is the gain with which the player is expected to hear it.
    pub fn make_one_shot(&mut self, level: f32) {
        self.one_shot = Some(OneShot::new(level, self.shared.clone()));
    }

    /// Makes it an ambience that comes so many metres indoors.
    pub fn fill_the_open(&mut self, range: f32) {
        self.sky_range = Some(range);
        // Distance takes nothing from it, and no area is where it is.
        self.settings = Settings {
            attenuation_model: 3,
            max_db: MAX_DB,
            attenuation_filter_db: 0.0,
            area_mask: 0,
            ..self.settings.clone()
        };
        // A 3D player that does not pan gives each side half of the power.
        self.modulate(Modulation { volume: std::f32::consts::SQRT_2, ..Modulation::default() });
        self.note_change();
    }

    /// Returns false if that has to wait for the main thread, which then sets the property again.
    pub fn watch_places(&mut self, nodes: AnyArray) -> bool {
        let is_deferred = self.defer_from_thread("set_places", &[nodes.to_variant()]);
        if !is_deferred {
            self.places.watch(nodes);
            self.note_change();
        }
        !is_deferred
    }

    /// A change that breaks a limit is refused.
    pub fn change(&mut self, edit: impl FnOnce(&mut Settings)) {
        let mut edited = self.settings.clone();
        edit(&mut edited);
        if let Some(rule) = edited.broken_rule() {
            complain::error_about(&self.node, rule, format!("{rule}. It keeps its value."));
        } else if edited != self.settings {
            self.settings = edited;
            self.note_change();
        }
    }

    pub fn stream(&self) -> Option<Gd<AudioStream>> {
        self.stream.clone()
    }

    /// Returns what is left to do once the node is no longer borrowed: adding a node runs the tree's handlers.
    pub fn set_stream(&mut self, stream: Option<Gd<AudioStream>>) -> impl FnOnce() + use<> {
        let mut unattached = None;
        if !self.defer_from_thread("set_stream", &[stream.to_variant()]) {
            release_later(&self.stream);
            if self.one_shot.is_some() {
                self.swap_one_shot_stream(stream);
            } else {
                self.stop();
                self.keep_stream(stream);
            }
            unattached = self.parameters.unattached_holder().zip(self.speaker().map(|speaker| speaker.player.node()));
        }
        move || {
            if let Some((holder, mut player)) = unattached {
                player.add_child(&holder);
            }
        }
    }

    pub fn modulate(&mut self, modulation: Modulation) {
        if modulation == self.modulation {
            return;
        }
        if let Some(target) = modulation.mix_target {
            self.shared.set_mix_target(target);
        }
        let has_new_program = modulation.program != self.modulation.program;
        self.modulation = modulation;
        if has_new_program && !self.state.is_stopped() {
            let is_running = self.speaker().is_some_and(Speaker::has_voices);
            self.cue(0.0, is_running);
        }
        self.note_change();
    }

    pub fn play(&mut self, from: f32) {
        if self.speaker.is_none() || self.defer_from_thread("play", &[from.to_variant()]) {
            return;
        }
        if !self.node.is_inside_tree() {
            return complain::error_of(
                &self.node,
                "play() needs the node in the scene tree. Add it first, or set autoplay.",
            );
        }
        if !from.is_finite() {
            complain::error_of(&self.node, "the position to play from must be finite. It plays from 0.");
        }
        // From `child_exiting_tree`, the node has had its last notification. It is back for the length of this call, so
        // that guards hear a death cry once.
        let is_leaving = !self.state.is_in_tree();
        if is_leaving {
            self.state.enter_tree();
        }
        self.begin(from);
        if let Some(run) = self.state.run() {
            // Guards hear each `play()` as a new sound.
            run.guard_source.stop();
        }
        self.follow_polyphonic_stream();
        self.tell_guards();
        if is_leaving {
            self.state.exit_tree();
        }
    }

    /// Guards do not hear it anew.
    pub fn seek(&mut self, to: f32) {
        if !self.defer_from_thread("seek", &[to.to_variant()]) && self.is_playing() {
            if let Some(speaker) = self.speaker_mut() {
                speaker.cut();
            }
            self.begin(to);
        }
    }

    pub fn stop(&mut self) {
        if (self.state.is_stopped() && self.one_shot.is_none()) || self.defer_from_thread("stop", &[]) {
            return;
        }
        if self.is_playing() && self.speaker_mut().is_some_and(Speaker::run_down) {
            self.state.run_down();
            self.note_change();
        } else {
            self.stop_at_once();
        }
    }

    pub(super) fn stop_at_once(&mut self) {
        self.stop_voices();
        self.state.stop();
        self.speech = Speech::default();
        self.shared.set_metered(false);
        self.leave_tanks();
        if let Some(one_shot) = &mut self.one_shot {
            one_shot.has_begun = true;
            self.node.queue_free();
        }
    }

    /// Its sounds ring out in them.
    pub(super) fn leave_tanks(&mut self) {
        self.tracking.tanks = Default::default();
        self.tracking.echoing = Default::default();
        *self.shared.echoes().lock() = None;
        self.shared.set_sends(Default::default(), Default::default());
    }

    pub fn set_paused(&mut self, paused: bool) {
        if self.state.is_stopped() || self.defer_from_thread("set_stream_paused", &[paused.to_variant()]) {
            return;
        }
        self.state.set_paused(paused);
        let is_held = paused || !self.state.is_in_tree() || !self.node.can_process();
        if let Some(speaker) = self.speaker_mut() {
            speaker.player.set_paused(is_held);
        }
        self.shared.wake();
        self.tell_guards();
    }

    /// By `stream_paused`, by the tree's pause, or by being out of the tree.
    pub fn is_paused(&self) -> bool {
        self.state.is_paused() || self.speaker().is_some_and(|speaker| speaker.player.is_paused())
    }

    pub fn is_playing(&self) -> bool {
        self.state.is_playing() && !self.is_paused()
    }

    /// Whether it plays for guards. A paused tree does not silence it for them.
    pub fn is_sounding(&self) -> bool {
        matches!(&self.state, State::Playing(run) if !run.is_disabled)
    }

    pub fn position(&self) -> f64 {
        self.speaker().map_or(0.0, Speaker::position)
    }

    pub fn has_playback(&self) -> bool {
        self.speaker().is_some_and(|speaker| speaker.has_cues() || speaker.has_voices())
    }

    pub fn playback(&mut self) -> Option<Gd<AudioStreamPlayback>> {
        let speaker = self.speaker.as_mut().filter(|speaker| speaker.player.exists());
        let playback = speaker.and_then(|speaker| speaker.playback(&self.parameters));
        if playback.is_none() {
            complain::error_of(&self.node, "there is no playback. Give it a stream and call play() first.");
        }
        playback
    }

    /// `None` too once the game has freed the hidden player.
    pub(super) fn speaker(&self) -> Option<&Speaker> {
        self.speaker.as_ref().filter(|speaker| speaker.player.exists())
    }

    pub(super) fn speaker_mut(&mut self) -> Option<&mut Speaker> {
        self.speaker.as_mut().filter(|speaker| speaker.player.exists())
    }

    /// Cues a voice, which the next tick starts once it knows the route.
    pub(super) fn begin(&mut self, from: f32) {
        if !self.has_playback() || self.settings.max_polyphony == 1 {
            self.tracking.start_afresh();
        }
        if !self.speaker().is_some_and(Speaker::has_cues) {
            self.tracking.start = Start::default();
        }
        let from = if from.is_finite() { from.max(0.0) } else { 0.0 };
        self.cue(from, from > 0.0);
        if self.state.is_paused() {
            self.set_paused(false);
        }
        self.set_state_playing();
    }

    pub(super) fn set_state_playing(&mut self) {
        // SAFETY: the caller of `new` has promised that this emitter is a field of its node.
        unsafe { self.state.play(&self.spatial, &self.shared) };
        self.shared.wake();
    }

    fn keep_stream(&mut self, stream: Option<Gd<AudioStream>>) {
        let is_polyphonic = stream.clone().is_some_and(|stream| stream.try_cast::<AudioStreamPolyphonic>().is_ok());
        self.polyphonic = is_polyphonic.then(PolyphonicWatch::default);
        self.is_live = stream
            .as_ref()
            .is_some_and(|it| it.is_class("AudioStreamGenerator") || it.is_class("AudioStreamMicrophone"));
        self.parameters.set_stream(stream.as_ref());
        self.stream = stream;
    }

    /// A one-shot cannot be started again, so it goes on with one pass of the new stream.
    fn swap_one_shot_stream(&mut self, stream: Option<Gd<AudioStream>>) {
        self.stop_voices();
        self.keep_stream(stream.map(|stream| with_loop(&stream, false)));
        self.shared.set_lifetime_seconds(self.stream.as_ref().map_or(0.0, one_shot::lifetime_seconds));
        if !self.state.is_stopped() {
            self.begin(0.0);
        }
    }

    /// An engine that `is_running` skips its start sound.
    fn cue(&mut self, from: f32, is_running: bool) {
        let (program, polyphony) = match &self.modulation.program {
            Some(program) => (Some(program.clone()), 1),
            None if self.sky_range.is_some() => {
                (self.stream.as_ref().map(|it| Program::Looped(with_loop(it, true))), 1)
            }
            None => (self.stream.clone().map(Program::Plain), self.settings.max_polyphony as usize),
        };
        let Some(speaker) = self.speaker_mut() else { return };
        let Some(mut program) = program else { return speaker.stop() };
        if is_running {
            program.skip_start_sound();
        }
        speaker.cue(program, from, polyphony);
    }

    fn stop_voices(&mut self) {
        if let Some(speaker) = self.speaker_mut() {
            speaker.stop();
        }
    }

    /// Moves a call from another thread to the main one, and returns whether it did. Outside the tree a node belongs to
    /// whoever holds it.
    fn defer_from_thread(&mut self, method: &str, arguments: &[Variant]) -> bool {
        let is_foreign = !is_main_thread() && self.node.is_inside_tree();
        if is_foreign {
            self.node.call_deferred(method, arguments);
        }
        is_foreign
    }
}
