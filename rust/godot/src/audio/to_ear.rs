//! How one ear hears an emitter, from one update to the next.

use std::cell::RefCell;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::playback::{Attenuation, RouteQuery, RouteShape, Steering, Velocity, thud_gain};
use hammerite_core::route::Route;

use super::route_cache::RouteCache;
use super::viewport_state::ViewportState;
use crate::world::acoustics::Acoustics;

#[derive(Default)]
pub struct ToEar {
    /// What this update has found. None when there is no ear, nothing to play, or the sound is out of range.
    pub location: Option<Location>,
    /// To the ear, in metres, also while that is out of range.
    pub straight_distance: f32,
    pub route: RouteCache,
    /// Stands in for the route while nothing can be in the way.
    pub in_the_open: RouteShape,
    pub steering: Steering,
    pub velocity: Velocity,
    /// The last answer of `get_route()`.
    pub asked_route: RefCell<Option<(RouteQuery, Arc<Route>)>>,
}

/// How a sound gets to the player's ear, by all of its ways together.
pub struct Heard {
    pub location: Location,
    /// Where it is made. Of a sound with places, the part with the cheapest route.
    pub origin: Vec3,
    pub shape: RouteShape,
    /// Of the route and of the thud through walls, beside what the hidden player gives.
    pub gain: f32,
    pub thud: f32,
}

/// Where a sound is, for the player's ear.
#[derive(Clone, Copy)]
pub struct Location {
    pub query: RouteQuery,
    pub attenuation: Attenuation,
    /// What the hidden player gives it, for the straight distance.
    pub player_gain: f32,
    pub occlusion: f32,
    /// Of the node, in the game's units: for its cone of emission, and for its speed.
    pub transform: Transform3D,
}

impl Heard {
    /// The gain with which the player hears the bass.
    pub fn level(&self, viewport: &ViewportState) -> f32 {
        self.location.player_gain * (self.gain * self.shape.shadow(viewport.acoustics.corner_loss).gain() + self.thud)
    }
}

impl ToEar {
    /// None while the player hears nothing.
    pub fn heard(&self, viewport: &ViewportState) -> Option<Heard> {
        let location = self.location.filter(|_| !self.awaits_route(viewport))?;
        let Location { query: RouteQuery { start, source, ear, .. }, attenuation, player_gain, occlusion, .. } =
            location;
        let gain_by = |detour: f32| attenuation.detour_gain(player_gain, source.distance(ear) + detour);
        if !self.needs_route(viewport) {
            return Some(Heard { location, origin: start, shape: self.in_the_open, gain: gain_by(0.0), thud: 0.0 });
        }
        let heard_part = self.route.route().filter(|_| location.query.extent.is_some()).map(|route| route.points[0]);
        let origin = heard_part.unwrap_or(start);
        let mut route = self.route.shape().map(|route| route.eased(occlusion, source, ear));
        let mut gain = route.map_or(0.0, |route| gain_by(route.detour));
        // What `occlusion` lets through stays, however long the route is, and also with none.
        let unhindered = (1.0 - occlusion) * gain_by(0.0);
        if unhindered > gain {
            gain = unhindered;
            route = route.or(Some(RouteShape::new(&[source, ear], 0.0, occlusion)));
        }
        let Acoustics { wall_bleed, corner_loss, .. } = viewport.acoustics;
        let in_shadow = gain * route.map_or(0.0, |route| route.shadow(corner_loss).gain());
        let thud = thud_gain(wall_bleed * gain_by(0.0), self.route.walls(), in_shadow);
        if thud == 0.0 {
            return Some(Heard { location, origin, shape: route?, gain, thud });
        }
        let straight = RouteShape::new(&[source, ear], 0.0, 1.0);
        let thud_share = (thud / thud.hypot(in_shadow)).powi(2);
        let shape = route.map_or(straight, |route| route.blended(&straight, thud_share, source, ear));
        Some(Heard { location, origin, shape, gain, thud })
    }

    /// The gain with which the player hears the sound. Until it has a route, the most that it can be.
    pub fn level(&self, viewport: &ViewportState) -> f32 {
        let Some(Location { player_gain, .. }) = self.location else { return 0.0 };
        if self.awaits_route(viewport) {
            player_gain
        } else {
            self.heard(viewport).map_or(0.0, |heard| heard.level(viewport))
        }
    }

    /// Whether the sound is in range, and something may be in its way.
    pub fn needs_route(&self, viewport: &ViewportState) -> bool {
        viewport.map.is_some() && self.location.is_some_and(|location| location.occlusion > 0.0)
    }

    /// Whether the sound has yet to get its first route.
    pub fn awaits_route(&self, viewport: &ViewportState) -> bool {
        self.needs_route(viewport) && !self.route.has_route()
    }

    /// Whether the sound has no route for the way that things stand now.
    pub fn is_route_stale(&self, viewport: &ViewportState) -> bool {
        self.needs_route(viewport) && self.location.is_some_and(|location| !self.route.answers(&location.query))
    }
}
