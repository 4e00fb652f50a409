//! What the main thread and the audio thread share about one emitter: atomics, so that neither waits.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use glam::{Quat, Vec2};
use hammerite_core::engine::{Curve, MixTarget};
use hammerite_core::playback::{Aim, EchoLines, Echoes, MAX_TANKS, Sends, Shadow, Shelf, TankInput, Tone};
use parking_lot::Mutex;

/// What the voices of all emitters add to, for the tanks.
pub static TANK_INPUTS: [TankInput; MAX_TANKS] = [const { TankInput::empty() }; MAX_TANKS];

#[derive(Default)]
pub struct SharedParameters {
    /// The bits of the tone to glide to.
    tone: [AtomicU32; 9],
    /// The bits of the gains with which the tanks are fed, before and after the shaper.
    sends: [[AtomicU32; MAX_TANKS]; 2],
    /// The bits of where it is to come from.
    aim: [AtomicU32; 4],
    /// The bits of what is taken from the left and from the right side, in split screen.
    side_losses: [AtomicU32; 2],
    /// Whether the main thread wants to know how loud the stream's own samples are.
    is_metered: AtomicBool,
    /// One more than the bits of the highest such reading that it has yet to take. 0 for none.
    reading: AtomicU32,
    /// Of a player of echoes: the bits of the turn from the level's directions to the head's.
    to_head: [AtomicU32; 4],
    /// The lines that the emitter's echoes go to, and those echoes. The audio thread only ever tries the lock.
    echoes: Mutex<Option<(Arc<EchoLines>, Echoes)>>,
    /// Of a tank: the bits of the gain with which the player hears it. What it feeds onward does not have that.
    tail_gain: AtomicU32,
    /// The bits of the seconds after which a new voice is cut off. 0 for never.
    lifetime: AtomicU32,
    /// The bits of the seconds that the sound takes to the ear. 0 while the player is to hear it at once.
    flight: AtomicU32,
    /// The bits of what an engine's mix glides to.
    mix_target: [AtomicU32; 8],
    /// Something has changed, so the next tick must look at the emitter.
    awake: AtomicBool,
    /// The same, but it can wait a few ticks while many others play.
    nudged: AtomicBool,
}

impl SharedParameters {
    pub fn set_tone(&self, tone: Tone) {
        let Tone { gain, muffling, pitch, thud, shelf, shadow: Shadow(shadow) } = tone;
        store(&self.tone, [gain, muffling, pitch, thud, shelf.gain, shelf.cutoff_hz, shadow.x, shadow.y, shadow.z]);
    }

    pub fn tone(&self) -> Tone {
        let [gain, muffling, pitch, thud, shelf_gain, cutoff_hz, shadow @ ..] = load(&self.tone);
        Tone {
            gain,
            muffling,
            pitch,
            thud,
            shelf: Shelf { gain: shelf_gain, cutoff_hz },
            shadow: Shadow(shadow.into()),
        }
    }

    pub fn set_sends(&self, dry: Sends, shaped: Sends) {
        store(&self.sends[0], dry);
        store(&self.sends[1], shaped);
    }

    /// Of the dry sound, and of the shaped one.
    pub fn sends(&self) -> [Sends; 2] {
        self.sends.each_ref().map(load)
    }

    pub fn set_aim(&self, Aim { direction, is_binaural }: Aim) {
        store(&self.aim, direction.extend(is_binaural.into()).into());
    }

    pub fn aim(&self) -> Aim {
        let [direction @ .., is_binaural] = load(&self.aim);
        Aim { direction: direction.into(), is_binaural: is_binaural != 0.0 }
    }

    pub fn set_sides(&self, gains: Vec2) {
        store(&self.side_losses, (1.0 - gains).into());
    }

    /// The gains left and right.
    pub fn sides(&self) -> Vec2 {
        1.0 - Vec2::from(load(&self.side_losses))
    }

    pub fn set_metered(&self, is_metered: bool) {
        // A reading from before belongs to another sound.
        if self.is_metered.swap(is_metered, Relaxed) != is_metered {
            self.take_reading();
        }
    }

    pub fn is_metered(&self) -> bool {
        self.is_metered.load(Relaxed)
    }

    /// `level` is finite and not negative, so its bits sort as it does.
    pub fn note_reading(&self, level: f32) {
        self.reading.fetch_max(level.to_bits() + 1, Relaxed);
    }

    pub fn take_reading(&self) -> Option<f32> {
        self.reading.swap(0, Relaxed).checked_sub(1).map(f32::from_bits)
    }

    pub fn set_to_head(&self, turn: Quat) {
        store(&self.to_head, turn.into());
    }

    pub fn to_head(&self) -> Quat {
        Quat::from_array(load(&self.to_head))
    }

    pub fn echoes(&self) -> &Mutex<Option<(Arc<EchoLines>, Echoes)>> {
        &self.echoes
    }

    pub fn set_tail_gain(&self, gain: f32) {
        self.tail_gain.store(gain.to_bits(), Relaxed);
    }

    pub fn tail_gain(&self) -> f32 {
        f32::from_bits(self.tail_gain.load(Relaxed))
    }

    pub fn set_lifetime_seconds(&self, seconds: f32) {
        self.lifetime.store(seconds.to_bits(), Relaxed);
    }

    pub fn lifetime_seconds(&self) -> f32 {
        let seconds = f32::from_bits(self.lifetime.load(Relaxed));
        if seconds > 0.0 { seconds } else { f32::INFINITY }
    }

    pub fn set_flight_seconds(&self, seconds: Option<f32>) {
        self.flight.store(seconds.map_or(0.0, |seconds| seconds.max(f32::MIN_POSITIVE)).to_bits(), Relaxed);
    }

    pub fn flight_seconds(&self) -> Option<f32> {
        Some(f32::from_bits(self.flight.load(Relaxed))).filter(|&seconds| seconds > 0.0)
    }

    pub fn set_mix_target(&self, target: MixTarget) {
        let MixTarget { drive, pitch, coasting, volume, clip_volume, recorded_pitch } = target;
        let Curve { low, high, exponent } = recorded_pitch;
        store(&self.mix_target, [drive, pitch, coasting, volume, clip_volume, low, high, exponent]);
    }

    pub fn mix_target(&self) -> MixTarget {
        let [drive, pitch, coasting, volume, clip_volume, low, high, exponent] = load(&self.mix_target);
        MixTarget { drive, pitch, coasting, volume, clip_volume, recorded_pitch: Curve { low, high, exponent } }
    }

    pub fn wake(&self) {
        self.awake.store(true, Relaxed);
    }

    pub fn take_awake(&self) -> bool {
        self.awake.load(Relaxed) && self.awake.swap(false, Relaxed)
    }

    pub fn nudge(&self) {
        self.nudged.store(true, Relaxed);
    }

    pub fn take_nudged(&self) -> bool {
        self.nudged.load(Relaxed) && self.nudged.swap(false, Relaxed)
    }
}

fn store<const N: usize>(atomics: &[AtomicU32; N], values: [f32; N]) {
    for (bits, value) in atomics.iter().zip(values) {
        bits.store(value.to_bits(), Relaxed);
    }
}

fn load<const N: usize>(atomics: &[AtomicU32; N]) -> [f32; N] {
    atomics.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)))
}
