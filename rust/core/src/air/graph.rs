//! Numbers the openings that searches have come to, so that a search can keep its state in arrays.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use glam::{IVec3, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cube::{Cube, TOP_LEVEL, side_of};
use super::grid::Grid;
use super::openings::Passage;
use super::paths::length_between;
use super::voxels::split;
use crate::geometry::Bounds;

/// The numbers start afresh past this many, which bounds the memory of the searches.
const MAX_NODES: usize = 1 << 17;
/// In voxels: an obstacle is near a cube if it is this far aside, or reaches to this far under it.
const NEARBY: IVec3 = IVec3::new(128, 5, 128);
/// No obstacle is so many metres up.
const HIGHEST: f32 = 1e8;

/// A length in units, with 16 bits of noise under it. The noise makes one way the cheapest of several that are as
/// long, so that a search finds the same way from either end.
pub type Cost = u64;

pub fn cost_of(units: u32) -> Cost {
    Cost::from(units) << 16
}

/// One side of an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(pub u32);

/// Which cubes a search crosses.
#[derive(Clone, Copy)]
pub enum Scale {
    Blocks,
    /// At each place, the largest that is more than half its width from both of these voxels, and from all under them.
    /// It leaves out those that are higher than both voxels and than all obstacles near them, where no short way runs.
    GrowingFrom([IVec3; 2]),
}

pub struct Graph<'a> {
    pub grid: Grid<'a>,
    /// The first and the last block of the box that searches keep to: the obstacles, and a margin of air.
    pub extent: [IVec3; 2],
    pub numbers: &'a mut Numbers,
}

/// They hold for one version of the level, and are kept from search to search.
#[derive(Default)]
pub struct Numbers {
    cubes: Vec<NumberedCube>,
    /// By level and place.
    of_cubes: FxHashMap<(u8, IVec3), u32>,
    nodes: Vec<NodeData>,
    /// The portals of the crossings that have some.
    portals: Vec<u32>,
}

pub struct NumberedCube {
    pub cube: Arc<Cube>,
    /// Its first voxel.
    pub corner: IVec3,
    /// Whether it is higher than all obstacles near it, from when that is first needed.
    is_sky: Option<bool>,
    first_node: u32,
}

struct NodeData {
    cube: u32,
    voxel: IVec3,
    beyond: IVec3,
    /// The last that was looked for, with the level of the cube that it leads into.
    crossing: Option<(u8, Option<Crossing>)>,
}

/// The step through an opening.
#[derive(Clone)]
pub struct Crossing {
    pub twin: Node,
    pub cost: Cost,
    pub passage: Passage,
    /// The nodes of the cell beyond, the twin among them.
    pub onward: Range<u32>,
    portals: Range<u32>,
}

impl Scale {
    fn level_at(self, voxel: IVec3) -> u8 {
        let Self::GrowingFrom(ends) = self else { return 0 };
        let is_far = |&level: &u8| {
            let (side, first) = (side_of(level), voxel & -side_of(level));
            // An end high over a roof has to get down to where the large cubes keep the steps off it.
            let gap = |&end: &IVec3| (first - end).max((end - first - (side - 1)).with_y(0)).max_element();
            ends.iter().all(|end| 2 * gap(end) > side)
        };
        (1..=TOP_LEVEL).take_while(is_far).last().unwrap_or(0)
    }

    /// Large cubes keep few openings, which may lie anywhere in them. So a search that uses them keeps to whole ones.
    fn grain(self) -> i32 {
        if let Self::Blocks = self { 0 } else { TOP_LEVEL.into() }
    }
}

impl NumberedCube {
    fn nodes(&self, openings: Range<usize>) -> Range<u32> {
        self.first_node + openings.start as u32..self.first_node + openings.end as u32
    }
}

impl Numbers {
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<NodeData>() + 2 * self.cubes.capacity() * size_of::<NumberedCube>()
    }

    pub fn clear(&mut self) {
        self.cubes.clear();
        self.of_cubes.clear();
        self.nodes.clear();
        self.portals.clear();
    }
}

