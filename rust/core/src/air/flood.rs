//! The ways from one point to any number of ears, which come later: one search, and then a few rays for each ear.
//!
//! An ear gets the way through the cells that `ways` would give it. That is not pulled tight on its own. It goes on from
//! the way to the cell before, which has been tightened once for all that lies behind it.

use glam::{IVec3, Vec3};
use smallvec::{SmallVec, smallvec};

use super::entry::Entry;
use super::graph::{Cost, cost_of};
use super::legs::{Legs, Tolls};
use super::paths::length_between;
use super::search::{Inlet, Manner, RoughWay, Search, Tree};
use super::tighten::tighten;
use super::voxels::SIDE;
use super::ways::{NEAR, SLACK_OF_BLOCKS, WayFinder, cost_of_voxels};
use crate::geometry::{Ear, Request, Waypoint};
use crate::medium::Way;

/// So many ears are worth a flood, even if no more should come.
const MANY_EARS: usize = 16;
/// A new leg may take the place of so many bends before it.
const BENDS_IN_PLAY: usize = 3;

type Points = SmallVec<[Vec3; 8]>;

pub struct Floods {
    /// The points that get a flood however few their ears, each with its limit.
    starts: Vec<(Vec3, f32)>,
    all: Vec<Flood>,
}

struct Flood {
    start: Entry,
    limit: f32,
    max_cost: Cost,
    tree: Tree,
    /// For each inlet: the shortened way from the start to it, from when that is first needed.
    ways: Vec<Option<Points>>,
}

impl Floods {
    pub fn new(starts: &[(Vec3, f32)]) -> Self {
        Self { starts: starts.into(), all: Vec::new() }
    }

    pub fn ways(&mut self, request: &Request, finder: &mut WayFinder) -> Vec<Way> {
        let Request { sound, ears } = request;
        let limit = ears.iter().map(|ear| ear.limit).fold(0.0, f32::max);
        let known = self.all.iter().position(|flood| flood.start.point == *sound && flood.limit >= limit);
        if known.is_none() {
            let as_start = self.starts.iter().find(|(start, _)| start == sound);
            if as_start.is_none() && ears.len() < MANY_EARS {
                return finder.ways(request);
            }
            self.all.push(Flood::new(*sound, as_start.map_or(limit, |&(_, given)| given.max(limit)), finder));
        }
        let number = known.unwrap_or(self.all.len() - 1);
        ears.iter().map(|&ear| self.all[number].way_to(ear, finder)).collect()
    }
}

impl Flood {
    fn new(start: Vec3, limit: f32, finder: &mut WayFinder) -> Self {
        let max_cost = cost_of_voxels(finder.in_voxels(limit, SLACK_OF_BLOCKS).min(NEAR));
        let WayFinder { graph, doors, labels, .. } = finder;
        graph.limit_memory();
        let mut start = Entry::new(start, graph);
        let tree =
            Search::new(&mut labels[0], graph, doors, &mut start, Vec::new(), Manner::EXACT).tree(graph, max_cost);
        finder.steps += tree.inlets.len() as u64;
        Self { start, limit, max_cost, ways: vec![None; tree.inlets.len()], tree }
    }

    fn way_to(&mut self, ear: Ear, finder: &mut WayFinder) -> Way {
        let mut end = Entry::new(ear.position, &mut finder.graph);
        let Some((inlet, voxels)) = self.last_stretch(&mut end) else {
            return if self.tree.is_whole { Way::None } else { finder.way_to(self.start.point, ear, None) };
        };
        let (way, walls) = (self.way_to_inlet(inlet, finder), inlet.map_or(0, |it| self.tree.inlets[it].walls));
        let mut stretch = self.stretch(inlet, &voxels, finder);
        stretch.extend(voxels.last().and_then(|&last| end.mouth_toward(last)).into_iter().chain([ear.position]));
        let line = extended(way, (&stretch, walls), false, finder).into_iter().map(Waypoint::plain).collect();
        Way::Found(line, if walls > 0 { walls as f32 * finder.graph.grid.store.sky_loss } else { 0.0 })
    }

    /// The points of a way that runs by `voxels`, from an inlet or from the start.
    fn stretch(&self, from: Option<usize>, voxels: &[IVec3], finder: &WayFinder) -> Points {
        let mouth = voxels.first().filter(|_| from.is_none()).and_then(|&first| self.start.mouth_toward(first));
        mouth.into_iter().chain(voxels.iter().map(|&voxel| finder.graph.grid.middle_of(voxel))).collect()
    }

