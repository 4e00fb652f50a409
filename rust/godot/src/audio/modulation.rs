//! What an engine adds to a plain emitter.

use godot::prelude::*;
use hammerite_core::engine::MixTarget;

use super::program::Program;

#[derive(Clone, PartialEq)]
pub struct Modulation {
    pub volume: f32,
    pub pitch: f32,
    /// Multiplies `loudness` for guards.
    pub loudness: f32,
    /// Multiplies `loudness` for the distance at which the player stops hearing it.
    pub carry: f32,
    /// Where the sound sits, in place of the emitter.
    pub anchor: Option<InstanceId>,
    /// Godot tells only the anchor that it has moved. A new pose here wakes the sound.
    pub anchor_pose: Transform3D,
    /// Plays in place of the emitter's stream.
    pub program: Option<Program>,
    /// For a program that has several streams. Its mix then sets the volume and the pitch of each.
    pub mix_target: Option<MixTarget>,
}

impl Modulation {
    /// The gain of its loudest stream.
    pub(super) fn max_volume(&self) -> f32 {
        self.volume * self.mix_target.map_or(1.0, |target| target.volume.max(target.clip_volume))
    }
}

impl Default for Modulation {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            loudness: 1.0,
            carry: 1.0,
            anchor: None,
            anchor_pose: Transform3D::IDENTITY,
            program: None,
            mix_target: None,
        }
    }
}
