//! Keeps a map's sound types up to date: its manager's, else the project's.

use godot::prelude::*;
use hammerite_core::hearing::Hearing;
use rustc_hash::FxHashMap;

use super::audience::Audience;
use super::host::GodotHost;
use crate::resources::sound_type;
use crate::resources::sound_type_list::ProjectList;
use crate::resources::sound_type_overrides::SoundTypeOverrides;

pub struct TypeWatch {
    overrides: SoundTypeOverrides,
    project: ProjectList,
    audience: Audience,
    /// The count of edits to sound types, and the hashes of the two lists, when they were last read.
    read_at: Option<(u64, [u32; 2])>,
}

impl TypeWatch {
    pub fn new(audience: Audience) -> Self {
        Self { overrides: SoundTypeOverrides::default(), project: ProjectList::default(), audience, read_at: None }
    }

    /// Follows the manager's `sound_types` from now on.
    pub fn watch(&mut self, overrides: SoundTypeOverrides) {
        self.overrides = overrides;
        self.read_at = None;
    }

    /// The count of edits to sound types when they were last read.
    pub fn edits_read(&self) -> Option<u64> {
        self.read_at.map(|(edits, _)| edits)
    }

    /// Takes no call into Godot, and so misses a list that was edited in place.
    pub fn looks_current(&self) -> bool {
        self.edits_read() == Some(sound_type::edit_count())
    }

    pub fn update(&mut self, hearing: &mut Hearing<GodotHost>) {
        let lists = [self.project.sound_types(), self.overrides.get()];
        let state = (sound_type::edit_count(), [lists[0].hash_u32(), lists[1].hash_u32()]);
        if self.read_at.replace(state) == Some(state) {
            return;
        }
        let definitions = lists.iter().flat_map(Array::iter_shared).flatten();
        // Of two with one name, the later counts.
        let types: FxHashMap<_, _> = definitions.map(|it| (it.bind().name.clone(), it.bind().to_core())).collect();
        let noises = types.iter().filter(|(_, sound_type)| sound_type.background || sound_type.covers);
        self.audience.set_noises(noises.map(|(name, _)| name.clone()).collect());
        hearing.define_types(types);
    }
}
