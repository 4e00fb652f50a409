//! A map of our own on the navigation server: the game's mesh without its costs, and with links that go both ways.

use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::PathMetadataFlags;
use godot::classes::{
    NavigationMesh, NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D,
};
use godot::prelude::*;
use hammerite_core::mesh::Link;
use hammerite_core::route::{Tile, Tiles};
use rustc_hash::FxHashMap;

use crate::support::convert::{to_core, to_godot};

/// Fine enough that the server merges only the vertices that the copy has merged.
const CELL_SIZE: f32 = 0.01;

pub struct PrivateMap {
    /// Never active: the server leaves it alone, and games do not find it among the server's maps.
    map: Rid,
    /// Of the tiles that the map holds.
    serial: u64,
    /// By tile: its fingerprint, and its region on the server.
    regions: Vec<(u64, Rid)>,
    links: Vec<Rid>,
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
            regions: Vec::new(),
            links: Vec::new(),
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

    pub fn path(&mut self, tiles: &Tiles, chosen: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3> {
        if self.serial != tiles.serial {
            self.load(tiles);
        }
        let layers = chosen.iter().fold(0, |layers, &tile| layers | 1 << tiles.tiles[tile as usize].color);
        // A list of regions narrows the search further than layers can. But with one, the server takes no link, and it
        // goes through the list for each polygon.
        let can_list = chosen.len() <= 100 && chosen.iter().all(|&tile| !tiles.tiles[tile as usize].has_link);
        let regions = chosen.iter().filter(|_| can_list).map(|&tile| self.regions[tile as usize].1).collect();
        self.ask(self.map, layers, &regions, from, to)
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

    fn load(&mut self, tiles: &Tiles) {
        let mut old: FxHashMap<u64, Rid> = self.regions.drain(..).collect();
        let region = |tile: &Tile| old.remove(&tile.fingerprint).unwrap_or_else(|| self.add_region(tiles, tile));
        self.regions = tiles.tiles.iter().map(|tile| tile.fingerprint).zip(tiles.tiles.iter().map(region)).collect();
        let mut server = NavigationServer3D::singleton();
        old.into_values().chain(self.links.drain(..)).for_each(|rid| server.free_rid(rid));
        for &Link { from, to } in &tiles.links {
            let link = server.link_create();
            server.link_set_map(link, self.map);
            server.link_set_navigation_layers(link, u32::MAX);
            server.link_set_start_position(link, to_godot(from));
            server.link_set_end_position(link, to_godot(to));
            self.links.push(link);
        }
        self.serial = tiles.serial;
        self.flush();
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
        let mut server = NavigationServer3D::singleton();
        self.regions
            .iter()
            .map(|&(_, region)| region)
            .chain(self.links.drain(..))
            .chain([self.map])
            .for_each(|rid| server.free_rid(rid));
    }
}
