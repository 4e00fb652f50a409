//! What a vehicle's driven wheels, and the force on them, mean for its engine.

use super::gearbox::glide;
use crate::playback::approach;

/// The time constant with which wheels in the air run down, in seconds. Godot's own are seen to take about as long.
const RUN_DOWN_SECONDS: f32 = 1.5;
/// Below this speed, in m/s, a force against the travel has stopped the vehicle and starts it the other way.
const STANDSTILL: f32 = 0.2;
/// Up to this speed against the gear, in m/s, the vehicle only rolls back, as in a start on a hill.
const ROLL_BACK: f32 = 1.5;

/// A vehicle's driven wheels at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wheels {
    /// Their speed along the vehicle in m/s, negative backward. `None` while none of them touches the ground.
    pub speed: Option<f32>,
    /// The strongest force that pushes one of them forward, as a share of full throttle.
    pub forward_force: f32,
    /// The same, backward. A tank that turns on the spot has both.
    pub backward_force: f32,
}

/// What a followed vehicle or part asks of its engine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demand {
    pub throttle: f32,
    /// The speed as a share of the full speed.
    pub intensity: f32,
    /// Whether a speed past the top of the gear is heard.
    pub may_over_rev: bool,
    pub is_reversing: bool,
    /// The wheels turn freely, so the intensity does not hold the engine back.
    pub is_airborne: bool,
}

impl Demand {
    /// For an engine that serves both: it goes the way of the faster, and has the wider throttle.
    pub fn with(self, other: Self) -> Self {
        let is_other_ahead = (other.intensity, other.throttle) > (self.intensity, self.throttle);
        Self { throttle: self.throttle.max(other.throttle), ..if is_other_ahead { other } else { self } }
    }
}

/// Chooses between forward and reverse as the driver must have, and so tells the throttle from the brake.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drivetrain {
    is_reversing: bool,
    /// Of the driven wheels, in m/s, negative backward.
    speed: f32,
}

impl Drivetrain {
    /// `full_speed` is in m/s, and above 0.
    pub fn follow(&mut self, wheels: Wheels, full_speed: f32, seconds: f32) -> Demand {
        let speed = wheels.speed.unwrap_or(self.speed * (1.0 - approach(seconds, RUN_DOWN_SECONDS)));
        if speed.is_finite() {
            self.speed = speed;
        }
        let force = wheels.forward_force - wheels.backward_force;
        // Only a force selects reverse: a vehicle that has spun round at speed slides backward with its clutch open.
        if force < 0.0 && self.speed < STANDSTILL {
            self.is_reversing = true;
        } else if (force > 0.0 && self.speed > -STANDSTILL) || self.speed > ROLL_BACK {
            self.is_reversing = false;
        }
        let (speed_in_gear, force_in_gear) =
            if self.is_reversing { (-self.speed, wheels.backward_force) } else { (self.speed, wheels.forward_force) };
        Demand {
            throttle: if speed_in_gear < -ROLL_BACK { 0.0 } else { force_in_gear.min(1.0) },
            intensity: speed_in_gear.max(0.0) / full_speed,
            may_over_rev: true,
            is_reversing: self.is_reversing,
            is_airborne: wheels.speed.is_none(),
        }
    }
}

/// How fast wheels turn that have left the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spin {
    /// As a share of the full speed.
    speed: f32,
    /// 1 in the air. It glides to 0 as the tyres grip again.
    slip: f32,
}

impl Spin {
    /// The time constant with which an open throttle spins them up, in seconds.
    const RISE_SECONDS: f32 = 0.3;

    /// The wheels' speed on a vehicle that moves at `ground_speed`.
    pub fn wheel_speed(self, ground_speed: f32) -> f32 {
        ground_speed + (self.speed - ground_speed) * self.slip
    }

    /// `driven_speed` is what the engine would turn them at, and `ground_speed` the vehicle's as it took off.
    pub fn fly(&mut self, ground_speed: f32, driven_speed: f32, seconds: f32) {
        let speed = self.wheel_speed(ground_speed);
        let lag = if driven_speed > speed { Self::RISE_SECONDS } else { RUN_DOWN_SECONDS };
        *self = Self { speed: speed + (driven_speed - speed) * approach(seconds, lag), slip: 1.0 };
    }

    pub fn grip(&mut self, seconds: f32) {
        self.slip = glide(self.slip, 0.0, seconds);
    }
}
