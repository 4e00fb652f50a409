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
use godot::sys;

struct HammeriteAudioExtension;

/// The entry point that the `.gdextension` file names.
#[unsafe(no_mangle)]
unsafe extern "C" fn hammerite_audio_init(
    interface: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: Godot is the caller, and these are its arguments.
    unsafe { hammerite_audio_start_bindings(support::trimmed::wrap(interface), library, initialization) }
}

// SAFETY: nothing else starts the bindings.
#[gdextension(entry_symbol = hammerite_audio_start_bindings)]
unsafe impl ExtensionLibrary for HammeriteAudioExtension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            support::deferred::open();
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
            nodes::one_shot::free_all();
            audio::shut_down();
            world::registry::clear();
            level::roster::close();
            hammerite_core::threads::stop();
            support::script_value::close();
            support::deferred::close();
        } else if stage == InitStage::Core {
            support::trimmed::close();
        }
    }
}
