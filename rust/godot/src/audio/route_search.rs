//! The searches for one emitter's route to the player's ear, and for its second way. Workers make them.

use std::time::Duration;

use hammerite_core::playback::{RouteQuery, SECOND_WAY_MARGIN, SecondWay};
use hammerite_core::route::{Conditions, Ear, Pace, Request, Route};
use hammerite_core::threads::Wait;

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
    routes: PendingRoutes,
}

pub struct SecondWaySearch(PendingRoutes);

pub struct Found {
    pub query: RouteQuery,
    /// From the sound to the ear.
    pub route: Option<Route>,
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
    /// A sound that `is_starting` is silent until it has its route.
    pub fn begin(map: &mut Map, stamp: LevelStamp, query: RouteQuery, is_starting: bool) -> Option<Self> {
        let level = map.host.level.as_mut()?;
        map.playback_routes += 1;
        let by_distance = PATIENCE_PER_METER.mul_f32(query.source.distance(query.ear).min(FAR));
        let pace = Pace::Background(if is_starting { by_distance } else { by_distance + PATIENCE_OF_AN_UPDATE });
        let request = Request { sound: query.source, ears: vec![Ear::new(query.ear, query.reach)] };
        Some(Self { query, stamp, routes: level.ask(&[request], &mut Conditions::of_playback(), pace) })
    }

    /// None while it is on its way.
    pub fn collect(&mut self, map: &mut Map, wait: Wait) -> Option<Found> {
        let (level, query) = (map.host.level.as_mut()?, self.query);
        let route = level.collect(&mut self.routes, &mut Conditions::of_playback(), wait)?.pop()?;
        let radius = route.as_ref().map_or(query.reach, |route| route.distance + SECOND_WAY_MARGIN);
        let mut found =
            Found { query, route, walls: 0, neighbourhood: Neighbourhood::new(self.stamp, query.ear, radius) };
        if map.acoustics.wall_bleed > 0.0 && !found.is_straight() {
            found.walls = level.walls_for_thud(query.source, query.ear);
        }
        Some(found)
    }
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
