//! Closures that run where Godot makes its deferred calls.
//!
//! Godot would keep a deferred `Callable` while the library is unloaded, and then call code that is gone. So the closures
//! wait here, and Godot gets a call to an object, which it drops when that object is freed.

use godot::prelude::*;
use parking_lot::Mutex;
use slab::Slab;

struct Waiting {
    /// The `HammeriteDeferred`, while the library is loaded.
    runner: Option<InstanceId>,
    closures: Slab<Box<dyn FnOnce() + Send>>,
}

static WAITING: Mutex<Waiting> = Mutex::new(Waiting { runner: None, closures: Slab::new() });

/// From any thread. `closure` never runs if the library is unloaded first.
pub fn call(closure: impl FnOnce() + Send + 'static) {
    let mut waiting = WAITING.lock();
    let Some(mut runner) = find(waiting.runner) else { return };
    let key = waiting.closures.insert(Box::new(closure));
    drop(waiting);
    runner.call_deferred("run", vslice![key as i64]);
}

/// When the library is loaded.
pub fn open() {
    WAITING.lock().runner = Some(HammeriteDeferred::new_alloc().instance_id());
}

/// Before the library is unloaded.
pub fn close() {
    let waiting = std::mem::replace(&mut *WAITING.lock(), Waiting { runner: None, closures: Slab::new() });
    if let Some(runner) = find(waiting.runner) {
        runner.free();
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = Object)]
struct HammeriteDeferred;

#[godot_api]
impl HammeriteDeferred {
    #[func(gd_self)]
    fn run(_this: Gd<Self>, key: i64) {
        let closure = WAITING.lock().closures.try_remove(key as usize);
        if let Some(closure) = closure {
            closure();
        }
    }
}

fn find(runner: Option<InstanceId>) -> Option<Gd<Object>> {
    Gd::try_from_instance_id(runner?).ok()
}
