//! Tells whether the walls of a 2D level are colliders, or only gaps in its navigation mesh.

use std::sync::{Arc, Weak};

use glam::{DVec2, Vec3};

use super::plan::raised;
use super::{Mesh, NONE};
use crate::geometry::{Bounds, Colliders};

/// The edges of about so many polygons stand for the whole rim.
const SAMPLED_POLYGONS: usize = 256;
/// A collider this near to an edge is its wall.
const GAP: f32 = 1.0;

#[derive(Default)]
pub struct Rim {
    /// The one that the samples are from.
    mesh: Weak<Mesh>,
    samples: Vec<Sample>,
    /// None while a sample has yet to be looked up.
    has_colliders: Option<bool>,
}

/// An edge with no polygon beyond it.
struct Sample {
    middle: Vec3,
    length: f64,
    /// None until it is looked up, and after a change near it.
    has_collider: Option<bool>,
}

impl Rim {
    /// Whether most of the mesh's rim has a collider beside it.
    pub fn has_colliders(&mut self, mesh: &Arc<Mesh>, colliders: &Colliders) -> bool {
        if self.mesh.as_ptr() != Arc::as_ptr(mesh) {
            *self = Self { mesh: Arc::downgrade(mesh), samples: samples_of(mesh), has_colliders: None };
        }
        let vote = |sample: &mut Sample| {
            let has_collider = *sample.has_collider.get_or_insert_with(|| colliders.are_near(sample.middle, GAP));
            if has_collider { sample.length } else { -sample.length }
        };
        *self.has_colliders.get_or_insert_with(|| self.samples.iter_mut().map(vote).sum::<f64>() > 0.0)
    }

    /// A collider has come or gone within `bounds`.
    pub fn spoil(&mut self, bounds: Bounds) {
        // The colliders' tree is a little generous.
        let near = bounds.grown(2.0 * GAP);
        for sample in self.samples.iter_mut().filter(|sample| near.contains(sample.middle)) {
            (sample.has_collider, self.has_colliders) = (None, None);
        }
    }
}

fn samples_of(mesh: &Mesh) -> Vec<Sample> {
    let polygons = (0..mesh.polygon_count()).step_by(mesh.polygon_count() as usize / SAMPLED_POLYGONS + 1);
    let walls = polygons.flat_map(|polygon| mesh.sides(polygon)).filter(|(edge, _)| edge.neighbor == NONE);
    let sample = |[from, to]: [DVec2; 2]| Sample {
        middle: raised(from.midpoint(to), 0.0),
        length: from.distance(to),
        has_collider: None,
    };
    walls.map(|(edge, end)| sample([edge.start, end.start])).collect()
}
