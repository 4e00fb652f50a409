//! From a tag's `engine_list` to the engines that it means.

use super::problem::{Problem, listed, quoted, shortened};
use super::sections::Section;
use super::spelling::ENGINE_TYPES;
use super::values::{Item, TagParser};
use crate::engine::{Engine, EngineKind, Pattern};

const MAX_ENGINES: usize = 256;
/// What compiling the largest pattern costs, in steps of the work limit.
const STEPS_PER_PATTERN: usize = 10_000;

impl<'a> TagParser<'a> {
    pub fn pattern(&mut self, item: &Item, key: &str) -> Result<Pattern, Problem> {
        self.work.spend(STEPS_PER_PATTERN, item.line)?;
        Pattern::new(&item.text).map_err(|why| {
            let fix = "Write \".*\" for any text, and put a backslash before a bracket that stands for itself.";
            Problem::new(
                item.line,
                format!("{} in {key} is a bad regular expression: {why}. {fix}", quoted(&item.text)),
            )
        })
    }

    /// In the order of the patterns, then of the file; each once. Their factors are 1.
    pub fn engines(&mut self, patterns: &[Item]) -> Result<Vec<Engine>, Problem> {
        let mut engines: Vec<Engine> = Vec::new();
        for item in patterns {
            for (name, section) in self.matches(item)? {
                if engines.iter().any(|engine| engine.name == name) {
                    continue;
                }
                if engines.len() == MAX_ENGINES {
                    let message =
                        format!("engine_list matches over {MAX_ENGINES} engines. Split the sound into several tags.");
                    return Err(Problem::new(item.line, message));
                }
                let kind = section.map_or(Ok(EngineKind::Throttled), |section| self.kind_of(section))?;
                engines.push(Engine { name: name.to_owned(), kind, factor: 1.0 });
            }
        }
        Ok(engines)
    }

    /// The one engine of a `tag` without `engine_list`. In a file that describes others, the list was forgotten.
    pub fn standard_engine(&mut self, tag: &Section) -> Result<Engine, Problem> {
        let (engine, sections) = (Engine::standard(), self.sections);
        let is_described = match sections.engines().find(|section| section.name == engine.name) {
            Some(section) => self.kind_of(section)? == engine.kind,
            None => sections.engines().len() == 0,
        };
        if !is_described {
            let message = format!(
                "[{}] has no engine_list, so it has one throttled engine, {}. To use the file's own, list them in \
                 engine_list: {}.",
                shortened(&tag.title),
                engine.name,
                listed(sections.engines().map(|section| section.title.as_str()))
            );
            self.warnings.push(Problem::new(tag.line, message));
        }
        Ok(engine)
    }

    fn kind_of(&mut self, engine: &Section) -> Result<EngineKind, Problem> {
        let has = |items: &[Item], word: &str| items.iter().any(|item| item.text.trim().eq_ignore_ascii_case(word));
        let types = self.items(engine, "type")?;
        let mut kind = EngineKind::Throttled;
        if has(&types, "hinge_gyro") {
            kind = EngineKind::Gyro;
        } else if has(&types, "hinge_torque") {
            let connections = self.items(engine, "connected_to")?;
            if has(&connections, "half_lock") {
                kind = EngineKind::AutoLock;
            } else {
                self.check_words(&connections, "kind of connection", &["half_lock"]);
            }
        } else {
            self.check_words(&types, "type of engine", &ENGINE_TYPES);
        }
        self.check_engine_keys(engine);
        Ok(kind)
    }

    /// The names and sections that one pattern matches. With no engine in the file, the pattern itself names one.
    fn matches<'b>(&mut self, item: &'b Item) -> Result<Vec<(&'b str, Option<&'b Section>)>, Problem>
    where
        'a: 'b,
    {
        let pattern = self.pattern(item, "engine_list")?;
        let sections = self.sections;
        if sections.engines().len() == 0 {
            return name_in(item).map(|name| vec![(name, None)]);
        }
        let mut found = Vec::new();
        for section in sections.engines() {
            let tidy = format!("engine:{}", section.name);
            let untidy = Some(&section.title).filter(|&title| *title != tidy);
            for title in [&tidy].into_iter().chain(untidy) {
                self.work.spend(pattern.steps(title), item.line)?;
                if pattern.matches(title) {
                    found.push((section.name.as_str(), Some(section)));
                    break;
                }
            }
        }
        if found.is_empty() {
            let known = listed(sections.engines().map(|section| section.title.as_str()));
            let cause = format!("{} in engine_list matches no engine", quoted(&item.text));
            return Err(Problem::new(item.line, format!("{cause}. It must match the whole of one of: {known}.")));
        }
        Ok(found)
    }
}

fn name_in(pattern: &Item) -> Result<&str, Problem> {
    let text = pattern.text.as_str();
    let name = match text.to_ascii_lowercase().rfind("engine:") {
        Some(at) => &text[at + "engine:".len()..],
        None => text.trim_start_matches('^').trim_start_matches(".*"),
    };
    match name.trim_end_matches('$').trim() {
        "" => {
            let fix = "Write it like \".*engine:acc\", or add [engine:NAME] sections.";
            Err(Problem::new(pattern.line, format!("{} in engine_list names no engine. {fix}", quoted(text))))
        }
        name => Ok(name),
    }
}
