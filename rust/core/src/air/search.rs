//! An A* search over the openings between cells, from one end to any number of others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::entry::Entry;
use super::graph::{Cost, Graph, Node, cost_of};
use super::openings::Passage;
use super::paths::{UNITS_PER_VOXEL, distance};
use super::voxels::SIDE;
use crate::geometry::Door;

/// With more goals than this some goal is always near, and steering toward them would cost more than it saves.
const MAX_STEERED_GOALS: usize = 4;
const NONE: u32 = u32::MAX;

/// About to leave a cell by an opening, with or without having climbed a brink on the way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct State(u32);

impl State {
    fn new(node: Node, has_climbed: bool) -> Self {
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
    /// Twice the number of the search that wrote it, plus 1 once the search has gone on from it.
    mark: u32,
}

/// Kept from one search to the next, so that a search costs only what it visits.
#[derive(Default)]
pub struct SearchMemory {
    labels: Vec<Label>,
    mark: u32,
    queue: BinaryHeap<Reverse<(Cost, State)>>,
}

pub struct Goal<'a> {
    entry: &'a mut Entry,
    /// A way has to be cheaper than this.
    cost: Cost,
    finish: Option<Finish>,
}

/// How the cheapest way so far gets to a goal's foothold.
#[derive(Clone, Copy)]
enum Finish {
    FromOpening { last: State, foothold: usize },
    InStartCell { start_foothold: usize, foothold: usize },
}

/// Each as the number of a goal, and of one of that goal's footholds.
type Footholds = SmallVec<[(usize, usize); 1]>;

pub struct Search<'a> {
    memory: &'a mut SearchMemory,
    doors: &'a [Door],
    start: &'a mut Entry,
    goals: Vec<Goal<'a>>,
    /// The goals that may still get a cheaper way.
    open_goals: Vec<usize>,
    /// By block and cell.
    goals_in: FxHashMap<(IVec3, usize), Footholds>,
    /// Multiplies the distance that is left. Above 1 the search is quicker, and its way may not be the shortest.
    greed: f32,
}

impl SearchMemory {
    pub fn bytes(&self) -> usize {
        self.labels.capacity() * size_of::<Label>() + self.queue.capacity() * size_of::<(Cost, State)>()
    }
}

impl<'a> Goal<'a> {
    pub fn new(entry: &'a mut Entry, max_cost: Cost) -> Self {
        Self { entry, cost: max_cost, finish: None }
    }
}

impl<'a> Search<'a> {
    pub fn new(
        memory: &'a mut SearchMemory,
        graph: &mut Graph,
        doors: &'a [Door],
        start: &'a mut Entry,
        goals: Vec<Goal<'a>>,
        greed: f32,
    ) -> Self {
        if memory.mark >= u32::MAX - 3 {
            *memory = SearchMemory::default();
        }
        memory.mark += 2;
        memory.queue.clear();
        let mut goals_in = FxHashMap::<_, SmallVec<_>>::default();
        for (goal, Goal { entry, .. }) in goals.iter().enumerate() {
            for (number, foothold) in entry.footholds.iter().enumerate() {
                goals_in.entry((foothold.block, foothold.cell)).or_default().push((goal, number));
            }
        }
        let open_goals = (0..goals.len()).filter(|&goal| !goals[goal].entry.footholds.is_empty()).collect();
        let mut search = Self { memory, doors, start, goals, open_goals, goals_in, greed };
        for foothold in 0..search.start.footholds.len() {
            search.set_out_from(foothold, graph);
        }
        search
    }

    /// Goes on from the most promising state, and returns it. None when every goal has its answer.
    pub fn step(&mut self, graph: &mut Graph) -> Option<State> {
        loop {
            let Some(Reverse((least, state))) = self.memory.queue.pop() else {
                self.open_goals.clear();
                return None;
            };
            let label = &mut self.memory.labels[state.0 as usize];
            if label.mark != self.memory.mark {
                continue;
            }
            label.mark += 1;
            let (cost, voxel) = (label.cost, graph.voxel_of(state.node()));
            // A greedy search takes the first way that it finds.
            let is_answered = |goal: &Goal| if self.greed > 1.0 { goal.finish.is_some() } else { goal.cost <= least };
            let can_gain = |goal: &Goal| cost + least_cost(voxel, goal.entry.voxel) < goal.cost;
            let mut at = 0;
            while let Some(goal) = self.open_goals.get(at).map(|&goal| &self.goals[goal]) {
                if is_answered(goal) {
                    self.open_goals.swap_remove(at);
                } else if can_gain(goal) {
                    // The goal that this state serves is likely to be served by the next one too.
                    self.open_goals.swap(0, at);
                    self.cross(state, cost, graph);
                    return Some(state);
                } else {
                    at += 1;
                }
            }
            if self.open_goals.is_empty() {
                return None;
            }
        }
    }

