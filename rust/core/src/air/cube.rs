//! A cube of air as a search crosses it: its openings, and the path between each two that share a cell.
//!
//! A cube of level 0 is a block of voxels. One of the next level is made of eight, and keeps only a few of their openings.

mod across;
mod merge;
mod patches;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use glam::IVec3;

use super::block::Block;
use super::cells::Cells;
use super::openings::Opening;
use super::voxels::SIDE;

/// That of the largest cubes, which are 44 m wide at the default resolution.
pub const TOP_LEVEL: u8 = 4;
/// The paths of a cell with more openings take long to find, and a search needs few of them.
const MAX_PREPARED_OPENINGS: usize = 96;
const NONE: u32 = u32::MAX;

/// It does not know its place, so equal ones are shared: flat ground and empty air take no memory.
pub struct Cube {
    pub level: u8,
    /// Sorted by cell.
    pub openings: Box<[Opening]>,
    /// For each cell, its first opening. One more ends the last cell's.
    first_openings: Box<[u32]>,
    content: Content,
    is_prepared: AtomicBool,
}

enum Content {
    Block(Block),
    Parts(Box<Parts>),
}

/// The eight cubes that a larger one is made of. Their openings, one part's after the other's, are its *inner* ones.
struct Parts {
    /// The bits of a part's number are its x, y and z.
    cubes: [Arc<Cube>; 8],
    /// For each part, its first inner opening.
    first_inner: [u32; 8],
    /// For each inner opening: its other side, if that is in the same cell of the whole. Else `NONE`.
    twins: Box<[u32]>,
    /// For each opening of the whole: the inner one that it is.
    sources: Box<[u32]>,
    /// For each opening of the whole: `Cube::lengths_from`, from when it is first needed.
    lengths: Box<[OnceLock<Box<[u32]>>]>,
}

/// How many voxels wide a cube of this level is.
pub const fn side_of(level: u8) -> i32 {
    SIDE << level
}

/// Where a part lies in the whole, in parts.
pub fn offset_of(part: usize) -> IVec3 {
    IVec3::new(part as i32 & 1, part as i32 >> 1 & 1, part as i32 >> 2)
}

impl Cube {
    pub fn of_cells(cells: Arc<Cells>, mut openings: Vec<Opening>) -> Self {
        openings.sort_by_key(|it| (it.cell, it.inside.to_array(), it.beyond.to_array(), it.passage));
        openings.dedup_by_key(|opening| (opening.inside, opening.beyond));
        Self::new(0, openings, cells.0.len(), Content::Block(Block::new(cells)))
    }

    pub fn of_parts(cubes: [Arc<Self>; 8]) -> Self {
        merge::merge(cubes)
    }

    /// Equal cubes are one object, so comparing addresses is enough.
    pub fn is_made_of(&self, cubes: &[Arc<Self>; 8]) -> bool {
        matches!(&self.content, Content::Parts(parts) if parts.cubes.iter().zip(cubes).all(|(a, b)| Arc::ptr_eq(a, b)))
    }

    pub fn openings_of(&self, cell: usize) -> Range<usize> {
        self.first_openings[cell] as usize..self.first_openings[cell + 1] as usize
    }

    /// Those of the opening's cell, itself included.
    pub fn openings_beside(&self, opening: usize) -> Range<usize> {
        self.openings_of(self.openings[opening].cell as usize)
    }

    /// In units: the length of the path to each of the `openings_beside`.
    pub fn lengths_from(&self, opening: usize) -> &[u32] {
        match &self.content {
            Content::Block(block) => {
                let beside = self.openings_beside(opening);
                block.paths(&self.openings[beside.clone()]).lengths_from(opening - beside.start)
            }
            Content::Parts(parts) => parts.lengths[opening].get_or_init(|| across::lengths(self, parts, opening)),
        }
    }

    /// Adds the voxels at which the path between two openings of one cell turns. `corner` is the cube's first voxel.
    pub fn add_turns(&self, [from, to]: [usize; 2], corner: IVec3, turns: &mut Vec<IVec3>) {
        match &self.content {
            Content::Block(block) => {
                let beside = self.openings_beside(from);
                let paths = block.paths(&self.openings[beside.clone()]);
                turns.extend(paths.turns_between(from - beside.start, to - beside.start).iter().map(|&it| corner + it));
            }
            Content::Parts(parts) => across::add_turns(self, parts, [from, to], corner, turns),
        }
    }

    /// Finds the paths that most searches need, here and in its parts.
    pub fn prepare(&self) {
        if self.is_prepared.swap(true, Ordering::Relaxed) {
            return;
        }
        if let Content::Parts(parts) = &self.content {
            parts.cubes.iter().for_each(|part| part.prepare());
        }
        for opening in 0..self.openings.len() {
            if self.openings_beside(opening).len() <= MAX_PREPARED_OPENINGS {
                self.lengths_from(opening);
            }
        }
    }

    /// Without what it shares with other cubes.
    pub fn bytes(&self) -> usize {
        let of_content = match &self.content {
            Content::Block(block) => block.bytes(),
            Content::Parts(parts) => {
                let of_rows = parts.lengths.iter().filter_map(OnceLock::get).map(|row| size_of_val(&**row));
                let of_lists = size_of_val(&*parts.twins) + size_of_val(&*parts.sources) + size_of_val(&*parts.lengths);
                size_of::<Parts>() + of_lists + of_rows.sum::<usize>()
            }
        };
        size_of::<Self>() + size_of_val(&*self.openings) + size_of_val(&*self.first_openings) + of_content
    }

    /// `openings` are sorted by cell.
    fn new(level: u8, openings: Vec<Opening>, cell_count: usize, content: Content) -> Self {
        let first_of = |cell: usize| openings.partition_point(|opening| (opening.cell as usize) < cell) as u32;
        let first_openings = (0..=cell_count).map(first_of).collect();
        Self { level, openings: openings.into(), first_openings, content, is_prepared: AtomicBool::new(false) }
    }

    fn cell_count(&self) -> usize {
        self.first_openings.len() - 1
    }

    /// Those of the block that holds one of its voxels.
    fn cells_at(&self, voxel: IVec3) -> &Cells {
        match &self.content {
            Content::Block(block) => &block.cells,
            Content::Parts(parts) => {
                let offset = (voxel / side_of(self.level - 1)) & 1;
                parts.cubes[offset.dot(IVec3::new(1, 2, 4)) as usize].cells_at(voxel)
            }
        }
    }
}

impl Parts {
    /// The part that has an inner opening, and the opening's number there.
    fn split(&self, inner: u32) -> (usize, usize) {
        let part = self.first_inner.partition_point(|&first| first <= inner) - 1;
        (part, (inner - self.first_inner[part]) as usize)
    }
}

/// For blocks. Equal cells are one object, so comparing their addresses is enough.
impl PartialEq for Cube {
    fn eq(&self, other: &Self) -> bool {
        let has_same_cells = std::ptr::eq(self.cells_at(IVec3::ZERO), other.cells_at(IVec3::ZERO));
        self.level == other.level && has_same_cells && self.openings == other.openings
    }
}

impl Hash for Cube {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (std::ptr::from_ref(self.cells_at(IVec3::ZERO)), &self.openings).hash(hasher);
    }
}
