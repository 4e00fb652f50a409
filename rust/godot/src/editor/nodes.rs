//! Reads a node of the edited scene, whether it is the 3D class or the 2D one.

use godot::classes::CanvasItem;
use godot::prelude::*;
use hammerite_core::hearing::ListenerId;

use crate::nodes::ambience::HammeriteAudioAmbience3D;
use crate::nodes::noise_area::{HammeriteAudioNoiseArea2D, HammeriteAudioNoiseArea3D};
use crate::nodes::portal::HammeriteAudioPortal3D;
use crate::nodes::portal_2d::HammeriteAudioPortal2D;
use crate::nodes::portal_state::PortalState;
use crate::nodes::receiver::{HammeriteAudioReceiver2D, HammeriteAudioReceiver3D};
use crate::support::node_handle::Spatial;
use crate::world::map_handle::MapHandle;

/// In its world. A 2D node's is lifted into 3D, and still in pixels.
pub fn pose_of(node: &Gd<Node>) -> Option<Transform3D> {
    Spatial::of(node.clone())?.transform()
}

pub fn is_visible(node: &Gd<Node>) -> bool {
    godot::classes::match_class! { node.clone(),
        node @ Node3D => node.is_visible_in_tree(),
        node @ CanvasItem => node.is_visible_in_tree(),
        _ => false,
    }
}

pub fn is_receiver(node: &Gd<Node>) -> bool {
    node.is_class("HammeriteAudioReceiver3D") || node.is_class("HammeriteAudioReceiver2D")
}

pub fn is_emitter(node: &Gd<Node>) -> bool {
    let classes = ["HammeriteAudioEmitter3D", "HammeriteAudioEngineEmitter3D", "HammeriteAudioEmitter2D"];
    classes.into_iter().any(|class| node.is_class(class))
}

/// None for a node that is no receiver. The error says why a receiver is not listening on that map.
pub fn listener_of(node: &Gd<Node>, map: &MapHandle) -> Option<Result<ListenerId, &'static str>> {
    godot::classes::match_class! { node.clone(),
        receiver @ HammeriteAudioReceiver3D => Some(receiver.bind().state.listener_on(map)),
        receiver @ HammeriteAudioReceiver2D => Some(receiver.bind().state.listener_on(map)),
        _ => None,
    }
}

/// None for a node that is no noise area or ambience, or is on no map.
pub fn area_number_of(node: &Gd<Node>) -> Option<u64> {
    godot::classes::match_class! { node.clone(),
        area @ HammeriteAudioNoiseArea3D => area.bind().state.number(),
        area @ HammeriteAudioNoiseArea2D => area.bind().state.number(),
        ambience @ HammeriteAudioAmbience3D => ambience.bind().noise.number(),
        _ => None,
    }
}

/// None for a node that is no portal.
pub fn ask_portal<R>(node: &Gd<Node>, ask: impl FnOnce(&PortalState) -> R) -> Option<R> {
    godot::classes::match_class! { node.clone(),
        portal @ HammeriteAudioPortal3D => Some(ask(&portal.bind().state)),
        portal @ HammeriteAudioPortal2D => Some(ask(&portal.bind().state)),
        _ => None,
    }
}

/// The node and all that is under it.
pub fn family_of(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let below = node.find_children_ex("*").owned(false).done();
    [node.clone()].into_iter().chain(below.iter_shared()).collect()
}

/// Whether a change to the node is saved with the scene. One inside an instanced scene is not, as a rule.
pub fn is_editable(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    node == root || node.get_owner().is_some_and(|owner| owner == *root || root.is_editable_instance(&owner))
}

/// The emitter class for a plain audio player that has a place. None for any other node, and for a player that no
/// scene stores, as those inside an emitter are.
pub fn emitter_class_for(node: &Gd<Node>, root: &Gd<Node>) -> Option<&'static str> {
    let classes =
        [("AudioStreamPlayer3D", "HammeriteAudioEmitter3D"), ("AudioStreamPlayer2D", "HammeriteAudioEmitter2D")];
    let (_, emitter) = classes.into_iter().find(|(player, _)| node.is_class(*player))?;
    (node == root || node.get_owner().is_some()).then_some(emitter)
}

/// The file of the instanced scene that has the node as its root or as a part. None for a node of the edited scene.
pub fn instanced_scene_of(node: &Gd<Node>, root: &Gd<Node>) -> Option<GString> {
    let mut scenes = [Some(node.clone()), node.get_owner()].into_iter().flatten().filter(|scene| scene != root);
    scenes.find_map(|scene| Some(scene.get_scene_file_path()).filter(|path| !path.is_empty()))
}
