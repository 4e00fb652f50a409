//! Objects that free themselves, and have to be found again if the library is unloaded first.

use godot::prelude::*;

/// It forgets those that are gone as it grows.
#[derive(Default)]
pub struct InstanceList(Vec<InstanceId>);

impl InstanceList {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn push(&mut self, id: InstanceId) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|id| id.lookup_validity());
            self.0.reserve(self.0.len());
        }
        self.0.push(id);
    }

    /// Each is looked up at its turn, so the caller may free them as it goes.
    pub fn into_living<T: GodotClass>(self) -> impl Iterator<Item = Gd<T>> {
        self.0.into_iter().filter_map(|id| Gd::try_from_instance_id(id).ok())
    }
}
