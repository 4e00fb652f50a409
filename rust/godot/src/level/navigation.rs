//! Surveys the game's navigation map when it changes, and asks the server for paths.

use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::{NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use hammerite_core::route::NavigationServer;

use super::path_query::PathQuery;
use super::space::LevelSpace;
use super::survey::Survey;
use crate::support::convert::{to_core, to_godot};
use crate::support::space::World;

/// A region that moves changes the map in every tick. The copy follows only this often.
const TICKS_BETWEEN_SURVEYS: u64 = 8;
/// A region made on the server alone that has no polygons by then is taken to be empty.
const PATIENCE_FOR_UNREAD: Duration = Duration::from_secs(1);

pub struct Navigation {
    map: Rid,
    pub layers: u32,
    /// The copy is in this space, and the game's map is in the world's.
    pub space: LevelSpace,
    /// None in an engine that is built without navigation.
    query: Option<PathQuery>,
    /// How many paths the server has been asked for.
    pub queries: u64,
    pub survey: Survey,
    surveyed_at: u64,
    iteration: u32,
    /// In the world's space.
    unread_bounds: Vec<Bounds>,
    awaits_unread_since: Option<Instant>,
    /// The regions that were baking while the map had no mesh. Sounds wait for no later ones, or a world that bakes
    /// its chunks as it goes would be deaf.
    first_bakes: Vec<Gd<NavigationRegion3D>>,
}

impl Navigation {
    /// In 2D there is nothing to survey, since `Flat` reads the nodes.
    pub fn new(world: &World) -> Self {
        Self {
            map: if let World::Solid(world) = world { world.get_navigation_map() } else { Rid::Invalid },
            layers: u32::MAX,
            space: LevelSpace::default(),
            query: PathQuery::new(world),
            queries: 0,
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

    /// Of the regions whose polygons cannot be read, in the level's space.
    pub fn unread_bounds(&self) -> Vec<Bounds> {
        self.unread_bounds.iter().map(|&bounds| self.space.bounds_to_level(bounds)).collect()
    }

    pub fn is_due_for_survey(&self, tick: u64) -> bool {
        self.query.is_some()
            && tick >= self.surveyed_at + TICKS_BETWEEN_SURVEYS
            && self.iteration != NavigationServer3D::singleton().map_get_iteration_id(self.map)
    }

    /// Returns whether the regions that cannot be read may have changed.
    pub fn take_survey(&mut self, tick: u64) -> bool {
        if self.query.is_none() {
            return false;
        }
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
        self.unread_bounds = filled.map(|bounds| Bounds::of([bounds.position, bounds.end()].map(to_core))).collect();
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
    fn path(&mut self, from: Vec3, to: Vec3, max_polygons: Option<u32>) -> Vec<Vec3> {
        let space = self.space;
        let ends = [from, to].map(|end| space.to_world(end) / space.metres_per_unit);
        let Some(path) = self.query.as_mut().and_then(|query| query.path(self.layers, ends, max_polygons)) else {
            return Vec::new();
        };
        self.queries += 1;
        path.into_iter().map(|point| space.to_level(point * space.metres_per_unit)).collect()
    }

    fn size(&mut self) -> usize {
        self.query.as_mut().map_or(0, PathQuery::size_of_maps)
    }

    /// Only a 3D level has regions that cannot be read, which is what this is for.
    fn nearest(&mut self, point: Vec3) -> Vec3 {
        let nearest =
            NavigationServer3D::singleton().map_get_closest_point(self.map, to_godot(self.space.to_world(point)));
        self.space.to_level(to_core(nearest))
    }
}
