//! `HammeriteAudioNoiseArea3D`.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

use crate::support::arguments::{self, is_amount};
use crate::support::findings;
use crate::support::node_handle::NodeLease;
use crate::world::areas::AreaSettings;
use crate::world::map::Map;
use crate::world::map_handle::Ticket;
use crate::world::registry::{self, Membership};

/// A noisy place: a river, rain in the yard, a boiler room. Give it collision shapes, as you would any area.
///
/// Its steady noise masks for every receiver inside those shapes, and fades to nothing outside them. Receivers never
/// hear it as a sound, and it plays nothing for the player.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct HammeriteAudioNoiseArea3D {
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
    in_world: Option<(Membership, NodeLease)>,
    /// While that world has a map.
    on_map: Option<Ticket<u64>>,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for HammeriteAudioNoiseArea3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        findings::warnings_of(self.base().instance_id())
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD | Node3DNotification::EXTENSION_RELOADED => {
                // SAFETY: the lease goes into a field of its own node.
                let lease = unsafe { NodeLease::new(self.to_gd().upcast::<Node3D>()) };
                let membership = Membership::new(&self.to_gd().upcast(), Self::on_new_manager);
                self.in_world = membership.map(|membership| (membership, lease));
                self.find_map();
            }
            Node3DNotification::EXIT_WORLD => {
                self.on_map = None;
                self.in_world = None;
            }
            Node3DNotification::CHILD_ORDER_CHANGED => self.tell_map(),
            _ => {}
        }
    }
}

#[godot_api]
impl HammeriteAudioNoiseArea3D {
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

impl HammeriteAudioNoiseArea3D {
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
        if let Some((membership, _)) = &self.in_world
            && let Some(map) = registry::map_of(&self.to_gd().upcast::<Node3D>())
        {
            let remove = |map: &mut Map, number| map.areas.remove(number, &mut map.hearing);
            self.on_map = Ticket::new(map, |_| membership.number, remove);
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
        if let (Some((_, lease)), Some(ticket)) = (&self.in_world, &self.on_map) {
            let (strength, fade_distance) = (self.strength as f32, self.fade_distance as f32);
            let settings = AreaSettings { strength, fade_distance, covers: self.covers };
            ticket.with(|map, number| map.areas.put(number, lease.handle(), settings));
        }
    }
}
