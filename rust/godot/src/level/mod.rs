//! A world's mesh, colliders and portals, kept up to date for the router.

mod changes;
mod navigation;
mod portals;
mod private_map;
mod rays;
mod survey;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use godot::classes::{Engine, World3D};
use godot::prelude::*;
use hammerite_core::route::{self, Colliders, Frame, Layout, PathFinder, Request, Route, Router, Rules};

use crate::support::complain;
use changes::ChangeWatch;
use navigation::Navigation;
pub use portals::{PortalReading, Portals};
use rays::Rays;

/// CSG and GridMaps make their colliders and regions after they have entered the tree, within this many ticks.
const TICKS_TO_SETTLE: u64 = 2;

/// The manager's settings that bear on routes.
#[derive(Clone, Copy, PartialEq)]
pub struct LevelSettings {
    pub rules: Rules,
    pub navigation_layers: u32,
    pub occlusion_mask: u32,
}

/// How up to date the level has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Doors as they stood earlier in this frame will do.
    ThisFrame,
    /// Doors as they stand now, and some copy of the mesh.
    Now,
    /// Also the newest copy of the mesh, even if the game has to wait for it.
    Everything,
}

pub struct Level {
    /// Keeps the space and the navigation map alive.
    _world: Gd<World3D>,
    router: Router,
    rays: Rays,
    navigation: Navigation,
    changes: ChangeWatch,
    pub portals: Portals,
    version: u64,
    /// The physics tick and the drawn frame.
    refreshed_in: Option<(u64, u64)>,
    built_late_in: Option<(u64, u64)>,
    survey_until: u64,
    forget_colliders_until: u64,
    settings: Option<LevelSettings>,
    needs_layout: bool,
    is_layout_blind: bool,
    has_said_no_mesh: bool,
}

impl Level {
    pub fn new(world: Gd<World3D>, tree: Gd<SceneTree>, settings: LevelSettings) -> Self {
        let mut level = Self {
            router: Router::default(),
            rays: Rays::new(world.get_space()),
            navigation: Navigation::new(world.get_navigation_map()),
            changes: ChangeWatch::new(tree),
            _world: world,
            portals: Portals::default(),
            version: 0,
            refreshed_in: None,
            built_late_in: None,
            survey_until: 0,
            forget_colliders_until: 0,
            settings: None,
            needs_layout: false,
            is_layout_blind: false,
            has_said_no_mesh: Engine::singleton().is_editor_hint(),
        };
        level.configure(settings);
        level
    }

    pub fn configure(&mut self, settings: LevelSettings) {
        if self.settings.replace(settings) == Some(settings) {
            return;
        }
        self.version += 1;
        self.router.rules = settings.rules;
        self.rays.set_mask(settings.occlusion_mask);
        self.navigation.layers = settings.navigation_layers;
        let tick = Engine::singleton().get_physics_frames();
        (self.survey_until, self.forget_colliders_until, self.refreshed_in) = (tick, tick, None);
    }

