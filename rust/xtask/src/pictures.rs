//! `cargo xtask pictures`: each script in tests/pictures poses the demo, and becomes a picture of the same name.

use std::path::Path;

use anyhow::{Context, Result};

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::{demo, files};

pub fn run(filter: &str) -> Result<()> {
    let godot = Godot::find()?;
    let (scripts, project) = (files::root().join("tests/pictures"), files::target_dir().join("demo-in-pictures"));
    files::mirror(&demo::project(), &project, &["addons/", "pictures/", "harness/"])?;
    files::copy(&files::root().join("tests/harness/mixer.gd"), &project.join("harness/mixer.gd"))?;
    files::mirror(&scripts, &project.join("pictures"), &[])?;
    addon::install(&addon::build(Profile::Debug)?, &project)?;
    godot.import(&project)?;
    for script in files::list(&scripts).iter().filter(|name| name.contains(filter)) {
        let Some(name) = script.strip_suffix("_picture.gd") else { continue };
        let picture = files::root().join(addon::FOLDER).join(format!("docs/images/{name}.webp"));
        let mut command = if files::read(&scripts.join(script))?.starts_with("@tool") {
            enable_as_plugin(script, &project)?;
            // Otherwise the scenes of earlier pictures are open too.
            let _ = std::fs::remove_file(project.join(".godot/editor/editor_layout.cfg"));
            godot.editor_on_virtual_screen(&project)?
        } else {
            let mut command = godot.on_virtual_screen(&project)?;
            command.args(["--fixed-fps", "60", "--script", &format!("res://pictures/{script}")]);
            command
        };
        command.arg("--").arg(&picture);
        godot::run_clean(command).with_context(|| format!("cannot take the picture {name}"))?;
        println!("{}", picture.display());
    }
    Ok(())
}

/// In place of any other plugin. The next run's mirror undoes it.
fn enable_as_plugin(script: &str, project: &Path) -> Result<()> {
    let plugin = format!("[plugin]\nname=\"\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"{script}\"\n");
    files::write(&project.join("pictures/plugin.cfg"), plugin)?;
    let settings = files::read(&demo::project().join("project.godot"))?;
    let enabled = "\n[editor_plugins]\nenabled=PackedStringArray(\"res://pictures/plugin.cfg\")\n";
    files::write(&project.join("project.godot"), settings + enabled)
}
