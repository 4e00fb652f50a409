//! A grid of cells as a source: a `GridMap` or a `TileMapLayer`. Godot has no signal for a cell that is set.
//!
//! One call gives all cells, which is quickest while they are few. A large grid is instead read block by block, and each
//! block is a piece.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use glam::{IVec3, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::{Bounds, CUBE_CORNERS};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::rays::RayHit;
use super::source::{Contents, Context, Glance, Look, PieceKey, Source};

/// A grid that has ever had more cells than this is large.
const MAX_CELLS_IN_WHOLE: usize = 4096;
/// A glance at a plain body takes about as long as so many cells do: when all are listed, and when Godot is asked for
/// each that is empty and each that is not.
const LISTED_PER_GLANCE: usize = 40;
const EMPTY_PER_GLANCE: usize = 16;
const FILLED_PER_GLANCE: usize = 3;
/// A look round a point takes in no block that is more than so many away, and one along a line no more than so many.
const MAX_BLOCKS_AWAY: i32 = 8;
const MAX_BLOCKS_ALONG: i32 = 64;
/// No sum of coordinates up to this overflows.
const FAR: IVec3 = IVec3::splat(1 << 24);

/// A cell's coordinates, and a number for what it holds.
pub type Cell = (IVec3, u64);

/// Reads one kind of grid. Only `pose` may be called once its node is freed.
pub trait Cells {
    /// How many cells a block has along each axis.
    const BLOCK: IVec3;
    /// What one call gives of all cells.
    type Listing;

    fn pose(&self) -> Option<Transform3D>;

    /// Looks at all that the cells have in common.
    fn survey(&mut self, context: &mut Context) -> Survey;

    /// With its hash, and about how many cells it has.
    fn listing(&self) -> (Self::Listing, u64, usize);

    fn cells_of(&self, listing: &Self::Listing) -> Vec<Cell>;

    /// Those of them that are not empty, in the same order.
    fn cells(&self, places: impl Iterator<Item = IVec3>) -> Vec<Cell>;

    /// A hash of what else the contents of the cells in `bounds` depend on.
    fn circumstances(&mut self, _bounds: Bounds, _context: &Context) -> u64 {
        0
    }

    /// Of some cells in `bounds`, which come row by row.
    fn contents(&mut self, cells: &[Cell], bounds: Bounds, context: &mut Context) -> Contents;

    fn cell_at(&self, point: Vec3) -> IVec3;

    /// Of the cells from `first` to `last`.
    fn bounds_of(&self, first: IVec3, last: IVec3) -> Bounds;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Survey {
    /// No cell matters. The node tells when that changes.
    Irrelevant,
    /// No cell matters, but that may change at any time.
    SwitchedOff,
    /// The number changes when the same cells would have other contents.
    Edition(u64),
}

pub struct Lattice<C: Cells> {
    cells: C,
    survey: Survey,
    is_large: bool,
    /// While it is small: the hash of its listing, its cells by block, and the contents of those with their fingerprints.
    listed: Option<u64>,
    blocks: BTreeMap<[i32; 3], Vec<Cell>>,
    contents: BTreeMap<[i32; 3], (u64, Contents)>,
    /// The first and the last block that are known to have had a cell.
    extent: [IVec3; 2],
}

impl<C: Cells> Lattice<C> {
    pub fn new(cells: C) -> Self {
        let (survey, extent) = (Survey::Irrelevant, [IVec3::MAX, IVec3::MIN]);
        let (listed, blocks, contents) = Default::default();
        Self { cells, survey, is_large: false, listed, blocks, contents, extent }
    }

