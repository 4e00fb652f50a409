//! One pair of ears: its settings, and the sounds that are on their way to it.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use super::direction_error::DirectionErrors;
use super::host::{Host, MAX_WAITING_SOUNDS, Overflow, SoundOf};
use super::memory::{Memory, Span};
use super::moment::CachedPosition;
use super::sound::{SoundType, keep_first};
use crate::route::Route;

/// How well a listener hears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Acuity {
    /// Multiplies the reach of every sound.
    pub sensitivity: f32,
    /// A sound that is weaker than this after masking counts as drowned.
    pub min_strength: f32,
    /// A sound that is at least this strong is placed exactly.
    pub clear_strength: f32,
    /// For the faintest sound, in radians.
    pub max_direction_error: f32,
}

impl Default for Acuity {
    fn default() -> Self {
        Self { sensitivity: 1.0, min_strength: 0.0, clear_strength: 50.0, max_direction_error: 60f32.to_radians() }
    }
}

pub struct ListenerSettings<Name> {
    pub acuity: Acuity,
    /// Sounds wait for a turn that the game asks for, instead of for the next tick.
    pub is_manual: bool,
    pub memory_seconds: f64,
    /// Above 0, a listener in manual mode remembers for so many turns, and not for `memory_seconds`.
    pub memory_turns: u64,
    /// The number of its own node, by which a saved state knows it.
    pub node_number: u64,
    /// A sound is the listener's own if its lineage holds one of these.
    pub own_nodes: SmallVec<[u64; 2]>,
    pub ignored_groups: SmallVec<[Name; 2]>,
    /// The types that are heard from `ignored_groups` too.
    pub never_ignored_types: Vec<Name>,
    /// Each multiplies the sensitivity for one type.
    pub type_sensitivity: Vec<(Name, f32)>,
}

impl<Name: PartialEq> ListenerSettings<Name> {
    pub fn sensitivity_to(&self, type_name: &Name) -> f32 {
        let factor =
            self.type_sensitivity.iter().find(|(name, _)| name == type_name).map_or(1.0, |&(_, factor)| factor);
        self.acuity.sensitivity * factor
    }
}

impl<Name> Default for ListenerSettings<Name> {
    fn default() -> Self {
        Self {
            acuity: Acuity::default(),
            is_manual: false,
            memory_seconds: 5.0,
            memory_turns: 0,
            node_number: 0,
            own_nodes: SmallVec::new(),
            ignored_groups: SmallVec::new(),
            never_ignored_types: Vec::new(),
            type_sensitivity: Vec::new(),
        }
    }
}

/// A sound whose route to the listener is known, and that waits for the listener's turn.
pub struct Arrival<H: Host> {
    pub sound: Arc<SoundOf<H>>,
    pub route: Arc<Route>,
    /// At the ear, before masking.
    pub strength: f32,
    /// The longest route over which this listener would have heard it, in metres.
    pub reach: f32,
    /// The time at which it gets to the ear.
    pub due: f64,
}

impl<H: Host> Arrival<H> {
    /// Where the listener was when the route was measured.
    pub fn ear(&self) -> Vec3 {
        self.route.points.last().copied().unwrap_or(self.sound.position)
    }

    pub fn stronger_first(&self, other: &Self) -> Ordering {
        other.strength.total_cmp(&self.strength).then_with(|| self.sound.tie_break(&other.sound))
    }
}

/// A reported sound that has had its turn and still masks.
pub struct Lingering {
    pub sound_type: Arc<SoundType>,
    pub strength: f32,
    pub until: f64,
}

pub struct Listener<H: Host> {
    /// None while it does not listen: it is switched off, or out of the world.
    pub node: Option<H::Node>,
    pub settings: ListenerSettings<H::Name>,
    pub types: SmallVec<[H::Name; 4]>,
    /// Counts listeners in the order of their coming, which is the same each time that a level is played.
    pub serial: u64,
    pub errors: DirectionErrors,
    pub arrivals: Vec<Arrival<H>>,
    pub lingering: Vec<Lingering>,
    pub memory: Memory<H::Remembered>,
    /// Sounds with a lower number are no longer for it, wherever they wait.
    pub first_awaited: u64,
    position: CachedPosition,
}

impl<H: Host> Listener<H> {
    pub fn new(serial: u64, seed: u64) -> Self {
        Self {
            node: None,
            settings: ListenerSettings::default(),
            types: SmallVec::new(),
            serial,
            errors: DirectionErrors::new(seed, serial),
            arrivals: Vec::new(),
            lingering: Vec::new(),
            memory: Memory::default(),
            first_awaited: 0,
            position: CachedPosition::default(),
        }
    }

    pub fn position(&self, host: &mut H, moment: u64) -> Option<Vec3> {
        self.position.get(moment, || host.position(self.node.as_ref()?))
    }

    /// Whether sounds of the type matter here, to be heard or only to mask.
    pub fn minds(&self, type_name: &H::Name, sound_type: &SoundType) -> bool {
        sound_type.background || self.types.contains(type_name)
    }

    /// Whether a sound that gets to the ear at `due` counts by now. A manual listener's turns are not bound to time.
    pub fn has_arrived(&self, due: f64, now: f64) -> bool {
        self.settings.is_manual || due <= now
    }

    /// Keeps only the strongest arrivals, if there are more than `tolerated`.
    pub fn trim_arrivals(&mut self, host: &mut H, tolerated: usize) {
        if keep_first(&mut self.arrivals, MAX_WAITING_SOUNDS, tolerated, Arrival::stronger_first) {
            host.overflowed(Overflow::WaitingSounds);
        }
    }

    pub fn awaits(&self, sound: &SoundOf<H>) -> bool {
        sound.number >= self.first_awaited
    }

    pub fn memory_span(&self) -> Span {
        if self.settings.is_manual && self.settings.memory_turns > 0 {
            Span::Turns(self.settings.memory_turns)
        } else {
            Span::Seconds(self.settings.memory_seconds)
        }
    }

    /// Also those that wait elsewhere, if their number is under `first_awaited`.
    pub fn drop_waiting_sounds(&mut self, first_awaited: u64) {
        self.first_awaited = self.first_awaited.max(first_awaited);
        self.arrivals = Vec::new();
        self.lingering = Vec::new();
    }
}
