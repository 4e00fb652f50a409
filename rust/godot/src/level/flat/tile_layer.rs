//! Reads the cells of a `TileMapLayer`. Each kind of tile is read once.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::LazyLock;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block::{Block, SIDE, unit_square};
use super::door_cells::{CellGrid, door_cells};
use super::runtime_tiles::RuntimeTiles;
use super::tile_kinds::{Masks, TileId, TileKind, has_losses, in_plane, is_floor_all};
use crate::level::colliders::flat_shapes::point;
use crate::level::colliders::{Cell, Cells, Contents, Context, EditedNodes, Edits, ShapeCopy, Survey};
use crate::support::getter::Getter;
use crate::support::node_handle::flat_transform_of;

const NO_SOURCE: i32 = -1;
/// A layer saves two bytes for its format, and then so many for each cell.
const BYTES_PER_CELL: usize = 12;

static SOURCE: LazyLock<Getter> = LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_source_id", 2_485_466_453));
static ATLAS: LazyLock<Getter> = LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_atlas_coords", 3_050_897_911));
static ALTERNATIVE: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("TileMapLayer", "get_cell_alternative_tile", 2_485_466_453));

/// A cell's x and y are x and z here, and it holds the bits of a `TileId`.
pub struct TileLayer {
    node: Gd<TileMapLayer>,
    edited: EditedNodes,
    edits: Edits,
    edits_of_set: Option<Edits>,
    /// None while no tile can matter.
    tile_set: Option<Gd<TileSet>>,
    masks: Masks,
    /// The middles of a few cells, which change with the tiles' size, shape and layout.
    layout: [Vector2; 3],
    kinds: FxHashMap<u64, TileKind>,
    /// Only while the layer's script changes its tiles.
    runtime: Option<RuntimeTiles>,
    square: Rc<ShapeCopy>,
    edition: u64,
}

impl TileLayer {
    pub fn new(node: Gd<TileMapLayer>, edited: &EditedNodes) -> Self {
        let edits = Edits::of(node.clone(), node.instance_id(), edited);
        let (edits_of_set, tile_set, masks, layout, kinds, runtime, edition) = Default::default();
        let (edited, square) = (edited.clone(), unit_square());
        Self { node, edited, edits, edits_of_set, tile_set, masks, layout, kinds, runtime, square, edition }
    }

    /// Returns whether the kinds of tile that are in use hold anything else now.
    fn follow_tile_set(&mut self, tile_set: Option<Gd<TileSet>>) -> bool {
        self.tile_set = tile_set.filter(|set| {
            self.masks.collision != 0 && (set.get_physics_layers_count() > 0 || has_losses(set))
                || self.masks.navigation != 0 && set.get_navigation_layers_count() > 0
        });
        let probes = [Vector2i::ZERO, Vector2i::RIGHT, Vector2i::DOWN];
        let layout = probes.map(|cell| self.tile_set.as_ref().map_or(Vector2::ZERO, |_| self.node.map_to_local(cell)));
        let is_same = std::mem::replace(&mut self.layout, layout) == layout
            && self.kinds.iter().all(|(&tile, kind)| self.read_kind(tile) == *kind);
        if !is_same {
            self.kinds.clear();
        }
        !is_same
    }

    fn read_kind(&self, tile: u64) -> TileKind {
        let (id, Some(tile_set)) = (TileId::from_bits(tile), &self.tile_set) else { return TileKind::default() };
        id.data_in(tile_set).map(|data| TileKind::read(&data, tile_set, id.alternative, self.masks)).unwrap_or_default()
    }

    fn kind_of(&mut self, tile: u64) -> &TileKind {
        if !self.kinds.contains_key(&tile) {
            self.kinds.insert(tile, self.read_kind(tile));
        }
        &self.kinds[&tile]
    }
}

impl Cells for TileLayer {
    const BLOCK: IVec3 = IVec3::new(SIDE, 1, SIDE);
    type Listing = PackedByteArray;

    fn pose(&self) -> Option<Transform3D> {
        flat_transform_of(&self.node)
    }

    fn survey(&mut self, context: &mut Context) -> Survey {
        let (node, tile_set) = (&self.node, self.node.get_tile_set());
        let if_on = |is_on: bool, mask: u32| if is_on && node.is_enabled() { mask } else { 0 };
        let masks = Masks {
            collision: if_on(node.is_collision_enabled(), context.mask),
            navigation: if_on(node.is_navigation_enabled(), context.navigation_layers),
        };
        let has_other_masks = std::mem::replace(&mut self.masks, masks) != masks;
        let has_other_set = Edits::follow(&mut self.edits_of_set, tile_set.as_ref(), node.instance_id(), &self.edited);
        let has_other_kinds = (has_other_masks || has_other_set) && self.follow_tile_set(tile_set);
        // The layer emits `changed` when its script has other data for its tiles, but also for its colour or its name.
        let is_edited = self.edits.take() || has_other_masks || has_other_set;
        let has_other_runtime = is_edited && RuntimeTiles::follow(&mut self.runtime, &self.node, has_other_set);
        self.edition += u64::from(has_other_kinds || has_other_runtime);
        if self.tile_set.is_some() { Survey::Edition(self.edition) } else { Survey::Irrelevant }
    }

