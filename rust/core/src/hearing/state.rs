//! All that one map's hearing keeps from tick to tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::host::{Host, SoundOf};
use super::listener::ListenerId;
use super::listeners::Listeners;
use super::sound::{Origin, Sound, SoundType, SourceId};
use super::source::{Source, SourceSettings};
use super::verdict::Outcome;
use crate::route::Ear;

/// Totals. The first two count sounds, the others pairs of a sound and a listener.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub reported: u64,
    pub ignored: u64,
    pub out_of_range: u64,
    pub routes: u64,
    pub heard: u64,
    pub drowned: u64,
}

/// A sound, and the listeners that it would reach if nothing were in its way.
pub(super) struct Addressed<H: Host> {
    pub sound: Arc<SoundOf<H>>,
    /// Each with where its ear was, and with the sound's reach for it as the ear's limit.
    pub listeners: Vec<(ListenerId, Ear)>,
}

pub struct Hearing<H: Host> {
    /// A strength that masks everywhere.
    pub ambient_noise: f32,
    /// In metres a second; 0 for at once.
    pub speed_of_sound: f32,
    pub stats: Stats,
    /// While it is not `None`, what becomes of each sound is added to it.
    pub trace: Option<Vec<Outcome>>,
    pub listeners: Listeners<H>,
    pub(super) sources: BTreeMap<SourceId, Source<H>>,
    /// The sounds for the listeners in physics mode, which the next tick addresses.
    pub(super) unaddressed: Vec<Arc<SoundOf<H>>>,
    /// The sounds for the listeners in manual mode, which were addressed when they were made.
    pub(super) unmeasured: Vec<Addressed<H>>,
    pub(super) now: f64,
    /// Counts the calls from the game, between which nodes may have moved.
    pub(super) moment: u64,
    types: FxHashMap<H::Name, Arc<SoundType>>,
    seed: u64,
    /// How many listeners and sources there have been.
    serials: u64,
}

impl<H: Host> Default for Hearing<H> {
    fn default() -> Self {
        Self {
            ambient_noise: 0.0,
            speed_of_sound: 0.0,
            stats: Stats::default(),
            trace: None,
            listeners: Listeners::default(),
            sources: BTreeMap::new(),
            unaddressed: Vec::new(),
            unmeasured: Vec::new(),
            now: 0.0,
            moment: 0,
            types: FxHashMap::default(),
            seed: 0,
            serials: 0,
        }
    }
}

impl<H: Host> Hearing<H> {
    /// The map's time: the sum of its ticks, in seconds.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Starts every listener's errors afresh.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.listeners.reseed(seed);
    }

    /// Replaces all definitions. Of two with one name, the later counts.
    pub fn define_types(&mut self, types: impl IntoIterator<Item = (H::Name, SoundType)>) {
        self.types = types.into_iter().map(|(name, sound_type)| (name, Arc::new(sound_type))).collect();
        let mut sources = std::mem::take(&mut self.sources);
        for source in sources.values_mut() {
            source.sound_type = self.sound_type(&source.settings.type_name);
        }
        self.sources = sources;
    }

    /// A type that nobody has defined has the defaults.
    pub fn sound_type(&self, name: &H::Name) -> Arc<SoundType> {
        self.types.get(name).cloned().unwrap_or_else(|| Arc::new(SoundType::named(name.to_string())))
    }

    /// Whether a sound of the type matters to any listener, to be heard or only to mask.
    pub fn anyone_hears(&self, name: &H::Name) -> bool {
        let is_background = || self.types.get(name).is_some_and(|sound_type| sound_type.background);
        self.listeners.any_is_active() && (self.listeners.has_subscribers(name) || is_background())
    }

    /// A sound of this moment with no data, to report or to ask about.
    pub fn new_sound(&self, type_name: H::Name, position: Vec3, loudness: f32, origin: Origin<H::Name>) -> SoundOf<H> {
        Sound {
            sound_type: self.sound_type(&type_name),
            type_name,
            position,
            loudness,
            origin,
            data: H::Data::default(),
            made_at: self.now,
            source: None,
            is_repeat: false,
        }
    }

    /// It hears nothing until it is switched on.
    pub fn add_listener(&mut self) -> ListenerId {
        let serial = self.next_serial();
        self.listeners.add(serial, self.seed)
    }

    pub fn update_source(&mut self, id: SourceId, settings: SourceSettings<H::Name>) {
        let sound_type = self.sound_type(&settings.type_name);
        if let Some(source) = self.sources.get_mut(&id) {
            source.settings = settings;
            source.sound_type = sound_type;
        }
    }

    /// False once it was stopped, or silenced with its map.
    pub fn has_source(&self, id: SourceId) -> bool {
        self.sources.contains_key(&id)
    }

    pub fn stop_source(&mut self, id: SourceId) {
        self.sources.remove(&id);
    }

    /// For a map that leaves its world: stops every source, and drops the sounds that no tick will see to.
    pub fn silence(&mut self) {
        self.sources.clear();
        self.unaddressed.clear();
        self.unmeasured.clear();
        self.listeners.drop_sounds_of_departed();
    }

    pub(super) fn next_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }
}
