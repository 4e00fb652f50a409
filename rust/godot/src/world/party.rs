//! A receiver or an emitter, as its map holds it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;

use crate::world::memory::Memory;

/// Shared with the node, so that a turn can be delivered without borrowing the node.
pub struct Party {
    /// Alive and in the tree while `is_present`: nodes leave their map before they leave the tree.
    pub node: Gd<Node3D>,
    pub is_present: Cell<bool>,
    /// A receiver's.
    pub memory: Rc<RefCell<Memory>>,
}

impl Party {
    pub fn new(node: Gd<Node3D>, memory: Rc<RefCell<Memory>>) -> Rc<Self> {
        Rc::new(Self { node, is_present: Cell::new(true), memory })
    }
}
