//! An A* search over the openings between cells, from one end to any number of others. It heads for one after the other,
//! and what it has passed on the way to one stands for all.

mod tree;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::entry::Entry;
use super::graph::{Cost, Crossing, Graph, Node, Scale, cost_of};
use super::labels::{Labels, State};
use super::openings::Passage;
use super::paths::{UNITS_PER_VOXEL, distance};
use super::voxels::SIDE;
use crate::geometry::Door;
pub use tree::{Inlet, Tree};

/// A way back through an opening that has been passed gains nothing, unless a path in the cell is too long by more than
/// these units.
const PATH_ERROR: u32 = 2 * UNITS_PER_VOXEL as u32;

/// How a search goes about it.
#[derive(Clone, Copy)]
pub struct Manner {
    pub scale: Scale,
    /// Multiplies the distance that is left. Above 1 the search keeps near the straight line, and its way may not be the
    /// shortest.
    pub greed: f32,
}

/// A line of clear legs from the start of a search, with both of its ends.
#[derive(Clone)]
pub struct RoughWay {
    pub points: Vec<Vec3>,
    /// How many walls it goes over.
    pub walls: u32,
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

/// A way that has just passed an opening.
struct Entered {
    crossing: Crossing,
    cost: Cost,
    has_climbed: bool,
}

/// Each as the number of a goal, and of one of that goal's footholds.
type Footholds = SmallVec<[(usize, usize); 1]>;

pub struct Search<'a> {
    labels: &'a mut Labels,
    doors: &'a [Door],
    start: &'a mut Entry,
    goals: Vec<Goal<'a>>,
    /// The goals that have yet to get their answer. It heads for the last.
    open_goals: Vec<usize>,
    /// By the first node of their cell.
    goals_in: FxHashMap<u32, Footholds>,
    manner: Manner,
}

impl Manner {
    pub const EXACT: Self = Self { scale: Scale::Blocks, greed: 1.0 };
}

impl RoughWay {
    pub fn reversed(mut self) -> Self {
        self.points.reverse();
        self
    }
}

impl<'a> Goal<'a> {
    pub fn new(entry: &'a mut Entry, max_cost: Cost) -> Self {
        Self { entry, cost: max_cost, finish: None }
    }

    /// Whether a way that has come to `voxel` at this cost may be its cheapest.
    fn can_gain(&self, voxel: IVec3, cost: Cost) -> bool {
        cost + least_cost(voxel, self.entry.voxel) < self.cost
    }

