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
use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use hammerite_core::extent::Roofs;
use hammerite_core::mesh::Mesh;
use hammerite_core::route::{AirSettings, Frame, Limit, Links, Router, Rules};
use hammerite_core::threads::Wait;
use parking_lot::Mutex;

use crate::support::space::World;
use changes::ChangeWatch;
pub use colliders::flat_shapes::outlines_of;
pub use doors::doorway_of_scene;
use doors::{DoorFinder, Site};
use flat::FlatFloor;
pub use flat::SolidCells;
pub use leaves::Leaves;
pub use links::{LinkNodes, LinkSettings};
use navigation::Navigation;
pub use pending_routes::PendingRoutes;
pub use portals::{PortalReading, Portals, ReadPortal};
use scout::Scout;
use space::LevelSpace;
use watch::{ColliderWatch, NEAR_LOOKS, NEAR_LOOKS_FOR_PLAYBACK, Target};
pub use workers::workers;

/// How long a tick may spend on copying colliders that no sound needs yet.
const COPY_TIME: Duration = Duration::from_micros(1200);
/// And with finding doors. That is longer, since no worker can begin on the air until they are known.
const DOOR_TIME: Duration = Duration::from_millis(4);
/// Under a budget, sounds wait at most so many ticks for the copy of what has been added.
const MAX_TICKS_ADMITTING: u32 = 60;
/// The navigation server lists a region up to so many ticks after it was made.
const SERVER_LAG: u64 = 2;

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
}

