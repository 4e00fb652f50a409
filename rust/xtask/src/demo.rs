//! `cargo xtask demo`: opens the demo, or plays its scripted scene where there is no display.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::{files, process};

pub fn project() -> PathBuf {
    files::root().join("demo_project")
}

pub fn run(headless: bool) -> Result<()> {
    let godot = Godot::find()?;
    addon::install(&addon::build(Profile::Debug)?, &project())?;
    godot.import(&project())?;
    if headless || !has_display() {
        println!("{}", godot::run_clean(godot.headless(&project()))?);
        return Ok(());
    }
    process::run(&mut godot.windowed(&project()))
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
