//! The set-ups that suites run in, and which suites run in which.

use anyhow::{Context, Result};

pub struct Config {
    pub name: &'static str,
    /// The feature tag that switches settings in tests/project.godot.
    pub feature: &'static str,
    pub path_finder: u8,
}

pub const DEFAULT: Config = Config { name: "default", feature: "", path_finder: 0 };
const WAVEFRONT: Config = Config { name: "wavefront", feature: "", path_finder: 1 };
const JOLT: Config = Config { name: "jolt", feature: "jolt", path_finder: 0 };
/// The addon starts no thread, as in an engine that is built without them.
const NO_THREADS: Config = Config { name: "no-threads", feature: "hammerite_no_threads", path_finder: 0 };
const THREADED: Config = Config { name: "threaded", feature: "threaded_physics", path_finder: 0 };

const ALL: [&Config; 5] = [&DEFAULT, &WAVEFRONT, &JOLT, &NO_THREADS, &THREADED];

/// The set-ups that can change what a suite sees. `name` is its path in tests/suites, without `_test.gd`.
pub fn for_suite(name: &str) -> &'static [&'static Config] {
    match name.split_once('/').unwrap_or_default() {
        ("routes", "server") => &[&DEFAULT, &WAVEFRONT],
        ("routes", "real_maps") => &[&DEFAULT, &WAVEFRONT, &JOLT],
        ("routes", "streaming") | ("flat", "levels") => &[&DEFAULT, &WAVEFRONT, &NO_THREADS],
        ("routes", "colliders" | "configuration") => &[&DEFAULT, &JOLT, &NO_THREADS],
        ("routes", "air" | "playback") | ("hearing", "budget") => &[&DEFAULT, &NO_THREADS],
        ("routes", "off_mesh" | "doors") => &[&DEFAULT, &JOLT],
        ("changes", "solid" | "random") => &[&DEFAULT, &JOLT],
        ("engine", _) => &[&DEFAULT, &JOLT, &THREADED],
        ("threaded_physics", _) => &[&THREADED],
        _ => &[&DEFAULT],
    }
}

pub fn named(name: &str) -> Result<&'static Config> {
    let names = || ALL.map(|config| config.name).join(", ");
    ALL.into_iter().find(|config| config.name == name).with_context(|| format!("--config takes one of: {}", names()))
}
