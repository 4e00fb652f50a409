//! Finds all that is in plain sight of one node of a search, by narrowing a cone from polygon to polygon.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use glam::DVec2;
use smallvec::SmallVec;

use super::{Arrival, CROWD, PARKED, Search, Waiting};
use crate::mesh::plan::{GRAZE, distance_squared_to_segment, flat};
use crate::mesh::{Edge, NONE, Place};

/// A root this near to an edge sees into the polygons on both sides of it.
const TOUCH: f64 = 0.003;
/// A cone is followed through this many polygons in one go. It is then parked until the search has caught up with it.
const EAGER_DEPTH: u8 = 6;

/// The last gate of a list in `Wavefront::gate_lists`, counted from 1.
pub type GateList = Option<NonZeroU32>;

/// The directions counter-clockwise from `right` to `left`: less than half a turn.
#[derive(Clone, Copy)]
pub struct Cone {
    pub right: DVec2,
    pub left: DVec2,
}

impl Cone {
    fn holds(self, direction: DVec2) -> bool {
        self.right.perp_dot(direction) >= -GRAZE
            && direction.perp_dot(self.left) >= -GRAZE
            && direction.dot(self.right).max(direction.dot(self.left)) > 0.0
    }

    /// For cones that are known not to point away from each other.
    fn narrowed(self, to: Self) -> Option<Self> {
        let right = if self.right.perp_dot(to.right) > 0.0 { to.right } else { self.right };
        let left = if to.left.perp_dot(self.left) > 0.0 { to.left } else { self.left };
        (right.perp_dot(left) > 0.0).then_some(Self { right, left })
    }

    /// Where its two rays meet the line between the ends of `side`.
    fn ends_on(self, side: Self) -> Self {
        let along = side.left - side.right;
        let meet = |ray: DVec2, end: DVec2| {
            let share = side.right.perp_dot(along) / ray.perp_dot(along);
            if share.is_finite() && share > 0.0 { ray * share } else { end }
        };
        Self { right: meet(self.right, side.right), left: meet(self.left, side.left) }
    }

    fn overlap(self, other: Self) -> Option<Self> {
        (self.holds(other.right) || other.holds(self.right)).then(|| self.narrowed(other)).flatten()
    }
}

/// The directions in which a search goes on from a node.
#[derive(Clone, Copy)]
pub enum Fan {
    Cone(Cone),
    AllRound,
}

/// A cone that is about to enter a polygon.
pub struct Interval {
    polygon: u32,
    cone: Cone,
    gates: GateList,
    /// How many polygons it has passed since it was last taken up.
    depth: u8,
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
    window: Window,
    interval: Interval,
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
        let root = Root { node, at: flat(place.point), cost, reach_squared: reach * reach };

