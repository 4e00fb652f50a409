//! An emitter's route to the player's ear: the one that it holds, its second way, and whether it wants new ones.

use hammerite_core::playback::{RouteClaim, RouteQuery, RouteShape, SecondWay, expected_work};

use super::neighbourhood::LevelStamp;
use super::route_search::Found;
use crate::world::map_handle::MapHandle;

/// A longer route is faint, and too dear and too rough to be searched again for a rival. In metres.
const MAX_LENGTH_FOR_SECOND_WAY: f32 = 50.0;

#[derive(Default)]
pub struct RouteCache(Option<Cached>);

struct Cached {
    found: Found,
    /// Of the route, blended with its second way. None when no sound gets through.
    shape: Option<RouteShape>,
    second_way: Option<SecondWay>,
    /// Updates since the sound, the ear or the level ceased to match the query.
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

    /// Whether nothing has changed since the route was measured.
    pub fn answers(&self, now: &RouteQuery) -> bool {
        self.0.as_ref().is_some_and(|cached| cached.found.query.answers(now))
    }

    /// Keeps the route valid for `now` if the level has changed only far from it.
    pub fn overlook_far_changes(&mut self, now: &RouteQuery, map: &MapHandle, stamp: LevelStamp) {
        if let Some(Cached { found, .. }) = &mut self.0
            && !found.neighbourhood.has_changed(map, stamp)
        {
            found.query.level_version = now.level_version;
        }
    }

    /// Call it once in each update. Some if it is time for a new route.
    pub fn claim<T>(&mut self, now: &RouteQuery, sound: T) -> Option<RouteClaim<T>> {
        let distance = now.source.distance(now.ear);
        let Some(cached) = &mut self.0 else {
            return Some(RouteClaim { sound, distance, waited: None, work: expected_work(distance) });
        };
        if !cached.found.query.answers(now) {
            cached.age += 1;
        }
        if !cached.found.query.is_due(now, cached.age) {
            return None;
        }
        let waited = Some(cached.waited);
        cached.waited += 1;
        Some(RouteClaim { sound, distance, waited, work: cached.found.work })
    }

    /// Returns a claim to a search for the route's second way, if it may have one.
    pub fn renew(&mut self, found: Found) -> Option<RouteClaim<()>> {
        let old = self.0.take();
        let (mut second_way, mut claim) = (None, None);
        if let Some(route) =
            found.route.as_ref().filter(|route| !found.is_straight() && route.length < MAX_LENGTH_FOR_SECOND_WAY)
        {
            claim = Some(RouteClaim { sound: (), distance: route.distance, waited: Some(0), work: found.work });
            second_way = old.and_then(|old| old.second_way?.carried_over(RouteShape::of(&old.found.route?), route));
        }
        self.0.insert(Cached { found, shape: None, second_way, age: 0, waited: 0 }).blend();
        claim
    }

    /// Returns the work that it took.
    pub fn seek_second_way(&mut self, map: &MapHandle) -> f32 {
        let Some(cached) = &mut self.0 else { return 0.0 };
        let sought = map.with(|map| {
            let level = map.host.level.as_mut()?;
            let work_before = level.router().work();
            let way = level.second_way(cached.found.route.as_ref()?);
            Some((way, level.router().work().saturating_sub(work_before)))
        });
        let (way, work) = sought.flatten().unwrap_or_default();
        cached.second_way = way;
        cached.blend();
        work as f32
    }

    /// None when no route gets through.
    pub fn shape(&self) -> Option<RouteShape> {
        self.0.as_ref()?.shape
    }

    /// The walls that a thud passes. 0 if there is to be none.
    pub fn walls(&self) -> usize {
        self.0.as_ref().map_or(0, |cached| cached.found.walls)
    }
}

impl Cached {
    fn blend(&mut self) {
        self.shape = self.found.route.as_ref().map(RouteShape::of);
        if let (Some(shape), Some(SecondWay { shape: other, share })) = (&mut self.shape, self.second_way) {
            *shape = shape.blended(&other, share, self.found.query.source, self.found.query.ear);
            shape.muffling += (other.muffling - shape.muffling) * share;
        }
    }
}
