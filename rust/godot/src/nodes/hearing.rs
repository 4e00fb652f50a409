//! `HammeriteAudioHearing` and `HammeriteAudioHearing2D`: one map's listeners, and questions about them.

use godot::prelude::*;

use super::hearing_questions::{self, Question};
use super::receiver::{HammeriteAudioReceiver2D, HammeriteAudioReceiver3D};
use super::registration;
use crate::results::earshot::{HammeriteAudioEarshot, HammeriteAudioEarshot2D};
use crate::results::heard::{HammeriteAudioHeard, HammeriteAudioHeard2D};
use crate::support::arguments::{Anything, NodeId, Nullable};
use crate::world::map_handle::MapHandle;
use crate::world::reporting;

macro_rules! hearing_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident { point: $point:ident, receiver: $receiver:ident, heard: $heard:ident, earshot: $earshot:ident }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $class {
            pub map: MapHandle,
            base: Base<RefCounted>,
        }

        impl $class {
            pub fn wrap(map: MapHandle) -> Gd<Self> {
                Gd::from_init_fn(|base| Self { map, base })
            }
        }

        #[godot_api]
        impl $class {
            /// A sound was made on this map, whether or not anyone hears it: a report, a one-shot, or an emitter's start or
            /// repeat. It comes at the end of the sound's physics tick. Pass its arguments to `get_earshot` to show the noise.
            #[signal]
            fn sound_made(type_: StringName, position: $point, emitter: Option<Gd<Node>>, loudness: f64);

            /// Reads the listener's `heard_types` now, replacing an earlier registration. Needed after editing that array
            /// in place, and to undo `unregister_listener`.
            #[func]
            fn register_listener(&self, listener: Nullable<$receiver>) {
                registration::register(&self.map, listener);
            }

            /// Removes the listener from every type that it was registered under.
            #[func]
            fn unregister_listener(&self, listener: Nullable<$receiver>) {
                registration::unregister(&self.map, listener);
            }

            /// Whether a listener subscribes to the type. True for a background or covering type while any listener is registered.
            #[func]
            fn anyone_hears(&self, type_: StringName) -> bool {
                self.map.anyone_hears(&type_)
            }

            /// As the static `report_sound`, on this map.
            #[func]
            fn report_sound(
                &self,
                type_: StringName,
                position: $point,
                #[opt(default = NodeId(None))] emitter: NodeId,
                #[opt(default = 1.0)] loudness: f64,
                #[opt(default = Anything::default())] data: Anything,
            ) {
                reporting::report(Some(&self.map), type_, position, emitter.0, loudness, data.0);
            }

            /// The receivers that would hear this sound against what is sounding now. Nobody notices the question: use it
            /// for a noise meter, or for an AI that sneaks.
            #[func]
            fn who_would_hear(
                &self,
                type_: StringName,
                position: $point,
                #[opt(default = Nullable(None))] emitter: Nullable<Node>,
                #[opt(default = 1.0)] loudness: f64,
            ) -> Array<Gd<$receiver>> {
                Question { type_name: type_, position, emitter, loudness }.hearers(&self.map)
            }

            /// As `who_would_hear`, with the sound as each of those receivers would get it, strongest first. Nobody notices
            /// the question.
            #[func]
            fn preview(
                &self,
                type_: StringName,
                position: $point,
                #[opt(default = Nullable(None))] emitter: Nullable<Node>,
                #[opt(default = 1.0)] loudness: f64,
            ) -> Array<Gd<$heard>> {
                Question { type_name: type_, position, emitter, loudness }.preview(&self.map, $heard::wrap)
            }

            /// Where this sound would arrive and how strongly, for a default ear with nothing else sounding. It is of the level
            /// as it is now. Nobody notices the question. The `emitter` changes nothing, since that ear ignores nobody.
            #[func]
            fn get_earshot(
                &self,
                type_: StringName,
                position: $point,
                #[opt(default = Nullable(None))] emitter: Nullable<Node>,
                #[opt(default = 1.0)] loudness: f64,
            ) -> Gd<$earshot> {
                $earshot::wrap(Question { type_name: type_, position, emitter, loudness }.earshot(&self.map))
            }

            /// A way that an agent can walk from `from` to `to`, on which steps of this type are heard least, by the receivers
            /// and against the noise of this moment. Of ways that are equally quiet it is the shortest. It keeps to the
            /// manager's `navigation_layers` and to the direction of links, and is empty when there is no way.
            #[func]
            fn get_quietest_path(
                &self,
                type_: StringName,
                from: $point,
                to: $point,
                #[opt(default = Nullable(None))] emitter: Nullable<Node>,
                #[opt(default = 1.0)] loudness: f64,
            ) -> PackedArray<$point> {
                Question { type_name: type_, position: from, emitter, loudness }.quietest_path(&self.map, to)
            }

            /// The strength of the strongest background sound, noise area or `ambient_noise` at a point, for ears of
            /// sensitivity 1.
            #[func]
            fn get_noise_at(&self, position: $point) -> f64 {
                hearing_questions::noise_at(&self.map, position).into()
            }

            /// What would become of this sound at `listener`: the step that stops it, with its figures, such as
            /// "drowned: arrives at 31, under half of generator (140)".
            #[func]
            fn explain(
                &self,
                type_: StringName,
                position: $point,
                listener: Nullable<$receiver>,
                #[opt(default = Nullable(None))] emitter: Nullable<Node>,
                #[opt(default = 1.0)] loudness: f64,
            ) -> GString {
                Question { type_name: type_, position, emitter, loudness }.explain(&self.map, listener)
            }
        }
    };
}

hearing_class! {
    /// Knows who on one map listens for what, and what they would hear.
    ///
    /// Get it from `HammeriteAudioManager.hearing`. Receivers register by themselves when they enter the tree.
    struct HammeriteAudioHearing {
        point: Vector3, receiver: HammeriteAudioReceiver3D, heard: HammeriteAudioHeard, earshot: HammeriteAudioEarshot
    }
}

hearing_class! {
    /// Knows who on one 2D map listens for what, and what they would hear.
    ///
    /// Get it from `HammeriteAudioManager2D.hearing`. Receivers register by themselves when they enter the tree.
    struct HammeriteAudioHearing2D {
        point: Vector2, receiver: HammeriteAudioReceiver2D, heard: HammeriteAudioHeard2D, earshot: HammeriteAudioEarshot2D
    }
}
