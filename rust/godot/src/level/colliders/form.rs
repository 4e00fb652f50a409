//! A shape in the core's terms. A large one is copied by a worker, since that can take many frames.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use glam::Affine3A;
use godot::builtin::PackedArray;
use godot::meta::PackedElement;
use hammerite_core::geometry::Shape;
use hammerite_core::threads::{Task, Wait};

use crate::level::workers::workers;

/// Up to this many points or heights are copied in a fraction of a millisecond.
const MAX_AT_ONCE: usize = 3000;

/// A copy lets searches go first for so long.
const PATIENCE: Duration = Duration::from_millis(5);

type Job = Box<dyn FnOnce() -> Option<Arc<Shape>> + Send>;

pub struct Form {
    /// None for a shape that is empty or blocks nothing.
    shape: Arc<LazyLock<Option<Arc<Shape>>, Job>>,
    /// What gives the shape its size.
    pub pose: Affine3A,
    task: Option<Task<()>>,
    /// Keeps alive what the job reads.
    _array: Option<Box<dyn std::any::Any>>,
}

impl Form {
    pub fn new(shape: Option<Arc<Shape>>, pose: Affine3A) -> Self {
        Self { shape: Arc::new(LazyLock::new(Box::new(move || shape))), pose, task: None, _array: None }
    }

    pub fn from_array<T: PackedElement + Sync + 'static>(
        array: PackedArray<T>,
        copy: impl FnOnce(&[T]) -> Option<Arc<Shape>> + Send + 'static,
    ) -> Self {
        if array.len() <= MAX_AT_ONCE {
            return Self::new(copy(array.as_slice()), Affine3A::IDENTITY);
        }
        // SAFETY: Godot copies a packed array on write, so the elements stay as they are while `_array` shares them.
        // Only the task and `self` can run the job, and `drop` cancels the task before `_array` goes.
        let elements: &'static [T] = unsafe { std::slice::from_raw_parts(array.as_slice().as_ptr(), array.len()) };
        let shape = Arc::new(LazyLock::new(Box::new(move || copy(elements).inspect(|shape| shape.prepare())) as Job));
        let for_task = shape.clone();
        let piece = Box::new(move || _ = LazyLock::force(&for_task));
        let task = Task::start(vec![piece], workers().in_the_background(), PATIENCE);
        Self { shape, pose: Affine3A::IDENTITY, task: Some(task), _array: Some(Box::new(array)) }
    }

    /// With no threads, this makes the copy.
    pub fn is_copied(&self) -> bool {
        self.task.as_ref().is_none_or(|task| task.wait(Wait::Until(Instant::now())))
    }

    /// Waits for the copy.
    pub fn shape(&self) -> Option<Arc<Shape>> {
        (**self.shape).clone()
    }
}

impl Drop for Form {
    fn drop(&mut self) {
        self.task.iter().for_each(Task::cancel);
    }
}
