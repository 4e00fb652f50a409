//! Runs the wavefront from the sound and, once that takes long, also from the ears that it has not reached.
//!
//! From the open side of a long wall or a locked door, a search floods the level. From the other side it soon finds the
//! way, or that there is none. There is no telling which side is which, so the two take turns.

use super::anchors::Anchors;
use super::layout::Layout;
use super::steps::Walk;
use super::wavefront::{Goal, Search, Wavefront};
use crate::geometry::Door;

/// The search from the sound looks into so many polygons before an ear gets one of its own.
const VISITS_ALONE: u64 = 4000;
/// So many visits show whether an ear is shut in. They are also one turn of a search from an ear.
const VISITS_IN_A_ROOM: u64 = 600;
/// Only an ear with a higher limit, in metres, can keep the search going for long.
const FAR_LIMIT: f32 = 100.0;
/// Neither search gets more than so many times the other's turn, so a wrong guess costs little.
const MAX_FAVOUR: f32 = 8.0;

#[derive(Default)]
pub struct BothEnds {
    pub from_sound: Wavefront,
    from_ear: Wavefront,
}

impl BothEnds {
    /// The cheapest way to each goal.
    pub fn search(&mut self, layout: &Layout, doors: &[Door], sound: &Anchors, goals: &[Goal]) -> Vec<Option<Walk>> {
        let mut forth = self.from_sound.begin(layout, doors, sound, goals);
        let mut walks = vec![None; goals.len()];
        let far = (0..goals.len()).filter(|&goal| goals[goal].limit > FAR_LIMIT);
        let has_doors = !layout.stops.is_empty() || !layout.gates.is_empty();
        // Each far ear first gets one turn, which shows whether it is shut in.
        let probes = far.clone().filter(|_| has_doors).map(|goal| (goal, true));
        let mut is_done = forth.run(VISITS_ALONE);
        for (goal, is_probe) in probes.chain(far.map(|goal| (goal, false))) {
            if is_done || !forth.is_open(goal) {
                continue;
            }
            let way_back = [Goal { anchors: sound, ..goals[goal] }];
            let mut back = self.from_ear.begin(layout, doors, goals[goal].anchors, &way_back);
            loop {
                // With many ears the search from the sound is likely to flood anyway, so it gets a turn for each.
                is_done = !is_probe && forth.run(turn_of(&forth, &back) * goals.len() as u64);
                if !is_done && forth.is_open(goal) && back.run(VISITS_IN_A_ROOM) {
                    walks[goal] = back.walk(0).map(Walk::reversed);
                    forth.give_up(goal);
                }
                if is_probe || is_done || !forth.is_open(goal) {
                    break;
                }
            }
        }
        if !is_done {
            forth.run(u64::MAX);
        }
        walks.into_iter().enumerate().map(|(goal, walk)| walk.or_else(|| forth.walk(goal))).collect()
    }

    /// How many polygons its searches have looked into so far.
    pub fn polygons_searched(&self) -> u64 {
        self.from_sound.polygons_searched + self.from_ear.polygons_searched
    }

    pub fn bytes(&self) -> usize {
        self.from_sound.bytes() + self.from_ear.bytes()
    }
}

/// The visits that the search from the sound gets for each turn of the one from an ear. The search with the narrower front
/// is the likelier to finish soon, and gets the longer turns.
fn turn_of(forth: &Search, back: &Search) -> u64 {
    let favour = (back.breadth().max(1) as f32 / forth.breadth().max(1) as f32).clamp(1.0 / MAX_FAVOUR, MAX_FAVOUR);
    (VISITS_IN_A_ROOM as f32 * favour) as u64
}
