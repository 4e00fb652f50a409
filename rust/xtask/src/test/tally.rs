//! Prints each test's outcome, and counts them.

use std::process::ExitCode;

/// More lines than this from one test are the same trouble over again.
const LINES_SHOWN: usize = 80;

pub struct Outcome {
    pub name: String,
    /// Empty when the test passed.
    pub problems: Vec<String>,
    /// What the test printed.
    pub output: Vec<String>,
}

#[derive(Default)]
pub struct Tally {
    passed: usize,
    failed: Vec<String>,
    left_out: usize,
}

impl Tally {
    pub fn record(&mut self, outcome: Outcome) {
        println!("{} {}", if outcome.problems.is_empty() { "ok  " } else { "FAIL" }, outcome.name);
        for texts in [&outcome.output, &outcome.problems] {
            texts.iter().flat_map(|text| text.lines()).take(LINES_SHOWN).for_each(|line| println!("       {line}"));
        }
        if outcome.problems.is_empty() { self.passed += 1 } else { self.failed.push(outcome.name) }
    }

    pub fn leave_out(&mut self, name: &str, reason: &str) {
        println!("left out {name}\n       {reason}");
        self.left_out += 1;
    }

    pub fn record_result(&mut self, name: &str, result: anyhow::Result<()>) {
        let problems = result.err().map(|error| format!("{error:#}")).into_iter().collect();
        self.record(Outcome { name: name.to_owned(), problems, output: Vec::new() });
    }

    pub fn finish(self) -> ExitCode {
        println!();
        self.failed.iter().for_each(|name| println!("failed: {name}"));
        if self.passed == 0 && self.failed.is_empty() {
            println!("No test matches.");
        }
        let left_out = if self.left_out > 0 { format!(", {} left out", self.left_out) } else { String::new() };
        println!("{} passed, {} failed{left_out}", self.passed, self.failed.len());
        if self.passed > 0 && self.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
