//! One exact search for all ears of a sound.
//!
//! A shortest way turns only at corners. So the search takes corners in order of promise, and from each follows
//! the cone that the corner hides from the one before, polygon by polygon. What the cone touches is in plain sight.
//! A cone that has gone some way waits for its turn again, and is dropped where a vertex is known to offer a shorter way.
//! That keeps the work nearly in proportion to the polygons, also in a hall of pillars.

mod expand;
mod flood;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec3};
use slab::Slab;
use smallvec::SmallVec;

use super::anchors::Anchors;
use super::cone::Cone;
use super::layout::{Jump, JumpKind, Layout};
use super::steps::{Step, Walk};
use crate::geometry::Door;
use crate::mesh::plan::{GRAZE, distance_squared_to_segment, flat, raised};
use crate::mesh::{NONE, Place};
use expand::{Fan, GateList, Interval, Parked, Sight};
pub use flood::{Flood, Sample};

/// With more open targets than this, a search is not steered toward them.
const CROWD: usize = 16;
/// A node or a cone that turns out so many metres dearer than it was queued waits for its turn again.
const TURN: f64 = 0.5;
/// In a crowd, the targets that have their final way are sorted out only once the cost has grown by this share.
const CHECK_SHARE: f64 = 0.01;
/// In the queue, this bit marks the number of a parked cone, in place of a node's.
const PARKED: u32 = 1 << 31;

/// An ear, and the cost beyond which it has no use for a way.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub anchors: &'a Anchors,
    pub limit: f32,
}

/// The cheapest known way to a corner, a stop or an anchor.
#[derive(Clone, Copy, Default)]
struct Arrival {
    /// The search that wrote this; an older one's counts as none.
    search: u32,
    cost: f64,
    /// The node before, or `NONE` at the sound.
    from: u32,
    /// The gates that the last leg may cross.
    gates: GateList,
    by_jump: bool,
    /// The search has gone on from it, so what is left of it in the queue is from dearer ways.
    is_done: bool,
}

/// A node to go on from, under the least that a way through it to an ear can cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    /// The bits of a positive float, which sort as it does.
    least: u32,
    node: u32,
}

impl Waiting {
    fn new(node: u32, least: f64) -> Self {
        Self { least: (least as f32).to_bits(), node }
    }

    fn least(self) -> f64 {
        f32::from_bits(self.least).into()
    }

    /// Whether the search should go on with others first, now that `least` is known.
    fn is_early_for(self, least: f64) -> bool {
        Self::new(self.node, least).least() > self.least() + TURN
    }
}

/// What a node can still do for the ears.
struct Prospect {
    /// To the nearest one that it could bring a cheaper way.
    nearest: f64,
    /// How far sight from it has to be followed.
    reach: f64,
}

/// One anchor of a goal.
struct Target {
    goal: usize,
    place: Place,
    at: DVec2,
    /// From the anchor on to the ear.
    rest: f64,
    /// The next target in the same polygon, or `NONE`.
    next: u32,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    /// The search that `first_target` belongs to.
    search: u32,
    first_target: u32,
    /// Where the last cone that was sent into it is, among the intervals or the parked ones, unless another is there now.
    last_interval: u32,
    last_parked: u32,
}

/// The memory of a search, kept from one to the next so that a search costs only what it visits.
#[derive(Default)]
pub struct Wavefront {
    search: u32,
    /// For each node: the mesh's corners, then the layout's stops, then the targets, then the sound's anchors.
    arrivals: Vec<Arrival>,
    marks: Vec<Marks>,
    /// For each vertex of the mesh: the search that has seen it, and the least cost at which it has.
    vertex_costs: Vec<(u32, f32)>,
    queue: BinaryHeap<Reverse<Waiting>>,
    targets: Vec<Target>,
    /// For each goal: the cost to beat, and the target that has it.
    best: Vec<(f64, u32)>,
    /// The targets that may still get a cheaper way, in the order of their goals.
    open_targets: Vec<u32>,
    gate_lists: Vec<(u32, GateList)>,
    intervals: Vec<Interval>,
    parked: Slab<Parked>,
    /// Only during a flood.
    sights: Option<Vec<Sight>>,
    /// How many polygons searches have looked into in all.
    pub polygons_searched: u64,
}

