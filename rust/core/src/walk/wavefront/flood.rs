//! A search with no ears, which notes what each of its nodes sees. That gives the exact cost of any point afterwards.

use std::sync::Arc;

use glam::DVec2;

use super::Wavefront;
use super::expand::{GateList, Sight};
use crate::geometry::{Bounds, Door};
use crate::mesh::plan::raised;
use crate::mesh::raster::Raster;
use crate::walk::anchors::Anchors;
use crate::walk::layout::Layout;

/// What is known of one point.
#[derive(Clone, Copy)]
pub struct Sample {
    pub distance: f32,
    pub polygon: Option<u32>,
}

/// For a mesh of one storey.
pub struct Flood {
    layout: Arc<Layout>,
    /// In the order of their polygons.
    sights: Vec<Sight>,
    gate_lists: Vec<(u32, GateList)>,
}

impl Wavefront {
    /// For a sound that has come `spent` metres already. Of the points that cost more than `limit`, the flood may give any cost above that.
    pub fn flood(&mut self, layout: Arc<Layout>, doors: &[Door], sound: &Anchors, spent: f32, limit: f32) -> Flood {
        self.sights = Some(Vec::new());
        let mut search = self.begin(&layout, doors, sound, &[]);
        search.horizon = (limit - spent).into();
        search.run(u64::MAX);
        let mut sights = self.sights.take().unwrap_or_default();
        sights.iter_mut().for_each(|sight| sight.cost += f64::from(spent));
        sights.sort_unstable_by_key(|sight| sight.polygon);
        Flood { layout, sights, gate_lists: self.gate_lists.clone() }
    }
}

impl Flood {
    /// None for a point that is not on the mesh.
    pub fn cost_at(&self, at: DVec2, doors: &[Door]) -> Option<f32> {
        let mut cost = None;
        self.layout.mesh.visit_polygons(raised(at, 0.0), raised(at, 0.0), 0.0, |polygon| {
            if self.layout.mesh.contains(polygon, at) {
                let from = &self.sights[self.sights.partition_point(|sight| sight.polygon < polygon)..];
                let own = from.iter().take_while(|sight| sight.polygon == polygon);
                cost = Some(self.least_cost(own, at, doors).min(cost.unwrap_or(f32::INFINITY)));
            }
        });
        cost
    }

    /// Of those that it has got to.
    pub fn bounds_of_polygons(&self) -> impl Iterator<Item = Bounds> {
        let polygons = self.sights.chunk_by(|a, b| a.polygon == b.polygon).map(|sights| sights[0].polygon);
        polygons.map(|polygon| Bounds::of(self.layout.mesh.outline(polygon)))
    }

    /// Gives each of `samples` the cost and the polygon of the raster's point with the same number, if that is lower.
    pub fn lower(&self, samples: &mut [Sample], raster: &Raster, doors: &[Door]) {
        for sights in self.sights.chunk_by(|a, b| a.polygon == b.polygon) {
            raster.visit_on(&self.layout.mesh, sights[0].polygon, |number, at| {
                let distance = self.least_cost(sights.iter(), at, doors);
                if distance < samples[number].distance {
                    samples[number] = Sample { distance, polygon: Some(sights[0].polygon) };
                }
            });
        }
    }

    fn least_cost<'a>(&self, sights: impl Iterator<Item = &'a Sight>, at: DVec2, doors: &[Door]) -> f32 {
        let entry = |list: GateList| list.map(|number| self.gate_lists[number.get() as usize - 1]);
        let mut least = f64::INFINITY;
        for sight in sights.filter(|it| at == it.root || it.cone.is_none_or(|cone| cone.holds(at - it.root))) {
            let free = sight.cost + sight.root.distance(at);
            if free < least {
                let numbers = std::iter::successors(entry(sight.gates), |&(_, before)| entry(before));
                let gates = numbers.map(|(gate, _)| &self.layout.gates[gate as usize]);
                let crossed = gates.filter(|gate| gate.crossing(sight.root, at).is_some());
                least =
                    least.min(free + f64::from(crossed.map(|gate| doors[gate.portal as usize].loss()).sum::<f32>()));
            }
        }
        least as f32
    }
}
