//! `HammeriteAudioHeard` and `HammeriteAudioHeard2D`.

use godot::prelude::*;

use super::heard_values;
use super::perceived::Perceived;
use super::route::{HammeriteAudioRoute, HammeriteAudioRoute2D};
use crate::support::space::Dimension;

/// As the class of its dimension.
pub fn wrap(perceived: Perceived) -> Variant {
    match perceived.units.dimension {
        Dimension::Solid => HammeriteAudioHeard::wrap(perceived).to_variant(),
        Dimension::Flat => HammeriteAudioHeard2D::wrap(perceived).to_variant(),
    }
}

/// None unless it is a heard sound.
pub fn unwrap(sound: &Variant) -> Option<Perceived> {
    godot::classes::match_class! { sound.try_to::<Gd<RefCounted>>().ok()?,
        sound @ HammeriteAudioHeard => Some(sound.bind().perceived.clone()),
        sound @ HammeriteAudioHeard2D => Some(sound.bind().perceived.clone()),
        _ => None,
    }
}

macro_rules! heard_class {
    ($(#[$($class_doc:tt)*])* struct $class:ident { point: $point:ident, route: $route:ident }) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $class {
            /// The receiver that heard it. Null once that node is freed.
            #[var(get, no_set)]
            receiver: PhantomVar<Option<Gd<Node>>>,
            /// The name of the sound's type.
            #[var(rename = type, get = get_type, no_set)]
            sound_type: PhantomVar<StringName>,
            /// How strong it is after masking. 0 when a stronger sound drowned it.
            #[var(get, no_set)]
            strength: PhantomVar<f64>,
            /// From 0 for a sound too faint to place, to 1 at the receiver's `clear_strength`.
            #[var(get, no_set)]
            clarity: PhantomVar<f64>,
            /// Where it seems to come from, as a unit vector in world space: along the last leg of its route, and the more wrong
            /// the fainter it is.
            #[var(get, no_set)]
            direction: PhantomVar<$point>,
            /// Where to look: along `direction`, as far off as the last doorway or corner.
            #[var(get, no_set)]
            apparent_position: PhantomVar<$point>,
            /// Where to go: a point that can be walked on, on the sound's own floor, within `uncertainty` of the sound.
            #[var(get, no_set)]
            estimated_position: PhantomVar<$point>,
            /// How far off `estimated_position` may be, in metres. 0 for a clear sound; more when it is faint and far.
            #[var(get, no_set)]
            uncertainty: PhantomVar<f64>,
            /// The seconds of game time since it was heard.
            #[var(get, no_set)]
            age: PhantomVar<f64>,
            /// Whether it comes from an emitter that is still playing, and has reported before.
            #[var(get, no_set)]
            is_repeat: PhantomVar<bool>,
            /// What captions call the sound's type. Empty if the type has none.
            #[var(get, no_set)]
            caption: PhantomVar<GString>,
            /// The truth: where the sound was made.
            #[var(get, no_set)]
            position: PhantomVar<$point>,
            /// The truth: who made it. Null if nobody was named, and once that node is freed.
            #[var(get, no_set)]
            emitter: PhantomVar<Option<Gd<Node>>>,
            /// What was passed to `report_sound` as its `data`.
            #[var(get, no_set)]
            data: PhantomVar<Variant>,
            /// The truth: how strong it was at the ear, before masking.
            #[var(get, no_set)]
            arrival_strength: PhantomVar<f64>,
            /// The truth: the length of its route plus the losses on it, in metres.
            #[var(get, no_set)]
            distance: PhantomVar<f64>,
            /// The truth: the way that it came.
            #[var(get, no_set)]
            route: PhantomVar<Option<Gd<$route>>>,
            pub perceived: Perceived,
        }

        #[godot_api]
        impl $class {
            /// Its members as plain values, for a saved game or an RPC. `emitter` and `receiver` become their paths, and `route`
            /// a dictionary. `data` that holds an object becomes null.
            #[func]
            fn to_dictionary(&self) -> VarDictionary {
                heard_values::write::<$point>(&self.perceived)
            }

            /// The sound that `to_dictionary` was called on. Any key but `type` may have been erased. Its `age` stands still.
            /// Null, with an error, for values that no sound has.
            #[func]
            fn from_dictionary(values: AnyDictionary) -> Option<Gd<Self>> {
                heard_values::read::<$point>(&values).map(Self::wrap)
            }

            #[func]
            fn get_receiver(&self) -> Option<Gd<Node>> {
                self.perceived.receiver()
            }

            #[func]
            fn get_type(&self) -> StringName {
                self.perceived.perception.sound.type_name.clone()
            }

            #[func]
            fn get_strength(&self) -> f64 {
                self.perceived.perception.strength.into()
            }

            #[func]
            fn get_clarity(&self) -> f64 {
                self.perceived.perception.clarity.into()
            }

            #[func]
            fn get_direction(&self) -> $point {
                self.perceived.units.direction(self.perceived.perception.direction)
            }

            #[func]
            fn get_apparent_position(&self) -> $point {
                self.perceived.units.point(self.perceived.perception.apparent_position)
            }

            #[func]
            fn get_estimated_position(&self) -> $point {
                self.perceived.units.point(self.perceived.perception.estimated_position)
            }

            #[func]
            fn get_uncertainty(&self) -> f64 {
                self.perceived.perception.uncertainty.into()
            }

            #[func]
            fn get_age(&self) -> f64 {
                self.perceived.age()
            }

            #[func]
            fn get_is_repeat(&self) -> bool {
                self.perceived.perception.sound.is_repeat
            }

            #[func]
            fn get_caption(&self) -> GString {
                self.perceived.perception.sound.sound_type.caption.as_str().into()
            }

            #[func]
            fn get_position(&self) -> $point {
                self.perceived.units.point(self.perceived.perception.sound.position)
            }

            #[func]
            fn get_emitter(&self) -> Option<Gd<Node>> {
                self.perceived.emitter()
            }

            #[func]
            fn get_data(&self) -> Variant {
                self.perceived.perception.sound.data.0.clone()
            }

            #[func]
            fn get_arrival_strength(&self) -> f64 {
                self.perceived.perception.arrival_strength.into()
            }

            #[func]
            fn get_distance(&self) -> f64 {
                self.perceived.perception.route.distance.into()
            }

            #[func]
            fn get_route(&self) -> Option<Gd<$route>> {
                Some($route::wrap(self.perceived.perception.route.clone(), self.perceived.units))
            }
        }

        impl $class {
            pub fn wrap(perceived: Perceived) -> Gd<Self> {
                Gd::from_object(Self {
                    receiver: PhantomVar::default(),
                    sound_type: PhantomVar::default(),
                    strength: PhantomVar::default(),
                    clarity: PhantomVar::default(),
                    direction: PhantomVar::default(),
                    apparent_position: PhantomVar::default(),
                    estimated_position: PhantomVar::default(),
                    uncertainty: PhantomVar::default(),
                    age: PhantomVar::default(),
                    is_repeat: PhantomVar::default(),
                    caption: PhantomVar::default(),
                    position: PhantomVar::default(),
                    emitter: PhantomVar::default(),
                    data: PhantomVar::default(),
                    arrival_strength: PhantomVar::default(),
                    distance: PhantomVar::default(),
                    route: PhantomVar::default(),
                    perceived,
                })
            }
        }
    };
}

heard_class! {
    /// One sound, as one receiver heard it. Read-only.
    ///
    /// Most members are what the listener perceives, which never tells who made the sound. Those marked as the truth
    /// are for games that want to know better.
    struct HammeriteAudioHeard { point: Vector3, route: HammeriteAudioRoute }
}

heard_class! {
    /// One sound, as one receiver in a 2D level heard it. Read-only.
    ///
    /// Positions are pixels, while `distance` and `uncertainty` are metres. Most members are what the listener
    /// perceives. Those marked as the truth are for games that want to know better.
    struct HammeriteAudioHeard2D { point: Vector2, route: HammeriteAudioRoute2D }
}
