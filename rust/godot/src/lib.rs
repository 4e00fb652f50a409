//! The Godot classes, and the adapters to the navigation, physics and audio servers.

pub mod complain;

use godot::prelude::*;

struct HammeriteAudioExtension;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = hammerite_audio_init)]
unsafe impl ExtensionLibrary for HammeriteAudioExtension {}
