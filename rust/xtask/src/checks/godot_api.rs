//! The bindings check the methods that they call. This holds those that the addon calls by hash or by name against the
//! API of each Godot that it supports.

use anyhow::{Context, Result, ensure};
use gdextension_api::{version_4_4, version_4_5, version_4_6, version_4_7};
use regex_lite::Regex;
use serde_json::Value;

use crate::files;
use crate::test::Setup;

/// A class, a method and a hash, as `Getter::new` and the stream reader have them.
const BY_HASH: &str = r#""([A-Z]\w+)",\s*"(\w+)",\s*([\d_]{6,})"#;
const BY_NAME: &str = r#"(\w+)\s*\.call\(\s*"(\w+)""#;
/// Those that are called only where `has_method` says that they exist.
const OPTIONAL: [&str; 3] =
    ["region_set_use_async_iterations", "is_node_3d_snap_enabled", "get_node_3d_translate_snap"];

struct Call {
    class: String,
    method: String,
    hash: Option<u64>,
}

pub fn each_method_that_is_called_by_hand_exists(_: &Setup) -> Result<()> {
    let calls = calls_in_source()?;
    ensure!(calls.iter().filter(|call| call.hash.is_some()).count() >= 7, "the calls by hash were not all found");
    let versions = [
        ("4.4", version_4_4::load_extension_api_json()),
        ("4.5", version_4_5::load_extension_api_json()),
        ("4.6", version_4_6::load_extension_api_json()),
        ("4.7", version_4_7::load_extension_api_json()),
    ];
    for (version, json) in versions {
        let api: Value = serde_json::from_str(&json)?;
        for Call { class, method, hash } in &calls {
            let found = named(&api["classes"], class).and_then(|class| named(&class["methods"], method));
            if version != "4.7" && OPTIONAL.contains(&method.as_str()) {
                continue;
            }
            let found = found.with_context(|| format!("Godot {version} has no {class}.{method}"))?;
            // The API file of a later version lists the current hash, and the older ones that still work.
            let mut hashes = found["hash_compatibility"].as_array().into_iter().flatten().chain([&found["hash"]]);
            ensure!(
                hash.is_none_or(|hash| hashes.any(|known| known == hash)),
                "{class}.{method} has another signature in Godot {version}"
            );
        }
    }
    Ok(())
}

fn calls_in_source() -> Result<Vec<Call>> {
    let (by_hash, by_name, folder) = (Regex::new(BY_HASH)?, Regex::new(BY_NAME)?, files::root().join("rust/godot/src"));
    let mut calls = Vec::new();
    for file in files::list(&folder) {
        let source = files::read(&folder.join(&file))?;
        for (_, [class, method, hash]) in by_hash.captures_iter(&source).map(|found| found.extract()) {
            calls.push(Call { class: class.into(), method: method.into(), hash: Some(hash.replace('_', "").parse()?) });
        }
        for (_, [receiver, method]) in by_name.captures_iter(&source).map(|found| found.extract()) {
            let classes = classes_of(receiver, method).with_context(|| format!("{file}: say what `{receiver}` is"))?;
            calls.extend(classes.iter().map(|&class| Call { class: class.into(), method: method.into(), hash: None }));
        }
    }
    Ok(calls)
}

/// What the variable on which a method is called by name can be.
fn classes_of(receiver: &str, method: &str) -> Option<&'static [&'static str]> {
    match (receiver, method) {
        ("server", "map_set_cell_height" | "region_set_navigation_mesh") => Some(&["NavigationServer3D"]),
        ("server", "region_set_navigation_polygon") => Some(&["NavigationServer2D"]),
        ("server", _) => Some(&["NavigationServer2D", "NavigationServer3D"]),
        ("editor", _) => Some(&["EditorInterface"]),
        _ => None,
    }
}

fn named<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    list.as_array()?.iter().find(|item| item["name"] == name)
}
