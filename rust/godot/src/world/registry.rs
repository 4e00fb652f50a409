//! Which managers, receivers and portals each world has. It knows them all by id, so a freed one is merely not found.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use parking_lot::Mutex;

use super::inbox;
use super::map::Map;
use super::map_handle::MapHandle;
use crate::support::node_handle::{NodeHandle, NodeLease, Spatial};
use crate::support::space::{Dimension, World};
use crate::support::{complain, space};

struct Manager {
    node: InstanceId,
    world: InstanceId,
    dimension: Dimension,
    map: MapHandle,
}

#[derive(Clone, Copy)]
struct Member {
    node: InstanceId,
    world: InstanceId,
    on_new_manager: fn(InstanceId),
}

struct Registry {
    /// Oldest first. Of those in one world, the last is in charge.
    managers: Vec<Manager>,
    members: BTreeMap<u64, Member>,
    next_number: u64,
}

/// Never held while a node is used, or while waiting for a map.
static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { managers: Vec::new(), members: BTreeMap::new(), next_number: 0 });
static GENERATION: AtomicU64 = AtomicU64::new(0);

/// Changes whenever a manager comes or goes.
pub fn generation() -> u64 {
    GENERATION.load(Ordering::Relaxed)
}

pub fn map_of(node: &Gd<Node>) -> Option<MapHandle> {
    in_charge(space::world_id_of(node)?).map(|(_, map)| map)
}

pub fn manager_of(node: &Gd<Node>) -> Option<InstanceId> {
    in_charge(space::world_id_of(node)?).map(|(manager, _)| manager)
}

/// As `map_of`, whatever the node's own class.
pub fn map_at(node: &Gd<Node>, dimension: Dimension) -> Option<MapHandle> {
    in_charge(dimension.world_at(node)?.id()).map(|(_, map)| map)
}

pub fn manager_with(map: &MapHandle) -> Option<InstanceId> {
    REGISTRY.lock().managers.iter().find(|manager| manager.map == *map).map(|manager| manager.node)
}

/// None unless exactly one world of that dimension has a map. `look` must use neither the map nor the registry.
pub fn with_only_map<R>(dimension: Dimension, look: impl FnOnce(&MapHandle) -> R) -> Option<R> {
    let registry = REGISTRY.lock();
    let mut managers = registry.managers.iter().filter(|manager| manager.dimension == dimension);
    let newest = managers.next_back()?;
    managers.all(|other| other.world == newest.world).then(|| look(&newest.map))
}

/// The emitter's map; with no emitter in the tree, the only map, else the root viewport's.
pub fn map_for_sound(emitter: Option<&Gd<Node>>, dimension: Dimension) -> Option<MapHandle> {
    if let Some(emitter) = emitter.filter(|emitter| emitter.is_inside_tree()) {
        return map_at(emitter, dimension);
    }
    with_only_map(dimension, MapHandle::clone).or_else(|| map_at(&space::root_viewport()?, dimension))
}

pub fn maps() -> Vec<MapHandle> {
    REGISTRY.lock().managers.iter().map(|manager| manager.map.clone()).collect()
}

pub fn maps_in(dimension: Dimension) -> Vec<MapHandle> {
    let registry = REGISTRY.lock();
    registry.managers.iter().filter(|it| it.dimension == dimension).map(|manager| manager.map.clone()).collect()
}

pub fn add_manager(node: InstanceId, world: &World, map: MapHandle) {
    REGISTRY.lock().managers.push(Manager { node, world: world.id(), dimension: world.dimension(), map });
    hand_over(world.id());
}

pub fn remove_manager(node: InstanceId) {
    let mut registry = REGISTRY.lock();
    let Some(at) = registry.managers.iter().position(|manager| manager.node == node) else { return };
    let world = registry.managers.remove(at).world;
    let was_in_charge = registry.managers[at..].iter().all(|newer| newer.world != world);
    let was_last = registry.managers.is_empty();
    drop(registry);
    if was_in_charge {
        hand_over(world);
    }
    if was_last {
        // No tick will take these, and at the end of the game their data would leak.
        drop(inbox::take());
    }
}

/// Lets go of all that the registry holds of Godot's, before the library is unloaded.
pub fn clear() {
    let managers = std::mem::take(&mut REGISTRY.lock().managers);
    for manager in managers {
        manager.map.change(Map::leave_world);
    }
    drop(inbox::take());
}

/// A receiver's or a portal's place in the registry, for as long as it is in a world.
pub struct Membership {
    /// Counts up in the order of entering.
    pub number: u64,
}

impl Membership {
    /// `on_new_manager` is called with the node's id whenever another manager, or none, takes charge of its world.
    pub fn new(node: &Gd<Node>, on_new_manager: fn(InstanceId)) -> Option<Self> {
        let member = Member { node: node.instance_id(), world: space::world_id_of(node)?, on_new_manager };
        let mut registry = REGISTRY.lock();
        let number = registry.next_number;
        registry.next_number += 1;
        registry.members.insert(number, member);
        Some(Self { number })
    }
}

/// All that a node has while it is in a world: its place in the registry, and the lease for its map's handle.
pub struct Presence(Membership, NodeLease);

impl Presence {
    /// See [`Membership::new`].
    ///
    /// # Safety
    /// The result goes into a field of `node`, and stays there.
    pub unsafe fn new(node: Spatial, on_new_manager: fn(InstanceId)) -> Option<Self> {
        // SAFETY: as the caller has promised.
        Some(Self(Membership::new(&node.node(), on_new_manager)?, unsafe { NodeLease::new(node) }))
    }

    pub fn number(&self) -> u64 {
        self.0.number
    }

    pub fn handle(&self) -> NodeHandle {
        self.1.handle()
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        REGISTRY.lock().members.remove(&self.number);
    }
}

fn in_charge(world: InstanceId) -> Option<(InstanceId, MapHandle)> {
    let registry = REGISTRY.lock();
    registry.managers.iter().rfind(|manager| manager.world == world).map(|manager| (manager.node, manager.map.clone()))
}

/// Moves the world's members to the manager that is in charge now.
fn hand_over(world: InstanceId) {
    GENERATION.fetch_add(1, Ordering::Relaxed);
    complain::forget();
    let members: Vec<_> = REGISTRY.lock().members.values().filter(|member| member.world == world).copied().collect();
    for member in members {
        (member.on_new_manager)(member.node);
    }
}
