//! Regular expressions that match a whole name, in time bounded by the name's length.

use regex_lite::{Regex, RegexBuilder};

const MAX_CHARACTERS: usize = 256;
/// Matching visits each state at most once for each character. These are the sizes that a pattern is tried in.
const STATE_LIMITS: [usize; 3] = [32, 128, 512];
const BYTES_PER_STATE: usize = 40;

#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    states: usize,
}

impl Pattern {
    /// The error says what is wrong with `text`.
    pub fn new(text: &str) -> Result<Self, String> {
        if text.chars().count() > MAX_CHARACTERS {
            return Err(format!("it is longer than {MAX_CHARACTERS} characters"));
        }
        let build = |text: &str, states: usize| {
            RegexBuilder::new(text).size_limit(states * BYTES_PER_STATE).build().map_err(|error| error.to_string())
        };
        // Alone first: `a)(b` would pass between the anchors' brackets.
        build(text, STATE_LIMITS[2])?;
        let anchored = format!(r"\A(?:{text})\z");
        let sized = |states| build(&anchored, states).map(|regex| Self { regex, states });
        sized(STATE_LIMITS[0]).or_else(|_| sized(STATE_LIMITS[1])).or_else(|_| sized(STATE_LIMITS[2]))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.regex.is_match(name)
    }

    /// The most steps that `matches` takes on `name`.
    pub(super) fn steps(&self, name: &str) -> usize {
        self.states * (name.len() + 1)
    }
}
