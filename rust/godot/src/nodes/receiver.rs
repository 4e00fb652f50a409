//! `HammeriteAudioReceiver3D` and `HammeriteAudioReceiver2D`.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{CollisionObject2D, CollisionObject3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use hammerite_core::hearing::{Acuity, ListenerId, ListenerSettings, MAX_LISTENERS};

use crate::results::heard::{HammeriteAudioHeard, HammeriteAudioHeard2D};
use crate::support::arguments::{self, List, Nullable, is_amount};
use crate::support::convert::number_of;
use crate::support::units::Point;
use crate::support::{complain, findings, space};
use crate::world::map::Map;
use crate::world::map_handle::{MapHandle, Ticket};
use crate::world::registry::{self, Presence};
use crate::world::type_sensitivity::TypeSensitivity;
use crate::world::{reporting, tick};

macro_rules! receiver_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident: $base:ident, $interface:ident, $notification:ident {
            point: $point:ident, heard: $heard:ident, body: $body:ident
        }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// The types of sound that it hears. After editing the array in place, call
            /// the manager's `hearing.register_listener`.
            #[export]
            #[var(set)]
            heard_types: List<StringName>,
            /// Off, it hears nothing, and sounds that were waiting for it are dropped.
            #[export]
            #[var(set)]
            #[init(val = true)]
            enabled: bool,
            /// Multiplies how far off it hears each sound.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = 1.0)]
            sensitivity: f64,
            /// Multiplies `sensitivity` for the types that it names: a dog is keen on steps, and dull to speech.
            #[export]
            #[var(get, set)]
            type_sensitivity: TypeSensitivity,
            /// A sound that is weaker than this after masking counts as drowned.
            #[export(range = (0.0, 200.0, 0.1, or_greater))]
            #[var(set)]
            min_strength: f64,
            /// A sound that is at least this strong is placed exactly.
            #[export_group(name = "Direction")]
            #[export(range = (0.0, 200.0, 0.1, or_greater))]
            #[var(set)]
            #[init(val = 50.0)]
            clear_strength: f64,
            /// How wrong the direction of the faintest sound can be.
            #[export(range = (0.0, 180.0, 0.1, suffix = "°"))]
            #[var(set)]
            #[init(val = 60.0)]
            max_direction_error_degrees: f64,
            /// Sounds of this node and of those under it are its own, and neither heard nor masking. Unset, it is the nearest
            /// collision object above, else the parent, unless the manager is under that too.
            #[export_group(name = "Ignored Sounds")]
            #[export]
            #[var(get, set)]
            body: PhantomVar<Nullable<Node>>,
            /// Sounds whose emitter, or an ancestor of it, is in one of these groups are neither heard nor masking: the
            /// footsteps of comrades. After editing the array in place, call `hearing.register_listener`.
            #[export]
            #[var(set)]
            ignored_groups: List<StringName>,
            /// These types are heard from `ignored_groups` too: the shouts of comrades, without their steps. After editing the
            /// array in place, call `hearing.register_listener`.
            #[export]
            #[var(set)]
            never_ignored_types: List<StringName>,
            /// Whether each physics tick is a turn, or sounds wait for `listen`.
            #[export_group(name = "Turns")]
            #[export(enum = (Physics = 0, Manual = 1))]
            #[var(set)]
            listen_mode: i64,
            /// How long `get_remembered` keeps a sound.
            #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = 5.0)]
            memory_seconds: f64,
            /// Above 0, a receiver in manual mode remembers what its last so many calls of `listen` have brought, however much
            /// time has passed.
            #[export(range = (0.0, 20.0, 1.0, or_greater))]
            #[var(set)]
            memory_turns: i64,
            body_id: Option<InstanceId>,
            #[init(val = true)]
            is_registered: bool,
            is_in_listen: bool,
            /// While it is in a world.
            in_world: Option<Presence>,
            /// On the map that it was last on. It outlasts a time out of the tree, and with it does the receiver's memory.
            listener: Option<Ticket<ListenerId>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                findings::warnings_of(self.base().instance_id())
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                findings::suggest_sound_types(property);
            }

            fn on_notification(&mut self, what: $notification) {
                if $point::DIMENSION.is_exit(what.into()) {
                    self.in_world = None;
                    if let Some(listener) = &self.listener {
                        listener.change(|map, id| map.hearing.listeners.depart(id));
                    }
                }
                if $point::DIMENSION.is_entry(what.into()) {
                    // SAFETY: it goes into a field of its own node.
                    self.in_world = unsafe { Presence::new(self.to_gd().upcast::<$base>().into(), Self::on_new_manager) };
                    self.find_map();
                }
            }
        }

        #[godot_api]
        impl $class {
            /// Each physics tick is a turn.
            #[constant]
            const LISTEN_PHYSICS: i64 = 0;
            /// Sounds wait until the game calls `listen`.
            #[constant]
            const LISTEN_MANUAL: i64 = 1;

            /// A sound was heard. The sounds of one turn come strongest first.
            #[signal]
            pub fn heard(sound: Gd<$heard>);

            /// A sound of a heard type arrived, but was masked or weaker than `min_strength`.
            #[signal]
            fn drowned(sound: Gd<$heard>);

            /// Subscribes to a type of sound.
            #[func]
            fn add_heard_type(&mut self, type_: StringName) {
                // A new array, because the old one may be a constant, or shared with other receivers.
                let mut heard_types: Array<StringName> = self.heard_types.0.iter_shared().collect();
                if !heard_types.contains(&type_) {
                    heard_types.push(&type_);
                }
                self.set_heard_types(List(heard_types));
            }

            /// Stops hearing a type of sound.
            #[func]
            fn remove_heard_type(&mut self, type_: StringName) {
                self.set_heard_types(List(self.heard_types.0.iter_shared().filter(|other| *other != type_).collect()));
            }

            /// Takes a turn now: emits the signals for all that has arrived, and returns what was heard, strongest first.
            /// It needs no frame after a report, and works while the tree is paused.
            #[func(gd_self)]
            fn listen(mut this: Gd<Self>) -> Array<Gd<$heard>> {
                if !arguments::is_on_main_thread("listen()") {
                    return Array::new();
                }
                if this.bind().is_in_listen {
                    complain::error(
                        "listen() was called from a handler of the same receiver's listen(). The sounds wait for its next turn.",
                    );
                    return Array::new();
                }
                let listener = this.bind().listener_for("listen()").map(|ticket| (ticket.map().clone(), ticket.id()));
                let Some((map, listener)) = listener else { return Array::new() };
                this.bind_mut().is_in_listen = true;
                let heard = tick::listen(&map, listener);
                if this.is_instance_valid() {
                    this.bind_mut().is_in_listen = false;
                }
                heard.iter().filter_map(|sound| sound.try_to().ok()).collect()
            }

            /// What it has heard within `memory_seconds` or `memory_turns`, newest first, and strongest first within a turn.
            /// For behaviour trees, which poll.
            #[func]
            fn get_remembered(&self) -> Array<Gd<$heard>> {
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

            /// Clears its memory, and drops every sound that has been reported so far and still waits for it.
            #[func]
            fn forget(&self) {
                if let Some(listener) = &self.listener
                    && arguments::is_on_main_thread("forget()")
                {
                    reporting::empty_inbox();
                    listener.change(|map, id| map.hearing.forget(id));
                }
            }

            /// The strength of the strongest sound that masks here now. A sound under half of it is drowned.
            #[func]
            fn get_noise_level(&self) -> f64 {
                let Some(listener) = self.listener_for("get_noise_level()") else { return 0.0 };
                let level =
                    |map: &mut Map, id| if map.prepare_answer() { map.hearing.noise_level(&mut map.host, id) } else { 0.0 };
                listener.with(level).unwrap_or(0.0).into()
            }

            #[func]
            fn set_heard_types(&mut self, heard_types: List<StringName>) {
                if self.may_change() {
                    self.heard_types = heard_types;
                    self.set_registered(true);
                }
            }

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                if self.may_change() && self.enabled != enabled {
                    self.enabled = enabled;
                    self.update_listener();
                }
            }

            #[func]
            fn set_sensitivity(&mut self, sensitivity: f64) {
                if is_amount("a receiver's sensitivity", sensitivity) {
                    self.change(|this| this.sensitivity = sensitivity);
                }
            }

            // A script gets the dictionary just before it edits it in place, so the map reads it again before the next sound.
            #[func]
            fn get_type_sensitivity(&self) -> TypeSensitivity {
                if let Some(listener) = &self.listener {
                    let (id, lent) = (listener.id(), self.type_sensitivity.clone());
                    listener.map().change(move |map| _ = map.lent_sensitivities.insert(id, lent));
                }
                self.type_sensitivity.clone()
            }

            #[func]
            fn set_type_sensitivity(&mut self, factors: TypeSensitivity) {
                if factors.is_valid() {
                    self.change(|this| this.type_sensitivity = factors);
                }
            }

            #[func]
            fn set_never_ignored_types(&mut self, types: List<StringName>) {
                self.change(|this| this.never_ignored_types = types);
            }

            #[func]
            fn set_memory_turns(&mut self, turns: i64) {
                if is_amount("a receiver's memory_turns", turns as f64) {
                    self.change(|this| this.memory_turns = turns);
                }
            }

            #[func]
            fn set_min_strength(&mut self, strength: f64) {
                if is_amount("a receiver's min_strength", strength) {
                    self.change(|this| this.min_strength = strength);
                }
            }

            #[func]
            fn set_clear_strength(&mut self, strength: f64) {
                if is_amount("a receiver's clear_strength", strength) {
                    self.change(|this| this.clear_strength = strength);
                }
            }

            #[func]
            fn set_max_direction_error_degrees(&mut self, degrees: f64) {
                if arguments::is_up_to("a receiver's max_direction_error_degrees", degrees, 180.0) {
                    self.change(|this| this.max_direction_error_degrees = degrees);
                }
            }

            #[func]
            fn get_body(&self) -> Nullable<Node> {
                Nullable(self.body_id.and_then(|id| Gd::try_from_instance_id(id).ok()))
            }

            #[func]
            fn set_body(&mut self, body: Nullable<Node>) {
                self.change(|this| this.body_id = body.0.map(|body| body.instance_id()));
            }

            #[func]
            fn set_ignored_groups(&mut self, groups: List<StringName>) {
                self.change(|this| this.ignored_groups = groups);
            }

            #[func]
            fn set_listen_mode(&mut self, mode: i64) {
                if !arguments::is_up_to("a receiver's listen_mode", mode as f64, Self::LISTEN_MANUAL as f64) {
                    return;
                }
                self.change(|this| {
                    // Sounds are queued by their listeners' modes when they are made, so those that wait are measured first.
                    if mode != this.listen_mode
                        && this.in_world.is_some()
                        && let Some(listener) = &this.listener
                    {
                        listener.map().with(Map::measure_now);
                    }
                    this.listen_mode = mode;
                });
            }

            #[func]
            fn set_memory_seconds(&mut self, seconds: f64) {
                if arguments::is_up_to("a receiver's memory_seconds", seconds, f64::INFINITY) {
                    self.change(|this| this.memory_seconds = seconds);
                }
            }
        }

        impl $class {
            pub fn set_registered(&mut self, is_registered: bool) {
                self.is_registered = is_registered;
                self.update_listener();
            }

            /// The receiver's listener on `map`, or the reason why it is not listening there.
            pub fn listener_on(&self, map: &MapHandle) -> Result<ListenerId, &'static str> {
                if self.in_world.is_none() {
                    return Err("the receiver is not in the scene tree");
                }
                let Some(listener) = self.listener.as_ref().filter(|listener| listener.map() == map) else {
                    return Err("the receiver is on another map");
                };
                if !self.enabled {
                    Err("the receiver is not enabled")
                } else if !self.is_registered {
                    Err("the receiver is not registered")
                } else if listener.with(|map, id| map.hearing.listeners.node(id).is_none()) == Some(true) {
                    Err("the map has too many receivers")
                } else {
                    Ok(listener.id())
                }
            }

            fn on_new_manager(receiver: InstanceId) {
                if let Ok(mut receiver) = Gd::<Self>::try_from_instance_id(receiver) {
                    receiver.bind_mut().find_map();
                }
            }

            fn find_map(&mut self) {
                let map = registry::map_of(&self.to_gd().upcast());
                if map.as_ref() != self.listener.as_ref().map(Ticket::map) {
                    let remove = |map: &mut Map, id| map.hearing.listeners.remove(id);
                    self.listener = map.and_then(|map| Ticket::new(map, |map| map.hearing.add_listener(), remove));
                }
                self.update_listener();
            }

            fn may_change(&self) -> bool {
                self.in_world.is_none() || arguments::is_on_main_thread("a property of a receiver in the tree")
            }

            /// For the properties that are part of `ListenerSettings`.
            fn change(&mut self, change: impl FnOnce(&mut Self)) {
                if self.may_change() {
                    change(self);
                    self.configure_listener();
                }
            }

            /// None, with a message about `method`, unless the receiver is on a map.
            fn listener_for(&self, method: &'static str) -> Option<&Ticket<ListenerId>> {
                if self.in_world.is_none() || self.listener.is_none() {
                    complain::error(format!(
                        "{method} needs its receiver in the tree, and a {} there. Add one to the level.",
                        $point::DIMENSION.manager_class()
                    ));
                    return None;
                }
                self.listener.as_ref()
            }

            fn configure_listener(&self) {
                if let (Some(_), Some(listener)) = (&self.in_world, &self.listener) {
                    let settings = self.listener_settings();
                    listener.with(|map, id| {
                        map.lent_sensitivities.remove(&id);
                        map.hearing.listeners.configure(id, settings);
                    });
                }
            }

            /// Tells the map everything: the settings, the types, and whether to listen.
            fn update_listener(&self) {
                let Some(listener) = &self.listener else { return };
                self.configure_listener();
                if !self.enabled || !self.is_registered {
                    return listener.change(|map, id| map.hearing.listeners.switch_off(id));
                }
                let Some(presence) = &self.in_world else { return };
                let has_room = listener.with(|map, id| {
                    map.hearing.listeners.subscribe(id, self.heard_types.0.iter_shared());
                    map.hearing.listeners.switch_on(id, presence.handle())
                });
                if has_room == Some(false) {
                    complain::error(format!(
                        "a map has over {MAX_LISTENERS} receivers, and the rest are deaf. Disable distant ones."
                    ));
                }
            }

            fn listener_settings(&self) -> ListenerSettings<StringName> {
                let this = self.to_gd().upcast::<Node>();
                let body = self.get_body().0.or_else(|| default_body::<$body>(&this));
                ListenerSettings {
                    acuity: Acuity {
                        sensitivity: self.sensitivity as f32,
                        min_strength: self.min_strength as f32,
                        clear_strength: self.clear_strength as f32,
                        max_direction_error: self.max_direction_error_degrees.to_radians() as f32,
                    },
                    is_manual: self.listen_mode == Self::LISTEN_MANUAL,
                    memory_seconds: self.memory_seconds,
                    own_nodes: body.iter().chain([&this]).map(number_of).collect(),
                    ignored_groups: self.ignored_groups.0.iter_shared().collect(),
                    never_ignored_types: self.never_ignored_types.0.iter_shared().collect(),
                    type_sensitivity: self.type_sensitivity.factors(),
                    memory_turns: self.memory_turns as u64,
                    node_number: number_of(&this),
                }
            }
        }
    };
}

