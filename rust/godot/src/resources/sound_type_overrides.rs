//! A manager's `sound_types`, which the manager and its map share.

use std::sync::Arc;

use godot::meta::shape::GodotShape;
use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::sound_type::{self, HammeriteAudioSoundType, SoundTypes};
use crate::support::arguments::List;
use crate::support::script_value::release_later;

#[derive(Clone, Default)]
pub struct SoundTypeOverrides(Arc<Mutex<Lists>>);

#[derive(Default)]
struct Lists {
    /// The array that scripts see, and may edit in place.
    types: SoundTypes,
    /// What `add` has been given since `types` was last read, each with the name that it had then. Adding must not
    /// edit an array that a script may hold, and a new array for each type would take quadratic time.
    added: Vec<(StringName, Gd<HammeriteAudioSoundType>)>,
}

impl SoundTypeOverrides {
    pub fn get(&self) -> SoundTypes {
        let mut lists = self.0.lock();
        if !lists.added.is_empty() {
            let merged = lists.merged();
            lists.replace(merged);
        }
        lists.types.clone()
    }

    pub fn set(&self, types: SoundTypes) {
        self.0.lock().replace(types);
        sound_type::note_edit();
    }

    /// Puts the type last, in place of any with the same name.
    pub fn add(&self, added: Gd<HammeriteAudioSoundType>) {
        let name = added.bind().name.clone();
        let mut lists = self.0.lock();
        if lists.added.is_empty() {
            // From here on, edits to the array that scripts have seen no longer count.
            lists.types = lists.types.duplicate_shallow();
        }
        lists.added.push((name, added));
        // A game that redefines one type again and again, and makes no sound, must not pile them up.
        if lists.added.len() > lists.types.len() {
            let merged = lists.merged();
            lists.replace(merged);
        }
        sound_type::note_edit();
    }
}

/// To Godot it is an array property.
impl GodotConvert for SoundTypeOverrides {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        SoundTypes::godot_shape()
    }
}

impl Var for SoundTypeOverrides {
    type PubType = List<Option<Gd<HammeriteAudioSoundType>>>;

    fn var_get(field: &Self) -> AnyArray {
        field.get().upcast_any_array()
    }

    fn var_set(field: &mut Self, value: AnyArray) {
        if let Ok(types) = List::try_from_godot(value) {
            field.set(types.0);
        }
    }

    fn var_pub_get(field: &Self) -> Self::PubType {
        List(field.get())
    }

    fn var_pub_set(field: &mut Self, value: Self::PubType) {
        field.set(value.0);
    }
}

impl Export for SoundTypeOverrides {}

impl Drop for Lists {
    fn drop(&mut self) {
        self.replace(Array::new());
    }
}

impl Lists {
    fn merged(&self) -> SoundTypes {
        let last_added: FxHashMap<_, _> = self.added.iter().enumerate().map(|(at, (name, _))| (name, at)).collect();
        let kept = self.types.iter_shared().flatten().filter(|old| !last_added.contains_key(&old.bind().name));
        let added = self.added.iter().enumerate().filter(|(at, (name, _))| last_added[name] == *at);
        kept.chain(added.map(|(_, (_, sound_type))| sound_type.clone())).map(Some).collect()
    }

    fn replace(&mut self, types: SoundTypes) {
        release_later(&std::mem::replace(&mut self.types, types));
        for (_, sound_type) in self.added.drain(..) {
            release_later(&sound_type);
        }
    }
}
