//! Numbers the openings that searches have come to, so that a search can keep its state in arrays.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use glam::{IVec3, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block::Block;
use super::grid::Grid;
use super::openings::{Opening, Passage};
use super::paths::{UNITS_PER_VOXEL, distance};
use super::voxels::{SIDE, split};
use crate::geometry::{Bounds, Obstacles};

/// The numbers start afresh past this many, which bounds the memory of the searches.
const MAX_NODES: usize = 1 << 17;

/// A length in units, with 16 bits of noise under it. The noise makes one way the cheapest of several that are as
/// long, so that a search finds the same way from either end.
pub type Cost = u64;

pub fn cost_of(units: u32) -> Cost {
    Cost::from(units) << 16
}

/// One side of an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(pub u32);

pub struct Graph {
    pub grid: Grid,
    pub obstacles: Arc<Obstacles>,
    /// The first and the last voxel of the box that searches keep to: the colliders, and a margin of air.
    pub extent: [IVec3; 2],
    blocks: Vec<NumberedBlock>,
    numbers: FxHashMap<IVec3, u32>,
    nodes: Vec<NodeData>,
    /// The portals of the crossings that have some.
    portals: Vec<u32>,
    /// The rows of all crossings, copied from their blocks, so that a step of a search reads little memory.
    lengths: Vec<u16>,
    /// Counts the times that the numbers have started afresh.
    pub generation: u64,
}

pub struct NumberedBlock {
    pub key: IVec3,
    pub block: Arc<Block>,
    first_node: u32,
}

impl NumberedBlock {
    fn nodes(&self, cell: usize) -> Range<u32> {
        let openings = self.block.openings_of(cell);
        self.first_node + openings.start as u32..self.first_node + openings.end as u32
    }
}

struct NodeData {
    block: u32,
    voxel: IVec3,
    /// The outer option is whether it has been looked for.
    crossing: Option<Option<Crossing>>,
    /// The opening's other side, once the crossing from there has been found.
    twin: Option<Node>,
}

/// The step through an opening.
#[derive(Clone)]
pub struct Crossing {
    pub twin: Node,
    pub cost: Cost,
    pub passage: Passage,
    /// The nodes of the cell beyond, the twin among them.
    pub onward: Range<u32>,
    /// Where the lengths from the twin to each of those begin.
    row: u32,
    portals: Range<u32>,
}

impl Graph {
    pub fn new(grid: Grid, obstacles: Arc<Obstacles>) -> Self {
        let (blocks, numbers, nodes, portals, lengths) = Default::default();
        Self { grid, obstacles, extent: [IVec3::ZERO; 2], blocks, numbers, nodes, portals, lengths, generation: 0 }
    }

    /// After a change to the grid or to the obstacles, which now lie within `bounds`.
    pub fn renew(&mut self, bounds: Bounds) {
        let [first, last] = self.grid.blocks_in(bounds.grown(self.grid.voxel() * 5.0));
        self.extent = if bounds.is_empty() { [IVec3::ZERO; 2] } else { [first * SIDE, last * SIDE + (SIDE - 1)] };
        self.clear();
    }

    /// Between searches.
    pub fn limit_memory(&mut self) {
        if self.nodes.len() > MAX_NODES {
            self.clear();
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn voxel_of(&self, node: Node) -> IVec3 {
        self.nodes[node.0 as usize].voxel
    }

    pub fn point_of(&self, node: Node) -> Vec3 {
        self.grid.middle_of(self.voxel_of(node))
    }

    /// The node's block, and the number of its opening there.
    pub fn block_of(&self, node: Node) -> (&NumberedBlock, usize) {
        let block = &self.blocks[self.nodes[node.0 as usize].block as usize];
        (block, (node.0 - block.first_node) as usize)
    }

    /// Builds the block if nobody has.
    fn numbered(&mut self, key: IVec3) -> &NumberedBlock {
        let number = *self.numbers.entry(key).or_insert_with(|| {
            let (block, number) = (self.grid.block(key, &self.obstacles), self.blocks.len() as u32);
            let first_node = self.nodes.len() as u32;
            let voxels = block.openings.iter().map(|opening| key * SIDE + opening.inside.as_ivec3());
            self.nodes.extend(voxels.map(|voxel| NodeData { block: number, voxel, crossing: None, twin: None }));
            self.blocks.push(NumberedBlock { key, block, first_node });
            number
        });
        &self.blocks[number as usize]
    }

    /// None where the opening leads out of the extent.
    pub fn crossing(&mut self, node: Node) -> Option<Crossing> {
        if let Some(known) = &self.nodes[node.0 as usize].crossing {
            return known.clone();
        }
        let crossing = self.find_crossing(node);
        self.nodes[node.0 as usize].crossing = Some(crossing.clone());
        crossing
    }

    /// The opening's other side, if a search has ever come through from there.
    pub fn known_twin(&self, node: Node) -> Option<Node> {
        self.nodes[node.0 as usize].twin
    }

    /// The nodes of a cell.
    pub fn nodes_of(&mut self, block: IVec3, cell: usize) -> Range<u32> {
        self.numbered(block).nodes(cell)
    }

    /// In units, from the twin to each of the `onward` nodes.
    pub fn lengths_of(&self, crossing: &Crossing) -> &[u16] {
        &self.lengths[crossing.row as usize..][..crossing.onward.len()]
    }

    pub fn portals_of(&self, crossing: &Crossing) -> &[u32] {
        &self.portals[crossing.portals.start as usize..crossing.portals.end as usize]
    }

    pub fn bytes(&self) -> usize {
        let of_nodes = self.nodes.capacity() * size_of::<NodeData>() + self.lengths.capacity() * size_of::<u16>();
        self.grid.own_bytes() + of_nodes + self.blocks.capacity() * 48
    }

    fn find_crossing(&mut self, node: Node) -> Option<Crossing> {
        let (own, number) = self.block_of(node);
        let Opening { inside, beyond, passage, .. } = own.block.openings[number];
        let [from, to] = [inside, beyond].map(|voxel| own.key * SIDE + voxel.as_ivec3());
        if to.clamp(self.extent[0], self.extent[1]) != to {
            return None;
        }
        let other = self.numbered(split(to).0);
        let seen_from_there = [to, from].map(|voxel| (voxel - other.key * SIDE).as_i8vec3());
        let twin =
            other.block.openings.iter().position(|opening| [opening.inside, opening.beyond] == seen_from_there)?;
        let (block, onward) = (other.block.clone(), other.nodes(other.block.openings[twin].cell.into()));
        let (lengths, twin) = (block.lengths_from(twin), Node(other.first_node + twin as u32));
        let row = self.lengths.len() as u32;
        self.lengths.extend(lengths);
        self.nodes[twin.0 as usize].twin = Some(node);

        let first_portal = self.portals.len() as u32;
        if passage == Passage::Portal {
            let crossings = self.obstacles.crossings(self.grid.middle_of(from), self.grid.middle_of(to));
            self.portals.extend(crossings.iter().map(|crossing| crossing.portal));
        }
        let noise = FxBuildHasher.hash_one(from.wrapping_add(to)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48;
        let cost = cost_of((distance(from, to) * UNITS_PER_VOXEL).ceil() as u32) + noise;
        Some(Crossing { twin, cost, passage, onward, row, portals: first_portal..self.portals.len() as u32 })
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.numbers.clear();
        self.nodes.clear();
        self.portals.clear();
        self.lengths.clear();
        self.generation += 1;
    }
}
