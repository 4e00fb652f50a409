//! The project settings of playback.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

const ROUTES_PER_TICK: &str = "hammerite_audio/playback/routes_per_tick";
const DEFAULT_ROUTES_PER_TICK: i64 = 4;
const PLAY_AT_BUS: &str = "hammerite_audio/playback/play_at_bus";

pub fn register_settings() {
    register(ROUTES_PER_TICK, DEFAULT_ROUTES_PER_TICK.to_variant(), PropertyHint::RANGE, "1,64,1,or_greater");
    register(PLAY_AT_BUS, "Master".to_variant(), PropertyHint::NONE, "");
}

pub fn routes_per_tick() -> usize {
    read(ROUTES_PER_TICK).try_to_relaxed().unwrap_or(DEFAULT_ROUTES_PER_TICK).max(1) as usize
}

pub fn play_at_bus() -> StringName {
    StringName::from(&read(PLAY_AT_BUS).stringify())
}

fn read(name: &str) -> Variant {
    ProjectSettings::singleton().get_setting_with_override(name)
}

fn register(name: &str, default: Variant, hint: PropertyHint, hint_string: &str) {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(name) {
        settings.set_setting(name, &default);
    }
    settings.set_initial_value(name, &default);
    settings.set_as_basic(name, true);
    let info: VarDictionary = vdict! { "name" => name, "type" => default.get_type().ord(), "hint" => hint.ord(), "hint_string" => hint_string };
    settings.add_property_info(&info);
}
