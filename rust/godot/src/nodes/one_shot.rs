//! `play_at` and `play_one_shot`: a report for the guards, and a hidden emitter that frees itself for the player.

use std::cell::RefCell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{AudioStream, Engine};
use godot::prelude::*;

use super::emitter::HammeriteAudioEmitter3D;
use super::emitter_2d::HammeriteAudioEmitter2D;
use crate::audio::emitter::Emitter;
use crate::audio::player_ear::PlayerEar;
use crate::audio::settings::Settings;
use crate::audio::viewport_state::units_of;
use crate::audio::{one_shot, project};
use crate::support::convert::{flatten, to_core};
use crate::support::instance_list::InstanceList;
use crate::support::node_handle::Spatial;
use crate::support::script_value::ScriptValue;
use crate::support::space::Dimension;
use crate::support::units::Point;
use crate::support::{arguments, complain, deferred, space, trimmed};
use crate::world::{registry, reporting};

thread_local! {
    /// The emitters that were made here, some of which have freed themselves since.
    static MADE: RefCell<InstanceList> = const { RefCell::new(InstanceList::new()) };
}

/// What the game has asked for.
pub struct Shot<P> {
    pub stream: Option<Gd<AudioStream>>,
    pub sound_type: StringName,
    pub position: P,
    pub emitter: Option<InstanceId>,
    pub loudness: f64,
}

pub fn play_at<P: Point + Send + Sync + 'static>(shot: Shot<P>) {
    if !shot.report(Variant::nil()) || shot.stream.is_none() || Engine::singleton().is_editor_hint() {
        return;
    }
    let Shot { stream, sound_type, position, emitter, loudness } = shot;
    // Deferred, because the caller may be a thread, or a `_ready` during which its ancestors take no children.
    let stream = ScriptValue(stream.to_variant());
    deferred::call(move || {
        Shot { stream: stream.to(), sound_type, position, emitter, loudness }.start_unless_too_quiet()
    });
}

/// The emitter of that dimension. None on another thread, in the editor, and in an engine without the dimension.
pub fn play_one_shot<P: Point, E: Inherits<Node>>(mut shot: Shot<P>, data: Variant) -> Option<Gd<E>> {
    if !arguments::is_on_main_thread("play_one_shot()") || Engine::singleton().is_editor_hint() {
        return None;
    }
    if P::DIMENSION == Dimension::Solid && !trimmed::has::<Node3D>() {
        complain::error("HammeriteAudio.play_one_shot() needs 3D, which this engine lacks. Use HammeriteAudio2D.");
        return None;
    }
    if !shot.report(data) {
        // The caller still gets a node to use, which finishes at once.
        shot = Shot { stream: None, position: P::default(), loudness: 1.0, ..shot };
    }
    // The game may yet turn it up, so its level is not known before the next tick.
    let orphan = shot.new_node(f32::INFINITY);
    let node = orphan.node();
    let (id, emitter, dimension) = (node.instance_id(), shot.emitter, P::DIMENSION);
    // A viewport may be adding or removing the caller's scene right now, and would take no child.
    if let Some(manager) = manager_for(emitter, dimension).filter(|manager| manager.is_node_ready()) {
        adopt(manager, orphan);
    }
    if !node.is_instance_valid() {
        return None;
    }
    if node.get_parent().is_none() {
        deferred::call(move || adopt_orphan(id, emitter, dimension));
    }
    node.try_cast().ok()
}

/// Before the library is unloaded. The game does not own these nodes, so it cannot be expected to free them.
pub fn free_all() {
    MADE.take().into_living::<Node>().for_each(Gd::free);
}

impl<P: Point> Shot<P> {
    /// Returns false, with a message, if its values are refused.
    fn report(&self, data: Variant) -> bool {
        let is_valid = arguments::sound(self.emitter, self.position.lifted(), self.loudness).is_some();
        if is_valid && !self.sound_type.is_empty() {
            reporting::report(None, self.sound_type.clone(), self.position, self.emitter, self.loudness, data);
        }
        is_valid
    }

