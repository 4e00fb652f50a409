//! The set-ups that suites run in, and which folders run in which.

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
const JOLT_WAVEFRONT: Config = Config { name: "jolt-wavefront", feature: "jolt", path_finder: 1 };
const THREADED: Config = Config { name: "threaded", feature: "threaded_physics", path_finder: 0 };

const ALL: [&Config; 5] = [&DEFAULT, &WAVEFRONT, &JOLT, &JOLT_WAVEFRONT, &THREADED];

/// The set-ups for the suites in a folder of tests/suites.
pub fn for_folder(folder: &str) -> &'static [&'static Config] {
    match folder {
        "hearing" | "routes" => &[&DEFAULT, &WAVEFRONT, &JOLT, &JOLT_WAVEFRONT],
        "flat" => &[&DEFAULT, &WAVEFRONT],
        "engine" => &[&DEFAULT, &JOLT, &THREADED],
        "threaded_physics" => &[&THREADED],
        _ => &[&DEFAULT],
    }
}

pub fn named(name: &str) -> Result<&'static Config> {
    let names = || ALL.map(|config| config.name).join(", ");
    ALL.into_iter().find(|config| config.name == name).with_context(|| format!("--config takes one of: {}", names()))
}
