//! What a link of either kind holds, and how it keeps its map informed.

use godot::prelude::*;
use hammerite_core::hearing::LARGEST;

use super::stateful::Stateful;
use crate::level::{LinkNodes, LinkSettings};
use crate::support::convert::to_core;
use crate::support::node_handle::Spatial;
use crate::support::{arguments, complain};
use crate::world::map::Map;
use crate::world::map_handle::Ticket;
use crate::world::registry::{self, Presence};

pub struct LinkState {
    /// The start and the end, under the node. Those of a 2D link are lifted into 3D.
    pub ends: [Vector3; 2],
    pub length: f64,
    pub muffling: f64,
    pub enabled: bool,
    node: Spatial,
    /// While it is in a world.
    presence: Option<Presence>,
    /// While that world has a map.
    on_map: Option<Ticket<u64>>,
}

impl LinkState {
    pub fn new(node: Spatial) -> Self {
        Self {
            ends: [Vector3::ZERO; 2],
            length: -1.0,
            muffling: 0.0,
            enabled: true,
            node,
            presence: None,
            on_map: None,
        }
    }

    /// # Safety
    /// This state is a field of its own node, which is a `Link`.
    pub unsafe fn on_notification<Link: Stateful<Self>>(&mut self, what: i32) {
        if self.node.dimension().is_exit(what) {
            self.on_map = None;
            self.presence = None;
        }
        if self.node.dimension().is_entry(what) {
            let on_new_manager = |link| Link::edit_state_of(link, Self::find_map);
            // SAFETY: as the caller has promised.
            self.presence = unsafe { Presence::new(self.node.clone(), on_new_manager) };
            self.find_map();
        }
    }

    /// `end` is 0 for the start.
    pub fn set_end(&mut self, end: usize, position: Vector3) {
        match arguments::fault_of_position(position) {
            None => self.change(|this| this.ends[end] = position),
            Some(fault) => complain::error_of(&self.node, format!("an end of a link was {fault}")),
        }
    }

    pub fn set_length(&mut self, length: f64) {
        if length <= LARGEST.into() {
            self.change(|this| this.length = length);
        } else {
            complain::error_of(
                &self.node,
                "a link's length is refused. Give a finite number of metres, or -1 for the straight distance.",
            );
        }
    }

    pub fn set_muffling(&mut self, share: f64) {
        if (0.0..=1.0).contains(&share) {
            self.change(|this| this.muffling = share);
        } else {
            complain::error_of(&self.node, "a link's muffling is refused. Give a number from 0 to 1.");
        }
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Self)) {
        if self.presence.is_none() || arguments::is_on_main_thread("a property of a link in the tree") {
            change(self);
            self.tell_map();
        }
    }

    fn find_map(&mut self) {
        self.on_map = None;
        if let Some(presence) = &self.presence
            && let Some(map) = registry::map_of(&self.node.node())
        {
            let remove = |map: &mut Map, number| with_links(map, |links| links.remove(number));
            self.on_map = Ticket::new(map, |_| presence.number(), remove);
        }
        self.tell_map();
    }

    fn tell_map(&self) {
        let (Some(presence), Some(ticket)) = (&self.presence, &self.on_map) else { return };
        let length = (self.length >= 0.0).then_some(self.length as f32);
        let settings = LinkSettings { ends: self.ends.map(to_core), length, muffling: self.muffling as f32 };
        let tell = |links: &mut LinkNodes, number| {
            if self.enabled { links.put(number, presence.handle(), settings) } else { links.remove(number) }
        };
        ticket.with(|map, number| with_links(map, |links| tell(links, number)));
    }
}

fn with_links(map: &mut Map, work: impl FnOnce(&mut LinkNodes)) {
    if let Some(level) = &mut map.host.level {
        work(&mut level.links);
    }
}
