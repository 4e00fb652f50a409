//! What a caption needs to know of a heard sound, in 3D and in 2D.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::SoundType;

use crate::results::perceived::Perceived;
use crate::support::convert::{flatten, to_godot};
use crate::support::space::Dimension;

/// It holds none of the game's values, so dropping it runs no script.
#[derive(Clone)]
pub struct Topic {
    pub sound_type: Arc<SoundType>,
    pub clarity: f32,
    pub is_repeat: bool,
    pub dimension: Dimension,
    emitter: Option<u64>,
    direction: Vec3,
}

/// How the worlds lie on the screen.
pub struct View {
    /// The screen's right in the 3D world.
    pub right: Vector3,
    /// From the 2D world to the screen.
    pub canvas: Transform2D,
}

impl Topic {
    pub fn of(Perceived { perception, units, .. }: &Perceived) -> Self {
        Self {
            sound_type: perception.sound.sound_type.clone(),
            clarity: perception.clarity,
            is_repeat: perception.sound.is_repeat,
            dimension: units.dimension,
            emitter: perception.sound.origin.emitter(),
            direction: perception.direction,
        }
    }

    /// The same type of sound from the same maker.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.sound_type.name == other.sound_type.name
            && self.emitter == other.emitter
            && self.dimension == other.dimension
    }

    /// Where the sound comes from, in radians clockwise from the screen's up.
    pub fn angle(&self, view: &View) -> f32 {
        match self.dimension {
            Dimension::Solid => {
                let (direction, right) = (to_godot(self.direction), Vector3::new(view.right.x, 0.0, view.right.z));
                direction.dot(right).atan2(direction.dot(Vector3::UP.cross(right)))
            }
            Dimension::Flat => {
                let on_screen = view.canvas.basis_xform(flatten(self.direction));
                on_screen.x.atan2(-on_screen.y)
            }
        }
    }
}
