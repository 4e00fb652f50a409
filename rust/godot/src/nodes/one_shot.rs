//! `play_at` and `play_one_shot`: a report for the guards, and a hidden emitter that frees itself for the player.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{AudioStream, Engine};
use godot::prelude::*;

use super::emitter::HammeriteAudioEmitter3D;
use crate::audio::player_ear::PlayerEar;
use crate::audio::settings::Settings;
use crate::audio::{one_shot, project};
use crate::support::{arguments, space};
use crate::world::{registry, reporting};

/// What the game has asked for.
pub struct Shot {
    pub stream: Option<Gd<AudioStream>>,
    pub sound_type: StringName,
    pub position: Vector3,
    pub emitter: Option<InstanceId>,
    pub loudness: f64,
}

pub fn play_at(shot: Shot) {
    if !shot.report(Variant::nil()) || shot.stream.is_none() || Engine::singleton().is_editor_hint() {
        return;
    }
    let Shot { stream, sound_type, position, emitter, loudness } = shot;
    // Deferred, because the caller may be a thread, or a `_ready` during which its ancestors take no children.
    let start = Callable::from_sync_fn("hammerite_audio_play_at", move |arguments| {
        if let [stream, sound_type] = arguments {
            Shot { stream: stream.to(), sound_type: sound_type.to(), position, emitter, loudness }
                .start_unless_too_quiet();
        }
    });
    start.call_deferred(&[stream.to_variant(), sound_type.to_variant()]);
}

/// None on another thread and in the editor.
pub fn play_one_shot(mut shot: Shot, data: Variant) -> Option<Gd<HammeriteAudioEmitter3D>> {
    if !arguments::is_on_main_thread("play_one_shot()") || Engine::singleton().is_editor_hint() {
        return None;
    }
    if !shot.report(data) {
        // The caller still gets a node to use, which finishes at once.
        shot = Shot { stream: None, position: Vector3::ZERO, loudness: 1.0, ..shot };
    }
    // The game may yet turn it up, so its level is not known before the next tick.
    let node = shot.new_node(f32::INFINITY);
    let (id, emitter) = (node.instance_id(), shot.emitter);
    // A viewport may be adding or removing the caller's scene right now, and would take no child.
    if let Some(manager) = manager_for(emitter).filter(|manager| manager.is_node_ready()) {
        adopt(manager, node.clone());
    }
    if !node.is_instance_valid() {
        return None;
    }
    if node.get_parent().is_none() {
        Callable::from_sync_fn("hammerite_audio_play_one_shot", move |_| adopt_orphan(id, emitter)).call_deferred(&[]);
    }
    Some(node)
}

impl Shot {
    /// Returns false, with a message, if its values are refused.
    fn report(&self, data: Variant) -> bool {
        let is_valid = arguments::sound(self.position, self.loudness).is_some();
        if is_valid && !self.sound_type.is_empty() {
            reporting::report(None, self.sound_type.clone(), self.position, self.emitter, self.loudness, data);
        }
        is_valid
    }

    fn start_unless_too_quiet(self) {
        let Some(parent) = parent_for(self.emitter) else { return };
        let Some(ear) = parent.get_viewport().and_then(|viewport| PlayerEar::of(&viewport)) else { return };
        let map = registry::map_of(&parent).filter(|_| !self.sound_type.is_empty());
        let reach =
            map.and_then(|map| map.with(|map| map.sound_type(&self.sound_type).reach(self.loudness as f32, 1.0)));
        let level = Settings::default().attenuation(reach).gain(ear.transform.origin.distance_to(self.position));
        if one_shot::has_room_for(level) {
            adopt(parent, self.new_node(level));
        }
    }

    fn new_node(&self, level: f32) -> Gd<HammeriteAudioEmitter3D> {
        let mut node = HammeriteAudioEmitter3D::new_alloc();
        node.set_position(self.position);
        let mut fields = node.bind_mut();
        fields.emitter.make_one_shot(level);
        fields.set_stream(self.stream.clone());
        fields.emitter.change(|settings| {
            settings.sound_type = self.sound_type.clone();
            settings.loudness = self.loudness as f32;
            settings.bus = project::play_at_bus();
        });
        drop(fields);
        node
    }
}

/// Unless the game has given it a parent meanwhile, or freed it.
fn adopt_orphan(id: InstanceId, emitter: Option<InstanceId>) {
    let node = Gd::<HammeriteAudioEmitter3D>::try_from_instance_id(id).ok();
    let Some(mut node) = node.filter(|node| node.get_parent().is_none()) else { return };
    match parent_for(emitter) {
        Some(parent) => adopt(parent, node),
        None => node.queue_free(),
    }
}

fn adopt(mut parent: Gd<Node>, mut node: Gd<HammeriteAudioEmitter3D>) {
    node.set_as_top_level(true);
    // A turn-based game may make its sounds while the tree is paused.
    if !parent.can_process() {
        node.set_process_mode(ProcessMode::ALWAYS);
    }
    parent.add_child_ex(&node).internal(InternalMode::BACK).done();
}

/// The manager, so that the sound ends with its level and not with whoever made it. With none, the viewport.
fn parent_for(emitter: Option<InstanceId>) -> Option<Gd<Node>> {
    manager_for(emitter).or_else(|| match in_tree(emitter) {
        Some(emitter) => emitter.get_viewport().map(Gd::upcast),
        None => space::root_viewport().filter(|root| root.is_inside_tree()),
    })
}

fn manager_for(emitter: Option<InstanceId>) -> Option<Gd<Node>> {
    let map = registry::map_for_sound(in_tree(emitter).as_ref(), space::Dimension::Solid)?;
    in_tree(registry::manager_with(&map))
}

fn in_tree(node: Option<InstanceId>) -> Option<Gd<Node>> {
    Gd::<Node>::try_from_instance_id(node?).ok().filter(|node| node.is_inside_tree())
}
