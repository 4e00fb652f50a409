//! `HammeriteAudioNoiseArea3D` and `HammeriteAudioNoiseArea2D`.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{Area2D, Area3D, IArea2D, IArea3D};
use godot::prelude::*;

use crate::support::arguments::{self, is_amount};
use crate::support::findings;
use crate::support::space::Dimension;
use crate::world::areas::AreaSettings;
use crate::world::map::Map;
use crate::world::map_handle::Ticket;
use crate::world::registry::{self, Presence};

macro_rules! noise_area_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident: $base:ident, $interface:ident, $notification:ident {
            node: $node:ident, dimension: $dimension:expr
        }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// How strong the noise is inside the shapes. It drowns what arrives there at under half of it. 0 turns it off.
            #[export(range = (0.0, 1000.0, 0.1, or_greater))]
            #[var(set)]
            #[init(val = 100.0)]
            strength: f64,
            /// How far outside the shapes the noise has faded to nothing. It is measured along a route, so the noise does not
            /// fade through walls and floors.
            #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
            #[var(set)]
            #[init(val = 2.0)]
            fade_distance: f64,
            /// Whether it also hides the sounds that are made in it. One under half of the noise at its place reaches no
            /// receiver.
            #[export]
            #[var(set)]
            #[init(val = true)]
            covers: bool,
            /// While it is in a world.
            in_world: Option<Presence>,
            /// While that world has a map.
            on_map: Option<Ticket<u64>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                findings::warnings_of(self.base().instance_id())
            }

            fn on_notification(&mut self, what: $notification) {
                if $dimension.is_exit(what.into()) {
                    self.on_map = None;
                    self.in_world = None;
                }
                if $dimension.is_entry(what.into()) {
                    // SAFETY: it goes into a field of its own node.
                    self.in_world = unsafe { Presence::new(self.to_gd().upcast::<$node>().into(), Self::on_new_manager) };
                    self.find_map();
                }
                if what == $notification::CHILD_ORDER_CHANGED {
                    self.tell_map();
                }
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn set_strength(&mut self, strength: f64) {
                if is_amount("a noise area's strength", strength) {
                    self.change(|this| this.strength = strength);
                }
            }

            #[func]
            fn set_fade_distance(&mut self, distance: f64) {
                if is_amount("a noise area's fade_distance", distance) {
                    self.change(|this| this.fade_distance = distance);
                }
            }

            #[func]
            fn set_covers(&mut self, covers: bool) {
                self.change(|this| this.covers = covers);
            }
        }

        impl $class {
            /// By which its map knows it.
            pub fn number(&self) -> Option<u64> {
                self.on_map.as_ref().map(Ticket::id)
            }

            fn on_new_manager(area: InstanceId) {
                if let Ok(mut area) = Gd::<Self>::try_from_instance_id(area) {
                    area.bind_mut().find_map();
                }
            }

            fn find_map(&mut self) {
                self.on_map = None;
                if let Some(presence) = &self.in_world
                    && let Some(map) = registry::map_of(&self.to_gd().upcast())
                {
                    let remove = |map: &mut Map, number| map.areas.remove(number, &mut map.hearing);
                    self.on_map = Ticket::new(map, |_| presence.number(), remove);
                }
                self.tell_map();
            }

            fn change(&mut self, change: impl FnOnce(&mut Self)) {
                if self.in_world.is_none() || arguments::is_on_main_thread("a property of a noise area in the tree") {
                    change(self);
                    self.tell_map();
                }
            }

            fn tell_map(&self) {
                if let (Some(presence), Some(ticket)) = (&self.in_world, &self.on_map) {
                    let (strength, fade_distance) = (self.strength as f32, self.fade_distance as f32);
                    let settings = AreaSettings { strength, fade_distance, covers: self.covers };
                    ticket.with(|map, number| map.areas.put(number, presence.handle(), settings));
                }
            }
        }
    };
}

noise_area_class! {
    /// A noisy place: a river, rain in the yard, a boiler room. Give it collision shapes, as you would any area.
    ///
    /// Its steady noise masks for every receiver inside those shapes, and fades to nothing outside them. Receivers never
    /// hear it as a sound, and it plays nothing for the player.
    struct HammeriteAudioNoiseArea3D: Area3D, IArea3D, Node3DNotification { node: Node3D, dimension: Dimension::Solid }
}

noise_area_class! {
    /// A noisy place in a 2D level: a river, a forge. Give it collision shapes, as you would any area.
    ///
    /// Its steady noise masks for every receiver inside those shapes, and fades to nothing outside them. Receivers never
    /// hear it as a sound, and it plays nothing for the player.
    struct HammeriteAudioNoiseArea2D: Area2D, IArea2D, CanvasItemNotification { node: Node2D, dimension: Dimension::Flat }
}
