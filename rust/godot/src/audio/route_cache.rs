//! An emitter's route to the player's ear: the one that it holds, its second way, and the search for new ones.

use hammerite_core::extent::Extent;
use hammerite_core::playback::{RouteClaim, RouteQuery, RouteShape, SecondWay};
use hammerite_core::route::Route;
use hammerite_core::threads::Wait;

use super::neighbourhood::LevelStamp;
use super::route_search::{Found, RouteSearch, SecondWaySearch};
use crate::world::map_handle::MapHandle;

/// A longer route is faint, and too dear and too rough to be searched again for a rival. In metres.
const MAX_LENGTH_FOR_SECOND_WAY: f32 = 50.0;

#[derive(Default)]
pub struct RouteCache {
    /// What the next search is for, if the sound is not a point.
    pub extent: Option<Extent>,
    held: Option<Held>,
    search: Option<Search>,
    /// The sound does not start until its second way has been sought too.
    awaits_second_way: bool,
    /// The route has come in this very tick, so a newer one cannot be had.
    pub is_just_in: bool,
}

struct Held {
    found: Found,
    /// Of the route, blended with its second way. None when no sound gets through.
    shape: Option<RouteShape>,
    second_way: Option<SecondWay>,
    /// Updates since the sound, the ear or the level ceased to match the query.
    age: u64,
    /// Updates since it first claimed a new route.
    waited: u64,
}

enum Search {
    Route(Box<RouteSearch>),
    SecondWay(Box<SecondWaySearch>),
}

/// What has become of a search.
pub enum Arrival {
    NoSearch,
    NotYet,
    /// With a claim to a search for its second way, if it may have one.
    Route(Option<RouteClaim<()>>),
    SecondWay,
}

impl RouteCache {
    pub fn clear(&mut self) {
        *self = Self { extent: self.extent.take(), ..Self::default() };
    }

    pub fn has_route(&self) -> bool {
        self.held.is_some() && !self.awaits_second_way
    }

    /// Whether nothing has changed since the route was measured.
    pub fn answers(&self, now: &RouteQuery) -> bool {
        self.held.as_ref().is_some_and(|held| held.found.query.answers(now))
    }

    /// Keeps the route valid for `now` if the level has changed only far from it.
    pub fn overlook_far_changes(&mut self, now: &RouteQuery, map: &MapHandle, stamp: LevelStamp) {
        if let Some(Held { found, .. }) = &mut self.held
            && !found.neighbourhood.has_changed(map, stamp)
        {
            found.query.level_version = now.level_version;
        }
    }

    /// Call it once in each update. Some if it is time for a new route.
    pub fn claim<T>(&mut self, now: &RouteQuery, sound: T) -> Option<RouteClaim<T>> {
        if self.awaits_second_way || matches!(self.search, Some(Search::Route(_))) {
            return None;
        }
        let distance = now.source.distance(now.ear);
        let Some(held) = &mut self.held else { return Some(RouteClaim { sound, distance, waited: None }) };
        if !held.found.query.answers(now) {
            held.age += 1;
        }
        if !held.found.query.is_due(now, held.age) {
            return None;
        }
        let waited = Some(held.waited);
        held.waited += 1;
        Some(RouteClaim { sound, distance, waited })
    }

    /// Begins the search for a new route. The old one serves until that has come.
    pub fn search(&mut self, map: &MapHandle, stamp: LevelStamp, query: RouteQuery, with_second_way: bool) {
        let (sound, last) = ((query, self.extent.clone()), self.held.as_ref().map(|held| &held.found));
        self.search =
            map.with(|map| RouteSearch::begin(map, stamp, sound, last)).flatten().map(Box::new).map(Search::Route);
        self.awaits_second_way = with_second_way && self.search.is_some();
    }

    pub fn seek_second_way(&mut self, map: &MapHandle) {
        if let Some(best) = self.held.as_ref().and_then(|held| held.found.route.as_ref()) {
            self.search = map
                .with(|map| SecondWaySearch::begin(map, best, self.awaits_second_way))
                .flatten()
                .map(Box::new)
                .map(Search::SecondWay);
        }
    }

    pub fn collect(&mut self, map: &MapHandle, wait: Wait) -> Arrival {
        let arrival = match (&mut self.search, &mut self.held) {
            (Some(Search::Route(search)), _) => {
                let Some(found) = map.with(|map| search.collect(map, wait)).flatten() else { return Arrival::NotYet };
                Arrival::Route(self.renew(found))
            }
            (Some(Search::SecondWay(search)), Some(held)) => {
                let way = map.with(|map| search.collect(map, held.found.route.as_ref()?, wait));
                let Some(way) = way.flatten() else { return Arrival::NotYet };
                held.second_way = way;
                held.blend();
                Arrival::SecondWay
            }
            _ => Arrival::NoSearch,
        };
        self.search = None;
        if self.awaits_second_way && matches!(arrival, Arrival::Route(Some(_))) {
            self.seek_second_way(map);
            return self.collect(map, wait);
        }
        if std::mem::take(&mut self.awaits_second_way) { Arrival::Route(None) } else { arrival }
    }

    /// None when no route gets through.
    pub fn shape(&self) -> Option<RouteShape> {
        self.held.as_ref()?.shape
    }

    pub fn route(&self) -> Option<&Route> {
        self.held.as_ref()?.found.route.as_ref()
    }

    /// The walls that a thud passes. 0 if there is to be none.
    pub fn walls(&self) -> usize {
        self.held.as_ref().map_or(0, |held| held.found.walls)
    }

    fn renew(&mut self, found: Found) -> Option<RouteClaim<()>> {
        let old = self.held.take();
        let (mut second_way, mut claim) = (None, None);
        // A sound that is not a point has the ways of its other parts instead.
        let may_have_rival = !found.is_straight() && found.query.extent.is_none();
        if let Some(route) =
            found.route.as_ref().filter(|route| may_have_rival && route.length < MAX_LENGTH_FOR_SECOND_WAY)
        {
            claim = Some(RouteClaim { sound: (), distance: route.distance, waited: Some(0) });
            second_way = old.and_then(|old| old.second_way?.carried_over(RouteShape::of(&old.found.route?), route));
        }
        self.held.insert(Held { found, shape: None, second_way, age: 0, waited: 0 }).blend();
        claim
    }
}

impl Held {
    fn blend(&mut self) {
        self.shape = self.found.shape;
        if let (Some(shape), Some(SecondWay { shape: other, share })) = (&mut self.shape, self.second_way) {
            *shape = shape.shared_with(&other, share, self.found.query.source, self.found.query.ear);
        }
    }
}
