//! The demo as `cargo xtask demo` plays it. Its scenes are tested by the suites in tests/suites/demo.

use anyhow::{Result, ensure};

use crate::test::Setup;
use crate::{files, godot};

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
