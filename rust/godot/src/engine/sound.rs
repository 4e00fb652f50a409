//! `HammeriteAudioEngineSound`: how a vehicle's engines sound.

use godot::classes::AudioStream;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use hammerite_core::engine::{
    Curve, Engine, EngineSound, StreamPath, Tag, ThrottleSeconds, VehicleFile, check_gears, check_layers, units,
};

use super::ini;
use super::layer::HammeriteAudioEngineLayer;
use super::mistakes::Mistakes;
use super::motor::HammeriteAudioEngine;
use super::pitchable::complain_if_fixed_pitch;
use super::snapshot::{Snapshot, Streams};
use crate::support::arguments::List;

/// How a vehicle's engines sound, for a [HammeriteAudioEngineEmitter3D].
///
/// A vehicle's `.ini` file in the project is such a resource already: drop it on the emitter. Or make one in the inspector.
///
/// The engines add up to a drive. Pitch, volume and intensity are each `low + (high - low) * drive ** exponent`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct HammeriteAudioEngineSound {
    /// The sound at pitch 1. It loops, whatever its import settings. With [member layers] it does not play.
    #[export]
    stream: Option<Gd<AudioStream>>,
    /// Loops that were recorded at different revs. The engine fades between them as its drive changes.
    #[export]
    layers: List<Option<Gd<HammeriteAudioEngineLayer>>>,
    /// Loops that were recorded with the throttle shut. They take over from [member layers] as it shuts, at the same
    /// pitch. Below the lowest of them, the idle loop goes on playing.
    #[export]
    coast_layers: List<Option<Gd<HammeriteAudioEngineLayer>>>,
    /// Plays when the emitter starts. The loops come in as it ends.
    #[export]
    start_sound: Option<Gd<AudioStream>>,
    /// Takes over from the loops when the emitter is stopped.
    #[export]
    stop_sound: Option<Gd<AudioStream>>,
    /// The engines that add to the drive. With none, the sound has one throttled engine, `acc`.
    #[export]
    engines: List<Option<Gd<HammeriteAudioEngine>>>,
    /// How much the throttle matters to throttled engines. At 0 they sound by their intensity alone.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    throttle_factor: f32,
    /// Regular expressions for the whole name of the vehicle's node that the sound sits on. With no match it sits on the emitter.
    #[export]
    part_patterns: PackedStringArray,

    /// The drive that full throttle gives at a standstill, for an engine with a factor of 1.
    #[export_group(name = "Driving")]
    #[export(range = (0.0, 1.0, 0.01))]
    free_rev: f32,
    /// The share of the drive that is left with the throttle shut, unless [member throttle_factor] leaves more. At 0, a
    /// sound with [member coast_layers] or a [member coast_volume] below 1 keeps all of its drive.
    #[export(range = (0.0, 1.0, 0.01))]
    coast: f32,
    /// The share of the volume that is left with the throttle shut, also at idle.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    coast_volume: f32,
    /// How long the throttle takes to rise (x) and to fall (y) 95% of the way to its input.
    #[export]
    #[var(hint = RANGE, hint_string = "0,5,0.01,or_greater,suffix:s")]
    #[init(val = Vector2::new(ThrottleSeconds::DEFAULT.rise, ThrottleSeconds::DEFAULT.fall))]
    throttle_seconds: Vector2,
    /// The intensity at which each gear tops out, from the first gear to the last: above 0, rising, and up to 1. The
    /// gears belong to the throttled engine with the largest factor.
    #[export]
    gears: PackedFloat32Array,
    /// The top speed in reverse, as a share of the vehicle's. At 0 it is that of first gear.
    #[export(range = (0.0, 1.0, 0.01))]
    reverse_gear: f32,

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
    other_sounds: List<Option<Gd<HammeriteAudioEngineSound>>>,
    base: Base<Resource>,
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
        let tag = tag.to_string();
        ini::logged(match ini::exported(&path) {
            Some(first) => Self::with_tag(&first, &tag).map_err(|why| format!("{path}: {why}")),
            None => ini::read(&path, |file| file.tag(&tag)).map(|tag| Self::from_tag(&path, &tag)),
        })
    }

    /// The names of the engine sounds in a vehicle's file, without `tag:`.
    #[func]
    fn list_tags(path: GString) -> PackedStringArray {
        if let Some(first) = ini::exported(&path) {
            return Self::family(&first).into_iter().map(|(tag, _)| tag).collect();
        }
        let names = ini::read(&path, |file| Ok(file.tag_names().into_iter().map(GString::from).collect()));
        ini::logged(names).unwrap_or_default()
    }

    /// The names of [member engines], without `engine:`.
    #[func]
    fn get_engine_names(&self) -> PackedStringArray {
        self.snapshot().names.iter().map(GString::from).collect()
    }
}

