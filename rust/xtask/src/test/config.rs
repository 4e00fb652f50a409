//! The set-ups that suites run in, and which suites run in which.

use anyhow::{Context, Result};

use crate::engines::Engine;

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
pub const THREADED: Config = Config { name: "threaded", feature: "threaded_physics", path_finder: 0 };

const ALL: [&Config; 5] = [&DEFAULT, &WAVEFRONT, &JOLT, &NO_THREADS, &THREADED];

/// `name` is the suite's path in tests/suites, without `_test.gd`. On another platform it runs in its first set-up.
/// A trimmed engine has a suite of its own, since the others need classes that it lacks.
pub fn chosen_for_suite(name: &str, config: Option<&Config>, engine: Option<Engine>) -> Vec<&'static Config> {
    let all = for_suite(name).iter().copied();
    let trimmed = engine.filter(|engine| engine.platform().is_none());
    if name.strip_prefix("trimmed/") != trimmed.and_then(|engine| engine.name().strip_prefix("trimmed-")) {
        Vec::new()
    } else if engine.is_some() {
        all.take(1).collect()
    } else {
        all.filter(|it| config.is_none_or(|chosen| chosen.name == it.name)).collect()
    }
}

/// The set-ups that can change what a suite sees.
fn for_suite(name: &str) -> &'static [&'static Config] {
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
