//! Finds all that is in plain sight of one node of a search, by narrowing a cone from polygon to polygon.

use std::num::NonZeroU32;

use glam::DVec2;
use smallvec::SmallVec;

use super::{Arrival, Search};
use crate::mesh::plan::{GRAZE, distance_squared_to_segment, flat};
use crate::mesh::{NONE, Place};

/// A root this near to an edge sees into the polygons on both sides of it.
const TOUCH: f64 = 0.003;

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
                        self.send(root, side, Interval { polygon: edge.neighbor, cone, gates });
                    }
                } else if !touched.contains(&edge.neighbor) && distance_squared(side) < TOUCH * TOUCH {
                    touched.push(edge.neighbor);
                }
            }
        }

        while let Some(Interval { polygon, cone, gates }) = self.memory.intervals.pop() {
            self.memory.polygons_searched += 1;
            let gates = self.with_gates_of(root, polygon, gates);
            self.reach_fittings(root, polygon, Some(cone), gates);
            for (edge, end) in mesh.sides(polygon) {
                let side = Cone { right: edge.start - root.at, left: end.start - root.at };
                if side.right.perp_dot(side.left) < -GRAZE {
                    continue;
                }
                for (corner, toward) in [(edge.corner, side.right), (end.corner, side.left)] {
                    if corner != NONE && cone.holds(toward) {
                        self.reach_corner(root, corner, toward, gates);
                    }
                }
                if self.may_enter(edge.neighbor)
                    && let Some(cone) = cone.narrowed(side)
                {
                    self.send(root, side, Interval { polygon: edge.neighbor, cone, gates });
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

    fn send(&mut self, root: Root, side: Cone, interval: Interval) {
        if side.right.length_squared() < root.reach_squared || distance_squared(side) < root.reach_squared {
            self.memory.intervals.push(interval);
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
