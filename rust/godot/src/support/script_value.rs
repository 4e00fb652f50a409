//! Values that scripts have handed over. Dropping the last reference to one can run a script's destructor, which may
//! call back into the addon. So they are not dropped where the addon lets go of them, in the middle of its work, but
//! wait here for a point at which nothing is borrowed: the end of the frame, or of a turn.

use godot::prelude::*;
use parking_lot::{Mutex, MutexGuard};

use super::deferred;

/// A `Variant` that is safe to drop under any lock or borrow.
#[derive(Default)]
pub struct ScriptValue(pub Variant);

// SAFETY: the value is only carried across, as `call_deferred` would carry it, and Godot counts references atomically.
unsafe impl Send for ScriptValue {}

impl ScriptValue {
    /// For a value whose type is known.
    pub fn to<T: FromGodot>(&self) -> T {
        self.0.to()
    }
}

impl Drop for ScriptValue {
    fn drop(&mut self) {
        let can_own_objects = [VariantType::OBJECT, VariantType::ARRAY, VariantType::DICTIONARY, VariantType::CALLABLE];
        if can_own_objects.contains(&self.0.get_type()) {
            enqueue(std::mem::take(&mut self.0));
        }
    }
}

/// Keeps `value` alive until it is safe to drop.
pub fn release_later(value: &impl ToGodot) {
    drop(ScriptValue(value.to_variant()));
}

/// For a thread that has let go of something that only the main thread may drop. `release` runs there, when the values
/// that wait are dropped. Once the library is being unloaded, it never runs.
pub fn release_on_main_thread(release: impl FnOnce() + Send + 'static) {
    let mut queue = QUEUE.lock();
    if queue.is_open {
        queue.releases.push(Box::new(release));
        schedule(queue);
    }
}

/// Drops the values that wait. Call it only where a signal could be emitted too.
pub fn release_now() {
    let releases = std::mem::take(&mut QUEUE.lock().releases);
    for release in releases {
        release();
    }
    let values = std::mem::take(&mut QUEUE.lock().values);
    drop(values);
}

/// When the library is loaded.
pub fn open() {
    let mut queue = QUEUE.lock();
    queue.is_open = true;
    queue.is_scheduled = false;
}

/// Before the library is unloaded. From then on, values are dropped at once.
pub fn close() {
    QUEUE.lock().is_open = false;
    release_now();
}

struct Queue {
    values: Vec<Variant>,
    releases: Vec<Box<dyn FnOnce() + Send>>,
    is_open: bool,
    /// Whether a deferred release is on its way.
    is_scheduled: bool,
}

// SAFETY: as for `ScriptValue`.
unsafe impl Send for Queue {}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { values: Vec::new(), releases: Vec::new(), is_open: false, is_scheduled: false });

fn enqueue(value: Variant) {
    let mut queue = QUEUE.lock();
    if !queue.is_open {
        drop(queue);
        return drop(value);
    }
    queue.values.push(value);
    schedule(queue);
}

fn schedule(mut queue: MutexGuard<Queue>) {
    let was_scheduled = std::mem::replace(&mut queue.is_scheduled, true);
    drop(queue);
    if !was_scheduled {
        deferred::call(release_as_scheduled);
    }
}

fn release_as_scheduled() {
    QUEUE.lock().is_scheduled = false;
    // A thread that loads resources makes its own deferred calls. The values then wait for the next tick or turn.
    if godot::init::is_main_thread() {
        release_now();
    }
}
