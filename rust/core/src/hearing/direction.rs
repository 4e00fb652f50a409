//! Faint sounds are hard to place.

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;

/// Sounds of one emitter that follow each other within this many seconds err alike.
const SERIES_GAP: f64 = 1.0;
/// How far an error moves from one sound of a series to the next, of its span from -1 to 1.
const DRIFT: f32 = 0.12;

/// How wrong a listener is about one sound, each from -1 to 1 and evenly spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slip {
    turn: f32,
    shift: Vec2,
}

/// One listener's source of errors.
pub struct Slips {
    rng: Rng,
    /// By emitter: the last slip, and when.
    series: FxHashMap<u64, (Slip, f64)>,
}

impl Slips {
    pub fn new(seed: u64, listener: u64) -> Self {
        let seed = Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!listener).u64(..);
        Self { rng: Rng::with_seed(seed), series: FxHashMap::default() }
    }

    pub fn next(&mut self, emitter: Option<u64>, now: f64) -> Slip {
        let mut draw = || self.rng.f32() * 2.0 - 1.0;
        let fresh = Slip { turn: draw(), shift: Vec2::new(draw(), draw()) };
        let Some(emitter) = emitter else { return fresh };
        let is_recent = |at: f64| now - at <= SERIES_GAP + 1e-6;
        if self.series.len() == self.series.capacity() {
            self.series.retain(|_, &mut (_, at)| is_recent(at));
        }
        // Reflecting at the ends keeps the spread even; clamping would pile errors up there.
        let drift = |from: f32, by: f32| match from + by * DRIFT {
            to if to.abs() > 1.0 => 2.0f32.copysign(to) - to,
            to => to,
        };
        let slip = self.series.get(&emitter).filter(|(_, at)| is_recent(*at)).map_or(fresh, |(last, _)| Slip {
            turn: drift(last.turn, fresh.turn),
            shift: Vec2::new(drift(last.shift.x, fresh.shift.x), drift(last.shift.y, fresh.shift.y)),
        });
        self.series.insert(emitter, (slip, now));
        slip
    }
}

impl Slip {
    /// Turns `direction` about the vertical by at most `most` radians.
    pub fn turn(self, direction: Vec3, most: f32) -> Vec3 {
        Quat::from_rotation_y(self.turn * most) * direction
    }

    /// On the plan, at most `most` long.
    pub fn shift(self, most: f32) -> Vec2 {
        self.shift.clamp_length_max(1.0) * most
    }
}

pub fn clarity(strength: f32, clear_strength: f32) -> f32 {
    if strength >= clear_strength { 1.0 } else { strength / clear_strength }
}

/// Half of how far aside a listener ends up who walks the route's length in a direction that is `error` radians off.
pub fn uncertainty(length: f32, error: f32) -> f32 {
    length * (error / 2.0).sin()
}
