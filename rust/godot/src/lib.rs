//! The Godot classes, and the adapters to the navigation, physics and audio servers.

mod arguments;
pub mod complain;
mod convert;
mod debug;
mod editor;
mod engine;
mod hearing;
mod level;
mod manager;
pub mod map;
mod playback;
mod routes;
mod unchecked;

use godot::prelude::*;

struct HammeriteAudioExtension;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = hammerite_audio_init)]
unsafe impl ExtensionLibrary for HammeriteAudioExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            hearing::sound_type_list::register_setting();
            playback::project::register_settings();
            engine::loader::register();
        } else if stage == InitStage::Editor {
            editor::help::mend();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            engine::loader::unregister();
            debug::monitors::remove();
            playback::shut_down();
            map::registry::clear();
        }
    }
}
