//! The format of a saved state. Games keep these in their files, so a field's name and meaning never change, and a
//! new field needs a default. Most fields are those of the same name in hearing's own structs.

use std::fmt::Display;
use std::str::FromStr;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::memory::MAX_REMEMBERED;
use crate::mesh::plan::FARTHEST;

pub const STATE_VERSION: u32 = 1;
/// Far beyond any game's counts, and far from overflowing.
const MAX_COUNT: u64 = 1 << 52;

/// Indexes into `SavedState::nodes` and `SavedState::sounds`.
type NodeIndex = usize;
type SoundIndex = usize;
type Point = [f32; 3];

/// A number that is stored as text, since JSON would round it. A time that is off in its last bit can move the end of
/// a sound by a tick.
#[derive(Clone, Copy)]
pub struct Exact<T>(pub T);

#[derive(Serialize, Deserialize)]
pub struct SavedState {
    pub(super) version: u32,
    pub(super) now: Exact<f64>,
    pub(super) seed: Exact<u64>,
    pub(super) serials: u64,
    pub(super) next_sound: u64,
    /// Where there is no `lasting_in_turn`, that is the sounds of `lasting` from this number on.
    #[serde(default, skip_serializing)]
    pub(super) first_of_manual_turn: u64,
    /// The path of each node. None for one that was gone at the time of saving.
    pub(super) nodes: Vec<Option<String>>,
    pub(super) sounds: Vec<SavedSound>,
    pub(super) unaddressed: Vec<SoundIndex>,
    pub(super) lasting: Vec<SoundIndex>,
    pub(super) lasting_in_turn: Option<Vec<SoundIndex>>,
    pub(super) emitters: Vec<SavedEmitter>,
    pub(super) receivers: Vec<SavedReceiver>,
    /// Each with its receiver.
    pub(super) undelivered: Vec<(NodeIndex, SavedPerception)>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSound {
    #[serde(rename = "type")]
    pub type_name: String,
    pub number: u64,
    pub position: Point,
    pub loudness: f32,
    pub lineage: Vec<NodeIndex>,
    pub groups: Vec<String>,
    /// An index into the values that the game stores beside the state.
    pub data: Option<usize>,
    pub made_at: Exact<f64>,
    pub source: Option<u64>,
    pub is_repeat: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SavedEmitter {
    pub node: NodeIndex,
    pub source: u64,
    pub started_at: Exact<f64>,
    pub reported_at: Exact<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedReceiver {
    pub node: NodeIndex,
    pub serial: u64,
    pub first_awaited: u64,
    pub turns: u64,
    pub generator: Exact<u64>,
    pub errors: Vec<SavedError>,
    /// Sounds for a receiver in manual mode that had no route yet, each with the ear's position and the reach.
    pub unmeasured: Vec<(SoundIndex, Point, f32)>,
    pub arrivals: Vec<SavedArrival>,
    pub lingering: Vec<SavedLingering>,
    /// Oldest first, each with its turn.
    pub memory: Vec<(u64, SavedPerception)>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedError {
    pub emitter: NodeIndex,
    pub turn: f32,
    pub shift: [f32; 2],
    /// For a receiver in manual mode, the number of its turn.
    pub made_at: Exact<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedArrival {
    pub sound: SoundIndex,
    pub route: SavedRoute,
    pub strength: f32,
    pub reach: f32,
    pub due: Exact<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedLingering {
    #[serde(rename = "type")]
    pub type_name: String,
    pub strength: f32,
    pub until: Exact<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedPerception {
    pub sound: SoundIndex,
    pub route: SavedRoute,
    pub rank: usize,
    pub is_drowned: bool,
    pub arrival_strength: f32,
    pub strength: f32,
    pub clarity: f32,
    pub direction: Point,
    pub apparent_position: Point,
    pub estimated_position: Point,
    pub uncertainty: f32,
    pub heard_at: Exact<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedRoute {
    pub distance: f32,
    pub length: f32,
    pub points: Vec<Point>,
    pub apparent_position: Point,
    pub muffling: f32,
}

impl<T: Display> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

impl SavedState {
    /// The error names the first part with a number that no game could have saved. `data_count` is how many values
    /// are stored beside the state.
    pub(super) fn check(&self, data_count: usize) -> Result<(), &'static str> {
        let is_sound = |sound: &SavedSound| {
            is_point(&sound.position)
                && are_amounts([sound.loudness])
                && sound.loudness <= super::sound::LARGEST
                && is_time(sound.made_at)
                && sound.number < self.next_sound
                && sound.lineage.iter().all(|&node| node < self.nodes.len())
                && sound.data.is_none_or(|data| data < data_count)
        };
        let is_emitter =
            |it: &SavedEmitter| it.node < self.nodes.len() && is_time(it.started_at) && is_time(it.reported_at);
        let serials: FxHashSet<u64> = self.receivers.iter().map(|receiver| receiver.serial).collect();
        let mut waiting = self.unaddressed.iter().chain(&self.lasting).chain(self.lasting_in_turn.iter().flatten());
        let parts = [
            ("clock", is_time(self.now) && self.now.0 < MAX_COUNT as f64),
            ("counts", self.serials.max(self.next_sound).max(self.first_of_manual_turn) < MAX_COUNT),
            ("sounds", self.sounds.iter().all(is_sound)),
            ("waiting sounds", waiting.all(|&sound| sound < self.sounds.len())),
            ("emitters", self.emitters.iter().all(is_emitter)),
            (
                "receivers",
                serials.len() == self.receivers.len() && self.receivers.iter().all(|it| self.is_receiver(it)),
            ),
            (
                "late sounds",
                self.undelivered.iter().all(|(node, it)| *node < self.nodes.len() && self.is_perception(it)),
            ),
        ];
        parts.into_iter().find(|(_, is_sound)| !is_sound).map_or(Ok(()), |(part, _)| Err(part))
    }

    fn is_receiver(&self, receiver: &SavedReceiver) -> bool {
        let is_error = |error: &SavedError| {
            let numbers = [error.turn, error.shift[0], error.shift[1]];
            error.emitter < self.nodes.len() && is_time(error.made_at) && numbers.iter().all(|it| it.abs() <= 1.0)
        };
        let is_arrival = |it: &SavedArrival| {
            it.sound < self.sounds.len()
                && is_route(&it.route)
                && are_amounts([it.strength, it.reach])
                && is_time(it.due)
        };
        let is_unmeasured = |(sound, ear, reach): &(usize, Point, f32)| {
            *sound < self.sounds.len() && is_point(ear) && are_amounts([*reach])
        };
        receiver.node < self.nodes.len()
            && receiver.serial <= self.serials
            && receiver.first_awaited <= self.next_sound
            && receiver.turns < MAX_COUNT
            && receiver.errors.iter().all(is_error)
            && receiver.unmeasured.iter().all(is_unmeasured)
            && receiver.arrivals.iter().all(is_arrival)
            && receiver.lingering.iter().all(|it| are_amounts([it.strength]) && is_time(it.until))
            && receiver.memory.len() <= MAX_REMEMBERED
            && receiver.memory.iter().all(|(_, perception)| self.is_perception(perception))
    }

    fn is_perception(&self, it: &SavedPerception) -> bool {
        it.sound < self.sounds.len()
            && is_route(&it.route)
            && are_amounts([it.arrival_strength, it.strength, it.clarity, it.uncertainty])
            && [it.direction, it.apparent_position, it.estimated_position].as_flattened().iter().all(|x| x.is_finite())
            && is_time(it.heard_at)
    }
}

fn is_route(route: &SavedRoute) -> bool {
    are_amounts([route.distance, route.length, route.muffling])
        && !route.points.is_empty()
        && route.points.iter().chain([&route.apparent_position]).all(is_point)
}

fn is_point(point: &Point) -> bool {
    // A route may bend outside the space in which its ends are allowed.
    point.iter().all(|coordinate| coordinate.abs() <= 2.0 * FARTHEST)
}

fn are_amounts(numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(|number| (0.0..=f32::MAX).contains(&number))
}

/// A sound at a speed near 0 is due at no finite time.
fn is_time(time: Exact<f64>) -> bool {
    time.0 >= 0.0
}
