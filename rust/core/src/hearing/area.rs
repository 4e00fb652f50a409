//! A place that is noisy throughout: a river, a boiler room, or all that is under open sky.

use std::sync::Arc;

use glam::Vec3;

use super::sound::SoundType;
use crate::extent::{Volume, left_indoors};
use crate::geometry::Bounds;

/// Of the curve by which the noise of the open sky fades indoors.
const FALLOFF_SAMPLES: usize = 128;
/// Guards hear only its cheapest route, which counts as so many openings.
const OPENINGS: f32 = 1.5;
/// A type with a range of 0 would carry as far as its strength says.
const LEAST_RANGE: f32 = 1e-3;

pub struct NoiseArea {
    /// Its name, its strength and whether it covers. The range is the distance over which it fades.
    pub(super) sound_type: Arc<SoundType>,
    pub(super) volumes: Vec<Volume>,
    /// Some if it is all that is under open sky: the place round which the editor shows it.
    pub(super) sky: Option<Vec3>,
}

impl NoiseArea {
    pub fn new(name: &str, strength: f32, fade_distance: f32, covers: bool, volumes: Vec<Volume>) -> Self {
        let named = SoundType::named(format!("the noise area {name}"));
        let sound_type = Arc::new(SoundType { strength, range: fade_distance, covers, ..named });
        Self { sound_type, volumes, sky: None }
    }

    /// The noise of an ambience whose node is at `position`.
    pub fn under_open_sky(name: &str, strength: f32, range: f32, covers: bool, position: Vec3) -> Self {
        let (named, range) = (SoundType::named(format!("the ambience {name}")), range.max(LEAST_RANGE));
        let depths = (0..=FALLOFF_SAMPLES).map(|sample| range * sample as f32 / FALLOFF_SAMPLES as f32);
        let falloff = depths.map(|depth| left_indoors(depth, depth / range, OPENINGS)).collect();
        let sound_type = Arc::new(SoundType { strength, range, covers, falloff, ..named });
        Self { sound_type, volumes: Vec::new(), sky: Some(position) }
    }

    pub fn strength(&self) -> f32 {
        self.sound_type.strength
    }

    /// The middle and the radius of a ball that holds the area and its fade. None if it has no shape.
    pub fn bounding_ball(&self) -> Option<(Vec3, f32)> {
        if let Some(position) = self.sky {
            return Some((position, 2.0 * self.sound_type.range));
        }
        let bounds = self.volumes.iter().map(Volume::bounds).reduce(Bounds::union)?;
        Some((bounds.center().into(), bounds.half_size().length() + self.sound_type.range))
    }
}
