//! What the cells of a `TileMapLayer` hold. Each kind of tile is read once.

use glam::Vec2;
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::door_cells::CellGrid;
use super::tile_kinds::{Masks, TileId, TileKind};
use crate::level::colliders::flat_shapes::point;

pub struct TileLookup<'a> {
    pub layer: &'a Gd<TileMapLayer>,
    pub tile_set: Option<&'a Gd<TileSet>>,
    pub masks: Masks,
    pub kinds: &'a mut FxHashMap<TileId, TileKind>,
}

impl TileLookup<'_> {
    /// `id` is what the layer has in the cell.
    pub fn kind_of(&mut self, cell: Vector2i, id: TileId) -> &TileKind {
        self.kinds.entry(id).or_insert_with(|| {
            let both = self.layer.get_cell_tile_data(cell).zip(self.tile_set);
            both.map(|(data, tile_set)| TileKind::read(&data, tile_set, id.alternative, self.masks)).unwrap_or_default()
        })
    }
}

impl CellGrid for TileLookup<'_> {
    fn cell_at(&self, point: Vec2) -> Vector2i {
        self.layer.local_to_map(Vector2::new(point.x, point.y))
    }

    fn middle_of(&self, cell: Vector2i) -> Vec2 {
        point(self.layer.map_to_local(cell))
    }

    fn is_solid_at(&mut self, point: Vec2) -> bool {
        let (layer, cell) = (self.layer, self.cell_at(point));
        let (source, atlas) = (layer.get_cell_source_id(cell), layer.get_cell_atlas_coords(cell));
        let id = TileId { source, atlas, alternative: layer.get_cell_alternative_tile(cell) };
        let in_tile = point - self.middle_of(cell);
        let kind = self.kind_of(cell, id);
        kind.loss.is_some() || kind.walls.contain(in_tile)
    }
}
