//! A sound and its ears, and the space that their routes can take up.

use glam::Vec3;

use super::bounds::Bounds;

/// A route that may be of any length is still likely to stay this near to its ends, in metres.
const LIKELY_DETOUR: f32 = 32.0;
/// No level is this many metres wide.
const ANY_DETOUR: f32 = 1e8;

#[derive(Clone, Copy, Debug)]
pub struct Ear {
    pub position: Vec3,
    /// A dearer route counts as none.
    pub limit: f32,
    /// The sound may go through walls to this ear, also where the level's rules do not let every sound.
    pub passes_walls: bool,
}

#[derive(Clone)]
pub struct Request {
    pub sound: Vec3,
    pub ears: Vec<Ear>,
}

impl Ear {
    pub fn new(position: Vec3, limit: f32) -> Self {
        Self { position, limit, passes_walls: false }
    }
}

impl Request {
    /// No route that is within its ear's limit leaves these bounds.
    pub fn reach(&self) -> Bounds {
        self.bounds(ANY_DETOUR)
    }

    /// `reach`, without the far detours that are allowed and unlikely.
    pub fn neighbourhood(&self) -> Bounds {
        self.bounds(LIKELY_DETOUR)
    }

    fn bounds(&self, max_detour: f32) -> Bounds {
        let of_ear = |ear: &Ear| {
            // The route stays within an ellipsoid that has its two ends for foci.
            let line = ear.position - self.sound;
            let length = ear.limit.min(line.length() + 2.0 * max_detour);
            let half_size = (line * line + (length * length - line.length_squared()).max(0.0)).map(f32::sqrt) / 2.0;
            let middle = self.sound.midpoint(ear.position);
            Bounds::of([middle - half_size, middle + half_size])
        };
        self.ears.iter().map(of_ear).fold(Bounds::EMPTY, Bounds::union)
    }
}