    /// For a search with no goals: goes on as far as `max_cost`, and tells of each opening by which it enters a cell.
    pub fn flood(
        &mut self,
        graph: &mut Graph,
        max_cost: Cost,
        max_steps: usize,
        mut visit: impl FnMut(&Graph, Node, Cost),
    ) {
        let mut steps = 0;
        while let Some(Reverse((cost, state))) = self.memory.queue.pop().filter(|next| next.0.0 < max_cost) {
            let label = &mut self.memory.labels[state.0 as usize];
            if label.mark != self.memory.mark {
                continue;
            }
            label.mark += 1;
            if let Some((entered, cost)) = self.cross(state, cost, graph) {
                visit(graph, entered, cost);
            }
            steps += 1;
            if steps == max_steps {
                return;
            }
        }
    }

    /// Whether no further step can change the goal's way.
    pub fn has_answered(&self, goal: usize) -> bool {
        self.memory.queue.peek().is_none_or(|Reverse((least, _))| self.goals[goal].cost <= *least)
            || !self.open_goals.contains(&goal)
    }

    /// A line of clear legs from the start to the goal. None if no way has been found.
    pub fn way_to_goal(&mut self, goal: usize, graph: &mut Graph) -> Option<Vec<Vec3>> {
        let (mut voxels, foothold) = match self.goals[goal].finish? {
            Finish::FromOpening { last, foothold } => {
                let mut voxels = self.voxels_to(last, graph);
                let entered = graph.crossing(last.node()).map(|crossing| graph.voxel_of(crossing.twin))?;
                let foothold = &mut self.goals[goal].entry.footholds[foothold];
                let corner = foothold.block * SIDE;
                voxels.push(entered);
                voxels.extend(foothold.path_to(entered - corner).1.into_iter().rev().map(|turn| corner + turn));
                (voxels, foothold)
            }
            Finish::InStartCell { start_foothold, foothold } => {
                let (first, last) =
                    (&mut self.start.footholds[start_foothold], &mut self.goals[goal].entry.footholds[foothold]);
                let turns = first.path_to_other(last).1.into_iter().map(|turn| first.block * SIDE + turn);
                ([first.voxel].into_iter().chain(turns).collect(), last)
            }
        };
        voxels.push(foothold.voxel);
        let mut points = self.points_of(&voxels, graph);
        points.push(self.goals[goal].entry.point);
        Some(points)
    }

    /// A line of clear legs from the start to a state that the search has gone on from.
    pub fn way_to_state(&mut self, state: State, graph: &mut Graph) -> Vec<Vec3> {
        let voxels = self.voxels_to(state, graph);
        self.points_of(&voxels, graph)
    }

    fn set_out_from(&mut self, start_foothold: usize, graph: &mut Graph) {
        let own = &mut self.start.footholds[start_foothold];
        for &(goal, foothold) in self.goals_in.get(&(own.block, own.cell)).into_iter().flatten() {
            let goal = &mut self.goals[goal];
            let cost = cost_of(own.path_to_other(&mut goal.entry.footholds[foothold]).0);
            if cost < goal.cost {
                (goal.cost, goal.finish) = (cost, Some(Finish::InStartCell { start_foothold, foothold }));
            }
        }
        let numbered = graph.numbered(own.block);
        let (block, first_node) = (numbered.block.clone(), numbered.first_node);
        self.make_room(graph);
        for opening in block.openings_of(self.start.footholds[start_foothold].cell) {
            let (length, _) = self.start.footholds[start_foothold].path_to(block.openings[opening].inside.as_ivec3());
            self.reach(State::new(Node(first_node + opening as u32), false), cost_of(length), NONE, graph);
        }
    }

