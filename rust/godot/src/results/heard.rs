//! `HammeriteAudioHeard`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use hammerite_core::hearing::Perception;

use super::heard_values::{self, HeardValues};
use crate::results::route::HammeriteAudioRoute;
use crate::support::arguments;
use crate::support::convert::to_godot;
use crate::support::script_value::ScriptValue;

/// A map's game time in seconds, which a sound can read without the map.
#[derive(Clone, Default)]
pub struct Clock(Arc<AtomicU64>);

impl Clock {
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Ordering::Relaxed))
    }

    pub fn set(&self, seconds: f64) {
        self.0.store(seconds.to_bits(), Ordering::Relaxed);
    }
}

/// One sound, as one receiver heard it. Read-only.
///
/// Most members are what the listener perceives, which never tells who made the sound. Those marked as the truth
/// are for games that want to know better.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct HammeriteAudioHeard {
    /// The `HammeriteAudioReceiver3D` that heard it. Null once that node is freed.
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
    direction: PhantomVar<Vector3>,
    /// Where to look: along `direction`, as far off as the last doorway or corner.
    #[var(get, no_set)]
    apparent_position: PhantomVar<Vector3>,
    /// Where to go: a point of the navigation mesh on the sound's own floor, within `uncertainty` of the sound.
    #[var(get, no_set)]
    estimated_position: PhantomVar<Vector3>,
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
    position: PhantomVar<Vector3>,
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
    route: PhantomVar<Option<Gd<HammeriteAudioRoute>>>,
    pub perception: Perception<StringName, ScriptValue>,
    receiver_id: Option<InstanceId>,
    clock: Clock,
}

#[godot_api]
impl HammeriteAudioHeard {
    /// Its members as plain values, for a saved game or an RPC. `emitter` and `receiver` become their paths, and `route`
    /// a dictionary. `data` that holds an object becomes null.
    #[func]
    fn to_dictionary(&self) -> VarDictionary {
        if !arguments::is_on_main_thread("to_dictionary()") {
            return VarDictionary::new();
        }
        heard_values::write(&self.perception, self.get_age(), [self.get_emitter(), self.get_receiver()])
    }

    /// The sound that `to_dictionary` was called on. Any key but `type` may have been erased. Its `age` stands still.
    /// Null, with an error, for values that no sound has.
    #[func]
    fn from_dictionary(values: AnyDictionary) -> Option<Gd<Self>> {
        if !arguments::is_on_main_thread("from_dictionary()") {
            return None;
        }
        let HeardValues { perception, age, receiver } = heard_values::read(&values)?;
        let clock = Clock::default();
        clock.set(perception.heard_at + age);
        Some(Self::wrap(perception, receiver, clock))
    }

    #[func]
    fn get_receiver(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.receiver_id?).ok()
    }

    #[func]
    fn get_type(&self) -> StringName {
        self.perception.sound.type_name.clone()
    }

    #[func]
    fn get_strength(&self) -> f64 {
        self.perception.strength.into()
    }

    #[func]
    fn get_clarity(&self) -> f64 {
        self.perception.clarity.into()
    }

    #[func]
    fn get_direction(&self) -> Vector3 {
        to_godot(self.perception.direction)
    }

    #[func]
    fn get_apparent_position(&self) -> Vector3 {
        to_godot(self.perception.apparent_position)
    }

    #[func]
    fn get_estimated_position(&self) -> Vector3 {
        to_godot(self.perception.estimated_position)
    }

    #[func]
    fn get_uncertainty(&self) -> f64 {
        self.perception.uncertainty.into()
    }

    #[func]
    fn get_age(&self) -> f64 {
        self.clock.get() - self.perception.heard_at
    }

    #[func]
    fn get_is_repeat(&self) -> bool {
        self.perception.sound.is_repeat
    }

    #[func]
    fn get_caption(&self) -> GString {
        self.perception.sound.sound_type.caption.as_str().into()
    }

    #[func]
    fn get_position(&self) -> Vector3 {
        to_godot(self.perception.sound.position)
    }

    #[func]
    fn get_emitter(&self) -> Option<Gd<Node>> {
        let emitter = self.perception.sound.origin.emitter()?;
        Gd::try_from_instance_id(InstanceId::try_from_i64(emitter as i64)?).ok()
    }

    #[func]
    fn get_data(&self) -> Variant {
        self.perception.sound.data.0.clone()
    }

    #[func]
    fn get_arrival_strength(&self) -> f64 {
        self.perception.arrival_strength.into()
    }

    #[func]
    fn get_distance(&self) -> f64 {
        self.perception.route.distance.into()
    }

    #[func]
    fn get_route(&self) -> Option<Gd<HammeriteAudioRoute>> {
        Some(HammeriteAudioRoute::wrap(self.perception.route.clone()))
    }
}

impl HammeriteAudioHeard {
    pub fn wrap(
        perception: Perception<StringName, ScriptValue>,
        receiver_id: Option<InstanceId>,
        clock: Clock,
    ) -> Gd<Self> {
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
            perception,
            receiver_id,
            clock,
        })
    }
}
