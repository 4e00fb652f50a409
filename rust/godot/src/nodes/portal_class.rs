//! The members that both portal classes have. Each hands over to the `PortalState`.

/// Declares a portal class: its size and its own methods, then the shared members.
///
/// The class provides `fn redraw(&mut self)`, which runs after each change in the editor.
macro_rules! portal_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident: $base:ident { $($size_field:tt)* }
        size = $size:expr, max_size = $max_size:expr;
        impl { $($own_methods:tt)* }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            base: Base<$base>,
            $($size_field)*
            /// From 0 for shut to 1 for open. It applies in the same tick, with no rebake. With a `door`, it follows that,
            /// and cannot be set.
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(get, set)]
            openness: PhantomVar<f64>,
            /// How many metres the shut portal adds to a route. At INF it seals while it is quite shut, and eases as it opens.
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
            #[var(get, set)]
            closed_loss: PhantomVar<f64>,
            /// The share of a sound's brightness that the shut portal takes: 0 for bars, and 0.9 for a vault.
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(get, set)]
            closed_muffling: PhantomVar<f64>,
            /// What the shut portal takes from a sound for the player, at any distance, beside `closed_loss` and its muffling.
            /// Guards do not hear a difference.
            #[export(range = (-80.0, 0.0, 0.1, suffix = "dB"))]
            #[var(get, set)]
            closed_volume_db: PhantomVar<f64>,
            /// Any node of a door's scene. The bodies under it that fill the portal are its leaves. They count as shut where
            /// they stand when it is assigned, which is saved with the scene. Each opens its share of the portal as it swings,
            /// slides or rolls up, or when its collider is switched off.
            #[export]
            #[var(get, set)]
            door: PhantomVar<Nullable<$base>>,
            /// The swing at which the `door` counts as fully open.
            #[export(range = (1.0, 180.0, 0.1, suffix = "°"))]
            #[var(get, set)]
            open_angle_degrees: PhantomVar<f64>,
            /// Where the `door` is shut, as the scene stores it: its transform and the portal's, under their common ancestor,
            /// and then the path and the transform of each leaf that stands open. Empty until that is known. Call `mark_door_shut` to change it.
            #[var(get, set, usage_flags = [STORAGE])]
            shut_poses: PhantomVar<List<Variant>>,
            #[init(val = PortalState::new(base.to_init_gd().into(), $size, $max_size, $class::read))]
            pub state: PortalState,
        }

        #[godot_api]
        impl $class {
            /// Takes the `door`'s present pose as shut.
            #[func]
            fn mark_door_shut(&mut self) {
                self.edit(PortalState::mark_door_shut);
            }

            #[func]
            fn get_openness(&self) -> f64 {
                self.state.present_openness()
            }

            #[func]
            fn set_openness(&mut self, openness: f64) {
                self.edit(|state| state.set_openness(openness));
            }

            #[func]
            fn get_closed_loss(&self) -> f64 {
                self.state.closed_loss
            }

            #[func]
            fn set_closed_loss(&mut self, closed_loss: f64) {
                self.state.set_closed_loss(closed_loss);
            }

            #[func]
            fn get_closed_muffling(&self) -> f64 {
                self.state.closed_muffling
            }

            #[func]
            fn set_closed_muffling(&mut self, share: f64) {
                self.state.set_closed_muffling(share);
            }

            #[func]
            fn get_closed_volume_db(&self) -> f64 {
                self.state.closed_volume_db
            }

            #[func]
            fn set_closed_volume_db(&mut self, decibels: f64) {
                self.state.set_closed_volume_db(decibels);
            }

            #[func]
            fn get_open_angle_degrees(&self) -> f64 {
                self.state.open_angle_degrees
            }

            #[func]
            fn set_open_angle_degrees(&mut self, degrees: f64) {
                self.state.set_open_angle_degrees(degrees);
            }

            #[func]
            fn get_shut_poses(&self) -> List<Variant> {
                self.state.shut_poses()
            }

            #[func]
            fn set_shut_poses(&mut self, poses: List<Variant>) {
                self.state.set_shut_poses(poses);
            }

            #[func]
            fn get_door(&self) -> Nullable<$base> {
                Nullable(self.state.door().and_then(|door| door.try_cast().ok()))
            }

            #[func]
            fn set_door(&mut self, door: Nullable<$base>) {
                self.edit(|state| state.set_door(door.0.map(|door| door.instance_id())));
                if godot::classes::Engine::singleton().is_editor_hint() {
                    self.base_mut().notify_property_list_changed();
                }
            }

            $($own_methods)*
        }

        impl $class {
            fn enter_world(&mut self) {
                // SAFETY: the state is a field of this node.
                unsafe { self.state.enter_world(Self::on_new_manager) };
            }

            fn edit(&mut self, edit: impl FnOnce(&mut PortalState)) {
                edit(&mut self.state);
                if godot::classes::Engine::singleton().is_editor_hint() && godot::init::is_main_thread() {
                    self.redraw();
                }
            }

            fn on_new_manager(portal: InstanceId) {
                if let Ok(mut portal) = Gd::<Self>::try_from_instance_id(portal) {
                    portal.bind_mut().state.find_map();
                }
            }

            fn read(node: Gd<Node>) -> $crate::level::PortalReading {
                node.try_cast::<Self>().map(|mut portal| portal.bind_mut().state.reading()).unwrap_or_default()
            }
        }
    };
}

pub(crate) use portal_class;
