//! Lets `load()`, scenes and the editor take a vehicle's `.ini` file as a resource.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use godot::classes::{ClassDb, IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use super::ini;
use super::sound::HammeriteAudioEngineSound;

/// The loader's instance id, while Godot holds it.
static REGISTERED: AtomicI64 = AtomicI64::new(0);

/// Whether the editor's settings keep it from listing `.ini` files as text.
static EDITOR_SKIPS_INI: AtomicBool = AtomicBool::new(false);

/// The editor exports only the files that it lists. Where it would skip `.ini` files, the loader claims them.
pub fn set_editor_skips_ini(skips: bool) {
    EDITOR_SKIPS_INI.store(skips, Ordering::Relaxed);
}

pub fn register() {
    let loader = HammeriteAudioEngineSoundLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    REGISTERED.store(loader.instance_id().to_i64(), Ordering::Relaxed);
}

pub fn unregister() {
    let id = InstanceId::try_from_i64(REGISTERED.swap(0, Ordering::Relaxed));
    if let Some(loader) = id.and_then(|id| Gd::<ResourceFormatLoader>::try_from_instance_id(id).ok()) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

/// It goes by content. It claims `ini` only where it must, since the editor then stops opening other such files as text.
#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatLoader)]
struct HammeriteAudioEngineSoundLoader;

#[godot_api]
impl IResourceFormatLoader for HammeriteAudioEngineSoundLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        if EDITOR_SKIPS_INI.load(Ordering::Relaxed) { [GString::from("ini")].into() } else { PackedStringArray::new() }
    }

    fn recognize_path(&self, path: GString, type_: StringName) -> bool {
        ini::has_extension(&path) && (type_.is_empty() || self.handles_type(type_)) && ini::is_vehicle(&path)
    }

    fn handles_type(&self, type_: StringName) -> bool {
        ClassDb::singleton().is_parent_class(&HammeriteAudioEngineSound::class_id().to_string_name(), &type_)
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if ini::is_vehicle(&path) {
            HammeriteAudioEngineSound::class_id().to_gstring()
        } else if EDITOR_SKIPS_INI.load(Ordering::Relaxed) && ini::has_extension(&path) {
            // The editor would export a file of any other type, and this one may hold secrets.
            "TextFile".into()
        } else {
            GString::new()
        }
    }

    fn get_dependencies(&self, path: GString, _add_types: bool) -> PackedStringArray {
        ini::stream_paths(&path).into_iter().collect()
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        ini::logged(HammeriteAudioEngineSound::from_file(&path))
            .map_or(Error::ERR_PARSE_ERROR.to_variant(), |sound| sound.to_variant())
    }
}
