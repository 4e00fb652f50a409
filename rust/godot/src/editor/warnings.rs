//! The mistakes that the scene dock warns of.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::census::{Census, names_in, sound_types_of, types_of};
use crate::engine::emitter::HammeriteAudioEngineEmitter3D;
use crate::level::Level;
use crate::nodes::portal::HammeriteAudioPortal3D;
use crate::nodes::receiver::HammeriteAudioReceiver3D;
use crate::resources::sound_type::SoundTypes;
use crate::world::registry;

const NO_MANAGER: &str = "This scene has no HammeriteAudioManager, so no sound finds a route. Add one, unless the scene \
    goes into a level that has one.";
const TWO_MANAGERS: &str =
    "This world has more than one HammeriteAudioManager, and only the last to enter the tree works. Remove the others.";
const NO_LEVEL: &str = "There is no baked navigation mesh on the navigation_layers and no collider in the occlusion_mask, \
    so nothing stops a sound. Give the walls and floors colliders.";
const NO_TYPES: &str =
    "This receiver has no heard_types, so it hears nothing. Add one here, or call add_heard_type() in a script.";
const OFF_LEVEL: &str = "This portal touches no navigation mesh and no collider, so it closes nothing off. Put it in a \
    doorway, a window or a hatch.";
const NO_AREA: &str = "This portal has no area, and is left out. Give it a size and a scale above 0.";

pub fn find(census: &Census, project: &SoundTypes) -> BTreeMap<InstanceId, Vec<String>> {
    let defined = census.defined_types(project);
    let mut found = BTreeMap::<_, Vec<String>>::new();
    let mut warn = |node: &Gd<Node3D>, warnings: Vec<String>| {
        if !warnings.is_empty() {
            found.entry(node.instance_id()).or_default().extend(warnings);
        }
    };
    census.managers.iter().for_each(|manager| warn(manager, of_manager(manager, census, project)));
    census
        .portals
        .iter()
        .for_each(|portal| warn(portal, of_portal(portal, census).into_iter().map(String::from).collect()));
    // Without a region it is a river or a room that is saved as a scene.
    for area in census.noise_areas.iter().filter(|area| census.has_regions && has_no_manager(area)) {
        warn(area, vec![NO_MANAGER.into()]);
    }
    for node in census.nodes_with_types() {
        let types = types_of(&node);
        // A guard or a prop that is saved as a scene gets its manager from the level.
        let is_part = census.root.as_ref().is_some_and(|root| {
            root.instance_id() == node.instance_id() || root.clone().try_cast::<CollisionObject3D>().is_ok()
        });
        let is_receiver = node.clone().try_cast::<HammeriteAudioReceiver3D>().is_ok();
        let needs_manager = (is_receiver || !types.is_empty()) && (census.has_regions || !is_part);
        if needs_manager && has_no_manager(&node) {
            warn(&node, vec![NO_MANAGER.into()]);
        }
        if is_receiver && types.is_empty() {
            warn(&node, vec![NO_TYPES.into()]);
        }
        warn(&node, of_engine(&node).into_iter().collect());
        warn(&node, types.iter().filter_map(|name| of_type(name, &defined)).collect());
    }
    found
}

fn of_manager(manager: &Gd<Node3D>, census: &Census, project: &SoundTypes) -> Vec<String> {
    let mut warnings = Vec::new();
    if census.managers.iter().any(|other| other != manager && other.get_world_3d() == manager.get_world_3d()) {
        warnings.push(TWO_MANAGERS.into());
    }
    if ask_level(manager, |level| Some(level.is_empty())) == Some(true) {
        warnings.push(NO_LEVEL.into());
    }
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

fn of_portal(node: &Gd<Node3D>, census: &Census) -> Option<&'static str> {
    let Some(frame) = node.clone().try_cast::<HammeriteAudioPortal3D>().ok()?.bind().state.frame() else {
        return Some(NO_AREA);
    };
    if has_no_manager(node) {
        // Without a region it is a door that is saved as a scene.
        return census.has_regions.then_some(NO_MANAGER);
    }
    (ask_level(node, |level| level.is_in_level(&frame)) == Some(false)).then_some(OFF_LEVEL)
}

fn of_engine(node: &Gd<Node3D>) -> Option<String> {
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

fn has_no_manager(node: &Gd<Node3D>) -> bool {
    registry::manager_of(&node.clone().upcast()).is_none()
}

/// None while the mesh is on its way.
fn ask_level(node: &Gd<Node3D>, question: impl FnOnce(&mut Level) -> Option<bool>) -> Option<bool> {
    let map = registry::map_of(&node.clone().upcast())?;
    map.with(|map| if map.can_route() { question(map.host.level.as_mut()?) } else { None })?
}
