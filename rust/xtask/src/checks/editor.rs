//! The real editor on a virtual screen, driven by the scripts in tests/projects/editor.

use anyhow::{Result, ensure};

use crate::test::Setup;
use crate::{addon, files, godot};

pub const GODOT_PHYSICS: &str = "GodotPhysics3D";
pub const JOLT: &str = "Jolt Physics";

/// Runs `SCRIPT_check.gd` in a project that no Godot has opened before.
pub fn run(setup: &Setup, script: &str, physics: &str) -> Result<()> {
    let project = files::target_dir().join("editor-checks");
    if project.exists() {
        std::fs::remove_dir_all(&project)?;
    }
    files::mirror(&files::root().join("tests/projects/editor"), &project, &[])?;
    let settings = project.join("project.godot");
    files::write(&settings, files::read(&settings)?.replace(GODOT_PHYSICS, physics))?;
    addon::install(&setup.library, &project)?;
    let mut command = setup.godot.editor_on_virtual_screen(&project)?;
    command.args(["--", script]);
    let printed = godot::run_clean(command)?;
    let checks = printed.lines().find_map(|line| line.strip_prefix("@checks ")?.parse::<u32>().ok());
    ensure!(checks > Some(0), "the script did not get to its end:\n{printed}");
    Ok(())
}
