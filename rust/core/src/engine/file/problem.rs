//! What is wrong with a file, and the bound on the work that a file may cause.

#[derive(Clone, Debug, PartialEq, Eq)]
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

/// Steps left for matching patterns and expanding references. A real vehicle takes a thousandth of them.
pub struct WorkLimit(usize);

impl Default for WorkLimit {
    fn default() -> Self {
        Self(40_000_000)
    }
}

impl WorkLimit {
    pub fn spend(&mut self, steps: usize, line: usize) -> Result<(), Problem> {
        let message = "the file has too many patterns, engines and %(references)s to read quickly. \
                       Use fewer or simpler ones, or split the file.";
        self.0 = self.0.checked_sub(steps).ok_or_else(|| Problem::new(line, message))?;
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
