//! A map's sound types by name: its manager's, else the project's, else the defaults.

use godot::prelude::*;
use hammerite_core::hearing::{Hearing, SoundType, TypeId};

use super::scene::Scene;
use crate::resources::sound_type::{self, SoundTypes};
use crate::resources::sound_type_list::ProjectList;

#[derive(Default)]
pub struct TypeTable {
    /// The manager's own array, so that edits in place show here.
    pub overrides: SoundTypes,
    project: ProjectList,
    /// Sorted by the names' addresses, which takes no call into Godot.
    ids: Vec<(StringName, TypeId)>,
    /// The count of edits to sound types, and the hashes of the two lists, when they were last read.
    read_at: Option<(u64, [u32; 2])>,
}

impl TypeTable {
    /// None for a name that nobody has defined or subscribed to.
    pub fn find(&self, name: &StringName) -> Option<TypeId> {
        self.search(name).ok().map(|at| self.ids[at].1)
    }

    pub fn find_or_add(&mut self, hearing: &mut Hearing<Scene>, name: &StringName) -> TypeId {
        let at = self.search(name).unwrap_or_else(|at| {
            self.ids.insert(at, (name.clone(), hearing.add_type(SoundType::named(name.to_string()))));
            at
        });
        self.ids[at].1
    }

    /// Misses only a list that was edited in place.
    pub fn looks_current(&self) -> bool {
        self.read_at.is_some_and(|(edits, _)| edits == sound_type::edit_count())
    }

    pub fn update(&mut self, hearing: &mut Hearing<Scene>) {
        let lists = [self.project.sound_types(), self.overrides.clone()];
        let state = (sound_type::edit_count(), [lists[0].hash_u32(), lists[1].hash_u32()]);
        if self.read_at.replace(state) == Some(state) {
            return;
        }
        for (name, id) in &self.ids {
            hearing.set_type(*id, SoundType::named(name.to_string()));
        }
        for definition in lists.iter().flat_map(Array::iter_shared).flatten() {
            let definition = definition.bind();
            let id = self.find_or_add(hearing, &definition.name);
            hearing.set_type(id, definition.to_core());
        }
    }

    fn search(&self, name: &StringName) -> Result<usize, usize> {
        self.ids.binary_search_by(|(other, _)| other.transient_ord().cmp(&name.transient_ord()))
    }
}
