//! What a manager of either kind holds, and how it keeps its map informed.
//!
//! Out of the tree a manager may be on any thread, so it only keeps its settings. The map gets them when it enters.

use std::ops::RangeInclusive;

use godot::classes::Engine;
use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;

use super::hearing::{HammeriteAudioHearing, HammeriteAudioHearing2D};
use super::manager_settings::{ManagerSettings, PATH_FINDER_WAVEFRONT};
use super::mixer::{HammeriteAudioMixer, HammeriteAudioMixer2D};
use super::solid_grid::{self, SolidGrid};
use super::stateful::Stateful;
use crate::debug::monitors;
use crate::debug::view::HammeriteAudioDebugView;
use crate::level::Level;
use crate::resources::sound_type::{HammeriteAudioSoundType, SoundTypes};
use crate::resources::sound_type_overrides::SoundTypeOverrides;
use crate::support::arguments::{self, is_amount, is_up_to};
use crate::support::space::Dimension;
use crate::support::{complain, deferred, space};
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;
use crate::world::{registry, saves, tick};

/// The values that `smallest_opening` can have.
const OPENINGS: RangeInclusive<f64> = 0.01..=1000.0;
const VERTICAL_SCALES: RangeInclusive<f32> = 0.1..=10.0;

pub struct ManagerState {
    pub settings: ManagerSettings,
    pub seed: i64,
    /// Whether the map has yet to be given `seed`. That starts its errors afresh, so it is given only when it was set.
    has_new_seed: bool,
    /// Empty in 3D.
    pub grid: SolidGrid,
    pub map: MapHandle,
    /// Of the classes of this dimension.
    pub hearing: Gd<RefCounted>,
    pub mixer: Gd<RefCounted>,
    node: Gd<Node>,
    debug_view: Option<Gd<HammeriteAudioDebugView>>,
}

impl ManagerState {
    pub fn new(node: Gd<Node>) -> Self {
        let dimension = Dimension::of(&node);
        let map = MapHandle::new(dimension);
        let (hearing, mixer) = match dimension {
            Dimension::Solid => (
                HammeriteAudioHearing::wrap(map.clone()).upcast(),
                Gd::from_object(HammeriteAudioMixer { map: map.clone() }).upcast(),
            ),
            Dimension::Flat => (
                HammeriteAudioHearing2D::wrap(map.clone()).upcast(),
                Gd::from_object(HammeriteAudioMixer2D { map: map.clone() }).upcast(),
            ),
        };
        Self {
            settings: ManagerSettings::new(dimension),
            seed: 0,
            has_new_seed: false,
            grid: SolidGrid::new(node.instance_id()),
            map,
            hearing,
            mixer,
            node,
            debug_view: None,
        }
    }

