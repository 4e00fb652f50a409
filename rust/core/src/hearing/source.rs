//! A playing emitter. It repeats its sound, and masks for as long as it plays.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxBuildHasher;
use slotmap::SparseSecondaryMap;

use super::host::Host;
use super::listener::ListenerId;
use super::moment::CachedPosition;
use super::sound::{Origin, SoundType};
use crate::route::{Ear, Route};

/// Without this margin, thirty ticks can add up to just under half a second.
const ROUNDING_SECONDS: f64 = 1e-6;

#[derive(Clone, PartialEq)]
pub struct SourceSettings<Name> {
    pub type_name: Name,
    pub loudness: f32,
    /// Between repeats, in seconds; 0 for none.
    pub interval: f32,
}

pub struct Source<H: Host> {
    pub node: H::Node,
    pub settings: SourceSettings<H::Name>,
    /// What `settings.type_name` stands for at present.
    pub sound_type: Arc<SoundType>,
    pub started_at: f64,
    pub reported_at: f64,
    position: CachedPosition,
    /// The origin, and the moment in which it was read.
    origin: (u64, Origin<H::Name>),
    /// The last route to each listener, which holds until something moves.
    routes: SparseSecondaryMap<ListenerId, KnownRoute, FxBuildHasher>,
}

pub struct KnownRoute {
    pub from: Vec3,
    pub to: Ear,
    pub level_version: u64,
    /// None if there was no route within `to.limit`.
    pub route: Option<Arc<Route>>,
}

impl<H: Host> Source<H> {
    pub fn new(node: H::Node, settings: SourceSettings<H::Name>, sound_type: Arc<SoundType>, now: f64) -> Self {
        Self {
            node,
            settings,
            sound_type,
            started_at: now,
            reported_at: now,
            position: CachedPosition::default(),
            origin: (0, Origin::default()),
            routes: SparseSecondaryMap::default(),
        }
    }

    pub fn is_due_to_repeat(&self, now: f64) -> bool {
        let interval = f64::from(self.settings.interval);
        interval > 0.0 && now + ROUNDING_SECONDS >= self.reported_at + interval
    }

    pub fn position(&self, host: &mut H, moment: u64) -> Option<Vec3> {
        self.position.get(moment, || host.position(&self.node))
    }

    pub fn origin(&mut self, host: &mut H, moment: u64, with_groups: bool) -> &Origin<H::Name> {
        if self.origin.0 != moment {
            self.origin = (moment, host.origin(&self.node, with_groups));
        }
        &self.origin.1
    }

    /// The last search for this listener, if a new one would give the same answer.
    pub fn known_route(&self, id: ListenerId, from: Vec3, to: Ear, level_version: u64) -> Option<&KnownRoute> {
        let known = self.routes.get(id)?;
        let is_unchanged = (known.from, known.to.position, known.level_version) == (from, to.position, level_version);
        let went_far_enough = known.route.is_some() || known.to.limit >= to.limit;
        (is_unchanged && went_far_enough).then_some(known)
    }

    pub fn note_route(&mut self, id: ListenerId, known: KnownRoute) {
        self.routes.insert(id, known);
    }
}
