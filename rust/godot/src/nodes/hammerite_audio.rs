//! `HammeriteAudio` and `HammeriteAudio2D`: the static functions.

use godot::classes::AudioStream;
use godot::prelude::*;

use super::emitter::HammeriteAudioEmitter3D;
use super::emitter_2d::HammeriteAudioEmitter2D;
use super::one_shot::{self, Shot};
use crate::audio::project;
use crate::nodes::manager::HammeriteAudioManager;
use crate::nodes::manager_2d::HammeriteAudioManager2D;
use crate::support::arguments::{self, Anything, NodeId, Nullable};
use crate::support::space::Dimension;
use crate::support::units::Point;
use crate::world::{registry, reporting};

macro_rules! static_class {
    (
        $(#[$($class_doc:tt)*])*
        struct $class:ident { point: $point:ident, manager: $manager:ident, emitter: $emitter:ident }
        impl { $($own_methods:tt)* }
    ) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, base = Object)]
        pub struct $class;

        #[godot_api]
        impl $class {
            /// Tells the receivers that subscribe to a type of sound that one was made at `position`.
            ///
            /// `emitter` is who made it: a receiver does not hear its own body's sounds. It also chooses the map; without it
            /// that is the only map, else the root viewport's. `loudness` multiplies both strength and range, and `data` is
            /// handed to those who hear the sound. Can be called from any thread.
            #[func]
            pub fn report_sound(
                type_: StringName,
                position: $point,
                #[opt(default = NodeId(None))] emitter: NodeId,
                #[opt(default = 1.0)] loudness: f64,
                #[opt(default = Anything::default())] data: Anything,
            ) {
                reporting::report(None, type_, position, emitter.0, loudness, data.0);
            }

            /// Whether a sound of this type matters to any receiver on any map of its dimension. Can be called from any thread.
            #[func]
            fn anyone_hears(type_: StringName) -> bool {
                reporting::anyone_hears(&type_, $point::DIMENSION)
            }

            /// The manager of the world that `node` is in, or null.
            #[func]
            fn get_manager(node: Nullable<Node>) -> Option<Gd<$manager>> {
                manager_at(node.0?, $point::DIMENSION)
            }

            /// Plays `stream` once at `position` for the player, and reports it to the guards as `report_sound` does.
            ///
            /// It sounds as an emitter of that type with a `max_distance` of 0 would, and cleans up after itself. An empty type is
            /// for the player's ears only, and a null stream for the guards' only. Can be called from any thread.
            #[func]
            fn play_at(
                stream: Option<Gd<AudioStream>>,
                type_: StringName,
                position: $point,
                #[opt(default = Nullable(None))] emitter: Nullable<Node>,
                #[opt(default = 1.0)] loudness: f64,
            ) {
                one_shot::play_at(Shot { stream, sound_type: type_, position, emitter: emitter.id(), loudness });
            }

            /// As `play_at`, but returns the emitter, and hands `data` to those who hear the sound.
            ///
            /// What is set on the emitter before the next physics tick, such as `volume_db`, `pitch_scale`, `bus` or a new parent,
            /// counts from the first sample. It frees itself after `finished` or `stop()`. Only for the main thread: elsewhere,
            /// and in the editor, it returns null.
            #[func]
            fn play_one_shot(
                stream: Option<Gd<AudioStream>>,
                type_: StringName,
                position: $point,
                #[opt(default = NodeId(None))] emitter: NodeId,
                #[opt(default = 1.0)] loudness: f64,
                #[opt(default = Anything::default())] data: Anything,
            ) -> Option<Gd<$emitter>> {
                one_shot::play_one_shot(Shot { stream, sound_type: type_, position, emitter: emitter.0, loudness }, data.0)
            }

            $($own_methods)*
        }
    };
}

static_class! {
    /// Makes noise, from any script.
    ///
    /// All of its methods are static: there is no autoload and no plugin to enable. The level needs one
    /// `HammeriteAudioManager`.
    struct HammeriteAudio { point: Vector3, manager: HammeriteAudioManager, emitter: HammeriteAudioEmitter3D }
    impl {
        /// On, 3D emitters, their echoes and their reverb are binaural, so that a player with headphones can tell ahead from behind and
        /// above from below. It starts from the project setting `hammerite_audio/playback/headphones`, and can change
        /// while sounds play. It does nothing on surround output. Can be called from any thread.
        #[func]
        fn set_headphones(enabled: bool) {
            project::set_headphones(enabled);
        }

        /// What `set_headphones` was last given, or else the project setting.
        #[func]
        fn is_using_headphones() -> bool {
            project::uses_headphones()
        }
    }
}

static_class! {
    /// Makes noise in a 2D game, from any script. Positions are pixels.
    ///
    /// All of its methods are static: there is no autoload and no plugin to enable. The level needs one
    /// `HammeriteAudioManager2D`.
    struct HammeriteAudio2D { point: Vector2, manager: HammeriteAudioManager2D, emitter: HammeriteAudioEmitter2D }
    impl {}
}

fn manager_at<Manager: GodotClass>(node: Gd<Node>, dimension: Dimension) -> Option<Gd<Manager>> {
    if !arguments::is_on_main_thread("get_manager()") {
        return None;
    }
    Gd::try_from_instance_id(registry::manager_with(&registry::map_at(&node, dimension)?)?).ok()
}