    /// Changes whenever a route may have, as of the last `refresh`.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn layout(&self) -> &Arc<Layout> {
        self.router.layout()
    }

    /// Whether CSG or a GridMap may have entered the tree so lately that it has not made its colliders yet.
    pub fn awaits_colliders(&self) -> bool {
        self.built_late_in.is_some() && self.built_late_in == self.refreshed_in
    }

    pub fn is_ready(&mut self) -> bool {
        !self.navigation.is_loading()
    }

    /// Once a tick, also when nothing sounds: a large mesh is then copied before the first sound needs it.
    pub fn tick(&mut self, has_sounds: bool) {
        self.router.tick();
        let tick = Engine::singleton().get_physics_frames();
        // Only a survey finds a region made on the server before the server has built it.
        if has_sounds && self.navigation.has_no_mesh() {
            self.survey_until = self.survey_until.max(tick);
        }
        if has_sounds {
            self.refreshed_in = None;
            self.refresh(Need::Now);
        } else {
            self.follow_tree(tick, true);
            self.needs_layout |= self.navigation.update_mesh(tick, false);
        }
    }

    pub fn refresh(&mut self, need: Need) {
        let engine = Engine::singleton();
        let tick = engine.get_physics_frames();
        let frame = (tick, engine.get_process_frames());
        let is_new_frame = self.refreshed_in.replace(frame) != Some(frame);
        if need == Need::ThisFrame && !is_new_frame {
            return;
        }
        self.follow_tree(tick, is_new_frame);
        if is_new_frame && self.changes.has_a_collider_moved() {
            self.version += 1;
        }
        self.needs_layout |= self.navigation.update_mesh(tick, need == Need::Everything);
        self.follow_portals();
    }

    /// For a question that cannot wait: with no copy of the mesh at all, its answer would be plain wrong.
    pub fn refresh_for_answer(&mut self) {
        self.refresh(if self.navigation.mesh.is_empty() { Need::Everything } else { Need::Now });
    }

    pub fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>> {
        let is_asked = requests.iter().any(|request| !request.ears.is_empty());
        if is_asked && !self.has_said_no_mesh && self.navigation.has_no_mesh() && self.is_ready() {
            self.has_said_no_mesh = true;
            complain::warning(
                "this map has no navigation mesh, so sound does not go round corners. Bake a NavigationRegion3D.",
            );
        }
        self.router.routes(&mut route::Level { colliders: &mut self.rays, server: &mut self.navigation }, requests)
    }

    /// Whatever the manager's path finder: the server would take a search for each of a great many ears.
    pub fn routes_in_one_search(&mut self, request: Request) -> Vec<Option<Route>> {
        let chosen = std::mem::replace(&mut self.router.rules.path_finder, PathFinder::Wavefront);
        let routes = self.routes(&[request]);
        self.router.rules.path_finder = chosen;
        routes
    }

    /// For edits that nothing tells of, in the editor, where the servers stand still.
    pub fn look_again(&mut self) {
        let tick = Engine::singleton().get_physics_frames();
        self.needs_layout |= self.navigation.take_survey(tick);
        self.changes.watch_regions(&self.navigation.survey.nodes);
        self.router.forget_colliders();
        self.version += 1;
    }

    pub fn has_no_mesh(&self) -> bool {
        self.navigation.has_no_mesh()
    }

    /// Whether the portal is on the copy of the mesh. None if there is no telling.
    pub fn is_on_mesh(&self, frame: &Frame) -> Option<bool> {
        let layout = self.layout();
        let number = layout.frames.iter().position(|other| other == frame)?;
        let is_known = !layout.mesh.is_empty() && self.navigation.survey.unread.is_empty();
        is_known.then(|| layout.touches_mesh(number as u32))
    }

    pub fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3 {
        self.router.walkable_near(
            &mut route::Level { colliders: &mut self.rays, server: &mut self.navigation },
            sound,
            offset,
        )
    }

    pub fn mesh_bytes(&self) -> usize {
        self.router.bytes() + self.navigation.survey.bytes()
    }

    pub fn polygons_searched(&self) -> u64 {
        self.router.polygons_searched()
    }

    fn follow_tree(&mut self, tick: u64, is_new_frame: bool) {
        let changes = self.changes.take();
        if changes.navigation {
            self.survey_until = tick + 1;
        }
        if changes.built_late {
            self.built_late_in = Some((tick, Engine::singleton().get_process_frames()));
        }
        if changes.colliders {
            self.forget_colliders_until = tick + TICKS_TO_SETTLE;
        }
        if changes.navigation || is_new_frame && (tick <= self.survey_until || self.navigation.is_due_for_survey(tick))
        {
            self.needs_layout |= self.navigation.take_survey(tick);
            self.changes.watch_regions(&self.navigation.survey.nodes);
        }
        if changes.colliders || is_new_frame && tick <= self.forget_colliders_until {
            self.router.forget_colliders();
            self.version += 1;
        }
    }

    fn follow_portals(&mut self) {
        // What a portal joins is found with rays, so a layout that was made without them is made again.
        let can_see = self.rays.are_available() && !self.awaits_colliders();
        self.needs_layout |= can_see && std::mem::take(&mut self.is_layout_blind);
        if !self.portals.update() && !self.needs_layout {
            return;
        }
        let (frames, doors) = self.portals.states();
        if std::mem::take(&mut self.needs_layout) || frames != self.router.layout().frames {
            self.is_layout_blind = !can_see && !frames.is_empty();
            let survey = &self.navigation.survey;
            self.router.set_layout(Arc::new(Layout::new(
                self.navigation.mesh.clone(),
                frames,
                &survey.links,
                survey.link_radius,
                &mut self.rays,
            )));
            self.version += 1;
        }
        self.version += u64::from(doors != self.router.doors);
        self.router.doors = doors;
    }
}
