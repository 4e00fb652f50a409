//! Finds Godot, and runs it on a project.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::{addon, debian, files, log, process};

/// Long enough for a loaded machine: only a hang should meet it.
pub const TIME_LIMIT: Duration = Duration::from_secs(180);

pub struct Godot {
    path: PathBuf,
    /// Major and minor.
    pub version: [u32; 2],
}

impl Godot {
    /// `$GODOT`, then the PATH, then Debian's build, unpacked into a cache.
    pub fn find() -> Result<Self> {
        if let Some(path) = env::var_os("GODOT").filter(|path| !path.is_empty()) {
            let path = path.to_str().and_then(files::find_on_path).unwrap_or_else(|| path.into());
            return Self::checked(std::path::absolute(path)?).context("$GODOT is not a usable Godot");
        }
        let on_path = ["godot", "godot4"].into_iter().filter_map(files::find_on_path);
        if let Some(godot) = on_path.filter_map(|path| Self::checked(path).ok()).next() {
            return Ok(godot);
        }
        if debian::is_host() {
            return Self::checked(debian::godot().context("cannot unpack Debian's Godot; set $GODOT to your own")?);
        }
        bail!(
            "Godot 4.4 or later is not on the PATH. Get it from https://godotengine.org/download and set $GODOT to it"
        )
    }

    fn checked(path: PathBuf) -> Result<Self> {
        let printed = process::output(Command::new(&path).arg("--version"))?;
        let version = printed.lines().last().unwrap_or_default();
        let mut parts = version.split('.').map_while(|part| part.parse().ok());
        let numbers = [parts.next(), parts.next()].map(Option::unwrap_or_default);
        ensure!(numbers >= [4, 4], "{} is version {version}, but 4.4 or later is needed", path.display());
        Ok(Self { path, version: numbers })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn windowed(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.arg("--path").arg(project);
        command
    }

    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.windowed(project);
        command.arg("--headless");
        command
    }

    /// Lets the editor import the project's assets and list its named classes, unless neither has changed.
    pub fn import(&self, project: &Path) -> Result<()> {
        let stamp = project.join(".godot/xtask_imported");
        let fingerprint = import_fingerprint(project)?;
        if files::read(&stamp).is_ok_and(|old| old == fingerprint) {
            return Ok(());
        }
        // Godot aborts at the end of an import during which it first met an extension.
        files::write(&project.join(".godot/extension_list.cfg"), format!("res://{}\n", addon::MANIFEST))?;
        let mut command = self.headless(project);
        command.arg("--import");
        run_clean(command).with_context(|| format!("cannot import {}", project.display()))?;
        files::write(&stamp, fingerprint)
    }
}

/// What `command` prints. It must end in time, with success, and log no error, warning, panic or leak.
pub fn run_clean(command: Command) -> Result<String> {
    let mut lines = Vec::new();
    let ending = process::watch(command, TIME_LIMIT, |line| {
        lines.push(log::plain(line));
        false
    })?;
    if let Some(problem) = ending.problem() {
        bail!("Godot {problem}:\n{}", lines[lines.len().saturating_sub(60)..].join("\n"));
    }
    let complaints = log::complaints(&lines);
    ensure!(complaints.is_empty(), "Godot's log is not clean:\n{}", complaints[..complaints.len().min(20)].join("\n"));
    Ok(lines.join("\n"))
}

fn import_fingerprint(project: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    for name in files::list(project) {
        let path = project.join(&name);
        match name.rsplit('.').next().unwrap_or_default() {
            "gd" => {
                let source = files::read(&path)?;
                let header: Vec<_> =
                    source.lines().filter(|l| l.starts_with("class_name ") || l.starts_with("extends ")).collect();
                if header.iter().any(|line| line.starts_with("class_name ")) {
                    (name, header).hash(&mut hasher);
                }
            }
            "wav" | "ogg" | "mp3" | "png" | "svg" | "obj" | "glb" | "ini" | "gdextension" => {
                (name, std::fs::read(&path)?).hash(&mut hasher);
            }
            _ => {}
        }
    }
    Ok(format!("{:x}", hasher.finish()))
}