pub struct Search<'a> {
    memory: &'a mut Wavefront,
    layout: &'a Layout,
    doors: &'a [Door],
    sources: &'a [Place],
    /// No open target has a use for a dearer way.
    horizon: f64,
    first_stop: u32,
    first_target: u32,
    first_source: u32,
}

impl Wavefront {
    /// A search for the cheapest way to each goal, which has yet to be run.
    pub fn begin<'a>(
        &'a mut self,
        layout: &'a Layout,
        doors: &'a [Door],
        sound: &'a Anchors,
        goals: &[Goal],
    ) -> Search<'a> {
        self.reset(layout, goals, sound);
        let first_stop = layout.mesh.corners.len() as u32;
        let first_target = first_stop + layout.stops.capacity() as u32;
        let first_source = first_target + self.targets.len() as u32;
        let (sources, horizon) = (&sound.places, f64::INFINITY);
        let mut search =
            Search { memory: self, layout, doors, sources, horizon, first_stop, first_target, first_source };
        let arrivals = &mut search.memory.arrivals;
        arrivals.resize(arrivals.len().max(first_source as usize + sound.places.len()), Arrival::default());
        for (anchor, node) in sound.places.iter().zip(first_source..) {
            let at = flat(anchor.point);
            let arrival = Arrival { cost: sound.distance_to(*anchor), from: NONE, ..Arrival::default() };
            search.arrive(node, arrival);
            search.enqueue(node, at, arrival.cost);
        }
        search
    }

    fn reset(&mut self, layout: &Layout, goals: &[Goal], sound: &Anchors) {
        if self.search == u32::MAX {
            *self = Self::default();
        }
        self.search += 1;
        self.marks.resize(self.marks.len().max(layout.mesh.polygon_count() as usize), Marks::default());
        self.vertex_costs.resize(self.vertex_costs.len().max(layout.mesh.vertex_count as usize), (0, 0.0));
        self.queue.clear();
        self.parked.clear();
        self.targets.clear();
        self.best.clear();
        self.gate_lists.clear();
        for (goal, Goal { anchors, limit }) in goals.iter().enumerate() {
            self.best.push((f64::from(*limit), NONE));
            for &place in &anchors.places {
                // Without this, an ear in a sealed room would keep the search going to the end of the sound's reach.
                if sound
                    .places
                    .iter()
                    .any(|&source| layout.component(source.polygon) == layout.component(place.polygon))
                {
                    let marks = &mut self.marks[place.polygon as usize];
                    let next = if marks.search == self.search { marks.first_target } else { NONE };
                    (marks.search, marks.first_target) = (self.search, self.targets.len() as u32);
                    self.targets.push(Target {
                        goal,
                        place,
                        at: flat(place.point),
                        rest: anchors.distance_to(place),
                        next,
                    });
                }
            }
        }
        self.open_targets.clear();
        self.open_targets.extend(0..self.targets.len() as u32);
    }

    pub fn bytes(&self) -> usize {
        self.arrivals.capacity() * size_of::<Arrival>()
            + self.marks.capacity() * size_of::<Marks>()
            + size_of_val(&*self.vertex_costs)
    }
}

impl<'a> Search<'a> {
    /// Whether the goal may still get a cheaper way.
    pub fn is_open(&self, goal: usize) -> bool {
        let Wavefront { open_targets, targets, .. } = &*self.memory;
        open_targets.binary_search_by_key(&goal, |&target| targets[target as usize].goal).is_ok()
    }

    /// The search need not look for it any more.
    pub fn give_up(&mut self, goal: usize) {
        let Wavefront { open_targets, targets, best, .. } = &mut *self.memory;
        open_targets.retain(|&target| targets[target as usize].goal != goal);
        best[goal] = (0.0, NONE);
    }

