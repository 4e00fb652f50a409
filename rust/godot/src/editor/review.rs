//! "Check Level": finds what is no mistake for certain, and yet will surprise the designer.

use glam::{Vec3, Vec3A};
use godot::prelude::*;
use hammerite_core::doors::{Naming, naming_of};
use hammerite_core::geometry::Bounds;

use super::census::Census;
use super::extent::{leaf_of, seen_in_world};
use super::fit::{door_of, is_at};
use super::nodes::{ask_portal, emitter_class_for, family_of, instanced_scene_of, is_visible, pose_of};
use crate::level::Level;
use crate::support::arguments;
use crate::support::convert::number_of;
use crate::support::space::{self, Dimension};
use crate::support::units::Units;
use crate::world::registry;

/// In metres. A collider that is at least so wide and so high is a wall to sound.
const LARGE: f32 = 2.0;
/// How far a collider may stand out of what is drawn for it, in metres.
const SLACK: f32 = 0.5;

pub struct Surprise {
    pub node: Gd<Node>,
    pub text: String,
}

/// Why a level cannot be checked.
pub enum Failure {
    NoManager,
    /// Its navigation mesh is still on its way.
    NotReady,
}

pub fn review(root: &Gd<Node>) -> Result<Vec<Surprise>, Failure> {
    let census = Census::take(Some(root.clone()));
    let managers = census.managers.iter().filter(|it| registry::manager_of(it) == Some(it.instance_id()));
    let maps: Vec<_> = managers.filter_map(|manager| Some((manager, registry::map_of(manager)?))).collect();
    if maps.is_empty() {
        return Err(Failure::NoManager);
    }
    let (family, mut surprises) = (family_of(root), Vec::new());
    for (manager, map) in maps {
        let world = space::world_id_of(manager);
        let in_world = |nodes: &[Gd<Node>]| -> Vec<_> {
            let has_place = |node: &Gd<Node>| pose_of(node).is_some_and(|pose| arguments::is_position(pose.origin));
            nodes.iter().filter(|node| has_place(node) && space::world_id_of(node) == world).cloned().collect()
        };
        let [nodes, portals, receivers, emitters] =
            [&family, &census.portals, &census.receivers, &census.emitters].map(|nodes| in_world(nodes));
        let of_level = map.with(|map| {
            let (is_ready, units) = (map.can_route() && map.prepare_answer(), map.host.units);
            let level = map.host.level.as_mut().filter(|_| is_ready)?;
            if level.is_empty() {
                return Some(vec![empty_level(manager)]);
            }
            let mut found = found_doors(level);
            found.extend(leaves_on_mesh(&nodes, level));
            found.extend(leaking_portals(&portals, level));
            let sources = sources_of_sound(&nodes, &emitters, &receivers, &portals, level, units);
            found.extend(sealed_ears(&receivers, sources, level, units));
            found.extend(invisible_walls(&nodes, level, units));
            Some(found)
        });
        let of_level = of_level.flatten().ok_or(Failure::NotReady)?;
        let found =
            map.with(|map| map.host.level.iter().flat_map(Level::found_doors).flat_map(|(leaves, _)| leaves).collect());
        surprises.extend(plain_players(&nodes, root));
        surprises.extend(doors_with_no_portal(&nodes, &portals, &found.unwrap_or_else(Vec::new)));
        surprises.extend(of_level);
    }
    Ok(surprises)
}

/// All that come from one instanced scene get one row, since they are mended together.
fn plain_players(nodes: &[Gd<Node>], root: &Gd<Node>) -> Vec<Surprise> {
    let mut groups = Vec::<(&Gd<Node>, Option<GString>, usize)>::new();
    for player in nodes.iter().filter(|node| emitter_class_for(node, root).is_some()) {
        let scene = instanced_scene_of(player, root);
        match groups.iter_mut().find(|(_, other, _)| scene.is_some() && *other == scene) {
            Some((.., count)) => *count += 1,
            None => groups.push((player, scene, 1)),
        }
    }
    let surprise = |(player, scene, count): (&Gd<Node>, Option<GString>, usize)| {
        let fault = match count {
            1 => "This plain audio player is heard through every wall.".into(),
            _ => format!("This plain audio player and {} more are heard through every wall.", count - 1),
        };
        let fix = match scene {
            Some(scene) => format!("Open {scene}, and use Convert Audio Players there."),
            None => "Use Convert Audio Players.".into(),
        };
        Surprise { node: player.clone(), text: format!("{fault} {fix}") }
    };
    groups.into_iter().map(surprise).collect()
}

