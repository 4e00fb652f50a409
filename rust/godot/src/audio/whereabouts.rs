//! Where an emitter's sound is for one ear, and its route for a script that asks.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::extent::{Extent, PartSearch, Places, Wanted, least_distance};
use hammerite_core::hearing::SoundType;
use hammerite_core::playback::{RouteQuery, RouteShape, shape_of_places, shape_of_sky};
use hammerite_core::route::{Route, Shortcuts};

use super::ears::Ears;
use super::emitter::Emitter;
use super::to_ear::Location;
use super::viewport_state::{ViewportState, units_of};
use crate::level::Need;
use crate::support::node_handle::ReadPlaces;
use crate::support::units::Units;
use crate::support::{arguments, space};
use crate::world::map::Map;

/// From the ear to where an ambience counts as being. Only its routes give it a direction and a level.
const TO_THE_SKY: Vec3 = Vec3::Y;

impl Emitter {
    /// The cheapest route to a player's ear, as a guard there would get it now. Playback's own may be a few ticks old.
    pub fn route(&self) -> (Arc<Route>, Units) {
        let viewport = if godot::init::is_main_thread() { self.node.get_viewport() } else { None };
        let Some(viewport) = viewport else { return (Route::nowhere(), units_of(None, self.dimension)) };
        let mut ears = Ears::new(viewport, self.dimension);
        ears.update(1.0);
        let (units, extent) = (ears.first().units, self.extent(ears.first().units));
        let routes = ears.all.iter().filter_map(|viewport| self.route_in(viewport, extent.as_ref()));
        (routes.min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap_or_else(Route::nowhere), units)
    }

    /// Those that its sounds of this type come from, if it has any.
    pub fn places_for(&self, sound_type: &StringName, units: Units) -> Option<Arc<Places>> {
        if *sound_type == self.settings.sound_type { self.places.read(units) } else { None }
    }

    /// None for a sound at a point.
    pub(super) fn extent(&self, units: Units) -> Option<Extent> {
        if self.sky_range.is_some() { Some(Extent::Sky) } else { self.places.read(units).map(Extent::Places) }
    }

    /// None when there is no ear, or the sound has no usable position.
    pub(super) fn location(&self, viewport: &ViewportState, extent: Option<&Extent>) -> Option<Location> {
        let ear = viewport.ear_position()?;
        let transform = match space::find_anchor(self.modulation.anchor) {
            Some(anchor) => anchor.get_global_transform(),
            None => self.spatial.transform()?,
        };
        if !arguments::is_position(transform.origin) {
            return None;
        }
        let (start, places) = match extent {
            None => (viewport.units.read(transform.origin), None),
            Some(Extent::Places(places)) => (places.nearest(ear)?, Some(&**places)),
            Some(Extent::Sky) => (ear + TO_THE_SKY, None),
        };
        let source = if viewport.shortcuts.ends().is_empty() {
            start
        } else {
            ear.move_towards(start, least_distance(start, places, ear, &viewport.shortcuts))
        };
        let sound_type = self.sound_type(viewport);
        let guards_reach = sound_type.as_ref().map(|it| it.reach(self.settings.loudness * self.modulation.carry, 1.0));
        let attenuation = self.settings.attenuation(guards_reach, viewport.units);
        let passes_walls = sound_type.is_some_and(|it| it.passes_walls);
        let (reach, extent) = (self.sky_range.unwrap_or(attenuation.reach), extent.map(Extent::version));
        let query =
            RouteQuery { start, source, ear, reach, level_version: viewport.level_version, extent, passes_walls };
        let player_gain = attenuation.player_gain(source.distance(ear));
        Some(Location { query, attenuation, player_gain, occlusion: self.settings.occlusion, transform })
    }

    fn route_in(&self, viewport: &ViewportState, extent: Option<&Extent>) -> Option<Arc<Route>> {
        let query = self.location(viewport, extent)?.query;
        let Some(map) = &viewport.map else { return Some(Arc::new(Route::straight(query.source, query.ear))) };
        let last_asked = self.tracking.to_ears.get(viewport.ear_number).map(|to_ear| &to_ear.asked_route);
        if let Some((asked, route)) = last_asked.and_then(|last| last.borrow().clone())
            && asked.answers(&query)
            && !viewport.is_loading
        {
            return Some(route);
        }
        let route = map.with(|map| {
            let from = heard_part(map, &query, extent).unwrap_or(query.start);
            map.route_to(from, query.end())
        })?;
        last_asked.inspect(|last| _ = last.replace(Some((query, route.clone()))));
        Some(route)
    }

    /// None if guards never hear it.
    fn sound_type(&self, viewport: &ViewportState) -> Option<Arc<SoundType>> {
        let map = viewport.map.as_ref().filter(|_| !self.settings.sound_type.is_empty())?;
        map.with(|map| map.sound_type(&self.settings.sound_type))
    }
}

/// How a sound that is not a point is heard with nothing in the way.
pub fn shape_in_the_open(query: &RouteQuery, extent: &Extent) -> Option<RouteShape> {
    let ways = PartSearch::new(extent.clone(), query.end(), Wanted::NearlyCheapest, Shortcuts::none()).in_the_open();
    match extent {
        Extent::Places(_) => shape_of_places(&ways, query.source.distance(query.ear), 0.0),
        Extent::Sky => shape_of_sky(&ways, query.reach, 0.0),
    }
}

/// Of a sound with places, the part with the cheapest route, else the nearest.
fn heard_part(map: &mut Map, query: &RouteQuery, extent: Option<&Extent>) -> Option<Vec3> {
    let Some(Extent::Places(places)) = extent else { return None };
    map.refresh_level(Need::ThisFrame);
    let ways = map.hearing.ways_from(&mut map.host, places, &[query.end()]);
    ways.into_iter().flatten().next().map(|way| way.part.position).or_else(|| places.nearest_part(query.ear))
}
