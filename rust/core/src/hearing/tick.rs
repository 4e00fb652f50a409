//! The tick: address, measure, mask, direction, deliver.
//!
//! `open_round` takes a tick's sounds, and `work` takes the oldest round a slice further. The listeners get the same
//! sounds at the same strengths, however the slices are cut and however many ticks pass between them.

use std::collections::VecDeque;

use smallvec::smallvec;

use super::address::address;
use super::direction::add_directions;
use super::host::{Host, MAX_SOUNDS_IN_A_TICK, Overflow, PerceptionOf};
use super::masking::{begin_turns, mask_turn};
use super::measure::{measure, search_ahead};
use super::perception::ListenerId;
use super::round::{Round, SearchAhead, TurnBatch};
use super::route_cache::key_of;
use super::state::Hearing;
use crate::route::{Conditions, FAR_LIMIT};

/// The slice when there is no hurry: enough to share work among sounds, few enough to bound the memory.
const WHOLE_SLICE: usize = 16_384;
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

/// The kinds of work, whose items differ a hundredfold in cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// The search that goes ahead of a far sound's routes.
    Search,
    Routes,
    Turns,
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
        let may_have_arrivals =
            if self.rounds.is_empty() { self.listeners.any_expects_sounds() } else { self.speed_of_sound > 0.0 };
        !self.unaddressed.is_empty() || may_have_arrivals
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
            round.cover_conditions = round.conditions.clone();
            for noise in &round.scene.emitters {
                noise.origin(host);
            }
            if round.scene.has_maskers() {
                let ears = self.listeners.active();
                round.ears = Some(ears.filter_map(|(id, it)| Some((id, it.position(host, self.moment)?))).collect());
            }
            let room = MAX_PAIRS.saturating_sub(self.rounds.iter().map(Round::pair_count).sum());
            self.address_round(host, &mut round, room);
            for addressed in &mut round.unmeasured {
                let is_far = addressed.pairs.iter().any(|pair| pair.ear.limit > FAR_LIMIT);
                addressed.search_ahead = is_far.then_some(SearchAhead::Wanted);
            }
        }
        self.rounds.push_back(round);
    }

    /// What `work` would do next. None if there is nothing.
    pub fn next_step(&self) -> Option<Step> {
        let round = self.rounds.front()?;
        Some(if round.is_searching_ahead() {
            Step::Search
        } else if round.has_sounds_to_measure() || round.batch.noise.unmeasured() > 0 {
            Step::Routes
        } else {
            Step::Turns
        })
    }

    /// Takes the oldest round further by about `slice` items of its next step, and returns how many it took.
    pub fn work(&mut self, host: &mut H, slice: usize) -> usize {
        let Some(mut round) = self.rounds.pop_front() else { return 0 };
        let mut undelivered = std::mem::take(&mut self.undelivered);
        let count = self.work_on(host, &mut round, slice.max(1), &mut undelivered);
        self.undelivered = undelivered;
        if !round.is_done() {
            self.rounds.push_front(round);
        }
        count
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
        if !self.unmeasured.is_empty() {
            let mut round = self.empty_round(host, true);
            round.unmeasured = std::mem::take(&mut self.unmeasured).into();
            self.measure_round(host, &mut round);
        }
    }

    fn work_on(
        &mut self,
        host: &mut H,
        round: &mut Round<H>,
        slice: usize,
        perceptions: &mut impl Extend<PerceptionOf<H>>,
    ) -> usize {
        if round.is_searching_ahead() {
            return search_ahead(self, host, round, slice);
        }
        if round.has_sounds_to_measure() {
            // 1. Address: who is in range of each sound?
            if round.unmeasured.is_empty() {
                self.address_round(host, round, MAX_PAIRS);
            }
            // 2. Measure: by which route does it get there, and how strongly?
            return measure(self, host, round, slice);
        }
        // 3. Mask: what else sounds at each ear, and what is left of each sound beside that?
        if round.batch.turns.is_empty() {
            let unmasked = round.unmasked.get_or_insert_with(|| self.listeners.take_expectant().into());
            let listeners: Vec<_> = unmasked.drain(..TURNS_IN_A_BATCH.min(unmasked.len())).collect();
            round.batch = begin_turns(self, host, round, listeners);
            return 0;
        }
        let TurnBatch { turns, noise } = &mut round.batch;
        if noise.unmeasured() > 0 {
            let count = slice.min(noise.unmeasured());
            self.stats.routes += noise.measure(host, &mut self.routes, &round.scene, &mut round.conditions, count);
            return count;
        }
        let count = slice.min(turns.len());
        for turn in turns.drain(..count) {
            let (listener, level) = (turn.listener, &noise.levels[turn.place]);
            let masked = mask_turn(self, turn, level);
            // 4. Direction: where does it seem to come from?
            add_directions(self, host, listener, masked, round.scene.time, perceptions);
        }
        count
    }

    fn take_turn(&mut self, host: &mut H, id: ListenerId) -> Vec<PerceptionOf<H>> {
        self.moment += 1;
        let Some(listener) = self.listeners.get_active_mut(id) else { return Vec::new() };
        listener.memory.turns += 1;
        listener.memory.expire(self.now, listener.memory_span());
        let is_manual = listener.settings.is_manual;
        if is_manual {
            // Its turn leaves alone the sounds that wait for the others' tick.
            self.first_of_manual_turn = self.next_sound;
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
                self.work_on(host, &mut round, WHOLE_SLICE, &mut perceptions);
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
            self.work_on(host, round, WHOLE_SLICE, &mut Vec::new());
        }
    }

    fn finish_oldest_rounds(&mut self, host: &mut H, count: usize) {
        let left = self.rounds.len().saturating_sub(count);
        // With no budget to keep, sounds are measured together, on all cores.
        for round in self.rounds.iter_mut().take(count) {
            round.unmeasured.iter_mut().for_each(|addressed| addressed.search_ahead = None);
        }
        while self.rounds.len() > left {
            self.work(host, WHOLE_SLICE);
        }
    }

    fn empty_round(&self, host: &mut H, is_manual: bool) -> Round<H> {
        Round {
            scene: self.scene(host, is_manual),
            conditions: Conditions::default(),
            cover_conditions: Conditions::default(),
            ears: None,
            unaddressed: VecDeque::new(),
            unmeasured: VecDeque::new(),
            unmasked: None,
            batch: TurnBatch::default(),
        }
    }

    fn round_of_unaddressed(&mut self, host: &mut H) -> Round<H> {
        self.trim_queues(host, MAX_SOUNDS_IN_A_TICK);
        self.listeners.first_unaddressed = self.next_sound;
        let mut sounds = std::mem::take(&mut self.unaddressed);
        sounds.sort_by_key(|sound| key_of(sound.position));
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
            if let Some(addressed) = address(self, host, sounds, false) {
                room = room.saturating_sub(addressed.pairs.len());
                round.unmeasured.push_back(addressed);
            }
        }
    }
}
