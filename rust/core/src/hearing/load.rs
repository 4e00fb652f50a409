//! From a saved state to a map's hearing.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::direction_error::{DirectionError, DirectionErrors};
use super::host::{Host, PerceptionOf, SoundOf};
use super::listener::{Arrival, Lingering, Listener};
use super::memory::{Entry, Memory};
use super::perception::{ListenerId, Perception};
use super::round::{Addressed, Pair};
use super::route_cache::RouteCache;
use super::saved::{SavedArrival, SavedLingering, SavedPerception, SavedReceiver, SavedRoute, SavedSound, SavedState};
use super::sound::{Origin, Sound, SoundType, SourceId};
use super::source::AwaitedSource;
use super::state::Hearing;
use crate::route::Route;

/// An emitter that starts within so many ticks of loading takes over its saved timing.
const TICKS_TO_RESUME: u8 = 2;

/// What loading needs from the game.
pub trait Loader<H: Host> {
    /// How many values are stored beside the state.
    fn data_count(&self) -> usize;
    fn data(&mut self, index: usize) -> H::Data;
    fn name(&mut self, text: &str) -> H::Name;
    /// The number of the node at a path. For one that is gone, a number that no node has, and another each time.
    /// A node `is_missed` if it is a receiver or an emitter, and not merely above one.
    fn node_number(&mut self, path: Option<&str>, is_missed: bool) -> u64;
    fn remember(&mut self, perception: PerceptionOf<H>, receiver: u64) -> H::Remembered;
}

/// The saved state's tables, in the terms of this process.
struct Tables<H: Host> {
    nodes: Vec<u64>,
    sounds: Vec<Arc<SoundOf<H>>>,
}

impl<H: Host> Hearing<H> {
    /// Replaces all that hearing has kept. The error names a broken part of the state, and then nothing has changed.
    pub fn load(&mut self, host: &mut H, loader: &mut dyn Loader<H>, state: &SavedState) -> Result<(), &'static str> {
        state.check(loader.data_count())?;
        self.drop_sounds();
        self.routes = RouteCache::default();
        self.moment += 1;
        (self.now, self.seed, self.serials) = (state.now.0, state.seed.0, state.serials);
        self.next_sound = state.next_sound;
        self.listeners.first_unaddressed = 0;

        let nodes = find_nodes(loader, state);
        let (mut source_ids, unsaved_sources) = self.load_sources(host, state, &nodes);
        let sounds =
            state.sounds.iter().map(|saved| self.load_sound(host, loader, saved, &nodes, &mut source_ids)).collect();
        let tables = Tables { nodes, sounds };
        self.unaddressed = state.unaddressed.iter().map(|&sound| tables.sounds[sound].clone()).collect();
        self.lasting = state.lasting.iter().map(|&sound| tables.sounds[sound].clone()).collect();
        self.lasting_in_turn = match &state.lasting_in_turn {
            Some(sounds) => sounds.iter().map(|&sound| tables.sounds[sound].clone()).collect(),
            None => self.lasting.iter().filter(|sound| sound.number >= state.first_of_manual_turn).cloned().collect(),
        };
        self.load_listeners(loader, state, &tables);
        for id in unsaved_sources {
            self.report_source(host, id, false);
        }
        Ok(())
    }

    /// Returns the id of each saved source, and the playing sources that the state does not know. Those start anew.
    fn load_sources(
        &mut self,
        host: &mut H,
        state: &SavedState,
        nodes: &[u64],
    ) -> (FxHashMap<u64, SourceId>, Vec<SourceId>) {
        let mut saved: FxHashMap<u64, _> = state.emitters.iter().map(|it| (nodes[it.node], it)).collect();
        let (mut ids, mut unsaved) = (FxHashMap::default(), Vec::new());
        for (&id, source) in &mut self.sources {
            if let Some(emitter) = host.origin(&source.node, false).emitter().and_then(|node| saved.remove(&node)) {
                (source.started_at, source.reported_at) = (emitter.started_at.0, emitter.reported_at.0);
                ids.insert(emitter.source, id);
            } else {
                source.started_at = self.now;
                unsaved.push(id);
            }
        }
        self.awaited_sources.clear();
        for emitter in state.emitters.iter().filter(|emitter| saved.remove(&nodes[emitter.node]).is_some()) {
            let id = self.new_source_id();
            ids.insert(emitter.source, id);
            self.awaited_sources.push(AwaitedSource {
                id,
                node_number: nodes[emitter.node],
                started_at: emitter.started_at.0,
                reported_at: emitter.reported_at.0,
                ticks_left: TICKS_TO_RESUME,
            });
        }
        (ids, unsaved)
    }

    fn load_sound(
        &mut self,
        host: &mut H,
        loader: &mut dyn Loader<H>,
        saved: &SavedSound,
        nodes: &[u64],
        source_ids: &mut FxHashMap<u64, SourceId>,
    ) -> Arc<SoundOf<H>> {
        let type_name = loader.name(&saved.type_name);
        let source = saved.source.map(|source| *source_ids.entry(source).or_insert_with(|| self.new_source_id()));
        Arc::new(Sound {
            sound_type: self.sound_type(&type_name),
            type_name,
            position: saved.position.into(),
            places: source.and_then(|id| host.places(&self.sources.get(&id)?.node)),
            loudness: saved.loudness,
            origin: Origin {
                lineage: saved.lineage.iter().map(|&node| nodes[node]).collect(),
                groups: saved.groups.iter().map(|group| loader.name(group)).collect(),
            },
            data: saved.data.map(|index| loader.data(index)).unwrap_or_default(),
            made_at: saved.made_at.0,
            source,
            is_repeat: saved.is_repeat,
            number: saved.number,
        })
    }

    /// A listener that the state does not know starts afresh, as the youngest.
    fn load_listeners(&mut self, loader: &mut dyn Loader<H>, state: &SavedState, tables: &Tables<H>) {
        let mut saved: FxHashMap<u64, _> = state.receivers.iter().map(|it| (tables.nodes[it.node], it)).collect();
        let mut ids = FxHashMap::default();
        self.listeners.rewrite(|id, listener| {
            let Some(receiver) = saved.remove(&listener.settings.node_number) else {
                self.serials += 1;
                listener.drop_waiting_sounds(0);
                (listener.serial, listener.first_awaited) = (self.serials, 0);
                (listener.errors, listener.memory) = (DirectionErrors::new(self.seed, self.serials), Memory::default());
                return;
            };
            ids.insert(receiver.node, id);
            tables.fill_listener(loader, (id, listener), receiver);
            for &(sound, position, limit) in &receiver.unmeasured {
                let sound = tables.sounds[sound].clone();
                let ear = sound.sound_type.ear(position.into(), limit);
                let pairs = [Pair { sound: sound.clone(), listener: id, serial: receiver.serial, ear }].into();
                let sounds = smallvec![sound];
                self.unmeasured.push(Addressed { sounds, pairs, max_route_age: None, is_cover_checked: false });
            }
        });
        let undelivered =
            state.undelivered.iter().filter_map(|(node, it)| Some(tables.perception(*ids.get(node)?, it)));
        self.undelivered = undelivered.collect();
    }
}

