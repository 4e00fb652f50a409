//! `HammeriteAudioReceiver3D`.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::CollisionObject3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use hammerite_core::hearing::{Ears, ListenerId, MOST_LISTENERS};

use crate::results::heard::HammeriteAudioHeard;
use crate::support::arguments::{self, List, Nullable, is_amount};
use crate::support::{complain, findings};
use crate::world::delivery;
use crate::world::memory::Memory;
use crate::world::party::Party;
use crate::world::registry::{self, Membership};
use crate::world::scene::number_of;
use crate::world::{Map, MapHandle, reporting};

/// A pair of ears. Put it at a character's head, and connect `heard`.
///
/// It hears the types in `heard_types`, by the routes that the level's `HammeriteAudioManager` finds. While nothing
/// sounds near it, it costs nothing.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct HammeriteAudioReceiver3D {
    /// The types of sound that it hears. After editing the array in place, call
    /// `HammeriteAudioHearing.register_listener`.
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
    /// `CollisionObject3D` above, else the parent, unless the manager is under that too.
    #[export_group(name = "Ignored Sounds")]
    #[export]
    #[var(get, set)]
    body: PhantomVar<Nullable<Node>>,
    /// Sounds whose emitter, or an ancestor of it, is in one of these groups are neither heard nor masking: the
    /// footsteps of comrades. After editing the array in place, call `HammeriteAudioHearing.register_listener`.
    #[export]
    #[var(set)]
    ignored_groups: List<StringName>,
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
    body_id: Option<InstanceId>,
    #[init(val = true)]
    is_registered: bool,
    is_in_listen: bool,
    memory: Rc<RefCell<Memory>>,
    membership: Option<Membership>,
    map: Option<MapHandle>,
    listener: Option<ListenerId>,
    party: Option<Rc<Party>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HammeriteAudioReceiver3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        findings::warnings_of(self.base().instance_id())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        findings::suggest_sound_types(property);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD | Node3DNotification::EXTENSION_RELOADED => {
                self.membership = Membership::new(&self.to_gd().upcast());
                self.find_map();
            }
            Node3DNotification::EXIT_WORLD => {
                self.membership = None;
                self.update_listener();
            }
            _ => {}
        }
    }
}

#[godot_api]
impl HammeriteAudioReceiver3D {
    /// Each physics tick is a turn.
    #[constant]
    const LISTEN_PHYSICS: i64 = 0;
    /// Sounds wait until the game calls `listen`.
    #[constant]
    const LISTEN_MANUAL: i64 = 1;

    /// A sound was heard. The sounds of one turn come strongest first.
    #[signal]
    pub fn heard(sound: Gd<HammeriteAudioHeard>);

    /// A sound of a heard type arrived, but was masked or weaker than `min_strength`.
    #[signal]
    fn drowned(sound: Gd<HammeriteAudioHeard>);

    /// Subscribes to a type of sound.
    #[func]
    fn add_heard_type(&mut self, type_: StringName) {
        // A new array, because the old one may be a constant, or shared with other receivers.
        let is_new = !self.heard_types.0.contains(&type_);
        self.set_heard_types(List(self.heard_types.0.iter_shared().chain(is_new.then_some(type_)).collect()));
    }

    /// Stops hearing a type of sound.
    #[func]
    fn remove_heard_type(&mut self, type_: StringName) {
        self.set_heard_types(List(self.heard_types.0.iter_shared().filter(|other| *other != type_).collect()));
    }

