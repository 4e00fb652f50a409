//! `HammeriteAudioEngineSound`: how a vehicle's engines sound.

use godot::classes::AudioStream;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use hammerite_core::engine::{Curve, EngineSound, Tag};

use super::motor::HammeriteAudioEngine;
use super::{at_least, finite, ini};
use crate::support::arguments::List;

/// How a vehicle's engines sound, for a [HammeriteAudioEngineEmitter3D].
///
/// A vehicle's `.ini` file in the project is such a resource already: drop it on the emitter. Or make one in the inspector.
///
/// The engines add up to a drive. Pitch, volume and intensity are each `low + (high - low) * drive ** exponent`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct HammeriteAudioEngineSound {
    /// The sound at pitch 1. It loops, whatever its import settings.
    #[export]
    stream: Option<Gd<AudioStream>>,
    /// The engines that add to the drive.
    #[export]
    engines: List<Option<Gd<HammeriteAudioEngine>>>,
    /// How much the throttle matters to throttled engines. At 0 they sound by their intensity alone.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    throttle_factor: f32,
    /// Regular expressions for the whole name of the vehicle's node that the sound sits on. With no match it sits on the emitter.
    #[export]
    part_patterns: PackedStringArray,

    /// The pitch at idle, as a ratio. At 0 the sound stands still and is silent.
    #[export_group(name = "Pitch", prefix = "pitch_")]
    #[export(range = (0.0, 4.0, 0.001, or_greater, suffix = "×"))]
    #[init(val = 1.0)]
    pitch_low: f32,
    /// The pitch at a drive of 1.
    #[export(range = (0.0, 4.0, 0.001, or_greater, suffix = "×"))]
    #[init(val = 2.0)]
    pitch_high: f32,
    /// Below 1 the pitch rises early, above 1 late.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pitch_exponent: f32,

    /// The amplitude at idle, as a ratio.
    #[export_group(name = "Volume", prefix = "volume_")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "×"))]
    #[init(val = 1.0)]
    volume_low: f32,
    /// The amplitude at a drive of 1. The emitter's `max_db` does not cap it.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "×"))]
    #[init(val = 5.0)]
    volume_high: f32,
    /// Below 1 the volume rises early, above 1 late.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    volume_exponent: f32,

    /// The intensity at idle. Guards hear the engine with the emitter's `loudness * (1 + intensity)`.
    #[export_group(name = "Intensity", prefix = "intensity_")]
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    intensity_low: f32,
    /// The intensity at a drive of 1.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[init(val = 0.5)]
    intensity_high: f32,
    /// Below 1 the intensity rises early, above 1 late.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    intensity_exponent: f32,

    /// This sound's name in its file, without `tag:`.
    #[export_group(name = "Tags")]
    #[export]
    tag: GString,
    /// The file's further engine sounds. An emitter picks one with [member HammeriteAudioEngineEmitter3D.tag].
    #[export]
    pub other_sounds: List<Option<Gd<HammeriteAudioEngineSound>>>,
    base: Base<Resource>,
}

/// The resource's values at one moment. An emitter takes one in each tick, so edits apply at once.
#[derive(Default)]
pub struct Snapshot {
    pub rules: EngineSound,
    /// Of `rules.engines`.
    pub names: Vec<StringName>,
    pub stream: Option<Gd<AudioStream>>,
    pub parts: PackedStringArray,
}

#[godot_api]
impl IResource for HammeriteAudioEngineSound {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        // An edit could not be saved into the text. "Make Unique" gives a copy that can be edited.
        if ini::has_extension(&self.base().get_path()) {
            property.usage |= PropertyUsageFlags::READ_ONLY;
        }
    }
}

#[godot_api]
impl HammeriteAudioEngineSound {
    /// Reads the engine sound called [param tag] (without `tag:`) from a vehicle's file, or its first one.
    /// A broken file gives `null`, and one error with the line and the fix. A missing stream is only a warning.
    #[func]
    fn load_ini(path: GString, #[opt(default = "")] tag: GString) -> Option<Gd<Self>> {
        ini::logged(ini::load_one(&path, &tag.to_string()))
    }

    /// The names of the engine sounds in a vehicle's file, without `tag:`.
    #[func]
    fn list_tags(path: GString) -> PackedStringArray {
        ini::logged(ini::tag_names(&path)).unwrap_or_default()
    }

    /// The names of [member engines], without `engine:`.
    #[func]
    fn get_engine_names(&self) -> PackedStringArray {
        self.snapshot().names.iter().map(GString::from).collect()
    }
}

impl HammeriteAudioEngineSound {
    pub fn from_tag(tag: &Tag, stream: Option<Gd<AudioStream>>) -> Gd<Self> {
        let mut resource = Self::new_gd();
        let (mut this, sound) = (resource.bind_mut(), &tag.sound);
        let parts = |curve: Curve| (curve.low, curve.high, curve.exponent);
        (this.pitch_low, this.pitch_high, this.pitch_exponent) = parts(sound.pitch);
        (this.volume_low, this.volume_high, this.volume_exponent) = parts(sound.volume);
        (this.intensity_low, this.intensity_high, this.intensity_exponent) = parts(sound.intensity);
        this.throttle_factor = sound.throttle_factor;
        this.engines.0 = sound.engines.iter().map(|engine| Some(HammeriteAudioEngine::from_core(engine))).collect();
        this.part_patterns = tag.parts.iter().map(GString::from).collect();
        (this.tag, this.stream) = (GString::from(&tag.name), stream);
        drop(this);
        resource
    }

    pub fn snapshot(&self) -> Snapshot {
        let level = |value| finite(value, 1.0, "Each low and high of a HammeriteAudioEngineSound");
        let curve = |low, high, exponent| Curve {
            low: level(low),
            high: level(high),
            exponent: at_least(0.0, exponent, 1.0, "Each exponent of a HammeriteAudioEngineSound"),
        };
        let (names, engines) = self.engines.0.iter_shared().flatten().map(|engine| engine.bind().to_core()).unzip();
        let rules = EngineSound {
            throttle_factor: finite(self.throttle_factor, 1.0, "HammeriteAudioEngineSound.throttle_factor"),
            pitch: curve(self.pitch_low, self.pitch_high, self.pitch_exponent),
            volume: curve(self.volume_low, self.volume_high, self.volume_exponent),
            intensity: curve(self.intensity_low, self.intensity_high, self.intensity_exponent),
            engines,
        };
        Snapshot { rules, names, stream: self.stream.clone(), parts: self.part_patterns.clone() }
    }

    /// `first` and its other sounds, each with its tag.
    pub fn family(first: &Gd<Self>) -> Vec<(GString, Gd<Self>)> {
        let others = first.bind().other_sounds.0.clone();
        let others = others.iter_shared().flatten();
        [first.clone()].into_iter().chain(others).map(|sound| (sound.clone().bind().tag.clone(), sound)).collect()
    }

    /// The member of `first`'s family that is called `tag`; `first` for no tag. The error lists the tags.
    pub fn with_tag(first: &Gd<Self>, tag: &str) -> Result<Gd<Self>, String> {
        if tag.is_empty() {
            return Ok(first.clone());
        }
        let (family, tag) = (Self::family(first), tag.strip_prefix("tag:").unwrap_or(tag));
        family.iter().find(|(name, _)| *name == tag).map(|(_, sound)| sound.clone()).ok_or_else(|| {
            let known = family.iter().map(|(name, _)| name.to_string()).collect::<Vec<_>>().join(", ");
            format!("there is no engine sound called \"{tag}\". Use one of: {known}.")
        })
    }
}
