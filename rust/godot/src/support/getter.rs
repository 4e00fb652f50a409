//! Calls of Godot's methods without the bindings' checks, which cost ten times as much as a simple getter does.

use godot::prelude::*;
use godot::sys;

/// The address of Godot's record of a method.
pub struct Getter(usize);

impl Getter {
    /// `signature` is Godot's hash of it, which is part of its stable extension interface.
    pub fn new(class: &str, method: &str, signature: i64) -> Self {
        let [class, method] = [class, method].map(StringName::from);
        // SAFETY: both names outlive the call.
        Self(unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), signature) }
            as usize)
    }

    /// # Safety
    /// `node` has not been freed, the method takes no argument, and `R` is laid out as its result is.
    pub unsafe fn call<R: Default>(&self, node: &Gd<impl GodotClass>) -> R {
        // SAFETY: as the caller has promised, and Godot reads no argument.
        unsafe { self.call_with(node, &()) }
    }

    /// # Safety
    /// As for `call`, and `A` is laid out as the method's one argument is.
    pub unsafe fn call_with<A, R: Default>(&self, node: &Gd<impl GodotClass>, argument: &A) -> R {
        // Debug builds, which the tests run, turn a broken promise into a message.
        debug_assert!(node.is_instance_valid());
        let (method, mut result) = (self.0 as sys::GDExtensionMethodBindPtr, R::default());
        let arguments = [std::ptr::from_ref(argument).cast()];
        // SAFETY: as the caller has promised.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                method,
                node.obj_sys(),
                arguments.as_ptr(),
                (&raw mut result).cast(),
            )
        };
        result
    }
}
