//! Vehicle files in the real editor and in an exported game, on the project in tests/projects/vehicle_files.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::test::Setup;
use crate::{addon, files, godot, log, process};

pub fn the_editor_follows_each_save(setup: &Setup) -> Result<()> {
    let mut command = setup.godot.headless(&fresh_project(setup)?);
    command.args(["--editor", "--", "--design"]);
    let mut lines = Vec::new();
    let ending = process::watch(command, godot::TIME_LIMIT, |line| {
        lines.push(log::plain(line));
        false
    })?;
    let (complaints, printed) = (log::complaints(&lines), lines.join("\n"));
    ensure!(ending.problem().is_none(), "the editor {ending:?}:\n{printed}");
    let count = |text: &str| complaints.iter().filter(|complaint| complaint.contains(text)).count();
    let (errors, warnings) =
        (count("res://settings.ini:17: \"much\""), count("res://digger.ini:18: there is no stream"));
    ensure!(errors == 1 && warnings > 0 && complaints.len() == errors + warnings, "the log has {complaints:#?}");
    let findings = [
        "@types HammeriteAudioEngineSound TextFile",
        "@left alone true",
        "@saved 7.0 res://digger.ini",
        "@playing false 0",
        "@stream res://late.wav",
        "@became HammeriteAudioEngineSound",
    ];
    must_have(&printed, &findings)
}

pub fn an_exported_game_plays_without_the_file(setup: &Setup) -> Result<()> {
    export_and_play(setup, &fresh_project(setup)?, "Pack", "txt,ini")
}

pub fn an_editor_that_lists_no_ini_files_exports_them_too(setup: &Setup) -> Result<()> {
    let project = fresh_project(setup)?;
    export_and_play(setup, &project, "All", "txt")?;
    export_and_play(setup, &project, "Pack", "txt")
}

/// `text_extensions` is the editor's setting of which files it lists as text.
fn export_and_play(setup: &Setup, project: &Path, preset: &str, text_extensions: &str) -> Result<()> {
    let (game, home) = (fresh_folder("vehicle-files-game")?, fresh_folder("vehicle-files-home")?);
    addon::install(&setup.library, &game)?;
    let settings = format!(
        "[gd_resource type=\"EditorSettings\" format=3]
[resource]
\
         docks/filesystem/textfile_extensions = \"{text_extensions}\"
"
    );
    // Godot takes over the settings of an older version. Outside Linux it reads the user's own.
    files::write(&home.join("godot/editor_settings-4.4.tres"), settings)?;
    files::write(
        &project.join("server.ini"),
        "[login]
password = private",
    )?;
    let mut export = setup.godot.headless(project);
    export.env("XDG_CONFIG_HOME", home).args(["--export-pack", preset]).arg(game.join("game.pck"));
    godot::run_clean(export)?;
    let pack = std::fs::read(game.join("game.pck"))?;
    for text in ["engine_list", "password"] {
        ensure!(!String::from_utf8_lossy(&pack).contains(text), "`{text}` of an .ini file is in the pack");
    }

    let mut play = Command::new(setup.godot.path());
    play.current_dir(&game).args(["--headless", "--main-pack", "game.pck"]);
    let findings = [
        "@file false",
        "@volume 1.48",
        r#"@tags ["main", "rotor"]"#,
        "@rotor AudioStreamOggVorbis",
        "@audible",
        r#"@streams ["idle.wav", "high.wav", "coast.wav", "start.wav", "stop.wav"]"#,
        "@coasting 2 0.64",
        "@car audible",
    ];
    must_have(&godot::run_clean(play)?, &findings)
}

fn must_have(printed: &str, findings: &[&str]) -> Result<()> {
    for finding in findings {
        ensure!(printed.lines().any(|line| line == *finding), "`{finding}` is missing from:\n{printed}");
    }
    Ok(())
}

fn fresh_folder(name: &str) -> Result<PathBuf> {
    let folder = files::target_dir().join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    Ok(folder)
}

fn fresh_project(setup: &Setup) -> Result<PathBuf> {
    let project = fresh_folder("vehicle-files")?;
    for source in ["tests/projects/vehicle_files", "tests/fixtures/engine"].map(|folder| files::root().join(folder)) {
        for name in files::list(&source).iter().filter(|name| !name.starts_with('.') && !name.ends_with(".uid")) {
            files::copy(&source.join(name), &project.join(name))?;
        }
    }
    for name in ["idle.wav", "high.wav", "coast.wav", "start.wav", "stop.wav"] {
        files::copy(&project.join("hum.wav"), &project.join(name))?;
    }
    addon::install(&setup.library, &project)?;
    setup.godot.import(&project)?;
    Ok(project)
}
