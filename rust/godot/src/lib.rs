//! The Godot classes, and the adapters to the navigation, physics and audio servers.

mod audio;
mod debug;
mod editor;
mod engine;
mod level;
mod nodes;
mod resources;
mod results;
mod support;
mod world;

use godot::prelude::*;

struct HammeriteAudioExtension;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = hammerite_audio_init)]
unsafe impl ExtensionLibrary for HammeriteAudioExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            support::script_value::open();
            level::roster::open();
            resources::sound_type_list::register_setting();
            audio::start_up();
            engine::loader::register();
        } else if stage == InitStage::Editor {
            editor::help::mend();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            engine::loader::unregister();
            debug::monitors::remove();
            audio::shut_down();
            world::registry::clear();
            level::roster::close();
            hammerite_core::threads::stop();
            support::script_value::close();
        }
    }
}
