//! `cargo xtask pictures`: each script in tests/pictures poses the demo, and becomes a picture of the same name.

use anyhow::{Context, Result};

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::{demo, files};

pub fn run(filter: &str) -> Result<()> {
    let godot = Godot::find()?;
    let (scripts, project) = (files::root().join("tests/pictures"), files::target_dir().join("demo-in-pictures"));
    files::mirror(&demo::project(), &project, &["addons/", "pictures/"])?;
    files::mirror(&scripts, &project.join("pictures"), &[])?;
    addon::install(&addon::build(Profile::Debug)?, &project)?;
    godot.import(&project)?;
    for script in files::list(&scripts).iter().filter(|name| name.contains(filter)) {
        let Some(name) = script.strip_suffix("_picture.gd") else { continue };
        let picture = files::root().join(addon::FOLDER).join(format!("docs/images/{name}.webp"));
        let mut command = godot.on_virtual_screen(&project)?;
        command.args(["--fixed-fps", "60", "--script", &format!("res://pictures/{script}"), "--"]).arg(&picture);
        godot::run_clean(command).with_context(|| format!("cannot take the picture {name}"))?;
        println!("{}", picture.display());
    }
    Ok(())
}
