//! The ways in which the addon reaches a player: the zip, an exported game and a fresh clone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use zip::{CompressionMethod, ZipArchive};

use crate::addon::{self, Profile};
use crate::platform::Platform;
use crate::test::suite::Suite;
use crate::test::{Setup, examples, left_out};
use crate::{files, godot, package, process};

pub fn the_zip_runs_the_readme_in_an_empty_project(setup: &Setup) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let (zip, project) = (outside.path().join("addon.zip"), outside.path().join("my game"));
    // Compressing a debug library takes long.
    package::write_zip(&zip, &[(Platform::host()?, setup.library.clone())], CompressionMethod::Stored)?;
    ZipArchive::new(File::open(zip)?)?.extract(&project)?;

    let folder = project.join(addon::FOLDER);
    ensure!(files::list(&project).len() == files::list(&folder).len(), "the zip has files outside the addon's folder");
    let manifest = files::read(&project.join(addon::MANIFEST))?;
    let named = manifest.split('"').filter(|text| text.contains('/'));
    for file in named.chain(["LICENSE-MIT", "LICENSE-APACHE", "docs/platforms.md"]) {
        let path = file.strip_prefix("res://").map_or_else(|| folder.join(file), |file| project.join(file));
        ensure!(path.is_file(), "{file} is not in the zip");
    }
    let notice = files::read(&folder.join("THIRD-PARTY-LICENSES.txt"))?;
    ensure!(["godot-core", "MPL-2.0", "Permission is hereby granted"].iter().all(|text| notice.contains(text)));
    ensure!(notice.contains("Bill Gardner and Keith Martin"), "the makers of the head's measurements are not credited");
    for name in direct_dependencies()? {
        ensure!(notice.lines().any(|line| line.starts_with(&format!("{name} "))), "the licence list lacks {name}");
    }

    files::write(&project.join("project.godot"), "config_version=5\n")?;
    files::mirror(&files::root().join("tests/harness"), &project.join("harness"), &[])?;
    setup.godot.import(&project)?;
    let example = examples::on_page("README.md")?.into_iter().next().context("the README has no example")?;
    let outcome = example.run(setup, &project)?;
    ensure!(outcome.problems.is_empty(), "{}: {}", outcome.name, outcome.problems.join("\n"));
    Ok(())
}

/// Read from the manifests, since the licence list comes from what cargo says.
fn direct_dependencies() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for manifest in ["rust/core/Cargo.toml", "rust/godot/Cargo.toml"] {
        let text = files::read(&files::root().join(manifest))?;
        let lines = text.lines().skip_while(|line| *line != "[dependencies]").skip(1);
        let lines = lines.take_while(|line| !line.starts_with('[')).filter(|line| !line.starts_with('#'));
        let foreign = lines.filter(|line| !line.contains("path = "));
        names.extend(foreign.filter_map(|line| Some(line.split_once([' ', '.'])?.0.to_owned())));
    }
    ensure!(names.iter().any(|name| name == "glam"), "the manifests were not read");
    Ok(names)
}

/// Exports the demo with the release library and template, and runs tests/exported as its main scene.
pub fn an_exported_game_hears_and_plays(setup: &Setup) -> Result<()> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "this check exports for Linux on x86_64");
    let template = setup.godot.path().with_file_name("godot-template-release");
    // Debian keeps it beside the editor. Otherwise Godot uses the templates that the user has installed.
    let template = if template.exists() { template.display().to_string() } else { String::new() };
    let library = release_library(setup)?;

    let outside = tempfile::tempdir()?;
    let (project, game) = (outside.path().join("project"), outside.path().join("game.x86_64"));
    files::mirror(&crate::demo::project(), &project, &["addons/"])?;
    for folder in ["harness", "exported"] {
        files::mirror(&files::root().join("tests").join(folder), &project.join(folder), &[])?;
    }
    let presets = files::read(&project.join("export_presets.cfg"))?;
    let presets = presets.replace("custom_template/release=\"\"", &format!("custom_template/release=\"{template}\""));
    files::write(&project.join("export_presets.cfg"), presets)?;
    let settings = files::read(&project.join("project.godot"))?;
    files::write(&project.join("project.godot"), settings.replace("res://menu/menu.tscn", "res://exported/main.tscn"))?;
    addon::install(&library, &project)?;
    setup.godot.import(&project)?;
    let mut export = setup.godot.headless(&project);
    export.args(["--export-release", "Linux"]).arg(&game);
    godot::run_clean(export).context("cannot export")?;
    fs::remove_dir_all(&project)?;

    let mut play = Command::new(&game);
    play.arg("--headless").current_dir(outside.path());
    let printed = godot::run_clean(play)?;
    ensure!(printed.contains("@@done") && !printed.contains("@@fail"), "the exported game printed:\n{printed}");
    Ok(())
}

/// The release library has none of the debug build's checks, so a use after free shows differently in it.
pub fn the_release_library_stands_the_soak(setup: &Setup) -> Result<()> {
    let (tests, project) = (files::root().join("tests"), files::target_dir().join("tests-in-release"));
    files::mirror(&tests, &project, &["addons/"])?;
    addon::install(&release_library(setup)?, &project)?;
    setup.godot.import(&project)?;
    let safety =
        files::list(&tests).into_iter().filter(|file| file.starts_with("suites/safety/") && file.ends_with("_test.gd"));
    let is_too_new = |file: &String| {
        left_out::SINCE.iter().any(|(name, since, _)| file.contains(name) && setup.godot.version < *since)
    };
    for script in safety.filter(|file| !is_too_new(file)).chain(["suites/trust/soak_test.gd".into()]) {
        let mut outcomes = Vec::new();
        Suite::new(&project, script.clone(), script.clone()).run(setup, |outcome| outcomes.push(outcome))?;
        ensure!(!outcomes.is_empty(), "{script} ran no test");
        for outcome in outcomes {
            ensure!(outcome.problems.is_empty(), "{}: {}", outcome.name, outcome.problems.join("\n"));
        }
    }
    Ok(())
}

/// Nothing that the addon needs is left uncommitted, and nothing of the place where it is built gets into it.
pub fn a_clone_builds_the_same_addon(_: &Setup) -> Result<()> {
    let (root, outside) = (files::root(), tempfile::tempdir()?);
    let (clone, here) = (outside.path().join("clone"), outside.path().join("here"));
    let url = format!("file://{}", root.display());
    process::output(Command::new("git").args(["clone", "--quiet", &url]).arg(&clone))?;
    process::output(process::cargo().args(["xtask", "build"]).current_dir(&clone).env_remove("CARGO_TARGET_DIR"))?;
    addon::install(&addon::build(Profile::Release)?, &here)?;

    let (theirs, ours) = (clone.join(addon::FOLDER), here.join(addon::FOLDER));
    let read = |folder: &Path, name: &str| fs::read(folder.join(name)).ok();
    for name in files::list(&theirs).into_iter().chain(files::list(&ours)) {
        ensure!(read(&theirs, &name) == read(&ours, &name), "{name} differs in a clone. Is everything committed?");
    }
    Ok(())
}

/// The library given with `--library`, else a release build, which cargo makes only once for all these checks.
fn release_library(setup: &Setup) -> Result<PathBuf> {
    setup.options.library.clone().map_or_else(|| addon::build(Profile::Release), Ok)
}
