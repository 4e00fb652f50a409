//! Which rooms ring with a sound, how strongly, and from where the player hears each.

use glam::Vec3;

use super::room::Room;
use super::smooth_step;

/// A room that decays faster than this does not ring at all.
const MIN_DECAY_SECONDS: f32 = 0.08;
/// A room with this decay rings with half of the power that the longest would.
const HALF_POWER_DECAY_SECONDS: f32 = 0.8;
/// Right beside a sound, the room has this share of the power that it has far away. It is halfway up after so many metres.
const NEAR_SHARE: (f32, f32) = (0.35, 4.0);
/// Over these ranges of a route's muffling, and of the ratio of two decays, one room becomes two.
const APART_BY_MUFFLING: (f32, f32) = (0.08, 0.25);
const APART_BY_DECAY: (f32, f32) = (1.25, 1.7);
/// Of two rooms, the sound's own has this share, and the player's the rest.
const OWN_ROOM_SHARE: f32 = 0.75;
/// −34 dB beside the direct sound is not worth a tank.
const MIN_GAIN: f32 = 0.02;
/// Two reverbs are alike within these ratios of their decays and sizes, and this angle (radians) between their doorways.
const ALIKE_DECAY: f32 = 1.12;
const ALIKE_SIZE: f32 = 2.0;
const ALIKE_ANGLE: f32 = 0.6;
/// As far to one side as Godot pans by default.
const MAX_PAN: f32 = 0.6;
/// Nearer to its doorway than this, a room's sound spreads round the ear.
const SPREAD_DISTANCE: f32 = 1.5;

/// A room's reverberation as the player hears it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ringing {
    pub room: Room,
    /// Where it comes from. None for all round.
    pub doorway: Option<Vec3>,
}

impl Ringing {
    /// The sound's own room and the player's, each with its gain beside the direct sound. None for one that is too faint.
    ///
    /// The sound seems to be at `place`, and its route has this `distance` and `muffling`.
    pub fn of_sound(own: Room, ears: Room, place: Vec3, distance: f32, muffling: f32) -> [Option<(Self, f32)>; 2] {
        let decays = [own, ears].map(|room| room.decay_seconds.max(MIN_DECAY_SECONDS));
        let ratio = decays[0].max(decays[1]) / decays[0].min(decays[1]);
        let own_share =
            OWN_ROOM_SHARE * smooth_step(APART_BY_MUFFLING, muffling).max(smooth_step(APART_BY_DECAY, ratio));
        let far_share = NEAR_SHARE.0 + (1.0 - NEAR_SHARE.0) * distance / (distance + NEAR_SHARE.1);
        [(own, Some(place), own_share), (ears, None, 1.0 - own_share)].map(|(room, doorway, share)| {
            let seconds = (room.decay_seconds - MIN_DECAY_SECONDS).max(0.0);
            let gain = (share * far_share * room.reflectance * seconds / (seconds + HALF_POWER_DECAY_SECONDS)).sqrt();
            let gain = gain * std::f32::consts::SQRT_2;
            (gain > MIN_GAIN).then_some((Self { room, doorway }, gain))
        })
    }

    /// Up to 1 if a player at `ear` could not tell the two apart.
    pub fn difference(&self, other: &Self, ear: Vec3) -> f32 {
        let steps = |a: f32, b: f32, alike: f32| (a / b).log(alike).abs();
        let by_place = match (self.doorway, other.doorway) {
            (None, None) => 0.0,
            (Some(a), Some(b)) => (a - ear).normalize_or_zero().distance((b - ear).normalize_or_zero()) / ALIKE_ANGLE,
            _ => 2.0,
        };
        steps(self.room.decay_seconds, other.room.decay_seconds, ALIKE_DECAY)
            .max(steps(self.room.mean_free_path, other.room.mean_free_path, ALIKE_SIZE))
            .max(by_place)
    }

    /// From −1 (left) to 1, for an ear whose right is the unit vector `right`.
    pub fn pan(&self, ear: Vec3, right: Vec3) -> f32 {
        let Some(doorway) = self.doorway else { return 0.0 };
        MAX_PAN * (doorway - ear).dot(right) / doorway.distance(ear).max(SPREAD_DISTANCE)
    }
}
