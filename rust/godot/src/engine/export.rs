//! Puts the finished resource into an exported game, in place of each vehicle's `.ini` file.

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{
    DirAccess, EditorExportPlugin, EditorInterface, FileAccess, IEditorExportPlugin, Resource, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;

use super::ini;
use super::sound::HammeriteAudioEngineSound;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
pub struct HammeriteAudioEngineSoundExport {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for HammeriteAudioEngineSoundExport {
    fn get_name(&self) -> GString {
        "HammeriteAudioEngineSound".into()
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        if !ini::is_vehicle(&path) {
            return;
        }
        match HammeriteAudioEngineSound::from_file(&path).and_then(|sound| serialised(&sound.upcast(), &path)) {
            Ok(bytes) => self.base_mut().add_file(&format!("{path}.res"), &bytes, true),
            Err(message) => {
                if let Some(mut platform) = self.base().get_export_platform() {
                    platform.add_message(ExportMessageType::ERROR, "Hammerite Audio", &message);
                }
                self.base_mut().skip();
            }
        }
    }

    // The bindings demand these three. Godot calls them only for a plugin that asks to customise.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

/// Godot saves resources only to files.
fn serialised(sound: &Gd<Resource>, path: &GString) -> Result<PackedByteArray, String> {
    let folder = EditorInterface::singleton().get_editor_paths().map(|paths| paths.get_project_settings_dir());
    let scratch = folder.unwrap_or_default().path_join("hammerite_audio_export.res");
    if ResourceSaver::singleton().save_ex(sound).path(&scratch).done() != Error::OK {
        return Err(format!("{path}: its engine sound cannot be written to {scratch}. Make that folder writable."));
    }
    let bytes = FileAccess::get_file_as_bytes(&scratch);
    DirAccess::remove_absolute(&scratch);
    Ok(bytes)
}
