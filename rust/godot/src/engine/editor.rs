//! Analyses each vehicle file when it appears or is saved, as an importer would, and installs the export step.

use std::hash::BuildHasher;

use godot::classes::resource_loader::CacheMode;
use godot::classes::{EditorFileSystemDirectory, EditorInterface, EditorPlugin, IEditorPlugin, ResourceLoader};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::export::HammeriteAudioEngineSoundExport;
use super::sound::HammeriteAudioEngineSound;
use super::{ini, loader};

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct HammeriteAudioEngineSoundPlugin {
    export: Option<Gd<HammeriteAudioEngineSoundExport>>,
    /// The hash of each `.ini` file, and of which streams it had, when last seen. File times count only whole seconds.
    seen: FxHashMap<String, u64>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for HammeriteAudioEngineSoundPlugin {
    fn enter_tree(&mut self) {
        let export = HammeriteAudioEngineSoundExport::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
        if let Some(mut settings) = EditorInterface::singleton().get_editor_settings() {
            settings.connect("settings_changed", &self.base().callable("read_settings"));
        }
        Self::read_settings();
        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            let check = self.base().callable("check_files");
            let deferred = godot::classes::object::ConnectFlags::DEFERRED;
            // A scan that finds only edited files emits the second alone.
            files.connect_flags("filesystem_changed", &check, deferred);
            files.connect_flags("sources_changed", &check.unbind(1), deferred);
        }
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

#[godot_api]
impl HammeriteAudioEngineSoundPlugin {
    #[func]
    fn read_settings() {
        let Some(settings) = EditorInterface::singleton().get_editor_settings() else { return };
        let extensions = settings.get_setting("docks/filesystem/textfile_extensions").to_string();
        loader::set_editor_skips_ini(!extensions.split(',').any(|extension| extension == "ini"));
    }

    #[func(gd_self)]
    fn check_files(mut this: Gd<Self>) {
        let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() else { return };
        let Some(root) = files.get_filesystem().filter(|_| !files.is_scanning()) else { return };
        let mut paths = Vec::new();
        collect_ini_files(&root, &mut paths);
        for path in paths {
            let hash =
                FxBuildHasher.hash_one((ini::bytes_of(&path).unwrap_or_default().as_slice(), ini::stream_paths(&path)));
            let before = this.bind_mut().seen.insert(path.to_string(), hash);
            if before == Some(hash) {
                continue;
            }
            // The editor does not ask again for the type and dependencies of a file that was only edited.
            if before.is_some() {
                files.update_file(&path);
            }
            let mut resources = ResourceLoader::singleton();
            if before.is_some() && resources.has_cached(&path) && ini::is_vehicle(&path) {
                resources.load_ex(&path).cache_mode(CacheMode::REPLACE).done();
            } else if ini::is_vehicle(&path) {
                ini::logged(HammeriteAudioEngineSound::from_file(&path));
            }
        }
    }
}

fn collect_ini_files(folder: &Gd<EditorFileSystemDirectory>, paths: &mut Vec<GString>) {
    let is_ini = |&index: &i32| ini::has_extension(&folder.get_file(index));
    paths.extend((0..folder.get_file_count()).filter(is_ini).map(|index| folder.get_file_path(index)));
    for subfolder in (0..folder.get_subdir_count()).filter_map(|index| folder.clone().get_subdir(index)) {
        collect_ini_files(&subfolder, paths);
    }
}
