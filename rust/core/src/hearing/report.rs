//! The first step of a sound: noting it, and who is near enough in a straight line.

use std::cmp::Ordering;
use std::sync::Arc;

use super::measure::{Addressee, Delivery};
use super::{Hearing, Host, ListenerId, MOST_SOUNDS_IN_A_TICK, Overflow, Report, Sound, TypeId, keep_first};

impl<H: Host> Hearing<H> {
    /// Counts a report, and returns whether it is worth making. `None` is a type that nobody has mentioned.
    pub fn admit(&mut self, type_id: Option<TypeId>) -> bool {
        let is_wanted = type_id.is_some_and(|id| self.anyone_hears(id));
        self.stats.reported += 1;
        self.stats.ignored += u64::from(!is_wanted);
        is_wanted
    }

    /// For a sound that `admit` has let in. Nothing is measured yet.
    pub fn report(&mut self, host: &mut H, report: Report<H::Data>) {
        self.moment += 1;
        let sound_type = self.sound_type(report.type_id).clone();
        self.queue(host, Sound { report, sound_type, made_at: self.now, source: None, is_repeat: false });
    }

    pub(super) fn queue(&mut self, host: &mut H, sound: Sound<H::Data>) {
        let sound = Arc::new(sound);
        if self.manual_listeners > 0 {
            let delivery = self.address(host, sound.clone(), true);
            self.deliveries.extend(Some(delivery).filter(|delivery| !delivery.addressees.is_empty()));
        }
        if self.manual_listeners < self.listener_count() {
            self.reports.push(sound);
        }
        // Trimming at twice the limit keeps a flood at constant cost for each sound.
        self.trim_queues(host, 2 * MOST_SOUNDS_IN_A_TICK);
    }

    pub(super) fn trim_queues(&mut self, host: &mut H, tolerated: usize) {
        let reports = keep_first(&mut self.reports, MOST_SOUNDS_IN_A_TICK, tolerated, |a, b| stronger_first(a, b));
        let deliveries = keep_first(&mut self.deliveries, MOST_SOUNDS_IN_A_TICK, tolerated, |a, b| {
            stronger_first(&a.sound, &b.sound)
        });
        if reports || deliveries {
            host.overflowed(Overflow::SoundsInATick);
        }
    }

    /// Finds the listeners of one mode that the sound could reach if nothing were in its way.
    pub(super) fn address(&mut self, host: &mut H, sound: Arc<Sound<H::Data>>, is_manual: bool) -> Delivery<H::Data> {
        let Report { type_id, position, loudness, origin, .. } = &sound.report;
        let everyone = 0..self.listeners.len() as u32;
        let mut addressees = Vec::new();
        let consider = |id: ListenerId| {
            let listener = self.listeners[id.0 as usize].as_mut();
            let Some(listener) = listener.filter(|listener| listener.ears.is_manual == is_manual) else { return };
            let Some(ear) = listener.position.get(self.moment, || host.position(&listener.node)) else { return };
            let reach = sound.sound_type.reach(*loudness, listener.ears.sensitivity);
            if ear.distance_squared(*position) >= reach * reach {
                self.stats.out_of_range += 1;
            } else if !listener.ears.ignores(origin) {
                addressees.push(Addressee { id, serial: listener.serial, ear, reach });
            }
        };
        // A playing emitter's masking is looked up when a listener needs it, so only its subscribers get its reports.
        if sound.sound_type.background && sound.source.is_none() {
            everyone.map(ListenerId).for_each(consider);
        } else {
            self.types[type_id.0 as usize].subscribers.iter().copied().for_each(consider);
        }
        Delivery { sound, addressees }
    }
}

fn stronger_first<Data>(a: &Sound<Data>, b: &Sound<Data>) -> Ordering {
    b.strength().total_cmp(&a.strength()).then_with(|| a.tie_break(b))
}
