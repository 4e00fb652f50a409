//! An engine sound's values at one moment, checked. An emitter takes them in each tick, so edits apply at once.

use godot::classes::AudioStream;
use godot::prelude::*;
use hammerite_core::engine::EngineSound;

use super::mistakes::Mistake;

#[derive(Default)]
pub struct Snapshot {
    pub rules: EngineSound,
    /// The name of each of `rules.engines`.
    pub names: Vec<StringName>,
    pub streams: Streams,
    pub parts: PackedStringArray,
    /// What was left out for being wrong, each with its fix.
    pub mistakes: Vec<Mistake>,
}

impl Snapshot {
    /// The engine that `name` means: an empty one stands for a sound's only engine. The error is a whole message.
    pub fn engine_called(&self, name: &StringName) -> Result<&StringName, String> {
        let known = || self.names.iter().map(StringName::to_string).collect::<Vec<_>>().join(", ");
        match (self.names.iter().find(|&known| known == name), &self.names[..]) {
            (Some(found), _) => Ok(found),
            (None, []) => {
                Err(format!("there is no engine \"{name}\": the emitter has no engine_sound. Give it one first."))
            }
            (None, [only]) if name.is_empty() => Ok(only),
            _ if name.is_empty() => {
                Err(format!("an engine's name is empty, but the sound has several. Use one of: {}.", known()))
            }
            _ => Err(format!("there is no engine \"{name}\" in this engine sound. Use one of: {}.", known())),
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Streams {
    /// The one loop of an engine without layers.
    pub single: Option<Gd<AudioStream>>,
    /// Each with the drive at which it was recorded.
    pub layers: Vec<(Gd<AudioStream>, f32)>,
    /// The same for those that take over as the throttle shuts.
    pub coast_layers: Vec<(Gd<AudioStream>, f32)>,
    pub start: Option<Gd<AudioStream>>,
    pub stop: Option<Gd<AudioStream>>,
}

impl Streams {
    pub fn loops(&self) -> impl Iterator<Item = &Gd<AudioStream>> {
        self.layers.iter().chain(&self.coast_layers).map(|(stream, _)| stream).chain(&self.single)
    }
}
