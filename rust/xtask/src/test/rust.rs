//! Runs the Rust tests through cargo, and counts them with the rest.

use std::time::Duration;

use anyhow::Result;

use super::Options;
use super::tally::{Outcome, Tally};
use crate::process;

/// For one test, or for compiling one crate.
const TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn run(options: &Options, tally: &mut Tally) -> Result<()> {
    let mut command = process::cargo();
    // The Godot classes cannot run without the engine: the GDScript suites test them.
    command.args(["test", "--workspace", "--exclude", "hammerite-audio", "--no-fail-fast", "--", &options.filter]);
    command.envs(options.data.iter().map(|data| ("HAMMERITE_DATA", data)));

    let mut rest = Vec::new();
    let mut any_failed = false;
    let ending = process::watch(command, TIME_LIMIT, |line| {
        match line.strip_prefix("test ").and_then(|line| line.rsplit_once(" ... ")) {
            Some((name, verdict @ ("ok" | "FAILED"))) => {
                let mut problems = Vec::new();
                if verdict != "ok" {
                    any_failed = true;
                    problems.push("see cargo's output below".to_owned());
                }
                tally.record(Outcome { name: format!("rust/{name}"), problems, output: Vec::new() });
                true
            }
            _ => {
                rest.push(line.to_owned());
                line.trim_start().starts_with("Compiling")
            }
        }
    })?;
    if let Some(problem) = ending.problem() {
        println!("{}", rest.join("\n"));
        if !any_failed {
            tally.record_result("rust", Err(anyhow::anyhow!("cargo test {problem}")));
        }
    }
    Ok(())
}
