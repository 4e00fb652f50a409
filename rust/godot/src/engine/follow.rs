//! `HammeriteAudioEngineFollow`: lets an engine follow a vehicle or a moving part, with no script.

use godot::classes::VehicleBody3D;
use godot::prelude::*;
use hammerite_core::engine::{Demand, Drivetrain};
use hammerite_core::playback::approach;

use super::mistakes::Mistakes;
use super::vehicle::read_wheels;
use crate::support::complain;

/// Evens out a part that moves in drawn frames but is sampled in physics ticks.
const LAG_SECONDS: f32 = 0.08;
/// Less of the full speed than this is standing still.
const STILL: f32 = 1.0e-3;

/// Lets one engine of a [HammeriteAudioEngineEmitter3D] follow a [VehicleBody3D], or a part that turns or slides.
///
/// It sets that engine's throttle and intensity in every physics tick. To let one engine follow several parts, such as a
/// boom and a bucket, add one for each: the engine then follows the part that works hardest.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct HammeriteAudioEngineFollow {
    /// The engine to set, without `engine:`. Empty: the sound's only engine.
    #[export]
    pub engine_name: StringName,
    /// The node to follow, from the emitter.
    #[export(node_path = ("Node3D"))]
    #[init(val = NodePath::from(".."))]
    node: NodePath,
    /// What about the node to follow.
    #[export]
    #[var(hint = ENUM, hint_string = "Vehicle,Turning,Sliding")]
    mode: i64,
    /// Turning and sliding are measured against this node. Empty: against the parent of [member node].
    #[export(node_path = ("Node3D"))]
    relative_to: NodePath,
    /// Turn it on for a vehicle that a negative `engine_force` drives ahead, such as one that faces -Z. Otherwise its
    /// engine takes that for backing up, and stays in one gear.
    #[export]
    negative_force_is_forward: bool,
    /// The speed of a vehicle or a sliding part that gives full intensity. A vehicle that goes faster still raises
    /// the pitch a little further.
    #[export_group(name = "Full Load", prefix = "full_")]
    #[export(range = (0.01, 100.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 10.0)]
    full_speed: f32,
    /// The speed of a turning part that gives full intensity.
    #[export(range = (1.0, 720.0, 0.1, or_greater, suffix = "°/s"))]
    #[init(val = 90.0)]
    full_turn_degrees: f32,
    /// The `engine_force` of a vehicle, or of its strongest wheel, that is full throttle. At 0 any force is.
    #[export(range = (0.0, 10000.0, 0.1, or_greater, suffix = "N"))]
    full_force: f32,
    base: Base<Resource>,
}

#[godot_api]
impl HammeriteAudioEngineFollow {
    /// The intensity follows the driven wheels of a [VehicleBody3D], and the throttle its `engine_force`. A force
    /// against the travel is braking.
    #[constant]
    const MODE_VEHICLE: i64 = 0;
    /// The intensity follows how fast the node turns. The throttle is open while it does.
    #[constant]
    const MODE_TURNING: i64 = 1;
    /// The intensity follows how fast the node moves. The throttle is open while it does.
    #[constant]
    const MODE_SLIDING: i64 = 2;
}

/// What an emitter remembers of a followed part from tick to tick.
#[derive(Default)]
pub struct Motion {
    last: Option<(InstanceId, Transform3D)>,
    intensity: f32,
    drivetrain: Drivetrain,
}

impl HammeriteAudioEngineFollow {
    pub fn read(&self, emitter: &Gd<Node3D>, motion: &mut Motion, seconds: f32) -> Demand {
        let Some(node) = emitter.try_get_node_as::<Node3D>(&self.node) else {
            // A part that was there has been shot off, which is no mistake.
            if motion.last.is_none() {
                self.complain(emitter, "is no Node3D. Choose the vehicle or its part");
            }
            return Demand::default();
        };
        let frame = emitter.try_get_node_as::<Node3D>(&self.relative_to).map(|frame| frame.get_global_transform());
        let frame = frame.filter(|frame| frame.basis.determinant() != 0.0);
        let pose =
            frame.map_or_else(|| node.get_transform(), |frame| frame.affine_inverse() * node.get_global_transform());
        let last = motion.last.replace((node.instance_id(), pose)).filter(|(id, _)| *id == node.instance_id());
        let last = last.map_or(pose, |(_, last)| last);
        let share = match self.mode {
            Self::MODE_TURNING => {
                turn_between(last.basis, pose.basis).to_degrees() / positive(emitter, self.full_turn_degrees)
            }
            Self::MODE_SLIDING => last.origin.distance_to(pose.origin) / positive(emitter, self.full_speed),
            _ => return self.read_vehicle(emitter, node, &mut motion.drivetrain, seconds),
        };
        if (share / seconds).is_finite() {
            // Held before it is smoothed, so that a teleport is only a blip.
            motion.intensity += ((share / seconds).min(2.0) - motion.intensity) * approach(seconds, LAG_SECONDS);
        }
        if motion.intensity < STILL {
            return Demand::default();
        }
        Demand { throttle: 1.0, intensity: motion.intensity, ..Demand::default() }
    }

    fn read_vehicle(
        &self,
        emitter: &Gd<Node3D>,
        node: Gd<Node3D>,
        drivetrain: &mut Drivetrain,
        seconds: f32,
    ) -> Demand {
        let Ok(vehicle) = node.try_cast::<VehicleBody3D>() else {
            self.complain(emitter, "is no VehicleBody3D. Choose one, or set the mode to Turning or Sliding");
            return Demand::default();
        };
        let full_force =
            at_least(emitter, 0.0, self.full_force, 0.0, "HammeriteAudioEngineFollow.full_force").max(1.0e-3);
        let wheels = read_wheels(&vehicle, if self.negative_force_is_forward { -full_force } else { full_force });
        drivetrain.follow(wheels, positive(emitter, self.full_speed), seconds)
    }

    fn complain(&self, emitter: &Gd<Node3D>, what: &str) {
        let name = if self.engine_name.is_empty() { String::new() } else { format!(" \"{}\"", self.engine_name) };
        complain::error_of(emitter, format!("the engine{name} follows \"{}\", which {what}.", self.node));
    }
}

fn at_least(emitter: &Gd<Node3D>, min: f32, value: f32, fallback: f32, what: &'static str) -> f32 {
    let mut mistakes = Mistakes::default();
    let value = mistakes.at_least(min, value, fallback, what);
    for mistake in mistakes.0 {
        complain::error_about(emitter, mistake.subject, mistake.text);
    }
    value
}

fn positive(emitter: &Gd<Node3D>, speed: f32) -> f32 {
    at_least(emitter, 0.001, speed, 1.0, "Each full speed of a HammeriteAudioEngineFollow")
}

/// In radians. From the chords of the axes, which stay exact for the tiny turn of one tick where an arc cosine does not.
fn turn_between(from: Basis, to: Basis) -> f32 {
    let chord = |(a, b): (Vector3, Vector3)| (a.normalized_or_zero() - b.normalized_or_zero()).length_squared();
    let squares: f32 = from.to_cols().into_iter().zip(to.to_cols()).map(chord).sum();
    2.0 * (squares / 8.0).sqrt().clamp(0.0, 1.0).asin()
}
