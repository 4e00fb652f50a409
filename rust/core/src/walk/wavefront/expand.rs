//! Finds all that is in plain sight of one node of a search, by narrowing a cone from polygon to polygon.
//!
//! What runs for each side of a polygon is inlined by force. As calls, it makes a search up to a half slower.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use glam::DVec2;
use smallvec::SmallVec;

use super::{Arrival, PARKED, Search, Waiting};
use crate::mesh::plan::flat;
use crate::mesh::{NONE, Place, Vertex};
use crate::walk::cone::Cone;

/// A cone is followed through this many polygons in one go. It is then parked until the search has caught up with it.
const EAGER_DEPTH: u8 = 12;

/// The last gate of a list in `Wavefront::gate_lists`, counted from 1.
pub type GateList = Option<NonZeroU32>;

/// The directions in which a search goes on from a node.
#[derive(Clone, Copy)]
pub enum Fan {
    Cone(Cone),
    AllRound,
}

/// A cone that is about to enter a polygon.
#[derive(Clone, Copy)]
pub struct Interval {
    polygon: u32,
    cone: Cone,
    gates: GateList,
    /// How many polygons it has passed since it was last taken up.
    depth: u8,
}

impl Interval {
    /// Takes in a cone from the same root that a vertex has split off. Without this, an open floor of many small
    /// polygons would split each cone into ever more slivers.
    fn absorb(&mut self, other: &Self) -> bool {
        if (self.polygon, self.gates) != (other.polygon, other.gates) {
            return false;
        }
        if self.cone.left == other.cone.right {
            self.cone.left = other.cone.left;
        } else if self.cone.right == other.cone.left {
            self.cone.right = other.cone.right;
        } else {
            return false;
        }
        true
    }
}

/// The edge that a cone passes, as its root sees it.
#[derive(Clone, Copy)]
struct Window {
    side: Cone,
    /// At the right and at the left. None where their costs say nothing about the points in between.
    vertices: Option<[u32; 2]>,
}

pub struct Parked {
    root: Root,
    /// None once it has been joined by a cone that passes another edge.
    window: Option<Window>,
    interval: Interval,
}

/// The part of a polygon that one node sees.
pub struct Sight {
    pub polygon: u32,
    pub root: DVec2,
    /// Of the way to the root.
    pub cost: f64,
    /// None for all round.
    pub cone: Option<Cone>,
    /// Those that a line from the root may cross.
    pub gates: GateList,
}

/// The node that is being expanded.
#[derive(Clone, Copy)]
struct Root {
    node: u32,
    at: DVec2,
    cost: f64,
    reach_squared: f64,
}

