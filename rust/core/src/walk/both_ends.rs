//! Runs the wavefront from the sound and, once that takes long, also from the ears that it has not reached.
//!
//! From the open side of a long wall or a locked door, a search floods the level. From the other side it soon finds the
//! way, or that there is none. There is no telling which side is which, so the two take turns.

use super::anchors::Anchors;
use super::layout::Layout;
use super::steps::Walk;
use super::wavefront::{Goal, Wavefront};
use crate::geometry::Door;

/// The search from the sound looks into so many polygons before an ear gets one of its own.
const VISITS_ALONE: u64 = 4000;
/// And so many in each turn after that.
const VISITS_IN_A_TURN: u64 = 600;
/// Only an ear with a higher limit, in metres, can keep the search going for long.
const FAR_LIMIT: f32 = 100.0;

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
        let mut is_done = forth.run(VISITS_ALONE);
        for goal in (0..goals.len()).filter(|&goal| goals[goal].limit > FAR_LIMIT) {
            if is_done || !forth.is_open(goal) {
                continue;
            }
            let way_back = [Goal { anchors: sound, ..goals[goal] }];
            let mut back = self.from_ear.begin(layout, doors, goals[goal].anchors, &way_back);
            while !is_done && forth.is_open(goal) {
                if back.run(VISITS_IN_A_TURN) {
                    walks[goal] = back.walk(0).map(Walk::reversed);
                    forth.give_up(goal);
                } else {
                    // With many ears the search from the sound is likely to flood anyway, so it gets a turn for each.
                    is_done = forth.run(VISITS_IN_A_TURN * goals.len() as u64);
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
