//! Finds a walk with the navigation server, and pulls it tight.
//!
//! The server's map knows no doors: their costs could not reach it within the tick. So when its path passes one that
//! is not open, the way round is looked for on the whole copy, up to that path's cost.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::anchors::Anchors;
use super::layout::Layout;
use super::server::NavigationServer;
use super::tiles::Tiles;
use super::walk::Walk;
use super::wavefront::{Goal, Wavefront};
use crate::geometry::Door;
use crate::mesh::plan::flat;
use crate::mesh::{Mesh, Place};

/// The server's paths are up to a fifth too long, and are straightened only afterwards.
const DETOUR: f32 = 1.25;
/// A path that ends further than this from its goal has stopped short.
const ARRIVED: f32 = 0.05;
/// How many polygons beside the server's path the straightening may use: enough to pass a pillar on its other side.
const CORRIDOR_RINGS: usize = 6;
const LINE_SAMPLES: u32 = 8;

pub struct ServerSearch<'a> {
    pub layout: &'a Layout,
    pub doors: &'a [Door],
    pub tiles: &'a Tiles,
    pub server: &'a mut dyn NavigationServer,
    pub wavefront: &'a mut Wavefront,
}

impl ServerSearch<'_> {
    pub fn search(&mut self, from: &Anchors, goal: Goal) -> Option<Walk> {
        let mut points = Vec::new();
        for &start in &from.places {
            for &end in &goal.anchors.places {
                points.extend(self.ask(start, end, goal.limit).into_iter().flatten());
            }
        }
        if points.is_empty() {
            return None;
        }
        let corridor = corridor(&self.layout.mesh, &points);
        let near = self.wavefront.search(self.layout, self.doors, from, &[goal], Some(&corridor)).pop()?;
        if self.doors.is_empty() || near.as_ref().is_some_and(|walk| !walk.pays(self.doors)) {
            return near;
        }
        let cheaper = Goal { limit: near.as_ref().map_or(goal.limit, |walk| walk.cost), ..goal };
        self.wavefront.search(self.layout, self.doors, from, &[cheaper], None).pop()?.or(near)
    }

    /// Points along the server's path, and along the straight line that its detours stray from.
    fn ask(&mut self, start: Place, end: Place, limit: f32) -> Option<Vec<Vec3>> {
        if self.layout.component(start.polygon) != self.layout.component(end.polygon) {
            return None;
        }
        let tiles = self.tiles.between(start, end, limit)?;
        let mut path = self.server.private_path(self.tiles, &tiles, start.point, end.point);
        let length: f64 = path.windows(2).map(|leg| flat(leg[0]).distance(flat(leg[1]))).sum();
        if path.last()?.distance(end.point) > ARRIVED || length as f32 > limit * DETOUR {
            return None;
        }
        path.extend((1..LINE_SAMPLES).map(|at| start.point.lerp(end.point, at as f32 / LINE_SAMPLES as f32)));
        Some(path)
    }
}

fn corridor(mesh: &Mesh, points: &[Vec3]) -> Vec<u32> {
    let mut held = FxHashSet::default();
    let mut polygons: Vec<u32> = points.iter().filter_map(|&point| Some(mesh.nearest(point, 0.3)?.polygon)).collect();
    polygons.retain(|&polygon| held.insert(polygon));
    let mut ring = 0..polygons.len();
    for _ in 0..CORRIDOR_RINGS {
        for at in ring.clone() {
            polygons.extend(mesh.neighbors(polygons[at]).filter(|&neighbor| held.insert(neighbor)));
        }
        ring = ring.end..polygons.len();
    }
    polygons
}
