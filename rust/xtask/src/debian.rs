//! Unpacks Debian's Godot 4 and its export templates into a cache, without root and without touching the system.
//!
//! Debian 12 has only Godot 3, so the packages come from a later suite, with every library that they need.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

/// In order of preference. Debian takes a package out of its testing suite while that has a serious bug.
const SUITES: [&str; 2] = ["forky", "sid"];
const PROGRAMS: [&str; 3] = ["godot", "godot-template-release", "godot-template-debug"];

pub fn is_host() -> bool {
    files::read(Path::new("/etc/os-release")).is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

/// The editor's binary, fetched on the first call.
pub fn godot() -> Result<PathBuf> {
    let home = files::cache_dir()?.join("godot");
    fs::create_dir_all(&home)?;
    let lock = File::create(home.join("lock"))?;
    lock.lock()?;
    let (root, apt, done) = (home.join("root"), home.join("apt"), home.join("unpacked"));
    if !done.exists() {
        eprintln!("No Godot 4 found: unpacking Debian's into {}", home.display());
        let [preferred, fallback] = SUITES;
        let packages = download(&apt, preferred)
            .or_else(|first| download(&apt, fallback).with_context(|| format!("{preferred} failed too: {first:#}")))?;
        for package in packages {
            process::output(Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root))?;
        }
        bind_to_own_libraries(&root)?;
        fs::remove_dir_all(apt)?;
        files::write(&done, "")?;
    }
    Ok(root.join("usr/bin/godot"))
}

/// Runs apt on a state of its own, in which nothing is installed, so that it fetches every dependency.
fn download(state: &Path, suite: &str) -> Result<Vec<PathBuf>> {
    // Packages left by an earlier attempt may be of another version.
    if state.exists() {
        fs::remove_dir_all(state)?;
    }
    let source = format!("deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {} {suite} main\n", mirror()?);
    files::write(&state.join("sources.list"), source)?;
    files::write(&state.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial", "sources.list.d"] {
        fs::create_dir_all(state.join(folder))?;
    }
    let apt = || {
        let mut command = Command::new("apt-get");
        for (option, name) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "sources.list.d"),
            ("Dir::State::Lists", "lists"),
            ("Dir::State::Status", "status"),
            ("Dir::Cache", ""),
        ] {
            command.arg(format!("-o{option}={}", state.join(name).display()));
        }
        command.args(["--yes", "-oDebug::NoLocking=true"]);
        command
    };
    process::output(apt().args(["update", "--error-on=any"]))?;
    process::output(apt().args(["install", "--download-only", "--no-install-recommends", "patchelf"]).args(PROGRAMS))?;
    let archives = state.join("archives");
    Ok(files::list(&archives).iter().filter(|name| name.ends_with(".deb")).map(|name| archives.join(name)).collect())
}

/// The mirror that the system uses.
fn mirror() -> Result<String> {
    let query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let mirrors = process::output(Command::new("apt-get").args(query))?;
    Ok(mirrors.lines().find(|uri| uri.ends_with("/debian/")).unwrap_or("http://deb.debian.org/debian/").to_owned())
}

/// The programs need a newer libc than the system may have, so they get the loader and libraries that came with them.
fn bind_to_own_libraries(root: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let names: Vec<String> = files::list(&libraries).into_iter().filter(|name| !name.contains('/')).collect();
    let loader = libraries.join(names.iter().find(|name| name.starts_with("ld-linux")).context("libc has no loader")?);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in PROGRAMS.map(|name| root.join("usr/bin").join(name)) {
        let options = ["--force-rpath", "--set-rpath", &search_path, "--set-interpreter"];
        process::output(patchelf().args(options).arg(&loader).arg(program))?;
    }
    // These have search paths of their own, which would lead back to the system's libraries.
    for name in names.iter().filter(|name| name.starts_with("libpulse") || name.starts_with("libLLVM")) {
        process::output(patchelf().arg("--remove-rpath").arg(libraries.join(name)))?;
    }
    Ok(())
}
