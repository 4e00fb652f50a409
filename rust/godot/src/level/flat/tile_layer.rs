//! The copy of one `TileMapLayer`. Godot has no signal for a cell that is set, so its chunks are read again and compared:
//! those near a sound before its routes, and the others a few in each frame.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Affine3A, Vec3};
use godot::classes::{TileMapLayer, TileSet};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use hammerite_core::mesh::Region;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cells::{Cells, read_cells};
use super::chunk::{Chunk, Contents, SIDE, chunk_of};
use super::door_cells::door_cells;
use super::tile_kinds::{Masks, TileId, TileKind, has_losses, in_plane, is_floor_all};
use super::tile_lookup::TileLookup;
use crate::level::colliders::flat_shapes::point;
use crate::level::colliders::{RoundRobin, Target};
use crate::support::convert::{flatten, lift_transform, number_of};

/// A look near a sound reads no chunk that is more than so many away from the sound's.
const MAX_CHUNKS_AWAY: i32 = 8;

pub struct TileLayer {
    node: Gd<TileMapLayer>,
    /// The layer's `changed` raises it, which an edit to the tile set emits too.
    is_edited: Arc<AtomicBool>,
    on_changed: Callable,
    setup: Option<Setup>,
    kinds: FxHashMap<TileId, TileKind>,
    /// Each with the hash of its cells, and the number of the look that last read it.
    chunks: FxHashMap<Vector2i, (Chunk, u64, u64)>,
    /// The chunks that have cells and have not been read under this setup.
    unread: Vec<Vector2i>,
    round: RoundRobin<Vector2i>,
    /// When `unread` was last filled.
    used_rect: Rect2i,
    pub has_new_floor: bool,
}

/// All that the chunks depend on, besides their cells.
#[derive(Clone, PartialEq)]
struct Setup {
    /// From the layer's pixels to the level's metres.
    pose: Affine3A,
    masks: Masks,
    /// None if no tile can matter.
    tile_set: Option<Gd<TileSet>>,
}

impl TileLayer {
    pub fn new(mut node: Gd<TileMapLayer>) -> Self {
        let is_edited = Arc::new(AtomicBool::new(false));
        let flag = is_edited.clone();
        // `drop` disconnects it. Were it not bound, the bindings would also do so in the editor, with a warning.
        let on_changed = crate::support::callable::from_fn("hammerite_audio_tiles_changed", move |_| {
            flag.store(true, Ordering::Relaxed)
        })
        .bind(&[Variant::nil()]);
        node.connect("changed", &on_changed);
        let (setup, kinds, chunks, unread, round, used_rect) = Default::default();
        Self { node, is_edited, on_changed, setup, kinds, chunks, unread, round, used_rect, has_new_floor: false }
    }

    pub fn is_read(&self) -> bool {
        self.unread.is_empty()
    }

    /// Follows the layer's own properties.
    pub fn follow(&mut self, masks: Masks, target: &mut Target) {
        let node = &self.node;
        let if_on = |is_on: bool, mask: u32| if is_on && node.is_enabled() { mask } else { 0 };
        let masks = Masks {
            collision: if_on(node.is_collision_enabled(), masks.collision),
            navigation: if_on(node.is_navigation_enabled(), masks.navigation),
        };
        let matters = |set: &Gd<TileSet>| {
            masks.collision != 0 && (set.get_physics_layers_count() > 0 || has_losses(set))
                || masks.navigation != 0 && set.get_navigation_layers_count() > 0
        };
        let known = self.setup.as_ref().map(|setup| setup.pose);
        let pose = target.space.follow_pose(lift_transform(node.get_global_transform()), known);
        let setup = Some(Setup { pose, masks, tile_set: node.get_tile_set().filter(matters) });
        if self.is_edited.swap(false, Ordering::Relaxed) || setup != self.setup {
            self.setup = setup;
            self.kinds.clear();
            self.has_new_floor = true;
            for (chunk, hash, look) in self.chunks.values_mut() {
                (*hash, *look) = (0, 0);
                chunk.floor.iter_mut().for_each(|floor| floor.transform = pose);
            }
            self.unread = self.chunks.keys().copied().collect();
            self.used_rect = Rect2i::default();
            self.find_new_chunks();
        }
    }

    /// Notices cells that have been set outside of those that there were.
    pub fn find_new_chunks(&mut self) {
        if self.has_tiles_that_matter()
            && std::mem::replace(&mut self.used_rect, self.node.get_used_rect()) != self.used_rect
        {
            let used: FxHashSet<_> = self.node.get_used_cells().iter_shared().map(chunk_of).collect();
            self.unread.extend(used.into_iter().filter(|chunk| !self.chunks.contains_key(chunk)));
        }
    }

    /// Reads chunks that have never been, for as long as `has_time` says so.
    pub fn catch_up(&mut self, look: u64, target: &mut Target, has_time: impl Fn() -> bool) {
        while let Some(chunk) = self.unread.pop_if(|_| has_time()) {
            self.read(vec![chunk], look, target);
        }
    }

    /// Reads so many more chunks, in turn.
    pub fn look_round(&mut self, count: usize, look: u64, target: &mut Target) {
        self.round.start_lap(if self.has_tiles_that_matter() { count } else { 0 });
        while let Some(chunk) = self.round.next_turn() {
            self.read(vec![chunk], look, target);
            self.round.charge(1);
        }
    }

