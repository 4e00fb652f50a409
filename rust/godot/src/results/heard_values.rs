//! A heard sound as a dictionary, whose keys are the names of `HammeriteAudioHeard`'s members.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::{ListenerId, Origin, Perception, Sound, SoundType};
use hammerite_core::route::Route;

use super::perceived::{Clock, Perceived};
use crate::support::convert::{number_of, to_core};
use crate::support::plain_value::plain_copy;
use crate::support::script_value::ScriptValue;
use crate::support::units::{Point, Units};
use crate::support::{arguments, complain, space};

/// Reads keys that may be missing. The error is the key whose value is wrong.
struct Fields<'a>(&'a AnyDictionary);

type Key = &'static str;

/// Empty, with a message, from a thread.
pub fn write<P: Point>(perceived: &Perceived) -> VarDictionary {
    if !arguments::is_on_main_thread("to_dictionary()") {
        return VarDictionary::new();
    }
    let Perceived { perception, units, .. } = perceived;
    let point = |in_metres| units.point::<P>(in_metres).to_variant();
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
        "points" => &units.points::<P>(&route.points),
        "apparent_position" => &point(route.apparent_position),
        "muffling" => route.muffling,
    };
    let mut values: VarDictionary = vdict! {
        "type" => &sound.type_name,
        "strength" => perception.strength,
        "clarity" => perception.clarity,
        "direction" => &units.direction::<P>(perception.direction).to_variant(),
        "apparent_position" => &point(perception.apparent_position),
        "estimated_position" => &point(perception.estimated_position),
        "uncertainty" => perception.uncertainty,
        "age" => perceived.age(),
        "is_repeat" => sound.is_repeat,
        "caption" => sound.sound_type.caption.as_str(),
        "position" => &point(sound.position),
        "emitter" => &path(perceived.emitter()),
        "receiver" => &path(perceived.receiver()),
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

/// None, with a message, from a thread and for values that `write` could not have given.
pub fn read<P: Point>(values: &AnyDictionary) -> Option<Perceived> {
    if !arguments::is_on_main_thread("from_dictionary()") {
        return None;
    }
    let complain = |key: &Key| {
        complain::error(format!(
            "from_dictionary() got a missing or wrong \"{key}\", and returns null. Pass what to_dictionary() returned."
        ));
    };
    read_fields::<P>(&Fields(values)).inspect_err(complain).ok()
}

#[expect(clippy::arc_with_non_send_sync, reason = "the core holds each sound in an `Arc`, whatever its data")]
fn read_fields<P: Point>(fields: &Fields) -> Result<Perceived, Key> {
    let type_name: StringName = fields.get("type")?.ok_or("type")?;
    let caption = fields.get::<GString>("caption")?.unwrap_or_default().to_string();
    let position = fields.vector::<P>("position")?;
    let sound = Sound {
        sound_type: Arc::new(SoundType { caption, ..SoundType::named(type_name.to_string()) }),
        type_name,
        position,
        places: None,
        loudness: 1.0,
        origin: Origin { lineage: fields.node("emitter")?.iter().map(number_of).collect(), ..Origin::default() },
        data: ScriptValue(plain_copy(&fields.0.get("data").unwrap_or_default()).ok_or("data")?),
        made_at: 0.0,
        source: None,
        is_repeat: fields.get("is_repeat")?.unwrap_or(false),
        number: u64::MAX,
    };
    let mut route = match fields.get::<AnyDictionary>("route")? {
        Some(route) => read_route::<P>(&Fields(&route)).map_err(|_| "route")?,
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
        direction: fields.vector::<P>("direction")?,
        apparent_position: fields.vector::<P>("apparent_position")?,
        estimated_position: fields.vector::<P>("estimated_position")?,
        uncertainty: fields.amount("uncertainty")?,
        heard_at: 0.0,
    };
    let age = fields.get("age")?.unwrap_or(0.0);
    if !f64::is_finite(age) {
        return Err("age");
    }
    let (clock, receiver) = (Clock::default(), fields.node("receiver")?.map(|node| node.instance_id()));
    clock.set(age);
    // It is on no map, so its points stay in the game's units.
    Ok(Perceived { perception, receiver, clock, units: Units { dimension: P::DIMENSION, ..Units::METRES } })
}

fn read_route<P: Point>(fields: &Fields) -> Result<Route, Key> {
    let points: PackedArray<P> = fields.get("points")?.unwrap_or_default();
    if !points.as_slice().iter().all(|point| point.lifted().is_finite()) {
        return Err("points");
    }
    let length = fields.amount("length")?;
    Ok(Route {
        barriers: Default::default(),
        reachable: true,
        distance: length,
        length,
        points: points.as_slice().iter().map(|point| to_core(point.lifted())).collect(),
        muffling: fields.amount("muffling")?,
        ..Route::unreachable(fields.vector::<P>("apparent_position")?)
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

    fn vector<P: Point>(&self, key: Key) -> Result<Vec3, Key> {
        let vector = to_core(self.get::<P>(key)?.unwrap_or_default().lifted());
        if vector.is_finite() { Ok(vector) } else { Err(key) }
    }

    /// None too if there is no node at the path here.
    fn node(&self, key: Key) -> Result<Option<Gd<Node>>, Key> {
        let path: NodePath = self.get(key)?.unwrap_or_default();
        Ok(space::root_viewport().and_then(|root| root.get_node_or_null(&path)))
    }
}
