//! Finds the way through the air from a sound to each of its ears.
//!
//! Outdoors most ways run nearly straight, and a few steps find those. One search of the blocks serves all other ears
//! that are near. A far one gets a search over ever larger cubes.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::cube::{TOP_LEVEL, side_of};
use super::entry::Entry;
use super::graph::{Cost, Graph, Scale, cost_of};
use super::labels::Labels;
use super::legs::Legs;
use super::paths::UNITS_PER_VOXEL;
use super::search::{Goal, Manner, RoughWay, Search};
use super::sidestep::best_sides;
use super::tighten::tighten;
use super::voxels::SIDE;
use crate::geometry::{Door, Ear, Request, Waypoint, length_of};
use crate::medium::{Limit, Way};

/// The shared search stops at this cost in voxels, which is 58 m at the default resolution.
pub const NEAR: f32 = 340.0;
/// A way through the cells is longer than the route that it is tightened to: by at most this ratio, and these voxels.
pub const SLACK_OF_BLOCKS: (f32, f32) = (1.25, 32.0);
const SLACK_OF_CUBES: (f32, f32) = (1.4, 96.0);

/// A way that costs at most so many times the straight line needs no rival.
const NEARLY_STRAIGHT: f32 = 1.05;
/// The search for one heads so strongly for the other end, and takes so many steps for each block in between.
const BEELINE: Manner = Manner { scale: Scale::Blocks, greed: 1.6 };
const BEELINE_STEPS: f32 = 6.0;
/// It comes before the shared search if the ends are so many voxels apart, and one has so many free above it.
const OPEN_SPAN: f32 = 64.0;
const OPEN_HEADROOM: f32 = 24.0;

/// Between ends that are further apart than the first number of voxels, the search over cubes has this greed, and less
/// from half of that on. With none, it would build all the air in a wide ellipse.
const FAR_GREED: (f32, f32) = (2000.0, 1.3);
/// It stops once it has entered so many districts from each end, beside three for each that lies in between. However
/// fine the air is, that is no less than so many square metres.
const MAX_DISTRICTS: f32 = 64.0;
const MIN_AREA: f32 = 1000.0;

struct TightWay {
    /// With both of its ends.
    points: Vec<Vec3>,
    /// What it pays for going over walls, and what it costs in all.
    sky_loss: f32,
    cost: f32,
}

pub struct WayFinder<'a> {
    pub graph: Graph<'a>,
    pub doors: &'a [Door],
    /// For the search from each end.
    pub labels: &'a mut [Labels; 2],
    /// How many steps its searches have taken.
    pub steps: u64,
}

