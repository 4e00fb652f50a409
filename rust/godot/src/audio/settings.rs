//! An emitter's plain properties: their defaults, which are those of Godot's own players, and their limits.

use godot::classes::{AudioServer, Engine};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use hammerite_core::hearing::LARGEST;
use hammerite_core::playback::{Attenuation, AttenuationModel, Fade, Shelf};

use crate::support::space::Dimension;
use crate::support::units::Units;

/// An `AudioStreamPlayer2D`'s default, in pixels.
const MAX_DISTANCE_2D: f32 = 2000.0;
/// The highest volume.
pub const MAX_DB: f32 = 200.0;

/// Of both dimensions. A class shows those that its kind of player has.
#[derive(Clone, PartialEq)]
pub struct Settings {
    pub sound_type: StringName,
    pub loudness: f32,
    pub report_interval: f32,
    pub loudness_follows_signal: bool,
    pub full_signal_db: f32,
    pub attenuation_model: i64,
    /// The power of a 2D sound's fall with distance.
    pub attenuation: f32,
    pub volume_db: f32,
    pub unit_size: f32,
    pub max_db: f32,
    pub pitch_scale: f32,
    pub autoplay: bool,
    pub max_distance: f32,
    pub max_polyphony: i64,
    pub panning_strength: f32,
    pub occlusion: f32,
    pub bus: StringName,
    pub area_mask: i64,
    pub playback_type: i64,
    pub emission_angle_enabled: bool,
    pub emission_angle_degrees: f32,
    pub emission_angle_filter_attenuation_db: f32,
    pub attenuation_filter_cutoff_hz: f32,
    pub attenuation_filter_db: f32,
    pub doppler_tracking: i64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sound_type: StringName::default(),
            loudness: 1.0,
            report_interval: 0.5,
            loudness_follows_signal: false,
            full_signal_db: -20.0,
            attenuation_model: 0,
            attenuation: 1.0,
            volume_db: 0.0,
            unit_size: 10.0,
            max_db: 3.0,
            pitch_scale: 1.0,
            autoplay: false,
            max_distance: 0.0,
            max_polyphony: 1,
            panning_strength: 1.0,
            occlusion: 1.0,
            bus: "Master".into(),
            area_mask: 1,
            playback_type: 0,
            emission_angle_enabled: false,
            emission_angle_degrees: 45.0,
            emission_angle_filter_attenuation_db: -12.0,
            attenuation_filter_cutoff_hz: 5000.0,
            attenuation_filter_db: -24.0,
            doppler_tracking: 0,
        }
    }
}

impl Settings {
    /// Those of a new node.
    pub fn new(dimension: Dimension) -> Self {
        match dimension {
            Dimension::Solid => Self::default(),
            Dimension::Flat => Self { max_distance: MAX_DISTANCE_2D, ..Self::default() },
        }
    }

    /// `volume_db` as a ratio.
    pub fn volume_linear(&self) -> f32 {
        10.0_f32.powf(self.volume_db / 20.0)
    }

    pub fn set_volume_linear(&mut self, ratio: f32) {
        self.volume_db = 20.0 * ratio.log10();
    }

