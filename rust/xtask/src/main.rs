//! `cargo xtask`: builds, tests, shows and packages the addon.

mod addon;
mod bench;
mod checks;
mod debian;
mod demo;
mod files;
mod godot;
mod log;
mod package;
mod pictures;
mod platform;
mod process;
mod test;
mod xvfb;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
cargo xtask build                 put a release library into addons/hammerite_audio/bin
cargo xtask demo [--headless]     open the demo; with no display, print what its guards hear
cargo xtask test [FILTER]         run the tests whose suite or name contains FILTER
    --config NAME                 only GDScript suites, in one configuration (see tests/README.md)
    --data DIR                    also the tests on the levels and vehicles in DIR
    --slow                        also the checks that need release builds and export templates
    --library FILE                test this library instead of a fresh debug build
    --verbose                     show all that Godot prints
cargo xtask bench [FILE.mesh] [PART…]   time a release build beside a GDScript baseline
cargo xtask package [PLATFORM…]   cross-build the libraries, and zip the addon into target/package
cargo xtask pictures [FILTER]     take the manual's pictures again (Linux, with Xvfb)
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
        ["bench", arguments @ ..] => bench::run(arguments)?,
        ["package", platforms @ ..] => package::run(platforms)?,
        ["pictures"] => pictures::run("")?,
        ["pictures", filter] => pictures::run(filter)?,
        ["godot"] => println!("{}", godot::Godot::find()?.path().display()),
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command. These are:\n{USAGE}", arguments.join(" ")),
    }
    Ok(ExitCode::SUCCESS)
}
