//! Reads the regions and links of the game's navigation map. The server does not give polygons; their owners do.
//!
//! The server learns of a node a tick late, so the nodes in the tree count whether it lists them or not.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::{GridMap, NavigationLink3D, NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use hammerite_core::mesh::{Link, Polygons, Region};
use rustc_hash::{FxHashMap, FxHashSet};

use super::roster;
use super::space::{LevelSpace, REGION_WITNESSES, Witness};
use crate::support::convert::{id_of, to_core};
use crate::support::node_handle::transform_of;

/// The server also merges edges that fall into one cell, whatever its margin.
pub const MIN_MARGIN: f32 = 0.1;

#[derive(Default)]
pub struct Survey {
    pub regions: Vec<Region>,
    /// Regions whose polygons cannot be read.
    pub unread: Vec<Rid>,
    /// Regions that have no polygons yet, but may be baking.
    pub bare: Vec<Gd<NavigationRegion3D>>,
    /// Every region's node.
    pub nodes: Vec<Gd<NavigationRegion3D>>,
    /// The nodes of the first few of `regions` that have one, each with its place there.
    witnesses: Vec<(Gd<Node3D>, usize)>,
    pub links: Vec<Link>,
    pub link_radius: f32,
    /// By `NavigationMesh`. The next survey takes over those that have not changed.
    meshes: FxHashMap<InstanceId, MeshCopy>,
    /// The meshes that may have been edited since.
    doubted: FxHashSet<InstanceId>,
    /// The mesh of each GridMap cell's region, which takes long to find. A cell that changes gets a new region.
    cells: FxHashMap<Rid, Gd<NavigationMesh>>,
}

#[derive(Clone)]
struct MeshCopy {
    polygons: Arc<Polygons>,
    /// It shares its memory with the mesh's own array, until that is edited.
    vertices: PackedVector3Array,
}

/// A region that carries sound.
struct Listed {
    region: Rid,
    /// Its node, if it has one in the tree.
    node: Option<Gd<NavigationRegion3D>>,
    has_edge_connections: bool,
}

impl Survey {
    pub fn take(map: Rid, layers: u32, space: &LevelSpace, before: &Self) -> Self {
        let server = NavigationServer3D::singleton();
        let margin =
            if server.map_get_use_edge_connections(map) { server.map_get_edge_connection_margin(map) } else { 0.0 };
        let link_radius = server.map_get_link_connection_radius(map);
        let mut survey = Self { link_radius, ..Self::default() };
        for Listed { region, node, has_edge_connections } in regions_of(map, layers) {
            let margin = if has_edge_connections { margin } else { 0.0 };
            survey.add_region(region, node, margin.max(MIN_MARGIN), space, before);
        }
        for (at, Link { from, to, is_one_way }) in links_of(map, layers).into_iter().enumerate() {
            let known = before.links.get(at);
            let from = space.follow_point(from, known.map(|known| known.from));
            let to = space.follow_point(to, known.map(|known| known.to));
            survey.links.push(Link { from, to, is_one_way });
        }
        survey
    }

    pub fn witnesses(&self) -> Vec<Witness> {
        let regions = self.witnesses.iter().filter_map(|(node, at)| Some((&self.regions[*at], transform_of(node)?)));
        Witness::of_regions(regions, self.regions.len())
    }

    /// Has the next survey read these regions' meshes whole, since a glance cannot tell that one was edited in place.
    pub fn forget_meshes_of(&mut self, regions: &[InstanceId]) {
        let nodes = regions.iter().filter_map(|&id| Gd::<NavigationRegion3D>::try_from_instance_id(id).ok());
        for mesh in nodes.filter_map(|node| node.get_navigation_mesh()) {
            self.doubted.insert(mesh.instance_id());
        }
    }

    pub fn bytes(&self) -> usize {
        let bytes = |mesh: &Arc<Polygons>| {
            size_of_val(&*mesh.vertices) + size_of_val(&*mesh.indices) + size_of_val(&*mesh.sizes)
        };
        self.meshes.values().map(|mesh| bytes(&mesh.polygons)).sum()
    }

    fn add_region(
        &mut self,
        region: Rid,
        node: Option<Gd<NavigationRegion3D>>,
        margin: f32,
        space: &LevelSpace,
        before: &Self,
    ) {
        let server = NavigationServer3D::singleton();
        let owner = id_of(server.region_get_owner_id(region));
        let (mesh, transform) = if let Some(node) = node {
            self.nodes.push(node.clone());
            let mesh = node.get_navigation_mesh().filter(|mesh| mesh.get_polygon_count() > 0);
            // A script may have given the node's region a mesh on the server.
            let is_filled_on_server =
                node.get_navigation_mesh().is_none() && server.region_get_bounds(region).has_surface();
            if mesh.is_none() && !is_filled_on_server {
                return self.bare.push(node);
            }
            if mesh.is_some() && self.witnesses.len() < REGION_WITNESSES {
                self.witnesses.push((node.clone().upcast(), self.regions.len()));
            }
            (mesh, node.get_global_transform())
        } else {
            let transform = server.region_get_transform(region);
            let find = || mesh_of_cell(&Gd::try_from_instance_id(owner?).ok()?, transform);
            let mesh = before.cells.get(&region).cloned().or_else(find);
            self.cells.extend(mesh.clone().map(|mesh| (region, mesh)));
            (mesh, transform)
        };
        let Some(mesh) = mesh else { return self.unread.push(region) };
        let id = mesh.instance_id();
        let polygons = self
            .meshes
            .entry(id)
            .or_insert_with(|| read(&mesh, before.meshes.get(&id), before.doubted.contains(&id)))
            .polygons
            .clone();
        let known = before.regions.get(self.regions.len()).map(|known| known.transform);
        self.regions.push(Region { polygons, transform: space.follow_pose(transform, known), margin });
    }
}

