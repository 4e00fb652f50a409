//! Which modules of a crate use which, read from the paths in its source.
//!
//! It works on tokens, not on a syntax tree, so that it sees into macros too.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Result, anyhow};
use proc_macro2::token_stream::IntoIter;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::files;

/// From the crate's root, such as `["world", "map"]`.
pub type ModulePath = Vec<String>;

/// For each file's module, the modules that define what it names.
pub fn read(source_folder: &Path) -> Result<BTreeMap<ModulePath, BTreeSet<ModulePath>>> {
    let mut named = BTreeMap::new();
    for file in files::list(source_folder) {
        let Some(stem) = file.strip_suffix(".rs") else { continue };
        let module: ModulePath =
            stem.split('/').filter(|name| !["mod", "lib"].contains(name)).map(String::from).collect();
        let tokens = files::read(&source_folder.join(&file))?.parse().map_err(|error| anyhow!("{file}: {error}"))?;
        let mut paths = Vec::new();
        collect_paths(tokens, &module, &mut paths);
        named.insert(module, paths);
    }
    let used_by = |paths: &Vec<ModulePath>| paths.iter().map(|path| defining_module(path, &named)).collect();
    Ok(named.iter().map(|(module, paths)| (module.clone(), used_by(paths))).collect())
}

/// Adds each path in `tokens`, made absolute. One into another crate looks like an unknown item of `module`.
fn collect_paths(tokens: TokenStream, module: &[String], paths: &mut Vec<ModulePath>) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.peek().cloned() {
        match token {
            TokenTree::Ident(word) if word == "mod" => {
                let name = tokens.nth(1).map(|name| name.to_string()).unwrap_or_default();
                if let Some(TokenTree::Group(body)) = tokens.next() {
                    collect_paths(body.stream(), &[module, &[name]].concat(), paths);
                }
            }
            TokenTree::Ident(_) => read_path(&mut tokens, module.to_vec(), paths),
            TokenTree::Group(group) => {
                tokens.next();
                collect_paths(group.stream(), module, paths);
            }
            _ => drop(tokens.next()),
        }
    }
}

/// Reads `a::b` or `a::{b, c::d}` as a continuation of `path`. A word with no `::` after it is no path.
fn read_path(tokens: &mut Peekable<IntoIter>, mut path: ModulePath, paths: &mut Vec<ModulePath>) {
    let mut segments = 0;
    while let Some(TokenTree::Ident(word)) = tokens.next_if(|token| matches!(token, TokenTree::Ident(_))) {
        follow(&mut path, &word.to_string());
        segments += 1;
        if !skip_colons(tokens) {
            break;
        }
        if let Some(TokenTree::Group(list)) = tokens.peek()
            && list.delimiter() == Delimiter::Brace
        {
            let items = list.stream();
            tokens.next();
            return read_list(items, &path, paths);
        }
        // So that `a::*` counts too.
        segments += 1;
    }
    if segments > 1 {
        paths.push(path);
    }
}

fn read_list(items: TokenStream, prefix: &ModulePath, paths: &mut Vec<ModulePath>) {
    let mut tokens = items.into_iter().peekable();
    while let Some(token) = tokens.peek() {
        let mut path = prefix.clone();
        follow(&mut path, &token.to_string());
        paths.push(path);
        read_path(&mut tokens, prefix.clone(), paths);
        tokens.find(|token| token.to_string() == ",");
    }
}

fn follow(path: &mut ModulePath, segment: &str) {
    match segment {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        name => path.push(name.into()),
    }
}

fn skip_colons(tokens: &mut Peekable<IntoIter>) -> bool {
    (0..2).all(|_| tokens.next_if(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':')).is_some())
}

/// The file that `path` leads into. An item that a module takes from one of its children counts as the child's.
fn defining_module(path: &[String], named: &BTreeMap<ModulePath, Vec<ModulePath>>) -> ModulePath {
    let depth = (0..=path.len()).rfind(|&depth| named.contains_key(&path[..depth])).unwrap_or(0);
    let (module, item) = (&path[..depth], path.get(depth));
    let is_from_child = |other: &&ModulePath| {
        other.len() > depth + 1
            && other.starts_with(module)
            && other.last() == item
            && named.contains_key(&other[..=depth])
    };
    match named.get(module).into_iter().flatten().find(is_from_child) {
        Some(origin) => defining_module(origin, named),
        None => module.to_vec(),
    }
}
