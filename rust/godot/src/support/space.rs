//! Which world a node is in. With `node_handle.rs`, this is all that the maps and the registry know of a node's space.

use godot::classes::{CanvasItem, Engine, World2D, World3D};
use godot::prelude::*;

/// What a map belongs to. A viewport has one of each kind.
#[derive(Clone)]
pub enum World {
    Solid(Gd<World3D>),
    Flat(Gd<World2D>),
}

impl World {
    pub fn id(&self) -> InstanceId {
        match self {
            Self::Solid(world) => world.instance_id(),
            Self::Flat(world) => world.instance_id(),
        }
    }
}

/// The 2D one for a `CanvasItem`, else the 3D one. None out of the tree.
pub fn world_of(node: &Gd<Node>) -> Option<World> {
    let viewport = node.get_viewport()?;
    if node.clone().try_cast::<CanvasItem>().is_ok() {
        viewport.find_world_2d().map(World::Flat)
    } else {
        viewport.find_world_3d().map(World::Solid)
    }
}

pub fn world_id_of(node: &Gd<Node>) -> Option<InstanceId> {
    world_of(node).map(|world| world.id())
}

/// The node that a sound sits on in place of its emitter, while that node exists and is in the tree.
pub fn find_anchor(anchor: Option<InstanceId>) -> Option<Gd<Node3D>> {
    Gd::<Node3D>::try_from_instance_id(anchor?).ok().filter(|anchor| anchor.is_inside_tree())
}

pub fn root_viewport() -> Option<Gd<Node>> {
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    tree.get_root().map(Gd::upcast)
}

/// The node, then its ancestors.
pub fn lineage(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}
