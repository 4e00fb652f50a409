//! What runs the suites: the editor's binary, or the engine of another platform with that platform's library.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::engines::Engine;
use crate::engines::browser::Browser;
use crate::engines::wine::Wine;
use crate::process::{self, Ending};

pub enum Player {
    /// A program for this machine.
    Native(PathBuf),
    Windows(Wine, PathBuf),
    Web(Browser),
}

impl Player {
    pub fn of(engine: Engine) -> Result<Self> {
        Ok(match engine {
            Engine::Windows => Self::Windows(Wine::boot()?, engine.build()?.join("godot.exe")),
            // The browser first, so that nobody waits for the build to learn that it is missing.
            Engine::Web => Self::Web(Browser::new(Browser::find()?, engine.build()?)),
            Engine::Trimmed2d | Engine::Trimmed3d => Self::Native(engine.build()?.join("godot")),
        })
    }

    /// An absolute path of this machine, as the engine knows it. Wine shows the root as a drive.
    pub fn path_of(&self, path: &Path) -> String {
        format!("{}{}", if matches!(self, Self::Windows(..)) { "Z:" } else { "" }, path.display())
    }

    /// As `process::watch`, for a Godot without a window. Only the editor's binary takes the feature tag.
    pub fn watch(
        &self,
        project: &Path,
        feature: &str,
        arguments: &[String],
        limit: Duration,
        on_line: impl FnMut(&str) -> bool,
    ) -> Result<Ending> {
        let mut command = match self {
            Self::Native(godot) => Command::new(godot),
            Self::Windows(wine, godot) => wine.command(godot),
            Self::Web(browser) => {
                // `--headless` would choose the dummy mixer, which never runs without a thread.
                let drivers = ["--display-driver", "headless", "--audio-driver", "AudioWorklet"].map(String::from);
                return browser.watch(project, &[&drivers, arguments].concat(), limit, on_line);
            }
        };
        command.env("GODOT_EDITOR_CUSTOM_FEATURES", feature);
        command.arg("--path").arg(project).arg("--headless").args(arguments);
        process::watch(command, limit, on_line)
    }
}
