//! SCons, and Clang for Linux and Windows, which builds Godot in much less time than GCC.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::apt::Apt;
use crate::{cache, files};

/// The oldest suite that the tests run on, so that these programs can use the system's libc.
const SUITE: &str = "bookworm";
const PACKAGES: [&str; 5] = ["clang-19", "lld-19", "llvm-19", "g++-mingw-w64-x86-64-posix", "scons"];
const WINDOWS: &str = "x86_64-w64-mingw32";

/// Its `bin` has the tools under the names that Godot's build looks for.
pub fn folder() -> Result<PathBuf> {
    cache::folder("clang", |home| {
        Apt::of_suite(SUITE)?.unpack(&PACKAGES, &["libc6"], &home.join("root"))?;
        write_launchers(home)
    })
}

pub fn scons(home: &Path) -> Command {
    let mut command = Command::new("python3");
    command.args(["-m", "SCons"]).env("PYTHONPATH", home.join("root/usr/lib/python3/dist-packages"));
    command
}

fn write_launchers(home: &Path) -> Result<()> {
    let (bin, usr) = (home.join("bin"), home.join("root/usr"));
    let usr = usr.display();
    let launcher = |name: &str, line: String| files::write_script(&bin.join(name), &format!("{line} \"$@\""));
    let llvm = |tool: &str| format!("LD_LIBRARY_PATH='{usr}/lib/x86_64-linux-gnu' exec '{usr}/lib/llvm-19/bin/{tool}'");
    let for_windows =
        format!("--target={WINDOWS} --sysroot='{usr}' -L'{usr}/lib/gcc/{WINDOWS}/12-posix' -pthread -femulated-tls");
    for tool in ["clang", "clang++"] {
        let clang = format!("{} -fuse-ld=lld -Qunused-arguments", llvm(tool));
        launcher(&format!("{WINDOWS}-{tool}"), format!("{clang} {for_windows}"))?;
        launcher(tool, clang)?;
    }
    for tool in ["ar", "dlltool", "objcopy", "ranlib", "strip"] {
        launcher(&format!("{WINDOWS}-{tool}"), llvm(&format!("llvm-{tool}")))?;
    }
    let preprocessor = format!(
        "--preprocessor='{}/{WINDOWS}-clang' --preprocessor-arg=-E --preprocessor-arg=-xc --preprocessor-arg=-DRC_INVOKED",
        bin.display()
    );
    launcher(&format!("{WINDOWS}-windres"), format!("exec '{usr}/bin/{WINDOWS}-windres' {preprocessor}"))
}
