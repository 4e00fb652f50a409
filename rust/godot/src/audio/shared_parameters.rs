//! What the main thread and the audio thread share about one emitter: atomics, so that neither waits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use hammerite_core::playback::Tone;

#[derive(Default)]
pub struct SharedParameters {
    /// The bits of the gain, muffling and pitch to glide to.
    tone: [AtomicU32; 3],
    /// Something has changed, so the next tick must look at the emitter.
    awake: AtomicBool,
}

impl SharedParameters {
    pub fn set_tone(&self, tone: Tone) {
        for (bits, value) in self.tone.iter().zip([tone.gain, tone.muffling, tone.pitch]) {
            bits.store(value.to_bits(), Relaxed);
        }
    }

    pub fn tone(&self) -> Tone {
        let [gain, muffling, pitch] = self.tone.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)));
        Tone { gain, muffling, pitch }
    }

    pub fn wake(&self) {
        self.awake.store(true, Relaxed);
    }

    pub fn take_awake(&self) -> bool {
        self.awake.load(Relaxed) && self.awake.swap(false, Relaxed)
    }
}