/// The scene dock does not warn of this where a script may build the level.
fn empty_level(manager: &Gd<Node>) -> Surprise {
    let text = "Nothing in this scene stops a sound. Unless a script adds the walls, give them colliders that are in the \
        occlusion_mask.";
    Surprise { node: manager.clone(), text: text.into() }
}

/// A door is known by its name, or by the name of its scene, and has a body. `found_leaves` need no portal.
fn doors_with_no_portal(nodes: &[Gd<Node>], portals: &[Gd<Node>], found_leaves: &[Gd<Node>]) -> Vec<Surprise> {
    let is_body = |node: &Gd<Node>| {
        node.is_class("PhysicsBody3D") || node.is_class("PhysicsBody2D") || node.get("use_collision").booleanize()
    };
    let (mut doors, mut found) = (Vec::<&Gd<Node>>::new(), Vec::new());
    // What is inside comes first, since a node that holds several doors may be named after them.
    for node in nodes.iter().rev() {
        let file = node.get_scene_file_path().get_file().get_basename();
        let is_named = is_door_name(&GString::from(&node.get_name())) || is_door_name(&file);
        if !is_named || doors.iter().any(|&door| node.is_ancestor_of(door)) || !family_of(node).iter().any(is_body) {
            continue;
        }
        doors.push(node);
        let Some(leaf) = leaf_of(node) else { continue };
        let is_related = |other: &Gd<Node>| other == node || node.is_ancestor_of(other) || other.is_ancestor_of(node);
        let serves_it = |portal: &Gd<Node>| {
            is_related(portal) || door_of(portal).as_ref().is_some_and(is_related) || is_at(portal, &leaf)
        };
        if !portals.iter().any(serves_it) && !found_leaves.iter().any(is_related) {
            let text = "This door has no portal, and was not found in a doorway, so sound takes it for a wall or for \
                nothing. Use Fit Portal to Door on it.";
            found.insert(0, Surprise { node: node.clone(), text: text.into() });
        }
    }
    found
}

fn found_doors(level: &Level) -> Vec<Surprise> {
    let text =
        "This was found to be a door, and muffles sound while it is shut. For other values, use Fit Portal to Door.";
    level.found_doors().map(|(leaves, _)| Surprise { node: leaves[0].clone(), text: text.into() }).collect()
}

fn leaves_on_mesh(nodes: &[Gd<Node>], level: &Level) -> Vec<Surprise> {
    let text = "The navigation mesh runs through this thin collider, and no sound does. If it is a door, add it to the \
        group hammerite_door.";
    let leaves = level.leaves_on_mesh();
    let of_scene = nodes.iter().filter(|node| leaves.contains(&number_of(node)));
    of_scene.map(|node| Surprise { node: node.clone(), text: text.into() }).collect()
}

fn is_door_name(name: &GString) -> bool {
    naming_of(&name.to_string()) == Some(Naming::Door)
}

fn leaking_portals(portals: &[Gd<Node>], level: &mut Level) -> Vec<Surprise> {
    let (nodes, frames): (Vec<_>, Vec<_>) =
        portals.iter().filter_map(|node| Some((node, ask_portal(node, |portal| portal.frame())??))).unzip();
    let surprise = |(node, way): (&Gd<Node>, Option<f32>)| {
        let text = format!(
            "Sound gets round this portal in {:.1} m when it is shut. Make it fill its opening, or close the gap beside it.",
            way?
        );
        Some(Surprise { node: node.clone(), text })
    };
    nodes.into_iter().zip(level.ways_round(&frames)).filter_map(surprise).collect()
}

