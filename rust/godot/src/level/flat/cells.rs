//! Reads the cells of a `TileMapLayer`.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;

use super::chunk::{SIDE, cells_of};
use super::tile_kinds::TileId;
use crate::support::getter::Getter;

const NO_SOURCE: i32 = -1;

static SOURCE: LazyLock<Getter> = LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_source_id", 2_485_466_453));
static ATLAS: LazyLock<Getter> = LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_atlas_coords", 3_050_897_911));
static ALTERNATIVE: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_alternative_tile", 2_485_466_453));

/// Those of one chunk that are set.
pub struct Cells {
    pub tiles: Vec<(Vector2i, TileId)>,
    pub hash: u64,
}

/// For each of the chunks. With no layer, all are empty.
pub fn read_cells(layer: Option<&Gd<TileMapLayer>>, chunks: &[Vector2i]) -> Vec<Cells> {
    let layer = layer.filter(|layer| layer.is_instance_valid());
    let read = |&chunk: &Vector2i| {
        let tiles = layer.map_or_else(Vec::new, |layer| tiles_in(layer, chunk));
        Cells { hash: FxBuildHasher.hash_one(&tiles), tiles }
    };
    chunks.iter().map(read).collect()
}

fn tiles_in(layer: &Gd<TileMapLayer>, chunk: Vector2i) -> Vec<(Vector2i, TileId)> {
    let mut tiles = Vec::with_capacity((SIDE * SIDE) as usize);
    // SAFETY: `read_cells` has checked the layer, and each method takes a cell. Godot gives an integer in 64 bits.
    unsafe {
        // A cell's first call waits for memory. With no others in between, the processor waits for several at once.
        let sources: Vec<i64> = cells_of(chunk).map(|cell| SOURCE.call_with(layer, &cell)).collect();
        for (cell, source) in cells_of(chunk).zip(sources).filter(|&(_, source)| source as i32 != NO_SOURCE) {
            let alternative = ALTERNATIVE.call_with::<_, i64>(layer, &cell) as i32;
            let atlas = ATLAS.call_with(layer, &cell);
            tiles.push((cell, TileId { source: source as i32, atlas, alternative }));
        }
    }
    tiles
}