impl HammeriteAudioEngineSound {
    /// The file's first sound, which holds the others.
    pub fn from_file(path: &GString) -> Result<Gd<Self>, String> {
        let tags = ini::read(path, VehicleFile::tags)?;
        let mut first = Self::from_tag(path, &tags[0]);
        let others = tags[1..].iter().map(|tag| Some(Self::from_tag(path, tag))).collect();
        first.bind_mut().other_sounds.0 = others;
        Ok(first)
    }

    fn from_tag(file: &GString, tag: &Tag) -> Gd<Self> {
        for warning in &tag.warnings {
            ini::warn(file, warning);
        }
        let mut resource = Self::new_gd();
        let (mut this, sound) = (resource.bind_mut(), &tag.sound);
        let parts = |curve: Curve| (curve.low, curve.high, curve.exponent);
        (this.pitch_low, this.pitch_high, this.pitch_exponent) = parts(sound.pitch);
        (this.volume_low, this.volume_high, this.volume_exponent) = parts(sound.volume);
        (this.intensity_low, this.intensity_high, this.intensity_exponent) = parts(sound.intensity);
        this.throttle_factor = sound.throttle_factor;
        this.engines.0 = sound.engines.iter().map(|engine| Some(HammeriteAudioEngine::from_core(engine))).collect();
        this.part_patterns = tag.parts.iter().map(GString::from).collect();
        this.tag = GString::from(&tag.name);
        this.free_rev = sound.free_rev;
        this.coast = sound.coast;
        this.coast_volume = sound.coast_volume;
        this.reverse_gear = sound.reverse_gear;
        this.throttle_seconds = Vector2::new(sound.throttle_seconds.rise, sound.throttle_seconds.fall);
        this.gears = sound.gears.as_slice().into();
        this.load_streams(file, tag);
        drop(this);
        resource
    }

    fn load_streams(&mut self, file: &GString, tag: &Tag) {
        let load_loop = |key: &str, path: &StreamPath| {
            let stream = ini::stream(file, key, path)?;
            complain_if_fixed_pitch(&stream);
            Some(stream)
        };
        if !tag.stream.is_empty() {
            self.stream = load_loop("string_values", &StreamPath { path: tag.stream.clone(), line: tag.stream_line });
        }
        let load_layers = |key: &str, layers: &[(StreamPath, f32)]| {
            layers
                .iter()
                .map(|(path, drive)| Some(HammeriteAudioEngineLayer::new(load_loop(key, path), *drive)))
                .collect()
        };
        self.layers.0 = load_layers("layers", &tag.layers);
        self.coast_layers.0 = load_layers("coast_layers", &tag.coast_layers);
        self.start_sound = tag.start_sound.as_ref().and_then(|path| ini::stream(file, "start_sound", path));
        self.stop_sound = tag.stop_sound.as_ref().and_then(|path| ini::stream(file, "stop_sound", path));
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut mistakes = Mistakes::default();
        let (names, engines) = self.checked_engines(&mut mistakes);
        let mut rules = self.checked_rules(engines, &mut mistakes);
        let layers = checked_layers("layers", &self.layers, &rules, &mut mistakes);
        let coast_layers = checked_layers("coast_layers", &self.coast_layers, &rules, &mut mistakes);
        rules.has_coast_layers = !coast_layers.is_empty();
        let single = if layers.is_empty() { self.stream.clone() } else { None };
        let (start, stop) = (self.start_sound.clone(), self.stop_sound.clone());
        let streams = Streams { single, layers, coast_layers, start, stop };
        Snapshot { rules, names, streams, parts: self.part_patterns.clone(), mistakes: mistakes.0 }
    }