/// Where the game is known to go on: at emitters, at portals, and at characters that have no ears, such as the player.
fn sources_of_sound(
    nodes: &[Gd<Node>],
    emitters: &[Gd<Node>],
    receivers: &[Gd<Node>],
    portals: &[Gd<Node>],
    level: &Level,
    units: Units,
) -> Vec<(Gd<Node>, Vec3)> {
    let characters = nodes.iter().filter(|node| node.is_class("CharacterBody3D") || node.is_class("CharacterBody2D"));
    let deaf = characters.filter(|character| !receivers.iter().any(|ears| character.is_ancestor_of(ears)));
    let mut sources: Vec<_> = deaf.chain(emitters).filter_map(|node| placed(node, units)).collect();
    for node in portals {
        if let Some(frame) = ask_portal(node, |portal| portal.frame()).flatten() {
            sources.extend(level.sides_of(&frame).map(|side| (node.clone(), side)));
        }
    }
    sources
}

/// The ears that are cut off from the part of the level that has the most sources.
fn sealed_ears(
    receivers: &[Gd<Node>],
    mut places: Vec<(Gd<Node>, Vec3)>,
    level: &mut Level,
    units: Units,
) -> Vec<Surprise> {
    let first_ear = places.len();
    places.extend(receivers.iter().filter_map(|node| placed(node, units)));
    let groups = level.groups_of(&places.iter().map(|&(_, point)| point).collect::<Vec<_>>());
    let weight = |group: &&Vec<usize>| (group.iter().filter(|&&at| at < first_ear).count(), group.len());
    let Some(main) = groups.iter().max_by_key(weight) else { return Vec::new() };
    let text = format!(
        "This receiver is sealed off: with every door open, no sound from {} reaches it. Give its room an opening.",
        places[main[0]].0.get_name()
    );
    let sealed = (first_ear..places.len()).filter(|at| !main.contains(at));
    sealed.map(|at| Surprise { node: places[at].0.clone(), text: text.clone() }).collect()
}

fn placed(node: &Gd<Node>, units: Units) -> Option<(Gd<Node>, Vec3)> {
    Some((node.clone(), units.read(pose_of(node)?.origin)))
}

fn invisible_walls(nodes: &[Gd<Node>], level: &Level, units: Units) -> Vec<Surprise> {
    let is_flat = units.dimension == Dimension::Flat;
    // A storey that is hidden to work under it hides its bodies too, and is no surprise.
    let is_shown = |node: &&Gd<Node>| node.get("visible").booleanize();
    let drawn = nodes.iter().filter(is_shown).filter_map(seen_in_world);
    let seen: Vec<Bounds> = drawn.map(|bounds| bounds.moved(&units.scale()).grown(SLACK)).collect();
    let is_unseen_wall = |bounds: &Bounds| {
        let size = bounds.half_size() * 2.0;
        let is_large = size.x.max(size.z) >= LARGE && (is_flat || size.y >= LARGE);
        // Its middle and a point toward each end, since several meshes may stand for one collider.
        let along = if size.x > size.z { Vec3A::X } else { Vec3A::Z } * size / 4.0;
        let center = if is_flat { bounds.center().with_y(0.0) } else { bounds.center() };
        let is_seen = |point: &Vec3A| seen.iter().any(|drawn| drawn.contains((*point).into()));
        is_large && [center - along, center, center + along].iter().filter(|point| is_seen(point)).count() < 2
    };
    let blockers = level.blockers();
    let is_surprise = |node: &&Gd<Node>| {
        let is_body = node.is_class("StaticBody3D") || node.is_class("StaticBody2D");
        let colliders = blockers.get(&number_of(node)).filter(|_| is_body);
        colliders.is_some_and(|colliders| colliders.iter().any(is_unseen_wall)) && !draws_by_other_means(node)
    };
    let text = "This large collider cannot be seen, and blocks sound. If it only keeps the player in, move it to a layer \
        outside the manager's occlusion_mask.";
    nodes.iter().filter(is_surprise).map(|node| Surprise { node: node.clone(), text: text.into() }).collect()
}

/// Whether the body has a part, or a parent, that draws and cannot be measured.
fn draws_by_other_means(body: &Gd<Node>) -> bool {
    let classes = ["GridMap", "TileMapLayer", "Line2D", "MeshInstance2D", "ColorRect", "TextureRect", "NinePatchRect"];
    let mut relatives = family_of(body).into_iter().chain(body.get_parent());
    relatives.any(|node| is_visible(&node) && classes.iter().any(|&class| node.is_class(class)))
}
