//! `HammeriteAudio.play_at`: a report for the guards, and a hidden emitter that frees itself for the player.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{AudioStream, Engine};
use godot::prelude::*;

use super::emitter::HammeriteAudioEmitter3D;
use crate::audio::looping::with_loop;
use crate::audio::one_shot::OneShot;
use crate::audio::player_ear::PlayerEar;
use crate::audio::project;
use crate::support::{arguments, complain, space};
use crate::world::{registry, reporting};

/// Far more than anyone can tell apart, and as many as Godot mixes without strain.
const MAX_AT_ONCE: usize = 256;

pub fn play_at(
    stream: Option<Gd<AudioStream>>,
    sound_type: StringName,
    position: Vector3,
    emitter: Option<Gd<Node>>,
    loudness: f64,
) {
    if arguments::sound(position, loudness).is_none() {
        return;
    }
    let emitter_id = emitter.as_ref().map(Gd::instance_id_unchecked);
    if !sound_type.is_empty() {
        reporting::report(None, sound_type.clone(), position, emitter_id, loudness, Variant::nil());
    }
    if let Some(stream) = stream
        && !Engine::singleton().is_editor_hint()
    {
        // Deferred, because the caller may be a thread, or a `_ready` during which its ancestors take no children.
        let start = Callable::from_sync_fn("hammerite_audio_play_at", move |arguments| {
            if let [stream, sound_type] = arguments {
                start(stream.to(), sound_type.to(), position, emitter_id, loudness as f32);
            }
        });
        start.call_deferred(&[stream.to_variant(), sound_type.to_variant()]);
    }
}

fn start(
    stream: Gd<AudioStream>,
    sound_type: StringName,
    position: Vector3,
    emitter: Option<InstanceId>,
    loudness: f32,
) {
    let has_ear = |parent: &Gd<Node>| parent.get_viewport().is_some_and(|viewport| PlayerEar::of(&viewport).is_some());
    let Some(mut parent) = parent_for(emitter).filter(has_ear) else { return };
    if OneShot::count() >= MAX_AT_ONCE {
        let cause =
            format!("over {MAX_AT_ONCE} sounds of play_at() are playing at once, and only guards hear further ones");
        return complain::warning(format!("{cause}. Play fewer or shorter ones."));
    }
    let mut node = HammeriteAudioEmitter3D::new_alloc();
    node.set_as_top_level(true);
    node.set_position(position);
    // A turn-based game may make its sounds while the tree is paused.
    node.set_process_mode(if parent.can_process() { ProcessMode::INHERIT } else { ProcessMode::ALWAYS });
    let free = node.callable("queue_free");
    node.connect("finished", &free);
    let mut fields = node.bind_mut();
    fields.emitter.one_shot = Some(OneShot::new(stream.get_length()));
    fields.set_stream(Some(with_loop(&stream, false)));
    fields.emitter.change(|settings| {
        settings.sound_type = sound_type;
        settings.loudness = loudness;
        settings.bus = project::play_at_bus();
        settings.autoplay = true;
    });
    drop(fields);
    parent.add_child_ex(&node).internal(InternalMode::BACK).done();
}

/// The manager, so that the sound ends with its level and not with whoever made it. With none, the viewport.
fn parent_for(emitter: Option<InstanceId>) -> Option<Gd<Node>> {
    let emitter = emitter.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()).filter(|node| node.is_inside_tree());
    let manager = registry::map_for_sound(emitter.as_ref()).and_then(|map| registry::manager_with(&map));
    manager.and_then(|id| Gd::try_from_instance_id(id).ok()).or_else(|| match emitter {
        Some(emitter) => emitter.get_viewport().map(Gd::upcast),
        None => space::root_viewport(),
    })
}
