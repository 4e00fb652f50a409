//! What a receiver of either kind holds, and how it keeps its map informed.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use hammerite_core::hearing::{ListenerId, MAX_LISTENERS};

use super::receiver_settings::{LISTEN_MANUAL, ReceiverSettings};
use super::stateful::Stateful;
use crate::support::arguments::{self, is_amount, is_up_to};
use crate::support::node_handle::Spatial;
use crate::support::{complain, space};
use crate::world::audience::Subscription;
use crate::world::map::Map;
use crate::world::map_handle::{MapHandle, Ticket};
use crate::world::registry::{self, Presence};
use crate::world::type_sensitivity::TypeSensitivity;
use crate::world::{reporting, tick};

pub struct ReceiverState {
    pub settings: ReceiverSettings,
    node: Spatial,
    is_registered: bool,
    /// By its process mode.
    is_disabled: bool,
    is_in_listen: bool,
    /// While it is in a world.
    presence: Option<Presence>,
    /// On the map that it was last on. It outlasts a time out of the tree, and with it does the receiver's memory.
    listener: Option<Ticket<ListenerId>>,
    /// While that listener is switched on. Without it, the map's audience would drop the receiver's sounds.
    subscription: Option<Subscription>,
}

impl ReceiverState {
    pub fn new(node: Spatial) -> Self {
        let (settings, presence, listener, subscription) = Default::default();
        Self {
            settings,
            node,
            is_registered: true,
            is_disabled: false,
            is_in_listen: false,
            presence,
            listener,
            subscription,
        }
    }

    /// # Safety
    /// This state is a field of its own node, which is a `Receiver`.
    pub unsafe fn on_notification<Receiver: Stateful<Self>>(&mut self, what: i32) {
        if self.node.dimension().is_exit(what) {
            self.presence = None;
            self.subscription = None;
            if let Some(listener) = &self.listener {
                listener.change(|map, id| map.hearing.listeners.depart(id));
            }
        }
        if self.node.dimension().is_entry(what) {
            let on_new_manager = |receiver| Receiver::edit_state_of(receiver, Self::find_map);
            // SAFETY: as the caller has promised.
            self.presence = unsafe { Presence::new(self.node.clone(), on_new_manager) };
            self.is_disabled = space::is_disabled(self.node.node());
            self.find_map();
        }
        let notification = NodeNotification::from(what);
        if matches!(notification, NodeNotification::DISABLED | NodeNotification::ENABLED) {
            self.is_disabled = notification == NodeNotification::DISABLED;
            self.update_listener();
        }
    }

