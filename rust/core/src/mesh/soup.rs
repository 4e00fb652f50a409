//! Loose polygons, and the mending that makes neighbours share their vertices.

use glam::{DVec2, DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::plan::{FARTHEST, GRAZE, Outline, PlanIndex, flat, nearest_fraction, ring, signed_area};

/// Borders that meet on the plan are one floor when their heights differ by less than a step.
const STEP_HEIGHT: f32 = 0.35;
/// Smaller polygons (m²) have no inside to search.
const MIN_AREA: f64 = 1e-7;
/// A direction on the plan that no grid of vertices follows.
const ASKEW: DVec2 = DVec2::new(0.850_651, 0.525_731);

/// Each as the vertices that it runs from and to.
type Edges = FxHashSet<(u32, u32)>;

/// Convex polygons, counter-clockwise on the plan.
#[derive(Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub faces: Vec<Face>,
    vertex_at: FxHashMap<[u32; 3], u32>,
}

pub struct Face {
    pub vertices: SmallVec<[u32; 4]>,
    pub region: u32,
}

/// An edge with a polygon on its left and none on its right.
#[derive(Clone, Copy)]
pub struct Border {
    pub face: u32,
    pub from: u32,
    pub to: u32,
}

impl Soup {
    /// Takes either winding. Leaves out a polygon that is upright, has no area or is not within `FARTHEST`.
    pub fn add(&mut self, outline: &[Vec3], region: u32) {
        let area = signed_area(outline);
        if !outline.iter().all(|point| point.abs().cmple(Vec3::splat(FARTHEST)).all()) || area.abs() < MIN_AREA {
            return;
        }
        let mut vertices: SmallVec<_> = outline.iter().map(|&point| self.vertex(point)).collect();
        if area < 0.0 {
            vertices.reverse();
        }
        self.faces.push(Face { vertices, region });
    }

    /// Closes cracks up to `tolerance` wide, and splits an edge where another polygon's vertex lies on it.
    pub fn mend(&mut self, tolerance: f32) {
        self.drop_useless_faces();
        let mut edges = self.edges();
        let mut borders = self.borders_among(&edges);
        let mut loose = loose_vertices(&borders);
        if self.weld(&loose, tolerance) {
            self.drop_useless_faces();
            edges = self.edges();
            borders = self.borders_among(&edges);
            loose = loose_vertices(&borders);
        }
        self.split_at_junctions(&edges, &borders, &loose, tolerance);
        self.make_convex();
    }

    pub fn borders(&self) -> Vec<Border> {
        self.borders_among(&self.edges())
    }

    fn edges(&self) -> Edges {
        let mut edges = Edges::default();
        edges.reserve(self.faces.iter().map(|face| face.vertices.len()).sum());
        edges.extend(self.faces.iter().flat_map(|face| ring(&face.vertices)));
        edges
    }

    fn borders_among(&self, edges: &Edges) -> Vec<Border> {
        let faces = self.faces.iter().zip(0..);
        let all =
            faces.flat_map(|(owner, face)| ring(&owner.vertices).map(move |(from, to)| Border { face, from, to }));
        all.filter(|border| !edges.contains(&(border.to, border.from))).collect()
    }

    pub fn point(&self, vertex: u32) -> Vec3 {
        self.vertices[vertex as usize]
    }

    pub fn outline(&self, face: &Face) -> Outline {
        face.vertices.iter().map(|&vertex| self.point(vertex)).collect()
    }

    fn vertex(&mut self, point: Vec3) -> u32 {
        // Adding zero turns -0 into 0.
        *self.vertex_at.entry((point + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
            self.vertices.push(point);
            self.vertices.len() as u32 - 1
        })
    }

    /// Those that have collapsed, and second copies.
    fn drop_useless_faces(&mut self) {
        let mut seen = FxHashSet::default();
        seen.reserve(self.faces.len());
        let mut faces = std::mem::take(&mut self.faces);
        faces.retain_mut(|face| {
            face.vertices.dedup();
            if face.vertices.first() == face.vertices.last() {
                face.vertices.pop();
            }
            let mut sorted = face.vertices.clone();
            sorted.sort_unstable();
            signed_area(&self.outline(face)) >= MIN_AREA && seen.insert(sorted)
        });
        self.faces = faces;
    }

