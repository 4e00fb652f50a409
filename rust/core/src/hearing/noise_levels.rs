//! How strongly a scene's noises sound at a number of places, with few searches.
//!
//! The noise that is strongest in a straight line is routed first. What it leaves at a place rules out most others.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::area::NoiseArea;
use super::host::Host;
use super::masking_level::MaskingLevel;
use super::part_searches::PartSearches;
use super::route_cache::{End, Lookup, RouteCache, Search, look_round_slice, slice_for};
use super::scene::{Noise, Scene};
use super::sound::{SoundType, SourceId};
use crate::extent::{Extent, Nearness, PartSearch, Wanted, least_distance};
use crate::route::{Conditions, Ear, Route, Shortcuts};
use crate::threads::Wait;

/// Add the places and what may sound at each, `arrange` them, and `measure` until it `is_measured`.
pub struct NoiseLevels<H: Host> {
    /// One for each place.
    pub levels: Vec<MaskingLevel>,
    probes: VecDeque<Probe>,
    handed_over: VecDeque<(Vec<Probe>, Lookup<H>)>,
    /// Those that wait for the results of `probes`.
    second_wave: Vec<Probe>,
    /// Those of the noises that are not points, which come last. Each has one of `searches`.
    extended: Vec<Probe>,
    searches: PartSearches<H>,
    shortcuts: Shortcuts,
}

#[derive(Clone, Copy)]
pub struct Place {
    /// In `NoiseLevels::levels`.
    pub index: usize,
    pub end: End,
    pub position: Vec3,
    /// A noise that is no stronger than this here makes no difference, and gets no route.
    pub floor: f32,
    /// Whether a noise counts only once it has had the time to travel here.
    pub waits_for_travel: bool,
    /// Whether an emitter's own sound is judged here, which has to stand against the strongest noise but that emitter.
    pub needs_runner_up: bool,
}

/// One noise that may matter at one place.
struct Probe {
    place: Place,
    end: End,
    position: Vec3,
    /// No route from `position` to the place is shorter.
    least_distance: f32,
    /// Over a longer route, the noise is under the place's floor.
    limit: f32,
    /// A route is the same both ways, so the search may start at either end.
    starts_at_place: bool,
    sound_type: Arc<SoundType>,
    source: Option<SourceId>,
    loudness: f32,
    reach: f32,
    /// How much of the route lies inside a noise area, where nothing fades.
    inset: f32,
    started_at: f64,
}

impl<H: Host> NoiseLevels<H> {
    pub fn new(host: &H) -> Self {
        let (levels, probes, handed_over, second_wave, extended, searches) = Default::default();
        Self { levels, probes, handed_over, second_wave, extended, searches, shortcuts: host.shortcuts().clone() }
    }

    /// `level` is what is known to sound there.
    pub fn add_place(&mut self, level: MaskingLevel, end: End, position: Vec3, floor: f32) -> Place {
        self.levels.push(level);
        Place { index: self.levels.len() - 1, end, position, floor, waits_for_travel: false, needs_runner_up: false }
    }

    /// `counts` is asked only about a noise that is near and strong enough in a straight line.
    pub fn add_noise(&mut self, place: Place, noise: &Noise<H>, reach: f32, counts: impl FnOnce() -> bool) {
        let distance = least_distance(noise.position, noise.places.as_deref(), place.position, &self.shortcuts);
        if distance >= reach {
            return;
        }
        let limit = noise.sound_type.reach_above(noise.loudness, reach, place.floor);
        if distance < limit && counts() {
            let probe = Probe {
                place,
                end: noise.end,
                position: noise.position,
                least_distance: distance,
                limit,
                starts_at_place: false,
                sound_type: noise.sound_type.clone(),
                source: noise.source,
                loudness: noise.loudness,
                reach,
                inset: 0.0,
                started_at: noise.started_at,
            };
            match &noise.places {
                Some(places) => self.add_extended(probe, Extent::Places(places.clone())),
                None => self.probes.push_back(probe),
            }
        }
    }

