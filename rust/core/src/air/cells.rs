//! Cuts the free voxels of a block into cells: pieces of air that hang together.

use glam::IVec3;

use super::skyline::{Brinks, Relief, Tops};
use super::voxels::{Layer, SIDE, Voxels, columns_of};

#[derive(PartialEq, Eq, Hash)]
pub struct Cell {
    pub voxels: Voxels,
    /// What is under it. The air over a brink is kept apart, so that the steps up to it and down from it are openings.
    pub relief: Relief,
}

/// All cells of one block. Equal ones are shared, so that flat ground and empty air take no memory.
#[derive(PartialEq, Eq, Hash)]
pub struct Cells(pub Vec<Cell>);

impl Cells {
    /// `bottom` is the height of the block, in voxels.
    pub fn new(mut free: Voxels, bottom: i32, skyline: Option<(&Tops, &Brinks)>) -> Self {
        let mut cells = Vec::new();
        if let Some((tops, brinks)) = skyline {
            for &(columns, relief) in &brinks.terraces {
                let shaft = shaft_over(columns, tops, bottom);
                cells.extend(free.and(&shaft).connected_parts().into_iter().map(|voxels| Cell { voxels, relief }));
                free = free.without(&shaft);
            }
        }
        cells.extend(free.connected_parts().into_iter().map(|voxels| Cell { voxels, relief: Relief::Plain }));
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

/// The voxels of a block that lie over the tops of these columns.
fn shaft_over(columns: Layer, tops: &Tops, bottom: i32) -> Voxels {
    let mut shaft = Voxels::NONE;
    for column in columns_of(columns) {
        for y in (tops.at(column).floor() as i32 - bottom).max(0)..SIDE {
            shaft.0[y as usize][column.y as usize] |= 1 << column.x;
        }
    }
    shaft
}
