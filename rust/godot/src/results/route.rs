//! `HammeriteAudioRoute` and `HammeriteAudioRoute2D`.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_core::route::Route;

use crate::support::units::Units;

macro_rules! route_class {
    ($(#[$($class_doc:tt)*])* struct $class:ident { point: $point:ident }) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $class {
            /// Whether the sound gets to the ear at all.
            #[var(get, no_set)]
            reachable: PhantomVar<bool>,
            /// `length` plus the losses at doors and walls, in metres. INF when not reachable.
            #[var(get, no_set)]
            distance: PhantomVar<f64>,
            /// The sum of the legs between `points`, in metres. INF when not reachable.
            #[var(get, no_set)]
            length: PhantomVar<f64>,
            /// From the sound, by each corner and doorway, to the ear. Empty when not reachable.
            #[var(get, no_set)]
            points: PhantomVar<PackedArray<$point>>,
            /// Where the sound seems to be: the last doorway or real corner, else the sound itself.
            #[var(get, no_set)]
            apparent_position: PhantomVar<$point>,
            /// 0 in the open, and toward 1 with bends, doors and walls. At least 0.5 through a shut door.
            #[var(get, no_set)]
            muffling: PhantomVar<f64>,
            route: Arc<Route>,
            units: Units,
        }

        #[godot_api]
        impl $class {
            #[func]
            fn get_reachable(&self) -> bool {
                self.route.reachable
            }

            #[func]
            fn get_distance(&self) -> f64 {
                self.route.distance.into()
            }

            #[func]
            fn get_length(&self) -> f64 {
                self.route.length.into()
            }

            #[func]
            fn get_points(&self) -> PackedArray<$point> {
                self.units.points(&self.route.points)
            }

            #[func]
            fn get_apparent_position(&self) -> $point {
                self.units.point(self.route.apparent_position)
            }

            #[func]
            fn get_muffling(&self) -> f64 {
                self.route.muffling.into()
            }
        }

        impl $class {
            pub fn wrap(route: Arc<Route>, units: Units) -> Gd<Self> {
                Gd::from_object(Self {
                    reachable: PhantomVar::default(),
                    distance: PhantomVar::default(),
                    length: PhantomVar::default(),
                    points: PhantomVar::default(),
                    apparent_position: PhantomVar::default(),
                    muffling: PhantomVar::default(),
                    route,
                    units,
                })
            }
        }
    };
}

route_class! {
    /// The way from a sound to an ear. Read-only.
    struct HammeriteAudioRoute { point: Vector3 }
}

route_class! {
    /// The way from a sound to an ear in a 2D level. Read-only. Its points are pixels, and its lengths metres.
    struct HammeriteAudioRoute2D { point: Vector2 }
}