    /// Takes a turn now: emits the signals for all that has arrived, and returns what was heard, strongest first.
    /// It needs no frame after a report, and works while the tree is paused.
    #[func(gd_self)]
    fn listen(mut this: Gd<Self>) -> Array<Gd<HammeriteAudioHeard>> {
        if !arguments::is_on_main_thread("listen()") {
            return Array::new();
        }
        if this.bind().is_in_listen {
            complain::error(
                "listen() was called from a handler of the same receiver's listen(). The sounds wait for its next turn.",
            );
            return Array::new();
        }
        reporting::deliver_posted();
        let place = this.bind().place_for("listen()");
        let turn = place.and_then(|(map, id)| map.with(|map| Some((map.listen(id)?, map.clock.clone()))));
        let Some((turn, clock)) = turn.flatten() else { return Array::new() };
        this.bind_mut().is_in_listen = true;
        let heard = delivery::deliver(turn, &clock);
        if this.is_instance_valid() {
            this.bind_mut().is_in_listen = false;
        }
        heard
    }

    /// What it has heard within `memory_seconds`, newest first, and strongest first within a turn. For behaviour
    /// trees, which poll.
    #[func]
    fn get_remembered(&self) -> Array<Gd<HammeriteAudioHeard>> {
        let now = self.map.as_ref().filter(|_| arguments::is_on_main_thread("get_remembered()"));
        now.and_then(|map| map.with(|map| self.memory.borrow().recall(map.clock.get()))).unwrap_or_default()
    }

    /// The strength of the strongest sound that masks here now. A sound under half of it is drowned.
    #[func]
    fn get_noise_level(&self) -> f64 {
        let level = |map: &mut Map, id| map.prepare_answer().then(|| map.hearing.noise_level(&mut map.scene, id));
        self.place_for("get_noise_level()").and_then(|(map, id)| map.with(|map| level(map, id))?).unwrap_or(0.0).into()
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
        self.change_if(is_amount("a receiver's sensitivity", sensitivity), |this| this.sensitivity = sensitivity);
    }

    #[func]
    fn set_min_strength(&mut self, strength: f64) {
        self.change_if(is_amount("a receiver's min_strength", strength), |this| this.min_strength = strength);
    }

    #[func]
    fn set_clear_strength(&mut self, strength: f64) {
        self.change_if(is_amount("a receiver's clear_strength", strength), |this| this.clear_strength = strength);
    }

    #[func]
    fn set_max_direction_error_degrees(&mut self, degrees: f64) {
        let is_valid = arguments::is_up_to("a receiver's max_direction_error_degrees", degrees, 180.0);
        self.change_if(is_valid, |this| this.max_direction_error_degrees = degrees);
    }

    #[func]
    fn get_body(&self) -> Nullable<Node> {
        Nullable(self.body_id.and_then(|id| Gd::try_from_instance_id(id).ok()))
    }

    #[func]
    fn set_body(&mut self, body: Nullable<Node>) {
        self.change_if(true, |this| this.body_id = body.0.map(|body| body.instance_id()));
    }

    #[func]
    fn set_ignored_groups(&mut self, groups: List<StringName>) {
        self.change_if(true, |this| this.ignored_groups = groups);
    }

    #[func]
    fn set_listen_mode(&mut self, mode: i64) {
        let is_valid = arguments::is_up_to("a receiver's listen_mode", mode as f64, Self::LISTEN_MANUAL as f64);
        if let Some(map) = self.map.as_ref().filter(|_| is_valid && mode != self.listen_mode) {
            // Sounds are sorted by their listeners' modes when they are made.
            map.with(Map::measure_now);
        }
        self.change_if(is_valid, |this| this.listen_mode = mode);
    }

    #[func]
    fn set_memory_seconds(&mut self, seconds: f64) {
        let is_valid = arguments::is_up_to("a receiver's memory_seconds", seconds, f64::INFINITY);
        self.change_if(is_valid, |this| this.memory_seconds = seconds);
    }
}

impl HammeriteAudioReceiver3D {
    pub fn find_map(&mut self) {
        let map = registry::map_of(&self.to_gd().upcast());
        if map != self.map {
            self.stop_listening();
            // Their ages were on the old map's clock.
            let _forgotten = self.memory.borrow_mut().clear();
            self.map = map;
        }
        self.update_listener();
    }

    pub fn set_registered(&mut self, is_registered: bool) {
        self.is_registered = is_registered;
        self.update_listener();
    }

