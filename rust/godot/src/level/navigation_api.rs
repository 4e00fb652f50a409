//! Godot's two navigation servers, as far as the private map uses them. Their methods have the same names, so those are
//! called by name. A 2D private map is laid out in metres.

use glam::Vec3;
use godot::classes::{
    NavigationMesh, NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D, NavigationPolygon, NavigationServer2D, NavigationServer3D,
};
use godot::prelude::*;
use hammerite_core::mesh::plan::Outline;

use crate::support::convert::{flatten, lift, to_core, to_godot};

/// Fine enough that the server merges only the vertices that the copy has merged.
const CELL_SIZE: f32 = 0.01;

pub struct NavigationApi {
    server: Gd<Object>,
    is_flat: bool,
    query: Gd<RefCounted>,
    result: Gd<RefCounted>,
    /// Of the query's map, layers, regions, start and target, of `query_path`, and of the result's path.
    names: [StringName; 7],
}

impl NavigationApi {
    pub fn new(is_flat: bool) -> Self {
        let (server, mut query, result): (Gd<Object>, Gd<RefCounted>, Gd<RefCounted>) = if is_flat {
            let (query, result) = (NavigationPathQueryParameters2D::new_gd(), NavigationPathQueryResult2D::new_gd());
            (NavigationServer2D::singleton().upcast(), query.upcast(), result.upcast())
        } else {
            let (query, result) = (NavigationPathQueryParameters3D::new_gd(), NavigationPathQueryResult3D::new_gd());
            (NavigationServer3D::singleton().upcast(), query.upcast(), result.upcast())
        };
        query.set("metadata_flags", &0.to_variant());
        // Godot 4.4 has neither this limit nor `included_regions`, and `set` passes over them there.
        query.set("path_search_max_polygons", &0.to_variant());
        let names =
            ["map", "navigation_layers", "included_regions", "start_position", "target_position", "query_path", "path"];
        Self { server, is_flat, query, result, names: names.map(StringName::from) }
    }

    pub fn create_map(&mut self) -> Rid {
        let map = self.server.call("map_create", &[]);
        self.server.call("map_set_use_async_iterations", vslice![map, false]);
        self.server.call("map_set_use_edge_connections", vslice![map, false]);
        self.server.call("map_set_link_connection_radius", vslice![map, 1.0]);
        self.server.call("map_set_cell_size", vslice![map, CELL_SIZE]);
        if !self.is_flat {
            self.server.call("map_set_cell_height", vslice![map, CELL_SIZE]);
        }
        map.to()
    }

    pub fn create_region(&mut self, map: Rid, layers: u32, outlines: impl Iterator<Item = Outline>) -> Rid {
        let (mut vertices, mut polygons) = (Vec::new(), Vec::<PackedInt32Array>::new());
        for outline in outlines {
            polygons.push((vertices.len() as i32..).take(outline.len()).collect());
            vertices.extend(outline);
        }
        let region = self.server.call("region_create", &[]);
        if self.server.has_method("region_set_use_async_iterations") {
            self.server.call("region_set_use_async_iterations", vslice![region, false]);
        }
        self.server.call("region_set_map", vslice![region, map]);
        self.server.call("region_set_navigation_layers", vslice![region, layers]);
        if self.is_flat {
            let mut mesh = NavigationPolygon::new_gd();
            mesh.set_vertices(&vertices.into_iter().map(flatten).collect());
            polygons.iter().for_each(|polygon| mesh.add_polygon(polygon));
            mesh.set_cell_size(CELL_SIZE);
            self.server.call("region_set_navigation_polygon", vslice![region, mesh]);
        } else {
            let mut mesh = NavigationMesh::new_gd();
            mesh.set_vertices(&vertices.into_iter().map(to_godot).collect());
            polygons.iter().for_each(|polygon| mesh.add_polygon(polygon));
            mesh.set_cell_size(CELL_SIZE);
            mesh.set_cell_height(CELL_SIZE);
            self.server.call("region_set_navigation_mesh", vslice![region, mesh]);
        }
        region.to()
    }

    pub fn create_link(&mut self, map: Rid, ends: [Vec3; 2]) -> Rid {
        let ([from, to], link) = (ends.map(|end| self.vector(end)), self.server.call("link_create", &[]));
        self.server.call("link_set_map", vslice![link, map]);
        self.server.call("link_set_navigation_layers", vslice![link, u32::MAX]);
        self.server.call("link_set_start_position", vslice![link, from]);
        self.server.call("link_set_end_position", vslice![link, to]);
        link.to()
    }

    pub fn free(&mut self, rid: Rid) {
        self.server.call("free_rid", vslice![rid]);
    }

    /// Makes the server carry out the commands that it has queued, so that its getters are up to date.
    pub fn flush(&mut self, map: Rid) {
        // A game that awaits `map_changed` is waiting for its own map.
        let was_blocking = self.server.is_blocking_signals();
        self.server.set_block_signals(true);
        self.server.call("map_force_update", vslice![map]);
        self.server.set_block_signals(was_blocking);
    }

    /// With no `regions`, over all of them.
    pub fn path(&mut self, map: Rid, layers: u32, regions: &Array<Rid>, ends: [Vec3; 2]) -> Vec<Vec3> {
        let [from, to] = ends.map(|end| self.vector(end));
        let [properties @ .., query_path, path] = &self.names;
        for (property, value) in
            properties.iter().zip([map.to_variant(), layers.to_variant(), regions.to_variant(), from, to])
        {
            self.query.set(property, &value);
        }
        self.server.call(query_path, vslice![self.query, self.result]);
        let path = self.result.get(path);
        if self.is_flat {
            path.to::<PackedVector2Array>().as_slice().iter().map(|&point| to_core(lift(point))).collect()
        } else {
            path.to::<PackedVector3Array>().as_slice().iter().copied().map(to_core).collect()
        }
    }

    fn vector(&self, point: Vec3) -> Variant {
        if self.is_flat { flatten(point).to_variant() } else { to_godot(point).to_variant() }
    }
}
