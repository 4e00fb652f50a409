//! The sounds of one tick on their way through the steps, with all that they need to be heard in a later tick as they
//! would have been in their own.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use slotmap::SecondaryMap;
use smallvec::SmallVec;

use super::host::{Host, SoundOf};
use super::listener::Arrival;
use super::noise_levels::NoiseLevels;
use super::part_searches::PartSearches;
use super::perception::ListenerId;
use super::route_cache::Lookup;
use super::scene::Scene;
use crate::route::{Conditions, Ear};

/// The lists are emptied in the order in which they stand here.
pub struct Round<H: Host> {
    pub scene: Scene<H>,
    pub conditions: Conditions,
    /// Where the listeners stood in its tick. None if it is worked at once, or if nothing masks by distance.
    pub ears: Option<SecondaryMap<ListenerId, Vec3>>,
    /// Sounds that were made at one point stand together.
    pub unaddressed: VecDeque<Arc<SoundOf<H>>>,
    pub unmeasured: VecDeque<Addressed<H>>,
    /// While they are sought: the part that each listener hears of each of the unmeasured sounds that have places.
    pub parts: Option<PartSearches<H>>,
    /// While it is measured: what sounds at the place of each of the unmeasured sounds.
    pub cover: Option<NoiseLevels<H>>,
    pub handed_over: VecDeque<Slice<H>>,
    /// The listeners whose turn is still to come. None until all sounds are measured.
    pub unmasked: Option<VecDeque<ListenerId>>,
    pub batch: TurnBatch<H>,
}

/// Sounds that were made at one point, and the listeners that they would reach if nothing were in their way.
pub struct Addressed<H: Host> {
    /// Never empty.
    pub sounds: SmallVec<[Arc<SoundOf<H>>; 1]>,
    /// In the order of the listeners' serials.
    pub pairs: VecDeque<Pair<H>>,
    /// For how many seconds routes from this point may be used again. None for not at all.
    pub max_route_age: Option<f64>,
    pub is_cover_checked: bool,
}

/// Pairs whose routes are on their way.
pub struct Slice<H: Host> {
    /// Each with the index of its route. Sounds from one point share the route to a listener.
    pub pairs: Vec<(Pair<H>, usize)>,
    pub routes: Lookup<H>,
}

/// One sound for one listener.
pub struct Pair<H: Host> {
    pub sound: Arc<SoundOf<H>>,
    pub listener: ListenerId,
    pub serial: u64,
    /// Where the ear was, with the sound's reach for it as the limit.
    pub ear: Ear,
}

/// Turns that share their searches for what masks.
pub struct TurnBatch<H: Host> {
    pub turns: VecDeque<Turn<H>>,
    pub noise: NoiseLevels<H>,
}

/// All that has come to one listener.
pub struct Turn<H: Host> {
    pub listener: ListenerId,
    /// Strongest first, and never empty.
    pub arrivals: Vec<Arrival<H>>,
    /// The index of its level in the batch's `noise`.
    pub place: usize,
}

impl<H: Host> TurnBatch<H> {
    pub fn new(host: &H) -> Self {
        Self { turns: VecDeque::new(), noise: NoiseLevels::new(host) }
    }
}

impl<H: Host> Round<H> {
    pub fn has_sounds_to_measure(&self) -> bool {
        !self.unaddressed.is_empty() || !self.unmeasured.is_empty() || !self.handed_over.is_empty()
    }

    pub fn is_done(&self) -> bool {
        self.unmasked.as_ref().is_some_and(VecDeque::is_empty) && self.batch.turns.is_empty()
    }

    pub fn pair_count(&self) -> usize {
        let handed_over = self.handed_over.iter().map(|slice| slice.pairs.len());
        self.unmeasured.iter().map(|addressed| addressed.pairs.len()).chain(handed_over).sum()
    }

    /// Those that some listener has yet to get, each once.
    pub fn sounds_to_measure(&self) -> Vec<&Arc<SoundOf<H>>> {
        let handed_over = self.handed_over.iter().flat_map(|slice| &slice.pairs).map(|(pair, _)| &pair.sound);
        let unmeasured = self.unmeasured.iter().flat_map(|addressed| &addressed.sounds);
        let mut sounds: Vec<_> = handed_over.chain(unmeasured).chain(&self.unaddressed).collect();
        sounds.sort_by_key(|sound| sound.number);
        sounds.dedup_by(|a, b| Arc::ptr_eq(a, b));
        sounds
    }
}
