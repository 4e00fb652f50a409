//! Builds the library for this machine, and puts the addon into Godot projects.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::platform::Platform;
use crate::{files, process, tools};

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
    let mut command = process::cargo();
    command.args(["build", "--package", "hammerite-audio"]);
    let folder = match profile {
        Profile::Debug => "debug",
        Profile::Release => {
            command.arg("--release").env("CARGO_ENCODED_RUSTFLAGS", release_flags()?.join("\x1f"));
            "release"
        }
    };
    process::run(&mut command)?;
    Ok(files::target_dir().join(folder).join(Platform::host()?.built_name()))
}

/// The user's `RUSTFLAGS`, and those that keep this machine's paths out of a library that is given away.
pub fn release_flags() -> Result<Vec<String>> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = [(cargo_home, "cargo"), (Some(tools::sysroot()?), "rust"), (Some(files::target_dir()), "target")];
    let remaps = folders
        .into_iter()
        .filter_map(|(folder, name)| Some(format!("--remap-path-prefix={}={name}", folder?.display())));
    Ok(env::var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(String::from).chain(remaps).collect())
}

/// Makes the checkout's addon folder ready to be copied.
pub fn build_in_place() -> Result<()> {
    let folder = files::root().join(FOLDER);
    files::copy(&build(Profile::Release)?, &folder.join(Platform::host()?.library()))?;
    println!("{} is ready: copy it into your project's addons folder.", folder.display());
    Ok(())
}

/// Makes `project`'s copy of the addon match the checkout's, with `library` as its library.
pub fn install(library: &Path, project: &Path) -> Result<()> {
    let to = project.join(FOLDER);
    files::mirror(&files::root().join(FOLDER), &to, &["bin/"])?;
    files::copy(library, &to.join(Platform::host()?.library()))
}

/// The addon's files that are not built.
pub fn sources() -> Vec<String> {
    files::list(&files::root().join(FOLDER))
        .into_iter()
        .filter(|name| !name.starts_with("bin/") && !name.ends_with(".uid"))
        .collect()
}
