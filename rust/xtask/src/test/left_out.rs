//! The tests that cannot run in an older Godot or in the engine of another platform, each with its reason.

use crate::engines::Engine;

/// A reason, and the suites or tests that it holds for, as the runner prints their names.
type Group = (&'static str, &'static [&'static str]);

/// The suites that need more than the oldest Godot, each with the first version that can run it, and the reason.
pub const SINCE: [(&str, [u32; 2], &str); 1] = [("safety/logger", [4, 5], "`Logger` came with Godot 4.5")];

const EVERYWHERE: &[Group] =
    &[("it reads the checkout's manual, which is the same on every platform", &["trust/manual"])];

const WEB: &[Group] = &[
    (
        "it needs a thread",
        &[
            "audio/one_shots: it_cannot_be_played_from_a_thread",
            "audio/timing: no_tick_waits_for_a_mix_that_is_under_way",
            "hearing/bad_input: a_question_from_a_thread_is_refused",
            "hearing/budget: sounds_that_wait_for_the_first_bake_keep_their_own_turns",
            "hearing/maps: a_scene_loads_and_instantiates_on_threads",
            "hearing/places: places_that_a_thread_sets_count_from_the_end_of_the_frame",
            "hearing/stealth: from_a_thread_each_new_member_says_so_and_does_nothing",
            "playback/members: a_scene_whose_player_becomes_an_emitter_keeps_its_values_also_on_a_thread",
            "playback/members: calls_from_a_thread_take_effect_on_the_main_one",
            "safety/destructors: a_destructor_runs_on_the_main_thread_while_another_loads",
            "safety/messages: a_bad_sound_names_its_emitter_on_a_thread",
            "safety/pile_ups: a_sound_from_a_thread_is_released_with_the_last_level",
            "safety/threads",
            "threaded_physics/configuration",
            "threaded_physics/playback",
            "threaded_physics/questions",
        ],
    ),
    ("it needs a second process", &["hearing/saves: a_game_goes_on_in_a_new_process_as_if_it_had_never_stopped"]),
    (
        "it waits for the mixer within a frame, and the web mixes between them",
        &["audio/polyphonic: sounds_that_came_and_went_between_two_ticks_hide_no_later_one"],
    ),
    (
        "nothing mixes once a web game quits, so Godot reports each sound that still plays as a leak",
        &["audio/reverb: quitting_in_mid_tail_leaks_nothing", "audio/streams: quitting_in_mid_sound_leaks_nothing"],
    ),
    ("the browser is not given the folder of `--data`", &["data/levels", "data/vehicles"]),
];

/// The suite itself or its tests, each with its reason. A test's name is empty for the whole suite.
pub fn of_suite(suite: &str, version: [u32; 2], engine: Option<Engine>) -> Vec<(&'static str, &'static str)> {
    if let Some((.., reason)) = SINCE.into_iter().find(|&(name, since, _)| name == suite && version < since) {
        return vec![("", reason)];
    }
    let Some(engine) = engine else { return Vec::new() };
    let own = if engine == Engine::Web { WEB } else { &[] };
    let all = EVERYWHERE.iter().chain(own).flat_map(|(reason, names)| names.iter().map(|name| (split(name), *reason)));
    all.filter(|((of, _), _)| *of == suite).map(|((_, test), reason)| (test, reason)).collect()
}

fn split(name: &str) -> (&str, &str) {
    name.split_once(": ").unwrap_or((name, ""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn each_test_that_is_left_out_exists() {
        let of_platforms = EVERYWHERE.iter().chain(WEB).flat_map(|(_, names)| names.iter().copied());
        for name in of_platforms.chain(SINCE.map(|(name, ..)| name)) {
            let (suite, test) = split(name);
            let source = files::read(&files::root().join(format!("tests/suites/{suite}_test.gd"))).unwrap();
            assert!(test.is_empty() || source.contains(&format!("func test_{test}(")), "{name}");
        }
    }
}
