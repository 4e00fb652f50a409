//! A world's colliders, navigation mesh and portals, kept up to date for the router.

mod acoustics;
mod building;
mod changes;
mod colliders;
mod deadline;
mod doors;
mod earshot;
mod flat;
mod found_door;
mod leaves;
mod links;
mod navigation;
mod path_query;
mod pending_routes;
mod portals;
mod refresh;
mod review;
pub mod roster;
mod routing;
mod scout;
mod sky;
mod space;
mod survey;
mod wall_loss;
mod watch;
mod workers;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use hammerite_core::extent::Roofs;
use hammerite_core::mesh::Mesh;
use hammerite_core::route::{AirSettings, Frame, Limit, Router, Rules};
use parking_lot::Mutex;

use crate::support::space::World;
use changes::ChangeWatch;
pub use colliders::flat_shapes::outlines_of;
use doors::DoorFinder;
pub use doors::doorway_of_scene;
use flat::FlatFloor;
pub use flat::SolidCells;
pub use leaves::Leaves;
pub use links::{LinkNodes, LinkSettings};
use navigation::Navigation;
pub use pending_routes::PendingRoutes;
pub use portals::{PortalReading, Portals, ReadPortal};
pub use refresh::Need;
use scout::Scout;
use space::LevelSpace;
use watch::{ColliderWatch, Target};
pub use workers::workers;

/// The manager's settings that bear on routes.
#[derive(Clone, Copy, PartialEq)]
pub struct LevelSettings {
    pub rules: Rules,
    pub air: AirSettings,
    pub find_doors: bool,
    pub navigation_layers: u32,
    pub occlusion_mask: u32,
    /// Along each axis: 1 in 3D, and in 2D the size of a pixel.
    pub metres_per_unit: Vec3,
    pub is_side_view: bool,
    /// How long a tick of hearing may hold the main thread. None for as long as its sounds take.
    pub budget: Option<Duration>,
}

/// The physics tick and the drawn frame.
type Moment = (u64, u64);

pub struct Level {
    /// Keeps the space and the navigation map alive.
    _world: World,
    router: Router,
    space: LevelSpace,
    colliders: ColliderWatch,
    scout: Scout,
    roofs: Roofs,
    navigation: Navigation,
    /// Only in 2D.
    flat: Option<FlatFloor>,
    changes: ChangeWatch,
    pub portals: Portals,
    doors: DoorFinder,
    pub links: LinkNodes,
    /// A deadline has left the copy of the colliders, or its doors, unfinished.
    is_behind: bool,
    /// The tick from which on sounds have waited for that.
    awaited_since: Option<u64>,
    /// The limit that the last routes have passed, if any has.
    passed_limit: Option<Limit>,
    /// Each `PendingRoutes` holds a clone.
    pending: Rc<()>,
    refreshed_in: Option<Moment>,
    /// When a refresh last looked at what is far from any route.
    looked_far_in: Option<Moment>,
    /// When `follow_at_leisure` last ran.
    followed_in: Option<Moment>,
    /// The CSG nodes that have yet to make their colliders, and when they came.
    awaited_csg: Option<(Moment, Vec<InstanceId>)>,
    survey_until: u64,
    settings: Option<LevelSettings>,
    /// All that was added to the level has been copied and built.
    is_built: bool,
    has_said_empty: bool,
}

impl Level {
    pub fn new(world: World, settings: LevelSettings) -> Self {
        let flat = if let World::Flat(world) = &world { Some(FlatFloor::new(world.clone())) } else { None };
        let mut level = Self {
            router: if flat.is_some() { Router::flat(workers()) } else { Router::solid(workers()) },
            space: LevelSpace::default(),
            colliders: ColliderWatch::new(&world),
            scout: Scout::default(),
            roofs: Roofs::default(),
            navigation: Navigation::new(&world),
            flat,
            changes: ChangeWatch::new(),
            doors: DoorFinder::new(world.id()),
            links: LinkNodes::default(),
            is_behind: false,
            awaited_since: None,
            _world: world,
            portals: Portals::default(),
            passed_limit: None,
            pending: Rc::default(),
            refreshed_in: None,
            looked_far_in: None,
            followed_in: None,
            awaited_csg: None,
            survey_until: 0,
            settings: None,
            is_built: false,
            has_said_empty: Engine::singleton().is_editor_hint(),
        };
        level.configure(settings);
        level
    }

