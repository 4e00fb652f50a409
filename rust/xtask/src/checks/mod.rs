//! End-to-end checks: whatever needs more than a script in the test project. To add one, add a row to `CHECKS`.

mod demo;
mod harness;
mod shipping;
mod vehicle_files;

use anyhow::Result;

use crate::test::Setup;
use crate::test::tally::Tally;

type Check = fn(&Setup) -> Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("harness/each_kind_of_fault_fails", harness::each_kind_of_fault_fails),
    ("harness/a_hang_fails", harness::a_hang_fails),
    ("harness/a_faulty_example_fails", harness::a_faulty_example_fails),
    ("demo/the_scripted_scene_tells_what_guards_hear", demo::the_scripted_scene_tells_what_guards_hear),
    ("demo/every_script_is_typed", demo::every_script_is_typed),
    ("vehicle_files/the_editor_follows_each_save", vehicle_files::the_editor_follows_each_save),
    ("vehicle_files/an_exported_game_plays_without_the_file", vehicle_files::an_exported_game_plays_without_the_file),
    ("shipping/the_zip_runs_the_readme_in_an_empty_project", shipping::the_zip_runs_the_readme_in_an_empty_project),
];

/// These run with `--slow`: each needs a release build.
const SLOW_CHECKS: &[(&str, Check)] = &[
    ("shipping/an_exported_game_hears_and_plays", shipping::an_exported_game_hears_and_plays),
    ("shipping/a_clone_builds_the_same_addon", shipping::a_clone_builds_the_same_addon),
];

pub fn run_all(setup: &Setup, tally: &mut Tally) {
    let slow = if setup.options.slow { SLOW_CHECKS } else { &[] };
    for (name, check) in CHECKS.iter().chain(slow).filter(|(name, _)| name.contains(&setup.options.filter)) {
        tally.record_result(name, check(setup));
    }
}
