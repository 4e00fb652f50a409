//! Notices that the user has changed something.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::EditorInterface;
use godot::prelude::*;

/// A flag that signals raise. A method of the plugin would not do: they also come while it is at work.
pub struct Watch {
    is_raised: Arc<AtomicBool>,
    raise: Callable,
    signals: Vec<(Gd<Object>, &'static str)>,
}

impl Watch {
    /// It starts raised.
    pub fn new(mut signals: Vec<(Gd<Object>, &'static str)>) -> Self {
        let is_raised = Arc::new(AtomicBool::new(true));
        let flag = is_raised.clone();
        // `drop` disconnects it. Were it not bound, the bindings would also do so, with a warning at each exit.
        let raise =
            crate::support::callable::from_fn("hammerite_audio_edited", move |_| flag.store(true, Ordering::Relaxed))
                .bind(&[Variant::nil()]);
        for (object, signal) in &mut signals {
            object.connect(*signal, &raise);
        }
        Self { is_raised, raise, signals }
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

impl Drop for Watch {
    fn drop(&mut self) {
        for (object, signal) in self.signals.iter_mut().filter(|(object, _)| object.is_instance_valid()) {
            object.disconnect(*signal, &self.raise);
        }
    }
}
