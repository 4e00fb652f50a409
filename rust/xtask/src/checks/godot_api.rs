//! Holds the methods that the addon calls against the API of each Godot that it supports. A call by hash or by name
//! that it cannot read fails the check, so none is passed over.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use gdextension_api::{version_4_4, version_4_5, version_4_6, version_4_7};
use regex_lite::Regex;
use serde_json::Value;

use crate::files;
use crate::test::Setup;

/// An optional class, a method and its hash: the arguments of `Getter::new`, or a constant of the stream reader.
const BY_HASH: &str = r#"\(\s*(?:"(\w+)",\s*)?"(\w+)",\s*([\d_]{6,}),?\s*\)"#;
/// The receiver, the method as a literal or a variable, and the arguments of a call on an object or in an undo step.
const BY_NAME: &str = concat!(
    r"(?:(\w+)(?:\(\))?\s*\.(?:try_)?call(?:_deferred|v)?\(|add_(?:un)?do_method\(\s*&?(\w+),)",
    r#"\s*("?\w+"?),\s*(?:vslice!|&)\[([^\]]*)\]"#,
);
/// These are called only where `has_method` finds them, and must be there from this version on.
const SINCE: [(&str, &str); 3] =
    [("get_process_info", "4.5"), ("is_node_3d_snap_enabled", "4.6"), ("get_node_3d_translate_snap", "4.6")];
/// The properties that `level/path_query.rs` names in both dimensions, and the first version that has each.
const NAVIGATION_PROPERTIES: [(&str, &str, &str); 7] = [
    ("NavigationPathQueryParameters", "map", "4.4"),
    ("NavigationPathQueryParameters", "navigation_layers", "4.4"),
    ("NavigationPathQueryParameters", "start_position", "4.4"),
    ("NavigationPathQueryParameters", "target_position", "4.4"),
    ("NavigationPathQueryParameters", "metadata_flags", "4.4"),
    ("NavigationPathQueryParameters", "path_search_max_polygons", "4.5"),
    ("NavigationPathQueryResult", "path", "4.4"),
];

#[derive(Debug, PartialEq)]
struct Call {
    class: String,
    method: String,
    signature: Signature,
}

/// What the call relies on.
#[derive(Debug, PartialEq)]
enum Signature {
    Hash(u64),
    ArgumentCount(usize),
}

/// Of each version that is supported, the oldest first.
pub fn apis() -> Result<Vec<(&'static str, Value)>> {
    let texts = [
        ("4.4", version_4_4::load_extension_api_json()),
        ("4.5", version_4_5::load_extension_api_json()),
        ("4.6", version_4_6::load_extension_api_json()),
        ("4.7", version_4_7::load_extension_api_json()),
    ];
    texts.into_iter().map(|(version, json)| Ok((version, serde_json::from_str(&json)?))).collect()
}

/// For the sake of trimmed engines, a method that Godot lacks does nothing. That would hide one that a later version has
/// removed. The source does not say whose method it calls, so this goes by the names of the class and the method.
pub fn no_method_that_is_called_has_been_removed(_: &Setup) -> Result<()> {
    let folder = files::root().join("rust/godot/src");
    let source = files::list(&folder).iter().map(|file| files::read(&folder.join(file))).collect::<Result<String>>()?;
    let called: HashSet<String> =
        Regex::new(r"[.:](\w+?)(?:_ex)?\(")?.captures_iter(&source).map(|call| call[1].to_owned()).collect();
    ensure!(called.contains("get_viewport") && called.contains("add_child"), "the calls were not found");
    let (source, apis) = (source.to_lowercase(), apis()?);
    for class in apis[0].1["classes"].as_array().context("the API has no classes")? {
        let methods = class["methods"].as_array().into_iter().flatten().filter_map(|method| method["name"].as_str());
        let class = class["name"].as_str().unwrap_or_default();
        for method in methods.filter(|method| called.contains(*method)) {
            for (version, api) in &apis[1..] {
                let is_there = member(api, class, "methods", method).is_some();
                ensure!(is_there || !source.contains(&class.to_lowercase()), "Godot {version} has no {class}.{method}");
            }
        }
    }
    Ok(())
}

pub fn each_method_that_is_called_by_hand_exists(_: &Setup) -> Result<()> {
    let (folder, mut calls) = (files::root().join("rust/godot/src"), Vec::new());
    for file in files::list(&folder) {
        calls.extend(calls_in(&file, &files::read(&folder.join(&file))?).with_context(|| file.clone())?);
    }
    for method in ["mix_audio", "class_has_method", "get_global_position", "query_path", "replace_by"] {
        ensure!(calls.iter().any(|call| call.method == method), "the call of {method} was not found");
    }
    for (version, api) in apis()? {
        let is_too_new = |call: &&Call| SINCE.iter().any(|&(method, since)| method == call.method && version < since);
        for call in calls.iter().filter(|call| !is_too_new(call)) {
            hold(call, &api).with_context(|| format!("Godot {version}"))?;
        }
        for (class, property, _) in NAVIGATION_PROPERTIES.into_iter().filter(|&(.., since)| version >= since) {
            for class in ["2D", "3D"].map(|dimension| format!("{class}{dimension}")) {
                let found = member(&api, &class, "properties", property);
                found.with_context(|| format!("Godot {version} has no {class}.{property}"))?;
            }
        }
    }
    Ok(())
}

