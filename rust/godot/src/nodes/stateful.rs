//! Lets one function serve a 3D class and its 2D twin, where it needs the node as well as the state in it.

use godot::obj::WithBaseField;
use godot::prelude::*;

/// A node class whose members hand over to an `S` in one of its fields.
pub trait Stateful<S>: WithBaseField + Inherits<Node> {
    fn state(&self) -> &S;

    fn state_mut(&mut self) -> &mut S;

    /// Does nothing if the node has been freed.
    fn edit_state_of(node: InstanceId, edit: impl FnOnce(&mut S)) {
        if let Ok(mut node) = Gd::<Self>::try_from_instance_id(node) {
            edit(node.bind_mut().state_mut());
        }
    }
}
