//! Asks either of Godot's two navigation servers for a path. Their members have the same names, so those are called by name.

use glam::Vec3;
use godot::classes::navigation_server_3d::ProcessInfo;
use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D, NavigationServer2D, NavigationServer3D,
};
use godot::prelude::*;

use crate::support::convert::{flatten, lift, to_core, to_godot};
use crate::support::space::World;
use crate::support::trimmed;

/// A query spends as long on a region as on so many polygons.
const POLYGONS_FOR_A_REGION: u32 = 4;

pub struct PathQuery {
    world: World,
    server: Gd<Object>,
    parameters: Gd<RefCounted>,
    result: Gd<RefCounted>,
}

impl PathQuery {
    /// None in an engine that is built without navigation.
    pub fn new(world: &World) -> Option<Self> {
        let (server, mut parameters, result): (Gd<Object>, Gd<RefCounted>, Gd<RefCounted>) = match world {
            World::Flat(_) if !trimmed::has::<NavigationServer2D>() => return None,
            World::Solid(_) if !trimmed::has::<NavigationServer3D>() => return None,
            World::Flat(_) => (
                NavigationServer2D::singleton().upcast(),
                NavigationPathQueryParameters2D::new_gd().upcast(),
                NavigationPathQueryResult2D::new_gd().upcast(),
            ),
            World::Solid(_) => (
                NavigationServer3D::singleton().upcast(),
                NavigationPathQueryParameters3D::new_gd().upcast(),
                NavigationPathQueryResult3D::new_gd().upcast(),
            ),
        };
        parameters.set("metadata_flags", &0.to_variant());
        Some(Self { world: world.clone(), server, parameters, result })
    }

    /// Of all the server's maps, in polygons. A tile map has a region for each cell, which the copy merges.
    pub fn size_of_maps(&mut self) -> usize {
        // In Godot 4.4, the 3D server also has the 2D maps.
        let is_counting = self.server.has_method("get_process_info");
        if !is_counting && !trimmed::has::<NavigationServer3D>() {
            return 0;
        }
        let mut server = if is_counting { self.server.clone() } else { NavigationServer3D::singleton().upcast() };
        let mut count = |what: ProcessInfo| server.call("get_process_info", vslice![what]).try_to::<u32>().unwrap_or(0);
        (count(ProcessInfo::POLYGON_COUNT) + POLYGONS_FOR_A_REGION * count(ProcessInfo::REGION_COUNT)) as usize
    }

    /// On the world's own map, in its own units. None until the server has built that map.
    pub fn path(&mut self, layers: u32, ends: [Vec3; 2], max_polygons: Option<u32>) -> Option<Vec<Vec3>> {
        let (map, [from, to]) = match &self.world {
            World::Flat(world) => (world.get_navigation_map(), ends.map(|end| flatten(end).to_variant())),
            World::Solid(world) => (world.get_navigation_map(), ends.map(|end| to_godot(end).to_variant())),
        };
        if self.server.call("map_get_iteration_id", vslice![map]) == 0.to_variant() {
            return None;
        }
        self.parameters.set("map", &map.to_variant());
        self.parameters.set("navigation_layers", &layers.to_variant());
        self.parameters.set("start_position", &from);
        self.parameters.set("target_position", &to);
        // Godot 4.4 has no such limit, and `set` passes over it there.
        self.parameters.set("path_search_max_polygons", &max_polygons.unwrap_or(0).to_variant());
        self.server.call("query_path", vslice![self.parameters, self.result]);
        let path = self.result.get("path");
        Some(match self.world {
            World::Flat(_) => path.to::<PackedVector2Array>().as_slice().iter().map(|&it| to_core(lift(it))).collect(),
            World::Solid(_) => path.to::<PackedVector3Array>().as_slice().iter().copied().map(to_core).collect(),
        })
    }
}