    fn list(&mut self, glance: &mut Glance) {
        let (listing, hash, count) = self.cells.listing();
        glance.cost += count / LISTED_PER_GLANCE;
        if self.listed.replace(hash) == Some(hash) {
            return;
        }
        self.is_large = count > MAX_CELLS_IN_WHOLE;
        self.blocks.clear();
        glance.news.push(PieceKey::Whole);
        let mut cells = self.cells.cells_of(&listing);
        let mut blocks: Vec<IVec3> =
            FxHashSet::from_iter(cells.iter().map(|&(at, _)| block_of::<C>(at))).into_iter().collect();
        blocks.iter().for_each(|&block| self.extend_to(block));
        if self.is_large {
            self.contents.clear();
            blocks.sort_unstable_by_key(IVec3::to_array);
            glance.news.extend(blocks.into_iter().map(PieceKey::Block));
        } else {
            cells.sort_unstable_by_key(|&(at, _)| [at.y, at.z, at.x]);
            for cell in cells {
                self.blocks.entry(block_of::<C>(cell.0).to_array()).or_default().push(cell);
            }
            self.contents.retain(|block, _| self.blocks.contains_key(block));
        }
    }

    fn extend_to(&mut self, block: IVec3) {
        self.extent = [self.extent[0].min(block), self.extent[1].max(block)];
    }

    /// Row by row.
    fn cells_in(&self, block: IVec3) -> Vec<Cell> {
        self.cells.cells(points_between(block * C::BLOCK, (block + 1) * C::BLOCK - 1))
    }

    fn bounds_of(&self, first: IVec3, last: IVec3) -> Bounds {
        self.cells.bounds_of(first * C::BLOCK, (last + 1) * C::BLOCK - 1)
    }

    /// None for a point that is beyond any grid.
    fn block_at(&self, point: Vec3) -> Option<IVec3> {
        (point.abs().max_element() < 1e8).then(|| block_of::<C>(self.cells.cell_at(point).clamp(-FAR, FAR)))
    }

    fn read_whole(&mut self, context: &mut Context) -> Contents {
        let mut whole = Contents::default();
        for (block, cells) in &self.blocks {
            let bounds = self.bounds_of((*block).into(), (*block).into());
            let fingerprint =
                FxBuildHasher.hash_one((cells, self.edition(), self.cells.circumstances(bounds, context)));
            if self.contents.get(block).is_none_or(|(known, _)| *known != fingerprint) {
                self.contents.insert(*block, (fingerprint, self.cells.contents(cells, bounds, context)));
            }
            whole.add(&self.contents[block].1);
        }
        whole
    }

    /// None while no cell matters.
    fn edition(&self) -> Option<u64> {
        if let Survey::Edition(edition) = self.survey { Some(edition) } else { None }
    }
}

impl<C: Cells> Source for Lattice<C> {
    fn pose(&self) -> Option<Transform3D> {
        self.cells.pose()
    }

    fn glance(&mut self, context: &mut Context) -> Option<Glance> {
        let mut glance = Glance { pose: self.cells.pose()?, cost: 1, ..Glance::default() };
        let survey = self.cells.survey(context);
        if std::mem::replace(&mut self.survey, survey) != survey {
            glance.is_all_news = true;
            glance.news.push(PieceKey::Whole);
        }
        if self.edition().is_none() {
            (self.is_large, self.listed, self.blocks, self.contents) = Default::default();
        } else if !self.is_large || context.lists_all {
            self.list(&mut glance);
        }
        Some(glance)
    }

    fn look_at(&mut self, piece: PieceKey, context: &mut Context) -> Option<Look> {
        self.cells.pose()?;
        let (cells, cost) = match piece {
            PieceKey::Whole if self.survey == Survey::SwitchedOff => return Some(Look { fingerprint: 0, cost: 0 }),
            PieceKey::Whole if !self.is_large => (self.listed?, 0),
            PieceKey::Block(block) if self.is_large => {
                let cells = Some(self.cells_in(block)).filter(|cells| !cells.is_empty())?;
                self.extend_to(block);
                let empty = C::BLOCK.element_product() as usize - cells.len();
                (FxBuildHasher.hash_one(&cells), cells.len() / FILLED_PER_GLANCE + empty / EMPTY_PER_GLANCE)
            }
            _ => return None,
        };
        let circumstances = self.cells.circumstances(self.room_of(piece), context);
        Some(Look { fingerprint: FxBuildHasher.hash_one((cells, self.edition(), circumstances)), cost })
    }

