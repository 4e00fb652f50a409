//! Runs the wavefront from the sound and, once that takes long, also from the ears that it has not reached.
//!
//! From the open side of a long wall or a locked door, a search floods the level. From the other side it soon finds the
//! way, or that there is none. There is no telling which side is which, so the two take turns.

use super::anchors::Anchors;
use super::layout::Layout;
use super::walk::Walk;
use super::wavefront::{Goal, Search, Wavefront};
use crate::geometry::Door;

/// The search from the sound looks into so many polygons before an ear gets one of its own.
const VISITS_ALONE: u64 = 4000;
/// So many visits show whether an ear is shut in. They are also one turn of a search from an ear.
const VISITS_IN_A_ROOM: u64 = 600;
/// Only an ear with a higher limit can keep the search going for long.
pub const FAR_LIMIT: f32 = 100.0;
/// Neither search gets more than so many times the other's turn, so a wrong guess costs little.
const MAX_FAVOUR: f32 = 8.0;

/// What is searched for. It has to be the same from `begin` to `walks`.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub layout: &'a Layout,
    pub doors: &'a [Door],
    pub sound: &'a Anchors,
    pub goals: &'a [Goal<'a>],
}

#[derive(Default)]
pub struct BothEnds {
    pub from_sound: Wavefront,
    from_ear: Wavefront,
    /// What is left of the turn of the search from the sound.
    visits_owed: u64,
    /// The searches from the ears that are still to come. The last is the next.
    ways_back: Vec<WayBack>,
    /// By goal: what the search from its ear has found.
    found_back: Vec<Option<Walk>>,
}

struct WayBack {
    goal: usize,
    /// It gets one turn, which only shows whether the ear is shut in.
    is_probe: bool,
    has_begun: bool,
}

impl BothEnds {
    /// The cheapest way to each goal.
    pub fn search(&mut self, task: Task) -> Vec<Option<Walk>> {
        self.begin(task);
        self.run(task, u64::MAX);
        self.walks(task)
    }

    pub fn begin(&mut self, Task { layout, doors, sound, goals }: Task) {
        self.from_sound.begin(layout, doors, sound, goals, None);
        self.visits_owed = VISITS_ALONE;
        self.found_back = vec![None; goals.len()];
        let far = (0..goals.len()).rev().filter(|&goal| goals[goal].limit > FAR_LIMIT);
        let all = |is_probe| far.clone().map(move |goal| WayBack { goal, is_probe, has_begun: false });
        let has_doors = !layout.stops.is_empty() || !layout.gates.is_empty();
        self.ways_back = all(false).chain(all(true).filter(|_| has_doors)).collect();
    }

    /// Looks into about so many more polygons. Returns whether it is done.
    pub fn run(&mut self, task: Task, max_visits: u64) -> bool {
        let last_visit = self.polygons_searched().saturating_add(max_visits);
        while let left @ 1.. = last_visit.saturating_sub(self.polygons_searched()) {
            if self.visits_owed == 0 {
                self.take_turn_from_ear(task);
                continue;
            }
            let visits = self.visits_owed.min(left);
            self.visits_owed -= visits;
            if self.from_sound.take_up(task.layout, task.doors, task.sound).run(visits) {
                return true;
            }
        }
        false
    }

    /// To each goal, once `run` is done.
    pub fn walks(&mut self, task: Task) -> Vec<Option<Walk>> {
        let forth = self.from_sound.take_up(task.layout, task.doors, task.sound);
        let found_back = std::mem::take(&mut self.found_back).into_iter();
        found_back.enumerate().map(|(goal, walk)| walk.or_else(|| forth.walk(goal))).collect()
    }

    /// How many polygons its searches have looked into so far.
    pub fn polygons_searched(&self) -> u64 {
        self.from_sound.polygons_searched + self.from_ear.polygons_searched
    }

    pub fn bytes(&self) -> usize {
        self.from_sound.bytes() + self.from_ear.bytes()
    }

    fn take_turn_from_ear(&mut self, Task { layout, doors, sound, goals }: Task) {
        let mut forth = self.from_sound.take_up(layout, doors, sound);
        let Some(way_back) = std::iter::from_fn(|| self.ways_back.pop()).find(|it| forth.is_open(it.goal)) else {
            self.visits_owed = u64::MAX;
            return;
        };
        let goal = goals[way_back.goal];
        let mut back = if way_back.has_begun {
            self.from_ear.take_up(layout, doors, goal.anchors)
        } else {
            self.from_ear.begin(layout, doors, goal.anchors, &[Goal { anchors: sound, ..goal }], None)
        };
        // In a race, the search from the sound has the first turn.
        if (way_back.is_probe || way_back.has_begun) && back.run(VISITS_IN_A_ROOM) {
            self.found_back[way_back.goal] = back.walk(0).map(Walk::reversed);
            forth.give_up(way_back.goal);
        } else if !way_back.is_probe {
            // With many ears the search from the sound is likely to flood anyway, so it gets a turn for each.
            self.visits_owed = turn_of(&forth, &back) * goals.len() as u64;
            self.ways_back.push(WayBack { has_begun: true, ..way_back });
        }
    }
}

/// The visits that the search from the sound gets for each turn of the one from an ear. The search with the narrower front
/// is the likelier to finish soon, and gets the longer turns.
fn turn_of(forth: &Search, back: &Search) -> u64 {
    let favour = (back.breadth().max(1) as f32 / forth.breadth().max(1) as f32).clamp(1.0 / MAX_FAVOUR, MAX_FAVOUR);
    (VISITS_IN_A_ROOM as f32 * favour) as u64
}
