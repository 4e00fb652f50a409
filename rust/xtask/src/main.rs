//! `cargo xtask`: builds, tests, shows and packages the addon.

mod addon;
mod checks;
mod debian;
mod demo;
mod files;
mod godot;
mod log;
mod process;
mod test;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
cargo xtask build                 put a release library into addons/hammerite_audio/bin
cargo xtask demo [--headless]     open the demo; with no display, print what its guards hear
cargo xtask test [FILTER]         run the tests whose suite or name contains FILTER
    --config NAME                 only GDScript suites, in one configuration (see tests/README.md)
    --data DIR                    also the tests on the levels and vehicles in DIR
    --verbose                     show all that Godot prints
cargo xtask godot                 print the path of the Godot that these commands use";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(&arguments) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<ExitCode> {
    match arguments {
        ["test", options @ ..] => return test::run(options),
        ["build"] => addon::build_in_place()?,
        ["demo"] => demo::run(false)?,
        ["demo", "--headless"] => demo::run(true)?,
        ["godot"] => println!("{}", godot::Godot::find()?.path().display()),
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command. These are:\n{USAGE}", arguments.join(" ")),
    }
    Ok(ExitCode::SUCCESS)
}
