//! How the player hears an emitter, from one update to the next.

use std::cell::RefCell;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_core::playback::{Attenuation, RouteQuery, RouteShape, Steering, Velocity, thud_gain};
use hammerite_core::route::Route;

use super::room_cache::KnownRoom;
use super::route_cache::RouteCache;
use super::tanks::Lease;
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
    pub room: Option<KnownRoom>,
    /// For the sound's own room, and for the player's.
    pub tanks: [Option<Lease>; 2],
    /// The last answer of `get_route()`.
    pub asked_route: RefCell<Option<(RouteQuery, Arc<Route>)>>,
}

/// How a sound gets to the player's ear, by all of its ways together.
pub struct Heard {
    pub location: Location,
    pub shape: RouteShape,
    /// Of the route and of the thud through walls, beside a sound in the open.
    pub gain: f32,
    pub thud: f32,
}

/// Where a sound is, for the player's ear.
#[derive(Clone, Copy)]
pub struct Location {
    pub query: RouteQuery,
    pub attenuation: Attenuation,
    /// What a plain player there would have.
    pub straight_gain: f32,
    /// How the sound is turned, for its cone of emission.
    pub basis: Basis,
}

impl Tracking {
    /// The next sound starts where it belongs, with no glide from the last.
    pub fn start_afresh(&mut self) {
        self.steering = Steering::default();
        self.velocity = Velocity::default();
        self.room = None;
    }

    /// None while the player hears nothing. With no map, the route is straight.
    pub fn heard(&self, viewport: &ViewportState) -> Option<Heard> {
        let location = self.location?;
        let RouteQuery { source, ear, .. } = location.query;
        let route = if viewport.map.is_some() { self.route.shape() } else { Some(RouteShape::default()) };
        let Location { attenuation, straight_gain, .. } = location;
        let gain =
            route.map_or(0.0, |route| attenuation.detour_gain(straight_gain, source.distance(ear) + route.detour));
        let thud = thud_gain(viewport.acoustics.wall_bleed, self.route.walls(), gain);
        if thud == 0.0 {
            return Some(Heard { location, shape: route?, gain, thud });
        }
        let straight = RouteShape::new(&[source, ear], 0.0, 1.0);
        let thud_share = (thud / thud.hypot(gain)).powi(2);
        let shape = route.map_or(straight, |route| route.blended(&straight, thud_share, source, ear));
        Some(Heard { location, shape, gain, thud })
    }

    /// The gain with which the player hears the sound. Until it has a route, the most that it can be.
    pub fn level(&self, viewport: &ViewportState) -> f32 {
        let Some(Location { straight_gain, .. }) = self.location else { return 0.0 };
        let heard = || self.heard(viewport).map_or(0.0, |heard| heard.gain + heard.thud);
        straight_gain * if self.awaits_route(viewport) { 1.0 } else { heard() }
    }

    /// Whether the sound is in range, and has yet to get its first route.
    pub fn awaits_route(&self, viewport: &ViewportState) -> bool {
        viewport.map.is_some() && self.location.is_some() && !self.route.has_route()
    }

    /// Whether the sound is in range, and has no route for the way that things stand now.
    pub fn is_route_stale(&self, viewport: &ViewportState) -> bool {
        viewport.map.is_some() && self.location.is_some_and(|location| !self.route.answers(&location.query))
    }
}
