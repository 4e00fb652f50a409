//! Finds the parts of a sound that have the cheapest routes to one ear.
//!
//! No route is shorter than the straight line, but by a shortcut. So the search asks in waves for the routes to all parts
//! within a bound, which grows until the parts beyond it cannot matter. Each wave starts from the ear, and is one search
//! of the level.

use std::sync::Arc;

use glam::Vec3;

use super::Part;
use super::places::Places;
use super::roofs::SLACK;
use super::sky::Sky;
use super::volume::INSET;
use crate::geometry::length_of;
use crate::route::{Ear, Route, Shortcuts};

/// The first bound leaves room for a route of so many metres more than is expected.
const MARGIN: f32 = 2.0 * INSET;
/// With nothing else to go by, the open sky is expected so many metres off.
const USUAL_DEPTH: f32 = 3.0;
/// After a wave that finds nothing, the bound grows by this factor, and past so many metres to the whole reach.
const GROWTH: f32 = 3.0;
const FAR: f32 = 200.0;
/// In metres: how well the place is found where a route comes under open sky.
const PRECISION: f32 = 0.05;

/// Where a sound is that is not a point.
#[derive(Clone, PartialEq)]
pub enum Extent {
    Places(Arc<Places>),
    /// All the air under open sky.
    Sky,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Cheapest,
    /// All whose routes are `nearly_as_cheap`.
    NearlyCheapest,
}

pub struct Way {
    pub part: Part,
    /// From the part to the ear. Its `apparent_position` is not worked out.
    pub route: Route,
}

pub struct PartSearch {
    pub ear: Ear,
    extent: Extent,
    wanted: Wanted,
    shortcuts: Shortcuts,
    /// What the cheapest route is likely to cost.
    expected: Option<f32>,
    /// All routes up to this cost have been asked for. None before the first wave.
    bound: Option<f32>,
    /// Those of the last wave.
    asked: Vec<Part>,
    /// Each with the position that was asked about.
    found: Vec<(Vec3, Way)>,
}

/// The dearest route that is still heard beside one of this cost.
pub fn nearly_as_cheap(cost: f32) -> f32 {
    2.0 * cost + 2.0
}

impl Extent {
    /// Changes whenever it has moved. Never 0.
    pub fn version(&self) -> u64 {
        match self {
            Self::Places(places) => places.version,
            Self::Sky => u64::MAX,
        }
    }
}

impl PartSearch {
    /// Routes that cost more than the ear's limit count as none.
    pub fn new(extent: Extent, ear: Ear, wanted: Wanted, shortcuts: &Shortcuts) -> Self {
        let (shortcuts, asked, found) = (shortcuts.clone(), Vec::new(), Vec::new());
        Self { ear, extent, wanted, shortcuts, expected: None, bound: None, asked, found }
    }

    /// Saves waves, if the cheapest route costs about so much. Infinite if there is likely to be none.
    pub fn expecting(self, cost: f32) -> Self {
        Self { expected: Some(cost), ..self }
    }