impl WayFinder<'_> {
    pub fn ways(&mut self, Request { sound, ears }: &Request) -> Vec<Way> {
        let straight: Vec<_> = ears.iter().map(|ear| self.way_across_the_open(*sound, ear.position)).collect();
        let others: Vec<Ear> = ears.iter().zip(&straight).filter(|(_, way)| way.is_none()).map(|(&it, _)| it).collect();
        let mut near_ways = self.near_ways(*sound, &others).into_iter();
        let way = |(&ear, straight): (&Ear, Option<Way>)| {
            straight.unwrap_or_else(|| self.way_to(*sound, ear, near_ways.next().flatten()))
        };
        ears.iter().zip(straight).map(way).collect()
    }

    /// `near_way` is its way through the blocks, unless it has none that is [`NEAR`].
    pub fn way_to(&mut self, sound: Vec3, ear: Ear, near_way: Option<RoughWay>) -> Way {
        let (ends, is_backward) = in_order(sound, ear.position);
        let found = match near_way {
            Some(way) => Ok(Some(self.tightened(&if is_backward { way.reversed() } else { way }))),
            None if self.in_voxels(ear.limit, SLACK_OF_BLOCKS) <= NEAR => Ok(None),
            None => self.far_way(ends, ear.limit),
        };
        found.map_or_else(Way::Past, |way| way.map_or(Way::None, |way| way.into_way(is_backward)))
    }

    /// Under a low ceiling the shared search fills a few rooms. In the open it would fill a ball as wide as the way is long.
    fn way_across_the_open(&mut self, sound: Vec3, ear: Vec3) -> Option<Way> {
        let ((ends, is_backward), voxel) = (in_order(sound, ear), self.graph.grid.voxel());
        let colliders = &self.graph.grid.obstacles.colliders;
        let has_headroom = |&end: &Vec3| !colliders.block(end, end + Vec3::Y * OPEN_HEADROOM * voxel);
        if sound.distance(ear) <= OPEN_SPAN * voxel || !ends.iter().any(has_headroom) {
            return None;
        }
        self.nearly_straight_way(ends).map(|way| way.into_way(is_backward))
    }

    /// For each ear: its way through the blocks, if that is [`NEAR`].
    fn near_ways(&mut self, sound: Vec3, ears: &[Ear]) -> Vec<Option<RoughWay>> {
        self.graph.limit_memory();
        let is_near = |&ear: &usize| sound.distance(ears[ear].position) < NEAR * self.graph.grid.voxel();
        let near: Vec<usize> = (0..ears.len()).filter(is_near).collect();
        let mut ways = vec![None; ears.len()];
        if near.is_empty() {
            return ways;
        }
        let mut start = Entry::new(sound, &mut self.graph);
        let mut ends: Vec<_> = near.iter().map(|&ear| Entry::new(ears[ear].position, &mut self.graph)).collect();
        let max_cost = |&ear: &usize| cost_of_voxels(self.in_voxels(ears[ear].limit, SLACK_OF_BLOCKS).min(NEAR));
        let goals = ends.iter_mut().zip(&near).map(|(end, ear)| Goal::new(end, max_cost(ear))).collect();
        let mut search =
            Search::new(&mut self.labels[0], &mut self.graph, self.doors, &mut start, goals, Manner::EXACT);
        while search.step(&mut self.graph).is_some() {
            self.steps += 1;
        }
        for (goal, ear) in near.into_iter().enumerate() {
            ways[ear] = search.way_to_goal(goal, &mut self.graph);
        }
        ways
    }

    fn far_way(&mut self, ends: [Vec3; 2], limit: f32) -> Result<Option<TightWay>, Limit> {
        if let Some(way) = self.nearly_straight_way(ends) {
            return Ok(Some(way));
        }
        Ok(self.way_over_cubes(ends, limit)?.map(|way| self.tightened(&way)))
    }

    fn nearly_straight_way(&mut self, ends: [Vec3; 2]) -> Option<TightWay> {
        let good_enough = ends[0].distance(ends[1]) * NEARLY_STRAIGHT;
        self.beeline(ends, good_enough).map(|way| self.tightened(&way)).filter(|way| way.cost <= good_enough)
    }

    /// Any way of about `max_cost` that a few steps from each end can find.
    fn beeline(&mut self, ends: [Vec3; 2], max_cost: f32) -> Option<RoughWay> {
        let voxels = self.in_voxels(max_cost, SLACK_OF_BLOCKS);
        let (mut entries, graph) = (self.entries(ends), &mut self.graph);
        let mut searches = from_each_end(self.labels, &mut entries, graph, self.doors, cost_of_voxels(voxels), BEELINE);
        for side in (0..2 * (voxels / SIDE as f32 * BEELINE_STEPS) as usize).map(|step| step % 2) {
            self.steps += 1;
            if searches[side].step(graph).is_none() {
                return way_of(&mut searches, side, graph);
            }
        }
        None
    }

    /// The end whose search has covered less ground goes on, and the first to finish gives the answer. So a sealed room is
    /// found out from inside, however large the level round it is.
    fn way_over_cubes(&mut self, ends: [Vec3; 2], limit: f32) -> Result<Option<RoughWay>, Limit> {
        let (voxel, max_cost) = (self.graph.grid.voxel(), cost_of_voxels(self.in_voxels(limit, SLACK_OF_CUBES)));
        let (apart, district) = (ends[0].distance(ends[1]) / voxel, side_of(TOP_LEVEL) as f32);
        let max_districts = MAX_DISTRICTS.max(MIN_AREA / (district * voxel).powi(2)) + 3.0 * apart / district;
        let greed = 1.0 + (FAR_GREED.1 - 1.0) * (2.0 * apart / FAR_GREED.0 - 1.0).clamp(0.0, 1.0);
        let (mut entries, graph) = (self.entries(ends), &mut self.graph);
        let manner = Manner { scale: Scale::GrowingFrom(entries[0].each_ref().map(|entry| entry.start)), greed };
        let mut searches = from_each_end(self.labels, &mut entries, graph, self.doors, max_cost, manner);
        // For each end: the districts that it has entered, and its steps.
        let mut covered: [(FxHashSet<IVec2>, u64); 2] = Default::default();
        loop {
            let [first, second] = covered.each_ref().map(|(districts, steps)| (districts.len(), *steps));
            let side = usize::from(second < first);
            let (districts, steps) = &mut covered[side];
            if districts.len() as f32 > max_districts {
                return Err(Limit::SearchedArea);
            }
            let Some(state) = searches[side].step(graph) else {
                return Ok(way_of(&mut searches, side, graph));
            };
            districts.insert(graph.voxel_of(state.node()).xz().div_euclid(IVec2::splat(side_of(TOP_LEVEL))));
            *steps += 1;
            self.steps += 1;
        }
    }

    fn tightened(&self, way: &RoughWay) -> TightWay {
        let (mut legs, tolls_to) = Legs::like(way, self.graph.grid.clone(), self.doors);
        let points = best_sides(tighten(&way.points, &tolls_to, &mut legs), &mut legs);
        TightWay { cost: length_of(&points) + legs.loss(), sky_loss: legs.sky_loss, points }
    }

    /// For the search from each end: its start and its goal.
    fn entries(&mut self, [a, b]: [Vec3; 2]) -> [[Entry; 2]; 2] {
        self.graph.limit_memory();
        [[a, b], [b, a]].map(|ends| ends.map(|end| Entry::new(end, &mut self.graph)))
    }

    /// The most that a way through the cells can cost whose route costs `metres`.
    pub fn in_voxels(&self, metres: f32, (ratio, extra): (f32, f32)) -> f32 {
        metres / self.graph.grid.voxel() * ratio + extra
    }
}

