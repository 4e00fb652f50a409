//! Reads where a node is without the bindings' checks, which cost ten times the call. A sound reads every subscriber
//! and every portal.

use std::sync::LazyLock;

use godot::prelude::*;
use godot::sys;

/// The address of Godot's record of a method without arguments.
struct Getter(usize);

// The numbers are Godot's hashes of the signatures, which are part of its stable extension interface.
static GLOBAL_POSITION: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("Node3D", "get_global_position", 3_360_562_783));
static GLOBAL_TRANSFORM: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("Node3D", "get_global_transform", 3_229_777_777));
static IS_INSIDE_TREE: LazyLock<Getter> = LazyLock::new(|| Getter::new("Node", "is_inside_tree", 36_873_697));

/// # Safety
/// `node` has not been freed.
pub unsafe fn global_position(node: &Gd<Node3D>) -> Vector3 {
    // SAFETY: that is the method's type.
    unsafe { GLOBAL_POSITION.call(node) }
}

/// None out of the tree.
///
/// # Safety
/// `node` has not been freed.
pub unsafe fn global_transform(node: &Gd<Node3D>) -> Option<Transform3D> {
    // SAFETY: those are the methods' types.
    unsafe { IS_INSIDE_TREE.call::<bool>(node).then(|| GLOBAL_TRANSFORM.call(node)) }
}

impl Getter {
    fn new(class: &str, method: &str, signature: i64) -> Self {
        let [class, method] = [class, method].map(StringName::from);
        // SAFETY: both names outlive the call.
        Self(unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), signature) }
            as usize)
    }

    /// # Safety
    /// `node` has not been freed, and `R` is laid out as the method's result is.
    unsafe fn call<R: Default>(&self, node: &Gd<Node3D>) -> R {
        // Debug builds, which the tests run, turn a broken promise into a message.
        debug_assert!(node.is_instance_valid());
        let (method, mut result) = (self.0 as sys::GDExtensionMethodBindPtr, R::default());
        // SAFETY: as the caller has promised.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                method,
                node.obj_sys(),
                std::ptr::null(),
                (&raw mut result).cast(),
            )
        };
        result
    }
}
