//! Fetches Debian's packages through a state of our own: without root, and without touching the system.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

/// An apt that knows one suite and has nothing installed, so that it fetches every dependency.
pub struct Apt {
    state: tempfile::TempDir,
}

impl Apt {
    pub fn of_suite(suite: &str) -> Result<Self> {
        let cache = files::cache_dir()?;
        fs::create_dir_all(&cache)?;
        let apt = Self { state: tempfile::tempdir_in(cache)? };
        let state = apt.state.path();
        let source = format!("[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {} {suite} main", mirror()?);
        files::write(&state.join("sources.list"), format!("deb {source}\ndeb-src {source}\n"))?;
        files::write(&state.join("status"), "")?;
        for folder in ["lists/partial", "archives/partial", "sources.list.d"] {
            fs::create_dir_all(state.join(folder))?;
        }
        process::output(apt.command().args(["update", "--error-on=any"]))?;
        Ok(apt)
    }

    /// Unpacks the packages and all that they need into `root`, but for those whose name begins as one in `except`.
    pub fn unpack(self, packages: &[&str], except: &[&str], root: &Path) -> Result<()> {
        process::output(self.command().args(["install", "--download-only", "--no-install-recommends"]).args(packages))?;
        let archives = self.state.path().join("archives");
        fs::create_dir_all(root)?;
        for name in files::list(&archives) {
            if name.ends_with(".deb") && !except.iter().any(|start| name.starts_with(start)) {
                process::output(Command::new("dpkg-deb").arg("--extract").arg(archives.join(name)).arg(root))?;
            }
        }
        Ok(())
    }

    /// The archive of a package's source as its authors made it, less what Debian took out. It lasts as long as `self`.
    pub fn source(&self, package: &str) -> Result<PathBuf> {
        let folder = self.state.path().join(package);
        fs::create_dir_all(&folder)?;
        process::output(
            self.command().args(["source", "--download-only", "--tar-only", package]).current_dir(&folder),
        )?;
        let archive =
            files::list(&folder).into_iter().find(|name| name.contains(".orig.tar.") && !name.ends_with(".asc"));
        Ok(folder.join(archive.with_context(|| format!("{package} has no archive of its source"))?))
    }

    fn command(&self) -> Command {
        let mut command = Command::new("apt-get");
        for (option, name) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "sources.list.d"),
            ("Dir::State::Lists", "lists"),
            ("Dir::State::Status", "status"),
            ("Dir::Cache", ""),
        ] {
            command.arg(format!("-o{option}={}", self.state.path().join(name).display()));
        }
        command.args(["--yes", "-oDebug::NoLocking=true"]);
        command
    }
}

/// The mirror that the system uses.
fn mirror() -> Result<String> {
    let query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let mirrors = process::output(Command::new("apt-get").args(query))?;
    Ok(mirrors.lines().find(|uri| uri.ends_with("/debian/")).unwrap_or("http://deb.debian.org/debian/").to_owned())
}
