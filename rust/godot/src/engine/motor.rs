//! `HammeriteAudioEngine`: one of the engines that make up an engine sound.

use godot::prelude::*;
use hammerite_core::engine::{Engine, EngineKind};

use super::mistakes::Mistakes;

/// One engine of a [HammeriteAudioEngineSound]: the tracks, the arm, a rotor.
///
/// It adds [member factor] times its load to the sound's drive.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct HammeriteAudioEngine {
    /// What the engine emitter's `set_throttle` and `set_intensity` call this engine.
    /// A sound's only engine needs no name.
    #[export]
    engine_name: StringName,
    /// A throttled engine's load is its intensity times its throttle. The other kinds' load is their intensity.
    #[export]
    #[var(hint = ENUM, hint_string = "Throttled,Gyro,Auto-Lock")]
    kind: i64,
    /// The drive that this engine adds at full load. A drive of 1 reaches the high end of each curve.
    #[export(range = (0.0, 1.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    factor: f32,
    base: Base<Resource>,
}

#[godot_api]
impl HammeriteAudioEngine {
    /// Sounds as far as its throttle is open.
    #[constant]
    const KIND_THROTTLED: i64 = 0;
    /// A rotor: sounds while it spins, whatever the throttle.
    #[constant]
    const KIND_GYRO: i64 = 1;
    /// Hydraulics: sound while they move, whatever the throttle.
    #[constant]
    const KIND_AUTO_LOCK: i64 = 2;
}

impl HammeriteAudioEngine {
    pub fn from_core(engine: &Engine) -> Gd<Self> {
        let kind = match engine.kind {
            EngineKind::Throttled => Self::KIND_THROTTLED,
            EngineKind::Gyro => Self::KIND_GYRO,
            EngineKind::AutoLock => Self::KIND_AUTO_LOCK,
        };
        let mut resource = Self::new_gd();
        resource.set_name(&engine.name);
        let mut fields = resource.bind_mut();
        (fields.engine_name, fields.kind, fields.factor) = (engine.name.as_str().into(), kind, engine.factor);
        drop(fields);
        resource
    }

    /// The name stands apart: as a `String` it would cost an allocation in every tick.
    pub fn to_core(&self, mistakes: &mut Mistakes) -> (StringName, Engine) {
        let kind = match self.kind {
            Self::KIND_GYRO => EngineKind::Gyro,
            Self::KIND_AUTO_LOCK => EngineKind::AutoLock,
            _ => EngineKind::Throttled,
        };
        let factor = mistakes.finite(self.factor, 0.0, "HammeriteAudioEngine.factor");
        (self.engine_name.clone(), Engine { name: String::new(), kind, factor })
    }
}
