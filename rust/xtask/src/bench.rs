//! `cargo xtask bench`: runs the benchmark in `tests/bench` on a release build.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::engines::Engine;
use crate::godot::Godot;
use crate::process::Ending;
use crate::test::{Options, Setup};
use crate::{files, process};

const TIME_LIMIT: Duration = Duration::from_secs(1800);

/// The script knows its parts, and refuses a choice that is neither one of them nor a mesh.
pub fn run(choices: &[String], library: Option<PathBuf>) -> Result<()> {
    let godot = Godot::find()?;
    let project = files::root().join("tests");
    let mut command = godot.headless(&project);
    command.args(["--fixed-fps", "60", "--script", "res://bench/bench.gd", "--"]);
    for choice in choices {
        if Path::new(choice).is_file() {
            // Godot runs in the project's folder.
            command.arg(std::path::absolute(choice)?);
        } else {
            command.arg(choice);
        }
    }
    addon::install(&library.map_or_else(|| addon::build(Profile::Release), Ok)?, &project)?;
    godot.import(&project)?;
    show(|on_line| process::watch(command, TIME_LIMIT, on_line))
}

pub fn run_in_browser(library: Option<PathBuf>) -> Result<()> {
    let setup = Setup::new(Options { platform: Some(Engine::Web), library, ..Options::default() })?;
    let arguments = ["--disable-vsync", "--script", "res://web/bench.gd"].map(String::from);
    show(|on_line| setup.player.watch(setup.test_project()?, "", &arguments, TIME_LIMIT, on_line))
}

/// Prints each line of a run, and fails if its script does.
fn show(watch: impl FnOnce(&mut dyn FnMut(&str) -> bool) -> Result<Ending>) -> Result<()> {
    let mut has_script_error = false;
    let ending = watch(&mut |line| {
        println!("{line}");
        has_script_error |= line.contains("SCRIPT ERROR");
        false
    })?;
    ensure!(ending.problem().is_none() && !has_script_error, "the benchmark failed");
    Ok(())
}
