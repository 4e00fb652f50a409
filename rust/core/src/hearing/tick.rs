//! The tick: address, measure, mask, direction, deliver.
//!
//! `open_round` takes a tick's sounds, and `work` takes the rounds a step further. The listeners get the same sounds at
//! the same strengths, whoever finds the routes and however many ticks that takes.

use std::collections::VecDeque;

use smallvec::smallvec;

use super::address::{Audience, address};
use super::direction::add_directions;
use super::host::{Host, MAX_SOUNDS_IN_A_TICK, Overflow, PerceptionOf};
use super::masking::{begin_turns, mask_turn};
use super::measure::{prepare, take_back};
use super::perception::ListenerId;
use super::round::{Round, TurnBatch};
use super::state::Hearing;
use crate::geometry::bits_of;
use crate::route::Conditions;
use crate::threads::Wait;

/// A step takes turns until they have held so many sounds.
const ARRIVALS_IN_A_STEP: usize = 32;
/// So many sounds from one point share a search.
const MAX_SOUNDS_AT_A_POINT: usize = 128;
/// So many listeners share their searches for what masks.
const TURNS_IN_A_BATCH: usize = 256;
/// Of a sound and a listener, in all rounds. Further sounds are addressed when there is room.
const MAX_PAIRS: usize = 500_000;
/// So many rounds may wait for a budget, and so many for a level's floor.
const MAX_LATE_ROUNDS: usize = 120;
const MAX_ROUNDS: usize = 1024;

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

impl<H: Host> Hearing<H> {
    /// Lets time pass: playing emitters repeat, and listeners forget.
    pub fn advance(&mut self, host: &mut H, seconds: f64) {
        // A sound of the tick that ends here lasts through it, even with no duration.
        let now = self.now;
        self.lasting.retain(|sound| sound.made_at == now || sound.made_at + f64::from(sound.sound_type.duration) > now);
        self.now += seconds;
        self.moment += 1;
        self.listeners.drop_sounds_of_departed();
        self.listeners.expire_memories(self.now);
        self.repeat_sources(host);
    }

    /// Whether a tick for everyone has anything to work out.
    pub fn needs_tick(&self) -> bool {
        self.has_unmeasured_sounds() || self.listeners.any_expects_sounds()
    }

    /// Whether this tick has anything of its own, beside the rounds that earlier ones have left.
    pub fn needs_round(&self) -> bool {
        // Behind a backlog, there is no telling yet in which ticks the travelling sounds arrive.
        let may_bring_arrivals = |round: &Round<H>| round.has_sounds_to_measure() || round.unmasked.is_some();
        let is_backlog_travelling = || self.speed_of_sound > 0.0 && self.rounds.iter().any(may_bring_arrivals);
        let are_expected = self.listeners.any_expects_sounds() && (self.rounds.is_empty() || self.speed_of_sound > 0.0);
        !self.unaddressed.is_empty() || are_expected || is_backlog_travelling()
    }

    /// Takes the waiting sounds through every step at once. Returns what `whose` listeners have got, each one's
    /// strongest first. What the others have got from earlier ticks waits for `take_delivery`.
    pub fn tick(&mut self, host: &mut H, whose: Whose) -> Vec<PerceptionOf<H>> {
        self.measure_manual_sounds(host);
        match whose {
            Whose::Everyone => {
                self.open_round(host, false);
                self.finish_rounds(host);
                self.undelivered.drain(..).collect()
            }
            Whose::Only(listener) => self.take_turn(host, listener),
            Whose::Nobody => {
                self.measure_ahead_of_the_tick(host);
                Vec::new()
            }
        }
    }

    /// Makes a round of this tick's sounds. Unless it `may_wait`, it has to be finished before any game code runs.
    pub fn open_round(&mut self, host: &mut H, may_wait: bool) {
        self.moment += 1;
        if !self.needs_round() {
            return;
        }
        let mut round = self.round_of_unaddressed(host);
        if may_wait {
            round.conditions = host.conditions();
            for noise in &round.scene.emitters {
                noise.origin(host);
            }
            if round.scene.has_maskers() {
                let ears = self.listeners.active();
                round.ears = Some(ears.filter_map(|(id, it)| Some((id, it.position(host, self.moment)?))).collect());
            }
            let room = MAX_PAIRS.saturating_sub(self.rounds.iter().map(Round::pair_count).sum());
            self.address_round(host, &mut round, room);
        }
        self.rounds.push_back(round);
    }

