//! A search with no goals, kept as a tree: each place where it has entered a cell, and its way there from the last.

use std::ops::Range;

use glam::IVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Entered, Search};
use crate::air::graph::{Cost, Graph, Node};
use crate::air::labels::State;
use crate::air::openings::Passage;
use crate::air::voxels::SIDE;

/// The first voxel of a way in a cell.
pub struct Inlet {
    pub voxel: IVec3,
    pub cost: Cost,
    /// How many walls the way has gone over.
    pub walls: u32,
    /// The number of the inlet of the cell that the way has come from. None for a cell of the start.
    pub before: Option<usize>,
    /// In `Tree::voxels`: where the way turns in that cell, and where it leaves it.
    pub turns: Range<usize>,
    node: Node,
}

#[derive(Default)]
pub struct Tree {
    pub inlets: Vec<Inlet>,
    pub voxels: Vec<IVec3>,
    /// By block and cell: the numbers of its inlets, the cheapest first.
    pub inlets_of: FxHashMap<(IVec3, usize), SmallVec<[u32; 6]>>,
    /// Whether the search has come to an end within its cost.
    pub is_whole: bool,
}

impl Search<'_> {
    pub fn tree(&mut self, graph: &mut Graph, max_cost: Cost) -> Tree {
        let (mut tree, mut inlet_after) = (Tree::default(), FxHashMap::<State, usize>::default());
        while let Some((state, cost)) = self.labels.pop() {
            if cost >= max_cost {
                return tree;
            }
            let Some(Entered { crossing, cost, .. }) = self.cross(state, cost, graph) else { continue };
            let before = self.labels.before(state).and_then(|before| inlet_after.get(&before).copied());
            let first_turn = tree.voxels.len();
            if let Some(before) = before {
                let (own, opening) = graph.cube_of(state.node());
                let entered_by = graph.cube_of(tree.inlets[before].node).1;
                own.cube.add_turns([entered_by, opening], own.corner, &mut tree.voxels);
                tree.voxels.push(graph.voxel_of(state.node()));
            } else {
                tree.voxels.extend(self.voxels_to(state, graph));
            }
            let (node, (beyond, opening)) = (crossing.twin, graph.cube_of(crossing.twin));
            let cell = (beyond.corner / SIDE, beyond.cube.openings[opening].cell as usize);
            tree.inlets_of.entry(cell).or_default().push(tree.inlets.len() as u32);
            inlet_after.insert(state, tree.inlets.len());
            let turns = first_turn..tree.voxels.len();
            let is_over_wall = state.has_climbed() && crossing.passage == Passage::Down;
            let walls = before.map_or(0, |before| tree.inlets[before].walls) + u32::from(is_over_wall);
            tree.inlets.push(Inlet { voxel: graph.voxel_of(node), cost, walls, before, turns, node });
        }
        Tree { is_whole: true, ..tree }
    }
}
