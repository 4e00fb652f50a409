//! The one piece of process-wide state: which manager, receivers and portals each world has.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::{Engine, World3D};
use godot::prelude::*;
use parking_lot::Mutex;

use super::MapHandle;
use crate::nodes::portal::HammeriteAudioPortal3D;
use crate::nodes::receiver::HammeriteAudioReceiver3D;
use crate::support::complain;

struct Manager {
    node: InstanceId,
    world: InstanceId,
    map: MapHandle,
}

struct Member {
    node: InstanceId,
    world: InstanceId,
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

pub fn world_of(node: &Gd<Node>) -> Option<Gd<World3D>> {
    node.is_inside_tree().then(|| node.get_viewport()?.find_world_3d()).flatten()
}

pub fn map_of(node: &Gd<Node>) -> Option<MapHandle> {
    in_charge(world_of(node)?.instance_id()).map(|(_, map)| map)
}

pub fn manager_of(node: &Gd<Node>) -> Option<InstanceId> {
    in_charge(world_of(node)?.instance_id()).map(|(manager, _)| manager)
}

pub fn manager_with(map: &MapHandle) -> Option<InstanceId> {
    REGISTRY.lock().managers.iter().find(|manager| manager.map == *map).map(|manager| manager.node)
}

/// None unless exactly one world has a map. `look` must neither wait nor use the registry.
pub fn with_only_map<R>(look: impl FnOnce(&MapHandle) -> R) -> Option<R> {
    let registry = REGISTRY.lock();
    let newest = registry.managers.last()?;
    registry.managers.iter().all(|other| other.world == newest.world).then(|| look(&newest.map))
}

/// The emitter's map; with no emitter in the tree, the only map, else the root viewport's.
pub fn map_for_sound(emitter: Option<&Gd<Node>>) -> Option<MapHandle> {
    if let Some(emitter) = emitter.filter(|emitter| emitter.is_inside_tree()) {
        return map_of(emitter);
    }
    with_only_map(MapHandle::clone)
        .or_else(|| map_of(&Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?.get_root()?.upcast()))
}

pub fn maps() -> Vec<MapHandle> {
    REGISTRY.lock().managers.iter().map(|manager| manager.map.clone()).collect()
}

pub fn add_manager(node: InstanceId, world: InstanceId, map: MapHandle) {
    REGISTRY.lock().managers.push(Manager { node, world, map });
    hand_over(world);
}

pub fn remove_manager(node: InstanceId) {
    let mut registry = REGISTRY.lock();
    let Some(at) = registry.managers.iter().position(|manager| manager.node == node) else { return };
    let world = registry.managers.remove(at).world;
    let was_in_charge = registry.managers[at..].iter().all(|newer| newer.world != world);
    drop(registry);
    if was_in_charge {
        hand_over(world);
    }
}

/// Lets go of all that the registry holds of Godot's, before the library is unloaded.
pub fn clear() {
    let managers = std::mem::take(&mut REGISTRY.lock().managers);
    managers.iter().for_each(|manager| manager.map.with(super::Map::leave_world).unwrap_or_default());
}

/// A receiver's or a portal's place in the registry, for as long as it is in a world.
pub struct Membership {
    /// Counts up in the order of entering.
    pub number: u64,
}

impl Membership {
    pub fn new(node: &Gd<Node>) -> Option<Self> {
        let member = Member { node: node.instance_id(), world: world_of(node)?.instance_id() };
        let mut registry = REGISTRY.lock();
        let number = registry.next_number;
        registry.next_number += 1;
        registry.members.insert(number, member);
        Some(Self { number })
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
    let members: Vec<_> =
        REGISTRY.lock().members.values().filter(|member| member.world == world).map(|member| member.node).collect();
    for node in members {
        if let Ok(mut receiver) = Gd::<HammeriteAudioReceiver3D>::try_from_instance_id(node) {
            receiver.bind_mut().find_map();
        } else if let Ok(mut portal) = Gd::<HammeriteAudioPortal3D>::try_from_instance_id(node) {
            portal.bind_mut().find_map();
        }
    }
}
