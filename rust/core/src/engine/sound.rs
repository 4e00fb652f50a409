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
    pub const fn flat(level: f32) -> Self {
        Self { low: level, high: level, exponent: 1.0 }
    }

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

impl Engine {
    /// The engine of a sound that lists none.
    pub fn standard() -> Self {
        Self { name: "acc".into(), kind: EngineKind::Throttled, factor: 1.0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EngineSound {
    /// How much the throttle matters to a throttled engine: 0 not at all, 1 in full.
    pub throttle_factor: f32,
    pub pitch: Curve,
    pub volume: Curve,
    pub intensity: Curve,
    pub engines: Vec<Engine>,
    /// The load that full throttle gives a throttled engine at a standstill.
    pub free_rev: f32,
    /// The least share of its load, 0 to 1, that a throttled engine keeps with the throttle shut. 0 for none given.
    pub coast: f32,
    /// The share of the volume, 0 to 1, that is left with the throttle shut.
    pub coast_volume: f32,
    /// Whether other loops take over as the throttle shuts.
    pub has_coast_layers: bool,
    pub throttle_seconds: ThrottleSeconds,
    /// The intensity at which each gear tops out. They pass `check_gears`.
    pub gears: Vec<f32>,
    /// The intensity at which reverse tops out, up to 1. At 0 it is that of first gear.
    pub reverse_gear: f32,
}

/// How long a throttle takes to cover 95% of the way to its input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThrottleSeconds {
    pub rise: f32,
    pub fall: f32,
}

impl ThrottleSeconds {
    /// From full reverse to full ahead, it has settled after 0.92 s.
    pub const DEFAULT: Self = Self { rise: 0.36, fall: 0.36 };
}

/// How an engine sounds at one moment. Pitch and volume are ratios.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    pub drive: f32,
    pub pitch: f32,
    pub volume: f32,
    pub intensity: f32,
    /// From 0, with a throttle wide open, to 1 with all of them shut.
    pub coasting: f32,
}

impl Default for EngineSound {
    /// A sound with no engines, which leaves its stream as it is.
    fn default() -> Self {
        Self {
            throttle_factor: 1.0,
            pitch: Curve::flat(1.0),
            volume: Curve::flat(1.0),
            intensity: Curve::flat(0.0),
            engines: Vec::new(),
            free_rev: 0.0,
            coast: 0.0,
            coast_volume: 1.0,
            has_coast_layers: false,
            throttle_seconds: ThrottleSeconds::DEFAULT,
            gears: Vec::new(),
            reverse_gear: 0.0,
        }
    }
}

impl EngineSound {
    /// What a tag without `float_values` starts from. Its volume is flat, so that it does not clip.
    pub fn standard() -> Self {
        let line = |low, high| Curve { low, high, exponent: 1.0 };
        Self { pitch: line(1.0, 2.0), volume: line(1.0, 1.0), intensity: line(0.0, 0.5), ..Self::default() }
    }

    /// With the throttle open.
    pub fn levels_at(&self, drive: f32) -> Levels {
        Levels {
            drive,
            pitch: self.pitch.at(drive),
            volume: self.volume.at(drive),
            intensity: self.intensity.at(drive),
            coasting: 0.0,
        }
    }

    /// The drive with every engine at work.
    pub fn full_drive(&self) -> f32 {
        self.engines.iter().map(|engine| engine.factor.max(0.0)).sum()
    }

    /// Whether a shut throttle is heard in something other than the revs.
    pub fn has_coasting_tone(&self) -> bool {
        self.has_coast_layers || self.coast_volume < 1.0
    }

    /// The share of its load that a throttled engine loses with the throttle shut.
    pub(super) fn load_lost_when_shut(&self) -> f32 {
        if self.coast > 0.0 {
            self.throttle_factor.min(1.0 - self.coast)
        } else if self.throttle_factor == 1.0 && self.has_coasting_tone() {
            0.0
        } else {
            self.throttle_factor
        }
    }

    /// The levels at which guards hear it from furthest: at idle, or with every engine at work.
    pub fn loudest(&self) -> Levels {
        let [idle, full] = self.idle_and_full();
        if full.intensity > idle.intensity { full } else { idle }
    }

    /// The gain of the start and the stop sound: as recorded, unless the engine itself is never that loud.
    pub fn clip_volume(&self) -> f32 {
        let [idle, full] = self.idle_and_full();
        idle.volume.max(full.volume).min(1.0)
    }

    fn idle_and_full(&self) -> [Levels; 2] {
        [0.0, self.full_drive()].map(|drive| self.levels_at(drive))
    }
}

impl Levels {
    /// The loudness with which guards hear an engine whose emitter has `loudness`.
    pub fn loudness(&self, loudness: f32) -> f32 {
        (loudness * (1.0 + self.intensity)).min(f32::MAX)
    }
}
