//! A map of our own on the navigation server: the game's mesh without its costs, and with links that go both ways.
//! It holds only the tiles that have lately been asked about, so its cost does not grow with the level.

use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::PathMetadataFlags;
use godot::classes::{
    NavigationMesh, NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D,
};
use godot::prelude::*;
use hammerite_core::route::{PathQuery, Tile, Tiles};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::support::convert::{to_core, to_godot};

/// Fine enough that the server merges only the vertices that the copy has merged.
const CELL_SIZE: f32 = 0.01;
/// Each change to the map takes time in proportion to all that it holds. Past this many polygons, it starts afresh.
const MAX_POLYGONS: usize = 6000;

pub struct PrivateMap {
    /// Never active: the server leaves it alone, and games do not find it among the server's maps.
    map: Rid,
    /// Of the tiles that the map holds.
    serial: u64,
    /// By a tile's fingerprint: its region on the server, and how many polygons it has.
    regions: FxHashMap<u64, (Rid, usize)>,
    /// By the bits of their ends.
    links: FxHashMap<[[u32; 3]; 2], Rid>,
    query: Gd<NavigationPathQueryParameters3D>,
    result: Gd<NavigationPathQueryResult3D>,
    included_regions: StringName,
    /// How many paths have been asked for, on this map and on the game's.
    pub queries: u64,
}

impl PrivateMap {
    pub fn new() -> Self {
        let mut server = NavigationServer3D::singleton();
        let map = server.map_create();
        server.map_set_use_async_iterations(map, false);
        server.map_set_use_edge_connections(map, false);
        server.map_set_cell_size(map, CELL_SIZE);
        server.map_set_cell_height(map, CELL_SIZE);
        let mut query = NavigationPathQueryParameters3D::new_gd();
        query.set_metadata_flags(PathMetadataFlags::NONE);
        // Godot 4.4 has neither this limit nor `included_regions`, and `set` passes over them there.
        query.set("path_search_max_polygons", &0.to_variant());
        let result = NavigationPathQueryResult3D::new_gd();
        Self {
            map,
            serial: 0,
            regions: FxHashMap::default(),
            links: FxHashMap::default(),
            query,
            result,
            included_regions: "included_regions".into(),
            queries: 0,
        }
    }

    /// Makes the server carry out the commands that it has queued, so that its getters are up to date.
    pub fn flush(&self) {
        let mut server = NavigationServer3D::singleton();
        // A game that awaits `map_changed` is waiting for its own map.
        let was_blocking = server.is_blocking_signals();
        server.set_block_signals(true);
        server.map_force_update(self.map);
        server.set_block_signals(was_blocking);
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
        self.query.set_map(map);
        self.query.set_navigation_layers(layers);
        self.query.set(&self.included_regions, &regions.to_variant());
        self.query.set_start_position(to_godot(from));
        self.query.set_target_position(to_godot(to));
        NavigationServer3D::singleton().query_path(&self.query, &self.result);
        self.result.get_path().as_slice().iter().copied().map(to_core).collect()
    }

    /// Gives the map what the queries need and it lacks.
    fn load(&mut self, tiles: &Tiles, queries: &[&PathQuery]) {
        let needed = || queries.iter().flat_map(|query| &query.tiles).map(|&tile| &tiles.tiles[tile as usize]);
        let mut has_changed = true;
        if std::mem::replace(&mut self.serial, tiles.serial) != tiles.serial {
            self.keep_only(&tiles.tiles.iter().map(|tile| tile.fingerprint).collect());
        } else if self.regions.values().map(|(_, polygons)| polygons).sum::<usize>() > MAX_POLYGONS {
            self.keep_only(&needed().map(|tile| tile.fingerprint).collect());
        } else {
            has_changed = false;
        }
        for tile in needed() {
            if !self.regions.contains_key(&tile.fingerprint) {
                self.regions.insert(tile.fingerprint, (self.add_region(tiles, tile), tile.polygons.len()));
                has_changed = true;
            }
        }
        for ends in queries.iter().flat_map(|query| tiles.links_among(&query.tiles)) {
            let key = ends.map(|end| end.to_array().map(f32::to_bits));
            if !self.links.contains_key(&key) {
                self.links.insert(key, self.add_link(ends));
                has_changed = true;
            }
        }
        if has_changed {
            self.flush();
        }
    }

    /// Frees all links, and the regions of all other tiles.
    fn keep_only(&mut self, fingerprints: &FxHashSet<u64>) {
        let mut server = NavigationServer3D::singleton();
        let regions = self.regions.extract_if(|fingerprint, _| !fingerprints.contains(fingerprint));
        for rid in regions.map(|(_, (region, _))| region).chain(self.links.drain().map(|(_, link)| link)) {
            server.free_rid(rid);
        }
    }

    fn add_link(&self, [from, to]: [Vec3; 2]) -> Rid {
        let mut server = NavigationServer3D::singleton();
        let link = server.link_create();
        server.link_set_map(link, self.map);
        server.link_set_navigation_layers(link, u32::MAX);
        server.link_set_start_position(link, to_godot(from));
        server.link_set_end_position(link, to_godot(to));
        link
    }

    fn add_region(&self, tiles: &Tiles, tile: &Tile) -> Rid {
        let mut mesh = NavigationMesh::new_gd();
        let mut vertices = Vec::new();
        for &polygon in &tile.polygons {
            let first = vertices.len() as i32;
            vertices.extend(tiles.mesh.outline(polygon).into_iter().map(to_godot));
            mesh.add_polygon(&(first..vertices.len() as i32).collect());
        }
        mesh.set_vertices(&vertices.into());
        mesh.set_cell_size(CELL_SIZE);
        mesh.set_cell_height(CELL_SIZE);
        let mut server = NavigationServer3D::singleton();
        let region = server.region_create();
        if server.has_method("region_set_use_async_iterations") {
            server.call("region_set_use_async_iterations", vslice![region, false]);
        }
        server.region_set_map(region, self.map);
        server.region_set_navigation_layers(region, 1 << tile.color);
        server.region_set_navigation_mesh(region, &mesh);
        region
    }
}

impl Drop for PrivateMap {
    fn drop(&mut self) {
        self.keep_only(&FxHashSet::default());
        NavigationServer3D::singleton().free_rid(self.map);
    }
}
