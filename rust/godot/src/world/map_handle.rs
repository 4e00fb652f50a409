//! The shared access to a map, and the tickets for what nodes have put on it.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use godot::init::is_main_thread;
use godot::prelude::*;
use parking_lot::Mutex;

use super::audience::Audience;
use super::made_sounds::MadeSounds;
use super::map::Map;
use super::map_slot::{MapCell, MapSlot};
use crate::support::space::Dimension;
use crate::support::{arguments, complain, script_value};

/// Any thread may make, hold and drop one. Only the main thread gets at the map, which is made when it first does.
#[derive(Clone)]
pub struct MapHandle(Arc<Shared>);

struct Shared {
    dimension: Dimension,
    slot: OnceLock<MapSlot>,
    audience: Audience,
    made_sounds: MadeSounds,
    /// The changes that could not be made at once, oldest first.
    postponed: Mutex<Vec<Change>>,
}

type Change = Box<dyn FnOnce(&mut Map) + Send>;

impl PartialEq for MapHandle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl MapHandle {
    pub fn new(dimension: Dimension) -> Self {
        let (slot, audience, made_sounds, postponed) = Default::default();
        Self(Arc::new(Shared { dimension, slot, audience, made_sounds, postponed }))
    }

    pub fn dimension(&self) -> Dimension {
        self.0.dimension
    }

    pub fn audience(&self) -> &Audience {
        &self.0.audience
    }

    pub fn made_sounds(&self) -> &MadeSounds {
        &self.0.made_sounds
    }

    /// None, with a message, from a thread or from inside another `with`. Emit no signal in `work`.
    pub fn with<R>(&self, work: impl FnOnce(&mut Map) -> R) -> Option<R> {
        if !arguments::is_on_main_thread("a member other than report_sound() and anyone_hears()") {
            return None;
        }
        let result = self.with_if_idle(|map| {
            let started = map.time_at_work.map(|_| Instant::now());
            let result = work(map);
            if let (Some(started), Some(time)) = (started, &mut map.time_at_work) {
                *time += started.elapsed();
            }
            result
        });
        if result.is_none() {
            complain::error(
                "the map was used while it was at work, by a Logger or a resource's script. Use call_deferred() there.",
            );
        }
        result
    }

    /// Never refused. Where `with` would be, the change is made before the map is next used.
    pub fn change(&self, change: impl FnOnce(&mut Map) + Send + 'static) {
        self.0.postponed.lock().push(Box::new(change));
        if is_main_thread() {
            self.with_if_idle(|_| {});
        } else if self.0.slot.get().is_some() {
            // A map that is in no world may never be used again, and the change may let go of a script's values.
            let handle = self.clone();
            script_value::release_on_main_thread(move || _ = handle.with_if_idle(|_| {}));
        }
    }

    /// Works from any thread. Only the main one notices a sound type that was edited since the last tick or sound.
    pub fn anyone_hears(&self, name: &StringName) -> bool {
        if !is_main_thread() {
            return self.audience().anyone_hears(name);
        }
        let ask = |map: &mut Map| {
            map.update_types();
            map.hearing.anyone_hears(name)
        };
        // A wrong yes only costs the caller a report.
        self.with_if_idle(ask).unwrap_or(true)
    }

    pub fn is_at_work(&self) -> bool {
        self.0.slot.get().and_then(MapSlot::get).is_some_and(|map| map.try_borrow_mut().is_err())
    }

    /// For the main thread. None if the map is at work.
    fn with_if_idle<R>(&self, work: impl FnOnce(&mut Map) -> R) -> Option<R> {
        let cell = self.cell()?;
        let mut map = cell.try_borrow_mut().ok()?;
        self.catch_up(&mut map);
        let result = work(&mut map);
        self.audience().allow_ignoring(map.may_ignore_at());
        Some(result)
    }

    fn cell(&self) -> Option<MapCell> {
        let new_map = || Map::new(self.dimension(), self.audience().clone(), self.made_sounds().clone());
        self.0.slot.get_or_init(|| MapSlot::new(new_map())).get()
    }

    /// Takes in what has happened without the map.
    fn catch_up(&self, map: &mut Map) {
        let ignored = self.audience().take_ignored();
        map.hearing.stats.reported += ignored;
        map.hearing.stats.ignored += ignored;
        let changes = std::mem::take(&mut *self.0.postponed.lock());
        for change in changes {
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
