//! A map of our own on the navigation server: the game's mesh without its costs, cut at the portals.

use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::PathMetadataFlags;
use godot::classes::{
    NavigationMesh, NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D,
};
use godot::prelude::*;
use hammerite_core::route::{Tile, Zones};
use rustc_hash::FxHashMap;

use crate::convert::{to_core, to_godot};

/// Fine enough that the server does not merge the two sides of a cut.
const CELL_SIZE: f32 = 0.01;

pub struct PrivateMap {
    /// Never active: the server leaves it alone, and games do not find it among the server's maps.
    map: Rid,
    /// Of the zones that the map holds.
    serial: u64,
    /// For each of their tiles, with its fingerprint.
    regions: Vec<(u64, Rid)>,
    query: Gd<NavigationPathQueryParameters3D>,
    result: Gd<NavigationPathQueryResult3D>,
    included_regions: StringName,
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
        Self { map, serial: 0, regions: Vec::new(), query, result, included_regions: "included_regions".into() }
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

    pub fn path(&mut self, zones: &Zones, tiles: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3> {
        if self.serial != zones.serial {
            self.load(zones);
        }
        let regions = tiles.iter().map(|&tile| self.regions[tile as usize].1).collect();
        self.ask(self.map, 1, &regions, from, to)
    }

    /// On another map, with the same lifted search limit.
    pub fn path_on(&mut self, map: Rid, layers: u32, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.ask(map, layers, &Array::new(), from, to)
    }

    fn ask(&mut self, map: Rid, layers: u32, regions: &Array<Rid>, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.query.set_map(map);
        self.query.set_navigation_layers(layers);
        self.query.set(&self.included_regions, &regions.to_variant());
        self.query.set_start_position(to_godot(from));
        self.query.set_target_position(to_godot(to));
        NavigationServer3D::singleton().query_path(&self.query, &self.result);
        self.result.get_path().as_slice().iter().copied().map(to_core).collect()
    }

    fn load(&mut self, zones: &Zones) {
        let mut old: FxHashMap<u64, Rid> = self.regions.drain(..).collect();
        let region = |tile: &Tile| old.remove(&tile.fingerprint).unwrap_or_else(|| self.add_region(zones, tile));
        self.regions = zones.tiles.iter().map(|tile| tile.fingerprint).zip(zones.tiles.iter().map(region)).collect();
        old.into_values().for_each(|region| NavigationServer3D::singleton().free_rid(region));
        self.serial = zones.serial;
        self.flush();
    }

    fn add_region(&self, zones: &Zones, tile: &Tile) -> Rid {
        let mut mesh = NavigationMesh::new_gd();
        let mut vertices = Vec::new();
        for &polygon in &tile.polygons {
            let first = vertices.len() as i32;
            vertices.extend(zones.mesh.outline(polygon).into_iter().map(to_godot));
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
        server.region_set_navigation_mesh(region, &mesh);
        region
    }
}

impl Drop for PrivateMap {
    fn drop(&mut self) {
        let mut server = NavigationServer3D::singleton();
        self.regions.iter().map(|&(_, region)| region).chain([self.map]).for_each(|rid| server.free_rid(rid));
    }
}
