//! One `engine_sound` tag, analysed.

use super::layout;
use super::problem::{Budget, Problem, shortened};
use super::sections::{Section, Sections};
use super::values::Reader;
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
    pub(super) fn read(sections: &Sections, section: &Section, budget: &mut Budget) -> Result<Self, Problem> {
        let mut reader = Reader { sections, budget, warnings: Vec::new() };
        let mut required = |key: &str, example: &str| {
            let cause = format!("[{}] has no {key}", shortened(&section.title));
            let missing = Problem::new(section.line, format!("{cause}. Add a line like: {key} = {example}"));
            reader.value(section, key)?.ok_or(missing)
        };
        let numbers = required("float_values", "[1,2,1, 1,5,1, 0,0.5,1, 1]")?;
        let patterns = required("engine_list", "[\".*engine:acc\"]")?;
        let engines = reader.engines(&patterns.items)?;
        let sound = layout::sound_of(&numbers, engines, &mut reader.warnings)?;

        let mut items = |key| reader.value(section, key).map(|value| value.map_or(Vec::new(), |value| value.items));
        let (streams, parts) = (items("string_values")?, items("phys_list")?);
        for part in &parts {
            reader.pattern(part, "phys_list")?;
        }
        if let Some(second) = streams.get(1) {
            let message = "string_values names several streams, and only the first plays. Give each a tag of its own.";
            reader.warnings.push(Problem::new(second.line, message));
        }
        Ok(Self {
            name: section.name.clone(),
            sound,
            stream: streams.first().map_or(String::new(), |item| item.text.trim().replace('\\', "/")),
            stream_line: streams.first().map_or(section.line, |item| item.line),
            parts: parts.into_iter().map(|item| item.text).collect(),
            warnings: reader.warnings,
        })
    }
}
