//! The node or the resource that a message is about, and what the message calls it.

use godot::classes::Engine;
use godot::prelude::*;

use super::node_handle::Spatial;
use super::space::lineage;

#[derive(Clone, PartialEq)]
pub enum Culprit {
    /// For an argument that belongs to no node. Godot's backtrace shows the call.
    Nobody,
    Node(InstanceId),
    /// A resource that its users know by a name of its own, as they do a sound type.
    Named(String),
}

impl Culprit {
    /// A scene that loads sets a node's properties before its name, and so do many scripts.
    pub fn awaits_its_name(&self) -> bool {
        self.node().is_some_and(|node| node.get_name().is_empty())
    }

    /// A node's path, since every guard has a node named Ears. In the editor it starts at the edited scene's root.
    pub fn name(&self) -> Option<String> {
        if let Self::Named(name) = self {
            return (!name.is_empty()).then(|| format!("\"{name}\""));
        }
        let node = self.node()?;
        // Godot lets no other thread walk the tree.
        if !godot::init::is_main_thread() {
            return Some(name_or_class(&node));
        }
        let is_edited = Engine::singleton().is_editor_hint() && node.is_inside_tree();
        let root = is_edited.then(|| node.get_tree().get_edited_scene_root()).flatten();
        let above_root = root.and_then(|root| root.get_parent());
        let is_in_scene = |node: &Gd<Node>| Some(node) != above_root.as_ref() && !is_root_window(node);
        let mut names: Vec<_> = lineage(node).take_while(is_in_scene).map(|node| name_or_class(&node)).collect();
        names.reverse();
        (!names.is_empty()).then(|| names.join("/"))
    }

    fn node(&self) -> Option<Gd<Node>> {
        let Self::Node(id) = self else { return None };
        Gd::try_from_instance_id(*id).ok()
    }
}

fn is_root_window(node: &Gd<Node>) -> bool {
    node.is_inside_tree() && node.get_parent().is_none()
}

fn name_or_class(node: &Gd<Node>) -> String {
    let name = node.get_name();
    if name.is_empty() { node.get_class().to_string() } else { name.to_string() }
}

impl<T: Inherits<Node>> From<&Gd<T>> for Culprit {
    fn from(node: &Gd<T>) -> Self {
        Self::Node(node.instance_id_unchecked())
    }
}

impl From<&Spatial> for Culprit {
    fn from(node: &Spatial) -> Self {
        Self::from(&node.node())
    }
}

impl From<InstanceId> for Culprit {
    fn from(node: InstanceId) -> Self {
        Self::Node(node)
    }
}

impl From<Option<InstanceId>> for Culprit {
    fn from(node: Option<InstanceId>) -> Self {
        node.map_or(Self::Nobody, Self::Node)
    }
}

impl From<&StringName> for Culprit {
    fn from(name: &StringName) -> Self {
        Self::Named(name.to_string())
    }
}