    fn start_unless_too_quiet(self) {
        let Some(parent) = parent_for(self.emitter, P::DIMENSION) else { return };
        let ears = parent.get_viewport().map(|viewport| PlayerEar::all(&viewport, P::DIMENSION)).unwrap_or_default();
        let map = registry::map_at(&parent, P::DIMENSION);
        let units = units_of(map.as_ref(), P::DIMENSION);
        let map = map.filter(|_| !self.sound_type.is_empty());
        let reach =
            map.and_then(|map| map.with(|map| map.sound_type(&self.sound_type).reach(self.loudness as f32, 1.0)));
        let distances = ears.iter().map(|ear| units.read(ear.transform.origin).distance(units.read(self.position)));
        let Some(distance) = distances.reduce(f32::min) else { return };
        let level = Settings::default().attenuation(reach, units).gain(distance);
        if one_shot::has_room_for(level) {
            adopt(parent, self.new_node(level));
        }
    }

    fn new_node(&self, level: f32) -> Spatial {
        let set_up = |emitter: &mut Emitter| {
            emitter.make_one_shot(level);
            emitter.change(|settings| {
                settings.sound_type = self.sound_type.clone();
                settings.loudness = self.loudness as f32;
                settings.bus = project::play_at_bus();
                // It fades out where guards stop hearing it.
                settings.max_distance = 0.0;
            });
        };
        let position = self.position.lifted();
        let made = match P::DIMENSION {
            Dimension::Solid => {
                let mut node = HammeriteAudioEmitter3D::new_alloc();
                node.set_position(position);
                set_up(&mut node.bind_mut().emitter);
                node.bind_mut().set_stream(self.stream.clone());
                Spatial::Solid(node.upcast())
            }
            Dimension::Flat => {
                let mut node = HammeriteAudioEmitter2D::new_alloc();
                node.set_position(flatten(to_core(position)));
                set_up(&mut node.bind_mut().emitter);
                node.bind_mut().set_stream(self.stream.clone());
                Spatial::Flat(node.upcast())
            }
        };
        MADE.with_borrow_mut(|list| list.push(made.node().instance_id()));
        made
    }
}

/// Unless the game has given it a parent meanwhile, or freed it.
fn adopt_orphan(id: InstanceId, emitter: Option<InstanceId>, dimension: Dimension) {
    let node = Gd::<Node>::try_from_instance_id(id).ok();
    let Some(orphan) = node.filter(|node| node.get_parent().is_none()).and_then(Spatial::of) else { return };
    match parent_for(emitter, dimension) {
        Some(parent) => adopt(parent, orphan),
        None => orphan.node().queue_free(),
    }
}

fn adopt(mut parent: Gd<Node>, mut orphan: Spatial) {
    one_shot::set_top_level(&mut orphan, true);
    let mut node = orphan.node();
    // A turn-based game may make its sounds while the tree is paused.
    if !parent.can_process() {
        node.set_process_mode(ProcessMode::ALWAYS);
    }
    parent.add_child_ex(&node).internal(InternalMode::BACK).done();
}

/// The manager, so that the sound ends with its level and not with whoever made it. With none, the viewport.
fn parent_for(emitter: Option<InstanceId>, dimension: Dimension) -> Option<Gd<Node>> {
    manager_for(emitter, dimension).or_else(|| match in_tree(emitter) {
        Some(emitter) => emitter.get_viewport().map(Gd::upcast),
        None => space::root_viewport().filter(|root| root.is_inside_tree()),
    })
}

fn manager_for(emitter: Option<InstanceId>, dimension: Dimension) -> Option<Gd<Node>> {
    let map = registry::map_for_sound(in_tree(emitter).as_ref(), dimension)?;
    in_tree(registry::manager_with(&map))
}

fn in_tree(node: Option<InstanceId>) -> Option<Gd<Node>> {
    Gd::<Node>::try_from_instance_id(node?).ok().filter(|node| node.is_inside_tree())
}
