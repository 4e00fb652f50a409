//! The mistakes that the scene dock warns of.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::TileMapLayer;
use godot::classes::tile_set::TileShape;
use godot::prelude::*;

use super::census::{Census, names_in, sound_types_of, types_of};
use super::nodes::{ask_portal, is_receiver};
use crate::engine::emitter::HammeriteAudioEngineEmitter3D;
use crate::level::Level;
use crate::resources::sound_type::SoundTypes;
use crate::support::space::{self, Dimension};
use crate::world::registry;

const NO_LEVEL: &str = "There is no baked navigation mesh on the navigation_layers and no collider in the occlusion_mask, \
    so nothing stops a sound. Give the walls and floors colliders.";
const NO_2D_LEVEL: &str = "There is no navigation polygon on the navigation_layers and no collider in the \
    occlusion_mask, so nothing stops a sound. Give the wall tiles a physics layer, or call set_solid_cells() in a script.";
const NO_TYPES: &str =
    "This receiver has no heard_types, so it hears nothing. Add one here, or call add_heard_type() in a script.";
const OFF_LEVEL: &str = "This portal touches no navigation mesh and no collider, so it closes nothing off. Put it in a \
    doorway, a window or a hatch.";
const NO_AREA: &str = "This portal has no area, and is left out. Give it a size and a scale above 0.";

pub fn find(census: &Census, project: &SoundTypes) -> BTreeMap<InstanceId, Vec<String>> {
    let defined = census.defined_types(project);
    let mut found = BTreeMap::<_, Vec<String>>::new();
    let mut warn = |node: &Gd<Node>, warnings: Vec<String>| {
        if !warnings.is_empty() {
            found.entry(node.instance_id()).or_default().extend(warnings);
        }
    };
    census.managers.iter().for_each(|manager| warn(manager, of_manager(manager, census, project)));
    census.portals.iter().for_each(|portal| warn(portal, of_portal(portal, census).into_iter().collect()));
    for area in &census.noise_areas {
        // Without a region it is a river or a room that is saved as a scene.
        warn(area, of_missing_manager(area, census, true).into_iter().collect());
    }
    for node in census.nodes_with_types() {
        let types = types_of(&node);
        // A guard or a prop that is saved as a scene gets its manager from the level.
        let is_part = census.root.as_ref().is_some_and(|root| {
            *root == node || root.is_class("CollisionObject3D") || root.is_class("CollisionObject2D")
        });
        if is_receiver(&node) || !types.is_empty() {
            warn(&node, of_missing_manager(&node, census, is_part).into_iter().collect());
        }
        warn(&node, of_parent(&node).into_iter().collect());
        if is_receiver(&node) && types.is_empty() {
            warn(&node, vec![NO_TYPES.into()]);
        }
        warn(&node, of_engine(&node).into_iter().collect());
        warn(&node, types.iter().filter_map(|name| of_type(name, &defined)).collect());
    }
    found
}

fn of_manager(manager: &Gd<Node>, census: &Census, project: &SoundTypes) -> Vec<String> {
    let mut warnings = Vec::new();
    let (dimension, world) = (Dimension::of(manager), space::world_id_of(manager));
    if census.managers.iter().any(|other| other != manager && space::world_id_of(other) == world) {
        let class = dimension.manager_class();
        warnings.push(format!(
            "This world has more than one {class}, and only the last to enter the tree works. Remove the others."
        ));
    }
    if ask_level(manager, |level| Some(level.is_empty())) == Some(true)
        && !census.root.as_ref().is_some_and(may_build_walls)
    {
        warnings.push(if dimension == Dimension::Flat { NO_2D_LEVEL } else { NO_LEVEL }.into());
    }
    warnings.extend(of_vertical_scale(manager, census));
    for (list, place) in [(&sound_types_of(manager), "sound_types"), (project, "the project's list")] {
        let (names, mut seen) = (names_in(list), BTreeSet::new());
        if names.iter().any(String::is_empty) {
            warnings.push(format!("A sound type in {place} has no name, so nothing uses it. Name it."));
        }
        let twice: BTreeSet<_> = names.iter().filter(|name| !name.is_empty() && !seen.insert(*name)).collect();
        warnings.extend(twice.into_iter().map(|name| {
            format!("Two sound types in {place} are named \"{name}\", and only the later counts. Rename or remove one.")
        }));
    }
    warnings
}

/// Whether the node, or one under it, has a script that may add the level's walls when the game runs. The scripts of
/// characters and loose props do not count, since every level has those.
fn may_build_walls(node: &Gd<Node>) -> bool {
    let movers = ["CharacterBody3D", "CharacterBody2D", "RigidBody3D", "RigidBody2D"];
    if movers.into_iter().any(|class| node.is_class(class)) {
        return false;
    }
    node.get_script().is_some() || node.get_children().iter_shared().any(|child| may_build_walls(&child))
}

