//! Runs Godot with a window where there is no screen, on Linux.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::files;
use crate::godot::Godot;

impl Godot {
    /// Godot on a virtual screen of its own, drawn in software.
    pub fn on_virtual_screen(&self, project: &Path) -> Result<Command> {
        let packages = "xvfb xauth libgl1 libegl1 libgl1-mesa-dri";
        ensure!(files::find_on_path("xvfb-run").is_some(), "this needs Xvfb: `apt-get install {packages}`");
        let mut command = Command::new("xvfb-run");
        command.args(["--auto-servernum", "--server-args=-screen 0 1600x900x24"]);
        // A time limit kills only our child. This ends Godot first, and xvfb-run then takes its screen down.
        command.args(["timeout", "--signal=KILL", &(crate::godot::TIME_LIMIT.as_secs() - 5).to_string()]);
        command.arg(self.path()).arg("--path").arg(project);
        command.args(["--display-driver", "x11", "--audio-driver", "Dummy", "--rendering-method", "gl_compatibility"]);
        Ok(command)
    }

    /// The editor with its default settings, which leaves the user's own alone.
    pub fn editor_on_virtual_screen(&self, project: &Path) -> Result<Command> {
        let mut command = self.on_virtual_screen(project)?;
        for (variable, folder) in
            [("XDG_CONFIG_HOME", "config"), ("XDG_DATA_HOME", "data"), ("XDG_CACHE_HOME", "cache")]
        {
            let folder = files::target_dir().join("editor-home").join(folder);
            std::fs::create_dir_all(&folder)?;
            command.env(variable, folder);
        }
        command.args([
            "--editor",
            "--single-window",
            "--language",
            "en",
            "--resolution",
            "1600x900",
            "--position",
            "0,0",
        ]);
        Ok(command)
    }
}
