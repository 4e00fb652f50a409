//! The `AudioStreamPlayback` through which Godot calls a muffler. It is registered past the bindings.
//!
//! A class of theirs takes a lock and makes two system calls for each block of each voice, which is a tenth of the audio
//! thread's work. None of that is needed: only its shell (see `voice.rs`) holds the playback, and only one thread mixes.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use godot::classes::AudioStreamPlayback;
use godot::prelude::*;
use godot::sys::{self, GDExtensionClassInstancePtr as Instance, GDExtensionConstTypePtr, GDExtensionTypePtr};
use hammerite_core::playback::StereoSample;

use super::muffler::Muffler;

const CLASS: &str = "HammeriteAudioMuffler";

type Arguments = *const GDExtensionConstTypePtr;

pub fn register() {
    let [class, parent] = [CLASS, "AudioStreamPlayback"].map(StringName::from);
    // SAFETY: the record holds only flags and optional pointers, so zero is valid. Godot copies it and the names.
    unsafe {
        let info = sys::GDExtensionClassCreationInfo4 {
            is_abstract: sys::conv::SYS_TRUE,
            free_instance_func: Some(free),
            get_virtual_func: Some(find_method),
            ..std::mem::zeroed()
        };
        let register = sys::interface_fn!(classdb_register_extension_class4);
        register(sys::get_library(), class.string_sys(), parent.string_sys(), &info);
    }
}

/// Once every playback has been recalled.
pub fn unregister() {
    let class = StringName::from(CLASS);
    // SAFETY: the name outlives the call.
    unsafe { sys::interface_fn!(classdb_unregister_extension_class)(sys::get_library(), class.string_sys()) }
}

pub fn playback_of(muffler: Muffler) -> Gd<AudioStreamPlayback> {
    let (playback, class) = (AudioStreamPlayback::new_gd(), StringName::from(CLASS));
    let instance = Box::into_raw(Box::new(muffler)).cast();
    // SAFETY: the object is of the class's parent. It owns the box from now on, and hands it to the functions below.
    unsafe { sys::interface_fn!(object_set_instance)(playback.obj_sys(), class.string_sys(), instance) };
    playback
}

unsafe extern "C" fn free(_class_data: *mut c_void, instance: Instance) {
    // SAFETY: it is the box from `playback_of`, and its object is being destroyed.
    drop(unsafe { Box::from_raw(instance.cast::<Muffler>()) });
}

/// A shell calls no other methods.
unsafe extern "C" fn find_method(
    _class_data: *mut c_void,
    name: sys::GDExtensionConstStringNamePtr,
    _signature: u32,
) -> sys::GDExtensionClassCallVirtual {
    // SAFETY: Godot lends the name for this call.
    match unsafe { &*name.cast::<StringName>() }.to_string().as_str() {
        "_mix" => Some(mix),
        "_start" | "_stop" => Some(do_nothing),
        _ => None,
    }
}

/// The feed was started on the main thread, as a plain player's is.
unsafe extern "C" fn do_nothing(_: Instance, _: Arguments, _: GDExtensionTypePtr) {}

/// Godot's `_mix(buffer: AudioFrame*, rate_scale: float, frames: int) -> int`.
unsafe extern "C" fn mix(instance: Instance, arguments: Arguments, result: GDExtensionTypePtr) {
    // SAFETY: each argument comes by its address, with numbers in 64 bits. Godot lends so many initialised frames for this
    // call, a frame is two `f32`s, and no other thread is in the muffler.
    unsafe {
        let [buffer, rate_scale, frames] = *arguments.cast::<[GDExtensionConstTypePtr; 3]>();
        let (rate_scale, frames) = (*rate_scale.cast::<f64>() as f32, (*frames.cast::<i64>()).max(0) as usize);
        let buffer = std::slice::from_raw_parts_mut(*buffer.cast::<*mut StereoSample>(), frames);
        let muffler = &mut *instance.cast::<Muffler>();
        // A panic that reached Godot would abort the game. This one only ends the voice.
        let mixed = catch_unwind(AssertUnwindSafe(|| muffler.mix(buffer, rate_scale))).unwrap_or(0);
        *result.cast::<i64>() = mixed as i64;
    }
}