/// How up to date the level has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// As `ThisFrame`, but a collider that has changed may be noticed a few frames later.
    Playback,
    /// Doors as they stood earlier in this frame will do.
    ThisFrame,
    /// Every collider and region, and the doors near each sound as they stand now.
    Now,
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
    /// What hearing may take of a tick.
    pub budget: Option<Duration>,
    /// For how many ticks in a row sounds have found new colliders that are not copied yet.
    ticks_admitting: u32,
    /// The limit that the last routes have passed, if any has.
    passed_limit: Option<Limit>,
    /// Each `PendingRoutes` holds a clone.
    pending: Rc<()>,
    refreshed_in: Option<Moment>,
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
            budget: None,
            ticks_admitting: 0,
            _world: world,
            portals: Portals::default(),
            passed_limit: None,
            pending: Rc::default(),
            refreshed_in: None,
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
        if before == Some(settings) {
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

    /// Once a tick, also when nothing sounds: the level is then copied before the first sound needs it.
    pub fn tick(&mut self, has_sounds: bool) {
        let tick = now().0;
        if has_sounds {
            // Only a survey finds a region made on the server before the server has built it.
            if self.navigation.has_no_mesh() {
                self.survey_until = self.survey_until.max(tick);
            }
            self.refreshed_in = None;
            self.refresh(Need::Now);
        } else {
            self.follow_at_leisure();
        }
    }

    /// In place of `tick`, for sounds that can wait: copies what has been added for a short time, and reads the doors.
    /// Returns whether they should wait for more.
    pub fn admit_in_time(&mut self) -> bool {
        if self.changes.has_any() || self.is_admitting() {
            self.follow_at_leisure();
        }
        self.ticks_admitting = if self.is_admitting() { self.ticks_admitting.saturating_add(1) } else { 0 };
        let should_wait = (1..=MAX_TICKS_ADMITTING).contains(&self.ticks_admitting);
        if should_wait {
            self.portals.look_at_all();
            self.follow_portals();
        }
        should_wait
    }

    fn is_admitting(&self) -> bool {
        self.colliders.has_newcomers() || self.owes_doors()
    }

    pub fn refresh(&mut self, need: Need) {
        let now = now();
        let is_new_frame = self.refreshed_in.replace(now) != Some(now);
        let (is_fresh_enough, looks) = match need {
            Need::Playback => (!is_new_frame, NEAR_LOOKS_FOR_PLAYBACK),
            Need::ThisFrame => (!is_new_frame && !self.colliders.owes_looks(), usize::MAX),
            Need::Now => (false, usize::MAX),
        };
        if is_fresh_enough && !self.has_news() {
            return;
        }
        self.follow_tree(is_new_frame, None);
        let target = &mut Target { router: &mut self.router, space: &self.space };
        if is_new_frame {
            self.colliders.look_round(now.0, target);
            self.scout.look_again(&mut self.colliders, target);
        }
        self.colliders.take_owed_looks(looks, target);
        self.give_floor();
        if is_new_frame {
            self.portals.look_at_all();
            self.router.keep_up_mesh(Wait::No);
        } else {
            self.portals.doubt();
        }
        self.follow_links();
        self.follow_portals();
        self.find_doors(true, None);
    }

    /// For edits that nothing tells of, in the editor, where the servers stand still.
    pub fn look_again(&mut self) {
        self.survey(now().0);
        self.colliders.doubt_all();
        self.doors.judge_edits(&self.colliders.owners(), &mut self.portals, &self.space);
        self.refreshed_in = None;
        if self.flat.is_some() {
            self.follow_tree(false, None);
        }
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

    /// Follows changes for a short time, unless a sound or a question has done so in this frame.
    fn follow_at_leisure(&mut self) {
        let now = now();
        let is_first_call = self.followed_in.replace(now) != Some(now);
        if is_first_call && self.refreshed_in != Some(now) || self.has_news() {
            let started = Instant::now();
            self.follow_tree(is_first_call, Some(started + COPY_TIME));
            if self.colliders.is_caught_up() {
                let target = &mut Target { router: &mut self.router, space: &self.space };
                self.colliders.look_round(now.0, target);
                if self.budget.is_some() {
                    // Making up for them would take the first sound after a silence over its budget. Twice a frame's
                    // share also pays off those of loading.
                    self.colliders.take_owed_looks(2 * NEAR_LOOKS, target);
                }
                self.colliders.pay(Some(started + COPY_TIME), target);
                self.give_floor();
                let door_time = self.budget.map_or(DOOR_TIME, |budget| budget.clamp(COPY_TIME, DOOR_TIME));
                self.find_doors(!self.is_built, Some(started + door_time));
            } else {
                // A little in each frame, rather than all at the end.
                self.router.apply_changes();
            }
            self.router.keep_up_mesh(Wait::No);
        }
    }

    /// Follows the level's own movement, and the nodes that have come and gone.
    fn follow_tree(&mut self, is_new_frame: bool, deadline: Option<Instant>) {
        let now = now();
        self.colliders.begin_look(is_new_frame || self.changes.has_any());
        if !Engine::singleton().is_editor_hint() {
            let mut witnesses = self.colliders.witnesses();
            witnesses
                .extend(self.flat.as_ref().map_or_else(|| self.navigation.survey.witnesses(), FlatFloor::witnesses));
            self.space.follow(&witnesses);
        }
        if std::mem::replace(&mut self.navigation.space, self.space) != self.space {
            self.router.doubt_all_routes();
            self.router.set_unread_regions(&self.navigation.unread_bounds());
            self.portals.read_all_again();
            self.colliders.look_at_poses(&self.space);
        }
        let changes = self.changes.take();
        self.doors.note(&changes.colliders, &changes.joints);
        self.colliders.note_nodes(changes.colliders);
        if let Some((_, nodes)) = self.awaited_csg.take_if(|(came_in, _)| *came_in != now) {
            self.doors.note(&nodes, &[]);
            self.colliders.note_nodes(nodes);
        }
        if !changes.csg.is_empty() {
            self.awaited_csg.get_or_insert((now, Vec::new())).1.extend(changes.csg);
        }
        let target = &mut Target { router: &mut self.router, space: &self.space };
        self.colliders.catch_up(deadline, target);
        if let Some(flat) = &mut self.flat {
            flat.follow(changes.flat, &self.space);
            return self.give_floor();
        }

        self.navigation.survey.forget_meshes_of(&changes.remeshed);
        if changes.navigation {
            self.survey_until = now.0 + SERVER_LAG;
        }
        if changes.navigation
            || is_new_frame && (now.0 <= self.survey_until || self.navigation.is_due_for_survey(now.0))
        {
            self.survey(now.0);
        }
    }

    fn survey(&mut self, tick: u64) {
        if self.flat.is_some() {
            return;
        }
        if self.navigation.take_survey(tick) {
            self.router.doubt_all_routes();
        }
        self.router.set_unread_regions(&self.navigation.unread_bounds());
        let survey = &self.navigation.survey;
        self.router.set_mesh(&survey.regions, Links { all: survey.links.clone(), radius: survey.link_radius });
        self.changes.watch_regions(&survey.nodes);
    }

    /// Whether Godot has told of a change that has not been followed.
    fn has_news(&self) -> bool {
        self.changes.has_any() || self.colliders.has_edits()
    }

    /// In 2D: gives the router the regions and the floor of the tiles, if they have changed.
    fn give_floor(&mut self) {
        let has_new_tiles = std::mem::take(&mut self.colliders.has_new_floor);
        if let Some(flat) = self.flat.as_mut().filter(|flat| flat.has_changed || has_new_tiles) {
            flat.give(self.colliders.floors(), &mut self.router, &self.space);
        }
    }

    fn owes_doors(&self) -> bool {
        self.settings.is_some_and(|settings| settings.find_doors) && !self.doors.is_caught_up()
    }

    /// Among the bodies that have come. With `looks_round`, also among those that have moved or have new walls near them.
    fn find_doors(&mut self, looks_round: bool, deadline: Option<Instant>) {
        let Some(settings) = self.settings.filter(|_| self.colliders.is_caught_up()) else { return };
        if !settings.find_doors {
            return self.doors.forget_freed_nodes();
        }
        if looks_round || self.owes_doors() {
            self.follow_portals();
            let Self { router, space, portals, doors, colliders, .. } = self;
            let site = &mut Site { router, space, portals, colliders, mask: settings.occlusion_mask, tick: now().0 };
            if looks_round {
                doors.look_round(site);
            }
            doors.catch_up(site, deadline);
            self.follow_portals();
        }
    }

    fn follow_portals(&mut self) {
        self.portals.note_altered(self.colliders.altered_doors.drain());
        loop {
            if self.portals.update(&mut self.router, &self.space) {
                let target = &mut Target { router: &mut self.router, space: &self.space };
                self.colliders.set_doors(self.portals.leaves(), target);
            }
            self.router.apply_changes();
            if !self.portals.drop_doubles(&self.router) {
                return;
            }
        }
    }
}

fn now() -> Moment {
    let engine = Engine::singleton();
    (engine.get_physics_frames(), engine.get_process_frames())
}
