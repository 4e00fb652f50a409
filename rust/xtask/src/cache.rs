//! Tools that are fetched or built once, and outlive a checkout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

/// The cache's folder of this name. `fill` is called until it has succeeded once, and by one process at a time.
pub fn folder(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let home = files::cache_dir()?.join(name);
    fs::create_dir_all(&home)?;
    let lock = File::create(home.join("lock"))?;
    lock.lock()?;
    let done = home.join("unpacked");
    if !done.exists() {
        eprintln!("Preparing {}", home.display());
        fill(&home).with_context(|| format!("cannot prepare {}", home.display()))?;
        files::write(&done, "")?;
    }
    Ok(home)
}
