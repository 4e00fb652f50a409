//! A world's colliders, navigation mesh and portals, kept up to date for the router.

mod acoustics;
mod changes;
mod colliders;
mod navigation;
mod portals;
mod private_map;
mod scout;
mod space;
mod survey;
mod wall_loss;

use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use godot::classes::{Engine, World3D};
use godot::prelude::*;
use hammerite_core::air::AirSettings;
use hammerite_core::mesh::Mesh;
use hammerite_core::route::{Conditions, Ear, Frame, PathFinder, Request, Route, Router, Rules};

use crate::support::complain;
use changes::ChangeWatch;
use colliders::{ColliderWatch, Target};
use navigation::Navigation;
pub use portals::{PortalReading, Portals};
use scout::Scout;
use space::LevelSpace;

/// How long a tick in which nothing sounds may spend on copying colliders.
const COPY_TIME: Duration = Duration::from_micros(1200);
/// Where the ears are is looked up this often, to build the air round them.
const TICKS_BETWEEN_PLANS: u64 = 30;
/// Routes are found again while the physics server shows colliders on them that the copy lacked, but only so often.
const MAX_ATTEMPTS: usize = 200;
/// A question about so few ears also checks what blocks them, which the game may have switched off in this very frame.
const FEW_EARS: usize = 4;

/// The manager's settings that bear on routes.
#[derive(Clone, Copy, PartialEq)]
pub struct LevelSettings {
    pub rules: Rules,
    pub air: AirSettings,
    pub navigation_layers: u32,
    pub occlusion_mask: u32,
}

/// How up to date the level has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Doors as they stood earlier in this frame will do.
    ThisFrame,
    /// Doors as they stand now, every collider, and some copy of the mesh.
    Now,
    /// Also the newest copy of the mesh, even if the game has to wait for it.
    Everything,
}

/// The physics tick and the drawn frame.
type Moment = (u64, u64);

pub struct Level {
    /// Keeps the space and the navigation map alive.
    _world: Gd<World3D>,
    router: Router,
    space: LevelSpace,
    colliders: ColliderWatch,
    scout: Scout,
    navigation: Navigation,
    changes: ChangeWatch,
    pub portals: Portals,
    /// Counts the changes, except those to the colliders.
    version: u64,
    refreshed_in: Option<Moment>,
    /// When `follow_at_leisure` last ran.
    followed_in: Option<Moment>,
    /// The CSG nodes that have yet to make their colliders, and when they came.
    awaited_csg: Option<(Moment, Vec<InstanceId>)>,
    survey_until: u64,
    settings: Option<LevelSettings>,
    needs_layout: bool,
    /// All that was added to the level has been copied and built.
    is_built: bool,
    has_said_empty: bool,
}