impl Search<'_> {
    /// Reaches all that `node` sees in the directions of `fan`, as far as `reach`.
    pub(super) fn expand(&mut self, node: u32, place: Place, fan: Fan, reach: f64) {
        let cone = if let Fan::Cone(cone) = fan { Some(cone) } else { None };
        let mesh = &*self.layout.mesh;
        let cost = self.memory.arrivals[node as usize].cost;
        let root = &Root { node, at: flat(place.point), cost, reach_squared: reach * reach };
        let mut touched = SmallVec::<[u32; 8]>::from_elem(place.polygon, 1);
        let mut next = 0;
        while let Some(&polygon) = touched.get(next) {
            next += 1;
            let gates = self.with_gates_of(root, polygon, None);
            self.reach_fittings(root, polygon, cone, gates);
            for (edge, end) in mesh.sides(polygon) {
                let side = Cone::of_side(root.at, edge, end);
                let faces_root = side.faces_root();
                // Most sides lie wholly beside the cone, and one branch settles that.
                if faces_root & cone.is_some_and(|cone| cone.passes_by(side)) {
                    continue;
                }
                if edge.corner != NONE && cone.is_none_or(|cone| cone.holds(side.right)) {
                    self.see_vertex(root, edge.into(), gates);
                }
                if edge.neighbor == NONE {
                    continue;
                }
                if faces_root {
                    if let Some(cone) = cone.map_or(Some(side), |cone| cone.overlap(side)) {
                        let interval = Interval { polygon: edge.neighbor, cone, gates, depth: 0 };
                        self.send(root, Window { side, vertices: None }, interval);
                    }
                } else if !touched.contains(&edge.neighbor) && side.touches_root() {
                    touched.push(edge.neighbor);
                }
            }
        }
        self.follow_cones(root);
    }

    /// Goes on with a parked cone.
    pub(super) fn resume(&mut self, waiting: Waiting) {
        let number = waiting.node & !PARKED;
        let Some(Parked { root, window, interval }) = self.memory.parked.try_remove(number as usize) else { return };
        let root = &root;
        // A cheaper way to the root has had its own cones sent since.
        if self.memory.arrivals[root.node as usize].cost < root.cost {
            return;
        }
        if let Some(window) = window {
            match self.least_through(root, window, interval) {
                Some(now) if waiting.is_early_for(now) => return self.park(root, window, interval, now),
                Some(_) if !self.is_outdone(root, window, interval) => {}
                _ => return,
            }
        }
        self.memory.intervals.push(Interval { depth: 0, ..interval });
        self.follow_cones(root);
    }

    fn follow_cones(&mut self, root: &Root) {
        let mesh = &*self.layout.mesh;
        // In the order in which they were sent, so that the parts of a cone meet again.
        let mut next = 0;
        while let Some(waiting) = self.memory.intervals.get_mut(next) {
            let Interval { polygon, cone, gates, depth } = *waiting;
            waiting.polygon = NONE;
            next += 1;
            self.memory.polygons_searched += 1;
            let gates = self.with_gates_of(root, polygon, gates);
            self.reach_fittings(root, polygon, Some(cone), gates);
            // A gate may lie between a vertex and the cone.
            let are_vertices_rivals = !self.layout.has_gates_in(polygon);
            let [.., before_last, last] = mesh.edges(polygon) else { continue };
            let mut follows_far_side = Cone::of_side(root.at, before_last, last).is_far();
            for (edge, end) in mesh.sides(polygon) {
                let side = Cone::of_side(root.at, edge, end);
                let is_between_far_sides = std::mem::replace(&mut follows_far_side, side.is_far());
                if !side.is_far() {
                    continue;
                }
                // The ends of a near side have been seen from the polygon before.
                if is_between_far_sides && cone.holds(side.right) {
                    self.see_vertex(root, edge.into(), gates);
                }
                if edge.neighbor != NONE
                    && let Some(cone) = cone.narrowed(side)
                {
                    let window = Window { side, vertices: are_vertices_rivals.then_some([edge.vertex, end.vertex]) };
                    self.send(root, window, Interval { polygon: edge.neighbor, cone, gates, depth: depth + 1 });
                }
            }
        }
        self.memory.intervals.clear();
    }

    pub(super) fn gates_in(&self, list: GateList) -> impl Iterator<Item = u32> {
        let entry = |list: GateList| list.map(|number| self.memory.gate_lists[number.get() as usize - 1]);
        std::iter::successors(entry(list), move |&(_, before)| entry(before)).map(|(gate, _)| gate)
    }

    #[inline(always)]
    fn send(&mut self, root: &Root, window: Window, interval: Interval) {
        let is_in_reach = window.side.right.length_squared() < root.reach_squared
            || window.side.distance_squared() < root.reach_squared;
        if !is_in_reach || self.is_outdone(root, window, interval) {
            return;
        }
        if interval.depth >= EAGER_DEPTH {
            if let Some(least) = self.least_through(root, window, interval) {
                self.park(root, window, interval, least);
            }
            return;
        }
        let (intervals, marks) = (&mut self.memory.intervals, &mut self.memory.marks[interval.polygon as usize]);
        if !intervals.get_mut(marks.last_interval as usize).is_some_and(|last| last.absorb(&interval)) {
            marks.last_interval = intervals.len() as u32;
            intervals.push(interval);
        }
    }

    fn park(&mut self, root: &Root, window: Window, interval: Interval, least: f64) {
        let (parked, marks) = (&mut self.memory.parked, &mut self.memory.marks[interval.polygon as usize]);
        if let Some(last) = parked.get_mut(marks.last_parked as usize)
            && (last.root.node, last.root.cost) == (root.node, root.cost)
            && last.interval.absorb(&interval)
        {
            last.window = None;
        } else {
            marks.last_parked = parked.insert(Parked { root: *root, window: Some(window), interval }) as u32;
        }
        // A cone that is queued twice goes on at its first turn.
        self.memory.queue.push(Reverse(Waiting::new(PARKED | marks.last_parked, least)));
    }

    /// Xin and Wang's filter: a cone is of no use if the way by one of the window's vertices is shorter even to the
    /// cone's far side.
    #[inline(always)]
    fn is_outdone(&self, root: &Root, Window { side, vertices }: Window, interval: Interval) -> bool {
        let Some(vertices) = vertices else { return false };
        let lead_of = |vertex: u32, toward: DVec2| {
            let (search, cost) = self.memory.vertex_costs[vertex as usize];
            let lead = f64::from(cost) - root.cost;
            (search == self.memory.search && (lead < 0.0 || lead * lead < toward.length_squared())).then_some(lead)
        };
        let Cone { right, left } = interval.cone;
        lead_of(vertices[0], side.right).is_some_and(|lead| side.is_shorter_by_end(side.right, lead, left))
            || lead_of(vertices[1], side.left).is_some_and(|lead| side.is_shorter_by_end(side.left, lead, right))
    }

    /// The least that a way through the window to an ear can cost. None if that helps no ear.
    fn least_through(&self, root: &Root, window: Window, interval: Interval) -> Option<f64> {
        let ends = interval.cone.ends_on(window.side);
        let loss = self.loss_toward(root, &[root.at + ends.right, root.at + ends.left], interval.gates);
        let cost = root.cost + loss;
        if cost == f64::INFINITY {
            return None;
        }
        if self.is_crowd() {
            return Some(cost + ends.distance_squared().sqrt());
        }
        let targets = self.memory.open_targets.iter().map(|&target| &self.memory.targets[target as usize]);
        let wholes = targets.filter_map(|target| {
            let whole = cost + ends.distance_by_side(target.at - root.at);
            (whole + target.rest < self.memory.best[target.goal].0).then_some(whole)
        });
        wholes.reduce(f64::min)
    }

    #[inline(always)]
    fn see_vertex(&mut self, root: &Root, vertex: Vertex, gates: GateList) {
        let distance_squared = vertex.at.distance_squared(root.at);
        let cost = root.cost + distance_squared.sqrt() + self.loss_toward(root, &[vertex.at], gates);
        let known = &mut self.memory.vertex_costs[vertex.number as usize];
        if known.0 == self.memory.search && cost as f32 >= known.1 {
            return;
        }
        // Rounded up, so that no cone is outdone by its own vertex.
        *known = (self.memory.search, cost as f32 * (1.0 + 1e-6) + 1e-4);
        if vertex.corner != NONE
            && distance_squared > 0.0
            && distance_squared <= root.reach_squared
            && self.arrive(vertex.corner, Arrival { cost, from: root.node, gates, ..Arrival::default() })
            && self.hidden_by(vertex.corner, root.at).is_some()
        {
            self.enqueue(vertex.corner, vertex.at, cost);
        }
    }

    /// At those of `gates` that the lines from the root to all of the `points` cross.
    #[inline(always)]
    fn loss_toward(&self, root: &Root, points: &[DVec2], gates: GateList) -> f64 {
        let mut sum = 0.0;
        for gate in self.gates_in(gates).map(|gate| &self.layout.gates[gate as usize]) {
            let loss = self.doors[gate.portal as usize].loss();
            if loss > 0.0 && points.iter().all(|&point| gate.crossing(root.at, point).is_some()) {
                sum += loss;
            }
        }
        sum.into()
    }

    #[inline(always)]
    fn with_gates_of(&mut self, root: &Root, polygon: u32, before: GateList) -> GateList {
        let mut list = before;
        for &gate in self.layout.fittings(polygon).map_or(&[][..], |fittings| &fittings.gates) {
            let is_near = self.layout.gates[gate as usize].distance_squared(root.at) < root.reach_squared;
            if is_near && self.gates_in(before).all(|known| known != gate) {
                self.memory.gate_lists.push((gate, list));
                list = NonZeroU32::new(self.memory.gate_lists.len() as u32);
            }
        }
        list
    }

    /// The stops and the ears in a polygon.
    #[inline(always)]
    fn reach_fittings(&mut self, root: &Root, polygon: u32, cone: Option<Cone>, gates: GateList) {
        if let Some(sights) = &mut self.memory.sights {
            sights.push(Sight { polygon, root: root.at, cost: root.cost, cone, gates });
        }
        let is_in_sight = |at: DVec2| {
            at == root.at
                || at.distance_squared(root.at) <= root.reach_squared
                    && cone.is_none_or(|cone| cone.holds(at - root.at))
        };
        for &stop in self.layout.fittings(polygon).map_or(&[][..], |fittings| &fittings.stops) {
            let (node, at) = (self.first_stop + stop, flat(self.layout.stops[stop as usize].place.point));
            if let Some(cost) = is_in_sight(at).then(|| self.reach_node(root, node, at, gates)).flatten() {
                self.enqueue(node, at, cost);
            }
        }
        let marks = self.memory.marks[polygon as usize];
        let mut next = if marks.search == self.memory.search { marks.first_target } else { NONE };
        while let Some(target) = self.memory.targets.get(next as usize) {
            let number = std::mem::replace(&mut next, target.next);
            let (goal, rest, at) = (target.goal, target.rest, target.at);
            let cost = is_in_sight(at).then(|| self.reach_node(root, self.first_target + number, at, gates)).flatten();
            if let Some(cost) = cost.filter(|cost| cost + rest < self.memory.best[goal].0) {
                self.memory.best[goal] = (cost + rest, number);
            }
        }
    }

    /// The cost of the leg from the root to `node`, if that is the cheapest way there so far.
    fn reach_node(&mut self, root: &Root, node: u32, at: DVec2, gates: GateList) -> Option<f64> {
        let cost = root.cost + root.at.distance(at) + self.loss_toward(root, &[at], gates);
        self.arrive(node, Arrival { cost, from: root.node, gates, ..Arrival::default() }).then_some(cost)
    }
}
