//! The way in: a sound is counted, and waits for the tick.

use std::sync::Arc;

use smallvec::smallvec;

use super::address::{Audience, address};
use super::host::{Host, MAX_SOUNDS_IN_A_TICK, Overflow, SoundOf};
use super::sound::{Sound, SourceId, keep_first};
use super::source::{AwaitedSource, Source, SourceSettings};
use super::state::Hearing;
use super::trace;

/// Of the reported sounds that still cover or count as noise, the strongest so many are kept.
const MAX_LASTING: usize = 256;
/// A signal has swelled once it is so many times as loud.
const SWELL: f32 = 2.0;

impl<H: Host> Hearing<H> {
    /// Counts a sound as ignored if nobody would notice it, so that the game need not even make it. Returns whether
    /// it did.
    pub fn ignore_if_unwanted(&mut self, type_name: &H::Name) -> bool {
        let is_unwanted = self.trace.is_none() && !self.anyone_hears(type_name);
        if is_unwanted {
            self.stats.reported += 1;
            self.stats.ignored += 1;
        }
        is_unwanted
    }

    /// Nothing is measured yet.
    pub fn report(&mut self, host: &mut H, sound: SoundOf<H>) {
        self.moment += 1;
        self.enqueue(host, sound);
    }

    /// Reports the node's sound now, and again at each interval. One that a loaded state awaits goes on where it was.
    pub fn start_source(&mut self, host: &mut H, node: H::Node, settings: SourceSettings<H::Name>) -> SourceId {
        self.moment += 1;
        let sound_type = self.sound_type(&settings.type_name);
        let source = Source::new(node, settings, sound_type, self.now);
        if !self.awaited_sources.is_empty()
            && let emitter = host.origin(&source.node, false).emitter()
            && let Some(at) = self.awaited_sources.iter().position(|awaited| Some(awaited.node_number) == emitter)
        {
            let AwaitedSource { id, started_at, reported_at, .. } = self.awaited_sources.swap_remove(at);
            self.sources.insert(id, Source { started_at, reported_at, ..source });
            return id;
        }
        self.next_serial();
        let id = self.new_source_id();
        self.sources.insert(id, source);
        self.report_source(host, id, false);
        id
    }

    /// A peak that the next repeat would have brought is reported now. Returns whether there was one.
    pub fn stop_source(&mut self, host: &mut H, id: SourceId) -> bool {
        let Some(source) = self.sources.get_mut(&id) else { return false };
        let peak = source.unheard_peak;
        if let Some(peak) = peak {
            (source.settings.loudness, source.peak_loudness) = (peak, peak);
            self.moment += 1;
            self.report_source(host, id, true);
        }
        self.sources.remove(&id);
        peak.is_some()
    }

    /// For a source whose loudness follows its signal: reports it anew if that has swelled since its last report, so
    /// that a shout does not wait for the interval. Returns whether it did.
    pub fn report_swell(&mut self, host: &mut H, id: SourceId) -> bool {
        let has_swelled = self.sources.get(&id).is_some_and(|it| it.settings.loudness > SWELL * it.reported_loudness);
        if has_swelled {
            self.moment += 1;
            self.report_source(host, id, false);
        }
        has_swelled
    }

    pub fn has_unmeasured_sounds(&self) -> bool {
        !self.unaddressed.is_empty() || !self.rounds.is_empty() || self.has_unmeasured_manual_sounds()
    }

    pub fn has_unmeasured_manual_sounds(&self) -> bool {
        !self.unmeasured.is_empty()
    }

    pub(super) fn repeat_sources(&mut self, host: &mut H) {
        self.awaited_sources.retain(|awaited| awaited.ticks_left > 0);
        self.awaited_sources.iter_mut().for_each(|awaited| awaited.ticks_left -= 1);
        self.sources.values_mut().for_each(Source::note_peak);
        let due = self.sources.iter().filter(|(_, source)| source.is_due_to_repeat(self.now));
        let due: Vec<SourceId> = due.map(|(&id, _)| id).collect();
        for id in due {
            self.report_source(host, id, true);
        }
    }

    /// Keeps only the strongest sounds of a queue that has more than `tolerated`.
    pub(super) fn trim_queues(&mut self, host: &mut H, tolerated: usize) {
        let kept = MAX_SOUNDS_IN_A_TICK;
        let cut_physics = keep_first(&mut self.unaddressed, kept, tolerated, |a, b| a.stronger_first(b));
        let cut_manual =
            keep_first(&mut self.unmeasured, kept, tolerated, |a, b| a.sounds[0].stronger_first(&b.sounds[0]));
        if cut_physics || cut_manual {
            host.overflowed(Overflow::SoundsInATick);
        }
    }

    pub(super) fn report_source(&mut self, host: &mut H, id: SourceId, is_repeat: bool) {
        let Some(source) = self.sources.get_mut(&id) else { return };
        let loudness = source.note_report(self.now);
        let type_name = source.settings.type_name.clone();
        host.note_source_sound(&source.node, &type_name, loudness);
        if !self.ignore_if_unwanted(&type_name)
            && let Some(sound) = self.sound_of_source(host, id, loudness)
        {
            self.enqueue(host, Sound { is_repeat, ..sound });
        }
    }

    /// From where the emitter is now. None if it is nowhere.
    pub(super) fn sound_of_source(&self, host: &mut H, id: SourceId, loudness: f32) -> Option<SoundOf<H>> {
        let Source { node, settings, .. } = self.sources.get(&id)?;
        let (position, places) = (host.position(node)?, host.places(node));
        let position = places.as_ref().map_or(Some(position), |places| places.nearest(position))?;
        let origin = host.origin(node, self.listeners.any_ignores_groups());
        let sound = self.new_sound(settings.type_name.clone(), position, loudness, origin);
        Some(Sound { source: Some(id), places, ..sound })
    }

    fn enqueue(&mut self, host: &mut H, sound: SoundOf<H>) {
        trace::note_unaddressed(self, host, &sound);
        self.stats.reported += 1;
        if !self.anyone_hears(&sound.type_name) {
            self.stats.ignored += 1;
            return;
        }
        let sound = Arc::new(Sound { number: self.next_sound, ..sound });
        self.next_sound += 1;
        if sound.source.is_none() && (sound.sound_type.covers || sound.sound_type.background) {
            let in_turn = self.listeners.any_is_manual().then_some(&mut self.lasting_in_turn);
            for lasting in in_turn.into_iter().chain([&mut self.lasting]) {
                lasting.push(sound.clone());
                keep_first(lasting, MAX_LASTING, 2 * MAX_LASTING, |a, b| a.stronger_first(b));
            }
        }
        // A manual listener hears from where it stood when the sound was made, however late its turn comes.
        if self.listeners.any_is_manual()
            && !sound.is_repeat
            && let Some(addressed) = address(self, host, smallvec![sound.clone()], Audience::ManualMode)
        {
            self.unmeasured.push(addressed);
        }
        if self.listeners.any_is_in_physics_mode() {
            self.unaddressed.push(sound);
        }
        // Trimming at twice the limit keeps a flood at constant cost for each sound.
        self.trim_queues(host, 2 * MAX_SOUNDS_IN_A_TICK);
    }
}
