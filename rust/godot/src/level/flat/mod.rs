//! What only a 2D level has: tile maps, a script's grid of solid cells, and 2D regions and links. All are read as nodes,
//! since a turn-based game changes them and asks with no frame in between, when the servers know nothing yet.

mod cells;
mod chunk;
mod door_cells;
mod lossy;
mod regions;
mod solid_cells;
mod tile_kinds;
mod tile_layer;
mod tile_lookup;

use std::collections::BTreeMap;
use std::time::Instant;

use glam::Vec3;
use godot::classes::{NavigationLink2D, NavigationRegion2D, NavigationServer2D, TileMapLayer, World2D};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use hammerite_core::mesh::Link;
use hammerite_core::route::Links;

use super::colliders::Target;
use crate::support::space::world_id_of;
use regions::{FlatRegion, read_link};
pub use solid_cells::{SolidCellCopy, SolidCells};
pub use tile_kinds::Masks;
use tile_layer::TileLayer;

/// How many chunks of each layer are read again in a frame in which something sounds, and in one in which nothing does.
const CHUNKS_PER_FRAME: [usize; 2] = [8, 2];
/// Finding a layer's extent takes a pass over all of its cells when one has changed.
const FRAMES_BETWEEN_EXTENTS: u64 = 16;

pub struct Flat {
    world: Gd<World2D>,
    pub masks: Masks,
    layers: BTreeMap<InstanceId, TileLayer>,
    regions: BTreeMap<InstanceId, FlatRegion>,
    link_nodes: BTreeMap<InstanceId, Gd<NavigationLink2D>>,
    links: Vec<Link>,
    pub solid_cells: Option<SolidCellCopy>,
    has_new_floor: bool,
    /// Counts the times that scripts may have run. Within one look, no chunk is read twice.
    look: u64,
    frame: u64,
    /// The obstacles' count, when `look_in` last ran.
    portal_changes: u64,
}

impl Flat {
    pub fn new(world: Gd<World2D>) -> Self {
        let (layers, regions, link_nodes, links, solid_cells) = Default::default();
        let masks = Masks { collision: u32::MAX, navigation: u32::MAX };
        Self {
            world,
            masks,
            layers,
            regions,
            link_nodes,
            links,
            solid_cells,
            has_new_floor: false,
            look: 1,
            frame: 0,
            portal_changes: 0,
        }
    }

    pub fn is_caught_up(&self) -> bool {
        self.layers.values().all(TileLayer::is_read)
    }

    pub fn is_baking(&self) -> bool {
        self.regions.values().any(FlatRegion::is_baking)
    }

    /// Follows the nodes, of which those in `changed` have come or gone. It reads new chunks until the deadline, if any.
    pub fn follow(&mut self, changed: Vec<InstanceId>, target: &mut Target, deadline: Option<Instant>) {
        self.look += 1;
        changed.into_iter().for_each(|id| self.admit(id, target));
        for layer in self.layers.values_mut() {
            layer.follow(self.masks, target);
            layer.catch_up(self.look, target, || deadline.is_none_or(|deadline| Instant::now() < deadline));
        }
        self.solid_cells.iter_mut().for_each(|cells| cells.follow(target));
        for region in self.regions.values_mut() {
            self.has_new_floor |= region.follow(self.masks.navigation, self.world.get_navigation_map(), target.space);
        }
        let links = self.link_nodes.values().filter_map(|node| read_link(node, self.masks.navigation, target.space));
        self.has_new_floor |= std::mem::replace(&mut self.links, links.collect()) != self.links;
        if self.is_caught_up() {
            self.give_floor(target);
        }
    }

    /// Once in a frame.
    pub fn look_round(&mut self, is_in_use: bool, target: &mut Target) {
        self.frame += 1;
        for layer in self.layers.values_mut() {
            if self.frame.is_multiple_of(FRAMES_BETWEEN_EXTENTS) {
                layer.find_new_chunks();
            }
            layer.look_round(CHUNKS_PER_FRAME[usize::from(!is_in_use)], self.look, target);
        }
        self.give_floor(target);
    }

    /// For the editor, where any cell may have been painted.
    pub fn look_everywhere(&mut self, target: &mut Target) {
        self.look += 1;
        for layer in self.layers.values_mut() {
            layer.find_new_chunks();
            layer.look_round(usize::MAX / 2, self.look, target);
        }
        self.give_floor(target);
    }

    /// Before routes from `sound` that are likely to stay within `bounds`.
    pub fn look_in(&mut self, bounds: Bounds, sound: Vec3, target: &mut Target) {
        let portal_changes = target.router.obstacles().portal_changes;
        if std::mem::replace(&mut self.portal_changes, portal_changes) != portal_changes {
            // A portal may have taken the place of a cell, or given it back.
            self.look += 1;
            self.solid_cells.iter_mut().for_each(|cells| cells.follow(target));
        }
        self.layers.values_mut().for_each(|layer| layer.look_in(bounds, sound, self.look, target));
        self.give_floor(target);
    }

    fn admit(&mut self, id: InstanceId, target: &mut Target) {
        if let Some(mut layer) = self.layers.remove(&id) {
            layer.clear(target);
        }
        self.regions.remove(&id);
        self.link_nodes.remove(&id);
        self.has_new_floor = true;
        let node = Gd::<Node>::try_from_instance_id(id).ok();
        let Some(node) = node.filter(|node| world_id_of(node) == Some(self.world.instance_id())) else { return };
        godot::classes::match_class! { node,
            layer @ TileMapLayer => drop(self.layers.insert(id, TileLayer::new(layer))),
            region @ NavigationRegion2D => drop(self.regions.insert(id, FlatRegion::new(region))),
            link @ NavigationLink2D => drop(self.link_nodes.insert(id, link)),
        }
    }

    fn give_floor(&mut self, target: &mut Target) {
        for layer in self.layers.values_mut() {
            self.has_new_floor |= std::mem::take(&mut layer.has_new_floor);
        }
        if std::mem::take(&mut self.has_new_floor) {
            let of_nodes = self.regions.values().filter_map(|region| region.region.as_ref());
            let regions: Vec<_> = self.layers.values().flat_map(TileLayer::regions).chain(of_nodes).collect();
            // An engine that is built without navigation has no map.
            let map = Some(self.world.get_navigation_map()).filter(Rid::is_valid);
            let radius = map.map_or(0.0, |map| NavigationServer2D::singleton().map_get_link_connection_radius(map));
            target
                .router
                .set_mesh(&regions, Links { all: self.links.clone(), radius: radius * target.space.metres_per_unit.x });
        }
    }
}
