//! Builds the library for this machine, and puts the addon into Godot projects.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{files, process};

/// Relative to the checkout, and to any project that has the addon.
pub const FOLDER: &str = "addons/hammerite_audio";
pub const MANIFEST: &str = "addons/hammerite_audio/hammerite_audio.gdextension";

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

/// Builds the library, and returns where cargo left it.
pub fn build(profile: Profile) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    process::run(process::cargo().args(["build", "--package", "hammerite-audio", "--profile", name]))?;
    Ok(files::target_dir().join(folder).join(library_name()))
}

/// Makes the checkout's addon folder ready to be copied.
pub fn build_in_place() -> Result<()> {
    let folder = files::root().join(FOLDER);
    files::copy(&build(Profile::Release)?, &folder.join(library_in_addon()))?;
    println!("{} is ready: copy it into your project's addons folder.", folder.display());
    Ok(())
}

/// Makes `project`'s copy of the addon match the checkout's, with `library` as its library.
pub fn install(library: &Path, project: &Path) -> Result<()> {
    let (from, to) = (files::root().join(FOLDER), project.join(FOLDER));
    let sources = sources();
    for name in files::list(&to) {
        let source = name.trim_end_matches(".import").trim_end_matches(".uid");
        if !sources.iter().any(|kept| kept == source) {
            std::fs::remove_file(to.join(name))?;
        }
    }
    for name in &sources {
        if std::fs::read(to.join(name)).ok() != Some(std::fs::read(from.join(name))?) {
            files::copy(&from.join(name), &to.join(name))?;
        }
    }
    files::copy(library, &to.join(library_in_addon()))
}

/// The addon's files that are not built.
pub fn sources() -> Vec<String> {
    files::list(&files::root().join(FOLDER)).into_iter().filter(|name| !name.starts_with("bin/")).collect()
}

fn library_name() -> String {
    format!("{DLL_PREFIX}hammerite_audio{DLL_SUFFIX}")
}

fn library_in_addon() -> String {
    format!("bin/{OS}-{}/{}", ARCH.replace("aarch64", "arm64"), library_name())
}