    fn read(&mut self, piece: PieceKey, context: &mut Context) -> Contents {
        match piece {
            PieceKey::Block(block) => self.cells.contents(&self.cells_in(block), self.room_of(piece), context),
            _ => self.read_whole(context),
        }
    }

    fn has_cells(&self) -> bool {
        true
    }

    fn room_of(&self, piece: PieceKey) -> Bounds {
        match piece {
            _ if self.cells.pose().is_none() => Bounds::EMPTY,
            PieceKey::Block(block) => self.bounds_of(block, block),
            _ if self.blocks.is_empty() => Bounds::EMPTY,
            _ => self.bounds_of(self.extent[0] - 1, self.extent[1] + 1),
        }
    }

    fn has_unlisted_pieces(&self) -> bool {
        self.is_large
    }

    fn pieces_in(&self, bounds: Bounds, center: Vec3) -> Vec<PieceKey> {
        let Some(middle) = self.cells.pose().and_then(|_| self.block_at(center)) else { return Vec::new() };
        let (mut first, mut last) = (middle, middle);
        // An isometric grid runs along the diagonals.
        for corner in CUBE_CORNERS.map(|corner| Vec3::from(bounds.center()) + corner * Vec3::from(bounds.half_size())) {
            let [low, high] = self.block_at(corner).map_or([-FAR, FAR], |block| [block; 2]);
            (first, last) = (first.min(low), last.max(high));
        }
        let (mut first, mut last) = (first.max(middle - MAX_BLOCKS_AWAY), last.min(middle + MAX_BLOCKS_AWAY));
        // Most of a sound's reach is sky or under ground.
        let spare = i32::from(C::BLOCK.y > 1);
        (first.y, last.y) = (first.y.max(self.extent[0].y - spare), last.y.min(self.extent[1].y + spare));
        let is_near = |block: &IVec3| block.distance_squared(middle) <= MAX_BLOCKS_AWAY * (MAX_BLOCKS_AWAY + 1);
        points_between(first, last).filter(is_near).map(PieceKey::Block).collect()
    }

    fn pieces_along(&self, from: Vec3, to: Vec3) -> Vec<PieceKey> {
        let ends = self.cells.pose().and_then(|_| self.block_at(from).zip(self.block_at(to)));
        let Some((first, last)) = ends else { return Vec::new() };
        let steps = (4 * (last - first).abs().max_element()).max(4);
        let points = (0..=steps).map(|step| from.lerp(to, step as f32 / steps as f32));
        let mut blocks: Vec<_> =
            points.take(4 * MAX_BLOCKS_ALONG as usize).filter_map(|at| self.block_at(at)).collect();
        blocks.dedup();
        blocks.into_iter().map(PieceKey::Block).collect()
    }

    fn pieces_beside(&self, piece: PieceKey) -> Vec<PieceKey> {
        let PieceKey::Block(block) = piece else { return Vec::new() };
        let axes = IVec3::AXES.into_iter().filter(|axis| axis.dot(C::BLOCK) > 1);
        axes.flat_map(|axis| [block - axis, block + axis]).map(PieceKey::Block).collect()
    }

    fn piece_hit(&mut self, _: &RayHit, point: Vec3) -> Option<PieceKey> {
        let block = self.cells.pose().filter(|_| self.is_large).and_then(|_| self.block_at(point));
        Some(block.map_or(PieceKey::Whole, PieceKey::Block))
    }
}

fn block_of<C: Cells>(cell: IVec3) -> IVec3 {
    cell.div_euclid(C::BLOCK)
}

/// Row by row.
fn points_between(first: IVec3, last: IVec3) -> impl Iterator<Item = IVec3> {
    let rows = (first.y..=last.y).flat_map(move |y| (first.z..=last.z).map(move |z| (y, z)));
    rows.flat_map(move |(y, z)| (first.x..=last.x).map(move |x| IVec3::new(x, y, z)))
}