impl<H: Host> Tables<H> {
    fn fill_listener(
        &self,
        loader: &mut dyn Loader<H>,
        (id, listener): (ListenerId, &mut Listener<H>),
        saved: &SavedReceiver,
    ) {
        (listener.serial, listener.first_awaited) = (saved.serial, saved.first_awaited);
        let series = saved.errors.iter().map(|error| {
            (
                self.nodes[error.emitter],
                (DirectionError { turn: error.turn, shift: error.shift.into() }, error.made_at.0),
            )
        });
        listener.errors = DirectionErrors { rng: Rng::with_seed(saved.generator.0), series: series.collect() };
        let entries = saved.memory.iter().map(|(turn, perception)| Entry {
            sound: loader.remember(self.perception(id, perception), self.nodes[saved.node]),
            heard_at: perception.heard_at.0,
            turn: *turn,
        });
        listener.memory = Memory { entries: entries.collect(), turns: saved.turns };

        listener.drop_waiting_sounds(0);
        // One that is switched off now waits for nothing.
        if listener.node.is_some() {
            let lingering = |SavedLingering { type_name, strength, until }: &SavedLingering| Lingering {
                sound_type: Arc::new(SoundType::named(type_name)),
                strength: *strength,
                until: until.0,
            };
            listener.arrivals = saved.arrivals.iter().map(|arrival| self.arrival(arrival)).collect();
            listener.lingering = saved.lingering.iter().map(lingering).collect();
        }
    }

    fn arrival(&self, saved: &SavedArrival) -> Arrival<H> {
        Arrival {
            sound: self.sounds[saved.sound].clone(),
            route: route(&saved.route),
            strength: saved.strength,
            reach: saved.reach,
            due: saved.due.0,
        }
    }

    fn perception(&self, listener: ListenerId, saved: &SavedPerception) -> PerceptionOf<H> {
        Perception {
            listener,
            rank: saved.rank,
            sound: self.sounds[saved.sound].clone(),
            route: route(&saved.route),
            is_drowned: saved.is_drowned,
            arrival_strength: saved.arrival_strength,
            strength: saved.strength,
            clarity: saved.clarity,
            direction: saved.direction.into(),
            apparent_position: saved.apparent_position.into(),
            estimated_position: saved.estimated_position.into(),
            uncertainty: saved.uncertainty,
            heard_at: saved.heard_at.0,
        }
    }
}

fn find_nodes<H: Host>(loader: &mut dyn Loader<H>, state: &SavedState) -> Vec<u64> {
    let mut missed: FxHashSet<usize> = state.receivers.iter().map(|receiver| receiver.node).collect();
    missed.extend(state.emitters.iter().map(|emitter| emitter.node));
    missed.extend(state.sounds.iter().filter_map(|sound| sound.lineage.first()));
    let paths = state.nodes.iter().enumerate();
    paths.map(|(index, path)| loader.node_number(path.as_deref(), missed.contains(&index))).collect()
}

fn route(saved: &SavedRoute) -> Arc<Route> {
    Arc::new(Route {
        barriers: Default::default(),
        reachable: true,
        distance: saved.distance,
        length: saved.length,
        points: saved.points.iter().map(|&point| point.into()).collect(),
        muffling: saved.muffling,
        ..Route::unreachable(saved.apparent_position.into())
    })
}
