//! Finds a way through the cells from a sound to each of its ears, by searches whose work is bounded.
//!
//! One search serves all ears that are near. An ear that it leaves open gets two of its own, one from each end, so
//! that a sealed room is soon found out from inside. Those give the same way, but in the end they settle for any.

use glam::Vec3;

use super::entry::Entry;
use super::graph::{Cost, Graph, cost_of};
use super::labels::State;
use super::legs::Legs;
use super::paths::{UNITS_PER_VOXEL, distance};
use super::search::{Goal, Search, SearchMemory};
use super::width::is_wide;
use crate::geometry::Door;

/// A way through the cells is longer than the route that it is tightened to: by at most this ratio, and these voxels.
const SLACK: (f32, f32) = (1.25, 32.0);
/// Ends that are further apart than this many voxels get no search for the shortest way.
const NEAR: f32 = 320.0;
/// The steps of the shared search, for each of its ears, and the most in all.
const SHARED_STEPS_PER_EAR: usize = 1000;
const MAX_STEPS: usize = 30_000;
/// The steps from each end of a search that settles for any way, and how strongly it heads for the other end.
const MAX_GREEDY_STEPS: usize = 10_000;
const GREED: f32 = 1.6;
/// The same where a route is known that is no worse than greed allows. They find a way past a tree or over a pond,
/// without building the air of a whole town.
const STEPS_FOR_A_SHORT_CUT: usize = 64;
/// A greedy search looks out for the other one after so many steps.
const STEPS_BETWEEN_LOOKS: usize = 4;

#[derive(Default)]
pub struct WayFinder {
    /// Of the last two shared searches, the later first. Either can be taken up again for more ears.
    shared: [SearchMemory; 2],
    pub of_each_end: [SearchMemory; 2],
    /// How many steps all searches have taken so far.
    pub steps: u64,
}

/// The far end of a way.
#[derive(Clone, Copy)]
pub struct AirEar {
    pub point: Vec3,
    /// The most that its route may cost.
    pub limit: f32,
    /// A route of about that cost is known, so the ear hears even if the air finds nothing.
    pub has_route: bool,
}

/// How hard two searches try.
#[derive(Clone, Copy)]
struct Effort {
    greed: f32,
    max_steps: usize,
}

/// The search ran out of steps.
struct Unanswered;

type Way = Vec<Vec3>;

impl WayFinder {
    /// For each ear: a line of clear legs from `sound` to it.
    pub fn ways(&mut self, graph: &mut Graph, doors: &[Door], sound: Vec3, ears: &[AirEar]) -> Vec<Option<Way>> {
        graph.limit_memory();
        let mut start = Entry::new(sound, graph);
        let voxel = graph.grid.voxel();
        let max_cost = |limit: f32| cost_of(((limit / voxel * SLACK.0 + SLACK.1) * UNITS_PER_VOXEL) as u32);
        let mut ends: Vec<_> = ears.iter().map(|ear| (Entry::new(ear.point, graph), max_cost(ear.limit))).collect();
        let mut answers: Vec<_> = ends.iter().map(|_| Err(Unanswered)).collect();

        let is_near: Vec<bool> = ends.iter().map(|(end, _)| distance(end.voxel, start.voxel) <= NEAR).collect();
        let near = || (0..is_near.len()).filter(|&ear| is_near[ear]);
        if near().next().is_some() {
            let near_ends = ends.iter_mut().zip(&is_near).filter(|(_, is_near)| **is_near);
            let goals: Vec<_> = near_ends.map(|((end, max_cost), _)| Goal::new(end, *max_cost)).collect();
            let max_steps = (goals.len() * SHARED_STEPS_PER_EAR).min(MAX_STEPS);
            if !self.shared[0].holds_for(&start, graph, doors) {
                self.shared.swap(0, 1);
            }
            let mut search = Search::new(&mut self.shared[0], graph, doors, &mut start, goals, 1.0);
            self.steps += (0..max_steps).take_while(|_| search.step(graph).is_some()).count() as u64;
            for (goal, ear) in near().enumerate() {
                if search.has_answered(goal) {
                    answers[ear] = Ok(search.way_to_goal(goal, graph));
                }
            }
        }

        let mut ways = Vec::with_capacity(ears.len());
        for ((ear, mut answer), is_near) in ears.iter().zip(answers).zip(is_near) {
            let (pair, max_cost) = ([sound, ear.point], max_cost(ear.limit));
            if answer.is_err() && is_near {
                let effort = Effort { greed: 1.0, max_steps: MAX_STEPS };
                answer = self.search_from_both_ends(graph, doors, pair, max_cost, effort);
            }
            if answer.is_err() {
                let is_served = ear.has_route && ear.limit < GREED * sound.distance(ear.point);
                let max_steps = if is_served { STEPS_FOR_A_SHORT_CUT } else { MAX_GREEDY_STEPS };
                answer = self.search_from_both_ends(graph, doors, pair, max_cost, Effort { greed: GREED, max_steps });
            }
            ways.push(answer.unwrap_or(None));
        }
        ways
    }

