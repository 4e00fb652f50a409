//! Follows the navigation regions and links of a 2D level.

use std::collections::BTreeMap;

use godot::classes::{NavigationLink2D, NavigationRegion2D, NavigationServer2D, World2D};
use godot::prelude::*;
use hammerite_core::mesh::{Link, Region};
use hammerite_core::route::{Links, Router};

use super::regions::{FlatRegion, read_link};
use crate::level::space::{LevelSpace, Witness};
use crate::support::space::world_id_of;

pub struct FlatFloor {
    world: Gd<World2D>,
    /// The navigation layers that count.
    pub layers: u32,
    regions: BTreeMap<InstanceId, FlatRegion>,
    link_nodes: BTreeMap<InstanceId, Gd<NavigationLink2D>>,
    links: Vec<Link>,
    /// Since the router last got it.
    pub has_changed: bool,
}

impl FlatFloor {
    pub fn new(world: Gd<World2D>) -> Self {
        let (regions, link_nodes, links) = Default::default();
        Self { world, layers: u32::MAX, regions, link_nodes, links, has_changed: false }
    }

    pub fn is_baking(&self) -> bool {
        self.regions.values().any(FlatRegion::is_baking)
    }

    pub fn witnesses(&self) -> Vec<Witness> {
        Witness::of_regions(self.regions.values().filter_map(FlatRegion::with_pose), self.regions.len())
    }

    /// Follows the nodes, of which those in `changed` have come or gone.
    pub fn follow(&mut self, changed: Vec<InstanceId>, space: &LevelSpace) {
        changed.into_iter().for_each(|id| self.admit(id));
        for region in self.regions.values_mut() {
            self.has_changed |= region.follow(self.layers, self.world.get_navigation_map(), space);
        }
        let mut links = Vec::new();
        for node in self.link_nodes.values() {
            links.extend(read_link(node, self.layers, self.links.get(links.len()), space));
        }
        self.has_changed |= std::mem::replace(&mut self.links, links) != self.links;
    }

    /// Gives the router the regions, together with the floor of the tiles.
    pub fn give(&mut self, of_tiles: impl Iterator<Item = Region>, router: &mut Router, space: &LevelSpace) {
        self.has_changed = false;
        let regions: Vec<_> = of_tiles.chain(self.regions.values().filter_map(|it| it.region.clone())).collect();
        // An engine that is built without navigation has no map.
        let map = Some(self.world.get_navigation_map()).filter(Rid::is_valid);
        let radius = map.map_or(0.0, |map| NavigationServer2D::singleton().map_get_link_connection_radius(map));
        router.set_mesh(&regions, Links { all: self.links.clone(), radius: radius * space.metres_per_unit.x });
    }

    fn admit(&mut self, id: InstanceId) {
        self.regions.remove(&id);
        self.link_nodes.remove(&id);
        self.has_changed = true;
        let node = Gd::<Node>::try_from_instance_id(id).ok();
        let Some(node) = node.filter(|node| world_id_of(node) == Some(self.world.instance_id())) else { return };
        godot::classes::match_class! { node,
            region @ NavigationRegion2D => drop(self.regions.insert(id, FlatRegion::new(region))),
            link @ NavigationLink2D => drop(self.link_nodes.insert(id, link)),
        }
    }
}
