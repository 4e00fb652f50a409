//! Finds walks with the navigation server, as many as a turn can afford, and pulls them tight.
//!
//! The server's map knows no doors: their costs could not reach it within the tick. So when its path passes one that
//! is not open, the way round is left to the wavefront, as are the ears that the server was not asked about.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::anchors::Anchors;
use super::layout::Layout;
use super::server::PathQuery;
use super::tiles::{Between, Tiles};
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
/// What the queries of one turn may cost, in polygons that the server has to look at. That is a millisecond or less,
/// and a few more where the private map has to be given the polygons first.
const ALLOWANCE: usize = 1200;
/// What a query costs besides its polygons.
const WORK_OF_A_QUERY: usize = 100;
/// The server is asked for a path of at most so many times the straight line, and so many metres more.
const MAX_ASKED: (f32, f32) = (3.0, 30.0);

/// What the server is asked about one sound and one ear.
pub struct Inquiry {
    /// One for each two anchors that may be joined.
    pub queries: Vec<PathQuery>,
    /// The longest path that it asks for.
    limit: f32,
}

/// What has come of an inquiry.
pub struct Answer {
    pub walk: Option<Walk>,
    /// False if the wavefront may find a cheaper walk, or one that is longer than was asked for.
    pub is_final: bool,
}

impl Inquiry {
    /// None if the turn cannot afford it. `work` is what the turn's queries have cost so far.
    pub fn new(layout: &Layout, tiles: &Tiles, from: &Anchors, goal: Goal, work: &mut usize) -> Option<Self> {
        let limit = goal.limit.min(from.point.distance(goal.anchors.point) * MAX_ASKED.0 + MAX_ASKED.1);
        let mut queries = Vec::new();
        for &start in &from.places {
            let is_joined = |end: &&Place| layout.component(start.polygon) == layout.component(end.polygon);
            for &end in goal.anchors.places.iter().filter(is_joined) {
                *work += WORK_OF_A_QUERY;
                match tiles.between(start, end, limit, ALLOWANCE.checked_sub(*work)?) {
                    Between::Tiles(chosen) => {
                        *work += tiles.work_of(&chosen);
                        queries.push(PathQuery { from: start.point, to: end.point, tiles: chosen });
                    }
                    Between::NotJoined => {}
                    Between::TooMany => return None,
                }
            }
        }
        Some(Self { queries, limit })
    }

    /// `paths` are the server's, one for each query.
    pub fn answer(
        &self,
        paths: &[Vec<Vec3>],
        wavefront: &mut Wavefront,
        layout: &Layout,
        doors: &[Door],
        from: &Anchors,
        goal: Goal,
    ) -> Answer {
        let mut points = Vec::new();
        for (PathQuery { from, to, .. }, path) in self.queries.iter().zip(paths) {
            let length: f64 = path.windows(2).map(|leg| flat(leg[0]).distance(flat(leg[1]))).sum();
            if path.last().is_some_and(|last| last.distance(*to) <= ARRIVED) && length as f32 <= self.limit * DETOUR {
                points.extend(path);
                // The straight line too, which the server's detours stray from.
                points.extend((1..LINE_SAMPLES).map(|at| from.lerp(*to, at as f32 / LINE_SAMPLES as f32)));
            }
        }
        let was_cut_short = self.limit < goal.limit;
        if points.is_empty() {
            return Answer { walk: None, is_final: !was_cut_short };
        }
        let walk = wavefront.search_corridor(layout, doors, from, goal, &corridor(&layout.mesh, &points));
        let is_final = match &walk {
            Some(walk) => !walk.pays(doors) && walk.cost <= self.limit,
            None => doors.is_empty() && !was_cut_short,
        };
        Answer { walk, is_final }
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
