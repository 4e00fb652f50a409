//! How strongly rooms ring with a sound, by the theory of the diffuse field (Kuttruff, Room Acoustics).

use std::f32::consts::PI;

use super::attenuation::Attenuation;
use super::room::Room;
use super::smooth_step;

/// Over this range of decays, in seconds, a place begins to ring. Beside a house it does not.
const BEGINS_TO_RING: (f32, f32) = (0.05, 0.1);
/// In square metres, of a doorway that has no portal.
pub(super) const USUAL_DOORWAY: f32 = 2.4;
/// Two tails are alike within these ratios of their rooms' decays and sizes.
const ALIKE_DECAY: f32 = 1.12;
const ALIKE_SIZE: f32 = 2.0;

impl Room {
    pub fn rings(&self) -> bool {
        self.decay_seconds > BEGINS_TO_RING.0
    }

    /// The gain of the tail anywhere in the room, for a sound in it whose way to the ear has this `distance`.
    pub fn tail_gain(&self, attenuation: &Attenuation, distance: f32) -> f32 {
        if !self.rings() {
            return 0.0;
        }
        attenuation.curve(self.critical_distance()) * attenuation.faded(distance) * self.returned().sqrt()
    }

    /// The gain of the tail beside that of a sound which shines in through a doorway.
    pub fn gain_through_doorway(&self) -> f32 {
        (4.0 * USUAL_DOORWAY * self.returned() / (self.absorption_area + USUAL_DOORWAY)).sqrt()
    }

    /// Up to 1 if nobody could tell the two tails apart.
    pub fn difference(&self, other: &Self) -> f32 {
        let steps = |a: f32, b: f32, alike: f32| (a / b).log(alike).abs();
        let by_decay = steps(self.tail_seconds, other.tail_seconds, ALIKE_DECAY);
        by_decay.max(steps(self.mean_free_path, other.mean_free_path, ALIKE_SIZE))
    }

    /// Where a sound is as loud as its tail would be between walls that swallowed none of the first bounce.
    fn critical_distance(&self) -> f32 {
        (self.absorption_area / (16.0 * PI)).sqrt()
    }

    /// The share of the power that goes into the tail.
    pub(super) fn returned(&self) -> f32 {
        self.reflectance * smooth_step(BEGINS_TO_RING, self.decay_seconds)
    }
}
