//! Splits text into sections and keys. It never fails, so a broken value spoils nothing but itself.

use rustc_hash::FxHashMap;

use super::line::{Token, tokens};

pub struct Entry {
    /// The value's lines, each with its number. The first is the rest of the key's own line.
    pub lines: Vec<(usize, String)>,
    /// The line of an earlier value of the same key, which this one replaces.
    pub replaces: Option<usize>,
}

pub struct Section {
    /// What stands before the colon, in lower case: `engine`, `tag`.
    pub kind: String,
    /// What stands after it.
    pub name: String,
    /// Both, as the file spells them.
    pub title: String,
    pub line: usize,
    /// By key, in lower case.
    pub entries: FxHashMap<String, Entry>,
    /// The number and the first word, in lower case, of each line that is no key and no part of a value.
    pub stray_words: Vec<(usize, String)>,
}

#[derive(Default)]
pub struct Sections {
    list: Vec<Section>,
    by_kind_and_name: FxHashMap<(String, String), usize>,
    engines: Vec<usize>,
}

impl Entry {
    pub fn line(&self) -> usize {
        self.lines[0].0
    }
}

impl Section {
    /// The value of `type` in lower case, or nothing.
    pub fn type_name(&self) -> String {
        let lines = self.entries.get("type").into_iter().flat_map(|entry| &entry.lines);
        let name = lines.flat_map(|(_, line)| tokens(line)).find_map(|(_, token)| match token {
            Token::Word(name) | Token::Text(name) => Some(name),
            _ => None,
        });
        name.unwrap_or_default().trim().to_lowercase()
    }
}

impl Sections {
    pub fn split(text: &str) -> Self {
        let mut sections = Self::default();
        let mut section = sections.open("default", 1);
        let mut key = String::new();
        let mut value = ValueSoFar::default();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.trim_start();
            let entries = &mut sections.list[section].entries;
            if let Some(title) = title_of(line, value.goes_on()) {
                section = sections.open(title, number);
                (key, value) = Default::default();
            } else if let Some((name, rest)) = key_of(line, value.goes_on()) {
                key = name.to_lowercase();
                let replaces = entries.get(&key).map(Entry::line);
                entries.insert(key.clone(), Entry { lines: vec![(number, rest.to_owned())], replaces });
                value = ValueSoFar { depth: 0, expects_more: true };
                value.read(rest);
            } else if let Some(entry) = entries.get_mut(&key).filter(|_| value.goes_on() && !line.is_empty()) {
                entry.lines.push((number, line.to_owned()));
                value.read(line);
            } else if line.starts_with(char::is_alphabetic) {
                let word = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or(line);
                sections.list[section].stray_words.push((number, word.to_lowercase()));
            }
        }
        sections
    }

    pub fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = &Section> {
        self.list.iter().filter(move |section| section.kind == kind)
    }

    pub fn engines(&self) -> impl ExactSizeIterator<Item = &Section> {
        self.engines.iter().map(|&index| &self.list[index])
    }

    /// `[DEFAULT]`, and the keys above the first section.
    pub fn defaults(&self) -> &Section {
        &self.list[0]
    }

    /// A section that stands twice is one section.
    fn open(&mut self, title: &str, line: usize) -> usize {
        let (kind, name) = title.split_once(':').unwrap_or((title, ""));
        let (kind, name) = (kind.trim().to_lowercase(), name.trim().to_owned());
        *self.by_kind_and_name.entry((kind.clone(), name.clone())).or_insert_with(|| {
            if kind == "engine" && !name.is_empty() {
                self.engines.push(self.list.len());
            }
            let (entries, stray_words) = Default::default();
            self.list.push(Section { kind, name, title: title.to_owned(), line, entries, stray_words });
            self.list.len() - 1
        })
    }
}

#[derive(Default)]
struct ValueSoFar {
    depth: usize,
    /// It is empty, or ends in a comma.
    expects_more: bool,
}

impl ValueSoFar {
    fn goes_on(&self) -> bool {
        self.depth > 0 || self.expects_more
    }

    fn read(&mut self, line: &str) {
        for (_, token) in tokens(line) {
            match token {
                Token::Comment(_) => continue,
                Token::Open => self.depth += 1,
                Token::Close => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.expects_more = token == Token::Comma;
        }
    }
}

/// Inside a value, `[1, 2]` and `["a"]` are lists, but `[tag:x]` still starts a section.
fn title_of(line: &str, in_value: bool) -> Option<&str> {
    let inside = line.strip_prefix('[')?.trim_start();
    if in_value && !inside.starts_with(char::is_alphabetic) {
        return None;
    }
    Some(inside[..inside.find([']', ';', '#']).unwrap_or(inside.len())].trim_end())
}

/// Inside a value, `engine:acc` is a word, but `key = …` still starts a key.
fn key_of(line: &str, in_value: bool) -> Option<(&str, &str)> {
    let end =
        line.find(|letter: char| !(letter.is_alphanumeric() || letter.is_whitespace() || "_-./".contains(letter)))?;
    let (name, rest) = (line[..end].trim_end(), &line[end..]);
    let value =
        rest.strip_prefix('=').or(rest.strip_prefix(':').filter(|value| !in_value || value.starts_with(' ')))?;
    if name.is_empty() { None } else { Some((name, value)) }
}