    /// Offers the way that has come into the foothold's cell from `last`.
    fn offer(&mut self, foothold: usize, last: State, entered: &Entered, graph: &Graph) {
        let voxel = graph.voxel_of(entered.crossing.twin);
        if self.can_gain(voxel, entered.cost) {
            let own = &mut self.entry.footholds[foothold];
            let whole = entered.cost + cost_of(own.path_to(voxel - own.block * SIDE).0);
            if whole < self.cost {
                (self.cost, self.finish) = (whole, Some(Finish::FromOpening { last, foothold }));
            }
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(
        labels: &'a mut Labels,
        graph: &mut Graph,
        doors: &'a [Door],
        start: &'a mut Entry,
        goals: Vec<Goal<'a>>,
        manner: Manner,
    ) -> Self {
        let open_goals = (0..goals.len()).filter(|&goal| !goals[goal].entry.footholds.is_empty()).collect();
        let mut search = Self { labels, doors, start, goals, open_goals, goals_in: FxHashMap::default(), manner };
        search.set_out(graph);
        for goal in 0..search.goals.len() {
            for foothold in 0..search.goals[goal].entry.footholds.len() {
                search.add_foothold(goal, foothold, graph);
            }
        }
        search
    }

    /// Goes on from the most promising state, and returns it. None when every goal has its answer.
    pub fn step(&mut self, graph: &mut Graph) -> Option<State> {
        loop {
            let (goal, least) = (&self.goals[*self.open_goals.last()?], self.labels.lowest_rank()?);
            // A greedy search's ranks are too high to show that there is no way.
            if goal.cost <= least && (goal.finish.is_some() || self.manner.greed == 1.0) {
                self.turn_to_next_goal(graph);
                continue;
            }
            let (state, cost) = self.labels.pop()?;
            if self.manner.greed == 1.0 || goal.can_gain(graph.voxel_of(state.node()), cost) {
                self.cross(state, cost, graph);
                return Some(state);
            }
        }
    }

    /// For a search with no goals: goes on as far as `max_cost`, and tells of each opening by which it enters a cell.
    pub fn flood(&mut self, graph: &mut Graph, max_cost: Cost, mut visit: impl FnMut(&Graph, Node, Cost)) {
        while let Some((state, cost)) = self.labels.pop().filter(|&(_, cost)| cost < max_cost) {
            if let Some(Entered { crossing, cost, .. }) = self.cross(state, cost, graph) {
                visit(graph, crossing.twin, cost);
            }
        }
    }

    /// None if no way has been found.
    pub fn way_to_goal(&mut self, goal: usize, graph: &mut Graph) -> Option<RoughWay> {
        let mut walls = 0;
        let (mut voxels, foothold) = match self.goals[goal].finish? {
            Finish::FromOpening { last, foothold } => {
                walls = self.walls_before(last, graph);
                let mut voxels = self.voxels_to(last, graph);
                let entered =
                    graph.crossing(last.node(), self.manner.scale).map(|crossing| graph.voxel_of(crossing.twin))?;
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
        let last = foothold.voxel;
        voxels.push(last);
        let (mut points, entry) = (self.points_of(&voxels, graph), &self.goals[goal].entry);
        points.extend(entry.mouth_toward(last).into_iter().chain([entry.point]));
        Some(RoughWay { points, walls })
    }

    /// Forgets the last search, and reaches the openings of the start's cells.
    fn set_out(&mut self, graph: &mut Graph) {
        self.labels.clear();
        let rank_of = self.ranking();
        for foothold in &mut self.start.footholds {
            let nodes = graph.nodes_of(foothold.block, foothold.cell);
            self.labels.make_room(graph.node_count());
            for (state, voxel) in nodes.map(|node| (State::new(Node(node), false), graph.voxel_of(Node(node)))) {
                let cost = cost_of(foothold.path_to(voxel - foothold.block * SIDE).0);
                if self.labels.offer(state, cost, None) {
                    self.labels.enqueue(state, rank_of(voxel, cost));
                }
            }
        }
    }

    /// Gives it the way within a cell of the start, and notes it for the ways to come.
    fn add_foothold(&mut self, goal: usize, foothold: usize, graph: &mut Graph) {
        let Goal { entry, cost: best, finish } = &mut self.goals[goal];
        let own = &mut entry.footholds[foothold];
        let cell = (own.block, own.cell);
        if let Some(start_foothold) = self.start.footholds.iter().position(|it| (it.block, it.cell) == cell)
            && let cost = cost_of(self.start.footholds[start_foothold].path_to_other(own).0)
            && cost < *best
        {
            (*best, *finish) = (cost, Some(Finish::InStartCell { start_foothold, foothold }));
        }
        let nodes = graph.nodes_of(own.block, own.cell);
        if !nodes.is_empty() {
            self.goals_in.entry(nodes.start).or_default().push((goal, foothold));
        }
    }

    fn turn_to_next_goal(&mut self, graph: &Graph) {
        self.open_goals.pop();
        if !self.open_goals.is_empty() {
            let rank_of = self.ranking();
            self.labels.rank_again(|state, cost| rank_of(graph.voxel_of(state.node()), cost));
        }
    }

    /// Gives the place in the queue of a way that has come to a voxel at some cost.
    fn ranking(&self) -> impl Fn(IVec3, Cost) -> Cost + use<> {
        let (goal, greed) = (self.open_goals.last().map(|&goal| self.goals[goal].entry.voxel), self.manner.greed);
        move |voxel, cost| {
            let left = goal.map_or(0, |goal| least_cost(voxel, goal));
            if greed > 1.0 { cost + (left as f32 * greed) as Cost } else { cost + left }
        }
    }

    /// Passes through the state's opening, and on to each goal and each opening of the cell beyond.
    fn cross(&mut self, state: State, cost: Cost, graph: &mut Graph) -> Option<Entered> {
        let entered = self.enter(state, cost, graph)?;
        let (crossing, rank_of, labels) = (&entered.crossing, self.ranking(), &mut *self.labels);
        labels.make_room(graph.node_count());
        labels.bar(State::new(crossing.twin, state.has_climbed()), cost + cost_of(PATH_ERROR));
        for &(goal, foothold) in self.goals_in.get(&crossing.onward.start).into_iter().flatten() {
            self.goals[goal].offer(foothold, state, &entered, graph);
        }
        for (node, &length) in crossing.onward.clone().map(Node).zip(graph.lengths_of(crossing)) {
            let (next, cost) = (State::new(node, entered.has_climbed), entered.cost + cost_of(length));
            if node != crossing.twin && labels.offer(next, cost, Some(state)) {
                labels.enqueue(next, rank_of(graph.voxel_of(node), cost));
            }
        }
        Some(entered)
    }

    /// None if the opening cannot be passed.
    fn enter(&self, state: State, mut cost: Cost, graph: &mut Graph) -> Option<Entered> {
        let crossing = graph.crossing(state.node(), self.manner.scale)?;
        let (loss, has_climbed) = match crossing.passage {
            Passage::Portal => {
                let losses = graph.portals_of(&crossing).iter().map(|&portal| self.doors[portal as usize].loss());
                (losses.sum(), state.has_climbed())
            }
            Passage::Down if state.has_climbed() => (graph.grid.store.sky_loss, false),
            passage => (0.0, state.has_climbed() || passage == Passage::Up),
        };
        cost += cost_of((loss.is_finite().then_some(loss)? / graph.grid.voxel() * UNITS_PER_VOXEL) as u32);
        Some(Entered { cost: cost + crossing.cost, has_climbed, crossing })
    }

    /// How many walls the way has gone over, once it has passed the opening of `last`.
    fn walls_before(&self, last: State, graph: &Graph) -> u32 {
        let is_way_down = |state: &State| {
            let (own, opening) = graph.cube_of(state.node());
            state.has_climbed() && own.cube.openings[opening].passage == Passage::Down
        };
        std::iter::successors(Some(last), |&state| self.labels.before(state)).filter(is_way_down).count() as u32
    }

    fn voxels_to(&mut self, last: State, graph: &mut Graph) -> Vec<IVec3> {
        // Gathered backward.
        let (mut voxels, mut state) = (Vec::new(), last);
        loop {
            let (voxel, before) = (graph.voxel_of(state.node()), self.labels.before(state));
            let crossing = before.and_then(|before| graph.crossing(before.node(), self.manner.scale));
            let (own, opening) = graph.cube_of(state.node());
            let corner = own.corner;
            voxels.push(voxel);
            let Some((before, crossing)) = before.zip(crossing) else {
                let cell = (corner / SIDE, own.cube.openings[opening].cell as usize);
                if let Some(foothold) = self.start.footholds.iter_mut().find(|it| (it.block, it.cell) == cell) {
                    voxels.extend(foothold.path_to(voxel - corner).1.into_iter().rev().map(|turn| corner + turn));
                    voxels.push(foothold.voxel);
                }
                voxels.reverse();
                return voxels;
            };
            own.cube.add_turns([opening, graph.cube_of(crossing.twin).1], corner, &mut voxels);
            voxels.push(graph.voxel_of(crossing.twin));
            state = before;
        }
    }

    fn points_of(&self, voxels: &[IVec3], graph: &Graph) -> Vec<Vec3> {
        let middles = voxels.iter().map(|&voxel| graph.grid.middle_of(voxel));
        [self.start.point].into_iter().chain(self.start.mouth_toward(voxels[0])).chain(middles).collect()
    }
}

/// The least that a way from a voxel's middle to any point of another voxel can cost.
fn least_cost(from: IVec3, to: IVec3) -> Cost {
    cost_of(((distance(from, to) * 0.9999 - 1.0) * UNITS_PER_VOXEL) as u32)
}
