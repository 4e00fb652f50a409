//! `HammeriteAudioReceiver3D` and `HammeriteAudioReceiver2D`. Each member hands over to the `ReceiverState`.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::receiver_state::{self, ReceiverState};
use super::stateful::Stateful;
use crate::results::heard::{HammeriteAudioHeard, HammeriteAudioHeard2D};
use crate::support::arguments::{List, Nullable};
use crate::support::findings;
use crate::world::type_sensitivity::TypeSensitivity;

macro_rules! receiver_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident: $base:ident, $interface:ident, $notification:ident { heard: $heard:ident }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            /// The types of sound that it hears. After editing the array in place, call
            /// the manager's `hearing.register_listener`.
            #[export]
            #[var(set)]
            heard_types: List<StringName>,
            /// Off, it hears nothing, and sounds that were waiting for it are dropped.
            #[export]
            #[var(get, set)]
            enabled: PhantomVar<bool>,
            /// Multiplies how far off it hears each sound.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(get, set)]
            sensitivity: PhantomVar<f64>,
            /// Multiplies `sensitivity` for the types that it names: a dog is keen on steps, and dull to speech.
            #[export]
            #[var(get, set)]
            type_sensitivity: PhantomVar<TypeSensitivity>,
            /// A sound that is weaker than this after masking counts as drowned.
            #[export(range = (0.0, 200.0, 0.1, or_greater))]
            #[var(get, set)]
            min_strength: PhantomVar<f64>,
            /// A sound that is at least this strong is placed exactly.
            #[export_group(name = "Direction")]
            #[export(range = (0.0, 200.0, 0.1, or_greater))]
            #[var(get, set)]
            clear_strength: PhantomVar<f64>,
            /// How wrong the direction of the faintest sound can be.
            #[export(range = (0.0, 180.0, 0.1, suffix = "°"))]
            #[var(get, set)]
            max_direction_error_degrees: PhantomVar<f64>,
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
            #[var(get, set)]
            listen_mode: PhantomVar<i64>,
            /// How long `get_remembered` keeps a sound.
            #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
            #[var(get, set)]
            memory_seconds: PhantomVar<f64>,
            /// Above 0, a receiver in manual mode remembers what its last so many calls of `listen` have brought, however much
            /// time has passed.
            #[export(range = (0.0, 20.0, 1.0, or_greater))]
            #[var(get, set)]
            memory_turns: PhantomVar<i64>,
            pub state: ReceiverState,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn init(base: Base<$base>) -> Self {
                let state = ReceiverState::new(base.to_init_gd().into());
                let [heard_types, ignored_groups, never_ignored_types] = state.settings.lists();
                Self {
                    heard_types,
                    ignored_groups,
                    never_ignored_types,
                    enabled: PhantomVar::default(),
                    sensitivity: PhantomVar::default(),
                    type_sensitivity: PhantomVar::default(),
                    min_strength: PhantomVar::default(),
                    clear_strength: PhantomVar::default(),
                    max_direction_error_degrees: PhantomVar::default(),
                    body: PhantomVar::default(),
                    listen_mode: PhantomVar::default(),
                    memory_seconds: PhantomVar::default(),
                    memory_turns: PhantomVar::default(),
                    state,
                    base,
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                findings::warnings_of(self.base().instance_id())
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                findings::suggest_sound_types(property);
            }

            fn on_notification(&mut self, what: $notification) {
                // SAFETY: the state is a field of this node.
                unsafe { self.state.on_notification::<Self>(what.into()) };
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
                self.edit_lists(|state| state.add_heard_type(&type_));
            }

            /// Stops hearing a type of sound.
            #[func]
            fn remove_heard_type(&mut self, type_: StringName) {
                self.edit_lists(|state| state.remove_heard_type(&type_));
            }

            /// Takes a turn now: emits the signals for all that has arrived, and returns what was heard, strongest first.
            /// It needs no frame after a report, and works while the tree is paused.
            #[func(gd_self)]
            fn listen(this: Gd<Self>) -> Array<Gd<$heard>> {
                receiver_state::listen(this)
            }

            /// What it has heard within `memory_seconds` or `memory_turns`, newest first, and strongest first within a turn.
            /// For behaviour trees, which poll.
            #[func]
            fn get_remembered(&self) -> Array<Gd<$heard>> {
                self.state.remembered()
            }

            /// Clears its memory, and drops every sound that has been reported so far and still waits for it.
            #[func]
            fn forget(&self) {
                self.state.forget();
            }

            /// The strength of the strongest sound that masks here now. A sound under half of it is drowned.
            #[func]
            fn get_noise_level(&self) -> f64 {
                self.state.noise_level().into()
            }

            #[func]
            fn set_heard_types(&mut self, heard_types: List<StringName>) {
                self.edit_lists(|state| state.set_heard_types(heard_types.0));
            }

            #[func]
            fn get_enabled(&self) -> bool {
                self.state.settings.enabled
            }

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                self.state.set_enabled(enabled);
            }

            #[func]
            fn get_sensitivity(&self) -> f64 {
                self.state.settings.sensitivity
            }

            #[func]
            fn set_sensitivity(&mut self, sensitivity: f64) {
                self.state.set_sensitivity(sensitivity);
            }

            #[func]
            fn get_type_sensitivity(&self) -> TypeSensitivity {
                self.state.lend_type_sensitivity()
            }

            #[func]
            fn set_type_sensitivity(&mut self, factors: TypeSensitivity) {
                self.state.set_type_sensitivity(factors);
            }

            #[func]
            fn get_min_strength(&self) -> f64 {
                self.state.settings.min_strength
            }

            #[func]
            fn set_min_strength(&mut self, strength: f64) {
                self.state.set_min_strength(strength);
            }

            #[func]
            fn get_clear_strength(&self) -> f64 {
                self.state.settings.clear_strength
            }

            #[func]
            fn set_clear_strength(&mut self, strength: f64) {
                self.state.set_clear_strength(strength);
            }

            #[func]
            fn get_max_direction_error_degrees(&self) -> f64 {
                self.state.settings.max_direction_error_degrees
            }

            #[func]
            fn set_max_direction_error_degrees(&mut self, degrees: f64) {
                self.state.set_max_direction_error_degrees(degrees);
            }

            #[func]
            fn get_body(&self) -> Nullable<Node> {
                Nullable(self.state.settings.body())
            }

            #[func]
            fn set_body(&mut self, body: Nullable<Node>) {
                self.state.change(|settings| settings.body = body.id());
            }

            #[func]
            fn set_ignored_groups(&mut self, groups: List<StringName>) {
                self.edit_lists(|state| state.change(|settings| settings.ignored_groups = groups.0));
            }

            #[func]
            fn set_never_ignored_types(&mut self, types: List<StringName>) {
                self.edit_lists(|state| state.change(|settings| settings.never_ignored_types = types.0));
            }

            #[func]
            fn get_listen_mode(&self) -> i64 {
                self.state.settings.listen_mode
            }

            #[func]
            fn set_listen_mode(&mut self, mode: i64) {
                self.state.set_listen_mode(mode);
            }

            #[func]
            fn get_memory_seconds(&self) -> f64 {
                self.state.settings.memory_seconds
            }

            #[func]
            fn set_memory_seconds(&mut self, seconds: f64) {
                self.state.set_memory_seconds(seconds);
            }

            #[func]
            fn get_memory_turns(&self) -> i64 {
                self.state.settings.memory_turns
            }

            #[func]
            fn set_memory_turns(&mut self, turns: i64) {
                self.state.set_memory_turns(turns);
            }
        }

        impl $class {
            /// These three properties are fields that refer to the state's arrays. Their getters are untyped in the API and
            /// their setters typed, which the bindings allow only for a field.
            fn edit_lists(&mut self, edit: impl FnOnce(&mut ReceiverState)) {
                edit(&mut self.state);
                [self.heard_types, self.ignored_groups, self.never_ignored_types] = self.state.settings.lists();
            }
        }

        impl Stateful<ReceiverState> for $class {
            fn state(&self) -> &ReceiverState {
                &self.state
            }

            fn state_mut(&mut self) -> &mut ReceiverState {
                &mut self.state
            }
        }
    };
}

receiver_class! {
    /// A pair of ears. Put it at a character's head, and connect `heard`.
    ///
    /// It hears the types in `heard_types`, by the routes that the level's `HammeriteAudioManager` finds. While nothing
    /// sounds near it, it costs nothing.
    struct HammeriteAudioReceiver3D: Node3D, INode3D, Node3DNotification { heard: HammeriteAudioHeard }
}

receiver_class! {
    /// A pair of ears in a 2D level. Put it under a character, and connect `heard`.
    ///
    /// It hears the types in `heard_types`, by the routes that the level's `HammeriteAudioManager2D` finds. While
    /// nothing sounds near it, it costs nothing.
    struct HammeriteAudioReceiver2D: Node2D, INode2D, CanvasItemNotification { heard: HammeriteAudioHeard2D }
}
