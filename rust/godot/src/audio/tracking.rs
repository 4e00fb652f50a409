//! How the player hears an emitter, from one update to the next.

use godot::prelude::*;
use hammerite_core::playback::{Attenuation, RouteQuery, RouteShape, Steering, Velocity};

use super::route_cache::RouteCache;
use super::viewport_state::ViewportState;

#[derive(Default)]
pub struct Tracking {
    /// What this update has found. None when there is no ear, nothing to play, or the sound is out of range.
    pub location: Option<Location>,
    /// Whether, in this update, the emitter has something to play and is held neither by itself nor by the tree.
    pub is_running: bool,
    pub route: RouteCache,
    pub steering: Steering,
    pub velocity: Velocity,
}

/// Where a sound is, for the player's ear.
#[derive(Clone, Copy)]
pub struct Location {
    pub query: RouteQuery,
    pub attenuation: Attenuation,
    /// How the sound is turned, for its cone of emission.
    pub basis: Basis,
}

impl Tracking {
    /// The next sound starts where it belongs, with no glide from the last.
    pub fn start_afresh(&mut self) {
        self.steering = Steering::default();
        self.velocity = Velocity::default();
    }

    /// None while the player hears nothing. With no map, the route is straight.
    pub fn heard(&self, viewport: &ViewportState) -> Option<(Location, RouteShape)> {
        let location = self.location?;
        let shape = if viewport.map.is_some() { self.route.shape()? } else { RouteShape::default() };
        Some((location, shape))
    }

    /// Whether the sound is in range, and has yet to get its first route.
    pub fn awaits_route(&self, viewport: &ViewportState) -> bool {
        viewport.map.is_some() && self.location.is_some() && !self.route.has_route()
    }

    /// Whether the sound is in range, and has no route for the way that things stand now.
    pub fn is_route_stale(&self, viewport: &ViewportState) -> bool {
        viewport.map.is_some() && self.location.is_some_and(|location| self.route.answer(&location.query).is_none())
    }
}
