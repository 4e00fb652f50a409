//! `HammeriteAudioSoundTypeList`, and the project setting that names one.

use godot::classes::{ProjectSettings, ResourceLoader};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::sound_type::{self, HammeriteAudioSoundType, SoundTypes};
use crate::support::arguments::List;
use crate::support::complain;
use crate::support::script_value::release_later;

const SETTING: &str = "hammerite_audio/sound_types";

/// The sound types of a whole project.
///
/// Save one as a file, and choose it in Project Settings under Hammerite Audio > Sound Types. A manager's own
/// `sound_types` override it by name.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteAudioSoundTypeList {
    /// Of two with one name, the later counts.
    #[export]
    #[var(set)]
    sound_types: List<Option<Gd<HammeriteAudioSoundType>>>,
}

#[godot_api]
impl HammeriteAudioSoundTypeList {
    #[func]
    fn set_sound_types(&mut self, sound_types: List<Option<Gd<HammeriteAudioSoundType>>>) {
        release_later(&self.sound_types);
        self.sound_types = sound_types;
        sound_type::note_edit();
    }
}

pub fn register_setting() {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(SETTING) {
        settings.set_setting(SETTING, &"".to_variant());
    }
    settings.set_initial_value(SETTING, &"".to_variant());
    settings.set_as_basic(SETTING, true);
    let info: VarDictionary = vdict! {
        "name" => SETTING,
        "type" => VariantType::STRING.ord(),
        "hint" => PropertyHint::FILE.ord(),
        "hint_string" => "*.tres,*.res",
    };
    settings.add_property_info(&info);
}

/// The list that the project setting names, loaded again when the setting changes.
pub struct ProjectList {
    setting: GString,
    path: Variant,
    list: Option<Gd<HammeriteAudioSoundTypeList>>,
    none: SoundTypes,
}

impl Default for ProjectList {
    fn default() -> Self {
        Self { setting: SETTING.into(), path: "".to_variant(), list: None, none: Array::new() }
    }
}

impl ProjectList {
    pub fn sound_types(&mut self) -> SoundTypes {
        let path = ProjectSettings::singleton().get_setting(&self.setting);
        if path != self.path {
            release_later(&self.list);
            self.list = if path.booleanize() { load_list(&path.stringify()) } else { None };
            self.path = path;
        }
        self.list.as_ref().map_or_else(|| self.none.clone(), |list| list.bind().sound_types.0.clone())
    }
}

fn load_list(path: &GString) -> Option<Gd<HammeriteAudioSoundTypeList>> {
    let list = if ResourceLoader::singleton().exists(path) { try_load(path).ok() } else { None };
    if list.is_none() {
        complain::error(format!(
            "the project setting {SETTING} names {path}, which is missing or no HammeriteAudioSoundTypeList. \
             Choose one in Project Settings."
        ));
    }
    list
}
