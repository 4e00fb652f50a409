//! `cargo xtask bench`: runs the benchmark in `tests/bench` on a release build.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::godot::Godot;
use crate::{files, process};

const PARTS: [&str; 8] = ["ground", "building", "mesh", "large", "unheard", "idle", "load", "memory"];

pub fn run(arguments: &[&str]) -> Result<()> {
    let godot = Godot::find()?;
    let project = files::root().join("tests");
    let mut command = godot.headless(&project);
    command.args(["--fixed-fps", "60", "--script", "res://bench/bench.gd", "--"]);
    for &argument in arguments {
        if PARTS.contains(&argument) {
            command.arg(argument);
            continue;
        }
        let is_mesh = files::read(Path::new(argument)).is_ok_and(|text| text.starts_with("mesh"));
        ensure!(is_mesh, "{argument} is neither a .mesh file nor one of {}", PARTS.join(", "));
        command.arg(std::path::absolute(argument)?);
    }
    addon::install(&addon::build(Profile::Release)?, &project)?;
    godot.import(&project)?;
    let mut has_script_error = false;
    let ending = process::watch(command, std::time::Duration::from_secs(1800), |line| {
        println!("{line}");
        has_script_error |= line.contains("SCRIPT ERROR");
        false
    })?;
    ensure!(ending.problem().is_none() && !has_script_error, "the benchmark failed");
    Ok(())
}