impl Level {
    pub fn new(world: Gd<World3D>, tree: Gd<SceneTree>, settings: LevelSettings) -> Self {
        let mut level = Self {
            router: Router::default(),
            space: LevelSpace::default(),
            colliders: ColliderWatch::new(&world),
            scout: Scout::default(),
            navigation: Navigation::new(world.get_navigation_map()),
            changes: ChangeWatch::new(tree),
            _world: world,
            portals: Portals::default(),
            version: 0,
            refreshed_in: None,
            followed_in: None,
            awaited_csg: None,
            survey_until: 0,
            settings: None,
            needs_layout: false,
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
        self.version += 1;
        self.is_built &= before.is_some_and(|before| before.air == settings.air);
        self.router.rules = settings.rules;
        self.router.edit_air().configure(settings.air);
        self.colliders.set_mask(settings.occlusion_mask);
        self.navigation.layers = settings.navigation_layers;
        (self.survey_until, self.refreshed_in) = (now().0, None);
    }

    /// Changes whenever a route may have, as of the last `refresh`.
    pub fn version(&self) -> u64 {
        self.version + self.colliders.version
    }

    /// Changes whenever a route that stays within `radius` of `center` may have.
    pub fn version_near(&mut self, _center: Vec3, _radius: f32) -> u64 {
        self.version()
    }

    /// In the editor, where the level's space is the world's.
    pub fn mesh(&self) -> &Mesh {
        &self.router.layout().mesh
    }

    pub fn router(&self) -> &Router {
        &self.router
    }

    pub fn server_queries(&self) -> u64 {
        self.navigation.queries()
    }

    pub fn mesh_bytes(&self) -> usize {
        self.router.mesh_search().bytes() + self.navigation.survey.bytes()
    }

    /// Whether CSG has entered the tree so lately that it has not made its colliders yet.
    pub fn awaits_colliders(&self) -> bool {
        self.awaited_csg.is_some()
    }

    /// False while floor is on its way that a sound should wait for.
    pub fn has_its_floor(&mut self) -> bool {
        !self.navigation.is_loading()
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

    /// Has worker threads build the air, near `ears` first. Returns whether the level is whole, so that no sound will
    /// have to wait or build. It becomes false again only when something is added.
    pub fn build_ahead<Ears: IntoIterator<Item = Vec3>>(&mut self, ears: impl FnOnce() -> Ears) -> bool {
        self.follow_at_leisure();
        let is_copied = self.colliders.is_caught_up() && !self.awaits_colliders();
        self.is_built &= is_copied && !self.router.air().has_additions() && self.has_its_floor();
        let is_due = !self.is_built || !self.router.air().is_built() || now().0.is_multiple_of(TICKS_BETWEEN_PLANS);
        if is_copied && is_due {
            if !self.is_built {
                self.follow_portals();
            }
            let ears = ears().into_iter().map(|ear| self.space.to_level(ear));
            self.router.build_ahead(&ears.chain(self.colliders.recent_ends()).collect::<Vec<_>>());
            self.is_built |= self.router.air().is_built() && self.has_its_floor();
        }
        self.is_built
    }

    pub fn refresh(&mut self, need: Need) {
        let now = now();
        let is_new_frame = self.refreshed_in.replace(now) != Some(now);
        if need == Need::ThisFrame && !is_new_frame {
            return;
        }
        self.follow_tree(is_new_frame, None);
        if is_new_frame {
            let target = &mut Target { router: &mut self.router, space: &self.space };
            self.colliders.look_round(target, now.0, true);
            self.scout.look_again(&mut self.colliders, target);
        }
        self.needs_layout |= self.navigation.update_mesh(now.0, need == Need::Everything);
        self.follow_portals();
    }

    /// For a question that cannot wait: with no copy of the mesh at all, its answer would be plain wrong.
    pub fn refresh_for_answer(&mut self) {
        self.refresh(if self.navigation.mesh.is_empty() { Need::Everything } else { Need::Now });
    }

    /// The route to each ear of each request, in order. None where there is none within the ear's limit.
    pub fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>> {
        self.routes_under(requests, &mut Conditions::default())
    }

    /// `routes`, for a part of a turn.
    pub fn routes_under(&mut self, requests: &[Request], _conditions: &mut Conditions) -> Vec<Option<Route>> {
        let ends = || requests.iter().flat_map(|request| request.ears.iter().map(|ear| [request.sound, ear.position]));
        if ends().next().is_none() {
            return Vec::new();
        }
        let in_level = |Request { sound, ears }: &Request| Request {
            sound: self.space.to_level(*sound),
            ears: ears.iter().map(|&ear| Ear { position: self.space.to_level(ear.position), ..ear }).collect(),
        };
        let in_level: Vec<Request> = requests.iter().filter(|request| !request.ears.is_empty()).map(in_level).collect();
        self.check_colliders_near(&in_level);
        let mut routes = self.scouted_routes(&in_level);
        for (route, ends) in routes.iter_mut().zip(ends()) {
            if let Some(route) = route {
                self.space.route_to_world(route, ends);
            }
        }
        if !self.has_said_empty && self.is_empty() && self.has_its_floor() && !self.awaits_colliders() {
            self.has_said_empty = true;
            complain::warning(
                "this map has no navigation mesh and no colliders, so nothing stops a sound. Give its walls and floors colliders.",
            );
        }
        routes
    }

    /// Whatever the manager's path finder: the server would take a search for each of a great many ears.
    pub fn routes_in_one_search(&mut self, request: Request) -> Vec<Option<Route>> {
        let chosen = std::mem::replace(&mut self.router.rules.path_finder, PathFinder::Wavefront);
        let routes = self.routes(&[request]);
        self.router.rules.path_finder = chosen;
        routes
    }

    /// What a straight line meets first, in words. None if it meets no collider.
    pub fn name_obstacle(&mut self, from: Vec3, to: Vec3) -> Option<String> {
        let owner = *self.router.obstacles_between(self.space.to_level(from), self.space.to_level(to)).first()?;
        let node = wall_loss::owner_of(owner).and_then(|object| object.try_cast::<Node>().ok());
        let path = node.filter(|node| node.is_inside_tree()).map(|node| node.get_path().to_string());
        Some(path.unwrap_or_else(|| "a body that was made on the physics server".into()))
    }

    pub fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3 {
        self.space.to_world(self.router.walkable_near(&mut self.navigation, self.space.to_level(sound), offset))
    }

    /// For edits that nothing tells of, in the editor, where the servers stand still.
    pub fn look_again(&mut self) {
        self.survey(now().0);
        self.colliders.doubt_all();
        self.refreshed_in = None;
    }

    pub fn has_no_mesh(&self) -> bool {
        self.navigation.has_no_mesh()
    }

    /// Whether it has neither a mesh nor a collider.
    pub fn is_empty(&self) -> bool {
        self.has_no_mesh() && self.router.air().obstacles().colliders.is_empty()
    }

    /// Whether the portal is on the mesh or beside a collider. None if there is no telling.
    pub fn is_in_level(&self, frame: &Frame) -> Option<bool> {
        let obstacles = self.router.air().obstacles();
        let number =
            obstacles.frames().iter().position(|other| self.space.follow_frame(frame, Some(other)) == *other)?;
        let is_beside_collider = obstacles.colliders.are_near(frame.center, frame.half_size.max_element() + 1.0);
        let is_known = !self.is_empty() && self.navigation.survey.unread.is_empty();
        is_known.then(|| is_beside_collider || self.router.layout().touches_mesh(number as u32))
    }

    /// Follows changes for a short time, unless a sound or a question has done so in this frame.
    fn follow_at_leisure(&mut self) {
        let now = now();
        let is_first_call = self.followed_in.replace(now) != Some(now);
        if is_first_call && self.refreshed_in != Some(now) || self.changes.has_any() {
            self.follow_tree(is_first_call, Some(Instant::now() + COPY_TIME));
            if self.colliders.is_caught_up() {
                self.colliders.look_round(&mut Target { router: &mut self.router, space: &self.space }, now.0, false);
            } else {
                // A little in each frame, rather than all at the end.
                self.router.edit_air().apply_changes();
            }
            self.needs_layout |= self.navigation.update_mesh(now.0, false);
        }
    }

    fn check_colliders_near(&mut self, requests: &[Request]) {
        let has_few_ears = requests.iter().map(|request| request.ears.len()).sum::<usize>() <= FEW_EARS;
        let target = &mut Target { router: &mut self.router, space: &self.space };
        for request in requests {
            self.colliders.note_end(request.sound, target);
            for ear in &request.ears {
                self.colliders.note_end(ear.position, target);
                let in_the_way = if has_few_ears {
                    target.router.obstacles_between(request.sound, ear.position)
                } else {
                    Vec::new()
                };
                in_the_way.into_iter().for_each(|owner| self.colliders.check_owner(owner, target));
            }
            self.scout.look_under(request, &mut self.colliders, target);
        }
    }

    fn scouted_routes(&mut self, requests: &[Request]) -> Vec<Option<Route>> {
        let mut routes = Vec::new();
        for _ in 0..MAX_ATTEMPTS {
            routes = self.router.routes(requests, &mut self.navigation, &wall_loss::wall_loss_of);
            // A mesh with no collider under it decides alone.
            if self.router.air().obstacles().colliders.is_empty() && !self.has_no_mesh() {
                break;
            }
            let (version, target) =
                (self.colliders.version, &mut Target { router: &mut self.router, space: &self.space });
            self.scout.look_along(&routes, &mut self.colliders, target);
            if self.colliders.version == version {
                break;
            }
        }
        routes
    }

    /// Follows the level's own movement, and the nodes that have come and gone.
    fn follow_tree(&mut self, is_new_frame: bool, deadline: Option<Instant>) {
        let now = now();
        if !Engine::singleton().is_editor_hint() {
            self.space.follow(self.colliders.witnesses().chain(self.navigation.survey.witnesses()));
            self.version += u64::from(std::mem::replace(&mut self.navigation.space, self.space) != self.space);
        }
        let changes = self.changes.take();
        self.colliders.note_nodes(changes.colliders);
        if let Some((_, nodes)) = self.awaited_csg.take_if(|(came_in, _)| *came_in != now) {
            self.colliders.note_nodes(nodes);
            // What a portal joins is found by sight.
            self.needs_layout |= !self.router.doors.is_empty();
        }
        if !changes.csg.is_empty() {
            self.awaited_csg.get_or_insert((now, Vec::new())).1.extend(changes.csg);
        }
        self.colliders.catch_up(&mut Target { router: &mut self.router, space: &self.space }, deadline);

        self.navigation.survey.forget_meshes_of(&changes.remeshed);
        if changes.navigation {
            self.survey_until = now.0 + 1;
        }
        if changes.navigation
            || is_new_frame && (now.0 <= self.survey_until || self.navigation.is_due_for_survey(now.0))
        {
            self.survey(now.0);
        }
    }

    fn survey(&mut self, tick: u64) {
        self.needs_layout |= self.navigation.take_survey(tick);
        self.changes.watch_regions(&self.navigation.survey.nodes);
    }

    fn follow_portals(&mut self) {
        if !self.portals.update() && !self.needs_layout {
            return;
        }
        let (frames, doors) = self.portals.states();
        let known = self.router.air().obstacles().frames();
        let frames: Vec<Frame> =
            frames.iter().enumerate().map(|(at, frame)| self.space.follow_frame(frame, known.get(at))).collect();
        self.needs_layout |= frames != known;
        let door_owners = doors.iter().flat_map(|door| door.colliders.iter().copied()).collect();
        self.colliders.set_doors(door_owners, &mut Target { router: &mut self.router, space: &self.space });
        if std::mem::take(&mut self.needs_layout) {
            let survey = &self.navigation.survey;
            self.router.edit_air().set_frames(frames);
            self.router.set_mesh(self.navigation.mesh.clone(), &survey.links, survey.link_radius);
            self.version += 1;
        }
        self.version += u64::from(doors != self.router.doors);
        self.router.doors = doors;
    }
}

fn now() -> Moment {
    let engine = Engine::singleton();
    (engine.get_physics_frames(), engine.get_process_frames())
}
