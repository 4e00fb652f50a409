//! One `engine_sound` tag, analysed.

use super::problem::Problem;
use super::values::Item;
use crate::engine::EngineSound;

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// Without `tag:`.
    pub name: String,
    pub sound: EngineSound,
    /// The path of the one loop, as in a `StreamPath`; empty when the tag names none.
    pub stream: String,
    pub stream_line: usize,
    /// Loops that play in place of `stream`, each with the drive at which it was recorded. They pass `check_layers`.
    pub layers: Vec<(StreamPath, f32)>,
    /// The same for the loops that take over as the throttle shuts.
    pub coast_layers: Vec<(StreamPath, f32)>,
    pub start_sound: Option<StreamPath>,
    pub stop_sound: Option<StreamPath>,
    /// Patterns for the name of the node that the sound sits on.
    pub parts: Vec<String>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StreamPath {
    /// From the file's folder, with forward slashes.
    pub path: String,
    pub line: usize,
}

impl StreamPath {
    pub(super) fn new(item: &Item) -> Self {
        Self { path: item.text.trim().replace('\\', "/"), line: item.line }
    }
}

impl Tag {
    /// The path of every stream that the tag names.
    pub fn stream_paths(&self) -> impl Iterator<Item = &String> {
        let layers = self.layers.iter().chain(&self.coast_layers).map(|(stream, _)| stream);
        let named = layers.chain(&self.start_sound).chain(&self.stop_sound);
        named.map(|stream| &stream.path).chain([&self.stream]).filter(|path| !path.is_empty())
    }
}
