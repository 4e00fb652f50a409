//! Builds a platform's release library on any machine: with Zig as the linker for the desktops, Emscripten for the web
//! and the NDK for Android.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::platform::{Platform, System};
use crate::{addon, files, process, tools};

/// The oldest glibc that Godot's own Linux builds run on.
pub const GLIBC: [u32; 2] = [2, 28];
const MACOS: &str = "11.0";
/// Android 7, the oldest that Godot runs on since 4.5.
const ANDROID_API: u32 = 24;

/// Godot's templates are built without exceptions, so a panic aborts. All that the library defines stays its own, or a
/// second extension in Rust would share its statics.
const WEB_FLAGS: [&str; 6] = [
    "-Clink-arg=-sSIDE_MODULE=2",
    // The code is optimised already. At a higher level the linker runs Binaryen, and conda-forge's is too old for that.
    "-Clink-args=-O1 -Wl,--compress-relocations,--strip-all",
    "-Cpanic=abort",
    "-Zlink-native-libraries=no",
    "-Zdefault-visibility=hidden",
    "-Cllvm-args=-enable-emscripten-cxx-exceptions=0",
];

pub fn build(platform: &Platform) -> Result<PathBuf> {
    let target = if platform.system == System::MacOs { "universal2-apple-darwin" } else { platform.targets[0] };
    // Its own folder, so that another toolchain or other flags do not make the everyday builds cold.
    let target_dir = files::target_dir().join("cross");
    let is_desktop = !matches!(platform.system, System::Web | System::Android);
    let mut command = process::cargo();
    command.arg(if is_desktop { "zigbuild" } else { "build" });
    command.args(["--profile", "zip", "--locked", "--package", "hammerite-audio", "--target-dir"]);
    command.arg(&target_dir).arg("--target");
    let mut flags = addon::release_flags()?;
    match platform.system {
        System::Linux => command.arg(format!("{target}.{}.{}", GLIBC[0], GLIBC[1])),
        System::Windows => command.arg(target),
        System::MacOs => {
            flags.push(format!("-Clink-arg=-Wl,-install_name,@rpath/{}", platform.library().replace("bin/", "")));
            command.arg(target).env("MACOSX_DEPLOYMENT_TARGET", MACOS)
        }
        System::Web => {
            flags.extend(WEB_FLAGS.map(String::from));
            command.args([target, "--no-default-features"]).env("PATH", tools::path_with(&tools::emscripten()?)?)
        }
        System::Android => {
            flags.push(format!("-Clinker={}", android_linker(target)?.display()));
            // Google Play asks that a library can be loaded where pages have 16 KiB.
            flags.push("-Clink-arg=-Wl,-z,max-page-size=16384".into());
            command.arg(target)
        }
    };
    if is_desktop {
        command.env("PATH", tools::path_with(&tools::zig()?)?);
    }
    build_standard_library_if_needed(platform, &mut command, &mut flags)?;
    process::run(command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    Ok(target_dir.join(target).join("zip").join(platform.built_name()))
}

/// Where Android's own tools say that it is.
pub fn android_ndk() -> Option<PathBuf> {
    let mut chosen = ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"].into_iter().filter_map(env::var_os);
    chosen.find(|path| !path.is_empty()).map(PathBuf::from)
}

fn android_linker(target: &str) -> Result<PathBuf> {
    let ndk = android_ndk().context("Android's library needs the NDK: set ANDROID_NDK_HOME to its folder")?;
    // The NDK names its tools for x86_64 on Apple silicon too.
    let host = format!("{}-x86_64", env::consts::OS.replace("macos", "darwin"));
    let name = format!("{target}{ANDROID_API}-clang{}", if cfg!(windows) { ".cmd" } else { "" });
    let linker = ndk.join("toolchains/llvm/prebuilt").join(host).join("bin").join(name);
    linker.is_file().then(|| linker.clone()).with_context(|| format!("the NDK has no {}", linker.display()))
}

/// Where Rust's standard library is not installed for a target, its source will do. The web always needs that, since the
/// installed one uses exceptions.
fn build_standard_library_if_needed(platform: &Platform, cargo: &mut Command, flags: &mut Vec<String>) -> Result<()> {
    let rustlib = tools::sysroot()?.join("lib/rustlib");
    if platform.system == System::Web {
        cargo.args(["-Zbuild-std=std,panic_abort", "-Zbuild-std-features="]);
    } else if platform.targets.iter().all(|target| rustlib.join(target).join("lib").is_dir()) {
        return Ok(());
    } else {
        cargo.arg("-Zbuild-std=std,panic_unwind");
    }
    cargo.env("RUSTC_BOOTSTRAP", "1");
    if let Some(sysroot) = tools::sysroot_with_source()? {
        cargo.env("RUSTC", sysroot.join("bin/rustc"));
        flags.push(format!("--remap-path-prefix={}=rust", sysroot.display()));
    }
    Ok(())
}
