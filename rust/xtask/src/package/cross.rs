//! Builds a platform's release library with Zig as the linker, which can link for all of them from any of them.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::platform::{Platform, System};
use crate::{addon, files, process};

/// The oldest glibc that Godot's own Linux builds run on.
pub const GLIBC: [u32; 2] = [2, 28];
const MACOS: &str = "11.0";

pub fn build(platform: &Platform) -> Result<PathBuf> {
    ensure!(
        files::find_on_path("cargo-zigbuild").is_some(),
        "packaging needs Zig and cargo-zigbuild on the PATH: `pip install ziglang cargo-zigbuild`"
    );
    let target = if platform.system == System::MacOs { "universal2-apple-darwin" } else { platform.targets[0] };
    // Its own folder, so that another toolchain or other flags do not make the everyday builds cold.
    let target_dir = files::target_dir().join("cross");
    let mut command = process::cargo();
    command.args(["zigbuild", "--release", "--locked", "--package", "hammerite-audio", "--target-dir"]);
    command.arg(&target_dir).arg("--target");
    let mut flags = addon::release_flags()?;
    match platform.system {
        System::Linux => command.arg(format!("{target}.{}.{}", GLIBC[0], GLIBC[1])),
        System::Windows => command.arg(target),
        System::MacOs => {
            flags.push(format!("-Clink-arg=-Wl,-install_name,@rpath/{}", platform.library().replace("bin/", "")));
            command.arg(target).env("MACOSX_DEPLOYMENT_TARGET", MACOS)
        }
    };
    if needs_own_standard_library(platform)? {
        command.arg("-Zbuild-std=std,panic_unwind").env("RUSTC_BOOTSTRAP", "1");
    }
    process::run(command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    Ok(target_dir.join(target).join("release").join(platform.built_name()))
}

/// Where Rust's standard library is not installed for a target, its source will do.
fn needs_own_standard_library(platform: &Platform) -> Result<bool> {
    let rustlib =
        Path::new(process::output(Command::new("rustc").args(["--print", "sysroot"]))?.trim()).join("lib/rustlib");
    if platform.targets.iter().all(|target| rustlib.join(target).join("lib").is_dir()) {
        return Ok(false);
    }
    let targets = platform.targets.join(" ");
    ensure!(rustlib.join("src/rust/library").is_dir(), "{} needs `rustup target add {targets}`", platform.name);
    Ok(true)
}
