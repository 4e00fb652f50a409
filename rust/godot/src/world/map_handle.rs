//! The shared access to a map, and the tickets for what nodes have put on it.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Instant;

use godot::init::is_main_thread;
use godot::prelude::*;
use parking_lot::ReentrantMutex;

use super::map::Map;
use crate::support::{arguments, complain};

/// The lock keeps threads apart.
#[derive(Clone)]
pub struct MapHandle(Arc<ReentrantMutex<Shared>>);

struct Shared {
    /// The cell catches a script that Godot runs while the map is at work, such as a `Logger`.
    map: RefCell<Map>,
    /// The changes that could not be made at once, oldest first.
    postponed: RefCell<Vec<Change>>,
}

type Change = Box<dyn FnOnce(&mut Map) + Send>;

impl PartialEq for MapHandle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl MapHandle {
    pub fn new(map: Map) -> Self {
        Self(Arc::new(ReentrantMutex::new(Shared { map: RefCell::new(map), postponed: RefCell::default() })))
    }

    /// None, with a message, from a thread or from inside another `with`. Emit no signal in `work`.
    pub fn with<R>(&self, work: impl FnOnce(&mut Map) -> R) -> Option<R> {
        let shared = self.0.lock();
        let Ok(mut map) = shared.map.try_borrow_mut() else {
            complain::error(
                "the map was used while it was at work, by a Logger or a resource's script. Use call_deferred() there.",
            );
            return None;
        };
        if map.is_in_world() && !arguments::is_on_main_thread("a member other than report_sound() and anyone_hears()") {
            return None;
        }
        let started = map.time_at_work.map(|_| Instant::now());
        shared.catch_up(&mut map);
        let result = work(&mut map);
        if let (Some(started), Some(time)) = (started, &mut map.time_at_work) {
            *time += started.elapsed();
        }
        Some(result)
    }

    /// Never refused. Where `with` would be, the change is made before the map is next used.
    pub fn change(&self, change: impl FnOnce(&mut Map) + Send + 'static) {
        let shared = self.0.lock();
        shared.postponed.borrow_mut().push(Box::new(change));
        if let Ok(mut map) = shared.map.try_borrow_mut()
            && (is_main_thread() || !map.is_in_world())
        {
            shared.catch_up(&mut map);
        }
    }

    /// Works from any thread.
    pub fn anyone_hears(&self, name: &StringName) -> bool {
        let shared = self.0.lock();
        // A wrong yes only costs the caller a report.
        let Ok(mut map) = shared.map.try_borrow_mut() else { return true };
        if is_main_thread() {
            shared.catch_up(&mut map);
            map.update_types();
        }
        map.hearing.anyone_hears(name)
    }

    /// `Map::ignore_if_unwanted` for any thread. It says no rather than wait.
    pub fn ignore_if_unwanted(&self, name: &StringName) -> bool {
        let Some(shared) = self.0.try_lock() else { return false };
        shared.map.try_borrow_mut().is_ok_and(|mut map| map.ignore_if_unwanted(name))
    }

    pub fn is_at_work(&self) -> bool {
        self.0.lock().map.try_borrow_mut().is_err()
    }
}

impl Shared {
    fn catch_up(&self, map: &mut Map) {
        for change in self.postponed.take() {
            change(map);
        }
    }
}

/// A node's claim to something on a map: a listener, a source or a portal. Dropping it removes that from the map.
pub struct Ticket<Id: Copy + Send + 'static> {
    map: MapHandle,
    id: Id,
    remove: fn(&mut Map, Id),
}

impl<Id: Copy + Send + 'static> Ticket<Id> {
    /// None if `MapHandle::with` refuses.
    pub fn new(map: MapHandle, add: impl FnOnce(&mut Map) -> Id, remove: fn(&mut Map, Id)) -> Option<Self> {
        let id = map.with(add)?;
        Some(Self { map, id, remove })
    }

    pub fn map(&self) -> &MapHandle {
        &self.map
    }

    pub fn id(&self) -> Id {
        self.id
    }

    /// `MapHandle::with`, for the thing that the ticket stands for.
    pub fn with<R>(&self, work: impl FnOnce(&mut Map, Id) -> R) -> Option<R> {
        self.map.with(|map| work(map, self.id))
    }

    /// `MapHandle::change`, for the thing that the ticket stands for.
    pub fn change(&self, change: fn(&mut Map, Id)) {
        let id = self.id;
        self.map.change(move |map| change(map, id));
    }
}

impl<Id: Copy + Send + 'static> Drop for Ticket<Id> {
    fn drop(&mut self) {
        self.change(self.remove);
    }
}
