//! A playing emitter as the scheduler sees it.

use std::rc::Weak;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::extent::Places;
use hammerite_core::playback::{RouteClaim, RouteQuery};

use super::ears::Ears;
use super::player_ear::MAX_EARS;
use super::route_cache::RouteCache;
use super::shared_parameters::SharedParameters;
use super::start_signal::StartSignal;
use super::starts::Start;
use super::viewport_state::ViewportState;
use crate::support::space::Dimension;
use crate::support::units::Units;

/// An emitter this many metres away gets half the turns of one at the ear.
const HALF_TURNS_DISTANCE: f32 = 8.0;

/// A claim to a route, with the index of its entry.
pub type Claim = RouteClaim<(usize, RouteQuery)>;

/// The steps of a playing emitter's tick, in their order.
pub trait Steps {
    /// Brings the emitter's source on the map up to date, `seconds` after the last time.
    fn update_guards(&mut self, seconds: f32);
    /// Finds where the sound is, and whether it is in range of an ear.
    fn locate(&mut self, ears: &Ears) -> Reach;
    /// Some if the sound is audible at that ear and its route is out of date. `index` goes into the claim.
    fn claim_route(&mut self, viewport: &ViewportState, index: usize) -> Option<Claim>;
    /// For the searches, which take turns.
    fn route_cache(&mut self, viewport: &ViewportState) -> &mut RouteCache;
    /// Sets the gain, muffling, pitch and reverb, and moves the hidden player to where the sound seems to be.
    fn steer(&mut self, ears: &mut Ears, seconds: f32);
    /// Some if it has cues that wait to start.
    fn await_start(&mut self, ears: &Ears) -> Option<Start>;
    /// With a signal, they are silent and stand still until that is given.
    fn start_cues(&mut self, signal: Option<&Arc<StartSignal>>);
    /// Keeps the hidden player up, and ends voices. Returns whether one has played to its end.
    fn run_voices(&mut self, ears: &Ears) -> bool;
}

/// A node with an emitter in it.
pub trait Scheduled {
    fn steps(&mut self) -> &mut dyn Steps;
    /// Those that its sounds of this type come from, if it has any.
    fn places(&self, sound_type: &StringName, units: Units) -> Option<Arc<Places>>;
}

/// `Scheduled::places`, for any node.
pub fn places_of(node: &Gd<Node>, sound_type: &StringName, units: Units) -> Option<Arc<Places>> {
    node.clone().try_dynify::<dyn Scheduled>().ok()?.dyn_bind().places(sound_type, units)
}

/// Whether a change to the ear or to the level can matter to an emitter.
#[derive(Clone, Copy)]
pub enum Reach {
    /// It can, while there is an ear.
    Near { distance: f32 },
    /// Only once the ear is inside this sphere.
    Within { center: Vec3, radius: f32 },
    /// It cannot: the emitter has nothing to play.
    Nowhere,
}

pub type ScheduledNode = DynGd<Node, dyn Scheduled>;

pub struct Entry {
    pub node: ScheduledNode,
    pub slot: Weak<()>,
    pub shared: Arc<SharedParameters>,
    pub viewport: InstanceId,
    pub dimension: Dimension,
    pub reach: Reach,
    /// For how many ticks a move has waited for its turn, this one included.
    pub waited: u32,
    /// By the ears' numbers.
    pub searches: [Searches; MAX_EARS],
}

/// Those of one emitter for one ear.
#[derive(Clone, Copy)]
pub struct Searches {
    /// The emitter may have a search on its way.
    pub is_searching: bool,
    /// Some if it has had a new route since its second way was last sought.
    pub second_way_claim: Option<RouteClaim<()>>,
}

impl Entry {
    pub fn has_slot(&self) -> bool {
        self.slot.strong_count() > 0
    }

    pub fn is_in(&self, viewport: &ViewportState) -> bool {
        self.viewport == viewport.id().0 && self.dimension == viewport.units.dimension
    }

    /// None if the emitter has left the loop within this tick.
    pub fn with_emitter<R>(&mut self, work: impl FnOnce(&mut dyn Steps) -> R) -> Option<R> {
        if self.has_slot() { Some(work(self.node.dyn_bind_mut().steps())) } else { None }
    }

    /// The highest gets its turn first.
    pub fn urgency(&self) -> f32 {
        let distance = if let Reach::Near { distance } = self.reach { distance } else { 0.0 };
        self.waited as f32 / (distance + HALF_TURNS_DISTANCE)
    }

    /// Whether the sound, an ear or the level has moved in a way that can matter.
    pub fn has_moved(&self, ears: &Ears) -> bool {
        let is_in_reach = |viewport: &ViewportState| match (viewport.ear_position(), self.reach) {
            (None, _) | (_, Reach::Nowhere) => false,
            (Some(_), Reach::Near { .. }) => true,
            (Some(ear), Reach::Within { center, radius }) => viewport.shortcuts.least_distance(center, ear) < radius,
        };
        self.shared.take_nudged() || ears.all.iter().any(|it| (it.changes.ear || it.changes.level) && is_in_reach(it))
    }
}
