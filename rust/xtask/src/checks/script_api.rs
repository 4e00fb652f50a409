//! Holds the scripts of the tests and the demo against the oldest Godot, which is not at hand to compile them.
//!
//! `Class.member` is looked up exactly. Of other names, it finds those that only a later Godot has at all.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use regex_lite::Regex;
use serde_json::Value;

use super::godot_api;
use crate::files;
use crate::test::{Setup, left_out};

/// These read the editor's widgets, and run with one version only.
const FOR_ONE_EDITOR: [&str; 2] = ["tests/projects/editor/", "tests/pictures/"];
const TEXTS_AND_COMMENTS: &str = r##"(?s)""".*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#[^\n]*|\$[\w/]+"##;
/// A name that a script gives to something: after a keyword, as a parameter, or as a dictionary's key.
const DECLARATION: &str = r"\b(?:func|var|const|signal|class|class_name|enum|for) (\w+)|(?:[{,]\s*)(\w+) = ";
/// A member after a class or after any other value, a call, or a name with a capital.
const USE: &str = r"(?:\b([A-Z]\w*))?\.(\w+)|\b(\w+)\(|\b([A-Z]\w*)";
const LATER_SYNTAX: [&str; 2] = ["@abstract", "..."];

/// The names in one version's API.
struct Names {
    all: HashSet<String>,
    /// Each class with its parent, and its own members.
    classes: HashMap<String, (String, HashSet<String>)>,
}

pub fn the_scripts_use_only_what_the_oldest_godot_has(_: &Setup) -> Result<()> {
    let versions: Vec<_> = godot_api::apis()?.iter().map(|(version, api)| (*version, Names::of(api))).collect();
    let mut scripts = Vec::new();
    for folder in ["tests", "demo_project"] {
        let paths = files::list(&files::root().join(folder)).into_iter().map(|name| format!("{folder}/{name}"));
        for path in paths.filter(|path| path.ends_with(".gd") && !FOR_ONE_EDITOR.iter().any(|it| path.starts_with(it)))
        {
            scripts.push((code_of(&files::read(&files::root().join(&path))?)?, path));
        }
    }
    let mut ours = declared_in(&scripts.iter().map(|(code, _)| code.as_str()).collect::<String>())?;
    ours.extend(declared_in(&files::read(&files::root().join("tests/api.txt"))?)?);

    let mut problems = Vec::new();
    for (code, path) in &scripts {
        let since = left_out::SINCE.iter().find(|(suite, ..)| *path == format!("tests/suites/{suite}_test.gd"));
        let since = since.map(|(_, [major, minor], _)| format!("{major}.{minor}")).unwrap_or_default();
        let supported: Vec<_> = versions.iter().filter(|(version, _)| **version >= *since).collect();
        let later: Vec<&Names> = supported[1..].iter().map(|(_, names)| names).collect();
        let (version, oldest) = supported[0];
        let too_new = too_new_in(code, &ours, oldest, &later)?;
        problems.extend(too_new.iter().map(|name| format!("{path}: Godot {version} has no {name}")));
    }
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

fn code_of(script: &str) -> Result<String> {
    Ok(Regex::new(TEXTS_AND_COMMENTS)?.replace_all(script, "").into_owned())
}

fn declared_in(code: &str) -> Result<HashSet<String>> {
    let pattern = Regex::new(DECLARATION)?;
    Ok(pattern.captures_iter(code).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().into())).collect())
}

fn too_new_in(code: &str, ours: &HashSet<String>, oldest: &Names, later: &[&Names]) -> Result<Vec<String>> {
    let mut found: Vec<String> = LATER_SYNTAX.into_iter().filter(|it| code.contains(it)).map(String::from).collect();
    for used in Regex::new(USE)?.captures_iter(code) {
        if let (Some(class), Some(member)) = (used.get(1), used.get(2))
            && oldest.classes.contains_key(class.as_str())
        {
            let has_it = |names: &Names| names.has_member(class.as_str(), member.as_str());
            if !has_it(oldest) && later.iter().any(|names| has_it(names)) {
                found.push(used[0].to_owned());
            }
            continue;
        }
        for name in used.iter().skip(1).flatten().map(|name| name.as_str()) {
            if !ours.contains(name) && !oldest.all.contains(name) && later.iter().any(|names| names.all.contains(name))
            {
                found.push(name.to_owned());
            }
        }
    }
    Ok(found)
}

impl Names {
    fn of(api: &Value) -> Self {
        let mut all = members_of(api, &["classes", "builtin_classes", "utility_functions", "global_enums"]);
        let mut classes = HashMap::new();
        for class in ["classes", "builtin_classes"].into_iter().flat_map(|kind| list(&api[kind])) {
            let members = members_of(class, &["methods", "properties", "members", "signals", "constants", "enums"]);
            let [name, parent] = ["name", "inherits"].map(|key| class[key].as_str().unwrap_or_default().to_owned());
            all.extend(members.iter().cloned());
            classes.insert(name, (parent, members));
        }
        Self { all, classes }
    }

    fn has_member(&self, class: &str, member: &str) -> bool {
        self.classes.get(class).is_some_and(|(parent, own)| own.contains(member) || self.has_member(parent, member))
    }
}

/// With the values of those that are enums.
fn members_of(owner: &Value, kinds: &[&str]) -> HashSet<String> {
    let members = kinds.iter().flat_map(|kind| list(&owner[kind]));
    let with_values = members.flat_map(|member| list(&member["values"]).chain([member]));
    with_values.filter_map(|member| Some(member["name"].as_str()?.to_owned())).collect()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_came_after_the_oldest_version_is_found() {
        let apis = godot_api::apis().unwrap();
        let [oldest, later] = [0, 1].map(|at| Names::of(&apis[at].1));
        let found = |script: &str| {
            let code = code_of(script).unwrap();
            too_new_in(&code, &declared_in(&code).unwrap(), &oldest, &[&later]).unwrap()
        };
        assert_eq!(
            found("class A:\n\textends Logger\nfunc f():\n\tOS.add_logger(A.new())"),
            ["Logger", "OS.add_logger"]
        );
        assert_eq!(found("func f(list):\n\tlist.duplicate_deep()\n\tget_orphan_node_ids()").len(), 2);
        assert_eq!(
            found("func f():\n\tNavigationServer2D.get_process_info(0)"),
            ["NavigationServer2D.get_process_info"]
        );
        assert!(found("# Logger\nfunc add_logger():\n\tadd_logger()\n\tOS.has_method(\"add_logger\")").is_empty());
    }
}