fn hold(Call { class, method, signature }: &Call, api: &Value) -> Result<()> {
    let found = member(api, class, "methods", method).with_context(|| format!("there is no {class}.{method}"))?;
    let list = |key: &str| found[key].as_array().into_iter().flatten();
    let fits = match *signature {
        // A later version lists the current hash, and the older ones that still work.
        Signature::Hash(hash) => list("hash_compatibility").chain([&found["hash"]]).any(|known| known == hash),
        Signature::ArgumentCount(count) => {
            let required = list("arguments").filter(|argument| argument["default_value"].is_null()).count();
            count >= required && (count <= list("arguments").count() || found["is_vararg"] == true)
        }
    };
    ensure!(fits, "{class}.{method} does not have the {signature:?} that it is called with");
    Ok(())
}

fn calls_in(file: &str, source: &str) -> Result<Vec<Call>> {
    let mut calls = Vec::new();
    let is_stream_reader = file.ends_with("stream_reader.rs");
    for found in Regex::new(BY_HASH)?.captures_iter(source) {
        let class = found.get(1).map(|class| class.as_str()).or(is_stream_reader.then_some("AudioStreamPlayback"));
        let Some(class) = class else { continue };
        let signature = Signature::Hash(found[3].replace('_', "").parse()?);
        calls.push(Call { class: class.into(), method: found[2].into(), signature });
    }
    ensure!(calls.len() >= source.matches("Getter::new(").count(), "give Getter::new three literals");
    let may_look_up = is_stream_reader || file.ends_with("getter.rs") || file.ends_with("trimmed.rs");
    ensure!(may_look_up || !source.contains("classdb_get_method_bind"), "look the method up with Getter::new");

    for found in Regex::new(BY_NAME)?.captures_iter(source) {
        let receiver = found.get(1).or(found.get(2)).map_or("", |receiver| receiver.as_str());
        let count = found[4].split(',').filter(|argument| !argument.trim().is_empty()).count();
        for (class, method) in targets_of(receiver, &found[3], source)? {
            calls.push(Call { class: class.into(), method: method.into(), signature: Signature::ArgumentCount(count) });
        }
    }
    Ok(calls)
}

/// The classes and methods that a call by name can reach. `name` is a variable, or a literal with its quotes.
fn targets_of<'a>(receiver: &str, name: &'a str, source: &str) -> Result<Vec<(&'static str, &'a str)>> {
    let method = name.trim_matches('"');
    let classes: &[&str] = match (receiver, method) {
        ("value", "method") => {
            return Ok(vec![
                ("Array", "get_typed_builtin"),
                ("Dictionary", "get_typed_key_builtin"),
                ("Dictionary", "get_typed_value_builtin"),
            ]);
        }
        // The editor's own node is in no API, so this is called only where `has_method` finds it.
        ("editor", "SET_ROOT") => &[],
        _ if name == method => bail!("say in targets_of which methods `{name}` names"),
        ("server", _) => &["NavigationServer2D", "NavigationServer3D"],
        ("editor", _) => &["EditorInterface"],
        // One of the addon's own.
        _ if method.starts_with('_') || source.contains(&format!("fn {method}(")) => &[],
        ("base_mut" | "door" | "emitter" | "parent" | "player", _) => &["Node"],
        _ => bail!("say in targets_of what `{receiver}` is"),
    };
    Ok(classes.iter().map(|&class| (class, method)).collect())
}

/// Of the class or of one that it inherits.
fn member<'a>(api: &'a Value, class: &str, kind: &str, name: &str) -> Option<&'a Value> {
    let class = named(&api["classes"], class).or_else(|| named(&api["builtin_classes"], class))?;
    named(&class[kind], name).or_else(|| member(api, class["inherits"].as_str()?, kind, name))
}

fn named<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    list.as_array()?.iter().find(|item| item["name"] == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_call_or_one_that_cannot_be_read_is_refused() {
        let api: Value = serde_json::from_str(&version_4_4::load_extension_api_json()).unwrap();
        let check = |source: &str| {
            let calls = calls_in("audio/stream_reader.rs", source)?;
            assert!(!calls.is_empty(), "{source}");
            calls.iter().try_for_each(|call| hold(call, &api))
        };
        for source in [r#"("mix_audio", 3341291446)"#, r#"server.call("free_rid", vslice![rid])"#] {
            check(source).unwrap();
        }
        for (source, problem) in [
            (r#"("mix_audio", 3341291447)"#, "does not have the Hash"),
            (r#"Getter::new("Node", "is_inside_trees", 36_873_697)"#, "there is no Node.is_inside_trees"),
            (r#"Getter::new(class, "is_inside_tree", HASH)"#, "three literals"),
            (r#"server.call("free_rid", &[])"#, "ArgumentCount(0)"),
            (r#"history.add_do_method(&door, "add_sibling", vslice![a, b, c])"#, "ArgumentCount(3)"),
            (r#"stranger.call("free", &[])"#, "what `stranger` is"),
            ("server.call(name, &[])", "which methods `name` names"),
        ] {
            assert!(check(source).is_err_and(|error| error.to_string().contains(problem)), "{source}");
        }
    }
}