    /// The receiver's listener on `map`, or the reason why it is not listening there.
    pub fn listener_on(&self, map: &MapHandle) -> Result<ListenerId, &'static str> {
        if self.presence.is_none() {
            return Err("the receiver is not in the scene tree");
        }
        let Some(listener) = self.listener.as_ref().filter(|listener| listener.map() == map) else {
            return Err("the receiver is on another map");
        };
        if !self.settings.enabled {
            Err("the receiver is not enabled")
        } else if self.is_disabled {
            Err("the receiver's process mode is disabled")
        } else if !self.is_registered {
            Err("the receiver is not registered")
        } else if listener.with(|map, id| map.hearing.listeners.node(id).is_none()) == Some(true) {
            Err("the map has too many receivers")
        } else {
            Ok(listener.id())
        }
    }

    pub fn remembered<Heard: GodotClass>(&self) -> Array<Gd<Heard>> {
        let recall = |map: &mut Map, id| {
            let sounds = map.hearing.listeners.recall(id, map.hearing.now());
            sounds.filter_map(|sound| sound.0.try_to().ok()).collect()
        };
        match &self.listener {
            Some(listener) if arguments::is_on_main_thread("get_remembered()") => {
                listener.with(recall).unwrap_or_default()
            }
            _ => Array::new(),
        }
    }

    pub fn forget(&self) {
        if let Some(listener) = &self.listener
            && arguments::is_on_main_thread("forget()")
        {
            reporting::empty_inbox();
            listener.change(|map, id| map.hearing.forget(id));
        }
    }

    pub fn noise_level(&self) -> f32 {
        let Some(listener) = self.listener_for("get_noise_level()") else { return 0.0 };
        let level = |map: &mut Map, id| map.prepare_answer().then(|| map.hearing.noise_level(&mut map.host, id));
        listener.with(level).flatten().unwrap_or(0.0)
    }

    /// For the properties that are part of `ListenerSettings`.
    pub fn change(&mut self, change: impl FnOnce(&mut ReceiverSettings)) {
        if self.may_change() {
            change(&mut self.settings);
            self.configure_listener();
        }
    }

    pub fn set_registered(&mut self, is_registered: bool) {
        self.is_registered = is_registered;
        self.update_listener();
    }

    pub fn add_heard_type(&mut self, name: &StringName) {
        // A new array, because the old one may be a constant, or shared with other receivers.
        let mut heard_types: Array<StringName> = self.settings.heard_types.iter_shared().collect();
        if !heard_types.contains(name) {
            heard_types.push(name);
        }
        self.set_heard_types(heard_types);
    }

    pub fn remove_heard_type(&mut self, name: &StringName) {
        self.set_heard_types(self.settings.heard_types.iter_shared().filter(|other| other != name).collect());
    }

    pub fn set_heard_types(&mut self, heard_types: Array<StringName>) {
        if self.may_change() {
            self.settings.heard_types = heard_types;
            self.set_registered(true);
        }
    }

    pub fn set_enabled(&mut self, enabled: bool) {
        if self.may_change() && self.settings.enabled != enabled {
            self.settings.enabled = enabled;
            self.update_listener();
        }
    }

    pub fn set_sensitivity(&mut self, sensitivity: f64) {
        if is_amount(&self.node, "a receiver's sensitivity", sensitivity) {
            self.change(|settings| settings.sensitivity = sensitivity);
        }
    }

    /// A script gets the dictionary just before it edits it in place, so the map reads it again before the next sound.
    pub fn lend_type_sensitivity(&self) -> TypeSensitivity {
        if let Some(listener) = &self.listener {
            let (id, lent) = (listener.id(), self.settings.type_sensitivity.clone());
            listener.map().change(move |map| _ = map.lent_sensitivities.insert(id, lent));
        }
        self.settings.type_sensitivity.clone()
    }

    pub fn set_type_sensitivity(&mut self, factors: TypeSensitivity) {
        if factors.is_valid(self.node.node().instance_id()) {
            self.change(|settings| settings.type_sensitivity = factors);
        }
    }

    pub fn set_min_strength(&mut self, strength: f64) {
        if is_amount(&self.node, "a receiver's min_strength", strength) {
            self.change(|settings| settings.min_strength = strength);
        }
    }

    pub fn set_clear_strength(&mut self, strength: f64) {
        if is_amount(&self.node, "a receiver's clear_strength", strength) {
            self.change(|settings| settings.clear_strength = strength);
        }
    }

    pub fn set_max_direction_error_degrees(&mut self, degrees: f64) {
        if is_up_to(&self.node, "a receiver's max_direction_error_degrees", degrees, 180.0) {
            self.change(|settings| settings.max_direction_error_degrees = degrees);
        }
    }

    pub fn set_listen_mode(&mut self, mode: i64) {
        if !is_up_to(&self.node, "a receiver's listen_mode", mode as f64, LISTEN_MANUAL as f64) || !self.may_change() {
            return;
        }
        // Sounds are queued by their listeners' modes when they are made, so those that wait are measured first.
        if mode != self.settings.listen_mode
            && self.presence.is_some()
            && let Some(listener) = &self.listener
        {
            listener.map().with(Map::measure_now);
        }
        self.change(|settings| settings.listen_mode = mode);
    }

    pub fn set_memory_seconds(&mut self, seconds: f64) {
        if is_up_to(&self.node, "a receiver's memory_seconds", seconds, f64::INFINITY) {
            self.change(|settings| settings.memory_seconds = seconds);
        }
    }

    pub fn set_memory_turns(&mut self, turns: i64) {
        if is_amount(&self.node, "a receiver's memory_turns", turns as f64) {
            self.change(|settings| settings.memory_turns = turns);
        }
    }

    fn find_map(&mut self) {
        let map = registry::map_of(&self.node.node());
        if map.as_ref() != self.listener.as_ref().map(Ticket::map) {
            self.subscription = None;
            let remove = |map: &mut Map, id| map.hearing.listeners.remove(id);
            self.listener = map.and_then(|map| Ticket::new(map, |map| map.hearing.add_listener(), remove));
        }
        self.update_listener();
    }

    fn may_change(&self) -> bool {
        self.presence.is_none() || arguments::is_on_main_thread("a property of a receiver in the tree")
    }

    /// None, with a message about `method`, unless the receiver is on a map.
    fn listener_for(&self, method: &'static str) -> Option<&Ticket<ListenerId>> {
        if self.presence.is_none() || self.listener.is_none() {
            complain::error_of(
                &self.node,
                format!(
                    "{method} needs its receiver in the tree, and a {} there. Add one to the level.",
                    self.node.dimension().manager_class()
                ),
            );
            return None;
        }
        self.listener.as_ref()
    }

    fn configure_listener(&self) {
        if let (Some(_), Some(listener)) = (&self.presence, &self.listener) {
            let settings = self.settings.to_core(&self.node);
            listener.with(|map, id| {
                map.lent_sensitivities.remove(&id);
                map.hearing.listeners.configure(id, settings);
            });
        }
    }

    /// Tells the map everything: the settings, the types, and whether to listen.
    fn update_listener(&mut self) {
        let Some(listener) = &self.listener else { return };
        self.configure_listener();
        if !self.settings.enabled || !self.is_registered || self.is_disabled {
            self.subscription = None;
            return listener.change(|map, id| map.hearing.listeners.switch_off(id));
        }
        let Some(presence) = &self.presence else { return };
        let has_room = listener.with(|map, id| {
            let types: Vec<_> = self.settings.heard_types.iter_shared().collect();
            map.hearing.listeners.subscribe(id, types.iter().cloned());
            self.subscription = Some(listener.map().audience().subscribe(types));
            map.hearing.listeners.switch_on(id, presence.handle())
        });
        if has_room == Some(false) {
            complain::error(format!(
                "a map has over {MAX_LISTENERS} receivers, and the rest are deaf. Disable distant ones."
            ));
        }
    }
}

/// Takes the receiver's turn. It is not borrowed meanwhile, and a handler may free it.
pub fn listen<Receiver: Stateful<ReceiverState>, Heard: GodotClass>(mut receiver: Gd<Receiver>) -> Array<Gd<Heard>> {
    if !arguments::is_on_main_thread("listen()") {
        return Array::new();
    }
    if receiver.bind().state().is_in_listen {
        complain::error(
            "listen() was called from a handler of the same receiver's listen(). The sounds wait for its next turn.",
        );
        return Array::new();
    }
    let listener = receiver.bind().state().listener_for("listen()").map(|ticket| (ticket.map().clone(), ticket.id()));
    let Some((map, listener)) = listener else { return Array::new() };
    receiver.bind_mut().state_mut().is_in_listen = true;
    let heard = tick::listen(&map, listener);
    if receiver.is_instance_valid() {
        receiver.bind_mut().state_mut().is_in_listen = false;
    }
    heard.iter().filter_map(|sound| sound.try_to().ok()).collect()
}
