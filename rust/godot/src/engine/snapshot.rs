//! An engine sound's values at one moment, checked. An emitter takes them in each tick, so edits apply at once.

use godot::classes::AudioStream;
use godot::prelude::*;
use hammerite_core::engine::EngineSound;

#[derive(Default)]
pub struct Snapshot {
    pub rules: EngineSound,
    /// The name of each of `rules.engines`.
    pub names: Vec<StringName>,
    pub streams: Streams,
    pub parts: PackedStringArray,
    /// What was left out for being wrong, each with its fix.
    pub mistakes: Vec<String>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Streams {
    /// The one loop of an engine without layers.
    pub single: Option<Gd<AudioStream>>,
    /// Each with the drive at which it was recorded.
    pub layers: Vec<(Gd<AudioStream>, f32)>,
    pub start: Option<Gd<AudioStream>>,
    pub stop: Option<Gd<AudioStream>>,
}

impl Streams {
    pub fn loops(&self) -> impl Iterator<Item = &Gd<AudioStream>> {
        self.layers.iter().map(|(stream, _)| stream).chain(&self.single)
    }
}
