//! A copy of the navigation mesh, in the form that sound needs. It never changes once it is built.

mod build;
pub mod floor;
pub mod plan;
pub mod raster;
mod seams;
mod sight;
mod soup;

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DVec2, Vec3};

use crate::geometry::Bounds;
use plan::{Outline, PlanIndex, flat, nearest_fraction, raised};
use soup::Soup;

/// No polygon, no corner.
pub const NONE: u32 = u32::MAX;
/// Gaps up to this wide are rounding, and are closed.
const CRACK: f32 = 0.01;
const EXACT_CRACK: f32 = 0.0003;
/// Places keep this far inside their polygon, so that no side test is a tie.
const INSET: f64 = 0.002;

/// A navigation mesh as Godot stores it, in its region's own space.
#[derive(Default, PartialEq)]
pub struct Polygons {
    pub vertices: Vec<Vec3>,
    /// The polygons' vertex numbers, one polygon after the other.
    pub indices: Vec<u32>,
    /// How many of `indices` each polygon takes.
    pub sizes: Vec<u32>,
    /// They were computed and not drawn, so they have real details that are finer than a `CRACK`.
    pub are_exact: bool,
}

#[derive(Clone)]
pub struct Region {
    pub polygons: Arc<Polygons>,
    pub transform: Affine3A,
    /// It joins the regions whose borders come this near to its own, if theirs allow as much.
    pub margin: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: Vec3,
    pub to: Vec3,
    /// Only for agents. Sound goes both ways.
    pub is_one_way: bool,
}

/// A point on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub polygon: u32,
    pub point: Vec3,
}

/// Runs from `start` to the start of its polygon's next edge, with the polygon on its left.
#[derive(Clone, Copy)]
pub struct Edge {
    pub start: DVec2,
    pub height: f32,
    /// The polygon on the right, or `NONE` at a wall.
    pub neighbor: u32,
    /// The corner at `start`, or `NONE`.
    pub corner: u32,
    /// The number of the vertex at `start`. Polygons that touch only in that point have different ones.
    pub vertex: u32,
}

/// The start of an edge.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub at: DVec2,
    pub number: u32,
    /// `NONE` unless it is one.
    pub corner: u32,
}

/// A vertex that juts into the open. A shortest way turns nowhere else.
pub struct Corner {
    pub at: DVec2,
    pub height: f32,
    pub polygon: u32,
    /// Along the two walls, away from the corner. The open floor lies counter-clockwise from the first to the second.
    ///
    /// None where the floor goes all round, or further: at the end of a thin wall, or of a switchback stair's newel.
    pub walls: Option<[DVec2; 2]>,
}

#[derive(Default)]
pub struct Mesh {
    polygons: Vec<Range<u32>>,
    edges: Vec<Edge>,
    pub corners: Vec<Corner>,
    pub vertex_count: u32,
    /// By polygon: the number of its piece. A piece is polygons that can be walked between.
    piece_of: Vec<u32>,
    /// By piece, in m².
    piece_areas: Vec<f32>,
    largest_piece_area: f32,
    index: PlanIndex,
    /// Between regions that meet but share no edge.
    pub seam_links: Vec<Link>,
}

impl From<&Edge> for Vertex {
    fn from(edge: &Edge) -> Self {
        Self { at: edge.start, number: edge.vertex, corner: edge.corner }
    }
}

impl Region {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.polygons.vertices.iter().copied().filter(|vertex| vertex.is_finite())).moved(&self.transform)
    }

    /// With only the polygons that touch `bounds`.
    pub fn part_in(&self, bounds: Bounds) -> Self {
        let local = bounds.moved(&self.transform.inverse());
        let mut part = Polygons { are_exact: self.polygons.are_exact, ..Polygons::default() };
        for outline in self.polygons.outlines().filter(|outline| Bounds::of(outline.iter().copied()).touches(local)) {
            part.push(outline);
        }
        Self { polygons: Arc::new(part), ..*self }
    }
}

impl Polygons {
    pub fn push(&mut self, outline: impl IntoIterator<Item = Vec3>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(outline);
        self.indices.extend(first..self.vertices.len() as u32);
        self.sizes.push(self.vertices.len() as u32 - first);
    }

    /// A vertex that does not exist is NaN.
    pub fn outlines(&self) -> impl Iterator<Item = Outline> {
        let vertex = |&index: &u32| *self.vertices.get(index as usize).unwrap_or(&Vec3::NAN);
        let mut indices = self.indices.iter();
        self.sizes.iter().map(move |&size| indices.by_ref().take(size as usize).map(vertex).collect())
    }
}

impl Mesh {
    pub fn new(regions: &[Region]) -> Self {
        let mut soup = Soup::default();
        for (Region { polygons, transform, .. }, region) in regions.iter().zip(0..) {
            for mut outline in polygons.outlines() {
                outline.iter_mut().for_each(|point| *point = transform.transform_point3(*point));
                soup.add(&outline, region);
            }
        }
        soup.mend(if regions.iter().all(|region| region.polygons.are_exact) { EXACT_CRACK } else { CRACK });
        let mut seam_links = Vec::new();
        if regions.len() > 1 && regions.iter().any(|region| region.margin > 0.0) {
            let faces = soup.faces.len();
            seam_links = seams::join_regions(&mut soup, |region| regions[region as usize].margin);
            if soup.faces.len() > faces {
                soup.mend(CRACK);
            }
        }
        Self { seam_links, ..Self::from_soup(&soup) }
    }