    /// Takes one short step, for a tick with a budget: it hands routes over to the workers, or takes some back. Only when
    /// there is nothing else to do does it `wait` for them. Returns false if it could not get on.
    pub fn work(&mut self, host: &mut H, wait: Wait) -> bool {
        self.step(host, Wait::No) || self.step(host, wait)
    }

    pub fn finish_rounds(&mut self, host: &mut H) {
        self.finish_oldest_rounds(host, self.rounds.len());
    }

    /// Once a tick, under a budget: finishes rounds whatever that costs, if hearing has fallen too far behind.
    pub fn limit_backlog(&mut self, host: &mut H) {
        let count = if self.rounds.back().is_some_and(|round| !round.unaddressed.is_empty()) {
            // Its sounds have to be addressed in this tick, and there is no room for that.
            self.rounds.len()
        } else {
            // One more than a tick adds.
            self.rounds.len().saturating_sub(MAX_LATE_ROUNDS).min(2)
        };
        if count > 0 {
            host.overflowed(Overflow::Backlog);
            self.finish_oldest_rounds(host, count);
        }
    }

    /// Once a tick, while the level cannot route: drops the oldest round if too many wait.
    pub fn limit_wait_for_floor(&mut self, host: &mut H) {
        let unaddressed = |rounds: &VecDeque<Round<H>>| rounds.iter().map(|it| it.unaddressed.len()).sum::<usize>();
        while self.rounds.len() > MAX_ROUNDS || unaddressed(&self.rounds) > MAX_SOUNDS_IN_A_TICK {
            if self.rounds.pop_front().is_some_and(|round| round.has_sounds_to_measure()) {
                host.overflowed(Overflow::WaitForFloor);
            }
        }
    }

    pub fn undelivered_count(&self) -> usize {
        self.undelivered.len()
    }

    /// The next sound to tell the game of.
    pub fn take_delivery(&mut self) -> Option<PerceptionOf<H>> {
        self.undelivered.pop_front()
    }

    /// Measures the sounds for listeners in manual mode, whose turn may come when the doors stand otherwise.
    pub fn measure_manual_sounds(&mut self, host: &mut H) {
        self.trim_queues(host, MAX_SOUNDS_IN_A_TICK);
        self.look_round_manual_sounds(host);
        self.measure_unmeasured(host);
    }

    fn measure_unmeasured(&mut self, host: &mut H) {
        if !self.unmeasured.is_empty() {
            let mut round = self.empty_round(host, true);
            round.unmeasured = std::mem::take(&mut self.unmeasured).into();
            self.measure_round(host, &mut round);
        }
    }

    /// The routes of all rounds may be on their way together, but the listeners get one round after the other.
    fn step(&mut self, host: &mut H, wait: Wait) -> bool {
        let (mut rounds, mut undelivered) = (std::mem::take(&mut self.rounds), std::mem::take(&mut self.undelivered));
        let has_got_on = rounds.front_mut().is_some_and(|oldest| self.conclude(host, oldest, wait, &mut undelivered))
            || rounds.iter_mut().any(|round| prepare(self, host, round, wait));
        rounds.pop_front_if(|oldest| oldest.is_done());
        (self.rounds, self.undelivered) = (rounds, undelivered);
        has_got_on
    }

    /// A step that only the oldest round may take. Returns false if it needs routes first.
    fn conclude(
        &mut self,
        host: &mut H,
        round: &mut Round<H>,
        wait: Wait,
        perceptions: &mut impl Extend<PerceptionOf<H>>,
    ) -> bool {
        // 2. Measure: by which route does each sound get to each listener, and how strongly?
        if !round.unmeasured.is_empty() || !round.handed_over.is_empty() {
            return take_back(self, host, round, wait);
        }
        // 1. Address: who is in range of each sound?
        if !round.unaddressed.is_empty() {
            self.address_round(host, round, MAX_PAIRS);
            return true;
        }
        // 3. Mask: what else sounds at each ear, and what is left of each sound beside that?
        if round.batch.turns.is_empty() {
            let unmasked = round.unmasked.get_or_insert_with(|| self.listeners.take_expectant().into());
            let listeners: Vec<_> = unmasked.drain(..TURNS_IN_A_BATCH.min(unmasked.len())).collect();
            round.batch = begin_turns(self, host, round, listeners);
            return true;
        }
        let TurnBatch { turns, noise } = &mut round.batch;
        if !noise.is_measured() {
            let new_routes = noise.measure(host, &mut self.routes, &round.scene, &mut round.conditions, wait);
            self.stats.routes += new_routes.unwrap_or(0);
            return new_routes.is_some();
        }
        let mut arrivals = 0;
        while let Some(turn) = turns.pop_front_if(|_| arrivals < ARRIVALS_IN_A_STEP) {
            let (listener, level) = (turn.listener, &noise.levels[turn.place]);
            arrivals += turn.arrivals.len();
            let masked = mask_turn(self, turn, level);
            // 4. Direction: where does it seem to come from?
            add_directions(self, host, listener, masked, round.scene.time, perceptions);
        }
        true
    }

