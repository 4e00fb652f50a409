//! Where the maps are kept. They hold Godot's handles, which are not `Send`, so they never leave the main thread.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use godot::init::is_main_thread;
use slab::Slab;

use super::map::Map;
use crate::support::script_value;

/// The cell catches a script that Godot runs while the map is at work, such as a `Logger`.
pub type MapCell = Rc<RefCell<Map>>;

thread_local! {
    /// Never dropped, since the main thread ends after Godot has shut down. Each map goes with its slot.
    static MAPS: ManuallyDrop<RefCell<Slab<MapCell>>> = const { ManuallyDrop::new(RefCell::new(Slab::new())) };
}

/// Owns a map, and may be held and dropped on any thread.
pub struct MapSlot(usize);

impl MapSlot {
    /// Call it on the main thread.
    pub fn new(map: Map) -> Self {
        Self(MAPS.with(|maps| maps.borrow_mut().insert(Rc::new(RefCell::new(map)))))
    }

    /// None on any other thread, which has no maps.
    pub fn get(&self) -> Option<MapCell> {
        MAPS.with(|maps| maps.borrow().get(self.0).cloned())
    }
}

impl Drop for MapSlot {
    fn drop(&mut self) {
        let key = self.0;
        let remove = move || drop(MAPS.with(|maps| maps.borrow_mut().try_remove(key)));
        if is_main_thread() { remove() } else { script_value::release_on_main_thread(remove) }
    }
}