    /// Reads the part of `bounds` that is near `sound`, both in the level's metres. A chunk is read only once in one `look`.
    pub fn look_in(&mut self, bounds: Bounds, sound: Vec3, look: u64, target: &mut Target) {
        let Some(Setup { pose, tile_set: Some(_), .. }) = &self.setup else { return };
        let to_layer = pose.inverse();
        let (Bounds { low, high }, sound) = (bounds.moved(&to_layer), to_layer.transform_point3(sound));
        if !(low.is_finite() && high.is_finite() && sound.is_finite()) {
            return;
        }
        // An isometric layer's cells run along the diagonals.
        let corners = [low, low.with_x(high.x), high, high.with_x(low.x)].map(Vec3::from);
        let chunk_at = |point: Vec3| chunk_of(self.node.local_to_map(flatten(point)));
        let ([a, b, c, d], middle) = (corners.map(chunk_at), chunk_at(sound));
        let (first, last) = (a.coord_min(b).coord_min(c.coord_min(d)), a.coord_max(b).coord_max(c.coord_max(d)));
        let half = Vector2i::splat(MAX_CHUNKS_AWAY);
        let (first, last) = (first.coord_max(middle - half), last.coord_min(middle + half));
        // Far outside the cells that there are, there is nothing to find.
        let (first, last) = (
            first.coord_max(chunk_of(self.used_rect.position) - Vector2i::ONE),
            last.coord_min(chunk_of(self.used_rect.end()) + Vector2i::ONE),
        );
        let chunks = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Vector2i::new(x, y)));
        let near = chunks.filter(|&chunk| (chunk - middle).length() < MAX_CHUNKS_AWAY as f32 + 0.5);
        self.read(near.collect(), look, target);
    }

    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.chunks.values().filter_map(|(chunk, ..)| chunk.floor.as_ref())
    }

    pub fn clear(&mut self, target: &mut Target) {
        self.chunks.values_mut().for_each(|(chunk, ..)| _ = chunk.clear(target.router));
    }

    fn has_tiles_that_matter(&self) -> bool {
        self.setup.as_ref().is_some_and(|setup| setup.tile_set.is_some())
    }

    fn read(&mut self, mut keys: Vec<Vector2i>, look: u64, target: &mut Target) {
        keys.retain(|&key| {
            let (.., last_look) = self.chunks.entry(key).or_insert_with(|| {
                self.round.items.push(key);
                Default::default()
            });
            std::mem::replace(last_look, look) != look
        });
        let layer = Some(&self.node).filter(|_| self.has_tiles_that_matter());
        let (cells, door_cells) = (read_cells(layer, &keys), self.door_cells_in(&keys, target));
        for (key, cells) in keys.iter().zip(cells) {
            self.copy(*key, cells, &door_cells, target);
        }
    }

    /// At least those of the chunks' cells whose place a portal takes.
    fn door_cells_in(&mut self, chunks: &[Vector2i], target: &Target) -> FxHashSet<Vector2i> {
        let obstacles = target.router.obstacles();
        let (Some(Setup { pose, masks, tile_set: Some(tile_set) }), Some(&any)) = (&self.setup, chunks.first()) else {
            return FxHashSet::default();
        };
        if obstacles.frames().len() == 0 || !self.node.is_instance_valid() {
            return FxHashSet::default();
        }
        let (first, last) =
            chunks.iter().fold((any, any), |(first, last), &it| (first.coord_min(it), last.coord_max(it)));
        let (first, last) = (first * SIDE - Vector2i::ONE, (last + Vector2i::ONE) * SIDE);
        let corners = [first, Vector2i::new(last.x, first.y), last, Vector2i::new(first.x, last.y)];
        let bounds =
            Bounds::of(corners.map(|cell| pose.transform_point3(in_plane(point(self.node.map_to_local(cell))))));
        let mut tiles =
            TileLookup { layer: &self.node, tile_set: Some(tile_set), masks: *masks, kinds: &mut self.kinds };
        door_cells(&mut tiles, *pose, bounds, obstacles)
    }

    /// Gives the router a chunk's cells, unless it has them.
    fn copy(
        &mut self,
        key: Vector2i,
        Cells { tiles, hash }: Cells,
        door_cells: &FxHashSet<Vector2i>,
        target: &mut Target,
    ) {
        let Some(Setup { pose, masks, tile_set }) = &self.setup else { return };
        let Some((chunk, known, _)) = self.chunks.get_mut(&key) else { return };
        let of_doors =
            door_cells.iter().filter(|&&cell| chunk_of(cell) == key).map(|cell| FxBuildHasher.hash_one((key, cell)));
        // 0 stands for a chunk that has not been read.
        let hash = of_doors.fold(hash, |sum, door| sum.wrapping_add(door | 1)).max(1);
        if std::mem::replace(known, hash) == hash {
            return;
        }
        let node = &self.node;
        let mut lookup = TileLookup { layer: node, tile_set: tile_set.as_ref(), masks: *masks, kinds: &mut self.kinds };
        let mut contents = Contents::default();
        contents.is_floor_all = tile_set.as_ref().is_some_and(is_floor_all);
        for (cell, id) in tiles {
            let kind = lookup.kind_of(cell, id);
            if !kind.is_empty() {
                contents.add_tile(kind, point(node.map_to_local(cell)), door_cells.contains(&cell));
            }
        }
        self.has_new_floor |= chunk.fill(contents, *pose, number_of(node), target.router);
    }
}

impl Drop for TileLayer {
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.node.disconnect("changed", &self.on_changed);
        }
    }
}
