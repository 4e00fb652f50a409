//! `cargo xtask test`: the Rust tests, the GDScript suites and the end-to-end checks, under one count.

pub mod config;
pub mod examples;
pub mod left_out;
mod player;
mod projects;
mod rust;
pub mod suite;
pub mod tally;
mod transcript;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::engines::Engine;
use crate::godot::Godot;
use crate::{checks, package};
use player::Player;
use tally::Tally;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Only the tests whose suite or name contains this
    #[arg(default_value = "", hide_default_value = true)]
    pub filter: String,
    /// Only GDScript suites, in one configuration (see tests/README.md)
    #[arg(long, value_name = "NAME", value_parser = config::named)]
    pub config: Option<&'static config::Config>,
    /// Only GDScript suites, in an engine that is built for the purpose (see tests/README.md)
    #[arg(long, conflicts_with_all = ["config", "slow"])]
    pub platform: Option<Engine>,
    /// Also the tests on the levels and vehicles in this folder (or set HAMMERITE_DATA)
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Test this library instead of a fresh debug build
    #[arg(long, value_name = "FILE")]
    pub library: Option<PathBuf>,
    /// Also the checks that need release builds and export templates
    #[arg(long)]
    pub slow: bool,
    /// Show all that Godot prints
    #[arg(long)]
    pub verbose: bool,
}

/// What every suite and check starts from.
pub struct Setup {
    pub godot: Godot,
    /// For this machine.
    pub library: PathBuf,
    pub options: Options,
    /// For the platform that the suites run on, if that is another.
    foreign_library: Option<package::Library>,
    pub player: Player,
    projects: projects::Projects,
}

impl Setup {
    pub fn new(mut options: Options) -> Result<Self> {
        options.data = data_folder(options.data)?;
        let godot = Godot::find()?;
        let player = options.platform.map_or_else(|| Ok(Player::Native(godot.path().to_owned())), Player::of)?;
        let (library, foreign_library) = match (options.platform.and_then(Engine::platform), options.library.clone()) {
            (None, given) => (given.map_or_else(|| addon::build(Profile::Debug), Ok)?, None),
            // The editor imports the projects, and needs a library of its own for that.
            (Some(platform), Some(given)) => (addon::build(Profile::Debug)?, Some((platform, given))),
            (Some(platform), None) => (addon::build(Profile::Debug)?, Some(package::library_for(platform)?)),
        };
        Ok(Self { godot, library, options, foreign_library, player, projects: Default::default() })
    }
}

pub fn run(options: Options) -> Result<ExitCode> {
    let setup = Setup::new(options)?;
    let everything = setup.options.config.is_none() && setup.options.platform.is_none();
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

/// Absolute, because the suites run in another folder.
fn data_folder(given: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let from_environment = std::env::var_os("HAMMERITE_DATA").filter(|path| !path.is_empty()).map(PathBuf::from);
    let Some(folder) = given.or(from_environment) else { return Ok(None) };
    ensure!(folder.is_dir(), "the data folder {} does not exist", folder.display());
    Ok(Some(std::path::absolute(folder)?))
}
