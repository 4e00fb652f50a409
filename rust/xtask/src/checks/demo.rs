//! The demo as `cargo xtask demo` plays it. Its scenes are tested by the suites in tests/suites/demo.

use anyhow::{Context, Result, ensure};

use crate::test::Setup;
use crate::{files, godot};

pub fn the_scripted_scene_tells_what_guards_hear(setup: &Setup) -> Result<()> {
    let printed = godot::run_clean(setup.godot.headless(setup.demo_project()?))?;
    let mut rest = printed.as_str();
    for text in [
        "round the corner from Ada\n  Ada hears the footstep",
        "behind a wall\n  Ada hears nothing (too far",
        "at 155\n  Ada hears the chainsaw at 400",
        "Ada misses the fall: it arrives at 155",
        "at 255\n  Ada hears the chainsaw at 400",
        "Ada hears the fall at 155",
    ] {
        rest = rest.split_once(text).with_context(|| format!("`{text}` is missing or out of order:\n{printed}"))?.1;
    }
    Ok(())
}

/// The feature tag `strict` turns Godot's warning about an untyped declaration into an error.
pub fn every_script_is_typed(setup: &Setup) -> Result<()> {
    let project = setup.demo_project()?;
    let compile = |scripts: &[String]| {
        let mut command = setup.godot.headless(project);
        command.env("GODOT_EDITOR_CUSTOM_FEATURES", "strict");
        command.args(["--script", "res://harness/compile.gd", "--"]).args(scripts);
        godot::run_clean(command)
    };
    let untyped = compile(&["harness/test_case.gd".to_owned()]);
    ensure!(untyped.is_err_and(|error| error.to_string().contains("no static")), "an untyped script passes");
    let is_test = |name: &String| name.starts_with("harness/") || name.starts_with("suites/");
    let scripts: Vec<String> = files::list(project).into_iter().filter(|n| n.ends_with(".gd") && !is_test(n)).collect();
    compile(&scripts).map(drop)
}
