//! How wrong a listener is about where a sound is.

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// Sounds of one emitter that follow each other within this many seconds, or turns in manual mode, err alike.
const SERIES_GAP: f64 = 1.0;
/// How far an error moves from one sound of a series to the next, of its span from -1 to 1.
const DRIFT: f32 = 0.12;

/// The error about one sound. Each number is evenly spread from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DirectionError {
    /// Of the direction, about the vertical.
    pub turn: f32,
    /// Of the estimated position, on the floor plan.
    pub shift: Vec2,
}

/// One listener's source of errors.
#[derive(Clone)]
pub struct DirectionErrors {
    pub rng: Rng,
    /// By emitter: the last error, and the time or the turn in which it was made.
    pub series: FxHashMap<u64, (DirectionError, f64)>,
}

impl DirectionErrors {
    pub fn new(seed: u64, listener: u64) -> Self {
        let seed = Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!listener).u64(..);
        Self { rng: Rng::with_seed(seed), series: FxHashMap::default() }
    }

    pub fn next(&mut self, emitter: Option<u64>, now: f64) -> DirectionError {
        let mut draw = || self.rng.f32() * 2.0 - 1.0;
        let fresh = DirectionError { turn: draw(), shift: Vec2::new(draw(), draw()) };
        let Some(emitter) = emitter else { return fresh };
        let is_recent = |at: f64| (now - at).abs() <= SERIES_GAP + 1e-6;
        if self.series.len() == self.series.capacity() {
            self.series.retain(|_, &mut (_, at)| is_recent(at));
        }
        // Reflecting at the ends keeps the spread even; clamping would pile errors up there.
        let drift = |from: f32, by: f32| match from + by * DRIFT {
            to if to.abs() > 1.0 => 2.0f32.copysign(to) - to,
            to => to,
        };
        let error =
            self.series.get(&emitter).filter(|(_, at)| is_recent(*at)).map_or(fresh, |(last, _)| DirectionError {
                turn: drift(last.turn, fresh.turn),
                shift: Vec2::new(drift(last.shift.x, fresh.shift.x), drift(last.shift.y, fresh.shift.y)),
            });
        self.series.insert(emitter, (error, now));
        error
    }
}

impl DirectionError {
    /// Turns `direction` about the vertical by at most `max` radians.
    pub fn turn(self, direction: Vec3, max: f32) -> Vec3 {
        Quat::from_rotation_y(self.turn * max) * direction
    }

    /// An offset on the floor plan, at most `max` metres long.
    pub fn shift(self, max: f32) -> Vec2 {
        self.shift.clamp_length_max(1.0) * max
    }
}
