//! All that one map's hearing keeps from tick to tick.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::area::NoiseArea;
use super::host::{Host, PerceptionOf, SoundOf};
use super::listeners::Listeners;
use super::perception::ListenerId;
use super::round::{Addressed, Round};
use super::route_cache::RouteCache;
use super::scene::{Noise, Scene};
use super::sound::{Origin, Sound, SoundType, SourceId};
use super::source::{AwaitedSource, Source, SourceSettings};
use super::verdict::Outcome;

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

pub struct Hearing<H: Host> {
    /// A strength that masks everywhere.
    pub ambient_noise: f32,
    /// In metres a second; 0 for at once.
    pub speed_of_sound: f32,
    pub stats: Stats,
    /// While it is not `None`, what becomes of each sound is added to it.
    pub trace: Option<Vec<Outcome>>,
    pub listeners: Listeners<H>,
    /// By an id of the game's choice.
    pub areas: BTreeMap<u64, Arc<NoiseArea>>,
    pub(super) sources: BTreeMap<SourceId, Source<H>>,
    pub(super) awaited_sources: Vec<AwaitedSource>,
    /// The sounds for the listeners in physics mode, which the next tick addresses.
    pub(super) unaddressed: Vec<Arc<SoundOf<H>>>,
    /// The sounds for the listeners in manual mode, which were addressed when they were made.
    pub(super) unmeasured: Vec<Addressed<H>>,
    /// The ticks whose sounds have not been worked through, oldest first.
    pub(super) rounds: VecDeque<Round<H>>,
    /// What the listeners have got and the game has yet to be told, in order.
    pub(super) undelivered: VecDeque<PerceptionOf<H>>,
    /// The reported sounds of covering and background types whose duration is not over.
    pub(super) lasting: Vec<Arc<SoundOf<H>>>,
    /// The same for listeners in manual mode: those that were made since one of them last took a turn.
    pub(super) lasting_in_turn: Vec<Arc<SoundOf<H>>>,
    pub(super) routes: RouteCache,
    /// The number that the next sound gets.
    pub(super) next_sound: u64,
    pub(super) now: f64,
    /// Counts the calls from the game, between which nodes may have moved.
    pub(super) moment: u64,
    types: FxHashMap<H::Name, Arc<SoundType>>,
    pub(super) seed: u64,
    /// How many listeners and sources there have been. A listener's errors depend on it.
    pub(super) serials: u64,
    next_source: u64,
}

impl<H: Host> Default for Hearing<H> {
    fn default() -> Self {
        Self {
            ambient_noise: 0.0,
            speed_of_sound: 0.0,
            stats: Stats::default(),
            trace: None,
            listeners: Listeners::default(),
            areas: BTreeMap::new(),
            sources: BTreeMap::new(),
            awaited_sources: Vec::new(),
            unaddressed: Vec::new(),
            unmeasured: Vec::new(),
            rounds: VecDeque::new(),
            undelivered: VecDeque::new(),
            lasting: Vec::new(),
            lasting_in_turn: Vec::new(),
            routes: RouteCache::default(),
            next_sound: 0,
            now: 0.0,
            moment: 0,
            types: FxHashMap::default(),
            seed: 0,
            serials: 0,
            next_source: 0,
        }
    }
}

impl<H: Host> Hearing<H> {
    /// The map's time: the sum of its ticks, in seconds.
    pub fn now(&self) -> f64 {
        self.now
    }

    pub fn seed(&self) -> u64 {
        self.seed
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

    /// Whether a sound of the type matters to any listener, to be heard or only to mask or cover.
    pub fn anyone_hears(&self, name: &H::Name) -> bool {
        let is_noise = || self.types.get(name).is_some_and(|sound_type| sound_type.background || sound_type.covers);
        self.listeners.any_is_active() && (self.listeners.has_subscribers(name) || is_noise())
    }

    /// A sound of this moment with no data, to report or to ask about.
    pub fn new_sound(&self, type_name: H::Name, position: Vec3, loudness: f32, origin: Origin<H::Name>) -> SoundOf<H> {
        Sound {
            sound_type: self.sound_type(&type_name),
            type_name,
            position,
            places: None,
            loudness,
            origin,
            data: H::Data::default(),
            made_at: self.now,
            source: None,
            is_repeat: false,
            number: u64::MAX,
        }
    }

    /// It hears nothing until it is switched on.
    pub fn add_listener(&mut self) -> ListenerId {
        let serial = self.next_serial();
        self.listeners.add(serial, self.seed)
    }

    /// Empties the listener's memory, and drops all that has been reported so far and waits for it.
    pub fn forget(&mut self, id: ListenerId) {
        self.listeners.forget(id, self.next_sound);
    }

    pub fn update_source(&mut self, id: SourceId, settings: SourceSettings<H::Name>) {
        let sound_type = self.sound_type(&settings.type_name);
        if let Some(source) = self.sources.get_mut(&id) {
            source.peak_loudness = source.peak_loudness.max(settings.loudness);
            source.settings = settings;
            source.sound_type = sound_type;
        }
    }

    /// False once it was stopped, or silenced with its map.
    pub fn has_source(&self, id: SourceId) -> bool {
        self.sources.contains_key(&id)
    }

    /// For a map that leaves its world: stops every source, and drops the sounds that no tick will see to.
    pub fn silence(&mut self) {
        self.sources.clear();
        self.awaited_sources.clear();
        self.drop_sounds();
        self.routes = RouteCache::default();
        self.listeners.drop_sounds_of_departed();
    }

    /// Those that have not come to a listener yet.
    pub(super) fn drop_sounds(&mut self) {
        self.unaddressed.clear();
        self.unmeasured.clear();
        self.rounds.clear();
        self.undelivered.clear();
        self.lasting.clear();
        self.lasting_in_turn.clear();
    }

    /// What sounds now, for listeners of one mode.
    pub(super) fn scene(&self, host: &mut H, is_manual: bool) -> Scene<H> {
        let with_groups = self.listeners.any_ignores_groups();
        let mut emitters = Vec::new();
        for (&id, source) in &self.sources {
            let SoundType { masks, background, covers, .. } = *source.sound_type;
            let matters = covers || masks && (background || self.listeners.has_subscribers(&source.settings.type_name));
            if matters && let Some(position) = host.position(&source.node) {
                emitters.push(Noise::of_source(id, source, position, host.places(&source.node), with_groups));
            }
        }
        let lasting = if is_manual { &self.lasting_in_turn } else { &self.lasting };
        Scene {
            time: self.now,
            ambient_noise: self.ambient_noise,
            speed_of_sound: self.speed_of_sound,
            emitters,
            lasting: lasting.iter().map(Noise::of_sound).collect(),
            areas: self
                .areas
                .iter()
                .filter(|(_, area)| area.strength() > 0.0)
                .map(|(&id, area)| (id, area.clone()))
                .collect(),
        }
    }

    pub(super) fn new_source_id(&mut self) -> SourceId {
        self.next_source += 1;
        SourceId(self.next_source)
    }

    pub(super) fn next_serial(&mut self) -> u64 {
        self.serials += 1;
        self.serials
    }
}
