//! Keeps a map's sound types up to date: its manager's, else the project's.

use godot::prelude::*;
use hammerite_core::hearing::Hearing;

use super::host::GodotHost;
use crate::resources::sound_type;
use crate::resources::sound_type_list::ProjectList;
use crate::resources::sound_type_overrides::SoundTypeOverrides;

pub struct TypeWatch {
    overrides: SoundTypeOverrides,
    project: ProjectList,
    /// The count of edits to sound types, and the hashes of the two lists, when they were last read.
    read_at: Option<(u64, [u32; 2])>,
}

impl TypeWatch {
    pub fn new(overrides: SoundTypeOverrides) -> Self {
        Self { overrides, project: ProjectList::default(), read_at: None }
    }

    /// Takes no call into Godot, and so misses a list that was edited in place.
    pub fn looks_current(&self) -> bool {
        self.read_at.is_some_and(|(edits, _)| edits == sound_type::edit_count())
    }

    pub fn update(&mut self, hearing: &mut Hearing<GodotHost>) {
        let lists = [self.project.sound_types(), self.overrides.get()];
        let state = (sound_type::edit_count(), [lists[0].hash_u32(), lists[1].hash_u32()]);
        if self.read_at.replace(state) == Some(state) {
            return;
        }
        hearing.define_types(lists.iter().flat_map(Array::iter_shared).flatten().map(|definition| {
            let definition = definition.bind();
            (definition.name.clone(), definition.to_core())
        }));
    }
}
