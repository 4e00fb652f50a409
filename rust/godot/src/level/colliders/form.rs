//! A shape in the core's terms. A large one is copied on a thread of its own, since that can take many frames.

use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;

use glam::Affine3A;
use godot::builtin::PackedArray;
use godot::meta::PackedElement;
use hammerite_core::geometry::Shape;

/// Up to this many points or heights are copied in a fraction of a millisecond.
const MAX_AT_ONCE: usize = 3000;

type Job = Box<dyn FnOnce() -> Option<Arc<Shape>> + Send>;

pub struct Form {
    /// None for a shape that is empty or blocks nothing.
    shape: Arc<LazyLock<Option<Arc<Shape>>, Job>>,
    /// What gives the shape its size.
    pub pose: Affine3A,
    thread: Option<JoinHandle<()>>,
    /// Keeps alive what the job reads.
    _array: Option<Box<dyn std::any::Any>>,
}

impl Form {
    pub fn new(shape: Option<Arc<Shape>>, pose: Affine3A) -> Self {
        Self { shape: Arc::new(LazyLock::new(Box::new(move || shape))), pose, thread: None, _array: None }
    }

    pub fn from_array<T: PackedElement + Sync + 'static>(
        array: PackedArray<T>,
        copy: impl FnOnce(&[T]) -> Option<Arc<Shape>> + Send + 'static,
    ) -> Self {
        if array.len() <= MAX_AT_ONCE {
            return Self::new(copy(array.as_slice()), Affine3A::IDENTITY);
        }
        // SAFETY: Godot copies a packed array on write, so the elements stay as they are while `_array` shares them.
        // Only the thread and `self` can run the job, and `drop` joins the thread before `_array` goes.
        let elements: &'static [T] = unsafe { std::slice::from_raw_parts(array.as_slice().as_ptr(), array.len()) };
        let shape = Arc::new(LazyLock::new(Box::new(move || copy(elements)) as Job));
        let for_thread = shape.clone();
        let thread = std::thread::Builder::new().name("Hammerite Audio shape".into()).spawn(move || {
            LazyLock::force(&for_thread);
        });
        Self { shape, pose: Affine3A::IDENTITY, thread: thread.ok(), _array: Some(Box::new(array)) }
    }

    pub fn is_copied(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the copy.
    pub fn shape(&self) -> Option<Arc<Shape>> {
        (**self.shape).clone()
    }
}

impl Drop for Form {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
