//! The Doppler shift along a route. Godot's own would hear every move of the steered player as speed.

use glam::Vec3;

use super::{SPEED_OF_SOUND, approach};

/// A step is a teleport if it is so many times as fast as any of late, and so many metres a second more.
const TELEPORT: (f32, f32) = (2.0, 10.0);
/// How long a speed counts as "of late".
const MEMORY_SECONDS: f32 = 0.15;
/// Evens out a node that moves in drawn frames but is sampled in physics ticks.
const LAG_SECONDS: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default)]
pub struct Velocity {
    last: Option<Vec3>,
    value: Vec3,
    /// The highest speed of late.
    peak: f32,
}

impl Velocity {
    /// The velocity of something that is now at `position`, `seconds` after the last call.
    pub fn track(&mut self, position: Vec3, seconds: f32) -> Vec3 {
        let latest = self.last.replace(position).map_or(Vec3::ZERO, |last| (position - last) / seconds);
        let speed = latest.length();
        if speed < SPEED_OF_SOUND {
            if speed < TELEPORT.0 * self.peak + TELEPORT.1 {
                self.value = self.value.lerp(latest, approach(seconds, LAG_SECONDS));
            }
            self.peak = speed.max(self.peak * (1.0 - approach(seconds, MEMORY_SECONDS)));
        }
        if self.value.length() < 0.01 { Vec3::ZERO } else { self.value }
    }
}

/// The pitch of a sound whose way grows by `receding` metres a second.
pub fn doppler_pitch(receding: f32) -> f32 {
    (SPEED_OF_SOUND / (SPEED_OF_SOUND + receding).max(1.0)).clamp(0.125, 8.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_teleport_is_no_speed_and_a_move_in_every_third_tick_is() {
        let mut velocity = Velocity::default();
        assert!((0..20).all(|tick| velocity.track(Vec3::X * (tick / 10) as f32, 1.0 / 60.0) == Vec3::ZERO));
        let speeds: Vec<f32> = (3..63).map(|tick| velocity.track(Vec3::X * (tick / 3) as f32, 1.0 / 60.0).x).collect();
        assert!((speeds[57..].iter().sum::<f32>() / 3.0 - 20.0).abs() < 0.1);
    }

    #[test]
    fn speed_is_tracked_and_a_teleport_is_not() {
        let mut velocity = Velocity::default();
        let speeds: Vec<f32> = (0..60).map(|tick| velocity.track(Vec3::X * tick as f32, 1.0 / 60.0).x).collect();
        assert!((speeds[59] - 60.0).abs() < 0.01);
        assert_eq!(velocity.track(Vec3::X * 500.0, 1.0 / 60.0).x, speeds[59]);
        assert_eq!((doppler_pitch(0.0), doppler_pitch(343.0), doppler_pitch(-1000.0)), (1.0, 0.5, 8.0));
    }
}