    /// `overrides` is the manager's `sound_types`, which is a field of the class.
    pub fn on_notification(&mut self, what: i32, overrides: &SoundTypeOverrides) {
        if self.map.dimension().is_exit(what) {
            registry::remove_manager(self.node.instance_id());
            self.map.change(Map::leave_world);
        }
        if self.map.dimension().is_entry(what) {
            self.enter_world(overrides);
        }
        match what.into() {
            // A receiver that waits in a pool keeps the map alive, but should not keep the level's sounds.
            NodeNotification::PREDELETE => self.map.change(|map| map.hearing.listeners.forget_everything()),
            // Deferred, the turn comes after every node's tick, and a handler is free to free this manager.
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                let seconds = self.node.get_physics_process_delta_time();
                let (map, manager, hearing) = (self.map.clone(), self.node.instance_id(), self.hearing.instance_id());
                deferred::call(move || end_tick(&map, manager, hearing, seconds));
            }
            _ => {}
        }
    }

    pub fn is_level_ready(&self) -> bool {
        self.map.with(Map::build_level).unwrap_or(false)
    }

    pub fn add_sound_type(&self, overrides: &SoundTypeOverrides, sound_type: Option<Gd<HammeriteAudioSoundType>>) {
        let Some(added) = sound_type else {
            return complain::error_of(&self.node, "add_sound_type() got null. Pass a HammeriteAudioSoundType.");
        };
        if self.may_change_types() {
            overrides.add(added);
        }
    }

    pub fn set_sound_types(&self, overrides: &SoundTypeOverrides, sound_types: SoundTypes) {
        if self.may_change_types() {
            overrides.set(sound_types);
        }
    }

    /// Makes the change and passes all settings on to the map, or neither if the map refuses.
    pub fn change(&mut self, change: impl FnOnce(&mut Self)) {
        if !self.node.is_inside_tree() {
            return change(self);
        }
        self.map.clone().with(|map| {
            change(self);
            self.tell(map);
        });
    }

    pub fn set_pixels_per_meter(&mut self, pixels: f32) {
        if solid_grid::is_size(self.node.instance_id(), "pixels_per_meter", pixels) {
            self.change(|this| this.settings.units.per_metre = pixels);
        }
    }

    pub fn set_vertical_scale(&mut self, scale: f32) {
        if VERTICAL_SCALES.contains(&scale) {
            self.change(|this| this.settings.units.vertical_scale = scale);
        } else {
            let (least, most) = VERTICAL_SCALES.into_inner();
            complain::error_of(
                &self.node,
                format!("vertical_scale was out of range, and is refused. Give a number from {least} to {most}."),
            );
        }
    }

    pub fn set_ambient_noise(&mut self, strength: f64) {
        if is_amount(&self.node, "ambient_noise", strength) {
            self.change(|this| this.settings.ambient_noise = strength);
        }
    }

    pub fn set_speed_of_sound(&mut self, speed: f64) {
        if is_amount(&self.node, "speed_of_sound", speed) {
            self.change(|this| this.settings.speed_of_sound = speed);
        }
    }

    pub fn set_seed(&mut self, seed: i64) {
        self.change(|this| {
            this.seed = seed;
            this.has_new_seed = true;
        });
    }

    pub fn set_tick_budget_ms(&mut self, milliseconds: f64) {
        if is_amount(&self.node, "tick_budget_ms", milliseconds) {
            self.change(|this| this.settings.tick_budget_ms = milliseconds);
        }
    }

    pub fn set_path_finder(&mut self, path_finder: i64) {
        if is_up_to(&self.node, "path_finder", path_finder as f64, PATH_FINDER_WAVEFRONT as f64) {
            self.change(|this| this.settings.path_finder = path_finder);
        }
    }

    pub fn set_smallest_opening(&mut self, width: f64) {
        if OPENINGS.contains(&width) {
            self.change(|this| this.settings.smallest_opening = width);
        } else {
            let (least, most) = OPENINGS.into_inner();
            complain::error_of(
                &self.node,
                format!("smallest_opening was out of range, and is refused. Give a number from {least} to {most}."),
            );
        }
    }

    pub fn set_open_sky_climb(&mut self, height: f64) {
        if is_up_to(&self.node, "open_sky_climb", height, f64::INFINITY) {
            self.change(|this| this.settings.open_sky_climb = height);
        }
    }

    pub fn set_open_sky_loss(&mut self, loss: f64) {
        if is_up_to(&self.node, "open_sky_loss", loss, f64::INFINITY) {
            self.change(|this| this.settings.open_sky_loss = loss);
        }
    }

    pub fn set_wall_loss(&mut self, loss: f64) {
        if is_up_to(&self.node, "wall_loss", loss, f64::INFINITY) {
            self.change(|this| this.settings.wall_loss = loss);
        }
    }

    pub fn set_wall_loss_per_meter(&mut self, loss: f64) {
        if is_up_to(&self.node, "wall_loss_per_meter", loss, f64::INFINITY) {
            self.change(|this| this.settings.wall_loss_per_meter = loss);
        }
    }

    pub fn set_wall_bleed(&mut self, share: f64) {
        if is_up_to(&self.node, "wall_bleed", share, 1.0) {
            self.change(|this| this.settings.wall_bleed = share);
        }
    }

    pub fn set_doppler_strength(&mut self, strength: f64) {
        if is_up_to(&self.node, "doppler_strength", strength, 100.0) {
            self.change(|this| this.settings.doppler_strength = strength);
        }
    }

    pub fn set_corner_loss(&mut self, share: f64) {
        if is_up_to(&self.node, "corner_loss", share, 1.0) {
            self.change(|this| this.settings.corner_loss = share);
        }
    }

    pub fn set_room_reverb(&mut self, amount: f64) {
        if is_up_to(&self.node, "room_reverb", amount, 4.0) {
            self.change(|this| this.settings.room_reverb = amount);
        }
    }

    pub fn set_absorption(&mut self, share: f64) {
        if is_up_to(&self.node, "absorption", share, 1.0) {
            self.change(|this| this.settings.absorption = share);
        }
    }

    /// Returns a new view, if there is one to add.
    fn set_debug_draw(&mut self, debug_draw: bool) -> Option<Gd<HammeriteAudioDebugView>> {
        if debug_draw == self.settings.debug_draw {
            return None;
        }
        self.change(|this| this.settings.debug_draw = debug_draw);
        let was_refused = debug_draw != self.settings.debug_draw;
        if was_refused {
            return None;
        }
        if let Some(mut view) = self.debug_view.take().filter(Gd::is_instance_valid) {
            view.set_process_internal(false);
            view.queue_free();
        }
        self.debug_view = self.settings.draws().then(|| HammeriteAudioDebugView::new(self.map.clone()));
        self.debug_view.clone()
    }

    fn enter_world(&mut self, overrides: &SoundTypeOverrides) {
        let Some(world) = space::world_of(&self.node) else { return };
        let mut level = Level::new(world.clone(), self.settings.of_level());
        level.watch_solid_cells(self.grid.cells(), self.node.instance_id());
        self.map.clone().with(|map| {
            map.host.level = Some(level);
            map.types.watch(overrides.clone());
            self.tell(map);
        });
        registry::add_manager(self.node.instance_id(), &world, self.map.clone());
        if !Engine::singleton().is_editor_hint() {
            self.node.set_physics_process_internal(true);
            monitors::add();
        }
    }

    fn tell(&mut self, map: &mut Map) {
        self.settings.apply_to(map);
        if std::mem::take(&mut self.has_new_seed) {
            map.hearing.set_seed(self.seed as u64);
        }
    }

    /// False, with a message, from a thread while the manager is in the tree.
    fn may_change_types(&self) -> bool {
        !self.node.is_inside_tree() || arguments::is_on_main_thread("the sound_types of a manager in the tree")
    }
}

