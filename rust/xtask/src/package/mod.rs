//! `cargo xtask package`: the zip that users unpack into a project.

mod cross;
mod inspect;
mod inspect_web;
mod licences;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::platform::{PLATFORMS, Platform, System};
use crate::{addon, files};

pub type Library = (&'static Platform, PathBuf);

pub fn run(mut platforms: Vec<&'static Platform>) -> Result<()> {
    if platforms.is_empty() {
        platforms.extend(PLATFORMS.iter().filter(|platform| platform.shipped));
        if cross::android_ndk().is_none() {
            println!("Android is left out: ANDROID_NDK_HOME is not set.");
            platforms.retain(|platform| platform.system != System::Android);
        }
    }
    let libraries = platforms.into_iter().map(library_for).collect::<Result<Vec<_>>>()?;
    let zip = files::target_dir().join(format!("package/hammerite_audio-{}.zip", env!("CARGO_PKG_VERSION")));
    write_zip(&zip, &libraries, CompressionMethod::Deflated)?;
    println!("{}", zip.display());
    Ok(())
}

/// Builds and inspects the library that the zip has for a platform.
pub fn library_for(platform: &'static Platform) -> Result<Library> {
    let library = cross::build(platform)?;
    let found = inspect::check(platform, &fs::read(&library)?).with_context(|| library.display().to_string())?;
    println!("{}: {found}", platform.name);
    Ok((platform, library))
}

/// The zip holds `addons/hammerite_audio` and nothing else. It has no dates, so equal inputs give equal bytes.
pub fn write_zip(path: &Path, libraries: &[Library], compression: CompressionMethod) -> Result<()> {
    let root = files::root();
    let platforms: Vec<&Platform> = libraries.iter().map(|(platform, _)| *platform).collect();
    let mut entries =
        vec![("THIRD-PARTY-LICENSES.txt".to_owned(), licences::of_dependencies(&platforms)?.into_bytes())];
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        entries.push((name.to_owned(), files::read(&root.join(name))?.into_bytes()));
    }
    for name in addon::sources() {
        let source = root.join(addon::FOLDER).join(&name);
        let is_manifest = source == root.join(addon::MANIFEST);
        let bytes =
            if is_manifest { keep_libraries(&files::read(&source)?, &platforms).into() } else { fs::read(source)? };
        entries.push((name, bytes));
    }
    for (platform, library) in libraries {
        entries.push((platform.library(), fs::read(library)?));
    }

    files::write(path, "")?;
    let mut zip = ZipWriter::new(File::create(path)?);
    for (name, bytes) in entries {
        zip.start_file(
            format!("{}/{name}", addon::FOLDER),
            SimpleFileOptions::default().compression_method(compression),
        )?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?;
    Ok(())
}

/// The `.gdextension` text without the libraries of other platforms, on which Godot then says that there is none.
fn keep_libraries(manifest: &str, platforms: &[&Platform]) -> String {
    let is_kept = |line: &&str| !line.contains("\"bin/") || platforms.iter().any(|p| line.contains(&p.library()));
    manifest.lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_names_each_platforms_library_and_can_drop_the_others() {
        let manifest = files::read(&files::root().join(addon::MANIFEST)).unwrap();
        for platform in &PLATFORMS {
            let kept = keep_libraries(&manifest, &[platform]);
            let libraries: Vec<&str> = kept.lines().filter(|line| line.contains("bin/")).collect();
            assert_eq!(libraries, [format!("{} = \"{}\"", platform.name, platform.library())]);
        }
    }
}