fn regions_of(map: Rid, layers: u32) -> Vec<Listed> {
    let server = NavigationServer3D::singleton();
    let nodes = roster::navigation_nodes::<NavigationRegion3D>().filter(|node| node.get_navigation_map() == map);
    let mut nodes: BTreeMap<u64, _> = nodes.map(|node| (node.get_rid().to_u64(), node)).collect();
    let mut regions = Vec::new();
    for region in server.map_get_regions(map).iter_shared() {
        let node = nodes.remove(&region.to_u64());
        let carries = server.region_get_enabled(region) && server.region_get_navigation_layers(region) & layers != 0;
        if carries && (node.is_some() || !has_left(server.region_get_owner_id(region))) {
            regions.push(Listed { region, node, has_edge_connections: server.region_get_use_edge_connections(region) });
        }
    }
    for node in nodes.into_values().filter(|node| node.is_enabled() && node.get_navigation_layers() & layers != 0) {
        regions.push(Listed {
            region: node.get_rid(),
            has_edge_connections: node.get_use_edge_connections(),
            node: Some(node),
        });
    }
    regions
}

/// In the world's space. The ends are from a link's node where it has one, because the server lags behind a level that moves.
fn links_of(map: Rid, layers: u32) -> Vec<Link> {
    let server = NavigationServer3D::singleton();
    let nodes = roster::navigation_nodes::<NavigationLink3D>().filter(|node| node.get_navigation_map() == map);
    let mut nodes: BTreeMap<u64, _> = nodes.map(|node| (node.get_rid().to_u64(), node)).collect();
    let ends_of = |node: &Gd<NavigationLink3D>| [node.get_global_start_position(), node.get_global_end_position()];
    let link = |[from, to]: [Vector3; 2], is_two_way: bool| Link {
        from: to_core(from),
        to: to_core(to),
        is_one_way: !is_two_way,
    };
    let mut links = Vec::new();
    for rid in server.map_get_links(map).iter_shared() {
        let node = nodes.remove(&rid.to_u64());
        let carries = server.link_get_enabled(rid) && server.link_get_navigation_layers(rid) & layers != 0;
        if carries && (node.is_some() || !has_left(server.link_get_owner_id(rid))) {
            let on_server = || [server.link_get_start_position(rid), server.link_get_end_position(rid)];
            links.push(link(node.as_ref().map_or_else(on_server, ends_of), server.link_is_bidirectional(rid)));
        }
    }
    let unlisted = nodes.into_values().filter(|node| node.is_enabled() && node.get_navigation_layers() & layers != 0);
    links.extend(unlisted.map(|node| link(ends_of(&node), node.is_bidirectional())));
    links
}

/// Whether the owner of a region or link has been freed, or is a node outside the tree. The server still lists it for a tick.
fn has_left(owner: u64) -> bool {
    let Some(id) = id_of(owner) else { return false };
    let Ok(owner) = Gd::<Object>::try_from_instance_id(id) else { return true };
    owner.try_cast::<Node>().is_ok_and(|node| !node.is_inside_tree())
}

/// It has the polygons of `before` if the mesh is as it was.
fn read(mesh: &Gd<NavigationMesh>, before: Option<&MeshCopy>, is_doubted: bool) -> MeshCopy {
    let (vertices, count) = (mesh.get_vertices(), mesh.get_polygon_count());
    let looks_unchanged = |old: &&MeshCopy| {
        old.polygons.sizes.len() == count as usize && std::ptr::eq(old.vertices.as_slice(), vertices.as_slice())
    };
    if let Some(before) = before.filter(|old| !is_doubted && looks_unchanged(old)) {
        return before.clone();
    }
    let mut polygons =
        Polygons { vertices: vertices.as_slice().iter().copied().map(to_core).collect(), ..Polygons::default() };
    for polygon in (0..count).map(|number| mesh.get_polygon(number)) {
        polygons.sizes.push(polygon.len() as u32);
        polygons.indices.extend(polygon.as_slice().iter().map(|&index| index as u32));
    }
    let same = before.map(|before| &before.polygons).filter(|before| ***before == polygons);
    MeshCopy { polygons: same.cloned().unwrap_or_else(|| Arc::new(polygons)), vertices }
}

/// A GridMap makes a region for each cell. Only the region's transform tells which cell that is.
fn mesh_of_cell(grid: &Gd<GridMap>, region: Transform3D) -> Option<Gd<NavigationMesh>> {
    let library = grid.get_mesh_library().filter(|_| grid.is_inside_tree())?;
    let local = grid.get_global_transform().affine_inverse() * region;
    let middle = grid.local_to_map(local.origin);
    let offsets = [0, -1, 1]
        .into_iter()
        .flat_map(|x| [0, -1, 1].into_iter().flat_map(move |y| [0, -1, 1].map(|z| Vector3i::new(x, y, z))));
    offsets.map(|offset| middle + offset).find_map(|cell| {
        let item = Some(grid.get_cell_item(cell)).filter(|&item| library.get_item_list().contains(item))?;
        let basis = grid.get_cell_item_basis(cell).scaled(Vector3::ONE * grid.get_cell_scale());
        let placed =
            Transform3D::new(basis, grid.map_to_local(cell)) * library.get_item_navigation_mesh_transform(item);
        library.get_item_navigation_mesh(item).filter(|_| placed.origin.distance_to(local.origin) < 0.01)
    })
}
