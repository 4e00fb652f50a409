//! The members that both manager classes have. Each hands over to the `ManagerState`.

/// Declares a manager class: its own properties in three places of the inspector, its own methods, and the shared members.
macro_rules! manager_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident: $base:ident, $interface:ident, $notification:ident { $($own_fields:tt)* }
        routes { $($route_fields:tt)* }
        playback { $($playback_fields:tt)* }
        hearing = $hearing:ident, mixer = $mixer:ident, flags = $navigation_flags:ident, $physics_flags:ident;
        impl { $($own_methods:tt)* }
    ) => {
        use godot::global::Error;

        use $crate::nodes::manager_state::{self, ManagerState};
        use $crate::nodes::manager_stats;
        use $crate::nodes::stateful::Stateful;
        use $crate::resources::sound_type::HammeriteAudioSoundType;
        use $crate::resources::sound_type_overrides::SoundTypeOverrides;
        use $crate::support::arguments::{List, Nullable};
        use $crate::support::findings;

        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// Who listens for what on this map.
            #[var(get, no_set)]
            hearing: PhantomVar<Gd<$hearing>>,
            /// The routes that sound takes on this map.
            #[var(get, no_set)]
            mixer: PhantomVar<Gd<$mixer>>,
            $($own_fields)*
            /// These override, by name, the project's list in Project Settings. A type that nobody has defined has the
            /// defaults.
            #[export]
            #[var(set)]
            sound_types: SoundTypeOverrides,
            /// A strength that is always sounding, everywhere: rain. It drowns what arrives at under half of it.
            #[export(range = (0.0, 200.0, 0.1, or_greater))]
            #[var(get, set)]
            ambient_noise: PhantomVar<f64>,
            /// At 0, sounds are heard at once. Otherwise they take the length of their route divided by this.
            #[export(range = (0.0, 400.0, 0.1, or_greater, suffix = "m/s"))]
            #[var(get, set)]
            speed_of_sound: PhantomVar<f64>,
            /// Where the errors in direction come from. The same reports on the same level give the same events. Setting it
            /// starts the errors afresh.
            #[export]
            #[var(get, set)]
            seed: PhantomVar<i64>,
            /// At 0, every sound is heard in its tick. Otherwise other threads find the routes, and a tick spends at most this
            /// time on handing them over, waiting and emitting the signals. Who hears what, and how strongly, stays the same.
            #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "ms"))]
            #[var(get, set)]
            tick_budget_ms: PhantomVar<f64>,
            /// Whether Godot's navigation server is asked for paths to hidden ears on a mesh. The routes are the same under both
            /// values, and the wavefront saves the server's time.
            #[export_group(name = "Routes")]
            #[export(enum = (NavigationServer = 0, Wavefront = 1))]
            #[var(get, set)]
            path_finder: PhantomVar<i64>,
            /// Which regions and links carry sound.
            #[export($navigation_flags)]
            #[var(get, set)]
            navigation_layers: PhantomVar<i64>,
            /// Which colliders block sound. Characters, loose props and areas never do.
            #[export($physics_flags)]
            #[var(get, set)]
            occlusion_mask: PhantomVar<i64>,
            /// Whether sound bends round the colliders, by the shortest way that they leave open. Off, it takes only the
            /// navigation mesh, the straight line and walls.
            #[export]
            #[var(get, set)]
            through_air: PhantomVar<bool>,
            /// Sound always bends through an opening this wide, and never through a crack under a quarter of it. Scale it with
            /// your level's units. In 3D, half the value takes about four times the memory.
            #[export(range = (0.1, 5.0, 0.01, or_greater, suffix = "m"))]
            #[var(get, set)]
            smallest_opening: PhantomVar<f64>,
            $($route_fields)*
            /// Whether a door with no portal gets a hidden one, with the default values. A door is a thin body that closes an
            /// opening, and is animatable, hangs on a joint, is in the group `hammerite_door`, or has "door", "gate" or "hatch"
            /// in its name or in that of one of the three nodes above it.
            #[export]
            #[var(get, set)]
            find_doors: PhantomVar<bool>,
            /// Whether sound may also take the straight line, at `wall_loss` for each wall on it.
            #[export]
            #[var(get, set)]
            through_walls: PhantomVar<bool>,
            /// How many metres a wall adds to a route. A collider's metadata `hammerite_wall_loss` overrides it.
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
            #[var(get, set)]
            wall_loss: PhantomVar<f64>,
            /// How many metres each metre of a wall's thickness adds to a route, besides `wall_loss`.
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/m"))]
            #[var(get, set)]
            wall_loss_per_meter: PhantomVar<f64>,
            /// Above 0, the player also gets a dull thud straight through walls and floors. Guards do not.
            #[export_group(name = "Playback")]
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(get, set)]
            wall_bleed: PhantomVar<f64>,
            /// On, the player hears each sound only after its flight along its route: at `speed_of_sound`, or at 343 m/s while
            /// that is 0. Guards do not hear a difference.
            #[export]
            #[var(get, set)]
            playback_delay: PhantomVar<bool>,
            /// How much quieter the player hears a sound behind a corner, treble first: the share, in decibels, of what it would
            /// lose in the open air. Guards do not hear a difference.
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(get, set)]
            corner_loss: PhantomVar<f64>,
            $($playback_fields)*
            /// Draws each sound's routes in the running game, with the true and the perceived direction, and why a receiver
            /// did not hear.
            #[export_group(name = "Debug")]
            #[export]
            #[var(get, set)]
            debug_draw: PhantomVar<bool>,
            #[init(val = ManagerState::new(base.to_init_gd().upcast()))]
            state: ManagerState,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                findings::warnings_of(self.base().instance_id())
            }

            // Notifications, unlike `_enter_tree` and `_physics_process`, are not replaced by a script's own.
            fn on_notification(&mut self, what: $notification) {
                self.state.on_notification(what.into(), &self.sound_types);
            }
        }

        #[godot_api]
        impl $class {
            /// Asks Godot's navigation server, on your own map, for the paths to the first few hidden ears of each tick. Such a
            /// path bounds the addon's own search. Where a region's polygons cannot be read, it is the route.
            #[constant]
            const PATH_FINDER_NAVIGATION_SERVER: i64 = 0;
            /// Uses only the addon's own searches. The server is still asked about regions whose polygons cannot be read.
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
                self.state.is_level_ready()
            }

            /// Adds a type to `sound_types`, in place of one with the same name.
            #[func]
            fn add_sound_type(&mut self, sound_type: Nullable<HammeriteAudioSoundType>) {
                self.state.add_sound_type(&self.sound_types, sound_type.0);
            }

            /// All that hearing keeps, as plain values for a saved game: the clock, the randomness, the sounds that are on
            /// their way or still masking, and each receiver's memory. Nodes are named by their paths from the manager.
            #[func(gd_self)]
            fn get_state(this: Gd<Self>) -> VarDictionary {
                manager_state::save(this)
            }

            /// Goes on from what `get_state` returned. Call it once the receivers and emitters are in the tree. A state that is
            /// broken or from a newer version is refused whole, with an error.
            #[func(gd_self)]
            fn set_state(this: Gd<Self>, state: AnyDictionary) -> Error {
                manager_state::load(this, &state)
            }

            /// Whether any sound is still being worked out: for the guards under a `tick_budget_ms`, or for the player's ear.
            #[func]
            fn has_pending_sounds(&self) -> bool {
                self.state.map.with(|map| map.has_pending_sounds()).unwrap_or(false)
            }

            /// Totals since the manager was made. Of sounds: `reported`, and `ignored` for having no subscriber. Of pairs of
            /// a sound and a listener: `out_of_range` in a straight line, `routes` measured, `heard` and `drowned`. And
            /// `server_queries`: how many paths the navigation server was asked for, since the manager entered the tree.
            #[func]
            fn get_stats(&self) -> VarDictionary {
                manager_stats::of_hearing(&self.state.map)
            }

            /// About what the player hears: how many `routes` to the player's ear emitters have asked for so far.
            #[func]
            fn get_playback_stats(&self) -> VarDictionary {
                manager_stats::of_playback(&self.state.map)
            }

            /// About the addon's copy of the navigation mesh: its `polygons`, its size in `bytes`, and how many polygons all
            /// searches on it have `searched` so far.
            #[func]
            fn get_mesh_stats(&self) -> VarDictionary {
                manager_stats::of_mesh(&self.state.map)
            }

            /// About the addon's copy of the colliders and the air between them: its size in `bytes`, and how many openings
            /// between cells of air all searches have `searched` so far.
            #[func]
            fn get_air_stats(&self) -> VarDictionary {
                manager_stats::of_air(&self.state.map)
            }

            #[func]
            fn get_hearing(&self) -> Gd<$hearing> {
                self.state.hearing.clone().cast()
            }

            #[func]
            fn get_mixer(&self) -> Gd<$mixer> {
                self.state.mixer.clone().cast()
            }

            #[func]
            fn set_sound_types(&mut self, sound_types: List<Option<Gd<HammeriteAudioSoundType>>>) {
                self.state.set_sound_types(&self.sound_types, sound_types.0);
            }

            #[func]
            fn get_ambient_noise(&self) -> f64 {
                self.state.settings.ambient_noise
            }

            #[func]
            fn set_ambient_noise(&mut self, strength: f64) {
                self.state.set_ambient_noise(strength);
            }

            #[func]
            fn get_speed_of_sound(&self) -> f64 {
                self.state.settings.speed_of_sound
            }

            #[func]
            fn set_speed_of_sound(&mut self, speed: f64) {
                self.state.set_speed_of_sound(speed);
            }

            #[func]
            fn get_seed(&self) -> i64 {
                self.state.seed
            }

            #[func]
            fn set_seed(&mut self, seed: i64) {
                self.state.set_seed(seed);
            }

            #[func]
            fn get_tick_budget_ms(&self) -> f64 {
                self.state.settings.tick_budget_ms
            }

            #[func]
            fn set_tick_budget_ms(&mut self, milliseconds: f64) {
                self.state.set_tick_budget_ms(milliseconds);
            }

            #[func]
            fn get_path_finder(&self) -> i64 {
                self.state.settings.path_finder
            }

            #[func]
            fn set_path_finder(&mut self, path_finder: i64) {
                self.state.set_path_finder(path_finder);
            }

            #[func]
            fn get_navigation_layers(&self) -> i64 {
                self.state.settings.navigation_layers.into()
            }

            #[func]
            fn set_navigation_layers(&mut self, layers: i64) {
                self.state.change(|state| state.settings.navigation_layers = layers as u32);
            }

            #[func]
            fn get_occlusion_mask(&self) -> i64 {
                self.state.settings.occlusion_mask.into()
            }

            #[func]
            fn set_occlusion_mask(&mut self, mask: i64) {
                self.state.change(|state| state.settings.occlusion_mask = mask as u32);
            }

            #[func]
            fn get_through_air(&self) -> bool {
                self.state.settings.through_air
            }

            #[func]
            fn set_through_air(&mut self, through_air: bool) {
                self.state.change(|state| state.settings.through_air = through_air);
            }

            #[func]
            fn get_smallest_opening(&self) -> f64 {
                self.state.settings.smallest_opening
            }

            #[func]
            fn set_smallest_opening(&mut self, width: f64) {
                self.state.set_smallest_opening(width);
            }

            #[func]
            fn get_find_doors(&self) -> bool {
                self.state.settings.find_doors
            }

            #[func]
            fn set_find_doors(&mut self, find_doors: bool) {
                self.state.change(|state| state.settings.find_doors = find_doors);
            }

            #[func]
            fn get_through_walls(&self) -> bool {
                self.state.settings.through_walls
            }

            #[func]
            fn set_through_walls(&mut self, through_walls: bool) {
                self.state.change(|state| state.settings.through_walls = through_walls);
            }

            #[func]
            fn get_wall_loss(&self) -> f64 {
                self.state.settings.wall_loss
            }

            #[func]
            fn set_wall_loss(&mut self, loss: f64) {
                self.state.set_wall_loss(loss);
            }

            #[func]
            fn get_wall_loss_per_meter(&self) -> f64 {
                self.state.settings.wall_loss_per_meter
            }

            #[func]
            fn set_wall_loss_per_meter(&mut self, loss: f64) {
                self.state.set_wall_loss_per_meter(loss);
            }

            #[func]
            fn get_wall_bleed(&self) -> f64 {
                self.state.settings.wall_bleed
            }

            #[func]
            fn set_wall_bleed(&mut self, share: f64) {
                self.state.set_wall_bleed(share);
            }

            #[func]
            fn get_playback_delay(&self) -> bool {
                self.state.settings.playback_delay
            }

            #[func]
            fn set_playback_delay(&mut self, is_on: bool) {
                self.state.change(|state| state.settings.playback_delay = is_on);
            }

            #[func]
            fn get_corner_loss(&self) -> f64 {
                self.state.settings.corner_loss
            }

            #[func]
            fn set_corner_loss(&mut self, share: f64) {
                self.state.set_corner_loss(share);
            }

            #[func]
            fn get_debug_draw(&self) -> bool {
                self.state.settings.debug_draw
            }

            #[func]
            fn set_debug_draw(&mut self, debug_draw: bool) {
                manager_state::set_debug_draw(self, debug_draw);
            }

            $($own_methods)*
        }

        impl Stateful<ManagerState> for $class {
            fn state(&self) -> &ManagerState {
                &self.state
            }

            fn state_mut(&mut self) -> &mut ManagerState {
                &mut self.state
            }
        }
    };
}

pub(crate) use manager_class;
