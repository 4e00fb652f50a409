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
        let is_playing = self.state.is_playing() && self.polyphonic.as_ref().is_none_or(PolyphonicWatch::is_sounding);
        let Some(run) = self.state.run() else { return };
        // A one-shot was reported when it was made.
        if !is_playing || run.is_disabled || self.one_shot.is_some() || self.settings.sound_type.is_empty() {
            return run.guard_source.stop();
        }
        let settings = SourceSettings {
            type_name: self.settings.sound_type.clone(),
            loudness: (self.settings.loudness * self.modulation.loudness).min(LARGEST),
            interval: self.settings.report_interval,
        };
        run.lease.set_anchor(self.modulation.anchor);
        run.guard_source.update(run.lease.handle(), settings);
        self.may_lack_map |= run.guard_source.is_on_map();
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
