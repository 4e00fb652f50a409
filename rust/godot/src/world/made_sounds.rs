//! The sounds of the running tick, for the signal `sound_made`.
//!
//! Godot does not tell when a signal is connected, and asking takes longer than noting a sound. So each is noted, and
//! the end of the tick asks once.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::MAX_SOUNDS_IN_A_TICK;
use parking_lot::Mutex;

use crate::support::complain;
use crate::support::convert::{flatten, to_godot};
use crate::support::space::Dimension;

pub struct MadeSound {
    pub type_name: StringName,
    /// In the game's units.
    pub position: Vec3,
    pub emitter: Option<InstanceId>,
    pub loudness: f32,
}

/// Any thread may note one.
#[derive(Clone, Default)]
pub struct MadeSounds(Arc<Mutex<Vec<MadeSound>>>);

impl MadeSounds {
    pub fn note(&self, sound: MadeSound) {
        let mut sounds = self.0.lock();
        // One more than are told of shows that there were too many.
        if sounds.len() <= MAX_SOUNDS_IN_A_TICK {
            sounds.push(sound);
        }
    }

    /// Has `hearing` emit the signal for each. Those that a handler makes belong to the next tick.
    pub fn tell(&self, hearing: InstanceId, dimension: Dimension) {
        let mut sounds = std::mem::take(&mut *self.0.lock());
        if sounds.is_empty() {
            return;
        }
        let signal = StringName::from("sound_made");
        let hearing = Gd::<RefCounted>::try_from_instance_id(hearing).ok();
        let Some(mut hearing) = hearing.filter(|hearing| hearing.has_connections(&signal)) else { return };
        if sounds.len() > MAX_SOUNDS_IN_A_TICK {
            sounds.truncate(MAX_SOUNDS_IN_A_TICK);
            complain::warning(format!(
                "sound_made tells only of the first {MAX_SOUNDS_IN_A_TICK} sounds of a tick or a pause. Report fewer."
            ));
        }
        for MadeSound { type_name, position, emitter, loudness } in sounds {
            let position = match dimension {
                Dimension::Solid => to_godot(position).to_variant(),
                Dimension::Flat => flatten(position).to_variant(),
            };
            // The last handler may have freed it.
            let emitter = emitter.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
            hearing.emit_signal(&signal, vslice![type_name, position, emitter, loudness]);
        }
    }
}
