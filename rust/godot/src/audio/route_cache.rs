//! An emitter's route to the player's ear: the one that it holds, and whether it wants another.

use std::sync::Arc;

use hammerite_core::playback::{RouteClaim, RouteQuery, RouteShape};
use hammerite_core::route::Route;

use crate::world::map_handle::MapHandle;

#[derive(Default)]
pub struct RouteCache(Option<Cached>);

struct Cached {
    query: RouteQuery,
    route: Arc<Route>,
    /// Updates since the sound, the ear or the level ceased to match `query`.
    age: u64,
    /// Updates since it first claimed a new route.
    waited: u64,
}

impl RouteCache {
    pub fn clear(&mut self) {
        self.0 = None;
    }

    pub fn has_route(&self) -> bool {
        self.0.is_some()
    }

    /// The cached route, if nothing has changed since it was measured.
    pub fn answer(&self, now: &RouteQuery) -> Option<&Arc<Route>> {
        self.0.as_ref().filter(|cached| cached.query.answers(now)).map(|cached| &cached.route)
    }

    /// Call it once in each update. Some if it is time for a new route.
    pub fn claim<T>(&mut self, now: &RouteQuery, sound: T) -> Option<RouteClaim<T>> {
        let distance = now.source.distance(now.ear);
        let Some(cached) = &mut self.0 else { return Some(RouteClaim { sound, distance, waited: None }) };
        if !cached.query.answers(now) {
            cached.age += 1;
        }
        if !cached.query.is_due(now, cached.age) {
            return None;
        }
        let waited = Some(cached.waited);
        cached.waited += 1;
        Some(RouteClaim { sound, distance, waited })
    }

    pub fn renew(&mut self, map: &MapHandle, query: RouteQuery) {
        let route = map.with(|map| {
            map.playback_routes += 1;
            map.route(query.source, query.ear, query.reach)
        });
        self.0 = route.map(|route| Cached { query, route, age: 0, waited: 0 });
    }

    /// None when no sound gets through.
    pub fn shape(&self) -> Option<RouteShape> {
        let route = &self.0.as_ref()?.route;
        route.reachable.then(|| RouteShape::new(&route.points, route.apparent_position, route.distance, route.muffling))
    }
}
