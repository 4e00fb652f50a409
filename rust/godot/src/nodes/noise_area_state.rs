//! What a noise area of either kind holds, and how it keeps its map informed.

use godot::classes::notify::NodeNotification;

use super::stateful::Stateful;
use crate::support::arguments::{self, is_amount};
use crate::support::node_handle::Spatial;
use crate::world::areas::AreaSettings;
use crate::world::map::Map;
use crate::world::map_handle::Ticket;
use crate::world::registry::{self, Presence};

pub struct NoiseAreaState {
    pub strength: f64,
    pub fade_distance: f64,
    pub covers: bool,
    /// Some for an ambience, which has all that is under open sky in place of shapes: whether it plays.
    ambience: Option<bool>,
    node: Spatial,
    /// While it is in a world.
    presence: Option<Presence>,
    /// While that world has a map.
    on_map: Option<Ticket<u64>>,
}

impl NoiseAreaState {
    pub fn new(node: Spatial) -> Self {
        Self { strength: 100.0, fade_distance: 2.0, covers: true, ambience: None, node, presence: None, on_map: None }
    }

    /// That of an ambience which does not play yet.
    pub fn under_open_sky(node: Spatial, range: f64) -> Self {
        Self { strength: 0.0, fade_distance: range, ambience: Some(false), ..Self::new(node) }
    }

    /// Of an ambience.
    pub fn set_playing(&mut self, is_playing: bool) {
        if self.ambience != Some(is_playing) {
            self.change(|this| this.ambience = Some(is_playing));
        }
    }

    /// # Safety
    /// This state is a field of its own node, which is an `Area`.
    pub unsafe fn on_notification<Area: Stateful<Self>>(&mut self, what: i32) {
        if self.node.dimension().is_exit(what) {
            self.on_map = None;
            self.presence = None;
        }
        if self.node.dimension().is_entry(what) {
            let on_new_manager = |area| Area::edit_state_of(area, Self::find_map);
            // SAFETY: as the caller has promised.
            self.presence = unsafe { Presence::new(self.node.clone(), on_new_manager) };
            self.find_map();
        }
        if NodeNotification::from(what) == NodeNotification::CHILD_ORDER_CHANGED {
            self.tell_map();
        }
    }

    /// By which its map knows it.
    pub fn number(&self) -> Option<u64> {
        self.on_map.as_ref().map(Ticket::id)
    }

    pub fn set_strength(&mut self, strength: f64) {
        let what = if self.ambience.is_some() { "an ambience's strength" } else { "a noise area's strength" };
        if is_amount(&self.node, what, strength) {
            self.change(|this| this.strength = strength);
        }
    }

    pub fn set_fade_distance(&mut self, distance: f64) {
        if is_amount(&self.node, "a noise area's fade_distance", distance) {
            self.change(|this| this.fade_distance = distance);
        }
    }

    pub fn set_covers(&mut self, covers: bool) {
        self.change(|this| this.covers = covers);
    }

    fn find_map(&mut self) {
        self.on_map = None;
        if let Some(presence) = &self.presence
            && let Some(map) = registry::map_of(&self.node.node())
        {
            let remove = |map: &mut Map, number| map.areas.remove(number, &mut map.hearing);
            self.on_map = Ticket::new(map, |_| presence.number(), remove);
        }
        self.tell_map();
    }

    fn change(&mut self, change: impl FnOnce(&mut Self)) {
        if self.presence.is_none()
            || arguments::is_on_main_thread("a property of a noise area or an ambience in the tree")
        {
            change(self);
            self.tell_map();
        }
    }

    fn tell_map(&self) {
        if let (Some(presence), Some(ticket)) = (&self.presence, &self.on_map) {
            let strength = if self.ambience == Some(false) { 0.0 } else { self.strength as f32 };
            let (fade_distance, is_sky) = (self.fade_distance as f32, self.ambience.is_some());
            let settings = AreaSettings { strength, fade_distance, covers: self.covers, is_sky };
            ticket.with(|map, number| map.areas.put(number, presence.handle(), settings));
        }
    }
}
