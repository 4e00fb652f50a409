//! Surveys the game's navigation map when it changes, and asks the server for paths.

use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::{NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use hammerite_core::route::{NavigationServer, PathQuery, Tiles};

use super::private_map::PrivateMap;
use super::space::LevelSpace;
use super::survey::Survey;
use crate::support::convert::{to_core, to_godot};

/// A region that moves changes the map in every tick. The copy follows only this often.
const TICKS_BETWEEN_SURVEYS: u64 = 8;
/// A region made on the server alone that has no polygons by then is taken to be empty.
const PATIENCE_FOR_UNREAD: Duration = Duration::from_secs(1);

pub struct Navigation {
    map: Rid,
    pub layers: u32,
    /// The copy and the private map are in this space, and the game's map is in the world's.
    pub space: LevelSpace,
    private_map: PrivateMap,
    pub survey: Survey,
    surveyed_at: u64,
    iteration: u32,
    unread_bounds: Vec<(Vec3, Vec3)>,
    awaits_unread_since: Option<Instant>,
    /// The regions that were baking while the map had no mesh. Sounds wait for no later ones, or a world that bakes
    /// its chunks as it goes would be deaf.
    first_bakes: Vec<Gd<NavigationRegion3D>>,
}

impl Navigation {
    pub fn new(map: Rid) -> Self {
        Self {
            map,
            layers: u32::MAX,
            space: LevelSpace::default(),
            private_map: PrivateMap::new(),
            survey: Survey::default(),
            surveyed_at: 0,
            iteration: 0,
            unread_bounds: Vec::new(),
            awaits_unread_since: None,
            first_bakes: Vec::new(),
        }
    }

    pub fn has_no_mesh(&self) -> bool {
        self.survey.regions.is_empty() && self.unread_bounds.is_empty()
    }

    /// How many paths the server has been asked for.
    pub fn queries(&self) -> u64 {
        self.private_map.queries
    }

    pub fn is_due_for_survey(&self, tick: u64) -> bool {
        tick >= self.surveyed_at + TICKS_BETWEEN_SURVEYS
            && self.iteration != NavigationServer3D::singleton().map_get_iteration_id(self.map)
    }

    /// Returns whether the regions that cannot be read may have changed.
    pub fn take_survey(&mut self, tick: u64) -> bool {
        self.private_map.flush();
        let survey = Survey::take(self.map, self.layers, &self.space, &self.survey);
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        let has_changed =
            survey.unread != self.survey.unread || !survey.unread.is_empty() && iteration != self.iteration;
        if survey.unread.len() > self.survey.unread.len() {
            self.awaits_unread_since = Some(Instant::now());
        }
        (self.survey, self.surveyed_at, self.iteration) = (survey, tick, iteration);
        self.find_unread_bounds();
        has_changed
    }

    /// Whether floor is on its way that a sound should wait for.
    pub fn is_loading(&mut self) -> bool {
        if let Some(since) = self.awaits_unread_since {
            self.find_unread_bounds();
            if self.survey.unread.iter().all(|&region| self.answers_for(region))
                || since.elapsed() > PATIENCE_FOR_UNREAD
            {
                self.awaits_unread_since = None;
            }
        }
        if self.has_no_mesh() {
            self.first_bakes = self.survey.bare.iter().filter(|region| region.is_instance_valid()).cloned().collect();
        }
        self.first_bakes.retain(|region| region.is_instance_valid() && region.is_baking());
        !self.first_bakes.is_empty() || self.awaits_unread_since.is_some()
    }

    fn live_unread(&self) -> Vec<Rid> {
        if self.survey.unread.is_empty() {
            return Vec::new();
        }
        // Asking about a region that has been freed since the survey would log an error.
        let live: rustc_hash::FxHashSet<Rid> =
            NavigationServer3D::singleton().map_get_regions(self.map).iter_shared().collect();
        self.survey.unread.iter().copied().filter(|region| live.contains(region)).collect()
    }

    fn find_unread_bounds(&mut self) {
        let server = NavigationServer3D::singleton();
        self.survey.unread = self.live_unread();
        let bounds = self.survey.unread.iter().map(|&region| server.region_get_bounds(region));
        let is_usable = server.map_get_iteration_id(self.map) > 0;
        let filled = bounds.filter(|bounds| is_usable && bounds.has_surface());
        self.unread_bounds = filled.map(|bounds| (to_core(bounds.position), to_core(bounds.end()))).collect();
    }

    /// A region has its polygons a tick or more before the map does.
    fn answers_for(&self, region: Rid) -> bool {
        let server = NavigationServer3D::singleton();
        let bounds = server.region_get_bounds(region);
        if !bounds.has_surface() || server.map_get_iteration_id(self.map) == 0 {
            return false;
        }
        let point = server.region_get_closest_point(region, bounds.center());
        server.map_get_closest_point_owner(self.map, point).is_valid()
            && server.map_get_closest_point(self.map, point).distance_to(point) < 0.01
    }
}

impl NavigationServer for Navigation {
    fn private_paths(&mut self, tiles: &Tiles, queries: &[&PathQuery]) -> Vec<Vec<Vec3>> {
        self.private_map.paths(tiles, queries)
    }

    fn has_unread_region_near(&self, point: Vec3, radius: f32) -> bool {
        let point = self.space.to_world(point);
        self.unread_bounds.iter().any(|&(low, high)| point.max(low).min(high).with_y(point.y).distance(point) <= radius)
    }

    fn game_path(&mut self, from: Vec3, to: Vec3) -> Vec<Vec3> {
        let path = self.private_map.path_on(self.map, self.layers, self.space.to_world(from), self.space.to_world(to));
        path.into_iter().map(|point| self.space.to_level(point)).collect()
    }

    fn nearest_on_game_map(&mut self, point: Vec3) -> Vec3 {
        let nearest =
            NavigationServer3D::singleton().map_get_closest_point(self.map, to_godot(self.space.to_world(point)));
        self.space.to_level(to_core(nearest))
    }
}
