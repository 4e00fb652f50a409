//! The mesh round a point, cut into small pieces: something to colour in, or to weigh piece by piece.

use glam::{DVec2, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Mesh;
use super::plan::{Outline, bounds, clip, flat, signed_area};

/// No cell is smaller than this, in metres.
const FINEST: f64 = 0.25;

#[derive(Default)]
pub struct Floor {
    /// On the mesh, and a hair inside its rim. Those that are near in the list are mostly near in the level.
    pub points: Vec<Vec3>,
    /// Three to a triangle.
    pub indices: Vec<u32>,
    pub pieces: Vec<Piece>,
    /// The width of the grid's cells.
    pub cell: f64,
}

/// The part of one polygon that lies in one cell of the grid.
pub struct Piece {
    pub polygon: u32,
    /// Numbers in `points`.
    pub corners: SmallVec<[u32; 6]>,
}

impl Floor {
    /// At least what lies within `radius` of `center`, cut along a grid of about `cells` cells.
    pub fn around(mesh: &Mesh, center: Vec3, radius: f32, cells: usize) -> Self {
        let (low, high) = (flat(center) - f64::from(radius), flat(center) + f64::from(radius));
        let mut outlines = Vec::new();
        mesh.visit_polygons(center, center, radius, |polygon| {
            let outline = between(&between(&mesh.outline(polygon), 0, low.x, high.x), 1, low.y, high.y);
            let (least, most) = bounds(outline.iter().copied());
            if outline.len() >= 3 && center.max(least).min(most).distance(center) <= radius {
                outlines.push((polygon, outline));
            }
        });
        let area: f64 = outlines.iter().map(|(_, outline)| signed_area(outline).abs()).sum();
        // A long, thin floor has little area and still crosses many cells.
        let (least, most) = bounds(outlines.iter().flat_map(|(_, outline)| outline.iter().copied()));
        let span = (flat(most) - flat(least)).max_element();
        // A power of two keeps the grid still while the centre moves.
        let cell = (area / cells as f64).sqrt().max(span / cells as f64).max(FINEST).log2().round().exp2();

        let (mut floor, mut numbers) = (Self { cell, ..Self::default() }, FxHashMap::default());
        for (polygon, outline) in outlines {
            for piece in strips(&outline, 0, cell).flat_map(|strip| strips(&strip, 1, cell).collect::<Vec<_>>()) {
                let mut number = |&point: &Vec3| {
                    *numbers.entry((point.as_dvec3() * 100.0).round().as_i64vec3()).or_insert_with(|| {
                        floor.points.push(mesh.nearest_in(polygon, flat(point)).point);
                        floor.points.len() as u32 - 1
                    })
                };
                let corners: SmallVec<_> = piece.iter().map(&mut number).collect();
                floor.indices.extend(corners[1..].windows(2).flat_map(|pair| [corners[0], pair[0], pair[1]]));
                floor.pieces.push(Piece { polygon, corners });
            }
        }
        floor
    }
}

fn between(outline: &[Vec3], axis: usize, low: f64, high: f64) -> Outline {
    clip(&clip(outline, |at: DVec2| at[axis] - low), |at| high - at[axis])
}

fn strips(outline: &[Vec3], axis: usize, cell: f64) -> impl Iterator<Item = Outline> {
    let (least, most) = bounds(outline.iter().copied());
    let lines = (flat(least)[axis] / cell).floor() as i64..(flat(most)[axis] / cell).ceil() as i64;
    let strip = move |line: i64| between(outline, axis, line as f64 * cell, (line + 1) as f64 * cell);
    lines.map(strip).filter(|strip| strip.len() >= 3)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::mesh::{Polygons, Region};

    fn square(side: f32) -> Mesh {
        let vertices = [(0.0, 0.0), (side, 0.0), (side, side), (0.0, side)].map(|(x, z)| Vec3::new(x, 0.0, z)).into();
        let polygons = Arc::new(Polygons { vertices, indices: vec![0, 1, 2, 3], sizes: vec![4], are_exact: false });
        Mesh::new(&[Region { polygons, transform: glam::Affine3A::IDENTITY, margin: 0.1 }])
    }

    fn area(floor: &Floor) -> f64 {
        let triangle = |corners: &[u32]| [0, 1, 2].map(|corner| floor.points[corners[corner] as usize]);
        floor.indices.chunks(3).map(|corners| signed_area(&triangle(corners)).abs()).sum()
    }

    #[test]
    fn the_triangles_cover_the_floor_in_reach_once() {
        let floor = Floor::around(&square(10.0), Vec3::new(1.0, 0.0, 1.0), 4.0, 100);
        assert!((area(&floor) - 25.0).abs() < 0.2, "{}", area(&floor));
        assert!(Floor::around(&square(10.0), Vec3::new(1.0, 9.0, 1.0), 4.0, 100).points.is_empty());
    }

    #[test]
    fn a_huge_reach_makes_larger_cells_and_not_more() {
        let floor = Floor::around(&square(5000.0), Vec3::ZERO, 1e27, 1000);
        assert!((400..2500).contains(&floor.points.len()), "{}", floor.points.len());
    }
}