    pub fn bytes(&self) -> usize {
        self.of_each_end.iter().chain(&self.shared).map(SearchMemory::bytes).sum()
    }

    /// The two searches take turns, and the first to finish gives the answer.
    fn search_from_both_ends(
        &mut self,
        graph: &mut Graph,
        doors: &[Door],
        ends: [Vec3; 2],
        max_cost: Cost,
        effort: Effort,
    ) -> Result<Option<Way>, Unanswered> {
        // The same end goes first, whichever is the sound.
        if ends[0].to_array() > ends[1].to_array() {
            let way = self.search_from_both_ends(graph, doors, [ends[1], ends[0]], max_cost, effort)?;
            return Ok(way.map(reversed));
        }
        graph.limit_memory();
        let Effort { greed, max_steps } = effort;
        let [mut first, mut second] = [ends, [ends[1], ends[0]]].map(|ends| ends.map(|end| Entry::new(end, graph)));
        let [first_memory, second_memory] = &mut self.of_each_end;
        let mut searches = [(first_memory, &mut first), (second_memory, &mut second)].map(|(memory, [start, goal])| {
            Search::new(memory, graph, doors, start, vec![Goal::new(goal, max_cost)], greed)
        });
        for round in 0..max_steps {
            self.steps += 2;
            let Some(first) = searches[0].step(graph) else { return Ok(searches[0].way_to_goal(0, graph)) };
            let Some(second) = searches[1].step(graph) else {
                return Ok(searches[1].way_to_goal(0, graph).map(reversed));
            };
            if greed > 1.0
                && round % STEPS_BETWEEN_LOOKS == 0
                && let Some(heads) = in_sight_of_each_other(ends, [first, second], graph, doors)
            {
                let mut half = |side: usize| match heads[side] {
                    Some(state) => searches[side].way_to_state(state, graph),
                    None => vec![ends[side]],
                };
                return Ok(Some([half(0), reversed(half(1))].concat()));
            }
        }
        Err(Unanswered)
    }
}

/// Of the two searches' latest states and their starts (None), a pair that one long leg joins. That spares building
/// the blocks in between.
fn in_sight_of_each_other(
    ends: [Vec3; 2],
    [first, second]: [State; 2],
    graph: &mut Graph,
    doors: &[Door],
) -> Option<[Option<State>; 2]> {
    [[Some(first), None], [None, Some(second)], [Some(first), Some(second)]].into_iter().find(|heads| {
        let [from, to] = [0, 1].map(|side| heads[side].map_or(ends[side], |state| graph.point_of(state.node())));
        let voxel = graph.grid.voxel();
        let mut legs = Legs::new(&mut graph.grid, &graph.obstacles, doors, ends[0].y.max(ends[1].y));
        !heads.iter().all(|head| head.is_some_and(State::has_climbed))
            && legs.tolls(from, to) == Some(0)
            && is_wide(from, to, voxel, &graph.obstacles)
    })
}

fn reversed(mut way: Way) -> Way {
    way.reverse();
    way
}
