//! Turns mended polygons into a mesh: who borders whom, where the corners are, and what hangs together.

use rustc_hash::FxHashMap;

use super::plan::{GRAZE, PlanIndex, flat, ring, signed_area};
use super::soup::Soup;
use super::{Corner, Edge, Mesh, NONE};

impl Mesh {
    pub(super) fn from_soup(soup: &Soup) -> Self {
        let mut mesh = Self {
            index: PlanIndex::new(soup.faces.iter().map(|face| soup.outline(face))),
            edges: Vec::with_capacity(soup.faces.iter().map(|face| face.vertices.len()).sum()),
            ..Self::default()
        };
        let twins = mesh.add_edges(soup);
        mesh.find_corners(&twins);
        mesh.number_vertices(&twins);
        mesh.find_pieces();
        mesh
    }

    /// Returns, for each edge, the same edge in the neighbour.
    fn add_edges(&mut self, soup: &Soup) -> Vec<u32> {
        let mut unpaired = FxHashMap::default();
        let mut twins = Vec::new();
        for (face, polygon) in soup.faces.iter().zip(0..) {
            let first = self.edges.len() as u32;
            for (from, to) in ring(&face.vertices) {
                let edge = self.edges.len() as u32;
                let (twin, neighbor) = unpaired.remove(&(to, from)).unwrap_or((NONE, NONE));
                if twin == NONE {
                    unpaired.insert((from, to), (edge, polygon));
                } else {
                    self.edges[twin as usize].neighbor = polygon;
                    twins[twin as usize] = edge;
                }
                let point = soup.point(from);
                self.edges.push(Edge { start: flat(point), height: point.y, neighbor, corner: NONE, vertex: NONE });
                twins.push(twin);
            }
            self.polygons.push(first..self.edges.len() as u32);
        }
        twins
    }

    fn find_corners(&mut self, twins: &[u32]) {
        let mut fan = Vec::new();
        for polygon in 0..self.polygon_count() {
            let range = self.polygons[polygon as usize].clone();
            for wall in range.clone().filter(|&edge| twins[edge as usize] == NONE) {
                // Turn about the wall's start, through the open, until the other wall that meets there.
                let (mut edge, mut owner, mut angle) = (wall, polygon, 0.0);
                let other_wall = loop {
                    fan.push(edge);
                    let range = &self.polygons[owner as usize];
                    let before = if edge == range.start { range.end - 1 } else { edge - 1 } as usize;
                    let after = if edge + 1 == range.end { range.start } else { edge + 1 } as usize;
                    let [on, back] =
                        [after, before].map(|other| self.edges[other].start - self.edges[edge as usize].start);
                    angle += on.angle_to(back).abs();
                    if twins[before] == NONE {
                        break before;
                    }
                    (edge, owner) = (twins[before], self.edges[before].neighbor);
                };
                let Edge { start: at, height, .. } = self.edges[wall as usize];
                let after = if wall + 1 == range.end { range.start } else { wall + 1 };
                let walls = [self.edges[after as usize].start - at, self.edges[other_wall].start - at];
                // On the plan alone, a little more than a whole turn looks like a sharp nook.
                let goes_all_round = angle > std::f64::consts::TAU - 0.1;
                if goes_all_round || walls[0].perp_dot(walls[1]) < -GRAZE {
                    for &edge in &fan {
                        self.edges[edge as usize].corner = self.corners.len() as u32;
                    }
                    self.corners.push(Corner { at, height, polygon, walls: (!goes_all_round).then_some(walls) });
                }
                fan.clear();
            }
        }
    }

    fn number_vertices(&mut self, twins: &[u32]) {
        let mut open = Vec::new();
        for polygon in 0..self.polygon_count() {
            for first in self.polygons[polygon as usize].clone() {
                if self.edges[first as usize].vertex != NONE {
                    continue;
                }
                // Round the vertex in both directions, across each edge that meets there.
                open.push((polygon, first));
                while let Some((owner, edge)) = open.pop() {
                    if std::mem::replace(&mut self.edges[edge as usize].vertex, self.vertex_count) != NONE {
                        continue;
                    }
                    let range = &self.polygons[owner as usize];
                    let before = if edge == range.start { range.end - 1 } else { edge - 1 } as usize;
                    if twins[before] != NONE {
                        open.push((self.edges[before].neighbor, twins[before]));
                    }
                    let (neighbor, twin) = (self.edges[edge as usize].neighbor, twins[edge as usize]);
                    if twin != NONE {
                        let range = &self.polygons[neighbor as usize];
                        open.push((neighbor, if twin + 1 == range.end { range.start } else { twin + 1 }));
                    }
                }
                self.vertex_count += 1;
            }
        }
    }

    fn find_pieces(&mut self) {
        let mut pieces = vec![NONE; self.polygons.len()];
        let mut open = Vec::new();
        for seed in 0..self.polygon_count() {
            if pieces[seed as usize] != NONE {
                continue;
            }
            let piece = self.piece_areas.len() as u32;
            let mut area = 0.0;
            pieces[seed as usize] = piece;
            open.push(seed);
            while let Some(polygon) = open.pop() {
                area += signed_area(&self.outline(polygon));
                for neighbor in self.neighbors(polygon) {
                    if std::mem::replace(&mut pieces[neighbor as usize], piece) == NONE {
                        open.push(neighbor);
                    }
                }
            }
            self.piece_areas.push(area as f32);
            self.largest_piece_area = self.largest_piece_area.max(area as f32);
        }
        self.piece_of = pieces;
    }
}
