//! The last routes from each point, which hold until an end moves or the level changes near them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::host::Host;
use super::sound::SourceId;
use crate::geometry::bits_of;
use crate::route::{Conditions, Ear, Pace, Request, Route};
use crate::threads::Wait;

const MAX_POINTS: usize = 1024;
const MAX_ROUTES: usize = 16_384;
/// In the background, the routes of sounds that are starting to play go first for so long.
const PATIENCE: Duration = Duration::from_millis(3);
/// So many routes are asked for together under a budget, which takes a fraction of a millisecond to hand over.
const SLICE: usize = 128;
/// And with no hurry: enough to share work among sounds, few enough to bound the memory.
const WHOLE_SLICE: usize = 4096;

/// What is at the far end of a route. A point keeps one route for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum End {
    /// By its serial.
    Listener(u64),
    Source(SourceId),
    /// By its number.
    Sound(u64),
    /// By the area's id and the number of its shape.
    Area(u64, usize),
    /// Of a sound that is not a point, by its position.
    Part(Key),
    /// A place that is asked about.
    Place,
}

/// The routes that are wanted from one point.
pub struct Search {
    pub from: Vec3,
    pub ends: Vec<(End, Ear)>,
    /// For how many seconds a route may be used again. None to go past the cache.
    pub max_age: Option<f64>,
}

pub struct Answer {
    /// It may be longer than the end's limit.
    pub route: Option<Arc<Route>>,
    /// False if it came from the cache.
    pub is_new: bool,
}

/// The answers to some searches, of which those that were not known are on their way.
pub struct Lookup<H: Host> {
    /// Each with the version of its point, if its routes are to be kept.
    searches: Vec<(Search, Option<u64>)>,
    answers: Vec<Answer>,
    job: Option<H::Job>,
    asked_at: f64,
}

#[derive(Default)]
pub struct RouteCache {
    points: FxHashMap<Key, Point>,
    /// The keys of `points`, in the order in which they are up for eviction.
    queue: VecDeque<Key>,
    route_count: usize,
}

/// The bits of a position.
type Key = [u32; 3];

#[derive(Default)]
struct Point {
    /// The longest limit that was searched with, and the level's version within that distance.
    radius: f32,
    version: u64,
    /// Since it was last up for eviction.
    was_reused: bool,
    routes: FxHashMap<End, Known>,
}

struct Known {
    to: Ear,
    found_at: f64,
    /// None if there was no route within `to.limit`.
    route: Option<Arc<Route>>,
}

/// How many routes to ask for together.
pub fn slice_for(wait: Wait) -> usize {
    if wait == Wait::ToTheEnd { WHOLE_SLICE } else { SLICE }
}

/// Before the next slice of these routes is asked for under a budget. Returns true if that has to wait for another step.
pub fn look_round_slice<H: Host>(host: &mut H, ends: impl Iterator<Item = [Vec3; 2]>, wait: Wait) -> bool {
    wait != Wait::ToTheEnd && host.look_round_ends(ends.take(SLICE).flatten())
}

impl RouteCache {
    /// All routes that are not known make one job. Unless the caller will `wait` to its end, that is left to workers.
    pub fn ask<H: Host>(
        &mut self,
        host: &mut H,
        searches: Vec<Search>,
        conditions: &mut Conditions,
        now: f64,
        wait: Wait,
    ) -> Lookup<H> {
        // The cache is about the doors as they stand now.
        let is_usable = searches.iter().any(|search| search.max_age.is_some()) && host.are_doors_as_in(conditions);
        let mut lookup = Lookup { searches: Vec::new(), answers: Vec::new(), job: None, asked_at: now };
        let mut requests = Vec::with_capacity(searches.len());
        for search in searches {
            let point = search.max_age.filter(|_| is_usable).map(|age| (self.renew(host, &search), now - age));
            let mut ears = Vec::new();
            for (end, ear) in &search.ends {
                let known =
                    point.and_then(|(point, oldest)| point.routes.get(end).filter(|it| it.serves(*ear, oldest)));
                if known.is_none() {
                    ears.push(*ear);
                }
                lookup.answers.push(Answer { route: known.and_then(|it| it.route.clone()), is_new: known.is_none() });
            }
            if !ears.is_empty() {
                requests.push(Request { sound: search.from, ears });
            }
            lookup.searches.push((search, point.map(|(point, _)| point.version)));
        }
        let pace = if wait == Wait::ToTheEnd { Pace::AtOnce } else { Pace::Background(PATIENCE) };
        lookup.job = (!requests.is_empty()).then(|| host.ask(&requests, conditions, pace));
        lookup
    }

    /// One answer for each end of each search, in order. None while some are still on their way.
    pub fn collect<H: Host>(
        &mut self,
        host: &mut H,
        lookup: &mut Lookup<H>,
        conditions: &mut Conditions,
        wait: Wait,
    ) -> Option<Vec<Answer>> {
        if let Some(job) = &mut lookup.job {
            let mut found = host.collect(job, conditions, wait)?.into_iter();
            let mut unfilled = lookup.answers.iter_mut();
            for (search, version) in &lookup.searches {
                let mut point =
                    self.points.get_mut(&bits_of(search.from)).filter(|point| Some(point.version) == *version);
                for (&(end, to), answer) in search.ends.iter().zip(&mut unfilled).filter(|(_, answer)| answer.is_new) {
                    answer.route = found.next().flatten().map(Arc::new);
                    let known = Known { to, found_at: lookup.asked_at, route: answer.route.clone() };
                    if point.as_mut().is_some_and(|point| point.routes.insert(end, known).is_none()) {
                        self.route_count += 1;
                    }
                }
            }
            self.evict();
        }
        Some(std::mem::take(&mut lookup.answers))
    }

    /// The entry for the search's point, without its routes if the level has changed near it.
    fn renew<H: Host>(&mut self, host: &mut H, search: &Search) -> &Point {
        let key = bits_of(search.from);
        let point = self.points.entry(key).and_modify(|point| point.was_reused = true).or_insert_with(|| {
            self.queue.push_back(key);
            Point::default()
        });
        if !point.routes.is_empty() && host.version_near(search.from, point.radius) != point.version {
            self.route_count -= point.routes.len();
            point.routes.clear();
        }
        let radius = search.ends.iter().map(|(_, ear)| ear.limit).fold(0.0, f32::max);
        if point.routes.is_empty() || radius > point.radius {
            point.radius = point.radius.max(radius);
            point.version = host.version_near(search.from, point.radius);
        }
        point
    }

    /// The "second chance" rule: footsteps pass through, and a machine's routes stay.
    fn evict(&mut self) {
        while (self.route_count > MAX_ROUTES || self.points.len() > MAX_POINTS)
            && let Some(key) = self.queue.pop_front()
        {
            if self.points.get_mut(&key).is_some_and(|point| std::mem::take(&mut point.was_reused)) {
                self.queue.push_back(key);
            } else if let Some(point) = self.points.remove(&key) {
                self.route_count -= point.routes.len();
            }
        }
    }
}

impl Known {
    /// Whether a new search would give the same answer.
    fn serves(&self, ear: Ear, oldest: f64) -> bool {
        let went_far_enough = self.route.is_some() || self.to.limit >= ear.limit;
        let is_same_ear = self.to.position == ear.position && self.to.passes_walls == ear.passes_walls;
        is_same_ear && went_far_enough && self.found_at >= oldest
    }
}
