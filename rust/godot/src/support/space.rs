//! Which world a node is in. With `node_handle.rs`, this is all that the maps and the registry know of 3D nodes.

use godot::classes::{Engine, World3D};
use godot::prelude::*;

/// None out of the tree.
pub fn world_of(node: &Gd<Node>) -> Option<Gd<World3D>> {
    node.get_viewport()?.find_world_3d()
}

pub fn world_id_of(node: &Gd<Node>) -> Option<InstanceId> {
    world_of(node).map(|world| world.instance_id())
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
