//! Tells whether the walls of a 2D level are colliders, or only gaps in its navigation mesh.

use crate::geometry::Colliders;
use crate::mesh::plan::raised;
use crate::mesh::{Mesh, NONE};

/// The edges of about so many polygons stand for the whole rim.
const SAMPLED_POLYGONS: usize = 256;
/// A collider within so many metres of an edge is its wall.
const GAP: f32 = 1.0;

/// Whether most of the mesh's rim has a collider beside it.
pub fn has_colliders(mesh: &Mesh, colliders: &Colliders) -> bool {
    let polygons = (0..mesh.polygon_count()).step_by(mesh.polygon_count() as usize / SAMPLED_POLYGONS + 1);
    let rim = polygons.flat_map(|polygon| mesh.sides(polygon)).filter(|(edge, _)| edge.neighbor == NONE);
    let votes = rim.map(|(edge, end)| {
        let length = edge.start.distance(end.start);
        if colliders.are_near(raised(edge.start.midpoint(end.start), 0.0), GAP) { length } else { -length }
    });
    votes.sum::<f64>() > 0.0
}
