//! The bus of the area that a sound is in. The hidden player would look only where the sound seems to be.

use godot::classes::{Area2D, Area3D, AudioServer, PhysicsPointQueryParameters2D, PhysicsPointQueryParameters3D};
use godot::prelude::*;

use super::settings::Settings;
use crate::support::convert::{flatten, to_core};
use crate::support::node_handle::Spatial;

/// What the hidden player is to have.
#[derive(Clone, PartialEq)]
pub struct Busing {
    pub bus: StringName,
    pub area_mask: u32,
}

impl Busing {
    /// The emitter's own.
    pub fn of(settings: &Settings) -> Self {
        Self { bus: settings.bus.clone(), area_mask: settings.area_mask as u32 }
    }

    /// For a sound at `source` that seems to be at `place`, in the game's units. Only in a physics tick.
    pub fn among_areas(self, node: &Spatial, source: Vector3, place: Vector3) -> Self {
        if self.area_mask == 0 || AudioServer::singleton().get_bus_count() == 1 {
            return self;
        }
        let at_source = bus_at(node, source, self.area_mask);
        let at_place = if place == source { at_source.clone() } else { bus_at(node, place, self.area_mask) };
        let bus = at_source.unwrap_or(self.bus);
        let is_misleading = at_place.is_some_and(|other| other != bus);
        Self { bus, area_mask: if is_misleading { 0 } else { self.area_mask } }
    }
}

/// As Godot's players choose it: the first area that has any say in audio counts. An engine without physics has no space.
fn bus_at(node: &Spatial, point: Vector3, mask: u32) -> Option<StringName> {
    match node {
        Spatial::Solid(node) => {
            let mut space = node.get_world_3d()?.get_direct_space_state()?;
            let mut query = PhysicsPointQueryParameters3D::new_gd();
            query.set_position(point);
            query.set_collision_mask(mask);
            query.set_collide_with_areas(true);
            query.set_collide_with_bodies(false);
            let hits = space.intersect_point(&query);
            let area =
                areas::<Area3D>(&hits).find(|area| area.is_overriding_audio_bus() || area.is_using_reverb_bus())?;
            area.is_overriding_audio_bus().then(|| area.get_audio_bus_name())
        }
        Spatial::Flat(node) => {
            let mut space = node.get_world_2d()?.get_direct_space_state()?;
            let mut query = PhysicsPointQueryParameters2D::new_gd();
            query.set_position(flatten(to_core(point)));
            query.set_collision_mask(mask);
            query.set_collide_with_areas(true);
            query.set_collide_with_bodies(false);
            let hits = space.intersect_point(&query);
            areas::<Area2D>(&hits).find(|area| area.is_overriding_audio_bus()).map(|area| area.get_audio_bus_name())
        }
    }
}

fn areas<Area: GodotClass>(hits: &Array<VarDictionary>) -> impl Iterator<Item = Gd<Area>> {
    hits.iter_shared().filter_map(|hit| hit.get("collider")?.try_to().ok())
}
