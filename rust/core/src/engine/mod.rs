//! Engine sound: what a vehicle's file says, how throttle and load become pitch and volume, and how its loops are mixed.

mod controls;
mod file;
mod gearbox;
mod layers;
mod mix;
mod pattern;
mod sound;
pub mod units;
mod wheels;

pub use controls::Controls;
pub use file::{MAX_FILE_BYTES, Problem, StreamPath, Tag, VehicleFile};
pub use gearbox::check_gears;
pub use layers::{LayerKind, MAX_LAYERS, check_layers};
pub use mix::{Clip, Layer, Mix, MixTarget, Samples};
pub use pattern::Pattern;
pub use sound::{Curve, Engine, EngineKind, EngineSound, Levels, ThrottleSeconds};
pub use wheels::{Demand, Drivetrain, Wheels};
