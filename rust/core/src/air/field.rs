//! Rough distances through the air from one point to very many. No way is pulled tight, so each takes a look-up.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::entry::Entry;
use super::graph::{Graph, cost_of};
use super::labels::Labels;
use super::paths::UNITS_PER_VOXEL;
use super::search::{Manner, Search};
use super::voxels::SIDE;
use super::ways::NEAR;
use crate::geometry::Door;

/// A way through the cells is this much longer than its tight route, on average.
const ZIGZAG: f32 = 1.12;
/// In voxels.
const LIFT: f32 = 1.5;

/// A block, and the number of a cell in it.
type CellKey = (IVec3, usize);

/// For each start, given with the longest distance that matters: the distance to each of the `points`, or infinity.
///
/// What is further than [`NEAR`] gets the least distance that it can have.
pub fn rough_distances(
    graph: &mut Graph,
    labels: &mut Labels,
    doors: &[Door],
    starts: &[(Vec3, f32)],
    points: &[Vec3],
) -> Vec<Vec<f32>> {
    let cells_of = |entry: &Entry| entry.footholds.iter().map(|it| (it.block, it.cell)).collect::<SmallVec<[_; 1]>>();
    let flooded = NEAR * graph.grid.voxel() / ZIGZAG;
    let is_wanted = |point: Vec3| starts.iter().any(|&(start, limit)| start.distance(point) < limit.min(flooded));
    // A point that lies right on its floor sees no air, and would try every voxel round it.
    let lift = Vec3::Y * graph.grid.voxel() * LIFT;
    let cells: Vec<_> =
        points.iter().map(|&it| is_wanted(it).then(|| cells_of(&Entry::new(it + lift, graph)))).collect();
    let units_per_metre = UNITS_PER_VOXEL / graph.grid.voxel() * ZIGZAG;
    let from_start = |&(start, limit): &(Vec3, f32)| {
        graph.limit_memory();
        let mut entry = Entry::new(start, graph);
        // For each cell: where sound enters it, and how far it has come by then.
        let mut inlets = FxHashMap::<CellKey, SmallVec<[(Vec3, f32); 6]>>::default();
        cells_of(&entry).into_iter().for_each(|cell| inlets.entry(cell).or_default().push((start, 0.0)));
        let mut search = Search::new(labels, graph, doors, &mut entry, Vec::new(), Manner::EXACT);
        search.flood(graph, cost_of((limit.min(flooded) * units_per_metre) as u32), |graph, node, cost| {
            let (own, opening) = graph.cube_of(node);
            let inlet = (graph.point_of(node), cost as f32 / cost_of(1) as f32 / units_per_metre);
            inlets.entry((own.corner / SIDE, own.cube.openings[opening].cell as usize)).or_default().push(inlet);
        });
        let to_point = |(&point, cells): (&Vec3, &Option<SmallVec<[CellKey; 1]>>)| {
            let inlets = cells.iter().flatten().filter_map(|cell| inlets.get(cell)).flatten();
            let by_inlets = inlets.map(|&(inlet, so_far)| so_far + inlet.distance(point) / ZIGZAG);
            by_inlets.fold(if limit > flooded { flooded } else { f32::INFINITY }, f32::min).max(start.distance(point))
        };
        points.iter().zip(&cells).map(to_point).collect()
    };
    starts.iter().map(from_start).collect()
}
