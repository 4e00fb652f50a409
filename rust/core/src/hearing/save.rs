//! From a map's hearing to a saved state.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::host::{Host, PerceptionOf, SoundOf};
use super::listener::{Arrival, Lingering, Listener};
use super::perception::ListenerId;
use super::round::Round;
use super::saved::{
    Exact, STATE_VERSION, SavedArrival, SavedEmitter, SavedError, SavedLingering, SavedPerception, SavedReceiver,
    SavedRoute, SavedSound, SavedState,
};
use super::state::Hearing;
use crate::route::Route;

/// What saving needs from the game.
pub trait Saver<H: Host> {
    /// None for a node that is gone.
    fn path_of(&mut self, node_number: u64) -> Option<String>;
    /// Keeps the value beside the state, and returns its index. None if there is nothing that can be kept.
    fn store(&mut self, data: &H::Data) -> Option<usize>;
    fn perception_of(&mut self, remembered: &H::Remembered) -> Option<PerceptionOf<H>>;
}

/// The tables of nodes and sounds, which hold each once.
struct Writer<'a, H: Host> {
    saver: &'a mut dyn Saver<H>,
    nodes: Vec<Option<String>>,
    node_indexes: FxHashMap<u64, usize>,
    sounds: Vec<SavedSound>,
    sound_indexes: FxHashMap<*const SoundOf<H>, usize>,
}

impl<H: Host> Hearing<H> {
    /// Call `finish_rounds` first. Of rounds that are left, only the sounds are saved, as if they were of one tick.
    pub fn save(&self, host: &mut H, saver: &mut dyn Saver<H>) -> SavedState {
        let mut writer = Writer {
            saver,
            nodes: Vec::new(),
            node_indexes: FxHashMap::default(),
            sounds: Vec::new(),
            sound_indexes: FxHashMap::default(),
        };
        let mut receivers = Vec::new();
        let mut receiver_indexes = FxHashMap::<ListenerId, usize>::default();
        for (id, listener) in self.listeners.oldest_first() {
            let node = writer.node(listener.settings.node_number);
            if writer.nodes[node].is_some() {
                receiver_indexes.insert(id, receivers.len());
                receivers.push(writer.receiver(node, listener));
            }
        }
        for pair in self.unmeasured.iter().flat_map(|addressed| &addressed.pairs) {
            if let Some(&index) = receiver_indexes.get(&pair.listener) {
                receivers[index].unmeasured.push((writer.sound(&pair.sound), pair.ear.position.into(), pair.ear.limit));
            }
        }
        let mut undelivered = Vec::new();
        for perception in &self.undelivered {
            if let Some(&index) = receiver_indexes.get(&perception.listener) {
                undelivered.push((receivers[index].node, writer.perception(perception)));
            }
        }

        let playing = self.sources.iter().filter_map(|(&id, source)| {
            Some((id, host.origin(&source.node, false).emitter()?, source.started_at, source.reported_at))
        });
        let awaited = self.awaited_sources.iter().map(|it| (it.id, it.node_number, it.started_at, it.reported_at));
        let emitters = playing.chain(awaited).map(|(id, node, started_at, reported_at)| SavedEmitter {
            node: writer.node(node),
            source: id.0,
            started_at: Exact(started_at),
            reported_at: Exact(reported_at),
        });
        let emitters = emitters.collect();

        let in_rounds = self.rounds.iter().flat_map(Round::sounds_to_measure);
        SavedState {
            version: STATE_VERSION,
            now: Exact(self.now),
            seed: Exact(self.seed),
            serials: self.serials,
            next_sound: self.next_sound,
            first_of_manual_turn: 0,
            unaddressed: in_rounds.chain(&self.unaddressed).map(|sound| writer.sound(sound)).collect(),
            lasting: self.lasting.iter().map(|sound| writer.sound(sound)).collect(),
            lasting_in_turn: Some(self.lasting_in_turn.iter().map(|sound| writer.sound(sound)).collect()),
            emitters,
            receivers,
            undelivered,
            nodes: writer.nodes,
            sounds: writer.sounds,
        }
    }
}

impl<H: Host> Writer<'_, H> {
    fn node(&mut self, number: u64) -> usize {
        *self.node_indexes.entry(number).or_insert_with(|| {
            self.nodes.push(self.saver.path_of(number));
            self.nodes.len() - 1
        })
    }

    fn sound(&mut self, sound: &Arc<SoundOf<H>>) -> usize {
        if let Some(&index) = self.sound_indexes.get(&Arc::as_ptr(sound)) {
            return index;
        }
        let saved = SavedSound {
            type_name: sound.type_name.to_string(),
            number: sound.number,
            position: sound.position.into(),
            loudness: sound.loudness,
            lineage: sound.origin.lineage.iter().map(|&node| self.node(node)).collect(),
            groups: sound.origin.groups.iter().map(ToString::to_string).collect(),
            data: self.saver.store(&sound.data),
            made_at: Exact(sound.made_at),
            source: sound.source.map(|source| source.0),
            is_repeat: sound.is_repeat,
        };
        self.sound_indexes.insert(Arc::as_ptr(sound), self.sounds.len());
        self.sounds.push(saved);
        self.sounds.len() - 1
    }

    fn receiver(&mut self, node: usize, listener: &Listener<H>) -> SavedReceiver {
        let mut errors = Vec::new();
        for (&emitter, &(error, made_at)) in &listener.errors.series {
            let (emitter, made_at) = (self.node(emitter), Exact(made_at));
            errors.push(SavedError { emitter, turn: error.turn, shift: error.shift.into(), made_at });
        }
        let mut memory = Vec::new();
        for entry in &listener.memory.entries {
            if let Some(perception) = self.saver.perception_of(&entry.sound) {
                memory.push((entry.turn, self.perception(&perception)));
            }
        }
        let lingering = |Lingering { sound_type, strength, until }: &Lingering| SavedLingering {
            type_name: sound_type.name.clone(),
            strength: *strength,
            until: Exact(*until),
        };
        SavedReceiver {
            node,
            serial: listener.serial,
            first_awaited: listener.first_awaited,
            turns: listener.memory.turns,
            generator: Exact(listener.errors.rng.get_seed()),
            errors,
            unmeasured: Vec::new(),
            arrivals: listener.arrivals.iter().map(|arrival| self.arrival(arrival)).collect(),
            lingering: listener.lingering.iter().map(lingering).collect(),
            memory,
        }
    }

    fn arrival(&mut self, arrival: &Arrival<H>) -> SavedArrival {
        SavedArrival {
            sound: self.sound(&arrival.sound),
            route: saved_route(&arrival.route),
            strength: arrival.strength,
            reach: arrival.reach,
            due: Exact(arrival.due),
        }
    }

    fn perception(&mut self, perception: &PerceptionOf<H>) -> SavedPerception {
        SavedPerception {
            sound: self.sound(&perception.sound),
            route: saved_route(&perception.route),
            rank: perception.rank,
            is_drowned: perception.is_drowned,
            arrival_strength: perception.arrival_strength,
            strength: perception.strength,
            clarity: perception.clarity,
            direction: perception.direction.into(),
            apparent_position: perception.apparent_position.into(),
            estimated_position: perception.estimated_position.into(),
            uncertainty: perception.uncertainty,
            heard_at: Exact(perception.heard_at),
        }
    }
}

fn saved_route(route: &Route) -> SavedRoute {
    SavedRoute {
        distance: route.distance,
        length: route.length,
        points: route.points.iter().map(|point| point.to_array()).collect(),
        apparent_position: route.apparent_position.into(),
        muffling: route.muffling,
    }
}
