//! The receivers that a script hands to a map's hearing.

use godot::prelude::*;

use super::receiver_state::ReceiverState;
use super::stateful::Stateful;
use crate::support::arguments::{self, Nullable};
use crate::support::complain;
use crate::world::map_handle::MapHandle;
use crate::world::registry;

pub fn register(map: &MapHandle, listener: Nullable<impl Stateful<ReceiverState>>) {
    if let Some(mut listener) = own_listener("register_listener()", map, listener) {
        listener.bind_mut().state_mut().set_registered(true);
    }
}

pub fn unregister(map: &MapHandle, listener: Nullable<impl Stateful<ReceiverState>>) {
    if let Some(mut listener) = own_listener("unregister_listener()", map, listener) {
        listener.bind_mut().state_mut().set_registered(false);
    }
}

/// None, with a message about `method`, for null and from a thread.
pub fn given_listener<R: GodotClass>(method: &'static str, listener: Nullable<R>) -> Option<Gd<R>> {
    if listener.0.is_none() {
        complain::error(format!("{method} got a null listener. Pass a {}.", R::class_id()));
        return None;
    }
    if arguments::is_on_main_thread(method) { listener.0 } else { None }
}

/// As `given_listener`, and also refuses one that is on another map.
fn own_listener<R: Inherits<Node>>(method: &'static str, map: &MapHandle, listener: Nullable<R>) -> Option<Gd<R>> {
    let listener = given_listener(method, listener)?;
    let node = listener.clone().upcast();
    if registry::map_of(&node).is_some_and(|other| other != *map) {
        let (name, class) = (node.get_name(), map.dimension().static_class());
        complain::error(format!(
            "{method} got {name}, which is on another map. Use {class}.get_manager({name}).hearing."
        ));
        return None;
    }
    Some(listener)
}