pub fn set_debug_draw(manager: &mut impl Stateful<ManagerState>, debug_draw: bool) {
    let mut node = manager.state().node.clone();
    if let Some(view) = manager.state_mut().set_debug_draw(debug_draw) {
        // This guard lifts the borrow: a handler of `node_added` may use the manager.
        let _unborrowed = manager.base_mut();
        node.add_child_ex(&view).internal(InternalMode::BACK).done();
    }
}

pub fn save(manager: Gd<impl Stateful<ManagerState>>) -> VarDictionary {
    if !arguments::is_on_main_thread("get_state()") {
        return VarDictionary::new();
    }
    let map = manager.bind().state().map.clone();
    saves::get_state(&map, &manager.upcast())
}

pub fn load<M: Stateful<ManagerState>>(manager: Gd<M>, saved: &AnyDictionary) -> Error {
    if !arguments::is_on_main_thread("set_state()") {
        return Error::ERR_BUSY;
    }
    let (id, map) = (manager.instance_id(), manager.bind().state().map.clone());
    if let Err(error) = saves::set_state(&map, &manager.upcast(), saved) {
        return error;
    }
    if let Some(seed) = map.with(|map| map.hearing.seed()) {
        M::edit_state_of(id, |state| state.seed = seed as i64);
    }
    Error::OK
}

/// The manager is not borrowed meanwhile, and a handler may free it.
fn end_tick(map: &MapHandle, manager: InstanceId, hearing: InstanceId, seconds: f64) {
    tick::tick(map, seconds);
    map.made_sounds().tell(hearing, map.dimension());
    if map.with(Map::has_level_become_ready) == Some(true)
        && let Ok(mut manager) = Gd::<Node>::try_from_instance_id(manager)
    {
        manager.emit_signal("level_ready", &[]);
    }
}
