//! The items of a key's value, with `%(name)s` references filled in and lists flattened.

use rustc_hash::FxHashSet;

use super::line::{Token, code_of, tokens};
use super::problem::{Problem, WorkLimit, quoted};
use super::sections::{Section, Sections};

/// Python's ConfigParser, which these files are written for, allows as many.
const MAX_REFERENCE_DEPTH: usize = 10;
/// What reading a byte costs, in steps of the work limit.
const STEPS_PER_BYTE: usize = 16;

pub struct Item {
    pub text: String,
    pub line: usize,
    /// The width of the blanks before it. The start of a line counts as very wide.
    pub gap: usize,
}

pub struct Value {
    /// The key's line.
    pub line: usize,
    pub items: Vec<Item>,
    pub comments: String,
}

impl Value {
    /// Opens a value that is one string, such as `"[0.8, 2.4]"`: some tools put quotes round every value.
    pub fn unquote(&mut self) {
        let [whole] = &self.items[..] else { return };
        let mut items = Vec::new();
        for (gap, token) in tokens(&whole.text) {
            match token {
                Token::Word(text) | Token::Text(text) => {
                    items.push(Item { text: text.to_owned(), line: whole.line, gap })
                }
                Token::Unclosed => return,
                Token::Open | Token::Close | Token::Comma | Token::Comment(_) => {}
            }
        }
        self.items = items;
    }
}

/// Reads the values of one engine sound.
pub struct TagParser<'a> {
    pub sections: &'a Sections,
    pub work: &'a mut WorkLimit,
    pub warnings: Vec<Problem>,
    /// The keys that `%(name)s` has stood for so far.
    pub referenced: FxHashSet<String>,
}

impl<'a> TagParser<'a> {
    pub fn new(sections: &'a Sections, work: &'a mut WorkLimit) -> Self {
        Self { sections, work, warnings: Vec::new(), referenced: FxHashSet::default() }
    }

    /// `None` when the section lacks the key.
    pub fn value(&mut self, section: &Section, key: &str) -> Result<Option<Value>, Problem> {
        let Some(entry) = section.entries.get(key) else { return Ok(None) };
        let mut value = Value { line: entry.line(), items: Vec::new(), comments: String::new() };
        if let Some(earlier) = entry.replaces {
            let message = format!("{key} is also set on line {earlier}, and only this one counts. Remove one of them.");
            self.warnings.push(Problem::new(value.line, message));
        }
        let mut depth = 0_usize;
        for (line, written) in &entry.lines {
            let line = *line;
            let fail = |fix: &str| Err(Problem::new(line, format!("{key} has {fix}.")));
            self.work.spend(written.len() * STEPS_PER_BYTE + 1, line)?;
            if let Some((_, Token::Comment(comment))) = tokens(written).last() {
                value.comments.push_str(comment);
            }
            let code = self.expand(section, code_of(written), line, 0)?;
            for (index, (gap, token)) in tokens(&code).enumerate() {
                let gap = if index == 0 { usize::MAX } else { gap };
                match token {
                    Token::Word(word) => value.items.push(Item { text: word.to_owned(), line, gap }),
                    Token::Text(text) => value.items.push(Item { text: unescaped(text), line, gap }),
                    Token::Unclosed => return fail("a string that does not end. Add its closing quote"),
                    Token::Open => depth += 1,
                    Token::Close if depth == 0 => {
                        return fail("a closing bracket too many. Remove it, or add the \"[\"");
                    }
                    Token::Close => depth -= 1,
                    Token::Comma | Token::Comment(_) => {}
                }
            }
        }
        if depth > 0 {
            let fix = "Add the closing bracket, before any \";\" or \"#\", which start a comment.";
            return Err(Problem::new(value.line, format!("{key} has a list that does not end. {fix}")));
        }
        Ok(Some(value))
    }

    /// Empty when the section lacks the key.
    pub fn items(&mut self, section: &Section, key: &str) -> Result<Vec<Item>, Problem> {
        Ok(self.value(section, key)?.map_or(Vec::new(), |value| value.items))
    }

    fn expand(&mut self, section: &Section, code: &str, line: usize, depth: usize) -> Result<String, Problem> {
        let mut expanded = String::new();
        let mut rest = code;
        while let Some((before, name, after)) = first_reference(rest) {
            let key = name.to_lowercase();
            let entry = section.entries.get(&key).or(self.sections.defaults().entries.get(&key));
            let fail = |fix: &str| Err(Problem::new(line, format!("the reference to {} {fix}.", quoted(name))));
            let Some(entry) = entry else { return fail("names no key. Define it in the same section") };
            if depth == MAX_REFERENCE_DEPTH {
                return fail("leads back to itself, or is nested over ten deep. Write the value out");
            }
            self.referenced.insert(key);
            expanded.push_str(before);
            for (_, written) in &entry.lines {
                self.work.spend((written.len() + 8) * STEPS_PER_BYTE, line)?;
                expanded += &self.expand(section, code_of(written), line, depth + 1)?;
            }
            rest = after;
        }
        Ok(expanded + rest)
    }
}

fn first_reference(code: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = code.split_once("%(")?;
    let (name, after) = rest.split_once(")s")?;
    Some((before, name, after))
}

/// As in Python, a backslash stays unless it escapes a quote or another backslash: `"\d"` and `"\\d"` are the same.
fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && matches!(next, '\\' | '"' | '\''));
        plain.push(escaped.unwrap_or(character));
    }
    plain
}
