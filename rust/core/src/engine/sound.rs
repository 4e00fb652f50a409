//! The description of an engine sound, and the curves from drive to pitch, volume and intensity.

/// Curves stop here, so that a wild exponent still gives a number.
const MAX_LEVEL: f32 = 1.0e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    /// The value at a drive of 0.
    pub low: f32,
    /// The value at a drive of 1. More drive goes past it.
    pub high: f32,
    pub exponent: f32,
}

impl Curve {
    /// `low + (high − low) × drive ^ exponent`: finite, and never negative.
    pub fn at(self, drive: f32) -> f32 {
        let rise = f64::from(drive.max(0.0).powf(self.exponent).min(f32::MAX));
        let (low, high) = (f64::from(self.low), f64::from(self.high));
        ((low + (high - low) * rise).max(0.0) as f32).min(MAX_LEVEL)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    /// Sounds as far as its throttle is open.
    #[default]
    Throttled,
    /// A rotor: sounds while it spins.
    Gyro,
    /// Hydraulics: sound while they move.
    AutoLock,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Engine {
    /// Without `engine:`.
    pub name: String,
    pub kind: EngineKind,
    /// The drive that this engine adds at full load.
    pub factor: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EngineSound {
    /// How much the throttle matters to a throttled engine: 0 not at all, 1 in full.
    pub throttle_factor: f32,
    pub pitch: Curve,
    pub volume: Curve,
    pub intensity: Curve,
    pub engines: Vec<Engine>,
}

/// How an engine sounds at one moment. Pitch and volume are ratios.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    pub drive: f32,
    pub pitch: f32,
    pub volume: f32,
    pub intensity: f32,
}

impl Default for EngineSound {
    /// A sound with no engines, which leaves its stream as it is.
    fn default() -> Self {
        let flat = |level| Curve { low: level, high: level, exponent: 1.0 };
        Self { throttle_factor: 1.0, pitch: flat(1.0), volume: flat(1.0), intensity: flat(0.0), engines: Vec::new() }
    }
}

impl EngineSound {
    pub fn levels_at(&self, drive: f32) -> Levels {
        Levels {
            drive,
            pitch: self.pitch.at(drive),
            volume: self.volume.at(drive),
            intensity: self.intensity.at(drive),
        }
    }

    /// The levels at which guards hear it from furthest: at idle, or with every engine at work.
    pub fn loudest(&self) -> Levels {
        let [idle, full] =
            [0.0, self.engines.iter().map(|engine| engine.factor.max(0.0)).sum()].map(|drive| self.levels_at(drive));
        if full.intensity > idle.intensity { full } else { idle }
    }
}

impl Levels {
    /// The loudness with which guards hear an engine whose emitter has `loudness`.
    pub fn loudness(&self, loudness: f32) -> f32 {
        (loudness * (1.0 + self.intensity)).min(f32::MAX)
    }
}
