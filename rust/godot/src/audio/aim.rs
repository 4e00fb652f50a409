//! An emitter's route to the player's ear: the one that it holds, and whether it wants another.

use std::sync::Arc;

use hammerite_core::playback::{Asked, Way};
use hammerite_core::route::Route;

use crate::world::MapHandle;

#[derive(Default)]
pub struct Aim {
    held: Option<Held>,
    /// Visits since it first wanted a new route.
    waited: u64,
}

struct Held {
    asked: Asked,
    route: Arc<Route>,
    /// Visits since it stopped answering.
    age: u64,
}

impl Aim {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn has_route(&self) -> bool {
        self.held.is_some()
    }

    /// The held route, if nothing has changed since it was measured.
    pub fn answer(&self, now: &Asked) -> Option<&Arc<Route>> {
        self.held.as_ref().filter(|held| held.asked.answers(now)).map(|held| &held.route)
    }

    /// Counts a visit. `Some` when it wants a route, with the ticks that it has waited unless it has none at all.
    pub fn want(&mut self, now: &Asked) -> Option<Option<u64>> {
        let Some(held) = &mut self.held else { return Some(None) };
        held.age += u64::from(!held.asked.answers(now));
        held.asked.is_due(now, held.age).then(|| {
            self.waited += 1;
            Some(self.waited - 1)
        })
    }

    pub fn measure(&mut self, map: &MapHandle, asked: Asked) {
        let route = map.with(|map| {
            map.playback_routes += 1;
            map.route(asked.source, asked.ear, asked.reach)
        });
        *self = Self { held: route.map(|route| Held { asked, route, age: 0 }), waited: 0 };
    }

    /// `None` when no sound gets through.
    pub fn way(&self) -> Option<Way> {
        let route = &self.held.as_ref()?.route;
        route.reachable.then(|| Way::new(&route.points, route.apparent_position, route.distance, route.muffling))
    }
}
