//! `HammeriteAudioHearing` and `HammeriteAudioHearing2D`: one map's listeners, and questions about them.

use godot::prelude::*;
use hammerite_core::hearing::{Sound, Verdict};

use super::receiver::{HammeriteAudioReceiver2D, HammeriteAudioReceiver3D};
use crate::results::heard::{HammeriteAudioHeard, HammeriteAudioHeard2D};
use crate::support::arguments::{self, Anything, NodeId, Nullable};
use crate::support::complain;
use crate::support::node_handle::NodeHandle;
use crate::support::script_value::ScriptValue;
use crate::support::units::Point;
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;
use crate::world::{registry, reporting, sneaking};

macro_rules! hearing_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident { point: $point:ident, receiver: $receiver:ident, heard: $heard:ident, statics: $statics:literal }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $class {
            pub map: MapHandle,
        }

        #[godot_api]
        impl $class {
            /// Reads the listener's `heard_types` now, replacing an earlier registration. Needed after editing that array
            /// in place, and to undo `unregister_listener`.
            #[func]
            fn register_listener(&self, listener: Nullable<$receiver>) {
                if let Some(mut listener) = self.own_listener("register_listener()", listener) {
                    listener.bind_mut().set_registered(true);
                }
            }

            /// Removes the listener from every type that it was registered under.
            #[func]
            fn unregister_listener(&self, listener: Nullable<$receiver>) {
                if let Some(mut listener) = self.own_listener("unregister_listener()", listener) {
                    listener.bind_mut().set_registered(false);
                }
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
                let hearers = ask(&self.map, type_, position, emitter, loudness, |map, sound| {
                    map.hearing.who_would_hear(&mut map.host, &sound)
                });
                hearers.into_iter().flatten().filter_map(|handle| handle.node()?.try_cast().ok()).collect()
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
                let preview = |map: &mut Map, sound| {
                    let perceptions = map.hearing.preview(&mut map.host, sound).into_iter();
                    let heard = perceptions.map(|perception| {
                        let receiver = map.hearing.listeners.node(perception.listener).and_then(NodeHandle::node);
                        $heard::wrap(map.perceived(perception, receiver.map(|it| it.instance_id())))
                    });
                    heard.collect()
                };
                ask(&self.map, type_, position, emitter, loudness, preview).unwrap_or_default()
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
                if arguments::position("get_quietest_path()'s to", to.lifted()).is_none() {
                    return PackedArray::new();
                }
                let find = |map: &mut Map, step| {
                    let units = map.host.units;
                    units.points(&sneaking::quietest_path(map, &step, units.read(to)))
                };
                ask(&self.map, type_, from, emitter, loudness, find).unwrap_or_default()
            }

            /// The strength of the strongest background sound, noise area or `ambient_noise` at a point, for ears of
            /// sensitivity 1.
            #[func]
            fn get_noise_at(&self, position: $point) -> f64 {
                if arguments::position("the position in get_noise_at()", position.lifted()).is_none() {
                    return 0.0;
                }
                let noise = |map: &mut Map| {
                    let position = map.host.units.read(position);
                    map.prepare_answer().then(|| map.hearing.noise_at(&mut map.host, position))
                };
                self.map.with(noise).flatten().unwrap_or(0.0).into()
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
                const REFUSED: &str = "refused: the log says why";
                let Some(listener) = given_listener("explain()", listener) else { return REFUSED.into() };
                let id = match listener.bind().listener_on(&self.map) {
                    Ok(id) => id,
                    Err(reason) => return format!("not listening: {reason}").as_str().into(),
                };
                let explain = |map: &mut Map, sound: Sound<_, _>| {
                    let verdict = map.hearing.explain(&mut map.host, &sound, id);
                    let ear = map.host.units.read(listener.get_global_position());
                    let is_hindered = matches!(verdict, Verdict::NoRoute | Verdict::RouteTooLong { .. });
                    let obstacle = map
                        .host
                        .level
                        .as_mut()
                        .filter(|_| is_hindered)
                        .and_then(|level| level.name_obstacle(sound.position, ear));
                    match obstacle {
                        Some(name) => format!("{verdict}; {name} is in the way"),
                        None => verdict.to_string(),
                    }
                };
                ask(&self.map, type_, position, emitter, loudness, explain).as_deref().unwrap_or(REFUSED).into()
            }
        }

        impl $class {
            fn own_listener(
                &self,
                method: &'static str,
                listener: Nullable<$receiver>,
            ) -> Option<Gd<$receiver>> {
                let listener = given_listener(method, listener)?;
                if registry::map_of(&listener.clone().upcast()).is_some_and(|map| map != self.map) {
                    let name = listener.get_name();
                    complain::error(format!(
                        "{method} got {name}, which is on another map. Use {}.get_manager({name}).hearing.",
                        $statics
                    ));
                    return None;
                }
                Some(listener)
            }
        }
    };
}

hearing_class! {
    /// Knows who on one map listens for what, and what they would hear.
    ///
    /// Get it from `HammeriteAudioManager.hearing`. Receivers register by themselves when they enter the tree.
    struct HammeriteAudioHearing {
        point: Vector3, receiver: HammeriteAudioReceiver3D, heard: HammeriteAudioHeard, statics: "HammeriteAudio"
    }
}

hearing_class! {
    /// Knows who on one 2D map listens for what, and what they would hear.
    ///
    /// Get it from `HammeriteAudioManager2D.hearing`. Receivers register by themselves when they enter the tree.
    struct HammeriteAudioHearing2D {
        point: Vector2, receiver: HammeriteAudioReceiver2D, heard: HammeriteAudioHeard2D, statics: "HammeriteAudio2D"
    }
}

/// None, with a message, if the question is refused.
fn ask<R>(
    map: &MapHandle,
    name: StringName,
    position: impl Point,
    emitter: Nullable<Node>,
    loudness: f64,
    question: impl FnOnce(&mut Map, Sound<StringName, ScriptValue>) -> R,
) -> Option<R> {
    let (position, loudness) = arguments::sound(position.lifted(), loudness)?;
    map.with(|map| {
        if !map.prepare_answer() {
            return None;
        }
        let sound = map.new_sound(name, map.host.units.to_metres(position), emitter.0, loudness);
        Some(question(map, sound))
    })?
}

fn given_listener<R: GodotClass>(method: &'static str, listener: Nullable<R>) -> Option<Gd<R>> {
    if listener.0.is_none() {
        complain::error(format!("{method} got a null listener. Pass a {}.", R::class_id()));
        return None;
    }
    if arguments::is_on_main_thread(method) { listener.0 } else { None }
}
