//! Notices that an object has emitted `changed`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;
use parking_lot::Mutex;

use crate::support::connection::Connection;

/// The nodes that are due for a glance, because they or their resources have been edited.
pub type EditedNodes = Arc<Mutex<Vec<InstanceId>>>;

/// The edits of one object that a node depends on.
pub struct Edits {
    connection: Connection,
    has_any: Arc<AtomicBool>,
}

impl Edits {
    pub fn of(object: Gd<impl Inherits<Object>>, node: InstanceId, edited: &EditedNodes) -> Self {
        let has_any = Arc::new(AtomicBool::new(false));
        let (flag, edited) = (has_any.clone(), edited.clone());
        let note = move || {
            if !flag.swap(true, Relaxed) {
                edited.lock().push(node);
            }
        };
        Self { connection: Connection::new(object.upcast(), "changed", note), has_any }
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
        if known.as_ref().map(|known| known.connection.object) == resource.map(Gd::instance_id) {
            return known.as_ref().is_some_and(Self::take);
        }
        *known = resource.map(|resource| Self::of(resource.clone(), node, edited));
        true
    }
}
