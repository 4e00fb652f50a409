//! "Fit Portal to Door": gives each selected door a portal of its size, or refits the one that it has.

use godot::classes::EditorUndoRedoManager;
use godot::prelude::*;
use hammerite_core::route::Frame;

use super::census::Census;
use super::extent::leaf_of;
use super::nodes::{ask_portal, is_editable};
use crate::nodes::portal::HammeriteAudioPortal3D;
use crate::nodes::portal_2d::HammeriteAudioPortal2D;
use crate::support::convert::{flatten, to_godot};
use crate::support::space::Dimension;

struct Fitting {
    door: Gd<Node>,
    leaf: Frame,
    /// None if one has to be made.
    portal: Option<Gd<Node>>,
}

/// Returns what the user should be told about the nodes that were left as they are.
pub fn fit_portals(selected: &[Gd<Node>], root: &Gd<Node>, history: &mut Gd<EditorUndoRedoManager>) -> Vec<String> {
    let census = Census::take(Some(root.clone()));
    let (portals, doors): (Vec<_>, Vec<_>) = selected.iter().partition(|node| census.portals.contains(node));
    if doors.is_empty() {
        return vec!["Select a door, or the root of its scene, and try again.".into()];
    }
    let chosen = if let ([portal], [_]) = (&portals[..], &doors[..]) { Some(*portal) } else { None };
    let (mut fittings, mut notes) = (Vec::new(), Vec::new());
    for door in doors {
        match plan(door, chosen, &census, root) {
            Ok(fitting) => fittings.push(fitting),
            Err(why) => notes.push(format!("No portal was fitted to {}: {why}", door.get_name())),
        }
    }
    if !fittings.is_empty() {
        history.create_action_ex("Fit Portal to Door").custom_context(root).done();
        fittings.into_iter().for_each(|fitting| record(fitting, root, history));
        history.commit_action();
    }
    notes
}

/// Whether the portal's rectangle is where the leaf is, give or take a third of the leaf.
pub fn is_at(portal: &Gd<Node>, leaf: &Frame) -> bool {
    let frame = ask_portal(portal, |portal| portal.frame()).flatten();
    frame.is_some_and(|frame| frame.nearest(leaf.center).distance(leaf.center) < leaf.half_size.x * 2.0 / 3.0)
}

pub fn door_of(portal: &Gd<Node>) -> Option<Gd<Node>> {
    ask_portal(portal, |portal| portal.door())?
}

fn plan(door: &Gd<Node>, chosen: Option<&Gd<Node>>, census: &Census, root: &Gd<Node>) -> Result<Fitting, &'static str> {
    if door == root && (door.is_class("CollisionObject3D") || door.is_class("CollisionObject2D")) {
        return Err("it is the scene's root and moves, while its portal has to stay still. Put it under a plain node.");
    }
    let leaf = leaf_of(door).ok_or("it has no collision shape, mesh or sprite to measure.")?;
    let mut portals = census.portals.iter().filter(|portal| Dimension::of(portal) == Dimension::of(door));
    if portals.clone().any(|portal| door.is_ancestor_of(portal) && door_of(portal).is_some_and(|its| its != *door)) {
        return Err("it has a portal in it that serves another node. Select that node.");
    }
    let portal = (portals.clone().find(|portal| Some(*portal) == chosen))
        .or_else(|| portals.clone().find(|portal| door_of(portal).as_ref() == Some(door)))
        .or_else(|| portals.find(|portal| door_of(portal).is_none() && is_at(portal, &leaf)));
    if portal.is_some_and(|portal| !is_editable(portal, root)) {
        return Err("its portal is inside another scene. Open that scene.");
    }
    Ok(Fitting { door: door.clone(), leaf, portal: portal.cloned() })
}

fn record(Fitting { door, leaf, portal }: Fitting, root: &Gd<Node>, history: &mut Gd<EditorUndoRedoManager>) {
    let (dimension, size) = (Dimension::of(&door), leaf.half_size * 2.0);
    let (pose, size_property, size) = match dimension {
        Dimension::Solid => {
            let [across, up] = leaf.axes.map(to_godot);
            let pose = Transform3D::new(Basis::from_cols(across, up, across.cross(up)), to_godot(leaf.center));
            (pose.to_variant(), "size", Vector2::new(size.x, size.y).to_variant())
        }
        Dimension::Flat => {
            let pose = Transform2D::from_angle_origin(flatten(leaf.axes[0]).angle(), flatten(leaf.center));
            (pose.to_variant(), "width", size.x.to_variant())
        }
    };
    let portal = match portal {
        Some(portal) => {
            // In this order, since a new door takes its present pose as shut.
            for property in ["transform", size_property, "door", "shut_poses"] {
                history.add_undo_property(&portal, property, &portal.get(property));
            }
            portal
        }
        None => {
            let parent = if door == *root { Some(door.clone()) } else { door.get_parent() };
            let Some(parent) = parent else { return };
            let mut portal: Gd<Node> = match dimension {
                Dimension::Solid => HammeriteAudioPortal3D::new_alloc().upcast(),
                Dimension::Flat => HammeriteAudioPortal2D::new_alloc().upcast(),
            };
            portal.set_name(&format!("{}Portal", door.get_name()));
            history.add_do_method(
                &door,
                if door == *root { "add_child" } else { "add_sibling" },
                vslice![portal, true],
            );
            history.add_do_property(&portal, "owner", &root.to_variant());
            history.add_do_reference(&portal);
            history.add_undo_method(&parent, "remove_child", vslice![portal]);
            portal
        }
    };
    history.add_do_property(&portal, "global_transform", &pose);
    history.add_do_property(&portal, size_property, &size);
    if portal.is_ancestor_of(&door) {
        history.add_do_property(&door, "global_transform", &door.get("global_transform"));
        history.add_undo_property(&door, "transform", &door.get("transform"));
    }
    history.add_do_property(&portal, "door", &door.to_variant());
}
