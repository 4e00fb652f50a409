//! Turns what Godot prints during a suite into outcomes. tests/harness writes the lines that begin with `@@`.

use std::mem;

use super::tally::Outcome;
use crate::log;

/// Keeps a test that logs in an endless loop from filling the memory.
const LINES_KEPT: usize = 200_000;

#[derive(Default)]
struct Section {
    lines: Vec<String>,
    failures: Vec<String>,
    /// Part of a message, and how often it must be logged.
    expected: Vec<(String, usize)>,
    /// Parts of messages that may be logged any number of times.
    allowed: Vec<String>,
}

pub struct Transcript {
    suite: String,
    test: Option<(String, Section)>,
    /// Start-up and exit, where Godot reports leaks.
    outside: Section,
    done: bool,
}

impl Transcript {
    pub fn new(suite: &str) -> Self {
        Self { suite: suite.to_owned(), test: None, outside: Section::default(), done: false }
    }

    /// Returns an outcome when `line` ends a test.
    pub fn read(&mut self, line: String) -> Option<Outcome> {
        let section = self.test.as_mut().map_or(&mut self.outside, |(_, section)| section);
        let Some(mark) = line.strip_prefix("@@") else {
            if section.lines.len() < LINES_KEPT {
                section.lines.push(line);
            }
            return None;
        };
        match mark.split_once(' ').unwrap_or((mark, "")) {
            ("begin", name) => self.test = Some((format!("{}: {name}", self.suite), Section::default())),
            ("fail", text) => section.failures.push(text.to_owned()),
            ("expect", rest) => match rest.split_once(' ').map(|(times, text)| (text, times.parse())) {
                Some((text, Ok(times))) => section.expected.push((text.to_owned(), times)),
                _ => section.failures.push("expect_message needs some text and a count from 0 up".to_owned()),
            },
            ("allow", text) => section.allowed.push(text.to_owned()),
            ("end", _) => return self.test.take().map(|(name, section)| section.judge(name)),
            ("done", _) => self.done = true,
            ("progress", _) => {}
            _ => section.lines.push(line),
        }
        None
    }

    /// The failures that are left when Godot has ended: a test that was cut short, or trouble outside any test.
    pub fn finish(mut self, mut problem: Option<String>) -> Vec<Outcome> {
        if problem.is_none() && !self.done {
            problem = Some("quit before the suite's end".to_owned());
        }
        let section = self.test.as_mut().map_or(&mut self.outside, |(_, section)| section);
        if let Some(problem) = problem {
            section.failures.push(format!("Godot {problem}"));
        }
        let sections = self.test.take().into_iter().chain([(self.suite, self.outside)]);
        sections.map(|(name, section)| section.judge(name)).filter(|outcome| !outcome.problems.is_empty()).collect()
    }
}

impl Section {
    fn judge(mut self, name: String) -> Outcome {
        let mut problems = mem::take(&mut self.failures);
        let complaints = log::complaints(&self.lines);
        let says = |complaint: &str, text: &str| complaint.lines().next().is_some_and(|line| line.contains(text));
        for (text, times) in &self.expected {
            let count = complaints.iter().filter(|complaint| says(complaint, text)).count();
            if count != *times {
                problems.push(format!("expected {times} message(s) with \"{text}\", but {count} came"));
            }
        }
        let quoted: std::collections::HashSet<&str> = complaints.iter().flat_map(|text| text.lines()).collect();
        let output = self.lines.iter().filter(|line| !line.is_empty() && !quoted.contains(line.as_str())).cloned();
        let output = output.collect();
        let texts = || self.expected.iter().map(|(text, _)| text).chain(&self.allowed);
        let is_expected = |c: &str| !log::is_defect(c) && texts().any(|text| says(c, text));
        problems.extend(complaints.iter().filter(|complaint| !is_expected(complaint)).cloned());
        Outcome { name, problems, output }
    }
}
