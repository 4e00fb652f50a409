//! Engine sound: what a vehicle's file says, and how throttle and load become pitch and volume.

mod file;
mod pattern;
mod running;
mod sound;

pub use file::{MAX_FILE_BYTES, Problem, Tag, VehicleFile};
pub use pattern::Pattern;
pub use running::Controls;
pub use sound::{Curve, Engine, EngineKind, EngineSound, Levels};
