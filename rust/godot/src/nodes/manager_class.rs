//! The members that both manager classes have.

/// Declares a manager class: its own properties in three places of the inspector, its own methods, and the shared members.
///
/// The class provides `units`, `climb` for the air's `open_sky_climb`, `room_acoustics`, and `prepare_level` for each
/// level that it makes.
macro_rules! manager_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident: $base:ident, $interface:ident, $notification:ident {
            $($(#[$($own_attribute:tt)*])* $own_field:ident: $own_type:ident = $own_value:expr,)*
        }
        routes { $($(#[$($route_attribute:tt)*])* $route_field:ident: $route_type:ident = $route_value:expr,)* }
        playback { $($(#[$($playback_attribute:tt)*])* $playback_field:ident: $playback_type:ident = $playback_value:expr,)* }
        hearing = $hearing:ident, mixer = $mixer:ident, units = $units:expr,
        flags = $navigation_flags:ident, $physics_flags:ident;
        impl { $($own_methods:tt)* }
    ) => {
        use std::time::Duration;

        use godot::classes::Engine;
        use godot::classes::node::InternalMode;
        use godot::global::Error;
        use hammerite_core::air::AirSettings;
        use hammerite_core::route::{PathFinder, Rules, WallLoss};

        use $crate::debug::monitors;
        use $crate::debug::view::HammeriteAudioDebugView;
        use $crate::level::{Level, LevelSettings};
        use $crate::resources::sound_type::HammeriteAudioSoundType;
        use $crate::resources::sound_type_overrides::SoundTypeOverrides;
        use $crate::support::arguments::{self, List, Nullable, is_amount};
        use $crate::support::{complain, findings, space};
        use $crate::world::acoustics::Acoustics;
        use $crate::world::map::Map;
        use $crate::world::map_handle::MapHandle;
        use $crate::world::{registry, saves, tick};

        /// The values that `smallest_opening` can have.
        const OPENINGS: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            /// Who listens for what on this map.
            #[var(no_set)]
            hearing: Gd<$hearing>,
            /// The routes that sound takes on this map.
            #[var(no_set)]
            mixer: Gd<$mixer>,
            $($(#[$($own_attribute)*])* $own_field: $own_type,)*
            /// These override, by name, the project's list in Project Settings. A type that nobody has defined has the
            /// defaults.
            #[export]
            #[var(set)]
            sound_types: SoundTypeOverrides,
            /// A strength that is always sounding, everywhere: rain. It drowns what arrives at under half of it.
            #[export(range = (0.0, 200.0, 0.1, or_greater))]
            #[var(set)]
            ambient_noise: f64,
            /// At 0, sounds are heard at once. Otherwise they take the length of their route divided by this.
            #[export(range = (0.0, 400.0, 0.1, or_greater, suffix = "m/s"))]
            #[var(set)]
            speed_of_sound: f64,
            /// Where the errors in direction come from. The same reports on the same level give the same events. Setting it
            /// starts the errors afresh.
            #[export]
            #[var(set)]
            seed: i64,
            /// At 0, every sound is heard in its tick. Otherwise hearing stops after this time and goes on in the next tick,
            /// oldest sounds first. Who hears what, and how strongly, stays the same.
            #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "ms"))]
            #[var(set)]
            tick_budget_ms: f64,
            /// What measures routes over the navigation mesh. The wavefront is exact, and much faster for many receivers. The
            /// way through the air is found by the addon under both.
            #[export_group(name = "Routes")]
            #[export(enum = (NavigationServer = 0, Wavefront = 1))]
            #[var(set)]
            path_finder: i64,
            /// Which regions and links carry sound.
            #[export($navigation_flags)]
            #[var(set)]
            navigation_layers: i64,
            /// Which colliders block sound. Characters, rigid bodies and areas never do.
            #[export($physics_flags)]
            #[var(set)]
            occlusion_mask: i64,
            /// Whether sound bends round the colliders, by the shortest way that they leave open. Off, it takes only the
            /// navigation mesh, the straight line and walls.
            #[export]
            #[var(set)]
            through_air: bool,
            /// Sound always bends through an opening this wide, and never through a crack under a quarter of it. Scale it with
            /// your level's units. In 3D, half the value takes about four times the memory.
            #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "m"))]
            #[var(set)]
            smallest_opening: f64,
            $($(#[$($route_attribute)*])* $route_field: $route_type,)*
            /// Whether sound may also take the straight line, at `wall_loss` for each wall on it.
            #[export]
            #[var(set)]
            through_walls: bool,
            /// How many metres a wall adds to a route. A collider's metadata `hammerite_wall_loss` overrides it.
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
            #[var(set)]
            wall_loss: f64,
            /// How many metres each metre of a wall's thickness adds to a route, besides `wall_loss`.
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/m"))]
            #[var(set)]
            wall_loss_per_meter: f64,
            /// Above 0, the player also gets a dull thud straight through walls and floors. Guards do not.
            #[export_group(name = "Playback")]
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(set)]
            wall_bleed: f64,
            $($(#[$($playback_attribute)*])* $playback_field: $playback_type,)*
            /// Draws each sound's routes in the running game, with the true and the perceived direction, and why a receiver
            /// did not hear.
            #[export_group(name = "Debug")]
            #[export]
            #[var(set)]
            debug_draw: bool,
            debug_view: Option<Gd<HammeriteAudioDebugView>>,
            map: MapHandle,
            end_of_tick: Callable,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn init(base: Base<$base>) -> Self {
                let sound_types = SoundTypeOverrides::default();
                let map = MapHandle::new(Map::new(sound_types.clone(), $units));
                let ticked = map.clone();
                let end_of_tick = Callable::from_sync_fn("hammerite_audio_end_of_tick", move |arguments| {
                    if let [manager, seconds] = arguments {
                        Self::end_tick(&ticked, manager.to(), seconds.to());
                    }
                });
                Self {
                    hearing: Gd::from_object($hearing { map: map.clone() }),
                    mixer: Gd::from_object($mixer { map: map.clone() }),
                    $($own_field: $own_value,)*
                    $($route_field: $route_value,)*
                    $($playback_field: $playback_value,)*
                    sound_types,
                    ambient_noise: 0.0,
                    speed_of_sound: 0.0,
                    seed: 0,
                    tick_budget_ms: 0.0,
                    path_finder: Self::PATH_FINDER_NAVIGATION_SERVER,
                    navigation_layers: u32::MAX.into(),
                    occlusion_mask: u32::MAX.into(),
                    through_air: true,
                    smallest_opening: 0.6,
                    through_walls: false,
                    wall_loss: 30.0,
                    wall_loss_per_meter: 0.0,
                    wall_bleed: 0.0,
                    debug_draw: false,
                    debug_view: None,
                    map,
                    end_of_tick,
                    base,
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                findings::warnings_of(self.base().instance_id())
            }

            // Notifications, unlike `_enter_tree` and `_physics_process`, are not replaced by a script's own.
            fn on_notification(&mut self, what: $notification) {
                if $units.dimension.is_exit(what.into()) {
                    registry::remove_manager(self.base().instance_id());
                    self.map.change(Map::leave_world);
                }
                if $units.dimension.is_entry(what.into()) {
                    self.enter_world();
                }
                match what {
                    // A receiver that waits in a pool keeps the map alive, but should not keep the level's sounds.
                    $notification::PREDELETE => self.map.change(|map| map.hearing.listeners.forget_everything()),
                    // Deferred, the turn comes after every node's tick, and a handler is free to free this manager.
                    $notification::INTERNAL_PHYSICS_PROCESS => {
                        self.end_of_tick
                            .call_deferred(vslice![self.base().instance_id(), self.base().get_physics_process_delta_time()]);
                    }
                    _ => {}
                }
            }
        }

        #[godot_api]
        impl $class {
            /// Asks Godot's navigation server for the path to each ear that is not in plain sight. Its length bounds the search
            /// of the air, and it is the route unless the air has a shorter one.
            #[constant]
            const PATH_FINDER_NAVIGATION_SERVER: i64 = 0;
            /// Searches a copy of the mesh, once for all of a sound's listeners, and finds the true shortest routes.
            #[constant]
            const PATH_FINDER_WAVEFRONT: i64 = 1;

            /// The level has been copied and its air built, so no sound has to wait for that or do it in its own frame. It is
            /// emitted again after something has been added to the level.
            #[signal]
            fn level_ready();

            /// Whether the level has been copied and its air built: for loading screens. Sounds and questions get the same
            /// answers before that, and only take longer.
            #[func]
            fn is_level_ready(&self) -> bool {
                self.map.with(Map::build_level).unwrap_or(false)
            }

            /// Adds a type to `sound_types`, in place of one with the same name.
            #[func]
            fn add_sound_type(&mut self, sound_type: Nullable<HammeriteAudioSoundType>) {
                let Some(added) = sound_type.0 else {
                    return complain::error("add_sound_type() got null. Pass a HammeriteAudioSoundType.");
                };
                if self.may_change_types() {
                    self.sound_types.add(added);
                }
            }

            /// All that hearing keeps, as plain values for a saved game: the clock, the randomness, the sounds that are on
            /// their way or still masking, and each receiver's memory. Nodes are named by their paths from the manager.
            #[func(gd_self)]
            fn get_state(this: Gd<Self>) -> VarDictionary {
                if !arguments::is_on_main_thread("get_state()") {
                    return VarDictionary::new();
                }
                let map = this.bind().map.clone();
                saves::get_state(&map, &this.upcast())
            }

            /// Goes on from what `get_state` returned. Call it once the receivers and emitters are in the tree. A state that is
            /// broken or from a newer version is refused whole, with an error.
            #[func(gd_self)]
            fn set_state(mut this: Gd<Self>, state: AnyDictionary) -> Error {
                if !arguments::is_on_main_thread("set_state()") {
                    return Error::ERR_BUSY;
                }
                let map = this.bind().map.clone();
                let result = saves::set_state(&map, &this.clone().upcast(), &state);
                if result.is_ok()
                    && this.is_instance_valid()
                    && let Some(seed) = map.with(|map| map.hearing.seed())
                {
                    this.bind_mut().seed = seed as i64;
                }
                result.err().unwrap_or(Error::OK)
            }

            /// Totals since the manager was made. Of sounds: `reported`, and `ignored` for having no subscriber. Of pairs of
            /// a sound and a listener: `out_of_range` in a straight line, `routes` measured, `heard` and `drowned`. And
            /// `server_queries`: how many paths the navigation server was asked for, since the manager entered the tree.
            #[func]
            fn get_stats(&self) -> VarDictionary {
                let read = |map: &mut Map| (map.hearing.stats, map.host.level.as_ref().map_or(0, Level::server_queries));
                let (stats, server_queries) = self.map.with(read).unwrap_or_default();
                vdict! {
                    "reported" => stats.reported as i64,
                    "ignored" => stats.ignored as i64,
                    "out_of_range" => stats.out_of_range as i64,
                    "routes" => stats.routes as i64,
                    "heard" => stats.heard as i64,
                    "drowned" => stats.drowned as i64,
                    "server_queries" => server_queries as i64,
                }
            }

            /// About what the player hears: how many `routes` to the player's ear emitters have asked for so far.
            #[func]
            fn get_playback_stats(&self) -> VarDictionary {
                vdict! { "routes" => self.map.with(|map| map.playback_routes).unwrap_or_default() as i64 }
            }

            /// About the addon's copy of the navigation mesh: its `polygons`, its size in `bytes`, and how many polygons all
            /// searches on it have `searched` so far.
            #[func]
            fn get_mesh_stats(&self) -> VarDictionary {
                let count = |map: &mut Map| match (map.prepare_answer(), &mut map.host.level) {
                    (true, Some(level)) => {
                        level.finish_mesh();
                        let searched = level.router().polygons_searched();
                        [level.mesh().polygon_count().into(), level.mesh_bytes() as i64, searched as i64]
                    }
                    _ => [0; 3],
                };
                let [polygons, bytes, searched] = self.map.with(count).unwrap_or_default();
                vdict! { "polygons" => polygons, "bytes" => bytes, "searched" => searched }
            }

            /// About the addon's copy of the colliders and the air between them: its size in `bytes`, and how many openings
            /// between cells of air all searches have `searched` so far.
            #[func]
            fn get_air_stats(&self) -> VarDictionary {
                let count = |map: &mut Map| {
                    let router = map.host.level.as_ref()?.router();
                    Some([router.air_bytes() as i64, router.air_steps() as i64])
                };
                let [bytes, searched] = self.map.with(count).flatten().unwrap_or_default();
                vdict! { "bytes" => bytes, "searched" => searched }
            }

            #[func]
            fn set_sound_types(&mut self, sound_types: List<Option<Gd<HammeriteAudioSoundType>>>) {
                if self.may_change_types() {
                    self.sound_types.set(sound_types.0);
                }
            }

            #[func]
            fn set_ambient_noise(&mut self, strength: f64) {
                if is_amount("ambient_noise", strength) {
                    self.change(|this| this.ambient_noise = strength);
                }
            }

            #[func]
            fn set_speed_of_sound(&mut self, speed: f64) {
                if is_amount("speed_of_sound", speed) {
                    self.change(|this| this.speed_of_sound = speed);
                }
            }

            #[func]
            fn set_seed(&mut self, seed: i64) {
                if self.map.with(|map| map.hearing.set_seed(seed as u64)).is_some() {
                    self.seed = seed;
                }
            }

            #[func]
            fn set_tick_budget_ms(&mut self, milliseconds: f64) {
                if is_amount("tick_budget_ms", milliseconds) {
                    self.change(|this| this.tick_budget_ms = milliseconds);
                }
            }

            #[func]
            fn set_path_finder(&mut self, path_finder: i64) {
                if arguments::is_up_to("path_finder", path_finder as f64, Self::PATH_FINDER_WAVEFRONT as f64) {
                    self.change(|this| this.path_finder = path_finder);
                }
            }

            #[func]
            fn set_navigation_layers(&mut self, layers: i64) {
                self.change(|this| this.navigation_layers = (layers as u32).into());
            }

            #[func]
            fn set_occlusion_mask(&mut self, mask: i64) {
                self.change(|this| this.occlusion_mask = (mask as u32).into());
            }

            #[func]
            fn set_through_walls(&mut self, through_walls: bool) {
                self.change(|this| this.through_walls = through_walls);
            }

            #[func]
            fn set_debug_draw(&mut self, debug_draw: bool) {
                let draws = debug_draw && !Engine::singleton().is_editor_hint();
                if debug_draw == self.debug_draw || self.map.with(|map| map.hearing.trace = draws.then(Vec::new)).is_none() {
                    return;
                }
                self.debug_draw = debug_draw;
                if let Some(mut view) = self.debug_view.take().filter(Gd::is_instance_valid) {
                    view.set_process_internal(false);
                    view.queue_free();
                }
                if draws {
                    let view = HammeriteAudioDebugView::new(self.map.clone());
                    self.debug_view = Some(view.clone());
                    // Last, and through `base_mut`, which lifts the borrow: a handler of `node_added` may use the manager.
                    self.base_mut().add_child_ex(&view).internal(InternalMode::BACK).done();
                }
            }

            #[func]
            fn set_through_air(&mut self, through_air: bool) {
                self.change(|this| this.through_air = through_air);
            }

            #[func]
            fn set_smallest_opening(&mut self, width: f64) {
                if OPENINGS.contains(&width) {
                    self.change(|this| this.smallest_opening = width);
                } else {
                    let (least, most) = OPENINGS.into_inner();
                    complain::error(format!(
                        "smallest_opening was out of range, and is refused. Give a number from {least} to {most}."
                    ));
                }
            }

            #[func]
            fn set_wall_loss_per_meter(&mut self, loss: f64) {
                if arguments::is_up_to("wall_loss_per_meter", loss, f64::INFINITY) {
                    self.change(|this| this.wall_loss_per_meter = loss);
                }
            }

            #[func]
            fn set_wall_bleed(&mut self, share: f64) {
                if arguments::is_up_to("wall_bleed", share, 1.0) {
                    self.change(|this| this.wall_bleed = share);
                }
            }

            #[func]
            fn set_wall_loss(&mut self, loss: f64) {
                if arguments::is_up_to("wall_loss", loss, f64::INFINITY) {
                    self.change(|this| this.wall_loss = loss);
                }
            }

            $($own_methods)*
        }

        impl $class {
            /// The manager is not borrowed meanwhile, and a handler may free it.
            fn end_tick(map: &MapHandle, manager: InstanceId, seconds: f64) {
                tick::tick(map, seconds);
                if map.with(Map::has_level_become_ready) == Some(true)
                    && let Ok(mut manager) = Gd::<Node>::try_from_instance_id(manager)
                {
                    manager.emit_signal("level_ready", &[]);
                }
            }

            fn enter_world(&mut self) {
                let Some(world) = space::world_of(&self.to_gd().upcast()) else { return };
                let mut level = Level::new(world.clone(), self.level_settings());
                self.prepare_level(&mut level);
                self.map.with(|map| map.host.level = Some(level));
                registry::add_manager(self.base().instance_id(), &world, self.map.clone());
                if !Engine::singleton().is_editor_hint() {
                    self.base_mut().set_physics_process_internal(true);
                    monitors::add();
                }
            }

            /// False, with a message, from a thread while the manager is in the tree.
            fn may_change_types(&self) -> bool {
                !self.base().is_inside_tree() || arguments::is_on_main_thread("the sound_types of a manager in the tree")
            }

            /// Makes the change and passes all settings on to the map, or neither if the map refuses.
            fn change(&mut self, change: impl FnOnce(&mut Self)) {
                self.map.clone().with(|map| {
                    change(self);
                    map.hearing.ambient_noise = self.ambient_noise as f32;
                    map.hearing.speed_of_sound = self.speed_of_sound as f32;
                    map.budget.per_tick =
                        (self.tick_budget_ms > 0.0).then(|| Duration::from_secs_f64(self.tick_budget_ms / 1000.0));
                    map.acoustics = Acoustics { wall_bleed: self.wall_bleed as f32, ..self.room_acoustics() };
                    map.host.units = self.units();
                    if let Some(level) = &mut map.host.level {
                        level.configure(self.level_settings());
                    }
                });
            }

            fn level_settings(&self) -> LevelSettings {
                let is_wavefront = self.path_finder == Self::PATH_FINDER_WAVEFRONT;
                let wall_loss = WallLoss { per_wall: self.wall_loss as f32, per_meter: self.wall_loss_per_meter as f32 };
                LevelSettings {
                    rules: Rules {
                        path_finder: if is_wavefront { PathFinder::Wavefront } else { PathFinder::NavigationServer },
                        through_air: self.through_air,
                        wall_loss: self.through_walls.then_some(wall_loss),
                    },
                    air: AirSettings { smallest_opening: self.smallest_opening as f32, open_sky_climb: self.climb() },
                    navigation_layers: self.navigation_layers as u32,
                    occlusion_mask: self.occlusion_mask as u32,
                    metres_per_unit: self.units().per_metre.recip(),
                }
            }
        }
    };
}

pub(crate) use manager_class;
