//! What stands behind a heard sound, in 3D and in 2D.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use hammerite_core::hearing::Perception;

use crate::support::convert::object_of;
use crate::support::script_value::ScriptValue;
use crate::support::units::Units;

/// A map's game time in seconds, which a sound can read without the map.
#[derive(Clone, Default)]
pub struct Clock(Arc<AtomicU64>);

impl Clock {
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Ordering::Relaxed))
    }

    pub fn set(&self, seconds: f64) {
        self.0.store(seconds.to_bits(), Ordering::Relaxed);
    }
}

#[derive(Clone)]
pub struct Perceived {
    pub perception: Perception<StringName, ScriptValue>,
    pub receiver: Option<InstanceId>,
    pub clock: Clock,
    /// The map's, when the sound was heard.
    pub units: Units,
}

impl Perceived {
    pub fn age(&self) -> f64 {
        self.clock.get() - self.perception.heard_at
    }

    pub fn receiver(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.receiver?).ok()
    }

    pub fn emitter(&self) -> Option<Gd<Node>> {
        object_of(self.perception.sound.origin.emitter()?)
    }
}
