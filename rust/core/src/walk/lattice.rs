//! The floor that agents can walk on, as a net of points.

mod quietest;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{I64Vec2, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::layout::{JumpKind, Layout};
use crate::mesh::floor::Floor;
use crate::mesh::plan::flat;
use crate::mesh::{Mesh, NONE, Place};

/// About so many cells cover the floor between the ends: a metre wide in a house.
const CELLS: usize = 400;
/// No level is wider than this.
const MAX_RADIUS: f32 = 1e5;

pub struct Lattice {
    mesh: Arc<Mesh>,
    /// Its points are followed by the two ends of the way, and by those of the links.
    floor: Floor,
    /// By point: the pieces that it belongs to. All points of a piece see each other.
    pieces_at: Vec<SmallVec<[u32; 4]>>,
    /// By polygon and cell of the grid.
    piece_in: FxHashMap<(u32, I64Vec2), u32>,
    /// From one point to others, by the links that agents can take.
    links: FxHashMap<u32, SmallVec<[u32; 1]>>,
    ends: [u32; 2],
}

impl Lattice {
    /// Wide enough for a way from one place to the other, and for detours of `margin`. None if there is no way.
    pub(crate) fn between(layout: &Layout, ends: [Place; 2], margin: f32) -> Option<Self> {
        if layout.component(ends[0].polygon) != layout.component(ends[1].polygon) {
            return None;
        }
        let mut radius = (ends[0].point.distance(ends[1].point) / 2.0 + margin).min(MAX_RADIUS);
        loop {
            let lattice = Self::new(layout, ends, radius)?;
            if lattice.cheapest_way(false, Vec3::distance).is_some() {
                return Some(lattice);
            }
            if radius >= MAX_RADIUS {
                return None;
            }
            radius *= 4.0;
        }
    }

    pub fn points(&self) -> &[Vec3] {
        &self.floor.points
    }

    /// How far apart the points are at most.
    pub fn spacing(&self) -> f32 {
        self.floor.cell as f32
    }

    /// From the first end to the last, whichever the search starts from. `cost_of_hop` gets two points of the floor.
    pub(super) fn cheapest_way(
        &self,
        is_backward: bool,
        mut cost_of_hop: impl FnMut(Vec3, Vec3) -> f32,
    ) -> Option<Vec<Place>> {
        let ends = if is_backward { [self.ends[1], self.ends[0]] } else { self.ends };
        let mut way =
            self.search(ends, |from, to| cost_of_hop(self.points()[from as usize], self.points()[to as usize]))?;
        if is_backward {
            way.reverse();
        }
        Some(way.into_iter().map(|point| self.place_of(point)).collect())
    }

    pub(super) fn new(layout: &Layout, ends: [Place; 2], radius: f32) -> Option<Self> {
        let floor = Floor::around(&layout.mesh, ends[0].point.midpoint(ends[1].point), radius, CELLS);
        let (piece_in, links) = Default::default();
        let pieces_at = vec![SmallVec::new(); floor.points.len()];
        let mut lattice = Self { mesh: layout.mesh.clone(), floor, pieces_at, piece_in, links, ends: [NONE; 2] };
        for (piece, number) in lattice.floor.pieces.iter().zip(0..) {
            piece.corners.iter().for_each(|&corner| lattice.pieces_at[corner as usize].push(number));
            let sum: Vec3 = piece.corners.iter().map(|&corner| lattice.floor.points[corner as usize]).sum();
            let cell = lattice.cell_of(sum / piece.corners.len() as f32);
            lattice.piece_in.insert((piece.polygon, cell), number);
        }
        lattice.ends = [lattice.add_point(ends[0])?, lattice.add_point(ends[1])?];
        for (ends, _) in layout.jumps().filter(|(_, jump)| matches!(jump.kind, JumpKind::Link | JumpKind::Seam)) {
            if let [Some(from), Some(to)] = ends.map(|end| lattice.add_point(end)) {
                lattice.links.entry(from).or_default().push(to);
            }
        }
        Some(lattice)
    }

    /// None off the lattice.
    fn add_point(&mut self, place: Place) -> Option<u32> {
        let (piece, number) = (self.piece_at(place)?, self.floor.points.len() as u32);
        self.floor.points.push(place.point);
        self.floor.pieces[piece as usize].corners.push(number);
        self.pieces_at.push(SmallVec::from_elem(piece, 1));
        Some(number)
    }

    /// A place on a line of the grid may belong to the cell on either side.
    fn piece_at(&self, place: Place) -> Option<u32> {
        let nudges = [(0.0, 0.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)];
        nudges.into_iter().find_map(|(x, z)| {
            self.piece_in.get(&(place.polygon, self.cell_of(place.point + Vec3::new(x, 0.0, z) * 0.01))).copied()
        })
    }

    fn place_of(&self, point: u32) -> Place {
        let polygon = self.floor.pieces[self.pieces_at[point as usize][0] as usize].polygon;
        Place { polygon, point: self.floor.points[point as usize] }
    }

    fn cell_of(&self, point: Vec3) -> I64Vec2 {
        (flat(point) / self.floor.cell).floor().as_i64vec2()
    }

    /// Dijkstra's search. Returns the points of the cheapest way.
    fn search(&self, [start, goal]: [u32; 2], mut cost_of_hop: impl FnMut(u32, u32) -> f32) -> Option<Vec<u32>> {
        let mut best = vec![(f64::INFINITY, NONE); self.points().len()];
        // Positive doubles sort as their bits do.
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        best[start as usize].0 = 0.0;
        while let Some(Reverse((bits, point))) = queue.pop() {
            if point == goal {
                let back = |&point: &u32| Some(best[point as usize].1).filter(|&before| before != NONE);
                let mut way: Vec<u32> = std::iter::successors(Some(point), back).collect();
                way.reverse();
                return Some(way);
            }
            let (at, cost) = (point as usize, f64::from_bits(bits));
            if cost > best[at].0 {
                continue;
            }
            let in_sight = self.pieces_at[at].iter().flat_map(|&piece| &self.floor.pieces[piece as usize].corners);
            for &next in in_sight.chain(self.links.get(&point).into_iter().flatten()) {
                if cost < best[next as usize].0
                    && let whole = cost + f64::from(cost_of_hop(point, next))
                    && whole < best[next as usize].0
                {
                    best[next as usize] = (whole, point);
                    queue.push(Reverse((whole.to_bits(), next)));
                }
            }
        }
        None
    }
}
