//! End-to-end checks: whatever needs more than a script in the test project. To add one, add a row to `CHECKS`.

mod demo;
mod editor;
mod godot_api;
mod harness;
mod script_api;
mod shipping;
mod structure;
mod vehicle_files;

use anyhow::Result;

use crate::test::Setup;
use crate::test::tally::Tally;

type Check = fn(&Setup) -> Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("structure/no_modules_use_each_other_in_a_circle", structure::no_modules_use_each_other_in_a_circle),
    ("structure/each_method_that_is_called_by_hand_exists", godot_api::each_method_that_is_called_by_hand_exists),
    ("structure/no_method_that_is_called_has_been_removed", godot_api::no_method_that_is_called_has_been_removed),
    (
        "structure/the_scripts_use_only_what_the_oldest_godot_has",
        script_api::the_scripts_use_only_what_the_oldest_godot_has,
    ),
    ("harness/each_kind_of_fault_fails", harness::each_kind_of_fault_fails),
    ("harness/a_hang_fails", harness::a_hang_fails),
    ("harness/a_faulty_example_fails", harness::a_faulty_example_fails),
    ("demo/the_scripted_scene_tells_what_guards_hear", demo::the_scripted_scene_tells_what_guards_hear),
    ("demo/every_script_is_typed", demo::every_script_is_typed),
    ("vehicle_files/the_editor_follows_each_save", vehicle_files::the_editor_follows_each_save),
    ("vehicle_files/an_exported_game_plays_without_the_file", vehicle_files::an_exported_game_plays_without_the_file),
    (
        "vehicle_files/an_editor_that_lists_no_ini_files_exports_them_too",
        vehicle_files::an_editor_that_lists_no_ini_files_exports_them_too,
    ),
    ("shipping/the_zip_runs_the_readme_in_an_empty_project", shipping::the_zip_runs_the_readme_in_an_empty_project),
];

/// The editor's widgets are no API, and the checks that read and click them know those of this version.
const EDITOR_VERSION: [u32; 2] = [4, 6];

/// These run on Linux, each on a virtual screen, and with `EDITOR_VERSION` of Godot unless the filter asks for them.
const SCREEN_CHECKS: &[(&str, Check)] = &[
    ("manual/getting_started_leads_to_a_guard_who_hears", |setup| {
        editor::run(setup, "tutorial_3d", editor::GODOT_PHYSICS)
    }),
    ("manual/the_2d_page_leads_to_a_guard_who_hears", |setup| editor::run(setup, "tutorial_2d", editor::GODOT_PHYSICS)),
    ("editor/a_fresh_project_has_icons_help_and_fields", |setup| {
        editor::run(setup, "inspector", editor::GODOT_PHYSICS)
    }),
    ("editor/warnings_come_and_go", |setup| editor::run(setup, "warnings", editor::GODOT_PHYSICS)),
    ("editor/the_preview_follows_edits", |setup| editor::run(setup, "preview", editor::GODOT_PHYSICS)),
    ("editor/the_preview_follows_edits_under_jolt", |setup| editor::run(setup, "preview", editor::JOLT)),
    ("editor/handles_resize_a_portal", |setup| editor::run(setup, "gizmo", editor::GODOT_PHYSICS)),
    ("editor/a_2d_level_has_warnings_a_preview_and_handles", |setup| editor::run(setup, "flat", editor::GODOT_PHYSICS)),
    ("editor/the_tools_fit_convert_and_check", |setup| editor::run(setup, "tools", editor::GODOT_PHYSICS)),
    ("editor/a_reload_keeps_values_and_routes", |setup| editor::run(setup, "reload", editor::GODOT_PHYSICS)),
];

/// These run with `--slow`: each needs a release build.
const SLOW_CHECKS: &[(&str, Check)] = &[
    ("shipping/an_exported_game_hears_and_plays", shipping::an_exported_game_hears_and_plays),
    ("shipping/the_release_library_stands_the_soak", shipping::the_release_library_stands_the_soak),
    ("shipping/a_clone_builds_the_same_addon", shipping::a_clone_builds_the_same_addon),
];

pub fn run_all(setup: &Setup, tally: &mut Tally) {
    let slow = if setup.options.slow { SLOW_CHECKS } else { &[] };
    let is_asked_for = ["editor/", "manual/"].iter().any(|group| setup.options.filter.starts_with(group));
    let knows_editor = setup.godot.version == EDITOR_VERSION || is_asked_for;
    let on_screen = if cfg!(target_os = "linux") && knows_editor { SCREEN_CHECKS } else { &[] };
    if !knows_editor && SCREEN_CHECKS.iter().any(|(name, _)| name.contains(&setup.options.filter)) {
        let [major, minor] = EDITOR_VERSION;
        println!(
            "Not run: the checks that drive the editor of Godot {major}.{minor}. To try them, test editor/ or manual/."
        );
    }
    for (name, check) in
        CHECKS.iter().chain(on_screen).chain(slow).filter(|(name, _)| name.contains(&setup.options.filter))
    {
        tally.record_result(name, check(setup));
    }
}