    /// The cheapest so far.
    pub fn walk(&self, goal: usize) -> Option<Walk> {
        let (cost, target) = self.memory.best[goal];
        (target != NONE).then(|| self.walk_to(target, cost))
    }

    /// Looks into about so many more polygons. Returns whether it is done.
    pub fn run(&mut self, max_visits: u64) -> bool {
        let last_visit = self.memory.polygons_searched.saturating_add(max_visits);
        let mut next_check = 0.0;
        while self.memory.polygons_searched <= last_visit {
            let Some(Reverse(waiting)) = self.memory.queue.pop() else { return true };
            let (node, least) = (waiting.node, waiting.least());
            if least >= next_check && self.memory.sights.is_none() {
                let Wavefront { open_targets, targets, best, .. } = &mut *self.memory;
                open_targets.retain(|&target| best[targets[target as usize].goal].0 > least);
                let to_beat = open_targets.iter().map(|&target| best[targets[target as usize].goal].0);
                let Some(horizon) = to_beat.reduce(f64::max) else { return true };
                self.horizon = horizon;
                next_check = if open_targets.len() > CROWD { least + least * CHECK_SHARE + TURN } else { least };
            }
            if node & PARKED != 0 {
                self.resume(waiting);
                continue;
            }
            let arrival = self.memory.arrivals[node as usize];
            if arrival.is_done {
                continue;
            }
            let place = self.place(node);
            let Some(Prospect { nearest, reach }) = self.prospect(flat(place.point), arrival.cost) else { continue };
            // The ear that it was queued for has been served, and the next is further off.
            if waiting.is_early_for(arrival.cost + nearest) {
                self.memory.queue.push(Reverse(Waiting::new(node, arrival.cost + nearest)));
                continue;
            }
            self.memory.arrivals[node as usize].is_done = true;
            if node < self.first_stop {
                if let Some(hidden) = self.hidden_by(node, flat(self.place(arrival.from).point)) {
                    self.expand(node, place, hidden, reach);
                }
            } else if let Some(jump) = self.jump(node).filter(|_| !arrival.by_jump) {
                let losses: f32 = jump.portals.iter().map(|&portal| self.doors[portal as usize].loss()).sum();
                let (cost, to) = (arrival.cost + f64::from(jump.length + losses), self.first_stop + jump.to);
                if self.arrive(to, Arrival { cost, from: node, by_jump: true, ..Arrival::default() }) {
                    self.enqueue(to, flat(self.place(to).point), cost);
                }
            } else {
                self.expand(node, place, Fan::AllRound, reach);
            }
        }
        false
    }

    /// A flood is for ears everywhere.
    fn is_crowd(&self) -> bool {
        self.memory.open_targets.len() > CROWD || self.memory.sights.is_some()
    }

    fn prospect(&self, at: DVec2, cost: f64) -> Option<Prospect> {
        // In a crowd some ear is always near, and steering would cost more than it saves.
        if self.is_crowd() {
            return (cost < self.horizon).then_some(Prospect { nearest: 0.0, reach: self.horizon - cost });
        }
        let (mut nearest_squared, mut reach) = (f64::MAX, 0.0f64);
        for &target in &self.memory.open_targets {
            let target = &self.memory.targets[target as usize];
            let (left, distance_squared) =
                (self.memory.best[target.goal].0 - cost - target.rest, target.at.distance_squared(at));
            if left > 0.0 && left * left > distance_squared {
                (nearest_squared, reach) = (nearest_squared.min(distance_squared), reach.max(left));
            }
        }
        (reach > 0.0).then(|| Prospect { nearest: nearest_squared.sqrt(), reach })
    }

