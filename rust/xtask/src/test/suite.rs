//! Runs the GDScript suites, each in a Godot of its own, so that a crash or a leak points at one file.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::Setup;
use super::config::{self, Config};
use super::tally::{Outcome, Tally};
use super::transcript::Transcript;
use crate::{files, godot, log, process};

pub struct Suite<'a> {
    pub project: &'a Path,
    /// Relative to the project.
    pub script: String,
    pub name: String,
    /// Part of the names of the tests to run.
    pub filter: &'a str,
    pub config: &'a Config,
    pub real_time: bool,
    /// For each test.
    pub time_limit: Duration,
}

pub fn run_all(setup: &Setup, tally: &mut Tally) -> Result<()> {
    let (suites, options) = (files::root().join("tests/suites"), &setup.options);
    for file in files::list(&suites) {
        let Some(name) = file.strip_suffix("_test.gd") else { continue };
        let folder = name.split('/').next().unwrap_or_default();
        let filter = if file.contains(&options.filter) { "" } else { &options.filter };
        if (folder == "data" && options.data.is_none()) || !files::read(&suites.join(&file))?.contains(filter) {
            continue;
        }
        let configs = config::for_folder(folder).iter();
        for config in configs.filter(|config| options.config.is_none_or(|chosen| chosen.name == config.name)) {
            let project = if folder == "demo" { setup.demo_project()? } else { setup.test_project()? };
            let name = if config.name == "default" { name.to_owned() } else { format!("{name} [{}]", config.name) };
            let suite = Suite::new(project, format!("suites/{file}"), name);
            Suite { filter, config, real_time: folder == "audio", ..suite }
                .run(setup, |outcome| tally.record(outcome))?;
        }
    }
    Ok(())
}

impl<'a> Suite<'a> {
    pub fn new(project: &'a Path, script: String, name: String) -> Self {
        let (config, time_limit) = (&config::DEFAULT, godot::TIME_LIMIT);
        Self { project, script, name, filter: "", config, real_time: false, time_limit }
    }

    pub fn run(&self, setup: &Setup, mut on_outcome: impl FnMut(Outcome)) -> Result<()> {
        let mut command = setup.godot.headless(self.project);
        command.env("GODOT_EDITOR_CUSTOM_FEATURES", self.config.feature);
        if !self.real_time {
            command.args(["--fixed-fps", "60"]);
        }
        command.args(["--script", "res://harness/runner.gd", "--"]);
        command.arg(format!("suite=res://{}", self.script)).arg(format!("filter={}", self.filter));
        command.arg(format!("path_finder={}", self.config.path_finder)).arg(format!("real_time={}", self.real_time));
        command.arg(format!("feature={}", self.config.feature));
        command.args(setup.options.data.iter().map(|data| format!("data={}", data.display())));

        let mut transcript = Transcript::new(&self.name);
        let ending = process::watch(command, self.time_limit, |line| {
            if setup.options.verbose {
                println!("{line}");
            }
            transcript.read(log::plain(line)).map(&mut on_outcome).is_some() || line.starts_with("@@progress")
        })?;
        transcript.finish(ending.problem()).into_iter().for_each(on_outcome);
        Ok(())
    }
}
