//! Whose earshot is shown, and all that it depends on.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::{Acuity, SoundType, Verdict};
use hammerite_core::route::{Ear, Request};

use super::census::{Census, types_of};
use crate::debug::sketch::{Drawing, HEARD, color_of};
use crate::nodes::receiver::HammeriteAudioReceiver3D;
use crate::support::arguments;
use crate::support::convert::to_core;
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;

/// The nearest receivers get a label. More would hide the level.
const MAX_LABELS: usize = 12;

/// The selected emitter or receiver; else the one receiver, or the one emitter with a type, under the selected node.
pub fn among(selected: &[Gd<Node3D>], census: &Census) -> Option<Gd<Node3D>> {
    let only_under = |nodes: &[Gd<Node3D>]| {
        let parent = selected.first().filter(|node| Some((*node).clone().upcast()) != census.root)?;
        let mut under = nodes.iter().filter(|node| parent.is_ancestor_of(*node) && !types_of(node).is_empty());
        match (under.next(), under.next()) {
            (Some(only), None) => Some(only.clone()),
            _ => None,
        }
    };
    let itself = selected.iter().find(|node| census.receivers.contains(node) || census.emitters.contains(node));
    itself.cloned().or_else(|| only_under(&census.receivers)).or_else(|| only_under(&census.emitters))
}

/// While two of these are equal, the preview stands.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub node: InstanceId,
    pub is_receiver: bool,
    pub center: Vec3,
    pub sound_type: Arc<SoundType>,
    pub loudness: f32,
    /// The receiver's own. For an emitter, the defaults.
    pub acuity: Acuity,
    ambient_noise: f32,
    level: (MapHandle, u64),
    receivers: Vec<(InstanceId, Vector3)>,
}

impl Question {
    /// The error says why there is nothing to show.
    pub fn new(node: &Gd<Node3D>, name: &str, handle: &MapHandle, census: &Census) -> Result<Self, &'static str> {
        let receiver = node.clone().try_cast::<HammeriteAudioReceiver3D>().ok();
        let listener = receiver.map(|receiver| receiver.bind().listener_on(handle)).transpose()?;
        let center =
            Some(node.get_global_position()).filter(|&at| arguments::is_position(at)).ok_or("it is nowhere")?;
        let others = if listener.is_some() { &[][..] } else { &census.receivers };
        let ask = |map: &mut Map| {
            // Preparing also notices a list of types that was edited in place.
            if !map.can_route() || !map.prepare_answer() {
                return None;
            }
            Some(Self {
                node: node.instance_id(),
                is_receiver: listener.is_some(),
                center: to_core(center),
                sound_type: map.sound_type(&name.into()),
                loudness: if listener.is_some() { 1.0 } else { node.get("loudness").try_to().unwrap_or(1.0) },
                acuity: listener.and_then(|id| map.hearing.listeners.acuity(id, &name.into())).unwrap_or_default(),
                ambient_noise: map.hearing.ambient_noise,
                level: (handle.clone(), map.level_version()),
                receivers: others.iter().map(|other| (other.instance_id(), other.get_global_position())).collect(),
            })
        };
        handle.with(ask).flatten().ok_or("waiting for the mesh")
    }

    pub fn reach(&self) -> f32 {
        self.sound_type.reach(self.loudness, self.acuity.sensitivity)
    }

    /// An emitter's route to each receiver that would hear it, the verdicts of the nearest, and how many would hear.
    pub fn hearers(&self, emitter: &Gd<Node3D>) -> (Drawing, usize) {
        let handle = &self.level.0;
        let listening = self.receivers.iter().filter_map(|&(id, at)| {
            let receiver =
                Gd::<HammeriteAudioReceiver3D>::try_from_instance_id(id).ok().filter(|it| it.is_visible_in_tree())?;
            Some((receiver.bind().listener_on(handle).ok()?, to_core(at)))
        });
        let mut nearest: Vec<_> = listening.collect();
        nearest.sort_by(|a, b| a.1.distance(self.center).total_cmp(&b.1.distance(self.center)));
        let draw = |map: &mut Map| {
            let name = StringName::from(&self.sound_type.name);
            let sound = map.new_sound(name, self.center, Some(emitter.clone().upcast()), self.loudness);
            let hearers = map.hearing.who_would_hear(&mut map.host, &sound);
            let ears = hearers.iter().filter_map(|hearer| hearer.position()).map(to_core);
            let ears = ears.map(|position| Ear { position, limit: f32::INFINITY }).collect();
            let routes =
                map.host.level.as_mut().map(|level| level.routes_in_one_search(Request { sound: self.center, ears }));
            let mut drawing = Drawing::default();
            for route in routes.unwrap_or_default().into_iter().flatten() {
                drawing.line(&route.points, HEARD);
            }
            for &(id, at) in nearest.iter().take(MAX_LABELS) {
                let verdict = map.hearing.explain(&mut map.host, &sound, id);
                if matches!(verdict, Verdict::Heard { .. }) || at.distance(self.center) < self.reach() {
                    drawing.label(at, verdict.brief(), color_of(&verdict));
                }
            }
            (drawing, hearers.len())
        };
        handle.with(draw).unwrap_or_default()
    }
}
