//! Unpacks Debian's Godot 4 and its export templates into a cache, without root and without touching the system.
//!
//! Debian 12 has only Godot 3, so the packages come from a later suite, with every library that they need.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::apt::Apt;
use crate::{cache, files, process};

/// In order of preference. Debian takes a package out of its testing suite while that has a serious bug.
const SUITES: [&str; 2] = ["forky", "sid"];
const PROGRAMS: [&str; 3] = ["godot", "godot-template-release", "godot-template-debug"];

pub fn is_host() -> bool {
    files::read(Path::new("/etc/os-release")).is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

/// The editor's binary, fetched on the first call.
pub fn godot() -> Result<PathBuf> {
    let home = cache::folder("godot", |home| {
        let root = home.join("root");
        from_a_suite_with_godot(|apt| apt.unpack(&[&PROGRAMS[..], &["patchelf"]].concat(), &[], &root))?;
        bind_to_own_libraries(&root, &PROGRAMS.map(|name| format!("usr/bin/{name}")))
    })?;
    Ok(home.join("root/usr/bin/godot"))
}

pub fn from_a_suite_with_godot(fetch: impl Fn(Apt) -> Result<()>) -> Result<()> {
    let [preferred, fallback] = SUITES;
    let from = |suite| fetch(Apt::of_suite(suite)?);
    from(preferred).or_else(|first| from(fallback).with_context(|| format!("{preferred} failed too: {first:#}")))
}

/// The programs need a newer libc than the system may have, so they get the loader and libraries that came with them.
/// The package `patchelf` must be among those in `root`.
pub fn bind_to_own_libraries(root: &Path, programs: &[impl AsRef<Path>]) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let names: Vec<String> = files::list(&libraries).into_iter().filter(|name| !name.contains('/')).collect();
    let loader = libraries.join(names.iter().find(|name| name.starts_with("ld-linux")).context("libc has no loader")?);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in programs.iter().map(|path| root.join(path)) {
        let options = ["--force-rpath", "--set-rpath", &search_path, "--set-interpreter"];
        process::output(patchelf().args(options).arg(&loader).arg(program))?;
    }
    // These have search paths of their own, which would lead back to the system's libraries.
    for name in names.iter().filter(|name| name.starts_with("libpulse") || name.starts_with("libLLVM")) {
        process::output(patchelf().arg("--remove-rpath").arg(libraries.join(name)))?;
    }
    Ok(())
}