    pub fn add_area(&mut self, place: Place, id: u64, NoiseArea { sound_type, volumes, sky }: &NoiseArea) {
        if sound_type.strength <= place.floor {
            return;
        }
        let limit = sound_type.reach_above(1.0, sound_type.range, place.floor);
        let probe = |number: usize, position: Vec3, inset: f32| Probe {
            place,
            end: End::Area(id, number),
            position,
            least_distance: self.shortcuts.least_distance(position, place.position),
            limit: limit + inset,
            // Each place has a nearest point of its own, so no search from there could be shared.
            starts_at_place: true,
            sound_type: sound_type.clone(),
            source: None,
            loudness: 1.0,
            reach: sound_type.range,
            inset,
            started_at: f64::NEG_INFINITY,
        };
        if sky.is_some() {
            return self.add_extended(probe(0, place.position, 0.0), Extent::Sky);
        }
        let first_probe = self.probes.len();
        for (number, volume) in volumes.iter().enumerate() {
            match volume.nearness(place.position) {
                Nearness::Inside => {
                    self.probes.truncate(first_probe);
                    return self.levels[place.index].raise(sound_type.strength, sound_type, None);
                }
                Nearness::Outside { distance, from, inset } if distance < limit => {
                    self.probes.push_back(probe(number, from, inset));
                }
                Nearness::Outside { .. } => {}
            }
        }
    }

    fn add_extended(&mut self, probe: Probe, extent: Extent) {
        let ear = probe.sound_type.ear(probe.place.position, probe.limit);
        self.searches.add(PartSearch::new(extent, ear, Wanted::Cheapest, &self.shortcuts));
        self.extended.push(probe);
    }