impl TightWay {
    fn into_way(mut self, is_backward: bool) -> Way {
        if is_backward {
            self.points.reverse();
        }
        Way::Found(self.points.into_iter().map(Waypoint::plain).collect(), self.sky_loss)
    }
}

/// All starts from the same end, whichever is the sound, so that a route is the same both ways. Also returns whether that
/// is the ear.
fn in_order(sound: Vec3, ear: Vec3) -> ([Vec3; 2], bool) {
    if sound.to_array() > ear.to_array() { ([ear, sound], true) } else { ([sound, ear], false) }
}

fn from_each_end<'a>(
    labels: &'a mut [Labels; 2],
    entries: &'a mut [[Entry; 2]; 2],
    graph: &mut Graph,
    doors: &'a [Door],
    max_cost: Cost,
    manner: Manner,
) -> [Search<'a>; 2] {
    let ([first_labels, second_labels], [first, second]) = (labels, entries);
    [(first_labels, first), (second_labels, second)].map(|(labels, [start, goal])| {
        Search::new(labels, graph, doors, start, vec![Goal::new(goal, max_cost)], manner)
    })
}

/// From the first end to the second, whichever side has found it.
fn way_of(searches: &mut [Search; 2], side: usize, graph: &mut Graph) -> Option<RoughWay> {
    let way = searches[side].way_to_goal(0, graph);
    if side == 0 { way } else { way.map(RoughWay::reversed) }
}

pub fn cost_of_voxels(voxels: f32) -> Cost {
    cost_of((voxels * UNITS_PER_VOXEL) as u32)
}
