//! Who hears what.
//!
//! A reported sound waits in the `queue`. The `tick` takes it through `address`, `measure`, `masking` and `direction`,
//! and the `questions` and the `trace` reuse those steps. The sounds of one tick form a `round`, whose routes can be
//! found in the background over several ticks. The other files hold the data that the steps work on.

mod address;
mod area;
mod cover;
mod direction;
mod direction_error;
mod exposure;
mod host;
mod listener;
mod listeners;
mod load;
mod manual;
pub mod masking;
mod masking_level;
mod measure;
mod memory;
mod moment;
mod noise_levels;
mod part_searches;
mod perception;
mod placing;
mod questions;
mod queue;
mod round;
mod route_cache;
mod save;
mod saved;
mod scene;
mod sound;
mod source;
mod state;
mod tick;
mod trace;
mod verdict;

pub use area::NoiseArea;
pub use exposure::{Cover, Exposure, Guard};
pub use host::{Host, MAX_SOUNDS_IN_A_TICK, MAX_WAITING_SOUNDS, Overflow};
pub use listener::{Acuity, ListenerSettings};
pub use listeners::{Listeners, MAX_LISTENERS};
pub use load::Loader;
pub use perception::{ListenerId, Perception};
pub use save::Saver;
pub use saved::{STATE_VERSION, SavedState};
pub use sound::{LARGEST, Origin, Sound, SoundType, SourceId};
pub use source::SourceSettings;
pub use state::{Hearing, Stats};
pub use tick::Whose;
pub use verdict::{Outcome, Verdict};