    /// The directions behind a corner that `from` cannot see. None if the way from there runs into the corner's walls.
    fn hidden_by(&self, corner: u32, from: DVec2) -> Option<Fan> {
        let corner = &self.layout.mesh.corners[corner as usize];
        let ahead = corner.at - from;
        let Some(walls) = corner.walls else { return Some(Fan::AllRound) };
        let [first, second] = walls.map(|wall| ahead.perp_dot(wall));
        if second > 0.0 && first >= -GRAZE {
            Some(Fan::Cone(Cone { right: ahead, left: walls[1] }))
        } else if first < 0.0 && second <= GRAZE {
            Some(Fan::Cone(Cone { right: walls[0], left: ahead }))
        } else {
            None
        }
    }

    /// Whether it is the cheapest so far.
    fn arrive(&mut self, node: u32, arrival: Arrival) -> bool {
        let known = &mut self.memory.arrivals[node as usize];
        let is_cheaper = known.search != self.memory.search || arrival.cost < known.cost - GRAZE;
        if is_cheaper {
            *known = Arrival { search: self.memory.search, ..arrival };
        }
        is_cheaper
    }

    fn enqueue(&mut self, node: u32, at: DVec2, cost: f64) {
        if let Some(Prospect { nearest, .. }) = self.prospect(at, cost) {
            self.memory.queue.push(Reverse(Waiting::new(node, cost + nearest)));
        }
    }

    #[inline]
    fn place(&self, node: u32) -> Place {
        if node < self.first_stop {
            let corner = &self.layout.mesh.corners[node as usize];
            Place { polygon: corner.polygon, point: raised(corner.at, corner.height) }
        } else if node < self.first_target {
            self.layout.stops[(node - self.first_stop) as usize].place
        } else if node < self.first_source {
            self.memory.targets[(node - self.first_target) as usize].place
        } else {
            self.sources[(node - self.first_source) as usize]
        }
    }

    fn jump(&self, node: u32) -> Option<&'a Jump> {
        self.layout.stops.get(node.checked_sub(self.first_stop)? as usize)?.jump.as_ref()
    }

    fn walk_to(&self, target: u32, cost: f64) -> Walk {
        let arrival = |node: u32| self.memory.arrivals[node as usize];
        let back = std::iter::successors(Some(self.first_target + target), |&node| {
            Some(arrival(node).from).filter(|&from| from != NONE)
        });
        let mut nodes: SmallVec<[(u32, Vec3); 64]> = back.map(|node| (node, self.place(node).point)).collect();
        nodes.reverse();
        let mut walk = Walk::new([nodes[0].1, nodes[nodes.len() - 1].1], cost as f32);
        walk.steps.reserve(nodes.len() - 2);
        for (at, pair) in nodes.windows(2).enumerate() {
            let (leg, from, to) = ([pair[0].0, pair[1].0], pair[0].1, pair[1].1);
            match self.jump(leg[0]).filter(|_| arrival(leg[1]).by_jump) {
                Some(jump) => {
                    let step = if jump.kind == JumpKind::Portal { Step::Climb } else { Step::Cross };
                    walk.steps.extend(jump.portals.iter().copied().map(step));
                }
                None if arrival(leg[1]).gates.is_none() => {}
                None => walk.cross_gates(self.layout, self.gates_in(arrival(leg[1]).gates), from, to),
            }
            walk.steps.extend(match (nodes.get(at + 2), self.jump(leg[1]).map(|jump| jump.kind)) {
                (None, _) => None,
                // The floor beside a window is where the search lands, but the sound does not go there.
                (_, Some(JumpKind::Portal)) => None,
                (_, Some(JumpKind::Seam)) => Some(Step::Turn(to)),
                // A way may also turn at a link's end without taking it.
                (Some(&(next, _)), Some(_)) if arrival(leg[1]).by_jump || arrival(next).by_jump => {
                    Some(Step::LinkEnd(to))
                }
                // Whether a search stops at a corner that it only grazes depends on its direction.
                (Some(&(_, next)), _) => {
                    (distance_squared_to_segment(flat(from), flat(next), flat(to)) > 1e-8).then_some(Step::Turn(to))
                }
            });
        }
        walk
    }
}
