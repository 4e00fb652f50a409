//! Cuts the free voxels of a block into cells: pieces of air that hang together.

use glam::{IVec2, IVec3};

use super::skyline::{Brinks, Relief, Tops};
use super::voxels::{SIDE, Voxels};

#[derive(PartialEq, Eq, Hash)]
pub struct Cell {
    pub voxels: Voxels,
    pub kind: Kind,
}

/// What is under a cell. The air over a brink is kept apart, so that the steps up to it and down from it are openings.
/// Between two cells of one kind, sound neither climbs nor drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub relief: Relief,
    /// The height of the brink, in whole climbs. It wraps round, and is 0 where there is none.
    band: u8,
}

impl Kind {
    pub const PLAIN: Self = Self { relief: Relief::Plain, band: 0 };
}

/// All cells of one block. Equal ones are shared, so that flat ground and empty air take no memory.
#[derive(PartialEq, Eq, Hash)]
pub struct Cells(pub Vec<Cell>);

impl Cells {
    /// `bottom` is the height of the block and `climb` that of `open_sky_climb`, both in voxels.
    pub fn new(mut free: Voxels, bottom: i32, skyline: Option<(&Tops, &Brinks)>, climb: f32) -> Self {
        let mut cells = Vec::new();
        for (shaft, kind) in skyline.map(|(tops, brinks)| shafts(tops, brinks, bottom, climb)).unwrap_or_default() {
            let parts = free.and(&shaft).connected_parts();
            cells.extend(parts.into_iter().map(|voxels| Cell { voxels, kind }));
            free = free.without(&shaft);
        }
        cells.extend(free.connected_parts().into_iter().map(|voxels| Cell { voxels, kind: Kind::PLAIN }));
        Self(cells)
    }

    /// The number of the cell that holds the voxel. None if it is solid.
    pub fn find(&self, voxel: IVec3) -> Option<usize> {
        self.0.iter().position(|cell| cell.voxels.has(voxel))
    }

    /// Whether no voxel is solid.
    pub fn are_all_air(&self) -> bool {
        self.0.iter().map(|cell| cell.voxels.count()).sum::<u32>() == SIDE.pow(3) as u32
    }
}

/// The voxels over the brinks, apart by the brinks' heights and reliefs, so that no drop lies within one set.
fn shafts(tops: &Tops, brinks: &Brinks, bottom: i32, climb: f32) -> Vec<(Voxels, Kind)> {
    let mut shafts = Vec::<(Voxels, Kind)>::new();
    for column in (0..SIDE * SIDE).map(|at| IVec2::new(at % SIDE, at / SIDE)).filter(|&column| brinks.has(column)) {
        let top = tops.at(column);
        let kind = Kind { relief: brinks.relief(column), band: (top / climb.max(1.0)).floor() as i32 as u8 };
        let at = shafts.iter().position(|(_, other)| *other == kind).unwrap_or_else(|| {
            shafts.push((Voxels::NONE, kind));
            shafts.len() - 1
        });
        for y in (top.floor() as i32 - bottom).max(0)..SIDE {
            shafts[at].0.0[y as usize][column.y as usize] |= 1 << column.x;
        }
    }
    shafts
}
