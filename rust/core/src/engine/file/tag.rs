//! One `engine_sound` tag, analysed.

use super::float_values;
use super::problem::{Problem, WorkLimit, shortened};
use super::sections::{Section, Sections};
use super::values::TagParser;
use crate::engine::EngineSound;

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// Without `tag:`.
    pub name: String,
    pub sound: EngineSound,
    /// The stream's path from the file's folder, with forward slashes; empty when the tag names none.
    pub stream: String,
    pub stream_line: usize,
    /// Patterns for the name of the node that the sound sits on.
    pub parts: Vec<String>,
    pub warnings: Vec<Problem>,
}

impl Tag {
    pub(super) fn read(sections: &Sections, section: &Section, work: &mut WorkLimit) -> Result<Self, Problem> {
        let mut parser = TagParser { sections, work, warnings: Vec::new() };
        let mut required = |key: &str, example: &str| {
            let cause = format!("[{}] has no {key}", shortened(&section.title));
            let missing = Problem::new(section.line, format!("{cause}. Add a line like: {key} = {example}"));
            parser.value(section, key)?.ok_or(missing)
        };
        let numbers = required("float_values", "[1,2,1, 1,5,1, 0,0.5,1, 1]")?;
        let patterns = required("engine_list", "[\".*engine:acc\"]")?;
        let engines = parser.engines(&patterns.items)?;
        let sound = float_values::sound_of(&numbers, engines, &mut parser.warnings)?;

        let mut items = |key| parser.value(section, key).map(|value| value.map_or(Vec::new(), |value| value.items));
        let (streams, parts) = (items("string_values")?, items("phys_list")?);
        for part in &parts {
            parser.pattern(part, "phys_list")?;
        }
        if let Some(second) = streams.get(1) {
            let message = "string_values names several streams, and only the first plays. Give each a tag of its own.";
            parser.warnings.push(Problem::new(second.line, message));
        }
        Ok(Self {
            name: section.name.clone(),
            sound,
            stream: streams.first().map_or(String::new(), |item| item.text.trim().replace('\\', "/")),
            stream_line: streams.first().map_or(section.line, |item| item.line),
            parts: parts.into_iter().map(|item| item.text).collect(),
            warnings: parser.warnings,
        })
    }

    /// The text that must equal something outside the file: what scripts, nodes and streams are called.
    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        let engines = self.sound.engines.iter().map(|engine| &engine.name);
        [&self.name, &self.stream].into_iter().chain(&self.parts).chain(engines)
    }
}