    pub fn configure(&mut self, settings: LevelSettings) {
        let before = self.settings.replace(settings);
        // A budget changes no route.
        if before.is_some_and(|before| LevelSettings { budget: settings.budget, ..before } == settings) {
            return;
        }
        self.router.doubt_all_routes();
        self.router.set_rules(settings.rules);
        self.router.configure_air(settings.air);
        if std::mem::replace(&mut self.space.metres_per_unit, settings.metres_per_unit) != settings.metres_per_unit {
            self.colliders.doubt_all();
        }
        if let Some(flat) = &mut self.flat {
            flat.layers = settings.navigation_layers;
        }
        let for_doors = |it: LevelSettings| (it.find_doors, it.occlusion_mask, it.metres_per_unit);
        if before.map(for_doors) != Some(for_doors(settings)) {
            self.doors.start_over(&mut self.portals);
        }
        self.colliders.set_layers(settings.occlusion_mask, settings.navigation_layers);
        self.navigation.layers = settings.navigation_layers;
        // This tick may have had its look already.
        (self.survey_until, self.refreshed_in) = (now().0 + 1, None);
    }

    /// Changes whenever a route may have, as of the last `refresh`.
    pub fn version(&self) -> u64 {
        self.router.versions().latest()
    }

    /// In the editor, where the level's space is the world's.
    pub fn mesh(&self) -> &Mesh {
        self.router.mesh()
    }

    /// What a sound can be shown on: in 2D all of the air, and else the mesh.
    pub fn floor(&mut self) -> Arc<Mesh> {
        self.router.floor()
    }

    /// Has a 2D level follow its manager's grid from now on.
    pub fn watch_solid_cells(&mut self, grid: Arc<Mutex<SolidCells>>, manager: InstanceId) {
        self.colliders.watch_solid_cells(grid, manager, &mut Target { router: &mut self.router, space: &self.space });
    }

    pub fn router(&self) -> &Router {
        &self.router
    }

    pub fn server_queries(&self) -> u64 {
        self.navigation.queries
    }

    pub fn mesh_bytes(&self) -> usize {
        self.router.mesh_bytes() + self.navigation.survey.bytes()
    }

    /// Waits until `mesh` is up to date. Routes do not need that.
    pub fn finish_mesh(&mut self) {
        self.router.join_mesh_now();
    }

    /// Whether CSG has entered the tree so lately that it has not made its colliders yet.
    pub fn awaits_colliders(&self) -> bool {
        self.awaited_csg.is_some()
    }

    /// False while floor is on its way that a sound should wait for.
    pub fn has_its_floor(&mut self) -> bool {
        let awaits_first_tiles = self.is_empty() && self.flat.as_ref().is_some_and(FlatFloor::is_baking);
        let is_loading = self.navigation.is_loading();
        self.router.set_unread_regions(&self.navigation.unread_bounds());
        !is_loading && !awaits_first_tiles
    }

    pub fn budget(&self) -> Option<Duration> {
        self.settings?.budget
    }

    pub fn has_no_mesh(&self) -> bool {
        self.navigation.has_no_mesh() && !self.router.has_regions()
    }

    /// Whether it has neither a mesh nor a collider.
    pub fn is_empty(&self) -> bool {
        self.has_no_mesh() && self.router.obstacles().colliders.is_empty() && !self.colliders.owes_any()
    }

    /// Whether the portal is on the mesh or beside a collider. None if there is no telling.
    pub fn is_in_level(&mut self, frame: &Frame) -> Option<bool> {
        let obstacles = self.router.obstacles();
        let (number, placed) =
            obstacles.frames().find(|(_, other)| self.space.follow_frame(frame, Some(other)) == **other)?;
        let is_beside_collider = obstacles.colliders.are_near(placed.center, placed.half_size.x + 1.0);
        let is_known = !self.is_empty() && self.navigation.survey.unread.is_empty();
        is_known.then(|| is_beside_collider || self.router.touches_mesh(number))
    }
}

fn now() -> Moment {
    let engine = Engine::singleton();
    (engine.get_physics_frames(), engine.get_process_frames())
}
