//! Which world a node is in. With `node_handle.rs`, this is all that the maps and the registry know of a node's space.

use godot::classes::node::ProcessMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{CanvasItem, Engine, World2D, World3D};
use godot::prelude::*;

/// What a map belongs to. A viewport has one of each kind.
#[derive(Clone)]
pub enum World {
    Solid(Gd<World3D>),
    Flat(Gd<World2D>),
}

impl World {
    pub fn dimension(&self) -> Dimension {
        match self {
            Self::Solid(_) => Dimension::Solid,
            Self::Flat(_) => Dimension::Flat,
        }
    }

    pub fn id(&self) -> InstanceId {
        match self {
            Self::Solid(world) => world.instance_id(),
            Self::Flat(world) => world.instance_id(),
        }
    }
}

/// Whether a map, or a class, is the 3D one or the 2D one.
#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    Solid,
    Flat,
}

impl Dimension {
    /// 2D for a `CanvasItem`, else 3D.
    pub fn of(node: &Gd<Node>) -> Self {
        if node.clone().try_cast::<CanvasItem>().is_ok() { Self::Flat } else { Self::Solid }
    }

    /// Of the node's viewport, whatever the node's own class. None out of the tree.
    pub fn world_at(self, node: &Gd<Node>) -> Option<World> {
        let viewport = node.get_viewport()?;
        match self {
            Self::Solid => viewport.find_world_3d().map(World::Solid),
            Self::Flat => viewport.find_world_2d().map(World::Flat),
        }
    }

    /// Whether a node leaves its world with this notification. It may enter another with the same one.
    pub fn is_exit(self, notification: i32) -> bool {
        use CanvasItemNotification as In2D;
        match self {
            Self::Solid => Node3DNotification::from(notification) == Node3DNotification::EXIT_WORLD,
            Self::Flat => matches!(notification.into(), In2D::EXIT_TREE | In2D::WORLD_2D_CHANGED),
        }
    }

    pub fn is_entry(self, notification: i32) -> bool {
        use {CanvasItemNotification as In2D, Node3DNotification as In3D};
        match self {
            Self::Solid => matches!(notification.into(), In3D::ENTER_WORLD | In3D::EXTENSION_RELOADED),
            Self::Flat => {
                matches!(notification.into(), In2D::ENTER_TREE | In2D::WORLD_2D_CHANGED | In2D::EXTENSION_RELOADED)
            }
        }
    }

    /// For messages.
    pub fn static_class(self) -> &'static str {
        match self {
            Self::Solid => "HammeriteAudio",
            Self::Flat => "HammeriteAudio2D",
        }
    }

    /// For messages.
    pub fn manager_class(self) -> &'static str {
        match self {
            Self::Solid => "HammeriteAudioManager",
            Self::Flat => "HammeriteAudioManager2D",
        }
    }
}

/// The 2D one for a `CanvasItem`, else the 3D one. None out of the tree.
pub fn world_of(node: &Gd<Node>) -> Option<World> {
    Dimension::of(node).world_at(node)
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

/// By its own process mode or by that of an ancestor, and not by a pause.
pub fn is_disabled(node: Gd<Node>) -> bool {
    let mode = lineage(node).map(|node| node.get_process_mode()).find(|&mode| mode != ProcessMode::INHERIT);
    mode == Some(ProcessMode::DISABLED)
}

/// The node, then its ancestors.
pub fn lineage(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}
