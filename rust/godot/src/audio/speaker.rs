//! The hidden `AudioStreamPlayer3D` and its voices.
//!
//! A playing player redoes its panning in every physics tick, at a cost that grows with the number of sounds. This one
//! has its processing off, and gets a tick from `refresh` only when something has changed.

use std::sync::Arc;

use godot::classes::audio_server::PlaybackType;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{AudioStreamPlayback, AudioStreamPlayer3D};
use godot::prelude::*;

use super::program::Program;
use super::shared_parameters::SharedParameters;
use super::stream_parameters::StreamParameters;
use super::voice::{HammeriteAudioHandover, Shell, Voice, play_shell};
use crate::support::convert::{to_core, to_godot};

/// A voice that starts in the next tick, once its route is known.
struct Cue {
    program: Program,
    from: f32,
    playback: Option<Gd<AudioStreamPlayback>>,
}

impl Cue {
    /// Of the program's main stream. It is made when it is first asked for.
    fn playback(&mut self, parameters: &StreamParameters) -> Option<Gd<AudioStreamPlayback>> {
        if self.playback.is_none() {
            self.playback = parameters.instantiate(self.program.main_stream()?);
        }
        self.playback.clone()
    }
}

pub struct Speaker {
    pub player: Gd<AudioStreamPlayer3D>,
    handover: Gd<HammeriteAudioHandover>,
    cues: Vec<Cue>,
    /// Oldest first.
    voices: Vec<Voice>,
    /// Shells whose voice is over, for the next ones.
    empty: Vec<Shell>,
    /// The last argument of `place`.
    pose: Option<Pose>,
}

/// What steering sets on the hidden player.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: Vector3,
    /// Where the player's +Z points, if that matters.
    pub back: Option<Vector3>,
    pub unit_size: f32,
    /// May be infinite.
    pub reach: f32,
    pub panning_strength: f32,
}

impl Speaker {
    pub fn under(emitter: &mut Gd<Node3D>) -> Self {
        let (mut player, handover) = (AudioStreamPlayer3D::new_alloc(), HammeriteAudioHandover::new_gd());
        player.set_as_top_level(true);
        player.set_playback_type(PlaybackType::STREAM);
        player.set_max_polyphony(i32::MAX);
        player.set_stream(&handover);
        emitter.add_child_ex(&player).internal(InternalMode::BACK).done();
        Self { player, handover, cues: Vec::new(), voices: Vec::new(), empty: Vec::new(), pose: None }
    }

    /// Makes room for one more voice, and queues it.
    pub fn cue(&mut self, program: Program, from: f32, polyphony: usize) {
        if polyphony == 1 || program.main_stream().is_some_and(|stream| stream.is_monophonic()) {
            self.stop();
        }
        self.cues.drain(..(self.cues.len() + 1).saturating_sub(polyphony));
        let room = polyphony - self.cues.len() - 1;
        self.voices.iter_mut().rev().filter(|voice| !voice.is_ending()).skip(room).for_each(Voice::cut);
        self.cues.push(Cue { program, from, playback: None });
    }

    pub fn stop(&mut self) {
        self.cues.clear();
        self.voices.clear();
        self.empty.clear();
        self.player.stop();
    }

    /// Lets a sounding engine play to its end. Returns whether there is one.
    pub fn run_down(&mut self) -> bool {
        self.voices.last_mut().is_some_and(Voice::run_down)
    }

    pub fn has_cues(&self) -> bool {
        !self.cues.is_empty()
    }

    pub fn has_voices(&self) -> bool {
        !self.voices.is_empty()
    }

    pub fn has_ending_voices(&self) -> bool {
        self.voices.iter().any(Voice::is_ending)
    }

    /// The user's own playback of the newest voice.
    pub fn playback(&mut self, parameters: &StreamParameters) -> Option<Gd<AudioStreamPlayback>> {
        match self.cues.last_mut() {
            Some(cue) => cue.playback(parameters),
            None => self.newest()?.inner.clone(),
        }
    }

    /// As `playback`, but only one that exists already.
    pub fn existing_playback(&self) -> Option<&Gd<AudioStreamPlayback>> {
        match self.cues.last() {
            Some(cue) => cue.playback.as_ref(),
            None => self.newest()?.inner.as_ref(),
        }
    }

    pub fn position(&self) -> f64 {
        let playing =
            || self.newest().and_then(|voice| voice.inner.as_ref()).map_or(0.0, |inner| inner.get_playback_position());
        self.cues.last().map_or_else(playing, |cue| f64::from(cue.from))
    }

    /// Only in a physics tick, like `refresh`.
    pub fn start_cues(&mut self, shared: &Arc<SharedParameters>, parameters: &StreamParameters) {
        for mut cue in std::mem::take(&mut self.cues) {
            let playback = cue.playback(parameters);
            let Some(feed) = cue.program.start(playback.clone(), cue.from, shared) else { continue };
            let Some(shell) = self.empty.pop().or_else(|| self.new_shell()) else { continue };
            self.voices.push(Voice::new(playback, feed, shell, shared, &self.handover));
            self.player.set_physics_process_internal(false);
            self.refresh();
        }
    }

    pub fn place(&mut self, pose: Pose) {
        if self.pose.replace(pose) == Some(pose) {
            return;
        }
        let basis = pose.back.map_or(Basis::IDENTITY, |back| {
            let (x, y) = to_core(back).any_orthonormal_pair();
            Basis::from_cols(to_godot(x), to_godot(y), back)
        });
        self.player.set_transform(Transform3D::new(basis, pose.position));
        self.player.set_unit_size(pose.unit_size);
        self.player.set_max_distance(if pose.reach.is_finite() { pose.reach } else { 0.0 });
        self.player.set_panning_strength(pose.panning_strength);
    }

    /// Lets the player pan, and look for its `Area3D`. Only in a physics tick.
    pub fn refresh(&mut self) {
        self.player.notify(Node3DNotification::INTERNAL_PHYSICS_PROCESS);
    }

    /// Drops the voices that are over, and tells whether one of them played to its end.
    pub fn retire_voices(&mut self) -> bool {
        let mut finished = false;
        for voice in self.voices.extract_if(.., |voice| voice.is_over()) {
            finished |= !voice.is_cut;
            self.empty.push(voice.shell);
        }
        if self.voices.is_empty() && self.cues.is_empty() {
            self.stop();
        }
        finished
    }

    fn new_shell(&mut self) -> Option<Shell> {
        // In Godot 4.4, `duplicate()` gives the copy's hidden player the stream of the original's.
        if self.player.get_stream() != Some(self.handover.clone().upcast()) {
            self.player.set_stream(&self.handover);
        }
        play_shell(&self.handover, || self.player.play())
    }

    fn newest(&self) -> Option<&Voice> {
        self.voices.iter().rfind(|voice| !voice.is_cut)
    }
}
