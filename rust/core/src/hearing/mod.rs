//! Who hears what.
//!
//! A reported sound waits in the `queue`. The `tick` takes it through `address`, `measure`, `masking` and `direction`,
//! and the `questions` and the `trace` reuse those steps. The other files hold the data that the steps work on.

mod address;
mod direction;
mod direction_error;
mod host;
mod listener;
mod listeners;
pub mod masking;
mod masking_level;
mod measure;
mod memory;
mod moment;
mod questions;
mod queue;
mod sound;
mod source;
mod state;
mod tick;
mod trace;
mod verdict;

pub use direction::Perception;
pub use host::{Host, MAX_SOUNDS_IN_A_TICK, MAX_WAITING_SOUNDS, Overflow};
pub use listener::{Acuity, ListenerId, ListenerSettings};
pub use listeners::{Listeners, MAX_LISTENERS};
pub use sound::{LARGEST, Origin, Sound, SoundType, SourceId};
pub use source::SourceSettings;
pub use state::{Hearing, Stats};
pub use tick::{Turn, Whose};
pub use verdict::{Outcome, Verdict};
