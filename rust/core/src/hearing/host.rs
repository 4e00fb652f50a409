//! What hearing needs from the game that it lives in.

use std::fmt::Display;
use std::hash::Hash;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::perception::Perception;
use super::sound::{Origin, Sound};
use crate::extent::{Places, Sky};
use crate::route::{Conditions, Ear, Pace, Request, Route, Shortcuts};
use crate::threads::Wait;

pub const MAX_SOUNDS_IN_A_TICK: usize = 4096;
pub const MAX_WAITING_SOUNDS: usize = 1024;

/// A limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overflow {
    /// The strongest sounds were kept.
    SoundsInATick,
    /// The strongest sounds were kept.
    WaitingSounds,
    /// Hearing fell too far behind, and caught up whatever that cost.
    Backlog,
    /// The level took so long to get its floor that the oldest sounds were dropped.
    WaitForFloor,
}

pub trait Host {
    /// A listener or a playing emitter, as the game knows it.
    type Node: Clone;
    /// The name of a sound type or of a group. Hearing keeps one only for as long as something uses it.
    type Name: Clone + Eq + Hash + Display;
    /// What a game attaches to a sound.
    type Data: Default;
    /// A heard sound, in the form in which a listener remembers it.
    type Remembered;
    /// Routes that have been asked for.
    type Job;

    /// None if the node is nowhere just now.
    fn position(&mut self, node: &Self::Node) -> Option<Vec3>;
    fn forward(&mut self, node: &Self::Node) -> Vec3;
    /// Finding the groups is slow, so they are asked for only while some listener ignores one.
    fn origin(&mut self, node: &Self::Node, with_groups: bool) -> Origin<Self::Name>;
    /// Starts to find the routes, in the level as it is now.
    fn ask(&mut self, requests: &[Request], conditions: &mut Conditions, pace: Pace) -> Self::Job;
    /// One answer for each ear of each request, in order. None while the job is not done, and never with `ToTheEnd`.
    fn collect(&mut self, job: &mut Self::Job, conditions: &mut Conditions, wait: Wait) -> Option<Vec<Option<Route>>>;
    /// The doors as they stand now, for routes that may be found in a later tick.
    fn conditions(&self) -> Conditions;
    fn are_doors_as_in(&self, conditions: &Conditions) -> bool;
    /// Changes whenever a route that stays within `radius` of `center` may have.
    fn version_near(&mut self, center: Vec3, radius: f32) -> u64;
    /// A point on the sound's floor, toward `offset`.
    fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3;
    fn overflowed(&mut self, limit: Overflow);

    /// Does a short part of what `ask` would do first for routes with these ends. Returns false if there was nothing to do.
    fn look_round_ends(&mut self, _ends: impl Iterator<Item = Vec3>) -> bool {
        false
    }

    /// Finds all that the game has changed within `radius` of `center`, which might otherwise take some frames.
    fn look_closely(&mut self, _center: Vec3, _radius: f32) {}

    /// A playing emitter has made a sound, whether or not anyone listens for it.
    fn note_source_sound(&mut self, _node: &Self::Node, _type_name: &Self::Name, _loudness: f32) {}

    /// What makes a route shorter than the straight line.
    fn shortcuts(&self) -> &Shortcuts {
        Shortcuts::none()
    }

    /// Some if a playing emitter's sound comes from these, and not from its own position.
    fn places(&mut self, _node: &Self::Node) -> Option<Arc<Places>> {
        None
    }

    /// None where nothing has a roof.
    fn sky(&mut self) -> Option<&mut dyn Sky> {
        None
    }

    /// At once, with the doors as they stand now.
    fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>> {
        let conditions = &mut Conditions::default();
        let mut job = self.ask(requests, conditions, Pace::AtOnce);
        self.collect(&mut job, conditions, Wait::ToTheEnd).unwrap_or_default()
    }

    /// The route from one sound to one ear.
    fn route(&mut self, sound: Vec3, ear: Ear) -> Option<Route> {
        self.routes(&[Request { sound, ears: vec![ear] }]).pop()?
    }
}

pub type SoundOf<H> = Sound<<H as Host>::Name, <H as Host>::Data>;
pub type PerceptionOf<H> = Perception<<H as Host>::Name, <H as Host>::Data>;
