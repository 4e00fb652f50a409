//! From a tag's section to the `Tag`.

use super::float_values;
use super::named_keys::NAMED_KEYS;
use super::problem::{Problem, WorkLimit, quoted, shortened};
use super::sections::{Section, Sections};
use super::spelling::misspelling_of;
use super::tag::{StreamPath, Tag};
use super::values::TagParser;
use crate::engine::EngineSound;

pub fn read(sections: &Sections, section: &Section, work: &mut WorkLimit) -> Result<Tag, Problem> {
    let mut parser = TagParser::new(sections, work);
    let sound = parser.curves_and_engines(section)?;
    let (streams, parts) = (parser.items(section, "string_values")?, parser.items(section, "phys_list")?);
    for part in &parts {
        parser.pattern(part, "phys_list")?;
    }
    if let Some(second) = streams.get(1) {
        let message = "string_values names several streams, and only the first plays. List them in layers instead.";
        parser.warnings.push(Problem::new(second.line, message));
    }
    let stream = streams.first().map_or(StreamPath { path: String::new(), line: section.line }, StreamPath::new);
    let mut tag = Tag {
        name: section.name.clone(),
        sound,
        stream: stream.path,
        stream_line: stream.line,
        layers: Vec::new(),
        coast_layers: Vec::new(),
        start_sound: None,
        stop_sound: None,
        parts: parts.into_iter().map(|item| item.text).collect(),
        warnings: Vec::new(),
    };
    parser.read_named_keys(section, &mut tag);
    if !tag.stream.is_empty() && !tag.layers.is_empty() {
        let message = "string_values does not play, since the tag has layers. Remove it, or list its stream in layers.";
        parser.warnings.push(Problem::new(tag.stream_line, message));
    }
    parser.check_tag_keys(section);
    tag.warnings = parser.warnings;
    Ok(tag)
}

impl TagParser<'_> {
    fn curves_and_engines(&mut self, section: &Section) -> Result<EngineSound, Problem> {
        let numbers = self.value(section, "float_values")?;
        if !["float_values", "string_values"].iter().chain(&NAMED_KEYS).any(|&key| section.entries.contains_key(key)) {
            return Err(says_nothing(section));
        }
        let engines = match self.value(section, "engine_list")? {
            Some(patterns) => self.engines(&patterns.items)?,
            None => vec![self.standard_engine(section)?],
        };
        match numbers {
            Some(numbers) => float_values::sound_of(&numbers, engines, section, &mut self.warnings),
            None => Ok(EngineSound { engines, ..EngineSound::standard() }),
        }
    }
}

fn says_nothing(section: &Section) -> Problem {
    let likely_keys = ["string_values", "layers", "float_values", "pitch"];
    let fix = match likely_keys.iter().find_map(|key| misspelling_of(section, key)) {
        Some(written) => format!("Correct the key {}, or add", quoted(written)),
        None => "Add".to_owned(),
    };
    let cause = format!("[{}] has no key that says how it sounds", shortened(&section.title));
    Problem::new(section.line, format!("{cause}. {fix} a line like: string_values = [\"engine.wav\"]"))
}
