//! Engine sound: what a vehicle's file says, and how throttle and load become pitch and volume.

mod controls;
mod file;
mod pattern;
mod sound;

pub use controls::Controls;
pub use file::{MAX_FILE_BYTES, Problem, Tag, VehicleFile};
pub use pattern::Pattern;
pub use sound::{Curve, Engine, EngineKind, EngineSound, Levels};
