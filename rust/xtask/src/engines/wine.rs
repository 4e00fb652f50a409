//! Runs the Windows engine under Debian's Wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use tempfile::TempDir;

use crate::apt::Apt;
use crate::{cache, debian, files, process};

/// Debian 12's Wine lacks functions that Rust's standard library calls.
const SUITE: &str = "trixie";
const LOADER: &str = "usr/lib/wine/wine64";
const SERVER: &str = "usr/lib/wine/wineserver64";

/// A fresh Windows, which is shut down when this is dropped.
pub struct Wine {
    root: PathBuf,
    prefix: TempDir,
}

impl Wine {
    /// The services are started here, or they would hold the output of the first suite open.
    pub fn boot() -> Result<Self> {
        let wine = Self { root: unpacked()?, prefix: tempfile::tempdir()? };
        let quietly = |command: &mut Command| process::run(command.stdout(Stdio::null()).stderr(Stdio::null()));
        quietly(wine.program(SERVER).arg("--persistent"))?;
        quietly(wine.program(LOADER).arg("wineboot"))?;
        Ok(wine)
    }

    pub fn command(&self, executable: &Path) -> Command {
        let mut command = self.program(LOADER);
        command.arg(executable);
        command
    }

    fn program(&self, path: &str) -> Command {
        let mut command = Command::new(self.root.join(path));
        command.env("WINEPREFIX", self.prefix.path()).env("XDG_RUNTIME_DIR", self.prefix.path());
        // No offers to install .NET or a browser, no entries in the desktop's menu, and no debugger that waits at a crash.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=").env("WINEDEBUG", "-all");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        for option in ["--kill", "--wait"] {
            let _ = self.program(SERVER).arg(option).output();
        }
    }
}

fn unpacked() -> Result<PathBuf> {
    let home = cache::folder("wine", |home| {
        let root = home.join("root");
        Apt::of_suite(SUITE)?.unpack(&["wine64", "wine", "patchelf"], &[], &root)?;
        debian::bind_to_own_libraries(&root, &[LOADER, SERVER])?;
        // Wine looks for these beside itself when it is not in /usr.
        for (target, link) in [("wineserver64", "usr/lib/wine/wineserver"), (".", "usr/share/wine/wine")] {
            process::run(Command::new("ln").args(["-sfn", target]).arg(root.join(link)))?;
        }
        add_zlib(&root)
    })?;
    Ok(home.join("root"))
}

/// What the package's install script does: it marks MinGW's zlib as one of Wine's own libraries.
fn add_zlib(root: &Path) -> Result<()> {
    const MARK_AT: usize = 64;
    let mut library = fs::read(root.join("usr/x86_64-w64-mingw32/lib/zlib1.dll"))?;
    let mark = [*b"Wine builtin DLL", [0; 16]].concat();
    library[MARK_AT..][..mark.len()].copy_from_slice(&mark);
    files::write(&root.join("usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll"), library)
}
