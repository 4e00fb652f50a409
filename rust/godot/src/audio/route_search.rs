//! The searches for one emitter's route to the player's ear, and for its second way. Workers make them.

use std::time::Duration;

use hammerite_core::extent::{Extent, Part, PartSearch, Wanted, Way, nearly_as_cheap};
use hammerite_core::playback::{RouteQuery, RouteShape, SECOND_WAY_MARGIN, SecondWay, shape_of_places, shape_of_sky};
use hammerite_core::route::{Conditions, Pace, Request, Route, Shortcuts};
use hammerite_core::threads::Wait;

use super::extent_search::ExtentSearch;
use super::neighbourhood::{LevelStamp, Neighbourhood};
use crate::level::PendingRoutes;
use crate::world::map::Map;

/// A route that adds fewer metres than this to the straight line took no search, and has no rival.
const STRAIGHT: f32 = 0.02;
/// A search lets others go first for so long for each metre that it spans, so that a far sound holds up no near one.
const PATIENCE_PER_METER: Duration = Duration::from_micros(100);
/// And for so much longer if its sound can be heard meanwhile.
const PATIENCE_OF_AN_UPDATE: Duration = Duration::from_millis(4);
const PATIENCE_OF_A_SECOND_WAY: Duration = Duration::from_millis(8);
/// Further sounds are all as patient, in metres.
const FAR: f32 = 100.0;

pub struct RouteSearch {
    query: RouteQuery,
    stamp: LevelStamp,
    pending: Pending,
}

enum Pending {
    Point(PendingRoutes),
    Places(ExtentSearch),
    Sky(ExtentSearch),
}

pub struct SecondWaySearch(PendingRoutes);

pub struct Found {
    pub query: RouteQuery,
    /// From the sound to the ear. Of a sound that is not a point, the cheapest.
    pub route: Option<Route>,
    /// Of the route, or of all the parts that are heard.
    pub shape: Option<RouteShape>,
    /// Those that a thud passes. 0 while there is to be no thud.
    pub walls: usize,
    pub neighbourhood: Neighbourhood,
}

impl Found {
    pub fn is_straight(&self) -> bool {
        self.route.as_ref().is_some_and(|route| route.distance - self.query.source.distance(self.query.ear) < STRAIGHT)
    }
}

impl RouteSearch {
    /// A sound with no `last` answer is silent until it has its route.
    pub fn begin(
        map: &mut Map,
        stamp: LevelStamp,
        (query, extent): (RouteQuery, Option<Extent>),
        last: Option<&Found>,
    ) -> Option<Self> {
        let level = map.host.level.as_mut()?;
        map.playback_routes += 1;
        let by_distance = PATIENCE_PER_METER.mul_f32(query.source.distance(query.ear).min(FAR));
        let pace = Pace::Background(if last.is_none() { by_distance } else { by_distance + PATIENCE_OF_AN_UPDATE });
        let Some(extent) = extent else {
            let request = Request { sound: query.start, ears: vec![query.end()] };
            let routes = level.ask(&[request], &mut Conditions::of_playback(), pace);
            return Some(Self { query, stamp, pending: Pending::Point(routes) });
        };
        let kind = if extent == Extent::Sky { Pending::Sky } else { Pending::Places };
        let mut search = PartSearch::new(extent, query.end(), Wanted::NearlyCheapest, level.links.shortcuts());
        if let Some(last) = last {
            search = search.expecting(last.route.as_ref().map_or(f32::INFINITY, |route| route.distance));
        }
        Some(Self { query, stamp, pending: kind(ExtentSearch::begin(level, search, pace)) })
    }

    /// None while it is on its way.
    pub fn collect(&mut self, map: &mut Map, wait: Wait) -> Option<Found> {
        let (level, query, corner_loss) = (map.host.level.as_mut()?, self.query, map.acoustics.corner_loss);
        let (shape, route) = match &mut self.pending {
            Pending::Point(routes) => {
                let route = level.collect(routes, &mut Conditions::of_playback(), wait)?.pop()?;
                (route.as_ref().map(|route| shape_of_point(route, &query, level.links.shortcuts())), route)
            }
            Pending::Places(search) => {
                let ways = search.collect(level, wait)?;
                let seeming = unfolded(&ways, level.links.shortcuts());
                (shape_of_places(&seeming, query.source.distance(query.ear), corner_loss), cheapest(ways))
            }
            Pending::Sky(search) => {
                let ways = search.collect(level, wait)?;
                (shape_of_sky(&unfolded(&ways, level.links.shortcuts()), query.reach, corner_loss), cheapest(ways))
            }
        };
        let dearest =
            |route: &Route| if query.extent.is_some() { nearly_as_cheap(route.distance) } else { route.distance };
        let radius = route.as_ref().map_or(query.reach, |route| dearest(route) + SECOND_WAY_MARGIN);
        let neighbourhood = Neighbourhood::new(self.stamp, query.ear, radius);
        let mut found = Found { query, route, shape, walls: 0, neighbourhood };
        if map.acoustics.wall_bleed > 0.0 && !found.is_straight() && !matches!(self.pending, Pending::Sky(_)) {
            found.walls = level.walls_for_thud(query.start, query.ear);
        }
        Some(found)
    }
}

fn shape_of_point(route: &Route, query: &RouteQuery, shortcuts: &Shortcuts) -> RouteShape {
    let seeming = shortcuts.unfolded(route);
    if query.source == query.start && seeming == *route {
        RouteShape::of(route)
    } else {
        RouteShape::at_distance(&seeming, query.source.distance(query.ear))
    }
}

fn unfolded(ways: &[Way], shortcuts: &Shortcuts) -> Vec<Way> {
    let unfold = |Way { part, route }: &Way| {
        let route = shortcuts.unfolded(route);
        Way { part: Part { position: route.points[0], ..*part }, route }
    };
    ways.iter().map(unfold).collect()
}

fn cheapest(ways: Vec<Way>) -> Option<Route> {
    ways.into_iter().next().map(|way| way.route)
}

impl SecondWaySearch {
    pub fn begin(map: &mut Map, best: &Route, is_starting: bool) -> Option<Self> {
        let level = map.host.level.as_mut()?;
        let request = level.probes_for_second_way(best)?;
        let pace = Pace::Background(if is_starting { Duration::ZERO } else { PATIENCE_OF_A_SECOND_WAY });
        Some(Self(level.ask(&[request], &mut Conditions::of_playback(), pace)))
    }

    /// None while it is on its way. Else the second way, if there is one.
    pub fn collect(&mut self, map: &mut Map, best: &Route, wait: Wait) -> Option<Option<SecondWay>> {
        let level = map.host.level.as_mut()?;
        let probed = level.collect(&mut self.0, &mut Conditions::of_playback(), wait)?;
        Some(level.second_way(best, &probed.into_iter().flatten().collect::<Vec<_>>()))
    }
}