    /// Passes through the state's opening, and on to each goal and each opening of the cell beyond. Returns the
    /// opening's far side and the cost there, if it can be passed.
    fn cross(&mut self, state: State, cost: Cost, graph: &mut Graph) -> Option<(Node, Cost)> {
        let crossing = graph.crossing(state.node())?;
        let loss: f32 = graph.portals_of(&crossing).iter().map(|&portal| self.doors[portal as usize].loss()).sum();
        if state.has_climbed() && crossing.passage == Passage::Down || loss == f32::INFINITY {
            return None;
        }
        let has_climbed = state.has_climbed() || crossing.passage == Passage::Up;
        let cost = cost + crossing.cost + cost_of((loss / graph.grid.voxel() * UNITS_PER_VOXEL) as u32);
        self.make_room(graph);

        let (beyond, entered) = graph.block_of(crossing.twin);
        let opening = beyond.block.openings[entered];
        for &(goal, foothold) in self.goals_in.get(&(beyond.key, opening.cell.into())).into_iter().flatten() {
            let goal = &mut self.goals[goal];
            if cost + least_cost(graph.voxel_of(crossing.twin), goal.entry.voxel) < goal.cost {
                let whole = cost + cost_of(goal.entry.footholds[foothold].path_to(opening.inside.as_ivec3()).0);
                if whole < goal.cost {
                    (goal.cost, goal.finish) = (whole, Some(Finish::FromOpening { last: state, foothold }));
                }
            }
        }
        let (openings, lengths) = beyond.block.lengths_from(entered);
        for (next, &length) in openings.zip(lengths).filter(|&(next, _)| next != entered) {
            let next = State::new(Node(beyond.first_node + next as u32), has_climbed);
            self.reach(next, cost + cost_of(length.into()), state.0, graph);
        }
        Some((crossing.twin, cost))
    }

    fn reach(&mut self, state: State, cost: Cost, before: u32, graph: &Graph) {
        let (labels, mark) = (&mut self.memory.labels, self.memory.mark);
        let is_beaten_by = |rival: State| {
            let label = &labels[rival.0 as usize];
            label.mark >= mark && (label.cost <= cost || label.mark > mark && rival == state)
        };
        // Whatever is open to a way that has climbed is also open to one that has not.
        if is_beaten_by(state) || state.has_climbed() && is_beaten_by(State::new(state.node(), false)) {
            return;
        }
        labels[state.0 as usize] = Label { cost, before, mark };
        let (voxel, mut left) = (graph.voxel_of(state.node()), 0);
        if self.goals.len() <= MAX_STEERED_GOALS {
            let voxels = self.goals.iter().map(|goal| goal.entry.voxel);
            let nearest = voxels.min_by_key(|goal| goal.as_i64vec3().distance_squared(voxel.as_i64vec3()));
            left = nearest.map_or(0, |goal| least_cost(voxel, goal));
        }
        self.memory.queue.push(Reverse((cost + left + (left as f32 * (self.greed - 1.0)) as Cost, state)));
    }

    fn make_room(&mut self, graph: &Graph) {
        if self.memory.labels.len() < 2 * graph.node_count() {
            self.memory.labels.resize(2 * graph.node_count(), Label::default());
        }
    }

    fn voxels_to(&mut self, last: State, graph: &mut Graph) -> Vec<IVec3> {
        // Gathered backward.
        let (mut voxels, mut state) = (Vec::new(), last);
        loop {
            let (voxel, label) = (graph.voxel_of(state.node()), self.memory.labels[state.0 as usize]);
            let crossing = if label.before == NONE { None } else { graph.crossing(State(label.before).node()) };
            let (own, opening) = graph.block_of(state.node());
            let corner = own.key * SIDE;
            voxels.push(voxel);
            let Some(crossing) = crossing else {
                let cell = (own.key, own.block.openings[opening].cell.into());
                if let Some(foothold) = self.start.footholds.iter_mut().find(|it| (it.block, it.cell) == cell) {
                    voxels.extend(foothold.path_to(voxel - corner).1.into_iter().rev().map(|turn| corner + turn));
                    voxels.push(foothold.voxel);
                }
                voxels.reverse();
                return voxels;
            };
            let turns = own.block.turns_between(opening, graph.block_of(crossing.twin).1);
            voxels.extend(turns.into_iter().map(|turn| corner + turn));
            voxels.push(graph.voxel_of(crossing.twin));
            state = State(label.before);
        }
    }

    fn points_of(&self, voxels: &[IVec3], graph: &Graph) -> Vec<Vec3> {
        [self.start.point].into_iter().chain(voxels.iter().map(|&voxel| graph.grid.middle_of(voxel))).collect()
    }
}

/// The least that a way from a voxel's middle to any point of another voxel can cost.
fn least_cost(from: IVec3, to: IVec3) -> Cost {
    cost_of(((distance(from, to) * 0.9999 - 1.0) * UNITS_PER_VOXEL) as u32)
}
