//! Reads `NavigationRegion2D` and `NavigationLink2D` nodes.

use std::sync::Arc;

use godot::classes::{NavigationLink2D, NavigationPolygon, NavigationRegion2D, NavigationServer2D};
use godot::prelude::*;
use hammerite_core::mesh::{Link, Polygons, Region};

use crate::level::space::LevelSpace;
use crate::level::survey::MIN_MARGIN;
use crate::support::convert::{lift, lift_transform, to_core};
use crate::support::node_handle::flat_transform_of;

pub struct FlatRegion {
    node: Gd<NavigationRegion2D>,
    /// The mesh's vertices and the number of its polygons, when it was read.
    read_as: (PackedVector2Array, i32),
    /// None while it carries no sound.
    pub region: Option<Region>,
}

impl FlatRegion {
    pub fn new(node: Gd<NavigationRegion2D>) -> Self {
        Self { node, read_as: Default::default(), region: None }
    }

    /// Returns whether it has changed.
    pub fn follow(&mut self, layers: u32, map: Rid, space: &LevelSpace) -> bool {
        let carries = self.node.is_enabled() && self.node.get_navigation_layers() & layers != 0;
        let Some(mesh) = self.node.get_navigation_polygon().filter(|mesh| carries && mesh.get_polygon_count() > 0)
        else {
            return self.region.take().is_some();
        };
        let (before, looks) = (self.region.take(), (mesh.get_vertices(), mesh.get_polygon_count()));
        let polygons = match &before {
            Some(before) if looks == self.read_as => before.polygons.clone(),
            _ => Arc::new(read_polygons(&mesh)),
        };
        self.read_as = looks;
        let known = before.as_ref().map(|before| before.transform);
        let transform = space.follow_pose(lift_transform(self.node.get_global_transform()), known);
        let server = NavigationServer2D::singleton();
        let connects = self.node.get_use_edge_connections() && server.map_get_use_edge_connections(map);
        let margin = if connects { server.map_get_edge_connection_margin(map) * space.metres_per_unit.x } else { 0.0 };
        let region = self.region.insert(Region { polygons, transform, margin: margin.max(MIN_MARGIN) });
        before.is_none_or(|before| {
            !Arc::ptr_eq(&before.polygons, &region.polygons)
                || (before.transform, before.margin) != (transform, region.margin)
        })
    }

    /// With its node's pose in the world.
    pub fn with_pose(&self) -> Option<(&Region, Transform3D)> {
        self.region.as_ref().zip(flat_transform_of(&self.node))
    }

    pub fn is_baking(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_baking()
    }
}

/// In its own pixels.
pub fn read_polygons(mesh: &Gd<NavigationPolygon>) -> Polygons {
    let vertices = mesh.get_vertices().as_slice().iter().map(|&vertex| to_core(lift(vertex))).collect();
    let mut polygons = Polygons { vertices, ..Polygons::default() };
    for polygon in (0..mesh.get_polygon_count()).map(|number| mesh.clone().get_polygon(number)) {
        polygons.sizes.push(polygon.len() as u32);
        polygons.indices.extend(polygon.as_slice().iter().map(|&index| index as u32));
    }
    polygons
}

/// None while it carries no sound. Its ends are those of `known` if they differ only by rounding.
pub fn read_link(node: &Gd<NavigationLink2D>, layers: u32, known: Option<&Link>, space: &LevelSpace) -> Option<Link> {
    let follow = |end, known| space.follow_point(to_core(lift(end)) * space.metres_per_unit, known);
    let from = follow(node.get_global_start_position(), known.map(|known| known.from));
    let to = follow(node.get_global_end_position(), known.map(|known| known.to));
    let carries = node.is_enabled() && node.get_navigation_layers() & layers != 0 && (from + to).is_finite();
    carries.then(|| Link { from, to, is_one_way: !node.is_bidirectional() })
}
