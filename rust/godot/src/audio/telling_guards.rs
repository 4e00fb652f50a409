//! When guards hear an emitter, and with which settings.

use godot::init::is_main_thread;
use hammerite_core::hearing::{LARGEST, SourceSettings};

use super::emitter::Emitter;
use super::polyphonic::PolyphonicWatch;

impl Emitter {
    /// Guards who hear the emitter learn of a change at once, for games that take a turn with no frame in between.
    pub(super) fn note_change(&mut self) {
        self.shared.wake();
        if is_main_thread() && self.state.run().is_some_and(|run| run.guard_source.is_on_map()) {
            self.tell_guards();
        }
    }

    /// Starts, updates or stops the emitter's source on the map.
    pub(super) fn tell_guards(&mut self) {
        let is_playing = self.is_sounding()
            && self.polyphonic.as_ref().is_none_or(PolyphonicWatch::is_sounding)
            && (!self.is_metered() || self.speech.goes_on());
        let loudness = self.settings.loudness * self.modulation.loudness * self.share_of_signal();
        let Some(run) = self.state.run() else { return };
        // A one-shot was reported when it was made.
        if !is_playing || self.one_shot.is_some() || self.settings.sound_type.is_empty() {
            return run.guard_source.stop();
        }
        let settings = SourceSettings {
            type_name: self.settings.sound_type.clone(),
            loudness: loudness.min(LARGEST),
            interval: self.settings.report_interval,
        };
        run.lease.set_anchor(self.modulation.anchor);
        run.lease.set_places(self.places.clone());
        run.guard_source.update(run.lease.handle(), settings);
        self.may_lack_map |= run.guard_source.is_on_map();
    }

    /// In each update: takes what the audio thread has measured, and then tells the guards.
    pub(super) fn follow_signal(&mut self, seconds: f32) {
        let (is_metered, before) = (self.is_metered(), self.speech.share);
        self.shared.set_metered(is_metered);
        if is_metered {
            // What is not mixed is not measured, and a voice must not go on in its last vowel.
            let is_held = self.is_live && self.is_paused();
            let reading = self.shared.take_reading();
            self.speech.follow(if is_held { Some(0.0) } else { reading }, self.settings.full_signal_db, seconds);
            self.shared.wake();
        }
        self.tell_guards();
        if let Some(run) = self.state.run().filter(|_| self.speech.share > before) {
            run.guard_source.report_swell();
        }
    }

    /// Whether guards go by its samples. With no stream there are none.
    fn is_metered(&self) -> bool {
        (self.is_live || self.settings.loudness_follows_signal)
            && !self.settings.sound_type.is_empty()
            && self.has_playback()
    }

    /// Multiplies its loudness.
    fn share_of_signal(&self) -> f32 {
        match (self.is_metered(), self.settings.loudness_follows_signal) {
            (false, _) => 1.0,
            (true, true) => self.speech.share,
            (true, false) => self.speech.share.ceil(),
        }
    }

    /// Guards hear each sound that begins in a polyphonic stream as a new one.
    pub(super) fn follow_polyphonic_stream(&mut self) {
        let (Some(watch), Some(speaker), Some(run)) = (&mut self.polyphonic, &self.speaker, self.state.run()) else {
            return;
        };
        if watch.look(speaker.existing_playback()) {
            run.guard_source.stop();
        }
        // Nothing tells of the next one.
        if self.settings.sound_type.is_empty() { self.shared.nudge() } else { self.shared.wake() }
    }
}
