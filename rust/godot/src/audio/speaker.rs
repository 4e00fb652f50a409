//! The hidden player and its voices.
//!
//! A playing player redoes its panning in every physics tick, at a cost that grows with the number of sounds. This one
//! has its processing off, and gets a tick from `refresh` only when something has changed.

use std::sync::Arc;

use godot::classes::AudioStreamPlayback;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::area_bus::Busing;
use super::hidden_player::{HiddenPlayer, Level, Pose};
use super::mix_clock::{self, Micros};
use super::program::Program;
use super::shared_parameters::SharedParameters;
use super::start_signal::StartSignal;
use super::stream_parameters::StreamParameters;
use super::voice::{HammeriteAudioHandover, Shell, Voice, play_shell};
use crate::support::space::Dimension;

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
    pub player: HiddenPlayer,
    handover: Gd<HammeriteAudioHandover>,
    cues: Vec<Cue>,
    /// Oldest first.
    voices: Vec<Voice>,
    /// Shells whose voice is over, for the next ones.
    empty: Vec<Shell>,
    /// The last arguments of `place`.
    pose: Option<Pose>,
    level: Option<Level>,
    /// The last argument of `divert`.
    busing: Option<Busing>,
    /// Only of a 2D player.
    refreshed_at: Option<Micros>,
    owes_refresh: bool,
}

impl Speaker {
    pub fn under(emitter: &mut Gd<Node>, dimension: Dimension) -> Self {
        let (mut player, handover) = (HiddenPlayer::new(dimension), HammeriteAudioHandover::new_gd());
        player.keep_stream(handover.clone().upcast());
        emitter.add_child_ex(&player.node()).internal(InternalMode::BACK).done();
        let (cues, voices, empty) = Default::default();
        Self {
            player,
            handover,
            cues,
            voices,
            empty,
            pose: None,
            level: None,
            busing: None,
            refreshed_at: None,
            owes_refresh: false,
        }
    }

    /// Makes room for one more voice, and queues it.
    pub fn cue(&mut self, program: Program, from: f32, polyphony: usize) {
        if polyphony == 1 || program.main_stream().is_some_and(|stream| stream.is_monophonic()) {
            self.cut();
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

    /// As `stop`, but what is in flight still arrives.
    pub fn cut(&mut self) {
        if !self.voices.iter().any(Voice::has_flight) {
            return self.stop();
        }
        self.cues.clear();
        self.voices.iter_mut().for_each(Voice::cut);
    }

    /// Lets a sounding engine play to its end, and what is in flight arrive. Returns whether there is either.
    pub fn run_down(&mut self) -> bool {
        self.cues.clear();
        if !self.voices.last_mut().is_some_and(Voice::run_down) {
            self.cut();
        }
        self.has_voices()
    }

    /// Whether all that the player has yet to hear has left the emitter.
    pub fn is_all_in_flight(&self) -> bool {
        self.has_voices() && !self.has_cues() && self.voices.iter().all(|voice| voice.has_flight() && voice.is_ending())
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
    pub fn start_cues(
        &mut self,
        shared: &Arc<SharedParameters>,
        parameters: &StreamParameters,
        signal: Option<&Arc<StartSignal>>,
    ) {
        for mut cue in std::mem::take(&mut self.cues) {
            let playback = cue.playback(parameters);
            let Some(feed) = cue.program.start(playback.clone(), cue.from, shared) else { continue };
            let Some(shell) = self.empty.pop().or_else(|| self.new_shell()) else { continue };
            self.voices.push(Voice::new(playback, feed, shell, shared, &self.handover, signal.cloned()));
            self.player.stop_own_ticks();
            self.refresh();
            // A 3D player starts a playback on the dry bus alone, and adds an area's reverb in its next tick.
            if let HiddenPlayer::Solid(_) = self.player {
                self.refresh();
            }
        }
    }

    pub fn place(&mut self, pose: Pose, level: Level) {
        if self.level.replace(level) != Some(level) {
            self.player.set_level(level);
        }
        if self.pose.replace(pose) != Some(pose) {
            self.player.place(pose);
        }
    }

    pub fn divert(&mut self, busing: &Busing) {
        if self.busing.as_ref() != Some(busing) {
            self.player.divert(self.busing.insert(busing.clone()));
        }
    }

    /// Lets the player pan, and look for its area. Only in a physics tick.
    pub fn refresh(&mut self) {
        if let HiddenPlayer::Flat(_) = self.player {
            let last = self.refreshed_at.replace(mix_clock::now());
            self.owes_refresh = last.is_some_and(|last| !mix_clock::has_mix_begun_since(last));
        }
        self.player.tick();
    }

    /// Whether the last `refresh` may have come too soon to count: a 2D player pans only once between two mixes.
    pub fn take_owed_refresh(&mut self) -> bool {
        std::mem::take(&mut self.owes_refresh)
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
        self.player.keep_stream(self.handover.clone().upcast());
        play_shell(&self.handover, || self.player.play())
    }

    fn newest(&self) -> Option<&Voice> {
        self.voices.iter().rfind(|voice| !voice.is_cut)
    }
}
