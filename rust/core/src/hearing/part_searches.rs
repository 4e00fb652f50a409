//! Searches for the parts of sounds that are not points, for many ears together and by way of the cache of routes.

use std::collections::VecDeque;

use super::host::Host;
use super::route_cache::{End, Lookup, RouteCache, Search, slice_for};
use crate::extent::{PartSearch, Way};
use crate::geometry::bits_of;
use crate::route::Conditions;
use crate::threads::Wait;

/// `add` the searches, and `step` until it `is_done`.
pub struct PartSearches<H: Host> {
    searches: Vec<PartSearch>,
    /// The indexes of those that may need another wave.
    open: VecDeque<usize>,
    /// The waves that are on their way.
    handed_over: Option<(Vec<Wave>, Lookup<H>)>,
}

/// The index of a search, and the number of routes that it has asked for.
type Wave = (usize, usize);

impl<H: Host> Default for PartSearches<H> {
    fn default() -> Self {
        Self { searches: Vec::new(), open: VecDeque::new(), handed_over: None }
    }
}

impl<H: Host> PartSearches<H> {
    pub fn add(&mut self, search: PartSearch) {
        self.open.push_back(self.searches.len());
        self.searches.push(search);
    }

    pub fn is_done(&self) -> bool {
        self.open.is_empty() && self.handed_over.is_none()
    }

    /// Hands over a slice of the routes, or takes it back. Returns how many new routes that brought, or None if the
    /// slice is still on its way.
    pub fn step(
        &mut self,
        host: &mut H,
        cache: &mut RouteCache,
        conditions: &mut Conditions,
        now: f64,
        wait: Wait,
    ) -> Option<u64> {
        let Some((waves, lookup)) = &mut self.handed_over else {
            let (waves, searches) = self.next_waves(host, slice_for(wait));
            self.handed_over = (!waves.is_empty()).then(|| (waves, cache.ask(host, searches, conditions, now, wait)));
            return Some(0);
        };
        let answers = cache.collect(host, lookup, conditions, wait)?;
        let new_routes = answers.iter().filter(|answer| answer.is_new).count();
        let mut routes = answers.iter().map(|answer| answer.route.as_deref().cloned());
        for &(index, count) in waves.iter() {
            self.searches[index].take(routes.by_ref().take(count), host.sky().as_deref());
            self.open.push_back(index);
        }
        self.handed_over = None;
        Some(new_routes as u64)
    }

    /// Once it is done: the cheapest way of each search, in the order in which they were added.
    pub fn into_cheapest(self) -> impl Iterator<Item = Option<Way>> {
        self.searches.into_iter().map(|search| search.into_ways().into_iter().next())
    }

    /// Until they have about `room` routes.
    fn next_waves(&mut self, host: &mut H, mut room: usize) -> (Vec<Wave>, Vec<Search>) {
        let (mut waves, mut searches) = (Vec::new(), Vec::new());
        while let Some(index) = self.open.pop_front_if(|_| room > 0) {
            let search = &mut self.searches[index];
            let wave = search.next_wave(host.sky()).unwrap_or_default();
            room = room.saturating_sub(wave.len().max(1));
            if !wave.is_empty() {
                waves.push((index, wave.len()));
                let ends = wave.into_iter().map(|end| (End::Part(bits_of(end.position)), end)).collect();
                searches.push(Search { from: search.ear.position, ends, max_age: Some(f64::INFINITY) });
            }
        }
        (waves, searches)
    }
}
