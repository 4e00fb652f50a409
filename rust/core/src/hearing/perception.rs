//! What hearing gives to the game.

use std::sync::Arc;

use glam::Vec3;

use super::sound::Sound;
use crate::route::Route;

slotmap::new_key_type! {
    /// The id of a listener that has been removed is never valid again.
    pub struct ListenerId;
}

/// One sound as one listener got it.
pub struct Perception<Name, Data> {
    pub listener: ListenerId,
    /// How many stronger sounds the listener heard in the same turn.
    pub rank: usize,
    pub sound: Arc<Sound<Name, Data>>,
    pub route: Arc<Route>,
    pub is_drowned: bool,
    /// At the ear, before masking.
    pub arrival_strength: f32,
    /// After masking.
    pub strength: f32,
    /// From 0 for a sound too faint to place, to 1 for one that is placed exactly.
    pub clarity: f32,
    /// A unit vector from the ear, with the listener's error in it.
    pub direction: Vec3,
    /// Along `direction`, as far off as the route's last doorway or corner.
    pub apparent_position: Vec3,
    /// A walkable point, within `uncertainty` of the sound.
    pub estimated_position: Vec3,
    /// In metres.
    pub uncertainty: f32,
    /// In seconds of the map's time.
    pub heard_at: f64,
}

impl<Name, Data> Clone for Perception<Name, Data> {
    fn clone(&self) -> Self {
        Self { sound: self.sound.clone(), route: self.route.clone(), ..*self }
    }
}