/// Only while the scale is at its default. Any other value was chosen.
fn of_vertical_scale(manager: &Gd<Node>, census: &Census) -> Option<String> {
    manager.get("vertical_scale").try_to::<f64>().ok().filter(|&scale| scale == 1.0)?;
    census.tile_layers.iter().find_map(|layer| {
        let layer = layer.clone().try_cast::<TileMapLayer>().ok()?;
        let tile_set = layer.get_tile_set().filter(|set| set.get_tile_shape() == TileShape::ISOMETRIC)?;
        let size = tile_set.get_tile_size().to_vector2() * layer.get_global_scale().abs();
        let scale = (size.x / size.y * 1000.0).round() / 1000.0;
        (scale.is_finite() && (scale - 1.0).abs() > 0.05).then(|| {
            format!(
                "{} has isometric tiles, so sound carries over more of them down the screen than across it. Set \
                 vertical_scale to {scale}.",
                layer.get_name()
            )
        })
    })
}

fn of_portal(node: &Gd<Node>, census: &Census) -> Option<String> {
    let Some(frame) = ask_portal(node, |portal| portal.frame())? else {
        return Some(NO_AREA.into());
    };
    if has_no_manager(node) {
        // Without a region it is a door that is saved as a scene.
        return of_missing_manager(node, census, true);
    }
    let is_in_level = ask_level(node, |level| level.is_in_level(&frame));
    (is_in_level == Some(false)).then(|| OFF_LEVEL.into())
}

/// A scene that may be a part of a level, and has no region, needs no manager of its own.
fn of_missing_manager(node: &Gd<Node>, census: &Census, may_be_part: bool) -> Option<String> {
    if !has_no_manager(node) {
        return None;
    }
    let dimension = Dimension::of(node);
    let class = dimension.manager_class();
    if let Some(other) = census.managers.iter().find(|manager| Dimension::of(manager) != dimension) {
        return Some(format!(
            "This scene has no {class}, and its {} serves only {other_kind} nodes. Add a {class}, or use this node's \
             {other_kind} class.",
            other.get_class(),
            other_kind = name_of(Dimension::of(other)),
        ));
    }
    (census.has_regions_for(node) || !may_be_part).then(|| {
        format!("This scene has no {class}, so no sound finds a route. Add one, unless the scene goes into a level that has one.")
    })
}

/// A node takes no position from a parent of the other dimension.
fn of_parent(node: &Gd<Node>) -> Option<String> {
    let dimension = Dimension::of(node);
    let mut ancestors = space::lineage(node.clone()).skip(1).take_while(|it| !it.is_class("Viewport"));
    let stranger = ancestors.find(|it| it.is_class(if dimension == Dimension::Flat { "Node3D" } else { "Node2D" }))?;
    // A whole level of the other kind may hang there, and then it has a manager.
    let is_level_of_its_own = !has_no_manager(node) && node.get_parent().as_ref() != Some(&stranger);
    let (kind, other_kind) = (name_of(dimension), name_of(Dimension::of(&stranger)));
    let twin = if is_receiver(node) { "Receiver" } else { "Emitter" };
    (!is_level_of_its_own).then(|| {
        format!(
            "This {kind} node is under the {other_kind} node {}, so it does not move with it, and the {other_kind} level \
             does not know of it. Use a HammeriteAudio{twin}{other_kind}.",
            stranger.get_name()
        )
    })
}

fn name_of(dimension: Dimension) -> &'static str {
    if dimension == Dimension::Flat { "2D" } else { "3D" }
}

fn of_engine(node: &Gd<Node>) -> Option<String> {
    node.clone().try_cast::<HammeriteAudioEngineEmitter3D>().ok()?.bind().warning()
}

fn of_type(name: &str, defined: &BTreeSet<String>) -> Option<String> {
    if defined.contains(name) {
        return None;
    }
    let meant = defined.iter().find(|other| is_nearly(name, other))?;
    Some(format!(
        "No sound type is named \"{name}\". Did you mean \"{meant}\"? If not, define \"{name}\" in the manager's sound_types."
    ))
}

/// A slip of the hand or of the case, but not `step_1` beside `step_2`.
fn is_nearly(a: &str, b: &str) -> bool {
    let is_numbered_apart = a.trim_end_matches(char::is_numeric) == b.trim_end_matches(char::is_numeric);
    let slips = (a.chars().count().max(b.chars().count()) / 4).min(2);
    !is_numbered_apart && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= slips
}

fn has_no_manager(node: &Gd<Node>) -> bool {
    registry::manager_of(node).is_none()
}

/// None while the mesh is on its way.
fn ask_level(node: &Gd<Node>, question: impl FnOnce(&mut Level) -> Option<bool>) -> Option<bool> {
    let map = registry::map_of(node)?;
    map.with(|map| if map.can_route() { question(map.host.level.as_mut()?) } else { None })?
}
