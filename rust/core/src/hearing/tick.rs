//! The tick: address, measure, mask, direction, deliver.

use super::address::address;
use super::direction::{Perception, add_directions};
use super::host::{Host, MAX_SOUNDS_IN_A_TICK};
use super::listener::ListenerId;
use super::masking::mask_arrivals;
use super::measure::{BATCH, measure, measure_manual_sounds};
use super::state::Hearing;

/// Whose turn it is.
#[derive(Clone, Copy)]
pub enum Whose {
    /// That of each listener in physics mode that a sound has come to, in the order in which they were added.
    Everyone,
    /// That of one listener, of either mode.
    Only(ListenerId),
    /// Nobody's. The sounds are only measured.
    Nobody,
}

/// What one listener gets in one turn.
pub struct Turn<H: Host> {
    pub listener: ListenerId,
    /// Strongest first, and never empty.
    pub perceptions: Vec<Perception<H::Name, H::Data>>,
}

impl<H: Host> Hearing<H> {
    /// Lets time pass: playing emitters repeat, and listeners forget.
    pub fn advance(&mut self, host: &mut H, seconds: f64) {
        self.now += seconds;
        self.moment += 1;
        self.listeners.drop_sounds_of_departed();
        self.listeners.expire_memories(self.now);
        self.repeat_sources(host);
    }

    /// Whether a tick for everyone has anything to do.
    pub fn needs_tick(&self) -> bool {
        self.has_unmeasured_sounds() || self.listeners.any_expects_sounds()
    }

    /// Takes the waiting sounds through every step. The game delivers the turns once it has let go of the map.
    pub fn tick(&mut self, host: &mut H, whose: Whose) -> Vec<Turn<H>> {
        self.moment += 1;
        self.trim_queues(host, MAX_SOUNDS_IN_A_TICK);
        measure_manual_sounds(self, host);

        let sounds = if self.is_manual_turn(whose) { Vec::new() } else { std::mem::take(&mut self.unaddressed) };
        for batch in sounds.chunks(BATCH) {
            // 1. Address: who is in range of each sound?
            let addressed: Vec<_> = batch.iter().map(|sound| address(self, host, sound.clone(), false)).collect();
            // 2. Measure: by which route does it get there, and how strongly?
            measure(self, host, &addressed);
        }

        let listeners = match whose {
            Whose::Everyone => self.listeners.take_expectant(),
            Whose::Only(listener) => vec![listener],
            Whose::Nobody => Vec::new(),
        };
        let mut turns = Vec::with_capacity(listeners.len());
        for listener in listeners {
            // 3. Mask: what is left of each sound beside the others?
            let masked = mask_arrivals(self, host, listener);
            // 4. Direction: where does it seem to come from?
            let perceptions = add_directions(self, host, listener, masked);
            // 5. Deliver.
            if !perceptions.is_empty() {
                turns.push(Turn { listener, perceptions });
            }
            // Sounds that are still travelling get a later turn.
            self.listeners.expect_sounds(listener);
        }
        turns
    }

    /// Measures the sounds for listeners in manual mode, whose turn may come when the doors stand otherwise.
    pub fn measure_manual_sounds(&mut self, host: &mut H) {
        measure_manual_sounds(self, host);
    }

    /// A manual listener's turn leaves alone the sounds that wait for the others' tick.
    fn is_manual_turn(&self, whose: Whose) -> bool {
        let Whose::Only(id) = whose else { return false };
        self.listeners.get_active(id).is_some_and(|listener| listener.settings.is_manual)
    }
}
