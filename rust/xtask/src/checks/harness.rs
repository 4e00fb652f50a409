//! The harness can fail: it runs the faulty suites in tests/harness/faults, and must object to each fault.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot;
use crate::test::Setup;
use crate::test::examples::Example;
use crate::test::suite::Suite;

pub fn each_kind_of_fault_fails(setup: &Setup) -> Result<()> {
    let faults = [
        ("failed_assertion", "faults.gd:6: got 1, expected 2"),
        ("nan_is_near_nothing", "got nan"),
        ("no_assertion", "asserts nothing"),
        ("script_error", "SCRIPT ERROR"),
        ("script_error_after_a_wait", "SCRIPT ERROR"),
        ("unexpected_warning", "WARNING: surprise"),
        ("missing_message", "but 0 came"),
        ("repeated_message", "but 2 came"),
        ("faults", "leaked"),
    ];
    must_fail(setup, "faults", godot::TIME_LIMIT, &faults)?;
    must_fail(setup, "early_quit", godot::TIME_LIMIT, &[("quit", "before the suite's end")])
}

pub fn a_hang_fails(setup: &Setup) -> Result<()> {
    // On a slow machine the limit may strike before the test begins, so any name will do.
    must_fail(setup, "hang", Duration::from_secs(2), &[("", "hung")])
}

pub fn a_faulty_example_fails(setup: &Setup) -> Result<()> {
    let faults = [
        ("print(undefined)", "Parse Error"),
        ("$Ears.no_such_method()", "no_such_method"),
        ("func later(at: Vector3) -> void:\n\t$Ears.too_late(at)", "too_late"),
        ("$Ears.add_heard_type(&\"step\")\n$Ears.heard.connect(func(sound): print(sound.no_field))", "no_field"),
        ("func unreachable(plane: Plane) -> void:\n\tprint(plane)", "nothing runs unreachable"),
        ("func holds() -> bool:\n\treturn false", "does not do what the page says"),
        (
            "extends Node2D\n$Ears.add_heard_type(&\"step\")\n$Ears.heard.connect(func(sound): print(sound.position.z))",
            "'z'",
        ),
    ];
    for (code, problem) in faults {
        let example = Example { name: "fault".to_owned(), code: code.to_owned(), given: String::new() };
        let problems = example.run(setup, setup.test_project()?)?.problems.join("\n");
        ensure!(problems.contains(problem), "`{code}` should fail with `{problem}`, but gave: {problems}");
    }
    Ok(())
}

/// Each fault is the end of an outcome's name, and part of the problem that it must have.
fn must_fail(setup: &Setup, name: &str, time_limit: Duration, faults: &[(&str, &str)]) -> Result<()> {
    let suite = Suite::new(setup.test_project()?, format!("harness/faults/{name}.gd"), name.to_owned());
    let mut outcomes = Vec::new();
    Suite { time_limit, ..suite }.run(setup, |outcome| outcomes.push((outcome.name, outcome.problems.join("\n"))))?;
    for (test, problem) in faults {
        let caught = outcomes.iter().any(|(name, problems)| name.ends_with(test) && problems.contains(problem));
        ensure!(caught, "`{test}` should fail with `{problem}`. The outcomes: {outcomes:#?}");
    }
    Ok(())
}