    /// Once all has been added.
    pub fn arrange(&mut self) {
        let mut probes = std::mem::take(&mut self.probes);
        let of_places = probes.make_contiguous().chunk_by(|a, b| a.place.index == b.place.index);
        let mut is_first = Vec::new();
        for of_place in of_places {
            let strengths = of_place.iter().map(Probe::straight_strength).enumerate();
            let strongest = strengths.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at);
            is_first.extend((0..of_place.len()).map(|at| Some(at) == strongest));
        }
        for (probe, is_first) in probes.into_iter().zip(is_first) {
            if is_first { self.probes.push_back(probe) } else { self.second_wave.push(probe) }
        }
        self.choose_starts();
    }

    /// Takes up those of the second wave that may exceed what the first has found.
    fn begin_second_wave(&mut self) {
        for mut probe in std::mem::take(&mut self.second_wave) {
            let level = &self.levels[probe.place.index];
            let found = if probe.place.needs_runner_up { level.runner_up() } else { level.against(None) }.strength;
            probe.limit =
                probe.limit.min(probe.sound_type.reach_above(probe.loudness, probe.reach, found) + probe.inset);
            if probe.least_distance < probe.limit {
                self.probes.push_back(probe);
            }
        }
        self.choose_starts();
    }

    /// Chooses one search from each place or one from each noise, whichever are fewer.
    fn choose_starts(&mut self) {
        let free = || self.probes.iter().filter(|probe| !probe.starts_at_place);
        let places: FxHashSet<usize> = free().map(|probe| probe.place.index).collect();
        let noises: FxHashSet<End> = free().map(|probe| probe.end).collect();
        if places.len() < noises.len() {
            self.probes.iter_mut().for_each(|probe| probe.starts_at_place = true);
        } else {
            self.probes.make_contiguous().sort_by_key(|probe| (!probe.starts_at_place).then_some(probe.end));
        }
    }

    pub fn is_measured(&self) -> bool {
        self.probes.is_empty() && self.handed_over.is_empty() && self.extended.is_empty()
    }

    /// Hands over a slice of the routes, or takes one back. Returns how many new routes that brought, or None if the
    /// next slice is still on its way.
    pub fn measure(
        &mut self,
        host: &mut H,
        cache: &mut RouteCache,
        scene: &Scene<H>,
        conditions: &mut Conditions,
        wait: Wait,
    ) -> Option<u64> {
        if !self.probes.is_empty() {
            if look_round_slice(host, self.probes.iter().map(|probe| [probe.position, probe.place.position]), wait) {
                return Some(0);
            }
            let probes: Vec<Probe> = self.probes.drain(..slice_for(wait).min(self.probes.len())).collect();
            let search = |run: &[Probe]| Search {
                from: run[0].start(),
                ends: run.iter().map(Probe::far_end).collect(),
                max_age: Some(f64::INFINITY),
            };
            let searches = probes.chunk_by(|a, b| a.start() == b.start()).map(search).collect();
            self.handed_over.push_back((probes, cache.ask(host, searches, conditions, scene.time, wait)));
            return Some(0);
        }
        if self.handed_over.is_empty() {
            let new_routes = self.searches.step(host, cache, conditions, scene.time, wait)?;
            if self.searches.is_done() {
                let ways = std::mem::take(&mut self.searches).into_cheapest();
                for (probe, way) in std::mem::take(&mut self.extended).iter().zip(ways) {
                    way.inspect(|way| self.raise(probe, &way.route, scene));
                }
            }
            return Some(new_routes);
        }
        let answers = cache.collect(host, &mut self.handed_over.front_mut()?.1, conditions, wait)?;
        let (probes, _) = self.handed_over.pop_front()?;
        let mut new_routes = 0;
        for (probe, answer) in probes.iter().zip(answers) {
            new_routes += u64::from(answer.is_new);
            if let Some(route) = answer.route {
                self.raise(probe, &route, scene);
            }
        }
        if self.handed_over.is_empty() {
            self.begin_second_wave();
        }
        Some(new_routes)
    }

    fn raise(&mut self, probe: &Probe, route: &Route, scene: &Scene<H>) {
        let is_on_its_way = probe.started_at + travel_time(route, scene.speed_of_sound) > scene.time;
        if !(probe.place.waits_for_travel && is_on_its_way)
            && let Some(strength) = probe.strength_along(route)
        {
            self.levels[probe.place.index].raise(strength, &probe.sound_type, probe.source);
        }
    }

    /// `arrange` and `measure` at once. Returns the level of each place.
    pub fn finish(
        mut self,
        host: &mut H,
        cache: &mut RouteCache,
        scene: &Scene<H>,
        conditions: &mut Conditions,
    ) -> Vec<MaskingLevel> {
        self.arrange();
        while !self.is_measured() {
            self.measure(host, cache, scene, conditions, Wait::ToTheEnd);
        }
        self.levels
    }
}

impl Probe {
    fn start(&self) -> Vec3 {
        if self.starts_at_place { self.place.position } else { self.position }
    }

    fn far_end(&self) -> (End, Ear) {
        let (end, position) =
            if self.starts_at_place { (self.end, self.position) } else { (self.place.end, self.place.position) };
        (end, self.sound_type.ear(position, self.limit))
    }

    fn straight_strength(&self) -> f32 {
        let distance = (self.least_distance - self.inset).max(0.0);
        self.sound_type.arrival_strength(self.loudness, self.reach, distance).unwrap_or(0.0)
    }

    fn strength_along(&self, route: &Route) -> Option<f32> {
        let distance = (route.distance - self.inset).max(0.0);
        self.sound_type.muffled_strength(self.loudness, self.reach, distance, route.muffling)
    }
}

/// In seconds.
pub fn travel_time(route: &Route, speed_of_sound: f32) -> f64 {
    if speed_of_sound > 0.0 { f64::from(route.length) / f64::from(speed_of_sound) } else { 0.0 }
}
