//! What a caption needs to know of a heard sound, in 3D and in 2D.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::SoundType;

use super::wording::Bearing;
use crate::results::perceived::Perceived;
use crate::support::convert::to_godot;
use crate::support::space::Dimension;
use crate::support::units::Units;

/// A sound that seems to be so many metres higher or lower than the ear is on another floor. A step on the listener's own
/// floor is not.
const OTHER_FLOOR: f32 = 2.0;

/// It holds none of the game's values, so dropping it runs no script.
#[derive(Clone)]
pub struct Topic {
    pub sound_type: Arc<SoundType>,
    pub clarity: f32,
    pub is_repeat: bool,
    units: Units,
    emitter: Option<u64>,
    direction: Vec3,
    /// From the ear to where the sound seems to be, in metres. None for a sound at the ear itself.
    distance: Option<f32>,
}

/// How the worlds lie on the screen.
pub struct View {
    /// The screen's right in the 3D world.
    pub right: Vector3,
    /// From the 2D world to the screen.
    pub canvas: Transform2D,
    /// Whether the 2D world is seen from the side.
    pub is_from_the_side: bool,
}

impl Topic {
    pub fn of(Perceived { perception, units, .. }: &Perceived) -> Self {
        let route = &perception.route;
        Self {
            sound_type: perception.sound.sound_type.clone(),
            clarity: perception.clarity,
            is_repeat: perception.sound.is_repeat,
            units: *units,
            emitter: perception.sound.origin.emitter(),
            direction: perception.direction,
            distance: route.direction().and(route.points.last()).map(|ear| ear.distance(route.apparent_position)),
        }
    }

    /// The same type of sound from the same maker.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.sound_type.name == other.sound_type.name
            && self.emitter == other.emitter
            && self.units.dimension == other.units.dimension
    }

    /// As the arrow points, or `by_compass` with north along -Z in 3D and -Y in 2D. None for a sound at the ear itself.
    pub fn bearing(&self, view: &View, by_compass: bool) -> Option<Bearing> {
        let Vec3 { x, y, z } = self.direction * self.distance?;
        Some(if y.abs() > x.hypot(z).max(OTHER_FLOOR) {
            if y > 0.0 { Bearing::Above } else { Bearing::Below }
        } else if by_compass {
            Bearing::Compass(x.atan2(-z))
        } else if view.is_from_the_side && self.units.dimension == Dimension::Flat {
            Bearing::FromTheSide(self.angle(view))
        } else {
            Bearing::Round(self.angle(view))
        })
    }

    /// Where the sound comes from, in radians clockwise from the screen's up.
    pub fn angle(&self, view: &View) -> f32 {
        match self.units.dimension {
            Dimension::Solid => {
                let (direction, right) = (to_godot(self.direction), Vector3::new(view.right.x, 0.0, view.right.z));
                direction.dot(right).atan2(direction.dot(Vector3::UP.cross(right)))
            }
            Dimension::Flat => {
                let on_screen = view.canvas.basis_xform(self.units.direction(self.direction));
                on_screen.x.atan2(-on_screen.y)
            }
        }
    }
}
