//! A map of our own on the navigation server: the game's mesh without its costs, and with links that go both ways.
//! It holds only the tiles that have lately been asked about, so its cost does not grow with the level.

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::route::{PathQuery, Tiles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::navigation_api::NavigationApi;

/// Each change to the map takes time in proportion to all that it holds. Past this many polygons, it starts afresh.
const MAX_POLYGONS: usize = 1500;
/// A 3D mesh of up to this many is held whole, since it soon needs no more changes. In 2D they take twice as long.
const MAX_WHOLE_MESH: u32 = 6000;

pub struct PrivateMap {
    /// Never active: the server leaves it alone, and games do not find it among the server's maps.
    map: Rid,
    /// Of the tiles that the map holds.
    serial: u64,
    /// By a tile's fingerprint: its region on the server, and how many polygons it has.
    regions: FxHashMap<u64, (Rid, usize)>,
    /// By the bits of their ends.
    links: FxHashMap<[[u32; 3]; 2], Rid>,
    is_flat: bool,
    api: NavigationApi,
    /// How many paths have been asked for, on this map and on the game's.
    pub queries: u64,
}

impl PrivateMap {
    pub fn new(is_flat: bool) -> Self {
        let mut api = NavigationApi::new(is_flat);
        Self {
            map: api.create_map(),
            serial: 0,
            regions: FxHashMap::default(),
            links: FxHashMap::default(),
            is_flat,
            api,
            queries: 0,
        }
    }

    /// See [`NavigationApi::flush`].
    pub fn flush(&mut self) {
        self.api.flush(self.map);
    }

    pub fn paths(&mut self, tiles: &Tiles, queries: &[&PathQuery]) -> Vec<Vec<Vec3>> {
        self.load(tiles, queries);
        let path = |PathQuery { from, to, tiles: chosen }: &PathQuery| {
            let each = || chosen.iter().map(|&tile| &tiles.tiles[tile as usize]);
            let layers = each().fold(0, |layers, tile| layers | 1 << tile.color);
            // A list of regions narrows the search further than layers can. But with one, the server takes no link, and it
            // goes through the list for each polygon.
            let can_list = chosen.len() <= 100 && tiles.links_among(chosen).next().is_none();
            let regions = each().filter(|_| can_list).map(|tile| self.regions[&tile.fingerprint].0).collect();
            self.ask(self.map, layers, &regions, *from, *to)
        };
        queries.iter().copied().map(path).collect()
    }

    /// On another map, with the same lifted search limit.
    pub fn path_on(&mut self, map: Rid, layers: u32, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.ask(map, layers, &Array::new(), from, to)
    }

    fn ask(&mut self, map: Rid, layers: u32, regions: &Array<Rid>, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.queries += 1;
        self.api.path(map, layers, regions, [from, to])
    }

    /// Gives the map what the queries need and it lacks.
    fn load(&mut self, tiles: &Tiles, queries: &[&PathQuery]) {
        let needed = || queries.iter().flat_map(|query| &query.tiles).map(|&tile| &tiles.tiles[tile as usize]);
        let holds_whole = !self.is_flat && tiles.mesh.polygon_count() <= MAX_WHOLE_MESH;
        let is_full = || self.regions.values().map(|(_, polygons)| polygons).sum::<usize>() > MAX_POLYGONS;
        let lacks_any = || needed().any(|tile| !self.regions.contains_key(&tile.fingerprint));
        let needs_room = !holds_whole && lacks_any() && is_full();
        let mut has_changed = true;
        if std::mem::replace(&mut self.serial, tiles.serial) != tiles.serial {
            self.keep_only(&tiles.tiles.iter().map(|tile| tile.fingerprint).collect());
        } else if needs_room {
            self.keep_only(&needed().map(|tile| tile.fingerprint).collect());
        } else {
            has_changed = false;
        }
        for tile in needed() {
            if !self.regions.contains_key(&tile.fingerprint) {
                let outlines = tile.polygons.iter().map(|&polygon| tiles.mesh.outline(polygon));
                let region = self.api.create_region(self.map, 1 << tile.color, outlines);
                self.regions.insert(tile.fingerprint, (region, tile.polygons.len()));
                has_changed = true;
            }
        }
        for ends in queries.iter().flat_map(|query| tiles.links_among(&query.tiles)) {
            let key = ends.map(|end| end.to_array().map(f32::to_bits));
            if !self.links.contains_key(&key) {
                self.links.insert(key, self.api.create_link(self.map, ends));
                has_changed = true;
            }
        }
        if has_changed {
            self.flush();
        }
    }

    /// Frees all links, and the regions of all other tiles.
    fn keep_only(&mut self, fingerprints: &FxHashSet<u64>) {
        let regions = self.regions.extract_if(|fingerprint, _| !fingerprints.contains(fingerprint));
        for rid in regions.map(|(_, (region, _))| region).chain(self.links.drain().map(|(_, link)| link)) {
            self.api.free(rid);
        }
    }
}

impl Drop for PrivateMap {
    fn drop(&mut self) {
        self.keep_only(&FxHashSet::default());
        self.api.free(self.map);
    }
}