    /// The first rule that a value breaks.
    pub fn broken_rule(&self) -> Option<&'static str> {
        let within = |value: f32, low: f32, high: f32| (low..=high).contains(&value);
        let (tiny, huge) = (f32::MIN_POSITIVE, f32::MAX);
        let rules = [
            (within(self.loudness, 0.0, LARGEST), "loudness must be 0 to 1e9"),
            (self.report_interval >= 0.0, "report_interval must be 0 or more"),
            (within(self.full_signal_db, -80.0, 24.0), "full_signal_db must be -80 to 24"),
            ((0..=3).contains(&self.attenuation_model), "attenuation_model must be one of the ATTENUATION_ constants"),
            (within(self.attenuation, 0.0, huge), "attenuation must be finite and 0 or more"),
            (self.volume_db <= MAX_DB, "volume_db must be a number up to 200, and volume_linear 0 or more"),
            (within(self.unit_size, tiny, 1.0e9), "unit_size must be over 0 and at most 1e9"),
            (self.max_db <= MAX_DB, "max_db must be a number up to 200"),
            (within(self.pitch_scale, tiny, huge), "pitch_scale must be finite and over 0"),
            (self.max_distance >= 0.0, "max_distance must be 0 or more"),
            ((1..=1024).contains(&self.max_polyphony), "max_polyphony must be 1 to 1024"),
            (within(self.panning_strength, 0.0, 100.0), "panning_strength must be 0 to 100"),
            (within(self.occlusion, 0.0, 1.0), "occlusion must be 0 to 1"),
            ((0..=2).contains(&self.playback_type), "playback_type must be an AudioServer.PlaybackType"),
            (within(self.emission_angle_degrees, 0.0, 90.0), "emission_angle_degrees must be 0 to 90"),
            (
                within(self.emission_angle_filter_attenuation_db, -80.0, 24.0),
                "emission_angle_filter_attenuation_db must be -80 to 24",
            ),
            (
                within(self.attenuation_filter_cutoff_hz, 1.0, 22_050.0),
                "attenuation_filter_cutoff_hz must be 1 to 22050",
            ),
            (within(self.attenuation_filter_db, -80.0, 24.0), "attenuation_filter_db must be -80 to 24"),
            (
                (0..=2).contains(&self.doppler_tracking),
                "doppler_tracking must be one of the DOPPLER_TRACKING_ constants",
            ),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
    }

    /// In metres. `guards_reach` is where guards stop hearing the sound, if they hear it at all.
    pub fn attenuation(&self, guards_reach: Option<f32>, units: Units) -> Attenuation {
        let model = match (units.dimension, self.attenuation_model) {
            (Dimension::Flat, _) => AttenuationModel::Curve(self.attenuation),
            (_, 0) => AttenuationModel::Inverse,
            (_, 1) => AttenuationModel::InverseSquare,
            (_, 2) => AttenuationModel::Logarithmic,
            _ => AttenuationModel::Disabled,
        };
        let reach = match (guards_reach, units.dimension) {
            _ if self.max_distance > 0.0 => self.max_distance / units.per_metre,
            (Some(reach), _) => reach,
            (None, Dimension::Solid) => f32::INFINITY,
            // With no end, a 2D sound would not fade at all.
            (None, Dimension::Flat) => MAX_DISTANCE_2D / units.per_metre,
        };
        // In 2D the fade is all the attenuation that there is.
        let fade = if self.max_distance > 0.0 || units.dimension == Dimension::Flat { Fade::Even } else { Fade::Late };
        Attenuation { model, unit_size: self.unit_size, volume_db: self.volume_db, max_db: self.max_db, reach, fade }
    }

    /// For a sound that distance leaves with `gain`, and that is heard so many radians off the way it faces.
    pub fn shelf(&self, gain: f32, off_axis: impl FnOnce() -> f32, dimension: Dimension) -> Shelf {
        if dimension == Dimension::Flat {
            return Shelf::FLAT;
        }
        let mut decibels = (1.0 - gain.min(1.0)) * self.attenuation_filter_db;
        if self.emission_angle_enabled && off_axis().to_degrees() > self.emission_angle_degrees {
            decibels += self.emission_angle_filter_attenuation_db;
        }
        Shelf::new(decibels, self.attenuation_filter_cutoff_hz)
    }
}

/// Lets the inspector offer the project's buses.
pub fn suggest_values(property: &mut PropertyInfo) {
    if property.property_name == "bus" && Engine::singleton().is_editor_hint() {
        let server = AudioServer::singleton();
        let buses: PackedStringArray = (0..server.get_bus_count()).map(|bus| server.get_bus_name(bus)).collect();
        property.hint_info =
            PropertyHintInfo { hint: PropertyHint::ENUM, hint_string: GString::from(",").join(&buses) };
    }
}
