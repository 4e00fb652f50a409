//! The Godot classes, and the adapters to the navigation, physics and audio servers.

mod arguments;
pub mod complain;
mod convert;
mod hearing;
mod level;
mod manager;
pub mod map;
mod routes;

use godot::prelude::*;

struct HammeriteAudioExtension;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = hammerite_audio_init)]
unsafe impl ExtensionLibrary for HammeriteAudioExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            hearing::sound_type_list::register_setting();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            map::registry::clear();
        }
    }
}
