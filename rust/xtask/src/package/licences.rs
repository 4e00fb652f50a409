//! The licences of the crates that are compiled into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::platform::Platform;
use crate::{files, process};

const INTRODUCTION: &str = "\
The libraries in bin/ contain the following software, unchanged. Ship this file with your game.

They also contain parts of Rust's standard library (MIT OR Apache-2.0, https://github.com/rust-lang/rust) and of
Zig's compiler runtime (MIT, https://ziglang.org). The Windows library has LLVM's libunwind (Apache-2.0 WITH
LLVM-exception, https://llvm.org) and the start-up code of mingw-w64 (ZPL-2.1, https://www.mingw-w64.org).

The filters for headphones are derived from the measurements of a KEMAR dummy head by Bill Gardner and Keith Martin,
MIT Media Lab Machine Listening Group. That data is Copyright 1994 by the MIT Media Laboratory. It is provided free with
no restrictions on use, provided the authors are cited when the data is used in any research or commercial application.
";

/// Each crate with its licence and the address of its source, then each distinct licence text once.
pub fn of_dependencies(platforms: &[&Platform]) -> Result<String> {
    let targets: Vec<&str> = platforms.iter().flat_map(|platform| platform.targets).copied().collect();
    let linked = linked_crates(&targets)?;
    let mut command = process::cargo();
    command.args(["metadata", "--format-version", "1"]).args(targets.iter().flat_map(|t| ["--filter-platform", t]));
    let metadata: Value = serde_json::from_str(&process::output(&mut command)?)?;

    let mut notice = format!("{INTRODUCTION}\n");
    let mut users_of_text: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo metadata lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let (name, version, licence) = (field("name"), field("version"), field("license"));
        if field("source").is_empty() || !linked.contains(&format!("{name} v{version}")) {
            continue;
        }
        notice += &format!("{name} {version}: {licence}. Source: https://crates.io/crates/{name}/{version}\n");
        let mut texts = licence_texts(Path::new(field("manifest_path")))?;
        // The Apache licence names no holder, so our copy serves for a crate that offers it and ships none.
        if texts.is_empty() && licence.split(" OR ").any(|choice| choice == "Apache-2.0") {
            texts.push(files::read(&files::root().join("LICENSE-APACHE"))?);
        }
        if texts.is_empty() && licence == "MIT" {
            texts.extend(mit_licence_of(package)?);
        }
        // godot-rust ships no licence file, and the MPL asks only that users are told where the text is.
        ensure!(!texts.is_empty() || licence == "MPL-2.0", "{name} ({licence}) has no licence file to pass on");
        if texts.is_empty() {
            notice += "    The Mozilla Public License 2.0 is at https://mozilla.org/MPL/2.0/\n";
        }
        texts.into_iter().for_each(|text| users_of_text.entry(text).or_default().push(name));
    }
    for (text, users) in users_of_text {
        notice += &format!("\n======== {} ========\n\n{}\n", users.join(", "), text.trim_end());
    }
    Ok(notice)
}

/// "name vVERSION" of each. Macros and build scripts leave no code in the library.
fn linked_crates(targets: &[&str]) -> Result<BTreeSet<String>> {
    let mut command = process::cargo();
    command.args(["tree", "--package", "hammerite-audio", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let tree = process::output(command.args(targets.iter().flat_map(|target| ["--target", target])))?;
    Ok(tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect())
}

/// For a crate that declares the MIT licence and ships no copy: its terms, under the authors that the crate names.
fn mit_licence_of(package: &Value) -> Result<Option<String>> {
    let authors: Vec<&str> = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let ours = files::read(&files::root().join("LICENSE-MIT"))?;
    let terms = &ours[ours.find("Permission is hereby granted").context("LICENSE-MIT has no terms")?..];
    Ok((!authors.is_empty()).then(|| format!("MIT License\n\nCopyright (c) {}\n\n{terms}", authors.join(", "))))
}

fn licence_texts(manifest: &Path) -> Result<Vec<String>> {
    let folder = manifest.with_file_name("");
    let is_licence = |name: &String| ["LICEN", "COPYING", "NOTICE"].iter().any(|s| name.to_uppercase().starts_with(s));
    files::list(&folder).into_iter().filter(is_licence).map(|name| files::read(&folder.join(name))).collect()
}
