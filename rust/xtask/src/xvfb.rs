//! Runs Godot with a window where there is no screen, on Linux.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::godot::Godot;
use crate::{debian, files, process};

const PACKAGES: [&str; 5] = ["xvfb", "xauth", "libgl1", "libegl1", "libgl1-mesa-dri"];

/// On Debian, as root or through a `sudo` that asks no password. Anywhere else it says what is needed.
fn install_xvfb() -> Result<()> {
    let advice = || format!("this needs Xvfb and Mesa: `apt-get install {}`", PACKAGES.join(" "));
    if !debian::is_host() {
        ensure!(files::find_on_path("xvfb-run").is_some(), advice());
    } else if process::output(Command::new("dpkg").arg("--status").args(PACKAGES)).is_err() {
        let is_root = process::output(Command::new("id").arg("-u"))?.trim() == "0";
        let apt = || {
            let mut command = Command::new(if is_root { "env" } else { "sudo" });
            if !is_root {
                command.arg("--non-interactive");
            }
            command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
            command
        };
        eprintln!("Installing {} for the checks in the editor", PACKAGES.join(", "));
        process::output(apt().arg("update")).with_context(advice)?;
        process::output(apt().args(["install", "--yes", "--no-install-recommends"]).args(PACKAGES))
            .with_context(advice)?;
    }
    Ok(())
}

impl Godot {
    /// Godot on a virtual screen of its own, drawn in software.
    pub fn on_virtual_screen(&self, project: &Path) -> Result<Command> {
        install_xvfb()?;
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
