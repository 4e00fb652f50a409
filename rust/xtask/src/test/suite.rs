//! Runs the GDScript suites, each in a Godot of its own, so that a crash or a leak points at one file.

use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use super::config::{self, Config};
use super::tally::{Outcome, Tally};
use super::transcript::Transcript;
use super::{Setup, left_out};
use crate::{files, godot, log};

/// At most so many Godots run at once. Only those in real time, which mostly wait, are more than there are cores.
const MAX_LANES: usize = 4;
/// The engines of other platforms are not optimised, so a test gets so many times as long there.
const PLATFORM_PATIENCE: u32 = 5;

pub struct Suite<'a> {
    pub project: &'a Path,
    /// Relative to the project.
    pub script: String,
    pub name: String,
    /// Part of the names of the tests to run.
    pub filter: &'a str,
    /// The names of tests not to run.
    pub left_out: Vec<&'a str>,
    pub config: &'a Config,
    pub real_time: bool,
    /// For each test.
    pub time_limit: Duration,
}

pub fn run_all(setup: &Setup, tally: &mut Tally) -> Result<()> {
    let lanes = if setup.options.verbose { 1 } else { thread::available_parallelism()?.get().min(MAX_LANES) };
    // Those in real time measure a mixer that does not wait for them, so they run apart from those that fill the cores.
    let (timed, others) =
        chosen_files(setup, tally)?.into_iter().partition(|file| file.iter().any(|suite| suite.real_time));
    run_side_by_side(timed, if setup.options.verbose { 1 } else { MAX_LANES }, setup, tally)?;
    run_side_by_side(others, lanes, setup, tally)
}

/// For each file that the options choose, its suite in each configuration.
fn chosen_files<'a>(setup: &'a Setup, tally: &mut Tally) -> Result<Vec<Vec<Suite<'a>>>> {
    let (folders, options) = (files::root().join("tests/suites"), &setup.options);
    let mut chosen = Vec::new();
    for file in files::list(&folders) {
        let Some(name) = file.strip_suffix("_test.gd") else { continue };
        let folder = name.split('/').next().unwrap_or_default();
        let filter = if file.contains(&options.filter) { "" } else { &options.filter };
        if (folder == "data" && options.data.is_none()) || !files::read(&folders.join(&file))?.contains(filter) {
            continue;
        }
        let configs = config::chosen_for_suite(name, options.config, options.platform);
        if configs.is_empty() {
            continue;
        }
        let Some(left_out) = tests_left_out(name, filter, setup, tally) else { continue };
        let mut suites = Vec::new();
        for config in configs {
            let project = if folder == "demo" { setup.demo_project()? } else { setup.test_project_for(config)? };
            let name = if config.name == "default" { name.to_owned() } else { format!("{name} [{}]", config.name) };
            let suite = Suite::new(project, format!("suites/{file}"), name);
            let time_limit = suite.time_limit * if options.platform.is_some() { PLATFORM_PATIENCE } else { 1 };
            suites.push(Suite {
                time_limit,
                filter,
                left_out: left_out.clone(),
                config,
                real_time: folder == "audio",
                ..suite
            });
        }
        chosen.push(suites);
    }
    Ok(chosen)
}

/// Says which they are, and why. None if the whole suite is left out.
fn tests_left_out(suite: &str, filter: &str, setup: &Setup, tally: &mut Tally) -> Option<Vec<&'static str>> {
    let mut tests = Vec::new();
    for (test, reason) in left_out::of_suite(suite, setup.godot.version, setup.options.platform) {
        if test.is_empty() {
            tally.leave_out(suite, reason);
            return None;
        }
        if test.contains(filter) {
            tally.leave_out(&format!("{suite}: {test}"), reason);
        }
        tests.push(test);
    }
    Some(tests)
}

/// The configurations of one file run one after the other, since they may write to the same place.
fn run_side_by_side(files: Vec<Vec<Suite>>, lanes: usize, setup: &Setup, tally: &mut Tally) -> Result<()> {
    let (waiting, tally) = (Mutex::new(files.into_iter()), Mutex::new(tally));
    let run_lane = || {
        let mut suites = std::iter::from_fn(|| waiting.lock().next()).flatten();
        suites.try_for_each(|suite| suite.run(setup, |outcome| tally.lock().record(outcome)))
    };
    thread::scope(|scope| {
        let lanes: Vec<_> = (0..lanes).map(|_| scope.spawn(run_lane)).collect();
        lanes.into_iter().try_for_each(|lane| lane.join().expect("a lane of tests panicked"))
    })
}

impl<'a> Suite<'a> {
    pub fn new(project: &'a Path, script: String, name: String) -> Self {
        let (config, time_limit) = (&config::DEFAULT, godot::TIME_LIMIT);
        Self { project, script, name, filter: "", left_out: Vec::new(), config, real_time: false, time_limit }
    }

    pub fn run(&self, setup: &Setup, mut on_outcome: impl FnMut(Outcome)) -> Result<()> {
        let pace: &[&str] = if self.real_time { &[] } else { &["--fixed-fps", "60"] };
        let mut arguments: Vec<String> =
            pace.iter().chain(&["--script", "res://harness/runner.gd", "--"]).map(|it| it.to_string()).collect();
        arguments.extend([
            format!("suite=res://{}", self.script),
            format!("filter={}", self.filter),
            format!("left_out={}", self.left_out.join(",")),
            format!("path_finder={}", self.config.path_finder),
            format!("real_time={}", self.real_time),
            format!("feature={}", self.config.feature),
        ]);
        arguments.extend(setup.options.data.iter().map(|data| format!("data={}", setup.player.path_of(data))));

        let mut transcript = Transcript::new(&self.name);
        let ending = setup.player.watch(self.project, self.config.feature, &arguments, self.time_limit, |line| {
            if setup.options.verbose {
                println!("{line}");
            }
            transcript.read(log::plain(line)).map(&mut on_outcome).is_some() || line.starts_with("@@progress")
        })?;
        transcript.finish(ending.problem()).into_iter().for_each(on_outcome);
        Ok(())
    }
}
