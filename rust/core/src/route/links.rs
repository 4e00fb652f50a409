//! Speaking tubes, ducts and stairs: ways from one point to another through anything.

use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::answer::Route;
use crate::geometry::length_of;

/// A link has to gain so many metres to be of use.
pub const MIN_GAIN: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundLink {
    pub ends: [Vec3; 2],
    /// In metres. It may be less than the distance between the ends.
    pub length: f32,
    pub muffling: f32,
}

/// The ends of the links that are shorter than they are straight. Only by these can a route beat the straight line.
#[derive(Clone, Default)]
pub struct Shortcuts(Arc<[Vec3]>);

impl Shortcuts {
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Shortcuts> = LazyLock::new(Shortcuts::default);
        &NONE
    }

    pub fn of(links: &[SoundLink]) -> Self {
        let is_short = |link: &&SoundLink| link.length + MIN_GAIN < link.ends[0].distance(link.ends[1]);
        Self(links.iter().filter(is_short).flat_map(|link| link.ends).collect())
    }

    /// No route between the two points is shorter.
    pub fn least_distance(&self, from: Vec3, to: Vec3) -> f32 {
        let straight = from.distance(to);
        match self.distance_from(from) {
            to_inlet if to_inlet < straight => straight.min(to_inlet + self.distance_from(to)),
            _ => straight,
        }
    }

    /// To the nearest. Infinite if there is none.
    pub fn distance_from(&self, point: Vec3) -> f32 {
        self.0.iter().map(|end| end.distance_squared(point)).fold(f32::INFINITY, f32::min).sqrt()
    }

    pub fn ends(&self) -> &[Vec3] {
        &self.0
    }

    /// The route as it seems to an ear: what comes before its last shortcut is one straight leg, in line with the next.
    pub fn unfolded(&self, route: &Route) -> Route {
        let is_end = |point: Vec3| self.distance_from(point) < MIN_GAIN;
        let is_link = |leg: &[Vec3]| is_end(leg[0]) && is_end(leg[1]) && leg[0] != leg[1];
        let onward =
            route.points.windows(2).rposition(is_link).map_or(&route.points[..], |leg| &route.points[leg + 1..]);
        let before = route.length - length_of(onward);
        let behind = |(outlet, next): (&Vec3, Option<&Vec3>)| {
            outlet + next.map_or(Vec3::NEG_Z, |next| outlet - next).normalize_or(Vec3::NEG_Z) * before
        };
        let start = onward.first().filter(|_| onward.len() < route.points.len()).map(|it| behind((it, onward.get(1))));
        Route { points: start.into_iter().chain(onward.iter().copied()).collect(), ..route.clone() }
    }

    pub fn moved(&self, place: impl Fn(Vec3) -> Vec3) -> Self {
        Self(self.0.iter().copied().map(place).collect())
    }
}
