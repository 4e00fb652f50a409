//! The dependencies run one way: among the folders of a crate, and among the files of a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::test::Setup;
use crate::{files, imports};

/// From each module to those beside it that it, or anything inside it, uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

pub fn no_modules_use_each_other_in_a_circle(_: &Setup) -> Result<()> {
    let mut circles = Vec::new();
    for folder in ["rust/core/src", "rust/godot/src"] {
        circles.extend(circles_in(&files::root().join(folder))?.iter().map(|circle| format!("{folder}: {circle}")));
    }
    ensure!(
        circles.is_empty(),
        "move what they share into a lower module, or hand over a callback:\n{}",
        circles.join("\n")
    );
    Ok(())
}

fn circles_in(source_folder: &Path) -> Result<Vec<String>> {
    let graph = sibling_graph(source_folder)?;
    let (mut visited, mut circles) = (BTreeSet::new(), Vec::new());
    for module in graph.keys() {
        search(&graph, module, &mut Vec::new(), &mut visited, &mut circles);
    }
    Ok(circles)
}

/// A use between a module and one that is inside it is left out: a file is a part of its folder.
fn sibling_graph(source_folder: &Path) -> Result<Graph> {
    let mut graph = Graph::new();
    for (user, used_modules) in imports::read(source_folder)? {
        for used in used_modules {
            if let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) {
                graph.entry(user[..=fork].join("::")).or_default().insert(used[..=fork].join("::"));
            }
        }
    }
    Ok(graph)
}

/// Depth first. `trail` is the way by which the search has come to `module`.
fn search<'a>(
    graph: &'a Graph,
    module: &'a str,
    trail: &mut Vec<&'a str>,
    visited: &mut BTreeSet<&'a str>,
    circles: &mut Vec<String>,
) {
    if let Some(start) = trail.iter().position(|&earlier| earlier == module) {
        circles.push(format!("{} -> {module}", trail[start..].join(" -> ")));
    } else if visited.insert(module) {
        trail.push(module);
        for used in graph.get(module).into_iter().flatten() {
            search(graph, used, trail, visited, circles);
        }
        trail.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a crate where `high` uses `low`, and `low::b` uses `low::a`.
    fn circles_when_a_says(source: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let sources = [
            ("lib.rs", "mod high; mod low;"),
            ("high.rs", "use crate::low::B;"),
            ("low/mod.rs", "mod a; mod b; pub use b::{B, Other}; const SHARED: u8 = 0;"),
            ("low/b.rs", "use super::a::A;"),
            ("low/a.rs", source),
        ];
        for (file, text) in sources {
            files::write(&folder.path().join(file), text).unwrap();
        }
        circles_in(folder.path()).unwrap()
    }

    #[test]
    fn a_circle_between_folders_is_found_however_it_is_written() {
        for source in [
            "use crate::high::Thing;",
            "use crate::{low::{self, SHARED}, high as other};",
            "use super::super::high::*;",
            "fn f(x: crate::high::Thing) {}",
            "macro_rules! m { () => { $crate::high::f() }; }",
        ] {
            assert_eq!(circles_when_a_says(source), ["high -> low -> high"], "{source}");
        }
    }

    #[test]
    fn a_circle_between_files_is_found_also_through_a_re_export() {
        for source in ["use super::b;", "use super::B;", "use crate::low::{Other, SHARED};"] {
            assert_eq!(circles_when_a_says(source), ["low::a -> low::b -> low::a"], "{source}");
        }
    }

    #[test]
    fn comments_tests_and_a_folders_own_items_make_no_circle() {
        for source in ["// crate::high", "use super::SHARED; use std::b::B;", "struct B; mod tests { use super::B; }"] {
            assert_eq!(circles_when_a_says(source), [""; 0], "{source}");
        }
    }
}
