//! `HammeriteAudioEngineLayer`: one of the loops that an engine sound fades between.

use godot::classes::AudioStream;
use godot::prelude::*;

/// One loop of a [HammeriteAudioEngineSound], recorded at certain revs.
///
/// It serves in the sound's `layers` or its `coast_layers`. The engine fades between the two layers that are
/// nearest to its drive, and bends both to the same pitch.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct HammeriteAudioEngineLayer {
    /// The recording. It loops, whatever its import settings.
    #[export]
    pub stream: Option<Gd<AudioStream>>,
    /// The drive at which it was recorded: 0 for idle, 1 for the highest revs. There it plays alone, at its own speed.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    pub drive: f32,
    base: Base<Resource>,
}

impl HammeriteAudioEngineLayer {
    pub fn new(stream: Option<Gd<AudioStream>>, drive: f32) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { stream, drive, base })
    }
}