    /// The ends to find routes to from the ear, which are then given to `take`. None once the search is done. With no
    /// `sky`, nothing has a roof.
    pub fn next_wave(&mut self, mut sky: Option<&mut (dyn Sky + '_)>) -> Option<Vec<Ear>> {
        let ear = self.ear.position;
        if self.extent == Extent::Sky && self.bound.is_none() && sky.as_ref().is_none_or(|sky| sky.is_outdoors(ear)) {
            self.found.push((ear, Way { part: Part::in_the_air(ear), route: Route::straight(ear, ear) }));
            self.bound = Some(f32::INFINITY);
        }
        while self.asked.is_empty() {
            self.bound = Some(self.next_bound()?);
            // By a shortcut, what is near its far end is near the ear.
            let left = self.limit() - self.shortcuts.distance_from(ear);
            let outlets = self.shortcuts.ends().iter().filter(|_| left > 0.0).map(|&outlet| (outlet, left));
            for (center, radius) in [(ear, self.limit())].into_iter().chain(outlets) {
                match &self.extent {
                    Extent::Places(places) => self.asked.extend(places.parts(center, radius)),
                    Extent::Sky => self
                        .asked
                        .extend(sky.as_mut()?.points_outside(center, radius).into_iter().map(Part::in_the_air)),
                }
            }
            self.asked.retain(|part| self.found.iter().all(|(position, _)| *position != part.position));
        }
        Some(self.asked.iter().map(|part| Ear { position: part.position, limit: self.limit(), ..self.ear }).collect())
    }

    /// Takes one route from the ear for each end of the last wave.
    pub fn take(&mut self, routes: impl IntoIterator<Item = Option<Route>>, sky: Option<&dyn Sky>) {
        let limit = self.limit();
        for (part, route) in std::mem::take(&mut self.asked).into_iter().zip(routes) {
            let Some(mut route) = route.filter(|route| route.distance <= limit) else { continue };
            if let (Extent::Sky, Some(sky)) = (&self.extent, sky) {
                end_under_open_sky(&mut route, sky);
            }
            route.points.reverse();
            if route.distance <= self.ear.limit {
                self.found.push((part.position, Way { part: Part { position: route.points[0], ..part }, route }));
            }
        }
    }

    /// Once it is done. The cheapest is first.
    pub fn into_ways(self) -> Vec<Way> {
        let dearest = self.cheapest_cost().map_or(0.0, |cost| self.dearest_beside(cost));
        let mut ways: Vec<Way> = self.found.into_iter().map(|(_, way)| way).collect();
        ways.retain(|way| way.route.distance <= dearest);
        ways.sort_by(|a, b| a.route.distance.total_cmp(&b.route.distance));
        ways
    }

    /// The whole search, where nothing is in the way.
    pub fn in_the_open(mut self) -> Vec<Way> {
        while let Some(ends) = self.next_wave(None) {
            let ear = self.ear.position;
            self.take(ends.iter().map(|end| Some(Route::straight(ear, end.position))), None);
        }
        self.into_ways()
    }

    /// None if no part beyond the last one can matter.
    fn next_bound(&self) -> Option<f32> {
        let Some(bound) = self.bound else {
            let least = match &self.extent {
                Extent::Places(places) => Some(places.least_distance(self.ear.position, &self.shortcuts)),
                Extent::Sky => None,
            };
            let expected = self.expected.or(least).unwrap_or(USUAL_DEPTH).max(least.unwrap_or(0.0));
            return Some(self.dearest_beside(expected + MARGIN).min(self.ear.limit));
        };
        let next = match self.cheapest_cost() {
            Some(cost) => self.dearest_beside(cost),
            None if bound < FAR => GROWTH * bound + 1.0,
            None => f32::INFINITY,
        };
        Some(next.min(self.ear.limit)).filter(|&next| next > bound)
    }

    /// Of the routes that are asked for. One to the open sky runs on past where it gets there.
    fn limit(&self) -> f32 {
        self.bound.unwrap_or(0.0) + if self.extent == Extent::Sky { SLACK } else { 0.0 }
    }

    fn cheapest_cost(&self) -> Option<f32> {
        self.found.iter().map(|(_, way)| way.route.distance).reduce(f32::min)
    }

    fn dearest_beside(&self, cost: f32) -> f32 {
        if self.wanted == Wanted::Cheapest { cost } else { nearly_as_cheap(cost) }
    }
}

/// Cuts a route from an ear indoors off where it comes out. What its doors have cost stays.
fn end_under_open_sky(route: &mut Route, sky: &dyn Sky) {
    let Some(corner) = (1..route.points.len()).find(|&corner| sky.is_over(route.points[corner])) else { return };
    let (mut inside, mut outside) = (route.points[corner - 1], route.points[corner]);
    for _ in 0..(inside.distance(outside) / PRECISION).log2().ceil() as u32 {
        let middle = inside.midpoint(outside);
        if sky.is_over(middle) { outside = middle } else { inside = middle }
    }
    let whole = length_of(&route.points);
    route.points.truncate(corner);
    route.points.push(outside);
    // A link on the route may be shorter than it is straight.
    let cut_off = (whole - length_of(&route.points)).min(route.length);
    (route.distance, route.length) = (route.distance - cut_off, route.length - cut_off);
    // Its bends may all have been outside.
    route.muffling = route.barriers.muffling;
}
