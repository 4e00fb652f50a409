//! Notices that the user has changed something.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::EditorInterface;
use godot::prelude::*;

use crate::support::connection::Connection;

/// A flag that signals raise. A method of the plugin would not do: they also come while it is at work.
pub struct Watch {
    is_raised: Arc<AtomicBool>,
    _connections: Vec<Connection>,
}

impl Watch {
    /// It starts raised.
    pub fn new(signals: Vec<(Gd<Object>, &'static str)>) -> Self {
        let is_raised = Arc::new(AtomicBool::new(true));
        let connect = |(object, signal)| {
            let flag = is_raised.clone();
            Connection::new(object, signal, move || flag.store(true, Ordering::Relaxed))
        };
        Self { _connections: signals.into_iter().map(connect).collect(), is_raised }
    }

    /// Of all that the user does to a scene, and of undoing it.
    pub fn of_edits() -> Self {
        let editor = EditorInterface::singleton();
        let mut signals: Vec<(Gd<Object>, _)> = Vec::new();
        if let Some(history) = editor.get_editor_undo_redo() {
            signals.extend(["history_changed", "version_changed"].map(|signal| (history.clone().upcast(), signal)));
        }
        signals.extend(editor.get_inspector().map(|inspector| (inspector.upcast(), "property_edited")));
        Self::new(signals)
    }

    pub fn take(&self) -> bool {
        self.is_raised.swap(false, Ordering::Relaxed)
    }
}
