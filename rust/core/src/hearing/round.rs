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
use super::perception::ListenerId;
use super::scene::Scene;
use crate::route::{Conditions, Ear};

/// The lists are emptied in the order in which they stand here.
pub struct Round<H: Host> {
    pub scene: Scene<H>,
    pub conditions: Conditions,
    /// Searches for cover have their own, since their order among the others depends on how the work is sliced.
    pub cover_conditions: Conditions,
    /// Where the listeners stood in its tick. None if it is worked at once, or if nothing masks by distance.
    pub ears: Option<SecondaryMap<ListenerId, Vec3>>,
    /// Sounds that were made at one point stand together.
    pub unaddressed: VecDeque<Arc<SoundOf<H>>>,
    pub unmeasured: VecDeque<Addressed<H>>,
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
    /// None if its routes can be asked for straight away.
    pub search_ahead: Option<SearchAhead>,
}

/// How far the search is that goes ahead of a far sound's routes, so that none of them outlasts a budget.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchAhead {
    Wanted,
    Begun,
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
    pub noise: NoiseLevels,
}

/// All that has come to one listener.
pub struct Turn<H: Host> {
    pub listener: ListenerId,
    /// Strongest first, and never empty.
    pub arrivals: Vec<Arrival<H>>,
    /// The index of its level in the batch's `noise`.
    pub place: usize,
}

impl<H: Host> Default for TurnBatch<H> {
    fn default() -> Self {
        Self { turns: VecDeque::new(), noise: NoiseLevels::default() }
    }
}

impl<H: Host> Round<H> {
    pub fn has_sounds_to_measure(&self) -> bool {
        !self.unaddressed.is_empty() || !self.unmeasured.is_empty()
    }

    pub fn is_searching_ahead(&self) -> bool {
        self.unmeasured.front().is_some_and(|addressed| addressed.search_ahead.is_some())
    }

    pub fn is_done(&self) -> bool {
        self.unmasked.as_ref().is_some_and(VecDeque::is_empty) && self.batch.turns.is_empty()
    }

    pub fn pair_count(&self) -> usize {
        self.unmeasured.iter().map(|addressed| addressed.pairs.len()).sum()
    }
}
