//! What a script may ask a map's hearing. A question that is refused gets a message and an empty answer.

use godot::prelude::*;
use hammerite_core::hearing::{Sound, Verdict};

use super::receiver_state::ReceiverState;
use super::registration::given_listener;
use super::stateful::Stateful;
use crate::audio::entry::places_of;
use crate::results::earshot_view::EarshotView;
use crate::results::perceived::Perceived;
use crate::support::arguments::{self, Nullable};
use crate::support::culprit::Culprit;
use crate::support::node_handle::NodeHandle;
use crate::support::script_value::ScriptValue;
use crate::support::units::Point;
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;
use crate::world::sneaking;

/// A sound that a script asks about, and does not make.
pub struct Question<P> {
    pub type_name: StringName,
    pub position: P,
    pub emitter: Nullable<Node>,
    pub loudness: f64,
}

impl<P: Point> Question<P> {
    pub fn hearers<Receiver: Inherits<Node>>(self, map: &MapHandle) -> Array<Gd<Receiver>> {
        let hearers = self.ask(map, |map, sound| map.hearing.who_would_hear(&mut map.host, &sound));
        hearers.into_iter().flatten().filter_map(|handle| handle.node()?.try_cast().ok()).collect()
    }

    pub fn preview<Heard: GodotClass>(self, map: &MapHandle, wrap: fn(Perceived) -> Gd<Heard>) -> Array<Gd<Heard>> {
        let preview = |map: &mut Map, sound| {
            let perceptions = map.hearing.preview(&mut map.host, sound).into_iter();
            let heard = perceptions.map(|perception| {
                let receiver = map.hearing.listeners.node(perception.listener).and_then(NodeHandle::node);
                wrap(map.perceived(perception, receiver.map(|it| it.instance_id())))
            });
            heard.collect()
        };
        self.ask(map, preview).unwrap_or_default()
    }

    /// From the sound's position, for steps that sound like it.
    pub fn quietest_path(self, map: &MapHandle, to: P) -> PackedArray<P> {
        if arguments::position(self.emitter.id(), "get_quietest_path()'s to", to.lifted()).is_none() {
            return PackedArray::new();
        }
        let find = |map: &mut Map, step| {
            let units = map.host.units;
            units.points(&sneaking::quietest_path(map, &step, units.read(to)))
        };
        self.ask(map, find).unwrap_or_default()
    }

    pub fn earshot(self, map: &MapHandle) -> Option<EarshotView> {
        let find = |map: &mut Map, sound: Sound<_, _>| {
            let level = map.host.level.as_mut()?;
            let earshot = level.earshot(sound.position, sound.sound_type, sound.loudness, 1.0);
            Some(EarshotView::new(earshot, level.pose(), map.host.units))
        };
        self.ask(map, find).flatten()
    }

    pub fn explain(self, map: &MapHandle, listener: Nullable<impl Stateful<ReceiverState>>) -> GString {
        const REFUSED: &str = "refused: the log says why";
        let Some(listener) = given_listener("explain()", listener) else { return REFUSED.into() };
        let id = match listener.bind().state().listener_on(map) {
            Ok(id) => id,
            Err(reason) => return format!("not listening: {reason}").as_str().into(),
        };
        let explain = |map: &mut Map, sound: Sound<_, _>| {
            let verdict = map.hearing.explain(&mut map.host, &sound, id);
            if let (Verdict::NoRoute, Some(level)) = (&verdict, &map.host.level)
                && let Some(limit) = level.name_passed_limit()
            {
                return format!("no route was found, because {limit}");
            }
            let mut words = vec![verdict.to_string()];
            let ear = map.hearing.listeners.node(id).and_then(NodeHandle::position).map(|it| map.host.units.read(it));
            let placed = ear.and_then(|ear| {
                map.hearing.placed_for(&mut map.host, &sound, sound.sound_type.ear(ear, f32::INFINITY))
            });
            let sound = placed.unwrap_or(sound);
            if let (Some(ear), Some(level)) = (ear, &mut map.host.level) {
                if matches!(verdict, Verdict::NoRoute | Verdict::RouteTooLong { .. }) {
                    words.extend(level.name_obstacle(sound.position, ear).map(|name| format!("{name} is in the way")));
                }
                if verdict.has_route() {
                    words.extend(level.name_found_doors(sound.position, sound.sound_type.ear(ear, f32::INFINITY)));
                }
            }
            words.join("; ")
        };
        self.ask(map, explain).as_deref().unwrap_or(REFUSED).into()
    }

    fn ask<R>(self, map: &MapHandle, answer: impl FnOnce(&mut Map, Sound<StringName, ScriptValue>) -> R) -> Option<R> {
        let (position, loudness) = arguments::sound(self.emitter.id(), self.position.lifted(), self.loudness)?;
        map.with(|map| {
            if !map.prepare_answer() {
                return None;
            }
            let places = self.emitter.0.as_ref().and_then(|node| places_of(node, &self.type_name, map.host.units));
            let sound = map.new_sound(self.type_name, map.host.units.to_metres(position), self.emitter.0, loudness);
            Some(answer(map, Sound { places, ..sound }))
        })?
    }
}

pub fn noise_at(map: &MapHandle, position: impl Point) -> f32 {
    if arguments::position(Culprit::Nobody, "the position in get_noise_at()", position.lifted()).is_none() {
        return 0.0;
    }
    let noise = |map: &mut Map| {
        let position = map.host.units.read(position);
        map.prepare_answer().then(|| map.hearing.noise_at(&mut map.host, position))
    };
    map.with(noise).flatten().unwrap_or(0.0)
}
