//! A closure as a `Callable`, with or without threads.

use godot::prelude::*;

/// Any thread may call it. Whoever gives it to Godot must take it back before the library is unloaded.
pub fn from_fn<R: ToGodot>(
    name: &'static str,
    closure: impl FnMut(&[&Variant]) -> R + Send + Sync + 'static,
) -> Callable {
    #[cfg(feature = "threads")]
    return Callable::from_sync_fn(name, closure);
    #[cfg(not(feature = "threads"))]
    return Callable::from_fn(name, closure);
}