receiver_class! {
    /// A pair of ears. Put it at a character's head, and connect `heard`.
    ///
    /// It hears the types in `heard_types`, by the routes that the level's `HammeriteAudioManager` finds. While nothing
    /// sounds near it, it costs nothing.
    struct HammeriteAudioReceiver3D: Node3D, INode3D, Node3DNotification {
        point: Vector3, heard: HammeriteAudioHeard, body: CollisionObject3D
    }
}

receiver_class! {
    /// A pair of ears in a 2D level. Put it under a character, and connect `heard`.
    ///
    /// It hears the types in `heard_types`, by the routes that the level's `HammeriteAudioManager2D` finds. While
    /// nothing sounds near it, it costs nothing.
    struct HammeriteAudioReceiver2D: Node2D, INode2D, CanvasItemNotification {
        point: Vector2, heard: HammeriteAudioHeard2D, body: CollisionObject2D
    }
}

/// The nearest collision object above the receiver, else its parent. None if that holds the whole level.
fn default_body<Body: Inherits<Node>>(receiver: &Gd<Node>) -> Option<Gd<Node>> {
    let manager = Gd::<Node>::try_from_instance_id(registry::manager_of(receiver)?).ok()?;
    let parent = receiver.get_parent()?;
    let is_collision_object = |node: &Gd<Node>| node.clone().try_cast::<Body>().is_ok();
    let body = space::lineage(parent.clone()).find(is_collision_object).unwrap_or(parent);
    (body != manager && !body.is_ancestor_of(&manager)).then_some(body)
}