impl Graph<'_> {
    /// Between searches.
    pub fn limit_memory(&mut self) {
        if self.node_count() > MAX_NODES {
            self.numbers.clear();
        }
    }

    pub fn node_count(&self) -> usize {
        self.numbers.nodes.len()
    }

    pub fn voxel_of(&self, node: Node) -> IVec3 {
        self.numbers.nodes[node.0 as usize].voxel
    }

    pub fn point_of(&self, node: Node) -> Vec3 {
        self.grid.middle_of(self.voxel_of(node))
    }

    /// The node's cube, and the number of its opening there.
    pub fn cube_of(&self, node: Node) -> (&NumberedCube, usize) {
        let cube = &self.numbers.cubes[self.numbers.nodes[node.0 as usize].cube as usize];
        (cube, (node.0 - cube.first_node) as usize)
    }

    /// The nodes of a block's cell.
    pub fn nodes_of(&mut self, block: IVec3, cell: usize) -> Range<u32> {
        let numbered = self.numbered(0, block);
        numbered.nodes(numbered.cube.openings_of(cell))
    }

    /// None where the opening leads out of the extent, or into a cube that has not kept it or is left out.
    pub fn crossing(&mut self, node: Node, scale: Scale) -> Option<Crossing> {
        let NodeData { beyond, crossing, .. } = &self.numbers.nodes[node.0 as usize];
        let (block, grain) = (split(*beyond).0 >> scale.grain(), scale.grain());
        if block.clamp(self.extent[0] >> grain, self.extent[1] >> grain) != block {
            return None;
        }
        let level = scale.level_at(*beyond);
        let crossing = match crossing {
            Some((known_level, known)) if *known_level == level => known.clone(),
            _ => {
                let found = self.find_crossing(node, level);
                self.numbers.nodes[node.0 as usize].crossing = Some((level, found.clone()));
                found
            }
        };
        crossing.filter(|crossing| !self.is_left_out(crossing.twin, scale))
    }

    /// In units, from the twin to each of the `onward` nodes.
    pub fn lengths_of(&self, crossing: &Crossing) -> &[u32] {
        let (numbered, opening) = self.cube_of(crossing.twin);
        numbered.cube.lengths_from(opening)
    }

    pub fn portals_of(&self, crossing: &Crossing) -> &[u32] {
        &self.numbers.portals[crossing.portals.start as usize..crossing.portals.end as usize]
    }

    fn is_left_out(&mut self, node: Node, scale: Scale) -> bool {
        let Scale::GrowingFrom(ends) = scale else { return false };
        let Numbers { cubes, nodes, .. } = &mut *self.numbers;
        let NumberedCube { cube, corner, is_sky, .. } = &mut cubes[nodes[node.0 as usize].cube as usize];
        let find = || {
            let [low, high] =
                [*corner - NEARBY, *corner + side_of(cube.level) + NEARBY].map(|it| self.grid.middle_of(it));
            self.grid.obstacles.is_empty_in(Bounds::of([low, high.with_y(HIGHEST)]))
        };
        ends.iter().all(|end| end.y < corner.y) && *is_sky.get_or_insert_with(find)
    }

    /// Builds the cube if nobody has.
    fn numbered(&mut self, level: u8, key: IVec3) -> &NumberedCube {
        let Numbers { cubes, of_cubes, nodes, .. } = &mut *self.numbers;
        let number = *of_cubes.entry((level, key)).or_insert_with(|| {
            let (cube, corner, number) = (self.grid.cube(level, key), key * side_of(level), cubes.len() as u32);
            let first_node = nodes.len() as u32;
            nodes.extend(cube.openings.iter().map(|opening| {
                let [voxel, beyond] = [opening.inside, opening.beyond].map(|voxel| corner + IVec3::from(voxel));
                NodeData { cube: number, voxel, beyond, crossing: None }
            }));
            cubes.push(NumberedCube { cube, corner, is_sky: None, first_node });
            number
        });
        &cubes[number as usize]
    }

    fn find_crossing(&mut self, node: Node, level: u8) -> Option<Crossing> {
        let NodeData { voxel: from, beyond: to, .. } = self.numbers.nodes[node.0 as usize];
        let (own, number) = self.cube_of(node);
        let passage = own.cube.openings[number].passage;
        let other = self.numbered(level, split(to).0 >> i32::from(level));
        let seen_from_there = [to, from].map(|voxel| (voxel - other.corner).as_i16vec3());
        let twin = other.cube.openings.iter().position(|it| [it.inside, it.beyond] == seen_from_there)?;
        let (onward, twin) = (other.nodes(other.cube.openings_beside(twin)), Node(other.first_node + twin as u32));

        let portals = &mut self.numbers.portals;
        let first_portal = portals.len() as u32;
        if passage == Passage::Portal {
            let crossings = self.grid.obstacles.crossings(self.grid.middle_of(from), self.grid.middle_of(to));
            portals.extend(crossings.iter().map(|crossing| crossing.portal));
        }
        // The hash is weak in its high bits until it is multiplied by the golden ratio's.
        let noise = FxBuildHasher.hash_one(from.wrapping_add(to)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48;
        let cost = cost_of(length_between(from, to)) + noise;
        Some(Crossing { twin, cost, passage, onward, portals: first_portal..portals.len() as u32 })
    }
}
