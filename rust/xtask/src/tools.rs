//! The compilers for other platforms. One that is not installed is fetched into the cache.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{cache, files, process};

/// Godot's templates are built with 3.1.64 to 4.0.20. A library is reported not to load in them if it is built with 5.
const EMSCRIPTEN: &str = "4.0.9";
const ZIG: [&str; 2] = ["ziglang==0.17.1", "cargo-zigbuild==0.24.1"];

/// The PATH, with these folders first.
pub fn path_with(folders: &[PathBuf]) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(folders.iter().cloned().chain(env::split_paths(&path)))?)
}

/// What the PATH lacks for `emcc`.
pub fn emscripten() -> Result<Vec<PathBuf>> {
    if files::find_on_path("emcc").is_some() {
        return Ok(Vec::new());
    }
    let by_hand = format!("install Emscripten {EMSCRIPTEN} and put emcc on the PATH");
    Ok(vec![from_conda_forge("emscripten", EMSCRIPTEN, &[], &by_hand)?.join("bin")])
}

/// What the PATH lacks for `cargo zigbuild`.
pub fn zig() -> Result<Vec<PathBuf>> {
    if files::find_on_path("cargo-zigbuild").is_some() {
        return Ok(Vec::new());
    }
    let programs = |home: &Path| home.join("venv").join(if cfg!(windows) { "Scripts" } else { "bin" });
    let home = cache::folder(&ZIG[0].replace("==", "-"), |home| {
        process::run(Command::new("python3").args(["-m", "venv"]).arg(home.join("venv")))?;
        process::run(Command::new(programs(home).join("pip")).args(["install", "--quiet"]).args(ZIG))
    });
    Ok(vec![programs(&home.with_context(|| format!("put Zig on the PATH: `pip install {}`", ZIG.join(" ")))?)])
}

pub fn sysroot() -> Result<PathBuf> {
    Ok(process::output(Command::new("rustc").args(["--print", "sysroot"]))?.trim().into())
}

/// None if the installed Rust has the source of its standard library. Otherwise a folder with that source, whose
/// `bin/rustc` runs the installed compiler on it.
pub fn sysroot_with_source() -> Result<Option<PathBuf>> {
    let installed = sysroot()?;
    if installed.join("lib/rustlib/src/rust/library").is_dir() {
        return Ok(None);
    }
    let printed = process::output(Command::new("rustc").arg("--version"))?;
    let version = printed.split(' ').nth(1).context("rustc prints no version")?;
    let root = from_conda_forge("rust-src", version, &["--no-deps"], "run `rustup component add rust-src`")?;
    let host = process::output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let own_libraries = Path::new("lib/rustlib").join(host.trim());
    process::run(Command::new("ln").arg("-sfn").arg(installed.join(&own_libraries)).arg(root.join(&own_libraries)))?;
    let launcher = format!("exec '{}/bin/rustc' --sysroot '{}' \"$@\"", installed.display(), root.display());
    files::write_script(&root.join("bin/rustc"), &launcher)?;
    Ok(Some(root))
}

fn from_conda_forge(package: &str, version: &str, options: &[&str], by_hand: &str) -> Result<PathBuf> {
    let home = cache::folder(&format!("{package}-{version}"), |home| {
        ensure!(files::find_on_path("micromamba").is_some(), "{by_hand}, or install micromamba, which can fetch it");
        let mut command = Command::new("micromamba");
        command.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]).args(options);
        process::run(command.arg("--prefix").arg(home.join("root")).arg(format!("{package}={version}")))
    })?;
    Ok(home.join("root"))
}
