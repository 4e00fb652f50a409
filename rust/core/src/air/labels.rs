//! What a search of the air knows of each opening, and which it has yet to pass.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Cost, Node};

/// About to leave a cell by an opening, with or without a climb onto a brink that it has yet to come down from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State(u32);

impl State {
    pub fn new(node: Node, has_climbed: bool) -> Self {
        Self(node.0 << 1 | u32::from(has_climbed))
    }

    pub fn node(self) -> Node {
        Node(self.0 >> 1)
    }

    pub fn has_climbed(self) -> bool {
        self.0 & 1 != 0
    }
}

/// The cheapest known way to a state.
#[derive(Clone, Copy, Default)]
struct Label {
    cost: Cost,
    /// The state before, or `NONE` in a cell of the start.
    before: u32,
    /// The number of the search that wrote it. An older one's counts as none.
    search: u16,
    stage: Stage,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Queued,
    /// The search has gone on from it, so its cost is final.
    Passed,
    /// No way: only one that is cheaper than its cost is of any use.
    Barred,
}

const NONE: u32 = u32::MAX;

impl Label {
    /// Takes it out of the queue, and returns whether it was there.
    fn pass(&mut self) -> bool {
        let was_queued = self.stage == Stage::Queued;
        if was_queued {
            self.stage = Stage::Passed;
        }
        was_queued
    }
}

/// A rank with a state under it. One number compares without a branch, where a pair would not.
type Queued = Reverse<u128>;

fn queued(state: State, rank: Cost) -> Queued {
    Reverse(u128::from(rank) << 64 | u128::from(state.0))
}

fn state_of(entry: Queued) -> State {
    State(entry.0 as u32)
}

/// Kept from one search to the next, so that a search costs only what it visits.
#[derive(Default)]
pub struct Labels {
    labels: Vec<Label>,
    search: u16,
    /// It may still list states that have been passed or barred.
    queue: BinaryHeap<Queued>,
}

impl Labels {
    pub fn clear(&mut self) {
        if self.search == u16::MAX {
            *self = Self::default();
        }
        self.search += 1;
        self.queue.clear();
    }

    pub fn make_room(&mut self, nodes: usize) {
        if self.labels.len() < 2 * nodes {
            self.labels.resize(2 * nodes, Label::default());
        }
    }

    /// Notes the way if it is the cheapest so far, and returns whether it is. The state then has to be queued.
    pub fn offer(&mut self, state: State, cost: Cost, before: Option<State>) -> bool {
        let is_beaten_by = |rival: State| {
            self.known(rival).is_some_and(|label| label.cost <= cost || label.stage == Stage::Passed && rival == state)
        };
        // Whatever is open to a way that has climbed is also open to one that has not.
        if is_beaten_by(state) || state.has_climbed() && is_beaten_by(State::new(state.node(), false)) {
            return false;
        }
        let before = before.map_or(NONE, |before| before.0);
        self.labels[state.0 as usize] = Label { cost, before, search: self.search, stage: Stage::Queued };
        true
    }

    /// Drops and refuses the ways to `state` that are no cheaper than `cost`.
    pub fn bar(&mut self, state: State, cost: Cost) {
        if self.known(state).is_none_or(|label| label.cost >= cost && label.stage != Stage::Passed) {
            self.labels[state.0 as usize] = Label { cost, before: NONE, search: self.search, stage: Stage::Barred };
        }
    }

    pub fn enqueue(&mut self, state: State, rank: Cost) {
        self.queue.push(queued(state, rank));
    }

    /// `rank_of` gets each state in the queue, with its cost.
    pub fn rank_again(&mut self, rank_of: impl Fn(State, Cost) -> Cost) {
        let mut queue = std::mem::take(&mut self.queue).into_vec();
        // A state is listed once for each time that its way got cheaper. Only its first entry is kept.
        queue.retain(|&entry| self.labels[state_of(entry).0 as usize].pass());
        for entry in &mut queue {
            let (state, label) = (state_of(*entry), &mut self.labels[state_of(*entry).0 as usize]);
            (*entry, label.stage) = (queued(state, rank_of(state, label.cost)), Stage::Queued);
        }
        self.queue = queue.into();
    }

    /// Of the states in the queue.
    pub fn lowest_rank(&mut self) -> Option<Cost> {
        loop {
            let entry = *self.queue.peek()?;
            if self.labels[state_of(entry).0 as usize].stage == Stage::Queued {
                return Some((entry.0 >> 64) as Cost);
            }
            self.queue.pop();
        }
    }

    /// Takes the state of the lowest rank out of the queue, which passes it. Returns it with its cost.
    pub fn pop(&mut self) -> Option<(State, Cost)> {
        self.lowest_rank()?;
        let state = state_of(self.queue.pop()?);
        let label = &mut self.labels[state.0 as usize];
        label.stage = Stage::Passed;
        Some((state, label.cost))
    }

    /// None in a cell of the start.
    pub fn before(&self, state: State) -> Option<State> {
        Some(State(self.labels[state.0 as usize].before)).filter(|before| before.0 != NONE)
    }

    pub fn bytes(&self) -> usize {
        self.labels.capacity() * size_of::<Label>() + self.queue.capacity() * size_of::<Queued>()
    }

    fn known(&self, state: State) -> Option<&Label> {
        Some(&self.labels[state.0 as usize]).filter(|label| label.search == self.search)
    }
}