    /// The inlet by which the cheapest way enters the end's cell, and the voxels at which it then turns.
    fn last_stretch(&mut self, end: &mut Entry) -> Option<(Option<usize>, SmallVec<[IVec3; 4]>)> {
        let (mut best, mut to_beat) = (None, self.max_cost);
        for foothold in &mut end.footholds {
            let (cell, corner, voxel) = ((foothold.block, foothold.cell), foothold.block * SIDE, foothold.voxel);
            if let Some(first) = self.start.footholds.iter_mut().find(|it| (it.block, it.cell) == cell)
                && let (length, turns) = first.path_to_other(foothold)
                && cost_of(length) < to_beat
            {
                let turns = turns.into_iter().map(|turn| corner + turn);
                (to_beat, best) =
                    (cost_of(length), Some((None, [first.voxel].into_iter().chain(turns).chain([voxel]).collect())));
            }
            let least = |&number: &u32| {
                let inlet = &self.tree.inlets[number as usize];
                (inlet.cost + cost_of(length_between(inlet.voxel, voxel)), number as usize)
            };
            let mut inlets: SmallVec<[_; 16]> =
                self.tree.inlets_of.get(&cell).into_iter().flatten().map(least).collect();
            inlets.sort_unstable();
            for (least, number) in inlets {
                if least >= to_beat {
                    break;
                }
                let inlet = &self.tree.inlets[number];
                let (length, turns) = foothold.path_to(inlet.voxel - corner);
                if inlet.cost + cost_of(length) < to_beat {
                    let turns = turns.into_iter().rev().map(|turn| corner + turn);
                    (to_beat, best) =
                        (inlet.cost + cost_of(length), Some((Some(number), turns.chain([voxel]).collect())));
                }
            }
        }
        best
    }

    /// For None, only the start.
    fn way_to_inlet(&mut self, inlet: Option<usize>, finder: &WayFinder) -> Points {
        let Some(number) = inlet else { return smallvec![self.start.point] };
        if let Some(way) = &self.ways[number] {
            return way.clone();
        }
        let so_far = self.way_to_inlet(self.tree.inlets[number].before, finder);
        let Inlet { voxel, walls, before, turns, .. } = &self.tree.inlets[number];
        let mut stretch = self.stretch(*before, &self.tree.voxels[turns.clone()], finder);
        stretch.push(finder.graph.grid.middle_of(*voxel));
        let way = extended(so_far, (&stretch, *walls), true, finder);
        self.ways[number].insert(way).clone()
    }
}

/// A short way, and then along a `stretch` that ends beyond so many `walls`, without the points that sight can skip. With
/// `is_shared`, a new bend is pulled tight, since its slack would add up with that of all that follow.
fn extended(mut way: Points, (stretch, walls): (&Points, u32), is_shared: bool, finder: &WayFinder) -> Points {
    let old_end = way.len().min(BENDS_IN_PLAY + 1) - 1;
    let rough =
        RoughWay { points: way.drain(way.len() - old_end - 1..).chain(stretch.iter().copied()).collect(), walls };
    let ((mut legs, tolls_to), points) = (Legs::like(&rough, finder.graph.grid.clone(), finder.doors), rough.points);
    // Backward from the new end, and from each point to the earliest that it sees.
    let mut kept: SmallVec<[usize; 8]> = smallvec![points.len() - 1];
    let mut to = points.len() - 1;
    while to >= old_end && to > 0 {
        let mut sees =
            |from: usize| legs.tolls(points[from], points[to]) == Some(tolls_to[to].wrapping_sub(tolls_to[from]));
        // The last bend of the old way is the likeliest.
        let mut from = (old_end.saturating_sub(1)..to - 1).find(|&from| sees(from)).unwrap_or(to - 1);
        while (1..old_end).contains(&from) && sees(from - 1) {
            from -= 1;
        }
        kept.push(from);
        to = from;
    }
    kept.extend((0..to).rev());
    let points: Points = kept.iter().rev().map(|&at| points[at]).collect();
    let has_new_bend = kept[1] >= old_end.max(1);
    let tight = (is_shared && has_new_bend).then(|| {
        let tolls_to: SmallVec<[Tolls; 8]> = kept.iter().rev().map(|&at| tolls_to[at]).collect();
        tighten(&points, &tolls_to, &mut legs)
    });
    way.extend_from_slice(tight.as_deref().unwrap_or(&points));
    way
}
