//! How many threads levels work with.

use std::sync::OnceLock;

use godot::classes::Os;
use godot::prelude::*;
use hammerite_core::threads::Workers;

/// None in an engine that is built without threads, as the web's is by default. Such an engine's tag cannot be set
/// in another, so the tests have one of their own.
pub fn workers() -> Workers {
    static WORKERS: OnceLock<Workers> = OnceLock::new();
    let has_no_threads =
        || ["nothreads", "hammerite_no_threads"].into_iter().any(|tag| Os::singleton().has_feature(tag));
    *WORKERS.get_or_init(|| if has_no_threads() { Workers::NONE } else { Workers::one_for_each_core() })
}
