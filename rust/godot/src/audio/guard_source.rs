//! The guards' side of a playing emitter: keeps a source on the map that the emitter is on.

use godot::prelude::*;
use hammerite_core::hearing::{SourceId, SourceSettings};

use crate::support::node_handle::NodeHandle;
use crate::world::map::Map;
use crate::world::map_handle::Ticket;
use crate::world::registry;

#[derive(Default)]
pub struct GuardSource {
    /// With the settings that the map was last given.
    source: Option<(Ticket<SourceId>, SourceSettings<StringName>)>,
    /// The registry's generation when the map was last looked for.
    looked_in: Option<u64>,
}

impl GuardSource {
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    pub fn is_on_map(&self) -> bool {
        self.source.is_some()
    }

    /// Whether it has looked for a map and found none.
    pub fn lacks_map(&self) -> bool {
        self.looked_in.is_some() && self.source.is_none()
    }

    /// Starts the source, moves it to a new map or changes its settings, whichever is due.
    pub fn update(&mut self, node: NodeHandle, settings: SourceSettings<StringName>) {
        let generation = Some(registry::generation());
        if self.looked_in != generation {
            self.looked_in = generation;
            self.find_map(node, &settings);
        }
        if let Some((ticket, given)) = &mut self.source
            && *given != settings
        {
            ticket.with(|map, id| map.hearing.update_source(id, settings.clone()));
            *given = settings;
        }
    }

    /// Has guards hear it anew, if it is now much louder than they last heard it.
    pub fn report_swell(&self) {
        if let Some((ticket, _)) = &self.source {
            ticket.with(Map::report_swell);
        }
    }

    fn find_map(&mut self, node: NodeHandle, settings: &SourceSettings<StringName>) {
        let map = node.node().and_then(|node| registry::map_of(&node));
        // A map that has left its world and come back has lost its sources.
        if let Some((ticket, _)) = &self.source
            && map.as_ref() == Some(ticket.map())
            && ticket.with(|map, id| map.hearing.has_source(id)) == Some(true)
        {
            return;
        }
        let start = |map: &mut Map| map.start_source(node, settings.clone());
        let ticket = map.and_then(|map| Ticket::new(map, start, Map::stop_source));
        self.source = ticket.map(|ticket| (ticket, settings.clone()));
    }
}
