//! All that sounds on a map at one time, apart from the sounds that are on their way to an ear.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec3;

use super::area::NoiseArea;
use super::host::{Host, SoundOf};
use super::route_cache::End;
use super::sound::{Origin, SoundType, SourceId};
use super::source::Source;
use crate::extent::Places;

/// It is a copy, so a round that is worked late is masked as it would have been in its own tick.
pub struct Scene<H: Host> {
    pub time: f64,
    pub ambient_noise: f32,
    pub speed_of_sound: f32,
    /// The playing emitters that mask or cover.
    pub emitters: Vec<Noise<H>>,
    /// The reported sounds of covering and background types whose duration is not over.
    pub lasting: Vec<Noise<H>>,
    /// Each with its id.
    pub areas: Vec<(u64, Arc<NoiseArea>)>,
}

/// Something that sounds at one point, or at its `places`.
pub struct Noise<H: Host> {
    pub end: End,
    pub source: Option<SourceId>,
    pub type_name: H::Name,
    pub sound_type: Arc<SoundType>,
    pub position: Vec3,
    pub places: Option<Arc<Places>>,
    pub loudness: f32,
    pub started_at: f64,
    maker: Maker<H>,
}

enum Maker<H: Host> {
    /// Reading a node's origin is slow, and needed only for those in range of an ear.
    Node {
        node: H::Node,
        with_groups: bool,
        origin: OnceCell<Origin<H::Name>>,
    },
    Sound(Arc<SoundOf<H>>),
}

impl<H: Host> Scene<H> {
    /// Whether more than the ambient noise may mask at an ear.
    pub fn has_maskers(&self) -> bool {
        !self.emitters.is_empty() || !self.areas.is_empty()
    }

    pub fn has_cover(&self) -> bool {
        self.emitters.iter().chain(&self.lasting).any(|noise| noise.sound_type.covers)
            || self.areas.iter().any(|(_, area)| area.sound_type.covers)
    }
}

impl<H: Host> Noise<H> {
    pub fn of_source(
        id: SourceId,
        source: &Source<H>,
        position: Vec3,
        places: Option<Arc<Places>>,
        with_groups: bool,
    ) -> Self {
        Self {
            end: End::Source(id),
            source: Some(id),
            type_name: source.settings.type_name.clone(),
            sound_type: source.sound_type.clone(),
            position,
            places,
            loudness: source.settings.loudness,
            started_at: source.started_at,
            maker: Maker::Node { node: source.node.clone(), with_groups, origin: OnceCell::new() },
        }
    }

    pub fn of_sound(sound: &Arc<SoundOf<H>>) -> Self {
        Self {
            end: End::Sound(sound.number),
            source: sound.source,
            type_name: sound.type_name.clone(),
            sound_type: sound.sound_type.clone(),
            position: sound.position,
            places: sound.places.clone(),
            loudness: sound.loudness,
            started_at: sound.made_at,
            maker: Maker::Sound(sound.clone()),
        }
    }

    /// For ears of sensitivity 1.
    pub fn reach(&self) -> f32 {
        self.sound_type.reach(self.loudness, 1.0)
    }

    pub fn origin(&self, host: &mut H) -> &Origin<H::Name> {
        match &self.maker {
            Maker::Node { node, with_groups, origin } => origin.get_or_init(|| host.origin(node, *with_groups)),
            Maker::Sound(sound) => &sound.origin,
        }
    }
}
