//! One pair of ears: its settings, and the sounds that are on their way to it.

use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use super::direction::Slips;
use super::{Host, Origin, Sound, SoundType, TypeId};
use crate::route::Route;

#[derive(Clone, Debug, PartialEq)]
pub struct Ears {
    pub sensitivity: f32,
    pub min_strength: f32,
    pub clear_strength: f32,
    /// In radians.
    pub max_direction_error: f32,
    /// Sounds wait for `listen`, instead of for the next tick.
    pub is_manual: bool,
    /// A sound is the listener's own if its lineage holds one of these.
    pub own_nodes: SmallVec<[u64; 2]>,
    pub ignored_groups: SmallVec<[u32; 2]>,
}

impl Default for Ears {
    fn default() -> Self {
        Self {
            sensitivity: 1.0,
            min_strength: 0.0,
            clear_strength: 50.0,
            max_direction_error: 60f32.to_radians(),
            is_manual: false,
            own_nodes: SmallVec::new(),
            ignored_groups: SmallVec::new(),
        }
    }
}

impl Ears {
    pub fn owns(&self, origin: &Origin) -> bool {
        origin.lineage.iter().any(|node| self.own_nodes.contains(node))
    }

    pub fn ignores(&self, origin: &Origin) -> bool {
        self.owns(origin) || origin.groups.iter().any(|group| self.ignored_groups.contains(group))
    }
}

pub(super) struct Arrival<Data> {
    pub sound: Arc<Sound<Data>>,
    pub route: Arc<Route>,
    pub strength: f32,
    /// When it gets to the ear.
    pub due: f64,
}

/// A reported sound that has had its turn and still masks.
pub(super) struct Lingering {
    pub sound_type: Arc<SoundType>,
    pub strength: f32,
    pub until: f64,
}

pub(super) struct Listener<H: Host> {
    pub node: H::Node,
    pub ears: Ears,
    pub types: SmallVec<[TypeId; 4]>,
    /// Counts listeners in the order of their coming, which is the same each time that a level is played.
    pub serial: u64,
    pub slips: Slips,
    pub arrivals: Vec<Arrival<H::Data>>,
    pub lingering: Vec<Lingering>,
    pub position: Sighting,
}

impl<H: Host> Listener<H> {
    /// Whether sounds of the type matter here, to be heard or only to mask.
    pub fn minds(&self, type_id: TypeId, sound_type: &SoundType) -> bool {
        sound_type.background || self.types.contains(&type_id)
    }

    pub fn has_arrived(&self, arrival: &Arrival<H::Data>, now: f64) -> bool {
        self.ears.is_manual || arrival.due <= now
    }
}

/// A node's position, asked for at most once in a moment: a span in which no game code runs.
#[derive(Default)]
pub(super) struct Sighting {
    moment: u64,
    position: Option<Vec3>,
}

impl Sighting {
    pub fn get(&mut self, moment: u64, look: impl FnOnce() -> Option<Vec3>) -> Option<Vec3> {
        if self.moment != moment {
            *self = Self { moment, position: look() };
        }
        self.position
    }
}
