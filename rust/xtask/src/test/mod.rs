//! `cargo xtask test`: the Rust tests, the GDScript suites and the end-to-end checks, under one count.

pub mod config;
pub mod examples;
mod projects;
mod rust;
pub mod suite;
pub mod tally;
mod transcript;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use crate::addon::{self, Profile};
use crate::checks;
use crate::godot::Godot;
use tally::Tally;

#[derive(Default)]
pub struct Options {
    pub filter: String,
    /// When set, only GDScript suites run.
    pub config: Option<&'static config::Config>,
    pub data: Option<PathBuf>,
    /// A library to test instead of a fresh debug build.
    pub library: Option<PathBuf>,
    pub slow: bool,
    pub verbose: bool,
}

/// What every suite and check starts from.
pub struct Setup {
    pub godot: Godot,
    pub library: PathBuf,
    pub options: Options,
    projects: projects::Projects,
}

pub fn run(arguments: &[&str]) -> Result<ExitCode> {
    let options = parse(arguments)?;
    let godot = Godot::find()?;
    let library = options.library.clone().map_or_else(|| addon::build(Profile::Debug), Ok)?;
    let setup = Setup { godot, library, options, projects: Default::default() };
    let everything = setup.options.config.is_none();
    let mut tally = Tally::default();
    if everything {
        rust::run(&setup.options, &mut tally)?;
    }
    suite::run_all(&setup, &mut tally)?;
    if everything {
        examples::run_all(&setup, &mut tally)?;
        checks::run_all(&setup, &mut tally);
    }
    Ok(tally.finish())
}

fn parse(arguments: &[&str]) -> Result<Options> {
    let mut options = Options::default();
    let mut data = std::env::var_os("HAMMERITE_DATA").filter(|path| !path.is_empty()).map(PathBuf::from);
    let mut arguments = arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        match argument {
            "--config" => options.config = Some(config::named(arguments.next().unwrap_or_default())?),
            "--data" => data = Some(arguments.next().context("--data needs a folder")?.into()),
            "--library" => options.library = Some(arguments.next().context("--library needs a file")?.into()),
            "--slow" => options.slow = true,
            "--verbose" => options.verbose = true,
            _ if argument.starts_with('-') => bail!("{argument} is not an option: see `cargo xtask help`"),
            _ if options.filter.is_empty() => options.filter = argument.to_owned(),
            _ => bail!("give one filter, not both `{}` and `{argument}`", options.filter),
        }
    }
    if let Some(data) = data {
        ensure!(data.is_dir(), "the data folder {} does not exist", data.display());
        options.data = Some(std::path::absolute(data)?);
    }
    Ok(options)
}
