//! The project settings of playback.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use crate::support::space::Dimension;

const ROUTES_PER_TICK: &str = "hammerite_audio/playback/routes_per_tick";
const DEFAULT_ROUTES_PER_TICK: i64 = 4;
const PLAY_AT_BUS: &str = "hammerite_audio/playback/play_at_bus";
const HEADPHONES: &str = "hammerite_audio/playback/headphones";

/// It starts from its setting, and then the game may change it.
static USES_HEADPHONES: AtomicBool = AtomicBool::new(false);

pub fn register_settings() {
    register(ROUTES_PER_TICK, DEFAULT_ROUTES_PER_TICK.to_variant(), PropertyHint::RANGE, "1,64,1,or_greater");
    register(PLAY_AT_BUS, "Master".to_variant(), PropertyHint::NONE, "");
    register(HEADPHONES, false.to_variant(), PropertyHint::NONE, "");
    set_headphones(read(HEADPHONES).booleanize());
}

pub fn set_headphones(is_on: bool) {
    USES_HEADPHONES.store(is_on, Relaxed);
}

pub fn uses_headphones() -> bool {
    USES_HEADPHONES.load(Relaxed)
}

pub fn routes_per_tick() -> usize {
    read(ROUTES_PER_TICK).try_to_relaxed().unwrap_or(DEFAULT_ROUTES_PER_TICK).max(1) as usize
}

/// Godot's own, which multiplies that of each player.
pub fn panning_strength(dimension: Dimension) -> f32 {
    let name = match dimension {
        Dimension::Solid => "audio/general/3d_panning_strength",
        Dimension::Flat => "audio/general/2d_panning_strength",
    };
    read(name).try_to_relaxed().unwrap_or(1.0)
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
