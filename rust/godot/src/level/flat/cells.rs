//! Reads the cells of a `TileMapLayer`. A loud sound reads ten thousand, so the cores share them.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use hammerite_core::threads;
use rustc_hash::FxBuildHasher;

use super::chunk::{SIDE, cells_of};
use super::tile_kinds::TileId;
use crate::support::getter::Getter;

const NO_SOURCE: i32 = -1;
/// Fewer are read before another thread has woken.
const CHUNKS_FOR_A_THREAD: usize = 24;

static SOURCE: LazyLock<Getter> = LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_source_id", 2_485_466_453));
static ATLAS: LazyLock<Getter> = LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_atlas_coords", 3_050_897_911));
static ALTERNATIVE: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_alternative_tile", 2_485_466_453));

/// Those of one chunk that are set.
pub struct Cells {
    pub tiles: Vec<(Vector2i, TileId)>,
    /// Never 0, which stands for a chunk that has not been read.
    pub hash: u64,
}

/// A layer that other threads may read while the one that has it waits for them.
struct Lent<'a>(&'a Gd<TileMapLayer>);

// SAFETY: only `tiles_in` uses it. Its three getters look a cell up in a table and write nothing, and no script of the
// lending thread can run meanwhile.
unsafe impl Sync for Lent<'_> {}

/// For each of the chunks. With no layer, all are empty.
pub fn read_cells(layer: Option<&Gd<TileMapLayer>>, chunks: &[Vector2i]) -> Vec<Cells> {
    let layer = layer.filter(|layer| layer.is_instance_valid()).map(Lent);
    threads::share(chunks, CHUNKS_FOR_A_THREAD, |&chunk| {
        let tiles = layer.as_ref().map_or_else(Vec::new, |layer| layer.tiles_in(chunk));
        Cells { hash: FxBuildHasher.hash_one(&tiles).max(1), tiles }
    })
}

impl Lent<'_> {
    fn tiles_in(&self, chunk: Vector2i) -> Vec<(Vector2i, TileId)> {
        let (layer, mut tiles) = (self.0, Vec::with_capacity((SIDE * SIDE) as usize));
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
}
