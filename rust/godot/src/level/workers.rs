//! How many threads levels work with.

use std::sync::OnceLock;

use godot::classes::Os;
use godot::prelude::*;
use hammerite_core::threads::Workers;

/// None in an engine that is built without threads, as the web's is by default.
pub fn workers() -> Workers {
    static WORKERS: OnceLock<Workers> = OnceLock::new();
    *WORKERS.get_or_init(|| {
        if Os::singleton().has_feature("nothreads") { Workers::NONE } else { Workers::one_for_each_core() }
    })
}
