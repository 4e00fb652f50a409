//! `HammeriteAudioRoom`.

use godot::prelude::*;
use hammerite_core::playback::Room;

/// The space round a point, as sound finds it. Read-only.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct HammeriteAudioRoom {
    /// An estimate of the part of the room that is in sight of the point, in cubic metres. It means little outdoors.
    #[var(no_set)]
    volume: f64,
    /// How long a sound takes to fall by 60 dB there, up to 20 s. Near 0 outdoors.
    #[var(no_set)]
    decay_seconds: f64,
    /// The share of the sky that is in sight: 0 in a sealed room, and 1 in a field.
    #[var(no_set)]
    openness: f64,
}

impl HammeriteAudioRoom {
    pub fn wrap(room: Room, volume: f32) -> Gd<Self> {
        Gd::from_object(Self {
            volume: volume.into(),
            decay_seconds: room.decay_seconds.into(),
            openness: room.openness.into(),
        })
    }
}
