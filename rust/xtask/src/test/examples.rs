//! Runs each GDScript block of the README and the manual. tests/harness/example.gd makes a script of it.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::Setup;
use super::suite::Suite;
use super::tally::{Outcome, Tally};
use crate::{addon, files};

pub struct Example {
    /// "PAGE:LINE"
    pub name: String,
    pub code: String,
    /// What the page takes for granted, from a `<!-- given … -->` comment just above the block.
    pub given: String,
}

pub fn run_all(setup: &Setup, tally: &mut Tally) -> Result<()> {
    let manual = addon::sources().into_iter().filter(|name| name.ends_with(".md"));
    let pages = manual.map(|name| format!("{}/{name}", addon::FOLDER));
    for page in ["README.md".to_owned()].into_iter().chain(pages).filter(|page| files::root().join(page).exists()) {
        for example in on_page(&page)?.iter().filter(|example| example.name.contains(&setup.options.filter)) {
            tally.record(example.run(setup, setup.demo_project()?)?);
        }
    }
    Ok(())
}

/// `page` is relative to the checkout.
pub fn on_page(page: &str) -> Result<Vec<Example>> {
    extract(page.rsplit('/').next().unwrap_or(page), &files::read(&files::root().join(page))?)
}

impl Example {
    /// `project` must have the harness.
    pub fn run(&self, setup: &Setup, project: &Path) -> Result<Outcome> {
        files::write(&project.join(".godot/example.txt"), &self.code)?;
        files::write(&project.join(".godot/example_given.txt"), &self.given)?;
        let mut problems = Vec::new();
        let suite = Suite::new(project, "harness/example.gd".to_owned(), self.name.clone());
        suite.run(setup, |outcome| problems.extend(outcome.problems))?;
        Ok(Outcome { name: self.name.clone(), problems, output: Vec::new() })
    }
}

fn extract(page: &str, text: &str) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    let mut given = String::new();
    let mut lines = (1..).zip(text.lines());
    while let Some((number, line)) = lines.next() {
        let content = line.trim_start();
        let indent = &line[..line.len() - content.len()];
        let mut read_until = |end: &str| {
            let mut body = String::new();
            for (_, line) in lines.by_ref() {
                if line.trim() == end {
                    return Ok(body);
                }
                body.extend([line.strip_prefix(indent).unwrap_or(line), "\n"]);
            }
            bail!("{page}:{number}: `{end}` never closes this")
        };
        match content.trim_end() {
            "" => {}
            "<!-- given" => given = read_until("-->")?,
            "```gdscript" => {
                let (name, code) = (format!("examples/{page}:{number}"), read_until("```")?);
                examples.push(Example { name, code, given: std::mem::take(&mut given) });
            }
            other => {
                let language = other.trim_start_matches(['`', '~', '>', ' ']).to_lowercase();
                let escapes = (other.contains("```") || other.contains("~~~")) && language.starts_with("gd");
                ensure!(!escapes, "{page}:{number}: nothing would run this block: open it with ```gdscript");
                given.clear();
            }
        }
    }
    Ok(examples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_gets_only_the_given_just_above_it() {
        let text = "<!-- given\nvar a\n-->\n\n```gdscript\none\n```\n- item\n  ```gdscript\n  two\n  ```\n";
        let found: Vec<_> = extract("p.md", text).unwrap().into_iter().map(|e| [e.name, e.given, e.code]).collect();
        assert_eq!(found, [["examples/p.md:5", "var a\n", "one\n"], ["examples/p.md:9", "", "two\n"]]);
    }

    #[test]
    fn a_block_that_would_not_run_is_refused() {
        for text in ["```gd\nx\n```", "```GDScript\nx\n```", "~~~gdscript\nx\n~~~", "```gdscript\nx"] {
            assert!(extract("p.md", text).is_err(), "{text}");
        }
    }
}