    fn take_turn(&mut self, host: &mut H, id: ListenerId) -> Vec<PerceptionOf<H>> {
        self.moment += 1;
        let Some(listener) = self.listeners.get_active_mut(id) else { return Vec::new() };
        listener.memory.turns += 1;
        listener.memory.expire(self.now, listener.memory_span());
        let is_manual = listener.settings.is_manual;
        if is_manual {
            // Its turn leaves alone the sounds that wait for the others' tick.
            self.look_round_ear(host, id);
            self.address_sources_to(host, id);
            self.measure_unmeasured(host);
            self.lasting_in_turn.clear();
        } else {
            self.measure_ahead_of_the_tick(host);
        }
        let mut perceptions = Vec::new();
        if self.undelivered.iter().any(|perception| perception.listener == id) {
            let others;
            (perceptions, others) = self.undelivered.drain(..).partition(|perception| perception.listener == id);
            self.undelivered = others.into();
        }
        if self.listeners.get_active(id).is_some_and(|listener| !listener.arrivals.is_empty()) {
            let mut round = Round { unmasked: Some([id].into()), ..self.empty_round(host, is_manual) };
            while !round.is_done() {
                self.conclude(host, &mut round, Wait::ToTheEnd, &mut perceptions);
            }
        }
        perceptions
    }

    /// Earlier ticks are worked through first, or their sounds would meet these in one turn.
    fn measure_ahead_of_the_tick(&mut self, host: &mut H) {
        self.moment += 1;
        self.finish_rounds(host);
        if !self.unaddressed.is_empty() {
            let mut round = self.round_of_unaddressed(host);
            self.measure_round(host, &mut round);
        }
    }

    fn measure_round(&mut self, host: &mut H, round: &mut Round<H>) {
        while round.has_sounds_to_measure() {
            if !self.conclude(host, round, Wait::ToTheEnd, &mut Vec::new()) {
                prepare(self, host, round, Wait::ToTheEnd);
            }
        }
    }

    fn finish_oldest_rounds(&mut self, host: &mut H, count: usize) {
        let left = self.rounds.len().saturating_sub(count);
        while self.rounds.len() > left {
            self.step(host, Wait::ToTheEnd);
        }
    }

    fn empty_round(&self, host: &mut H, is_manual: bool) -> Round<H> {
        Round {
            scene: self.scene(host, is_manual),
            conditions: Conditions::default(),
            ears: None,
            unaddressed: VecDeque::new(),
            unmeasured: VecDeque::new(),
            parts: None,
            cover: None,
            handed_over: VecDeque::new(),
            unmasked: None,
            batch: TurnBatch::new(host),
        }
    }

    fn round_of_unaddressed(&mut self, host: &mut H) -> Round<H> {
        self.trim_queues(host, MAX_SOUNDS_IN_A_TICK);
        self.listeners.first_unaddressed = self.next_sound;
        let mut sounds = std::mem::take(&mut self.unaddressed);
        sounds.sort_by_key(|sound| bits_of(sound.position));
        Round { unaddressed: sounds.into(), ..self.empty_round(host, false) }
    }

    /// Addresses the round's sounds until they make `room` pairs.
    fn address_round(&mut self, host: &mut H, round: &mut Round<H>, mut room: usize) {
        while room > 0
            && let Some(first) = round.unaddressed.pop_front()
        {
            let position = first.position;
            let mut sounds: smallvec::SmallVec<_> = smallvec![first];
            while sounds.len() < MAX_SOUNDS_AT_A_POINT
                && let Some(next) = round.unaddressed.pop_front_if(|next| next.position == position)
            {
                sounds.push(next);
            }
            if let Some(addressed) = address(self, host, sounds, Audience::PhysicsMode) {
                room = room.saturating_sub(addressed.pairs.len());
                round.unmeasured.push_back(addressed);
            }
        }
    }
}
