//! Lets the library run in an engine that was built without some of Godot's classes, such as a small export template.
//!
//! The bindings look up every method of every class as they start, and give up at the first that is missing. So they get
//! Godot's interface with three functions replaced:
//!
//! - A method that the engine lacks does nothing, and returns zero, null or an invalid `Rid`.
//! - A class of ours whose base is missing becomes an abstract `Object`.
//!
//! Code that makes an object of a class that can be left out, or asks for such a server, must ask `has` first.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys::{
    self, GDExtensionClassCreationInfo4 as ClassInfo, GDExtensionClassLibraryPtr as Library,
    GDExtensionConstStringNamePtr as Name, GDExtensionConstTypePtr, GDExtensionInterfaceFunctionPtr as Function,
    GDExtensionInterfaceGetProcAddress as Interface, GDExtensionMethodBindPtr as Method, GDExtensionObjectPtr,
    GDExtensionTypePtr,
};

/// Stands for each method that the engine lacks. Nothing is at this address.
const MISSING: Method = ptr::dangling();
const CLASS_HAS_METHOD: (&str, &str, i64) = ("ClassDB", "class_has_method", 3_860_701_026);

/// Godot's own functions.
struct Originals {
    interface: unsafe extern "C" fn(*const c_char) -> Function,
    find_method: sys::GDExtensionInterfaceClassdbGetMethodBind,
    call_method: sys::GDExtensionInterfaceObjectMethodBindPtrcall,
    register_class: sys::GDExtensionInterfaceClassdbRegisterExtensionClass4,
}

static ORIGINALS: OnceLock<Originals> = OnceLock::new();
/// An object of the class `ClassDB`. The singleton is not there yet when the servers' methods are looked up.
static CLASS_DB: AtomicPtr<sys::__GdextObject> = AtomicPtr::new(ptr::null_mut());

pub fn has<T: GodotClass>() -> bool {
    has_class(T::class_id().string_sys())
}

/// The interface to hand to the bindings.
///
/// # Safety
/// `godot` is the one that Godot gave the entry point.
#[expect(clippy::missing_transmute_annotations, reason = "the fields give the types")]
pub unsafe fn wrap(godot: Interface) -> Interface {
    let interface = godot?;
    // SAFETY: these are the signatures that Godot publishes under these names.
    let originals = || unsafe {
        Some(Originals {
            interface,
            find_method: transmute(interface(c"classdb_get_method_bind".as_ptr())?),
            call_method: transmute(interface(c"object_method_bind_ptrcall".as_ptr())?),
            register_class: transmute(interface(c"classdb_register_extension_class4".as_ptr())?),
        })
    };
    // The bindings say what is wrong with a Godot that is too old to have them.
    let Some(originals) = originals() else { return godot };
    ORIGINALS.get_or_init(|| originals);
    Some(find_function)
}

/// Before the library is unloaded.
pub fn close() {
    let class_db = CLASS_DB.swap(ptr::null_mut(), Ordering::AcqRel);
    if !class_db.is_null() {
        // SAFETY: `class_db` made it, and nothing else holds it.
        unsafe { sys::interface_fn!(object_destroy)(class_db) };
    }
}

fn originals() -> &'static Originals {
    ORIGINALS.get().expect("only `wrap` hands out the functions that ask")
}

unsafe extern "C" fn find_function(name: *const c_char) -> Function {
    // SAFETY: the bindings pass a C string, and cast each function back to the signature that goes with that name.
    unsafe {
        let replacement = match CStr::from_ptr(name).to_bytes() {
            b"classdb_get_method_bind" => find_method as *const (),
            b"object_method_bind_ptrcall" => call_method as *const (),
            b"classdb_register_extension_class4" => register_class as *const (),
            _ => return (originals().interface)(name),
        };
        transmute::<*const (), Function>(replacement)
    }
}

unsafe extern "C" fn find_method(class: Name, method: Name, hash: i64) -> Method {
    // SAFETY: the arguments are passed on as they came.
    if has_method(class, method) { unsafe { (originals().find_method)(class, method, hash) } } else { MISSING }
}

/// The bindings have put its type's default in `result`. They call only methods with a variable number of arguments in
/// another way, and no engine has a class without those of its methods.
unsafe extern "C" fn call_method(
    method: Method,
    object: GDExtensionObjectPtr,
    arguments: *const GDExtensionConstTypePtr,
    result: GDExtensionTypePtr,
) {
    if method != MISSING {
        // SAFETY: the arguments are passed on as they came.
        unsafe { (originals().call_method)(method, object, arguments, result) }
    }
}

/// Leaving the class out would make an error of each of its members.
unsafe extern "C" fn register_class(library: Library, class: Name, base: Name, info: *const ClassInfo) {
    let register = originals().register_class;
    // SAFETY: the arguments are passed on as they came, or make a class of which there can be no object.
    unsafe {
        if has_class(base) {
            return register(library, class, base, info);
        }
        let info = ClassInfo { is_abstract: 1, create_instance_func: None, recreate_instance_func: None, ..*info };
        register(library, class, Object::class_id().string_sys(), &info);
    }
}

fn has_class(class: Name) -> bool {
    // SAFETY: the callers' names outlive the call.
    !unsafe { sys::interface_fn!(classdb_get_class_tag)(class) }.is_null()
}

/// Godot logs an error for each method that it is asked for and lacks, so this has to be known before.
fn has_method(class: Name, method: Name) -> bool {
    // Godot 4.4 has no `ClassDB` before its servers have started, and leaves those out only as a whole.
    let Some((class_db, class_has_method)) = class_db() else { return has_class(class) };
    let (own_methods_only, mut is_there) = (false, false);
    let arguments = [class.cast(), method.cast(), (&raw const own_methods_only).cast()];
    // SAFETY: that method takes two names and a bool, and returns a bool.
    unsafe { (originals().call_method)(class_has_method, class_db, arguments.as_ptr(), (&raw mut is_there).cast()) };
    is_there
}

/// With its `class_has_method`.
fn class_db() -> Option<(GDExtensionObjectPtr, Method)> {
    static METHOD: OnceLock<usize> = OnceLock::new();
    let (class, method, hash) = CLASS_HAS_METHOD;
    if CLASS_DB.load(Ordering::Acquire).is_null() {
        let [class, method] = [class, method].map(StringName::from);
        if !has_class(class.string_sys()) {
            return None;
        }
        // SAFETY: the names outlive the calls. This is first reached as the library loads, before it has other threads.
        unsafe {
            METHOD.get_or_init(|| (originals().find_method)(class.string_sys(), method.string_sys(), hash) as usize);
            CLASS_DB.store(sys::interface_fn!(classdb_construct_object2)(class.string_sys()), Ordering::Release);
        }
    }
    Some((CLASS_DB.load(Ordering::Acquire), *METHOD.get()? as Method))
}
