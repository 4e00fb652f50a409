//! What hearing needs from the game that it lives in.

use std::fmt::Display;
use std::hash::Hash;

use glam::{Vec2, Vec3};

use super::sound::{Origin, Sound};
use crate::route::{Ear, Request, Route};

pub const MAX_SOUNDS_IN_A_TICK: usize = 4096;
pub const MAX_WAITING_SOUNDS: usize = 1024;

/// A limit that was passed. The strongest sounds were kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overflow {
    SoundsInATick,
    WaitingSounds,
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

    /// None if the node is nowhere just now.
    fn position(&mut self, node: &Self::Node) -> Option<Vec3>;
    fn forward(&mut self, node: &Self::Node) -> Vec3;
    /// Finding the groups is slow, so they are asked for only while some listener ignores one.
    fn origin(&mut self, node: &Self::Node, with_groups: bool) -> Origin<Self::Name>;
    /// One answer for each ear of each request, in order.
    fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>>;
    /// Changes whenever a route may have.
    fn level_version(&self) -> u64;
    /// A point on the sound's floor, toward `offset`.
    fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3;
    fn overflowed(&mut self, limit: Overflow);

    /// The route from one sound to one ear.
    fn route(&mut self, sound: Vec3, ear: Ear) -> Option<Route> {
        self.routes(&[Request { sound, ears: vec![ear] }]).pop()?
    }
}

pub type SoundOf<H> = Sound<<H as Host>::Name, <H as Host>::Data>;
