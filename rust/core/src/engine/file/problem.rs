//! What is wrong with a file, and the bound on the work that a file may cause.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// Counted from 1.
    pub line: usize,
    /// The cause, then the fix.
    pub message: String,
}

impl Problem {
    pub(super) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// The whole message: `path:line: cause and fix`.
    pub fn in_file(&self, path: &str) -> String {
        format!("{path}:{}: {}", self.line, self.message)
    }
}

/// What is left of the work that one file may cause. A real vehicle takes a small part of it.
pub struct WorkLimit {
    /// For matching patterns and expanding references.
    steps: usize,
    spelling_checks: usize,
}

impl Default for WorkLimit {
    fn default() -> Self {
        Self { steps: 40_000_000, spelling_checks: 2_000 }
    }
}

impl WorkLimit {
    /// Past this limit a file still loads, and its words go unchecked.
    pub fn may_check_spelling(&mut self, words: usize) -> bool {
        self.spelling_checks = self.spelling_checks.saturating_sub(words);
        self.spelling_checks > 0
    }

    pub fn spend(&mut self, steps: usize, line: usize) -> Result<(), Problem> {
        let message = "the file has too many patterns, engines and %(references)s to read quickly. \
                       Use fewer or simpler ones, or split the file.";
        self.steps = self.steps.checked_sub(steps).ok_or_else(|| Problem::new(line, message))?;
        Ok(())
    }
}

/// The user's text for a message: cut short, and without control characters.
pub fn shortened(text: &str) -> String {
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let start: String = characters.by_ref().take(60).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}

/// Names for a message: the first few, and how many more there are.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let start = names.by_ref().take(24).map(shortened).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => start,
        more => format!("{start} and {more} more"),
    }
}