    /// Returns whether it has joined any two vertices.
    fn weld(&mut self, loose: &[u32], tolerance: f32) -> bool {
        // Two that are near each other are also near in this order. It runs askew, since walls mostly follow the axes.
        let along = |vertex: u32| flat(self.point(vertex)).dot(ASKEW);
        let mut sorted: Vec<(f64, u32)> = loose.iter().map(|&vertex| (along(vertex), vertex)).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut close = Vec::new();
        for (at, &(place, vertex)) in sorted.iter().enumerate() {
            for &(_, other) in sorted[at + 1..].iter().take_while(|next| next.0 - place <= 2.0 * f64::from(tolerance)) {
                let gap = (self.point(other) - self.point(vertex)).abs();
                if gap.x.max(gap.z) <= tolerance && gap.y < STEP_HEIGHT {
                    close.push((vertex.min(other), vertex.max(other)));
                }
            }
        }
        if close.is_empty() {
            return false;
        }
        close.sort_unstable();
        let mut welded: Vec<u32> = (0..self.vertices.len() as u32).collect();
        for (first, second) in close {
            if welded[first as usize] == first {
                welded[second as usize] = first;
            }
        }
        for vertex in self.faces.iter_mut().flat_map(|face| &mut face.vertices) {
            *vertex = welded[*vertex as usize];
        }
        true
    }

    fn split_at_junctions(&mut self, edges: &Edges, borders: &[Border], loose: &[u32], tolerance: f32) {
        let index = PlanIndex::new(loose.iter().map(|&vertex| [self.point(vertex)]));
        let mut junctions = Vec::new();
        for border in borders {
            let (a, b) = (self.point(border.from), self.point(border.to));
            let face = &mut self.faces[border.face as usize].vertices;
            index.visit(a, b, tolerance, |vertex| {
                let vertex = loose[vertex as usize];
                if face.contains(&vertex) {
                    return;
                }
                let point = self.vertices[vertex as usize];
                let fraction = nearest_fraction(flat(a), flat(b), flat(point));
                let is_on_edge = flat(a).lerp(flat(b), fraction).distance(flat(point)) <= tolerance.into()
                    && (a.lerp(b, fraction as f32).y - point.y).abs() < STEP_HEIGHT;
                if is_on_edge && 0.0 < fraction && fraction < 1.0 {
                    junctions.push((fraction, vertex));
                }
            });
            junctions.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            // Behind a sliver of a polygon lie vertices on this edge's own side, which are no junctions.
            let stops = || junctions.iter().map(|&(_, vertex)| vertex);
            if [border.from]
                .into_iter()
                .chain(stops())
                .zip(stops().chain([border.to]))
                .any(|edge| edges.contains(&edge))
            {
                junctions.clear();
            }
            let after = face.iter().position(|&vertex| vertex == border.from).map_or(0, |at| at + 1);
            face.insert_many(after, junctions.drain(..).map(|(_, vertex)| vertex));
        }
    }

    /// Mending dents polygons a little; a dented one becomes a fan round its middle.
    fn make_convex(&mut self) {
        for face in std::mem::take(&mut self.faces) {
            let outline = self.outline(&face);
            if is_convex(&outline) {
                self.faces.push(face);
                continue;
            }
            let sum: DVec3 = outline.iter().map(|point| point.as_dvec3()).sum();
            let middle = (sum / outline.len() as f64).as_vec3();
            for (a, b) in ring(&outline).filter(|&(a, b)| signed_area(&[a, b, middle]) > 0.0) {
                self.add(&[a, b, middle], face.region);
            }
        }
    }
}

/// Those that lie on a border, in order.
fn loose_vertices(borders: &[Border]) -> Vec<u32> {
    let mut loose: Vec<u32> = borders.iter().map(|border| border.from).collect();
    loose.sort_unstable();
    loose.dedup();
    loose
}

/// Turning left at every vertex is not enough: a star does too.
fn is_convex(outline: &[Vec3]) -> bool {
    let sides: SmallVec<[_; 6]> = ring(outline).map(|(a, b)| flat(b) - flat(a)).collect();
    let turns_left = |(side, next): (DVec2, DVec2)| {
        side.perp_dot(next) > GRAZE || side.perp_dot(next) >= -GRAZE && side.dot(next) > 0.0
    };
    let is_upward = |side: DVec2| (side.y, side.x) > (0.0, 0.0);
    ring(&sides).all(turns_left) && ring(&sides).filter(|&(side, next)| is_upward(side) != is_upward(next)).count() == 2
}
