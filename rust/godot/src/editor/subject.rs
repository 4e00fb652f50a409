//! Whose earshot is shown, and all that it depends on.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::{Acuity, SoundType, Verdict};
use hammerite_core::route::{Ear, Request};

use super::census::{Census, types_of};
use super::extent::shapes_in_world;
use super::nodes::{is_visible, listener_of, pose_of};
use crate::debug::drawing::{Drawing, HEARD, color_of};
use crate::support::arguments;
use crate::support::convert::to_godot;
use crate::support::space::Dimension;
use crate::support::units::Units;
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;

/// The nearest receivers get a label. More would hide the level.
const MAX_LABELS: usize = 12;

/// The selected emitter, receiver or noise area; else the area whose shape is selected; else the one receiver, or the one
/// emitter with a type, under the selected node.
pub fn among(selected: &[Gd<Node>], census: &Census) -> Option<Gd<Node>> {
    let only_under = |nodes: &[Gd<Node>]| {
        let parent = selected.first().filter(|node| Some(*node) != census.root.as_ref())?;
        let mut under = nodes.iter().filter(|node| parent.is_ancestor_of(*node) && !types_of(node).is_empty());
        match (under.next(), under.next()) {
            (Some(only), None) => Some(only.clone()),
            _ => None,
        }
    };
    let kinds = [&census.receivers, &census.emitters, &census.noise_areas];
    let itself = selected.iter().find(|node| kinds.iter().any(|nodes| nodes.contains(node)));
    let area_above = || selected.first()?.get_parent().filter(|parent| census.noise_areas.contains(parent));
    itself
        .cloned()
        .or_else(area_above)
        .or_else(|| only_under(&census.receivers))
        .or_else(|| only_under(&census.emitters))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Emitter,
    Receiver,
    /// With its number on the map. The question's type has its strength, and a range that takes in all of it.
    NoiseArea(u64),
}

/// While two of these are equal, the preview stands.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub node: InstanceId,
    pub kind: Kind,
    /// In metres.
    pub center: Vec3,
    pub units: Units,
    pub sound_type: Arc<SoundType>,
    pub loudness: f32,
    /// The receiver's own. For an emitter, the defaults.
    pub acuity: Acuity,
    ambient_noise: f32,
    areas_version: u64,
    level: (MapHandle, u64),
    receivers: Vec<(InstanceId, Vector3)>,
}

impl Question {
    /// The error says why there is nothing to show.
    pub fn new(node: &Gd<Node>, name: &str, handle: &MapHandle, census: &Census) -> Result<Self, &'static str> {
        let listener = listener_of(node, handle).transpose()?;
        let center =
            pose_of(node).map(|pose| pose.origin).filter(|&at| arguments::is_position(at)).ok_or("it is nowhere")?;
        let others = if listener.is_some() { &[][..] } else { &census.receivers };
        let ask = |map: &mut Map| {
            // Preparing also notices a list of types that was edited in place.
            if !map.can_route() || !map.prepare_answer() {
                return None;
            }
            Some(Self {
                node: node.instance_id(),
                kind: if listener.is_some() { Kind::Receiver } else { Kind::Emitter },
                center: map.host.units.read(center),
                units: map.host.units,
                sound_type: map.sound_type(&name.into()),
                loudness: if listener.is_some() { 1.0 } else { node.get("loudness").try_to().unwrap_or(1.0) },
                acuity: listener.and_then(|id| map.hearing.listeners.acuity(id, &name.into())).unwrap_or_default(),
                ambient_noise: map.hearing.ambient_noise,
                areas_version: map.areas.version,
                level: (handle.clone(), map.level_version()),
                receivers: others
                    .iter()
                    .filter_map(|other| Some((other.instance_id(), pose_of(other)?.origin)))
                    .collect(),
            })
        };
        handle.with(ask).flatten().ok_or("waiting for the mesh")
    }

    /// The error says why there is nothing to show.
    pub fn about_area(area: &Gd<Node>, number: u64, handle: &MapHandle) -> Result<Self, &'static str> {
        let outline = if Dimension::of(area) == Dimension::Flat { shapes_in_world(area) } else { None };
        let fade_distance: f32 = area.get("fade_distance").try_to().unwrap_or_default();
        let ask = |map: &mut Map| {
            if !map.can_route() || !map.prepare_answer() {
                return Err("waiting for the mesh");
            }
            let copy = map.hearing.areas.get(&number).ok_or("it has no shape")?;
            let (center, mut range) = copy.bounding_ball().ok_or("it has no shape")?;
            // The copy of a 2D shape is very tall, so its ball would spread the colours thinly over the whole map.
            if let Some(outline) = outline {
                let radius = outline.moved(&map.host.units.scale()).half_size().length();
                range = range.min(radius + fade_distance);
            }
            if !arguments::is_position(to_godot(center)) {
                return Err("it is nowhere");
            }
            Ok(Self {
                node: area.instance_id(),
                kind: Kind::NoiseArea(number),
                center,
                units: map.host.units,
                sound_type: Arc::new(SoundType { strength: copy.strength(), range, ..SoundType::named("") }),
                loudness: 1.0,
                acuity: Acuity::default(),
                ambient_noise: 0.0,
                areas_version: map.areas.version,
                level: (handle.clone(), map.level_version()),
                receivers: Vec::new(),
            })
        };
        handle.with(ask).unwrap_or(Err("waiting for the mesh"))
    }

    pub fn reach(&self) -> f32 {
        self.sound_type.reach(self.loudness, self.acuity.sensitivity)
    }

    /// An emitter's route to each receiver that would hear it, the verdicts of the nearest, and how many would hear.
    pub fn hearers(&self, emitter: &Gd<Node>) -> (Drawing, usize) {
        let handle = &self.level.0;
        let listening = self.receivers.iter().filter_map(|&(id, at)| {
            let receiver = Gd::<Node>::try_from_instance_id(id).ok().filter(is_visible)?;
            Some((listener_of(&receiver, handle)?.ok()?, self.units.read(at)))
        });
        let mut nearest: Vec<_> = listening.collect();
        nearest.sort_by(|a, b| a.1.distance(self.center).total_cmp(&b.1.distance(self.center)));
        let draw = |map: &mut Map| {
            let name = StringName::from(&self.sound_type.name);
            let sound = map.new_sound(name, self.center, Some(emitter.clone()), self.loudness);
            let hearers = map.hearing.who_would_hear(&mut map.host, &sound);
            let ears = hearers.iter().filter_map(|hearer| hearer.position()).map(|at| self.units.read(at));
            let ears = ears.map(|position| Ear::new(position, f32::INFINITY)).collect();
            let routes = map.host.level.as_mut().map(|level| level.routes(&[Request { sound: self.center, ears }]));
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