    pub fn polygon_count(&self) -> u32 {
        self.polygons.len() as u32
    }

    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    pub fn edges(&self, polygon: u32) -> &[Edge] {
        let range = &self.polygons[polygon as usize];
        &self.edges[range.start as usize..range.end as usize]
    }

    /// Each edge with the next, whose start is its end.
    pub fn sides(&self, polygon: u32) -> impl Iterator<Item = (&Edge, &Edge)> {
        let edges = self.edges(polygon);
        let mut edge = &edges[edges.len() - 1];
        edges.iter().map(move |next| (std::mem::replace(&mut edge, next), next))
    }

    pub fn neighbors(&self, polygon: u32) -> impl Iterator<Item = u32> {
        self.edges(polygon).iter().map(|edge| edge.neighbor).filter(|&neighbor| neighbor != NONE)
    }

    pub fn outline(&self, polygon: u32) -> Outline {
        self.edges(polygon).iter().map(|edge| raised(edge.start, edge.height)).collect()
    }

    pub fn piece(&self, polygon: u32) -> u32 {
        self.piece_of[polygon as usize]
    }

    pub fn piece_count(&self) -> u32 {
        self.piece_areas.len() as u32
    }

    pub fn largest_piece_area(&self) -> f32 {
        self.largest_piece_area
    }

    /// Of the piece that `polygon` is in, in m².
    pub fn piece_area(&self, polygon: u32) -> f32 {
        self.piece_areas[self.piece(polygon) as usize]
    }

    pub fn contains(&self, polygon: u32, at: DVec2) -> bool {
        self.sides(polygon).all(|(edge, end)| (edge.start - at).perp_dot(end.start - at) >= -plan::GRAZE)
    }

    /// Visits, on every storey, the polygons that may come within `margin` of the rectangle that `a` and `b` span.
    pub fn visit_polygons(&self, a: Vec3, b: Vec3, margin: f32, visit: impl FnMut(u32)) {
        self.index.visit(a, b, margin, visit);
    }

    /// Visits the places straight above and below `point`.
    pub fn visit_column(&self, point: Vec3, mut visit: impl FnMut(Place)) {
        self.visit_polygons(point, point, 0.0, |polygon| {
            if self.contains(polygon, flat(point)) {
                visit(self.nearest_in(polygon, flat(point)));
            }
        });
    }

    /// Visits the nearest place of each polygon within `radius` on the plan, with that distance.
    pub fn visit_near(&self, point: Vec3, radius: f32, mut visit: impl FnMut(Place, f32)) {
        self.visit_polygons(point, point, radius, |polygon| {
            let place = self.nearest_in(polygon, flat(point));
            let distance = flat(place.point).distance(flat(point)) as f32;
            if distance <= radius {
                visit(place, distance);
            }
        });
    }

    pub fn nearest(&self, point: Vec3, radius: f32) -> Option<Place> {
        let mut nearest = (None, radius);
        self.visit_near(point, radius, |place, _| {
            if place.point.distance(point) < nearest.1 {
                nearest = (Some(place), place.point.distance(point));
            }
        });
        nearest.0
    }

    /// The place in `polygon` that is nearest to `at` on the plan.
    pub fn nearest_in(&self, polygon: u32, at: DVec2) -> Place {
        let is_well_inside = self.sides(polygon).all(|(edge, end)| {
            let depth = (edge.start - at).perp_dot(end.start - at);
            depth > 0.0 && depth * depth > edge.start.distance_squared(end.start) * 1e-8
        });
        let at = if is_well_inside { at } else { self.just_inside_rim(polygon, at) };
        Place { polygon, point: raised(at, self.height_at(polygon, at)) }
    }

    fn just_inside_rim(&self, polygon: u32, at: DVec2) -> DVec2 {
        let on_edges = self.sides(polygon).map(|(a, b)| a.start.lerp(b.start, nearest_fraction(a.start, b.start, at)));
        let rim = on_edges.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at))).unwrap_or(at);
        let edges = self.edges(polygon);
        rim.move_towards(edges.iter().map(|edge| edge.start).sum::<DVec2>() / edges.len() as f64, INSET)
    }

    fn height_at(&self, polygon: u32, at: DVec2) -> f32 {
        let edges = self.edges(polygon);
        let apex = &edges[0];
        let mut height = apex.height;
        for pair in edges[1..].windows(2) {
            let (a, b, to) = (pair[0].start - apex.start, pair[1].start - apex.start, at - apex.start);
            let area = a.perp_dot(b);
            if area > plan::GRAZE {
                let weights =
                    [to.perp_dot(b) / area, a.perp_dot(to) / area].map(|weight| weight.clamp(0.0, 1.0) as f32);
                height = apex.height
                    + weights[0] * (pair[0].height - apex.height)
                    + weights[1] * (pair[1].height - apex.height);
                if to.perp_dot(b) >= 0.0 {
                    break;
                }
            }
        }
        height
    }

    pub fn bytes(&self) -> usize {
        fn held<T>(items: &Vec<T>) -> usize {
            items.capacity() * size_of::<T>()
        }
        let by_polygon = held(&self.polygons) + held(&self.piece_of);
        by_polygon + held(&self.edges) + held(&self.corners) + self.index.bytes()
    }
}