        let mut touched = SmallVec::<[u32; 8]>::from_elem(place.polygon, 1);
        let mut next = 0;
        while let Some(&polygon) = touched.get(next) {
            next += 1;
            let gates = self.with_gates_of(root, polygon, None);
            self.reach_fittings(root, polygon, cone, gates);
            for (edge, end) in mesh.sides(polygon) {
                let side = Cone { right: edge.start - root.at, left: end.start - root.at };
                if edge.corner != NONE && cone.is_none_or(|cone| cone.holds(side.right)) {
                    self.reach_corner(root, edge.corner, side.right, gates);
                }
                if !self.may_enter(edge.neighbor) {
                    continue;
                }
                if side.right.perp_dot(side.left) > GRAZE {
                    if let Some(cone) = cone.map_or(Some(side), |cone| cone.overlap(side)) {
                        let interval = Interval { polygon: edge.neighbor, cone, gates, depth: 0 };
                        self.send(root, Window { side, vertices: None }, interval);
                    }
                } else if !touched.contains(&edge.neighbor) && distance_squared(side) < TOUCH * TOUCH {
                    touched.push(edge.neighbor);
                }
            }
        }
        self.follow_cones(root);
    }

    /// Goes on with a parked cone, which was queued at the cost `least`.
    pub(super) fn resume(&mut self, number: u32, least: f64) {
        let Parked { root, window, interval } = self.memory.parked.remove(number as usize);
        // A cheaper way to the root has had its own cones sent since.
        if self.memory.arrivals[root.node as usize].cost < root.cost || self.is_outdone(root, window, interval.cone) {
            return;
        }
        let Some(now_least) = self.least_through(root, window, interval.cone) else { return };
        if now_least > least + 0.5 {
            return self.park(Parked { root, window, interval }, now_least);
        }
        self.memory.intervals.push(Interval { depth: 0, ..interval });
        self.follow_cones(root);
    }

    fn follow_cones(&mut self, root: Root) {
        let mesh = &*self.layout.mesh;
        while let Some(Interval { polygon, cone, gates, depth }) = self.memory.intervals.pop() {
            self.memory.polygons_searched += 1;
            let gates = self.with_gates_of(root, polygon, gates);
            self.reach_fittings(root, polygon, Some(cone), gates);
            // A corridor may hold no better way by a vertex, and a gate may lie between a vertex and the cone.
            let are_vertices_rivals =
                !self.is_confined && self.layout.fittings(polygon).is_none_or(|fittings| fittings.gates.is_empty());
            for (edge, end) in mesh.sides(polygon) {
                let side = Cone { right: edge.start - root.at, left: end.start - root.at };
                if side.right.perp_dot(side.left) < -GRAZE {
                    continue;
                }
                for (vertex, toward) in [(edge, side.right), (end, side.left)] {
                    if cone.holds(toward) {
                        self.see_vertex(root, vertex, toward, gates);
                    }
                }
                if self.may_enter(edge.neighbor)
                    && let Some(cone) = cone.narrowed(side)
                {
                    let window = Window { side, vertices: are_vertices_rivals.then_some([edge.vertex, end.vertex]) };
                    self.send(root, window, Interval { polygon: edge.neighbor, cone, gates, depth: depth + 1 });
                }
            }
        }
    }

    pub(super) fn gates_in(&self, list: GateList) -> impl Iterator<Item = u32> {
        let entry = |list: GateList| list.map(|number| self.memory.gate_lists[number.get() as usize - 1]);
        std::iter::successors(entry(list), move |&(_, before)| entry(before)).map(|(gate, _)| gate)
    }

    fn may_enter(&self, polygon: u32) -> bool {
        polygon != NONE && (!self.is_confined || self.memory.marks[polygon as usize].corridor == self.memory.search)
    }

    fn send(&mut self, root: Root, window: Window, interval: Interval) {
        let is_in_reach = window.side.right.length_squared() < root.reach_squared
            || distance_squared(window.side) < root.reach_squared;
        if !is_in_reach || self.is_outdone(root, window, interval.cone) {
            return;
        }
        if interval.depth < EAGER_DEPTH {
            self.memory.intervals.push(interval);
        } else if let Some(least) = self.least_through(root, window, interval.cone) {
            self.park(Parked { root, window, interval }, least);
        }
    }

    fn park(&mut self, parked: Parked, least: f64) {
        let node = PARKED | self.memory.parked.insert(parked) as u32;
        self.memory.queue.push(Reverse(Waiting { least: least.to_bits(), node, cost: 0 }));
    }

    /// Xin and Wang's filter: a cone is of no use if the way by one of the window's vertices is shorter even to the
    /// cone's far side.
    fn is_outdone(&self, root: Root, Window { side, vertices }: Window, cone: Cone) -> bool {
        let Some(vertices) = vertices else { return false };
        let lead_of = |vertex: u32, toward: DVec2| {
            let (search, cost) = self.memory.vertex_costs[vertex as usize];
            let lead = f64::from(cost) - root.cost;
            (search == self.memory.search && (lead < 0.0 || lead * lead < toward.length_squared())).then_some(lead)
        };
        let leads = [lead_of(vertices[0], side.right), lead_of(vertices[1], side.left)];
        if leads == [None; 2] {
            return false;
        }
        let ends = cone.ends_on(side);
        leads[0].is_some_and(|lead| lead + side.right.distance(ends.left) < ends.left.length())
            || leads[1].is_some_and(|lead| lead + side.left.distance(ends.right) < ends.right.length())
    }

    /// The least that a way through the window to an ear can cost. None if that helps no ear.
    fn least_through(&self, root: Root, window: Window, cone: Cone) -> Option<f64> {
        let ends = cone.ends_on(window.side);
        let cost = root.cost + distance_squared(ends).sqrt();
        if self.memory.open_targets.len() > CROWD {
            return Some(cost);
        }
        let targets = self.memory.open_targets.iter().map(|&target| &self.memory.targets[target as usize]);
        let wholes = targets.filter_map(|target| {
            let whole = cost + distance_squared_to_segment(ends.right, ends.left, target.at - root.at).sqrt();
            (whole + target.rest < self.memory.best[target.goal].0).then_some(whole)
        });
        wholes.reduce(f64::min)
    }

    fn see_vertex(&mut self, root: Root, vertex: &Edge, toward: DVec2, gates: GateList) {
        if vertex.corner != NONE {
            self.reach_corner(root, vertex.corner, toward, gates);
        }
        if gates.is_none() {
            // Rounded up, so that no cone is outdone by its own vertex.
            let cost = (root.cost + toward.length()) as f32 * (1.0 + 1e-6) + 1e-4;
            let known = &mut self.memory.vertex_costs[vertex.vertex as usize];
            if known.0 != self.memory.search || cost < known.1 {
                *known = (self.memory.search, cost);
            }
        }
    }

    fn with_gates_of(&mut self, root: Root, polygon: u32, before: GateList) -> GateList {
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

    fn reach_corner(&mut self, root: Root, corner: u32, toward: DVec2, gates: GateList) {
        let known = &self.memory.arrivals[corner as usize];
        let to_beat =
            if known.search == self.memory.search { (known.cost - root.cost - GRAZE).max(0.0) } else { f64::INFINITY };
        if toward == DVec2::ZERO || toward.length_squared() > root.reach_squared.min(to_beat * to_beat) {
            return;
        }
        let at = self.layout.mesh.corners[corner as usize].at;
        if let Some(cost) = self.reach_node(root, corner, at, gates)
            && self.hidden_by(corner, root.at).is_some()
        {
            self.enqueue(corner, at, cost);
        }
    }

    /// The stops and the ears in a polygon.
    fn reach_fittings(&mut self, root: Root, polygon: u32, cone: Option<Cone>, gates: GateList) {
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
    fn reach_node(&mut self, root: Root, node: u32, at: DVec2, gates: GateList) -> Option<f64> {
        let crossed = self.gates_in(gates).map(|gate| &self.layout.gates[gate as usize]);
        let crossed = crossed.filter(|gate| gate.crossing(root.at, at).is_some());
        let losses: f32 = crossed.map(|gate| self.doors[gate.portal as usize].loss()).sum();
        let cost = root.cost + root.at.distance(at) + f64::from(losses);
        self.arrive(node, Arrival { cost, from: root.node, gates, ..Arrival::default() }).then_some(cost)
    }
}

/// From the root to the edge between the ends of the two vectors.
fn distance_squared(side: Cone) -> f64 {
    distance_squared_to_segment(side.right, side.left, DVec2::ZERO)
}
