//! What only a 2D level has: tile maps, a script's grid of solid cells, and 2D regions and links. All are read as nodes,
//! since a turn-based game changes them and asks with no frame in between, when the servers know nothing yet.

mod block;
mod door_cells;
mod floor;
mod regions;
mod runtime_tiles;
mod solid_cells;
mod tile_kinds;
mod tile_layer;

pub use floor::FlatFloor;
pub use solid_cells::{SolidCellSource, SolidCells};
pub use tile_kinds::in_plane;
pub use tile_layer::TileLayer;
