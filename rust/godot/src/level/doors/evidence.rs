//! What the scene tree says about whether a body is a door.

use godot::classes::{Joint2D, Joint3D};
use godot::prelude::*;
use hammerite_core::doors::{Evidence, Naming, naming_of};

use crate::level::colliders::BodyNode;
use crate::support::space::lineage;

pub const GROUP: &str = "hammerite_door";
/// So many nodes above a body may name it, or be its hinge.
const LEVELS_ABOVE: usize = 3;

/// None for a body that is no door, whatever its form.
pub fn evidence_for(body: &Gd<Node>, source: &BodyNode, is_jointed: bool, group: &StringName) -> Option<Evidence> {
    let family: Vec<Gd<Node>> = with_nodes_above(body).collect();
    if let Some(marked) = family.iter().find(|node| node.is_in_group(group)) {
        return Some(if marked == body || holds_one_body(marked) { Evidence::Marked } else { Evidence::NamedAbove });
    }
    let mut by_name = None;
    for (level, node) in family.iter().enumerate() {
        match naming_of(&node.get_name().to_string()) {
            None => continue,
            Some(Naming::Door) if level == 0 || holds_one_body(node) => by_name = Some(Evidence::Named),
            // An imported body is the child of the mesh that has the name.
            Some(_) if level == 0 || level == 1 && is_mesh_of_one_body(node) => return None,
            Some(Naming::Door | Naming::RoundDoor) => by_name = Some(Evidence::NamedAbove),
            Some(Naming::OtherPart) => {}
        }
        break;
    }
    let by_kind = if is_jointed { Some(Evidence::Named) } else { source.is_made_to_move().then_some(Evidence::Moves) };
    // A level that is named after its doors has characters and props in it too.
    by_name.filter(|&evidence| evidence > Evidence::NamedAbove || !source.is_loose()).max(by_kind)
}

pub fn with_nodes_above(body: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    lineage(body.clone()).take(1 + LEVELS_ABOVE)
}

/// The bodies that a joint holds.
pub fn bodies_on(joint: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let paths = godot::classes::match_class! { joint.clone(),
        joint @ Joint3D => vec![joint.get_node_a(), joint.get_node_b()],
        joint @ Joint2D => vec![joint.get_node_a(), joint.get_node_b()],
        _ => Vec::new(),
    };
    paths.into_iter().filter(|path| !path.is_empty()).filter_map(|path| joint.get_node_or_null(&path))
}

fn is_mesh_of_one_body(node: &Gd<Node>) -> bool {
    node.is_class("GeometryInstance3D") && holds_one_body(node)
}

/// Itself included. It stops at the second, since the node may hold a whole level.
fn holds_one_body(node: &Gd<Node>) -> bool {
    fn count_bodies(node: &Gd<Node>, count: &mut usize) {
        let is_body =
            BodyNode::of(node.clone()).is_some_and(|it| !matches!(it, BodyNode::Csg(csg) if !csg.is_root_shape()));
        *count += usize::from(is_body || node.is_class("GridMap"));
        for at in 0..node.get_child_count() {
            match node.get_child(at) {
                Some(child) if *count < 2 => count_bodies(&child, count),
                _ => return,
            }
        }
    }
    let mut count = 0;
    count_bodies(node, &mut count);
    count == 1
}
