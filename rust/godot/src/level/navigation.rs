//! Keeps the copy of the navigation mesh in step with the game's map, and asks the server for paths.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::{NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use hammerite_core::mesh::Mesh;
use hammerite_core::route::{NavigationServer, Tiles};

use super::private_map::PrivateMap;
use super::space::LevelSpace;
use super::survey::Survey;
use crate::support::convert::{to_core, to_godot};

/// Up to this many polygons are joined at once, in about a millisecond; more are joined on a thread.
const MAX_POLYGONS_AT_ONCE: usize = 1000;
/// A region that moves changes the map in every tick. The copy follows only this often.
const TICKS_BETWEEN_SURVEYS: u64 = 8;
/// After this many ticks the game waits for the thread, rather than sounds waiting longer.
const MAX_TICKS_FOR_A_BUILD: u64 = 30;
/// A region made on the server alone that has no polygons by then is taken to be empty.
const PATIENCE_FOR_UNREAD: Duration = Duration::from_secs(1);

struct Build {
    thread: JoinHandle<Mesh>,
    started: u64,
}

pub struct Navigation {
    map: Rid,
    pub layers: u32,
    /// The copy and the private map are in this space, and the game's map is in the world's.
    pub space: LevelSpace,
    private_map: PrivateMap,
    pub survey: Survey,
    surveyed_at: u64,
    iteration: u32,
    pub mesh: Arc<Mesh>,
    build: Option<Build>,
    /// The survey has changed since the last build began.
    needs_build: bool,
    /// `mesh` lacks floor that the survey has, so sounds wait.
    lacks_floor: bool,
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
            mesh: Arc::default(),
            build: None,
            needs_build: false,
            lacks_floor: false,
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

    /// Returns whether anything but the mesh has changed.
    pub fn take_survey(&mut self, tick: u64) -> bool {
        self.private_map.flush();
        let survey = Survey::take(self.map, self.layers, &self.space, &self.survey);
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        let has_changed = (&survey.links, survey.link_radius, &survey.unread)
            != (&self.survey.links, self.survey.link_radius, &self.survey.unread)
            || !survey.unread.is_empty() && iteration != self.iteration;
        self.needs_build |= !survey.has_the_same_regions(&self.survey);
        self.lacks_floor |= survey.adds_to(&self.survey);
        if survey.unread.len() > self.survey.unread.len() {
            self.awaits_unread_since = Some(Instant::now());
        }
        (self.survey, self.surveyed_at, self.iteration) = (survey, tick, iteration);
        self.find_unread_bounds();
        has_changed
    }

    /// Starts or finishes joining the regions. Returns whether `mesh` is new.
    pub fn update_mesh(&mut self, tick: u64, must_finish: bool) -> bool {
        let mut mesh = None;
        let is_over = |build: &mut Build| {
            must_finish || build.thread.is_finished() || tick > build.started + MAX_TICKS_FOR_A_BUILD
        };
        if let Some(build) = self.build.take_if(is_over) {
            mesh = build.thread.join().ok();
        }
        if self.needs_build && self.build.is_none() {
            self.needs_build = false;
            let regions = self.survey.regions.clone();
            let polygons: usize = regions.iter().map(|region| region.polygons.sizes.len()).sum();
            let join = move || Mesh::new(&regions);
            let thread = std::thread::Builder::new().name("Hammerite Audio mesh".into());
            let is_large = polygons > MAX_POLYGONS_AT_ONCE && !must_finish;
            let started = if is_large { thread.spawn(join.clone()).ok() } else { None };
            match started {
                Some(thread) => self.build = Some(Build { thread, started: tick }),
                None => mesh = Some(join()),
            }
        }
        // Also if another build has begun: on a level that streams without pause, sounds would wait for ever.
        self.lacks_floor &= mesh.is_none() && self.build.is_some() || self.mesh.is_empty() && self.build.is_some();
        let Some(mesh) = mesh else { return false };
        self.mesh = Arc::new(mesh);
        true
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
        self.lacks_floor || !self.first_bakes.is_empty() || self.awaits_unread_since.is_some()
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

impl Drop for Navigation {
    /// The thread runs this library's code, so it has to end before the library can be unloaded.
    fn drop(&mut self) {
        if let Some(build) = self.build.take() {
            let _ = build.thread.join();
        }
    }
}

impl NavigationServer for Navigation {
    fn private_path(&mut self, tiles: &Tiles, chosen: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.private_map.path(tiles, chosen, from, to)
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
