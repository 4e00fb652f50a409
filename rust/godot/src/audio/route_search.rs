//! The routes from many sounds to the player's ear, by one search that starts at the ear.

use hammerite_core::playback::{RouteQuery, SECOND_WAY_MARGIN, expected_work, tightening_work};
use hammerite_core::route::{Conditions, Ear, Request, Route};

use super::neighbourhood::{LevelStamp, Neighbourhood};
use crate::world::map::Map;

/// A route that adds fewer metres than this to the straight line took no search, and has no rival.
const STRAIGHT: f32 = 0.02;

pub struct Found {
    pub query: RouteQuery,
    /// From the sound to the ear, but with the `apparent_position` of the opposite direction, which playback does not use.
    pub route: Option<Route>,
    /// Those that a thud passes. 0 while there is to be no thud.
    pub walls: usize,
    /// Its share of the search's work.
    pub work: f32,
    pub neighbourhood: Neighbourhood,
}

impl Found {
    pub fn is_straight(&self) -> bool {
        is_straight(&self.query, self.route.as_ref())
    }
}

/// One answer for each query, in order. All queries have the same ear.
pub fn search(map: &mut Map, stamp: LevelStamp, queries: &[RouteQuery]) -> Vec<Found> {
    let (Some(level), Some(first)) = (&mut map.host.level, queries.first()) else { return Vec::new() };
    map.playback_routes += queries.len() as u64;
    let ears = queries.iter().map(|query| Ear { position: query.source, limit: query.reach }).collect();
    let work_before = level.router().work();
    let routes = level.routes_under(&[Request { sound: first.ear, ears }], &mut Conditions::hurried());
    let work = level.router().work().saturating_sub(work_before) as f32;

    let weight = |query: &RouteQuery, route: Option<&Route>| {
        if is_straight(query, route) { 0.0 } else { expected_work(query.source.distance(query.ear)) }
    };
    let all_weights: f32 = queries.iter().zip(&routes).map(|(query, route)| weight(query, route.as_ref())).sum();
    let mut found = Vec::with_capacity(queries.len());
    for (&query, mut route) in queries.iter().zip(routes) {
        if let Some(route) = &mut route {
            route.points.reverse();
        }
        let is_direct = is_straight(&query, route.as_ref());
        let has_thud = map.acoustics.wall_bleed > 0.0 && !is_direct;
        let bent_length = route.as_ref().filter(|_| !is_direct).map_or(0.0, |route| route.length);
        let radius = route.as_ref().map_or(query.reach, |route| route.distance + SECOND_WAY_MARGIN);
        found.push(Found {
            query,
            walls: if has_thud { level.walls_for_thud(query.source, query.ear) } else { 0 },
            work: work * weight(&query, route.as_ref()) / all_weights.max(1.0) + tightening_work(bent_length),
            neighbourhood: Neighbourhood::new(level, stamp, query.ear, radius),
            route,
        });
    }
    found
}

fn is_straight(query: &RouteQuery, route: Option<&Route>) -> bool {
    route.is_some_and(|route| route.distance - query.source.distance(query.ear) < STRAIGHT)
}