    fn checked_engines(&self, mistakes: &mut Mistakes) -> (Vec<StringName>, Vec<Engine>) {
        let (names, mut engines): (_, Vec<Engine>) =
            self.engines.0.iter_shared().flatten().map(|engine| engine.bind().to_core(mistakes)).unzip();
        if engines.is_empty() {
            let engine = Engine::standard();
            return (vec![engine.name.as_str().into()], vec![engine]);
        }
        for engine in &mut engines {
            engine.factor = mistakes.number("engines, as a factor,", engine.factor, units::check_factor, 1.0);
        }
        (names, engines)
    }

    fn checked_rules(&self, engines: Vec<Engine>, mistakes: &mut Mistakes) -> EngineSound {
        let level = "Each low and high of a HammeriteAudioEngineSound";
        let mut curve = |low, high, exponent| Curve {
            low: mistakes.finite(low, 1.0, level),
            high: mistakes.finite(high, 1.0, level),
            exponent: mistakes.at_least(0.0, exponent, 1.0, "Each exponent of a HammeriteAudioEngineSound"),
        };
        let pitch = curve(self.pitch_low, self.pitch_high, self.pitch_exponent);
        let volume = curve(self.volume_low, self.volume_high, self.volume_exponent);
        let intensity = curve(self.intensity_low, self.intensity_high, self.intensity_exponent);
        let mut seconds = |time, default| {
            let time = mistakes.at_least(0.0, time, default, "Each of HammeriteAudioEngineSound.throttle_seconds");
            mistakes.number("throttle_seconds", time, units::check_throttle_time, default)
        };
        let throttle_seconds = ThrottleSeconds {
            rise: seconds(self.throttle_seconds.x, ThrottleSeconds::DEFAULT.rise),
            fall: seconds(self.throttle_seconds.y, ThrottleSeconds::DEFAULT.fall),
        };
        let (default, has_layers) = (EngineSound::standard(), !self.layers.0.is_empty());
        let has_gears = mistakes.holds("gears", check_gears(self.gears.as_slice()), || "there are no gears".into());
        EngineSound {
            throttle_factor: mistakes.finite(self.throttle_factor, 1.0, "HammeriteAudioEngineSound.throttle_factor"),
            pitch: mistakes.curve("pitch", pitch, units::check_pitch(pitch, has_layers), default.pitch),
            volume: mistakes.curve("volume", volume, units::check_volume(volume), default.volume),
            intensity: mistakes.curve("intensity", intensity, units::check_intensity(intensity), default.intensity),
            engines,
            free_rev: mistakes.number("free_rev", self.free_rev, units::check_share_of_revs, default.free_rev),
            coast: mistakes.number("coast", self.coast, units::check_share_of_revs, default.coast),
            coast_volume: mistakes.number(
                "coast_volume",
                self.coast_volume,
                units::check_coast_volume,
                default.coast_volume,
            ),
            has_coast_layers: false,
            throttle_seconds,
            gears: if has_gears { self.gears.to_vec() } else { Vec::new() },
            reverse_gear: mistakes.number(
                "reverse_gear",
                self.reverse_gear,
                units::check_reverse_gear,
                default.reverse_gear,
            ),
        }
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

/// Those that have a stream.
fn checked_layers(
    property: &'static str,
    layers: &List<Option<Gd<HammeriteAudioEngineLayer>>>,
    rules: &EngineSound,
    mistakes: &mut Mistakes,
) -> Vec<(Gd<AudioStream>, f32)> {
    let with_stream = |layer: Gd<HammeriteAudioEngineLayer>| {
        let layer = layer.bind();
        Some((layer.stream.clone()?, layer.drive))
    };
    let layers: Vec<_> = layers.0.iter_shared().flatten().filter_map(with_stream).collect();
    let drives: Vec<f32> = layers.iter().map(|(_, drive)| *drive).collect();
    if mistakes.holds(property, check_layers(&drives, rules), || "none of them plays".into()) {
        layers
    } else {
        Vec::new()
    }
}
