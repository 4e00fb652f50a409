//! What the main thread and the audio thread share about one emitter: atomics, so that neither waits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use hammerite_core::engine::{Curve, MixTarget};
use hammerite_core::playback::Tone;

#[derive(Default)]
pub struct SharedParameters {
    /// The bits of the gain, muffling and pitch to glide to.
    tone: [AtomicU32; 3],
    /// The bits of what an engine's mix glides to.
    mix_target: [AtomicU32; 7],
    /// Something has changed, so the next tick must look at the emitter.
    awake: AtomicBool,
}

impl SharedParameters {
    pub fn set_tone(&self, tone: Tone) {
        store(&self.tone, [tone.gain, tone.muffling, tone.pitch]);
    }

    pub fn tone(&self) -> Tone {
        let [gain, muffling, pitch] = load(&self.tone);
        Tone { gain, muffling, pitch }
    }

    pub fn set_mix_target(&self, target: MixTarget) {
        let MixTarget { drive, pitch, volume, clip_volume, recorded_pitch: Curve { low, high, exponent } } = target;
        store(&self.mix_target, [drive, pitch, volume, clip_volume, low, high, exponent]);
    }

    pub fn mix_target(&self) -> MixTarget {
        let [drive, pitch, volume, clip_volume, low, high, exponent] = load(&self.mix_target);
        MixTarget { drive, pitch, volume, clip_volume, recorded_pitch: Curve { low, high, exponent } }
    }

    pub fn wake(&self) {
        self.awake.store(true, Relaxed);
    }

    pub fn take_awake(&self) -> bool {
        self.awake.load(Relaxed) && self.awake.swap(false, Relaxed)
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
