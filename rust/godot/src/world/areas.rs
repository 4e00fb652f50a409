//! A map's noise areas. Each is given to the core again only when it has been edited or has moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Affine3A;
use godot::prelude::*;
use hammerite_core::extent::{AreaShape, Volume};
use hammerite_core::hearing::{Hearing, NoiseArea};

use super::area_shapes::shapes_of;
use super::host::GodotHost;
use crate::support::convert::to_affine;
use crate::support::node_handle::NodeHandle;
use crate::support::units::Units;

/// No signal tells that a shape was moved or disabled, so each update reads the shapes of so many areas in turn.
const READ_IN_AN_UPDATE: usize = 8;

#[derive(Clone, Copy)]
pub struct AreaSettings {
    pub strength: f32,
    pub fade_distance: f32,
    pub covers: bool,
    /// It is an ambience, which has all that is under open sky in place of shapes.
    pub is_sky: bool,
}

#[derive(Default)]
pub struct Areas {
    /// Changes whenever an area has, as of the last `update`.
    pub version: u64,
    /// By their number in the registry.
    entries: BTreeMap<u64, Entry>,
    /// The place in `entries` of the next one to be read.
    next_to_read: usize,
    /// Those of the last update.
    units: Option<Units>,
}

struct Entry {
    node: NodeHandle,
    settings: AreaSettings,
    name: StringName,
    shapes: Vec<(Transform3D, AreaShape)>,
    /// One for each of `shapes`.
    volumes: Vec<Option<Volume>>,
    /// The node's, when the core was last told. None while the core has to be told again.
    pose: Option<Transform3D>,
}

impl Areas {
    /// Adds the area, or notes that it was edited.
    pub fn put(&mut self, number: u64, node: NodeHandle, settings: AreaSettings) {
        let name = StringName::default();
        let new = || Entry { node, settings, name, shapes: Vec::new(), volumes: Vec::new(), pose: None };
        let entry = self.entries.entry(number).or_insert_with(new);
        (entry.settings, entry.pose) = (settings, None);
    }

    pub fn remove(&mut self, number: u64, hearing: &mut Hearing<GodotHost>) {
        self.entries.remove(&number);
        hearing.areas.remove(&number);
        self.version += 1;
    }

    pub fn update(&mut self, hearing: &mut Hearing<GodotHost>, units: Units) {
        let has_new_units = self.units.replace(units) != Some(units);
        let (count, first) = (self.entries.len(), self.next_to_read);
        for (at, (&number, entry)) in self.entries.iter_mut().enumerate() {
            if entry.pose.is_none() || (at + count - first % count) % count < READ_IN_AN_UPDATE {
                entry.read();
            }
            if let Some(pose) = entry.node.transform().filter(|&pose| has_new_units || Some(pose) != entry.pose) {
                entry.pose = Some(pose);
                hearing.areas.insert(number, Arc::new(entry.to_core(units.scale() * to_affine(pose))));
                self.version += 1;
            }
        }
        self.next_to_read = (first + READ_IN_AN_UPDATE) % count.max(1);
    }
}

impl Entry {
    fn read(&mut self) {
        let Some(area) = self.node.node() else { return };
        let (shapes, name) = (shapes_of(&area), area.get_name());
        if shapes == self.shapes && name == self.name {
            return;
        }
        if !shapes.iter().map(|(_, shape)| shape).eq(self.shapes.iter().map(|(_, shape)| shape)) {
            self.volumes = shapes.iter().map(|(_, shape)| Volume::new(shape)).collect();
        }
        (self.shapes, self.name, self.pose) = (shapes, name, None);
    }

    fn to_core(&self, pose: Affine3A) -> NoiseArea {
        let AreaSettings { strength, fade_distance, covers, is_sky } = self.settings;
        if is_sky {
            let position = pose.translation.into();
            return NoiseArea::under_open_sky(&self.name.to_string(), strength, fade_distance, covers, position);
        }
        let volumes = self.volumes.iter().zip(&self.shapes);
        let placed = volumes.filter_map(|(volume, (local, _))| volume.as_ref()?.placed(pose * to_affine(*local)));
        NoiseArea::new(&self.name.to_string(), strength, fade_distance, covers, placed.collect())
    }
}
