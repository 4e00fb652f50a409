//! Where things are, and file operations whose errors name the file.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The checkout. Cargo says where it is at run time, so a copied `target` folder does not point at another one.
pub fn root() -> PathBuf {
    let xtask = env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    xtask.ancestors().nth(2).expect("xtask is in rust/xtask").to_owned()
}

pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The user's cache folder, for tools that outlive a checkout.
pub fn cache_dir() -> Result<PathBuf> {
    let base = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.context("there is no home folder to keep a cache in: set XDG_CACHE_HOME")?.join("hammerite-audio"))
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    make_parent(path)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// A shell script that can be run.
pub fn write_script(path: &Path, lines: &str) -> Result<()> {
    write(path, format!("#!/bin/sh\n{lines}\n"))?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// Replaces `to` rather than writing into it: a running Godot may have it mapped.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    make_parent(to)?;
    let _ = fs::remove_file(to);
    fs::copy(from, to).with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))?;
    Ok(())
}

/// The files under `folder`, as sorted relative paths with `/`. Godot's `.godot` caches are left out.
pub fn list(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|e| e.file_name() != ".godot");
    entries
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/")))
        .collect()
}

/// Makes `to` hold what `from` holds, but for the subfolders in `except`, and keeps Godot's notes on those files.
pub fn mirror(from: &Path, to: &Path, except: &[&str]) -> Result<()> {
    let contents = |folder| list(folder).into_iter().filter(|name| !except.iter().any(|e| name.starts_with(e)));
    for name in contents(to) {
        if !from.join(name.trim_end_matches(".import").trim_end_matches(".uid")).is_file() {
            fs::remove_file(to.join(name))?;
        }
    }
    // Each project numbers its own scripts.
    for name in contents(from).filter(|name| !name.ends_with(".uid")) {
        if fs::read(to.join(&name)).ok() != Some(fs::read(from.join(&name))?) {
            copy(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

fn make_parent(path: &Path) -> Result<()> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))
}
