//! The tiles that a layer's script changes in `_tile_data_runtime_update`. Godot throws the changed data away once it has
//! built its bodies, so the script is asked again, with a copy of the tile in a tile set of our own.

use godot::classes::{Engine, PlaceholderTexture2D, TileData, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::FxHashMap;

use super::tile_kinds::{Masks, TileId, TileKind};

const WANTS_CELL: &str = "_use_tile_data_runtime_update";
const UPDATE_CELL: &str = "_tile_data_runtime_update";

type Properties = Vec<(StringName, Variant)>;

pub struct RuntimeTiles {
    /// The layer, or the `TileMap` that it is a part of.
    script: Gd<Node>,
    /// What goes before the cell in a call: the layer's number in a `TileMap`.
    first_arguments: Vec<Variant>,
    tile_set: Gd<TileSet>,
    /// It has the layers of `tile_set`, and one tile.
    own_set: Gd<TileSet>,
    own_source: Gd<TileSetAtlasSource>,
    /// By the bits of a tile's id.
    tiles: FxHashMap<u64, Properties>,
}

impl RuntimeTiles {
    /// After the layer's `changed`. Returns whether any tile may be another now.
    pub fn follow(known: &mut Option<Self>, layer: &Gd<TileMapLayer>, has_other_set: bool) -> bool {
        let (before, tile_set) = (known.take(), layer.get_tile_set());
        let had_any = before.is_some();
        if let Some((script, first_arguments)) = script_of(layer) {
            *known = before.filter(|_| !has_other_set).or_else(|| Some(Self::new(script, tile_set?)));
            known.iter_mut().for_each(|known| known.first_arguments.clone_from(&first_arguments));
        }
        had_any || known.is_some()
    }

    /// None for a cell that the script leaves alone.
    pub fn kind_of(&mut self, cell: Vector2i, id: TileId, masks: Masks) -> Option<TileKind> {
        let mut arguments = [&self.first_arguments[..], &[cell.to_variant()]].concat();
        let original = id.data_in(&self.tile_set).filter(|_| self.script.is_instance_valid())?;
        let is_wanted = self.script.clone().try_call(WANTS_CELL, &arguments).is_ok_and(|it| it.booleanize());
        if !is_wanted || !self.script.is_instance_valid() {
            return None;
        }
        let alternative = self.own_source.create_alternative_tile(Vector2i::ZERO);
        let mut data: Gd<TileData> = self.own_source.get_tile_data(Vector2i::ZERO, alternative)?;
        for (name, value) in self.tiles.entry(id.to_bits()).or_insert_with(|| stored_properties(original.upcast())) {
            data.set(&*name, value);
        }
        arguments.push(data.to_variant());
        let is_updated = self.script.clone().try_call(UPDATE_CELL, &arguments).is_ok() && data.is_instance_valid();
        let kind = is_updated.then(|| TileKind::read(&data, &self.own_set, id.alternative, masks));
        self.own_source.remove_alternative_tile(Vector2i::ZERO, alternative);
        kind
    }

    fn new(script: Gd<Node>, tile_set: Gd<TileSet>) -> Self {
        let (mut own_set, mut own_source) = (TileSet::new_gd(), TileSetAtlasSource::new_gd());
        for (name, value) in stored_properties(tile_set.clone().upcast()) {
            if !["sources/", "pattern_", "tile_proxies/", "script", "resource_"]
                .iter()
                .any(|it| name.to_string().starts_with(it))
            {
                own_set.set(&name, &value);
            }
        }
        let mut texture = PlaceholderTexture2D::new_gd();
        texture.set_size(own_source.get_texture_region_size().to_vector2());
        own_source.set_use_texture_padding(false);
        own_source.set_texture(&texture);
        own_source.create_tile(Vector2i::ZERO);
        own_set.add_source(&own_source);
        Self { script, first_arguments: Vec::new(), tile_set, own_set, own_source, tiles: FxHashMap::default() }
    }
}

/// With its first arguments. Godot asks none for a layer that is hidden.
fn script_of(layer: &Gd<TileMapLayer>) -> Option<(Gd<Node>, Vec<Variant>)> {
    let has_both = |node: &Gd<Node>| node.has_method(WANTS_CELL) && node.has_method(UPDATE_CELL);
    let own = Some(layer.clone().upcast()).filter(has_both).map(|node| (node, Vec::new()));
    let of_map = || {
        let map = layer.get_parent().filter(|parent| parent.is_class("TileMap") && has_both(parent))?;
        Some((map, vec![layer.get_index_ex().include_internal(true).done().to_variant()]))
    };
    own.or_else(of_map).filter(|_| layer.is_visible_in_tree() && !Engine::singleton().is_editor_hint())
}

fn stored_properties(object: Gd<Object>) -> Properties {
    let stored = |property: VarDictionary| {
        let usage: u64 = property.get("usage")?.try_to::<i64>().ok()? as u64;
        let name = StringName::from(&property.get("name")?.try_to::<GString>().ok()?);
        (usage & PropertyUsageFlags::STORAGE.ord() != 0).then(|| (name.clone(), object.get(&name)))
    };
    object.get_property_list().iter_shared().filter_map(stored).collect()
}