    /// Otherwise why it is not listening there.
    pub fn listener_on(&self, map: &MapHandle) -> Result<ListenerId, &'static str> {
        match self.listener {
            _ if self.membership.is_none() => Err("the receiver is not in the scene tree"),
            _ if self.map.as_ref() != Some(map) => Err("the receiver is on another map"),
            _ if !self.enabled => Err("the receiver is not enabled"),
            listener => listener.ok_or("the receiver is not registered"),
        }
    }

    fn may_change(&self) -> bool {
        self.membership.is_none() || arguments::is_on_main_thread("a property of a receiver in the tree")
    }

    fn change_if(&mut self, is_valid: bool, change: impl FnOnce(&mut Self)) {
        if !is_valid || !self.may_change() {
            return;
        }
        change(self);
        self.memory.borrow_mut().seconds = self.memory_seconds;
        if let (Some(map), Some(id)) = (&self.map, self.listener) {
            map.with(|map| {
                let ears = self.ears(map);
                map.hearing.set_ears(id, ears);
            });
        }
    }

    fn place_for(&self, method: &str) -> Option<(MapHandle, ListenerId)> {
        if self.map.is_none() || self.membership.is_none() {
            complain::error(format!(
                "{method} needs its receiver in the tree, and a HammeriteAudioManager there. Add one to the level."
            ));
        }
        self.map.clone().zip(self.listener)
    }

    /// Adds, updates or removes the map's listener, whichever is due.
    fn update_listener(&mut self) {
        let should_listen = self.membership.is_some() && self.enabled && self.is_registered;
        let Some(map) = self.map.clone().filter(|_| should_listen) else { return self.stop_listening() };
        map.with(|map| {
            let ears = self.ears(map);
            if self.listener.is_none() {
                let party = Party::new(self.to_gd().upcast(), self.memory.clone());
                self.memory.borrow_mut().seconds = self.memory_seconds;
                self.listener = map.hearing.add_listener(party.clone(), ears.clone());
                self.party = Some(party);
            }
            let Some(id) = self.listener else {
                return complain::error(format!(
                    "a map has over {MOST_LISTENERS} receivers, and the rest are deaf. Disable distant ones."
                ));
            };
            let types: Vec<_> = self.heard_types.0.iter_shared().map(|name| map.type_id(&name)).collect();
            map.hearing.set_ears(id, ears);
            map.hearing.subscribe(id, &types);
        });
    }

    fn stop_listening(&mut self) {
        self.party.take().inspect(|party| party.is_present.set(false));
        if let (Some(map), Some(id)) = (&self.map, self.listener.take()) {
            map.with(|map| map.hearing.remove_listener(id));
        }
    }

    fn ears(&self, map: &mut Map) -> Ears {
        let this = self.to_gd().upcast::<Node>();
        let body = self.get_body().0.or_else(|| default_body(&this));
        Ears {
            sensitivity: self.sensitivity as f32,
            min_strength: self.min_strength as f32,
            clear_strength: self.clear_strength as f32,
            max_direction_error: self.max_direction_error_degrees.to_radians() as f32,
            is_manual: self.listen_mode == Self::LISTEN_MANUAL,
            own_nodes: body.iter().chain([&this]).map(number_of).collect(),
            ignored_groups: self.ignored_groups.0.iter_shared().map(|group| map.scene.group_number(group)).collect(),
        }
    }
}

fn default_body(receiver: &Gd<Node>) -> Option<Gd<Node>> {
    let manager = Gd::<Node>::try_from_instance_id(registry::manager_of(receiver)?).ok()?;
    let mut ancestors = std::iter::successors(receiver.get_parent(), |node| node.get_parent());
    let body =
        ancestors.find(|node| node.clone().try_cast::<CollisionObject3D>().is_ok()).or_else(|| receiver.get_parent());
    body.filter(|body| *body != manager && !body.is_ancestor_of(&manager))
}