    fn listing(&self) -> (PackedByteArray, u64, usize) {
        let bytes = self.node.get_tile_map_data_as_array();
        let (hash, count) = (FxBuildHasher.hash_one(bytes.as_slice()), bytes.len() / BYTES_PER_CELL);
        (bytes, hash, count)
    }

    fn cells_of(&self, listing: &PackedByteArray) -> Vec<Cell> {
        let cell = |&[x0, x1, y0, y1, tile @ ..]: &[u8; BYTES_PER_CELL]| {
            let [x, y] = [[x0, x1], [y0, y1]].map(|bytes| i32::from(i16::from_le_bytes(bytes)));
            (IVec3::new(x, 0, y), u64::from_le_bytes(tile))
        };
        let all = listing.as_slice().get(2..).unwrap_or_default().as_chunks().0.iter().map(cell);
        // A cell that is erased is listed until the end of the frame.
        let mut cells: Vec<Cell> = all.filter(|&(_, tile)| TileId::from_bits(tile).source != NO_SOURCE).collect();
        let used = self.node.get_used_rect();
        if [used.position.x, used.position.y, used.end().x, used.end().y].iter().any(|&it| i16::try_from(it).is_err()) {
            // The listing has only 16 bits of each coordinate. This call is far slower, and has the same order.
            let whole = self.node.get_used_cells();
            cells.iter_mut().zip(whole.iter_shared()).for_each(|(cell, at)| cell.0 = IVec3::new(at.x, 0, at.y));
        }
        cells
    }

    fn cells(&self, places: impl Iterator<Item = IVec3>) -> Vec<Cell> {
        let node = &self.node;
        // SAFETY: the lattice has checked the node, and each method takes a cell. Godot gives an integer in 64 bits.
        unsafe {
            // A cell's first call waits for memory. With no others in between, the processor waits for several at once.
            let sources: Vec<_> =
                places.map(|at| (at, SOURCE.call_with::<_, i64>(node, &on_layer(at)) as i32)).collect();
            let cell = |(at, source): (IVec3, i32)| {
                let alternative = ALTERNATIVE.call_with::<_, i64>(node, &on_layer(at)) as i32;
                (at, TileId { source, atlas: ATLAS.call_with(node, &on_layer(at)), alternative }.to_bits())
            };
            sources.into_iter().filter(|&(_, source)| source != NO_SOURCE).map(cell).collect()
        }
    }

    fn circumstances(&mut self, bounds: Bounds, context: &Context) -> u64 {
        FxBuildHasher.hash_one(door_cells(self, bounds, context))
    }

    fn contents(&mut self, cells: &[Cell], bounds: Bounds, context: &mut Context) -> Contents {
        let (mut block, taken) = (Block::default(), door_cells(self, bounds, context));
        let has_posts = !self.tile_set.as_ref().is_some_and(is_floor_all);
        for &(at, tile) in cells {
            let at = on_layer(at);
            let of_script = self.runtime.as_mut().and_then(|it| it.kind_of(at, TileId::from_bits(tile), self.masks));
            // The script may have freed the layer.
            if self.runtime.is_some() && self.pose().is_none() {
                break;
            }
            let is_usual = of_script.as_ref().is_none_or(|kind| kind == self.kind_of(tile));
            if !is_usual || !self.kind_of(tile).is_empty() {
                let middle = self.middle_of(at);
                let kind = of_script.as_ref().filter(|_| !is_usual).unwrap_or_else(|| self.kind_of(tile));
                block.add_tile(kind, middle, taken.contains(&at), has_posts);
            }
        }
        block.into_contents(&self.square)
    }

    fn cell_at(&self, point: Vec3) -> IVec3 {
        let cell = CellGrid::cell_at(self, point.xz());
        IVec3::new(cell.x, 0, cell.y)
    }

    fn bounds_of(&self, first: IVec3, last: IVec3) -> Bounds {
        let corners = [first, first.with_x(last.x), last, last.with_x(first.x)];
        let tile_size = self.tile_set.as_ref().map_or(0, |set| set.get_tile_size().x.max(set.get_tile_size().y));
        let Bounds { low, high } =
            Bounds::of(corners.map(|cell| in_plane(self.middle_of(on_layer(cell))))).grown(tile_size as f32);
        Bounds { low: low.with_y(-1.0), high: high.with_y(1.0) }
    }
}

impl CellGrid for TileLayer {
    fn cell_at(&self, point: Vec2) -> Vector2i {
        self.node.local_to_map(Vector2::new(point.x, point.y))
    }

    fn middle_of(&self, cell: Vector2i) -> Vec2 {
        point(self.node.map_to_local(cell))
    }

    fn is_solid_at(&mut self, point: Vec2) -> bool {
        let cell = CellGrid::cell_at(self, point);
        let in_tile = point - self.middle_of(cell);
        let Some((_, tile)) = self.cells([IVec3::new(cell.x, 0, cell.y)].into_iter()).pop() else { return false };
        let kind = self.kind_of(tile);
        kind.loss.is_some() || kind.walls.contain(in_tile)
    }
}

fn on_layer(cell: IVec3) -> Vector2i {
    Vector2i::new(cell.x, cell.z)
}
