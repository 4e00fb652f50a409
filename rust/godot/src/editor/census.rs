//! The nodes of the edited scene that matter here, and the sound types that they define and use.

use std::collections::BTreeSet;

use godot::classes::{GridMap, NavigationRegion3D};
use godot::prelude::*;

use crate::engine::emitter::HammeriteAudioEngineEmitter3D;
use crate::nodes::emitter::HammeriteAudioEmitter3D;
use crate::nodes::manager::HammeriteAudioManager;
use crate::nodes::noise_area::HammeriteAudioNoiseArea3D;
use crate::nodes::portal::HammeriteAudioPortal3D;
use crate::nodes::receiver::HammeriteAudioReceiver3D;
use crate::resources::sound_type::SoundTypes;

/// It holds until the tree changes.
#[derive(Default)]
pub struct Census {
    pub root: Option<Gd<Node>>,
    pub managers: Vec<Gd<Node3D>>,
    pub receivers: Vec<Gd<Node3D>>,
    /// Of both classes.
    pub emitters: Vec<Gd<Node3D>>,
    pub portals: Vec<Gd<Node3D>>,
    pub noise_areas: Vec<Gd<Node3D>>,
    pub has_regions: bool,
}

impl Census {
    pub fn take(root: Option<Gd<Node>>) -> Self {
        let mut census = Self { root: root.clone(), ..Self::default() };
        let Some(root) = root else { return census };
        let below = root.find_children_ex("*").type_("Node3D").owned(false).done();
        for node in below.iter_shared().chain([root]).filter_map(|node| node.try_cast::<Node3D>().ok()) {
            godot::classes::match_class! { node.clone(),
                _ @ HammeriteAudioManager => census.managers.push(node),
                _ @ HammeriteAudioReceiver3D => census.receivers.push(node),
                _ @ HammeriteAudioEmitter3D => census.emitters.push(node),
                _ @ HammeriteAudioEngineEmitter3D => census.emitters.push(node),
                _ @ HammeriteAudioPortal3D => census.portals.push(node),
                _ @ HammeriteAudioNoiseArea3D => census.noise_areas.push(node),
                _ @ NavigationRegion3D => census.has_regions = true,
                _ @ GridMap => census.has_regions = true,
            }
        }
        census
    }

    /// Drops the nodes that have left since, which is quicker than a new census.
    pub fn drop_the_absent(&mut self) {
        for nodes in
            [&mut self.managers, &mut self.receivers, &mut self.emitters, &mut self.portals, &mut self.noise_areas]
        {
            nodes.retain(|node| node.is_instance_valid() && node.is_inside_tree());
        }
        self.root.take_if(|root| !root.is_instance_valid());
    }

    pub fn own_nodes(&self) -> impl Iterator<Item = Gd<Node3D>> {
        self.managers.iter().chain(&self.portals).chain(&self.noise_areas).cloned().chain(self.nodes_with_types())
    }

    pub fn nodes_with_types(&self) -> impl Iterator<Item = Gd<Node3D>> {
        self.receivers.iter().chain(&self.emitters).cloned()
    }

    /// By the project's list, or by a manager.
    pub fn defined_types(&self, project: &SoundTypes) -> BTreeSet<String> {
        let of_managers = self.managers.iter().flat_map(|manager| names_in(&sound_types_of(manager)));
        of_managers.chain(names_in(project)).filter(|name| !name.is_empty()).collect()
    }
}

pub fn sound_types_of(manager: &Gd<Node3D>) -> SoundTypes {
    manager.get("sound_types").try_to().unwrap_or_default()
}

pub fn names_in(sound_types: &SoundTypes) -> Vec<String> {
    sound_types.iter_shared().flatten().map(|sound_type| sound_type.bind().name.to_string()).collect()
}

/// What a receiver hears, or what an emitter makes.
pub fn types_of(node: &Gd<Node3D>) -> Vec<String> {
    let names: Vec<StringName> = match node.clone().try_cast::<HammeriteAudioReceiver3D>() {
        Ok(_) => node.get("heard_types").try_to::<Array<StringName>>().unwrap_or_default().iter_shared().collect(),
        Err(_) => node.get("sound_type").try_to().into_iter().collect(),
    };
    names.iter().filter(|name| !name.is_empty()).map(StringName::to_string).collect()
}
