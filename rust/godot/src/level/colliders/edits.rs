//! Notices that an object has emitted `changed`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;
use parking_lot::Mutex;

use crate::support::callable;

/// The nodes that are due for a glance, because they or their resources have been edited.
pub type EditedNodes = Arc<Mutex<Vec<InstanceId>>>;

/// The edits of one object that a node depends on.
pub struct Edits {
    pub object: InstanceId,
    on_changed: Callable,
    has_any: Arc<AtomicBool>,
}

impl Edits {
    pub fn of(object: Gd<impl Inherits<Object>>, node: InstanceId, edited: &EditedNodes) -> Self {
        let (mut object, has_any) = (object.upcast::<Object>(), Arc::new(AtomicBool::new(false)));
        let (flag, edited) = (has_any.clone(), edited.clone());
        let note = move |_: &[&Variant]| {
            if !flag.swap(true, Relaxed) {
                edited.lock().push(node);
            }
        };
        // `drop` disconnects it. Were it not bound, the bindings would also do so in the editor, with a warning.
        let on_changed = callable::from_fn("hammerite_audio_edited", note).bind(&[Variant::nil()]);
        object.connect("changed", &on_changed);
        Self { object: object.instance_id(), on_changed, has_any }
    }

    /// Whether there has been one since the last call.
    pub fn take(&self) -> bool {
        self.has_any.swap(false, Relaxed)
    }

    /// Has `known` follow the resource that the node has now. Returns whether that is another one, or has been edited.
    pub fn follow<R: Inherits<Object>>(
        known: &mut Option<Self>,
        resource: Option<&Gd<R>>,
        node: InstanceId,
        edited: &EditedNodes,
    ) -> bool {
        if known.as_ref().map(|known| known.object) == resource.map(Gd::instance_id) {
            return known.as_ref().is_some_and(Self::take);
        }
        *known = resource.map(|resource| Self::of(resource.clone(), node, edited));
        true
    }
}

impl Drop for Edits {
    fn drop(&mut self) {
        if let Ok(mut object) = Gd::<Object>::try_from_instance_id(self.object) {
            object.disconnect("changed", &self.on_changed);
        }
    }
}
