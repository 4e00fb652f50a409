//! A heard sound as a dictionary, whose keys are the names of `HammeriteAudioHeard`'s members.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::{ListenerId, Origin, Perception, Sound, SoundType};
use hammerite_core::route::Route;

use crate::support::convert::{number_of, to_core, to_godot};
use crate::support::plain_value::plain_copy;
use crate::support::script_value::ScriptValue;
use crate::support::{complain, space};

pub struct HeardValues {
    pub perception: Perception<StringName, ScriptValue>,
    pub age: f64,
    pub receiver: Option<InstanceId>,
}

/// Reads keys that may be missing. The error is the key whose value is wrong.
struct Fields<'a>(&'a AnyDictionary);

type Key = &'static str;

pub fn write(
    perception: &Perception<StringName, ScriptValue>,
    age: f64,
    [emitter, receiver]: [Option<Gd<Node>>; 2],
) -> VarDictionary {
    let (sound, route) = (&perception.sound, &perception.route);
    let path =
        |node: Option<Gd<Node>>| node.filter(|it| it.is_inside_tree()).map(|it| it.get_path()).unwrap_or_default();
    let data = plain_copy(&sound.data.0).unwrap_or_else(|| {
        complain::warning(
            "to_dictionary() gave a sound's data as null, since it holds an object, a callable, a signal or a RID. \
             Put only plain values in it, such as a node's path.",
        );
        Variant::nil()
    });
    let route_values: VarDictionary = vdict! {
        "length" => route.length,
        "points" => &route.points.iter().copied().map(to_godot).collect::<PackedVector3Array>(),
        "apparent_position" => to_godot(route.apparent_position),
        "muffling" => route.muffling,
    };
    let mut values: VarDictionary = vdict! {
        "type" => &sound.type_name,
        "strength" => perception.strength,
        "clarity" => perception.clarity,
        "direction" => to_godot(perception.direction),
        "apparent_position" => to_godot(perception.apparent_position),
        "estimated_position" => to_godot(perception.estimated_position),
        "uncertainty" => perception.uncertainty,
        "age" => age,
        "is_repeat" => sound.is_repeat,
        "caption" => sound.sound_type.caption.as_str(),
        "position" => to_godot(sound.position),
        "emitter" => &path(emitter),
        "receiver" => &path(receiver),
        "data" => &data,
        "arrival_strength" => perception.arrival_strength,
    };
    if route.distance.is_finite() {
        values.set("distance", route.distance);
    }
    if route.reachable {
        values.set("route", &route_values);
    }
    values
}

/// None, with a message, for values that `write` could not have given.
pub fn read(values: &AnyDictionary) -> Option<HeardValues> {
    let complain = |key: &Key| {
        complain::error(format!(
            "from_dictionary() got a missing or wrong \"{key}\", and returns null. Pass what to_dictionary() returned."
        ));
    };
    read_fields(&Fields(values)).inspect_err(complain).ok()
}

fn read_fields(fields: &Fields) -> Result<HeardValues, Key> {
    let type_name: StringName = fields.get("type")?.ok_or("type")?;
    let caption = fields.get::<GString>("caption")?.unwrap_or_default().to_string();
    let position = fields.vector("position")?;
    let sound = Sound {
        sound_type: Arc::new(SoundType { caption, ..SoundType::named(type_name.to_string()) }),
        type_name,
        position,
        loudness: 1.0,
        origin: Origin { lineage: fields.node("emitter")?.iter().map(number_of).collect(), ..Origin::default() },
        data: ScriptValue(plain_copy(&fields.0.get("data").unwrap_or_default()).ok_or("data")?),
        made_at: 0.0,
        source: None,
        is_repeat: fields.get("is_repeat")?.unwrap_or(false),
        number: u64::MAX,
    };
    let mut route = match fields.get::<AnyDictionary>("route")? {
        Some(route) => read_route(&Fields(&route)).map_err(|_| "route")?,
        None => Route::unreachable(position),
    };
    if fields.0.contains_key("distance") {
        route.distance = fields.amount("distance")?;
    }
    let perception = Perception {
        listener: ListenerId::default(),
        rank: 0,
        sound: Arc::new(sound),
        route: Arc::new(route),
        is_drowned: false,
        arrival_strength: fields.amount("arrival_strength")?,
        strength: fields.amount("strength")?,
        clarity: fields.amount("clarity")?,
        direction: fields.vector("direction")?,
        apparent_position: fields.vector("apparent_position")?,
        estimated_position: fields.vector("estimated_position")?,
        uncertainty: fields.amount("uncertainty")?,
        heard_at: 0.0,
    };
    let age = fields.get("age")?.unwrap_or(0.0);
    if !f64::is_finite(age) {
        return Err("age");
    }
    Ok(HeardValues { perception, age, receiver: fields.node("receiver")?.map(|node| node.instance_id()) })
}

fn read_route(fields: &Fields) -> Result<Route, Key> {
    let points: PackedVector3Array = fields.get("points")?.unwrap_or_default();
    if !points.as_slice().iter().all(|point| point.is_finite()) {
        return Err("points");
    }
    let length = fields.amount("length")?;
    Ok(Route {
        reachable: true,
        distance: length,
        length,
        points: points.as_slice().iter().copied().map(to_core).collect(),
        muffling: fields.amount("muffling")?,
        ..Route::unreachable(fields.vector("apparent_position")?)
    })
}

impl Fields<'_> {
    fn get<T: FromGodot>(&self, key: Key) -> Result<Option<T>, Key> {
        self.0.get(key).map(|value| value.try_to_relaxed().map_err(|_| key)).transpose()
    }

    fn amount(&self, key: Key) -> Result<f32, Key> {
        let amount = self.get::<f64>(key)?.unwrap_or(0.0) as f32;
        if (0.0..=f32::MAX).contains(&amount) { Ok(amount) } else { Err(key) }
    }

    fn vector(&self, key: Key) -> Result<Vec3, Key> {
        let vector = to_core(self.get(key)?.unwrap_or(Vector3::ZERO));
        if vector.is_finite() { Ok(vector) } else { Err(key) }
    }

    /// None too if there is no node at the path here.
    fn node(&self, key: Key) -> Result<Option<Gd<Node>>, Key> {
        let path: NodePath = self.get(key)?.unwrap_or_default();
        Ok(space::root_viewport().and_then(|root| root.get_node_or_null(&path)))
    }
}
