//! A closure that is connected to a signal for as long as its owner wants it.

use godot::prelude::*;

use super::callable;

/// Dropping it disconnects.
pub struct Connection {
    pub object: InstanceId,
    signal: &'static str,
    callable: Callable,
}

impl Connection {
    /// Any thread may call `on_signal`.
    pub fn new(mut object: Gd<Object>, signal: &'static str, on_signal: impl Fn() + Send + Sync + 'static) -> Self {
        // Were it not bound, the bindings would also disconnect it in the editor, with a warning.
        let callable = callable::from_fn("hammerite_audio_edited", move |_| on_signal()).bind(&[Variant::nil()]);
        object.connect(signal, &callable);
        Self { object: object.instance_id(), signal, callable }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Ok(mut object) = Gd::<Object>::try_from_instance_id(self.object) {
            object.disconnect(self.signal, &self.callable);
        }
    }
}
