//! `HammeriteAudioNoiseArea3D` and `HammeriteAudioNoiseArea2D`. Each member hands over to the `NoiseAreaState`.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{Area2D, Area3D, IArea2D, IArea3D};
use godot::prelude::*;

use super::noise_area_state::NoiseAreaState;
use super::stateful::Stateful;
use crate::support::findings;

macro_rules! noise_area_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident: $base:ident, $interface:ident, $notification:ident { node: $node:ident }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// How strong the noise is inside the shapes. It drowns what arrives there at under half of it. 0 turns it off.
            #[export(range = (0.0, 1000.0, 0.1, or_greater))]
            #[var(get, set)]
            strength: PhantomVar<f64>,
            /// How far outside the shapes the noise has faded to nothing. It is measured along a route, so the noise does not
            /// fade through walls and floors.
            #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
            #[var(get, set)]
            fade_distance: PhantomVar<f64>,
            /// Whether it also hides the sounds that are made in it. One under half of the noise at its place reaches no
            /// receiver.
            #[export]
            #[var(get, set)]
            covers: PhantomVar<bool>,
            #[init(val = NoiseAreaState::new(base.to_init_gd().upcast::<$node>().into()))]
            pub state: NoiseAreaState,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                findings::warnings_of(self.base().instance_id())
            }

            fn on_notification(&mut self, what: $notification) {
                // SAFETY: the state is a field of this node.
                unsafe { self.state.on_notification::<Self>(what.into()) };
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn get_strength(&self) -> f64 {
                self.state.strength
            }

            #[func]
            fn set_strength(&mut self, strength: f64) {
                self.state.set_strength(strength);
            }

            #[func]
            fn get_fade_distance(&self) -> f64 {
                self.state.fade_distance
            }

            #[func]
            fn set_fade_distance(&mut self, distance: f64) {
                self.state.set_fade_distance(distance);
            }

            #[func]
            fn get_covers(&self) -> bool {
                self.state.covers
            }

            #[func]
            fn set_covers(&mut self, covers: bool) {
                self.state.set_covers(covers);
            }
        }

        impl Stateful<NoiseAreaState> for $class {
            fn state(&self) -> &NoiseAreaState {
                &self.state
            }

            fn state_mut(&mut self) -> &mut NoiseAreaState {
                &mut self.state
            }
        }
    };
}

noise_area_class! {
    /// A noisy place: a river, rain in the yard, a boiler room. Give it collision shapes, as you would any area.
    ///
    /// Its steady noise masks for every receiver inside those shapes, and fades to nothing outside them. Receivers never
    /// hear it as a sound, and it plays nothing for the player.
    struct HammeriteAudioNoiseArea3D: Area3D, IArea3D, Node3DNotification { node: Node3D }
}

noise_area_class! {
    /// A noisy place in a 2D level: a river, a forge. Give it collision shapes, as you would any area.
    ///
    /// Its steady noise masks for every receiver inside those shapes, and fades to nothing outside them. Receivers never
    /// hear it as a sound, and it plays nothing for the player.
    struct HammeriteAudioNoiseArea2D: Area2D, IArea2D, CanvasItemNotification { node: Node2D }
}
