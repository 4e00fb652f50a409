//! Keeps the audio thread from calling into an unloaded debug library as it ends.
//!
//! The bindings let Linux unmap a debug library, so that it can be rebuilt under a running editor, by dropping the
//! destructors of thread-local values. They miss the one with which the standard library frees a thread's handle.
//! A release library stays mapped.

use std::ffi::{c_int, c_uint, c_void};

type Destructor = Option<unsafe extern "C" fn(*mut c_void)>;

unsafe extern "C" {
    /// glibc's other name for the function below.
    fn __pthread_key_create(key: *mut c_uint, destructor: Destructor) -> c_int;
}

/// Godot loads a library so that its own functions come before the system's, for that library alone.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_key_create(key: *mut c_uint, _destructor: Destructor) -> c_int {
    // SAFETY: `key` is passed on as it came.
    unsafe { __pthread_key_create(key, None) }
}
