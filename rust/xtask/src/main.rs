//! `cargo xtask`: builds, tests, shows and packages the addon.

mod addon;
mod apt;
mod bench;
mod cache;
mod checks;
mod debian;
mod demo;
mod engines;
mod files;
mod godot;
mod head_table;
mod imports;
mod log;
mod package;
mod pictures;
mod platform;
mod process;
mod test;
mod tools;
mod xvfb;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Builds, tests, measures and packages the addon.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Put a release library into addons/hammerite_audio/bin
    Build,
    /// Open the demo
    Demo {
        /// Print what its guards hear instead, as when there is no display
        #[arg(long)]
        headless: bool,
    },
    /// Run the Rust tests, the GDScript suites and the end-to-end checks
    Test(test::Options),
    /// Time a release build beside a GDScript baseline
    Bench {
        /// A level to measure on, and the parts to run (see tests/bench/bench.gd). With no part, all of them run
        #[arg(value_name = "FILE.mesh|PART")]
        choices: Vec<String>,
        /// Time this library instead, such as that of an earlier release
        #[arg(long, value_name = "FILE")]
        library: Option<PathBuf>,
        /// Time the web's library in Chromium instead (see tests/web/bench.gd)
        #[arg(long, conflicts_with = "choices")]
        web: bool,
    },
    /// Cross-build the libraries, and zip the addon into target/package
    Package {
        /// With none, those that are shipped
        #[arg(value_name = "PLATFORM", value_parser = platform::Platform::named)]
        platforms: Vec<&'static platform::Platform>,
    },
    /// Take the manual's pictures again (Linux, with Xvfb)
    Pictures {
        /// Only those whose name contains this
        #[arg(default_value = "", hide_default_value = true)]
        filter: String,
    },
    /// Make the table of filters for headphones again
    HeadTable {
        /// The MIT KEMAR measurements, as Debian's package libmysofa1 has them
        #[arg(value_name = "FILE.sofa", default_value = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")]
        measurements: PathBuf,
    },
    /// Print the path of the Godot that these commands use
    Godot {
        /// Build the engine that `test --platform` uses instead, and print its folder
        #[arg(long)]
        platform: Option<engines::Engine>,
    },
}

fn main() -> ExitCode {
    match run(Arguments::parse().task) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Option<Task>) -> Result<ExitCode> {
    match task {
        Some(Task::Test(options)) => return test::run(options),
        Some(Task::Build) => addon::build_in_place()?,
        Some(Task::Demo { headless }) => demo::run(headless)?,
        Some(Task::Bench { library, web: true, .. }) => bench::run_in_browser(library)?,
        Some(Task::Bench { choices, library, .. }) => bench::run(&choices, library)?,
        Some(Task::Package { platforms }) => package::run(platforms)?,
        Some(Task::Pictures { filter }) => pictures::run(&filter)?,
        Some(Task::HeadTable { measurements }) => head_table::run(&measurements)?,
        Some(Task::Godot { platform: Some(engine) }) => println!("{}", engine.build()?.display()),
        Some(Task::Godot { platform: None }) => println!("{}", godot::Godot::find()?.path().display()),
        None => Arguments::command().print_help()?,
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Option<Task>, clap::Error> {
        Ok(Arguments::try_parse_from(["xtask"].into_iter().chain(line.split_whitespace()))?.task)
    }

    #[test]
    fn every_released_command_is_accepted() {
        for line in [
            "",
            "build",
            "demo",
            "demo --headless",
            "test",
            "bench",
            "bench level.mesh ground idle",
            "package",
            "package macos linux.arm64",
            "pictures",
            "pictures heist",
            "godot",
        ] {
            assert!(parse(line).is_ok(), "{line}");
        }
        for line in ["help", "--help", "-h"] {
            assert_eq!(parse(line).err().map(|help| help.exit_code()), Some(0), "{line}");
        }
    }

    #[test]
    fn test_options_come_in_any_order_and_the_last_one_counts() {
        let line = "test --slow --config default --data a masking --library lib.so --verbose --config jolt --slow";
        let Ok(Some(Task::Test(options))) = parse(line) else { panic!("{line} is refused") };
        assert_eq!((options.filter.as_str(), options.config.map(|config| config.name)), ("masking", Some("jolt")));
        assert_eq!((options.data, options.library), (Some("a".into()), Some("lib.so".into())));
        assert!(options.slow && options.verbose);
    }

    #[test]
    fn a_mistake_is_refused_by_name() {
        for (line, word) in [
            ("tset", "tset"),
            ("test --fast", "--fast"),
            ("test one two", "two"),
            ("test --config bullet", "no-threads"),
            ("package amiga", "linux.x86_64"),
        ] {
            assert!(parse(line).is_err_and(|error| error.to_string().contains(word)), "{line}");
        }
    }
}
