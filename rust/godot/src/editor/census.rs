//! The nodes of the edited scene that matter here, and the sound types that they define and use.

use std::collections::BTreeSet;

use godot::prelude::*;

use super::nodes::{is_emitter, is_receiver};
use crate::resources::sound_type::SoundTypes;
use crate::support::space::Dimension;

/// It holds until the tree changes. Each list has the 3D nodes and the 2D ones.
#[derive(Default)]
pub struct Census {
    pub root: Option<Gd<Node>>,
    pub managers: Vec<Gd<Node>>,
    pub receivers: Vec<Gd<Node>>,
    /// With the engine emitters.
    pub emitters: Vec<Gd<Node>>,
    pub portals: Vec<Gd<Node>>,
    /// With the ambiences.
    pub noise_areas: Vec<Gd<Node>>,
    pub tile_layers: Vec<Gd<Node>>,
    has_3d_regions: bool,
    has_2d_regions: bool,
}

impl Census {
    pub fn take(root: Option<Gd<Node>>) -> Self {
        let mut census = Self { root: root.clone(), ..Self::default() };
        let Some(root) = root else { return census };
        let below = root.find_children_ex("*").owned(false).done();
        for node in below.iter_shared().chain([root]) {
            match node.get_class().to_string().as_str() {
                "HammeriteAudioManager" | "HammeriteAudioManager2D" => census.managers.push(node),
                "HammeriteAudioPortal3D" | "HammeriteAudioPortal2D" => census.portals.push(node),
                "HammeriteAudioNoiseArea3D" | "HammeriteAudioNoiseArea2D" | "HammeriteAudioAmbience3D" => {
                    census.noise_areas.push(node)
                }
                "NavigationRegion3D" | "GridMap" => census.has_3d_regions = true,
                "NavigationRegion2D" | "TileMap" => census.has_2d_regions = true,
                "TileMapLayer" => census.tile_layers.push(node),
                class if !class.starts_with("HammeriteAudio") => {}
                _ if is_receiver(&node) => census.receivers.push(node),
                _ if is_emitter(&node) => census.emitters.push(node),
                _ => {}
            }
        }
        census
    }

    /// Whether the scene has a navigation region, a GridMap or a tile map in the node's dimension, as a level has.
    pub fn has_regions_for(&self, node: &Gd<Node>) -> bool {
        match Dimension::of(node) {
            Dimension::Solid => self.has_3d_regions,
            Dimension::Flat => self.has_2d_regions || !self.tile_layers.is_empty(),
        }
    }

    /// Drops the nodes that have left since, which is quicker than a new census.
    pub fn drop_the_absent(&mut self) {
        for nodes in [
            &mut self.managers,
            &mut self.receivers,
            &mut self.emitters,
            &mut self.portals,
            &mut self.noise_areas,
            &mut self.tile_layers,
        ] {
            nodes.retain(|node| node.is_instance_valid() && node.is_inside_tree());
        }
        self.root.take_if(|root| !root.is_instance_valid());
    }

    pub fn own_nodes(&self) -> impl Iterator<Item = Gd<Node>> {
        self.managers.iter().chain(&self.portals).chain(&self.noise_areas).cloned().chain(self.nodes_with_types())
    }

    pub fn nodes_with_types(&self) -> impl Iterator<Item = Gd<Node>> {
        self.receivers.iter().chain(&self.emitters).cloned()
    }

    /// By the project's list, or by a manager.
    pub fn defined_types(&self, project: &SoundTypes) -> BTreeSet<String> {
        let of_managers = self.managers.iter().flat_map(|manager| names_in(&sound_types_of(manager)));
        of_managers.chain(names_in(project)).filter(|name| !name.is_empty()).collect()
    }
}

pub fn sound_types_of(manager: &Gd<Node>) -> SoundTypes {
    manager.get("sound_types").try_to().unwrap_or_default()
}

pub fn names_in(sound_types: &SoundTypes) -> Vec<String> {
    sound_types.iter_shared().flatten().map(|sound_type| sound_type.bind().name.to_string()).collect()
}

/// What a receiver hears, or what an emitter makes.
pub fn types_of(node: &Gd<Node>) -> Vec<String> {
    let names: Vec<StringName> = if is_receiver(node) {
        node.get("heard_types").try_to::<Array<StringName>>().unwrap_or_default().iter_shared().collect()
    } else {
        node.get("sound_type").try_to().into_iter().collect()
    };
    names.iter().filter(|name| !name.is_empty()).map(StringName::to_string).collect()
}
