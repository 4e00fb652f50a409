//! `HammeriteAudioMixer` and `HammeriteAudioMixer2D`.

use godot::prelude::*;

use super::mixer_questions;
use crate::results::room::HammeriteAudioRoom;
use crate::results::route::{HammeriteAudioRoute, HammeriteAudioRoute2D};
use crate::world::map_handle::MapHandle;

macro_rules! mixer_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident { point: $point:ident, route: $route:ident }
        impl { $($own_methods:tt)* }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $class {
            pub map: MapHandle,
        }

        #[godot_api]
        impl $class {
            /// The cheapest route from a sound at `from` to an ear at `to`. Never null: it is not `reachable` when there
            /// is none, or none whose `distance` is within `max_distance` metres. A lower one ends the search sooner.
            #[func]
            fn get_route(&self, from: $point, to: $point, #[opt(default = f64::INFINITY)] max_distance: f64) -> Gd<$route> {
                let (route, units) = mixer_questions::route(&self.map, from, to, max_distance);
                $route::wrap(route, units)
            }

            $($own_methods)*
        }
    };
}

mixer_class! {
    /// Finds the routes that sound takes on one map. Guards and the player's speakers both use its answer.
    ///
    /// Get it from `HammeriteAudioManager.mixer`.
    struct HammeriteAudioMixer { point: Vector3, route: HammeriteAudioRoute }
    impl {
        /// The room round `position`, as the colliders and the doors stand now. Never null. Each call casts about 1,500 rays.
        #[func]
        fn get_room(&self, position: Vector3) -> Gd<HammeriteAudioRoom> {
            mixer_questions::room(&self.map, position)
        }
    }
}

mixer_class! {
    /// Finds the routes that sound takes on one 2D map. Guards and the player's speakers both use its answer.
    ///
    /// Get it from `HammeriteAudioManager2D.mixer`.
    struct HammeriteAudioMixer2D { point: Vector2, route: HammeriteAudioRoute2D }
    impl {}
}
