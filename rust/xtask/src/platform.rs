//! The systems that the addon has a library for.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Windows,
    MacOs,
    Web,
    Android,
}

pub struct Platform {
    /// Godot's feature tags: the library's key in the `.gdextension` file.
    pub name: &'static str,
    pub system: System,
    /// Rust's targets. Those of macOS are joined into one library.
    pub targets: &'static [&'static str],
    /// Whether `cargo xtask package` builds it without being asked. Android also needs an NDK for that.
    pub shipped: bool,
}

pub const WINDOWS: Platform = Platform {
    name: "windows.x86_64",
    system: System::Windows,
    targets: &["x86_64-pc-windows-gnullvm"],
    shipped: true,
};
pub const WEB: Platform = Platform {
    name: "web.wasm32.nothreads",
    system: System::Web,
    targets: &["wasm32-unknown-emscripten"],
    shipped: true,
};

pub const PLATFORMS: [Platform; 7] = [
    Platform { name: "linux.x86_64", system: System::Linux, targets: &["x86_64-unknown-linux-gnu"], shipped: true },
    Platform { name: "linux.arm64", system: System::Linux, targets: &["aarch64-unknown-linux-gnu"], shipped: true },
    WINDOWS,
    Platform {
        name: "windows.arm64",
        system: System::Windows,
        targets: &["aarch64-pc-windows-gnullvm"],
        shipped: false,
    },
    Platform {
        name: "macos",
        system: System::MacOs,
        targets: &["x86_64-apple-darwin", "aarch64-apple-darwin"],
        shipped: true,
    },
    WEB,
    Platform { name: "android.arm64", system: System::Android, targets: &["aarch64-linux-android"], shipped: true },
];

impl Platform {
    pub fn named(name: &str) -> Result<&'static Self> {
        let names = || PLATFORMS.map(|platform| platform.name).join(", ");
        PLATFORMS.iter().find(|p| p.name == name).with_context(|| format!("{name} is not one of {}", names()))
    }

    pub fn host() -> Result<&'static Self> {
        let name = if OS == "macos" { OS.to_owned() } else { format!("{OS}.{}", ARCH.replace("aarch64", "arm64")) };
        Self::named(&name).context("this machine is not supported")
    }

    /// The name that cargo gives the library.
    pub fn built_name(&self) -> &'static str {
        match self.system {
            System::Linux | System::Android => "libhammerite_audio.so",
            System::Windows => "hammerite_audio.dll",
            System::MacOs => "libhammerite_audio.dylib",
            System::Web => "hammerite_audio.wasm",
        }
    }

    /// Where the library is in the addon's folder.
    pub fn library(&self) -> String {
        format!("bin/{}", self.built_name().replace('.', &format!(".{}.", self.name)))
    }
}
