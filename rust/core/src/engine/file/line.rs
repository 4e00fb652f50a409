//! Cuts one line of a value into words, strings, commas, brackets and a comment.

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    /// Anything without quotes, up to the next comma or bracket.
    Word(&'a str),
    /// What stands between quotes, escapes included.
    Text(&'a str),
    /// A string that the line does not close.
    Unclosed,
    Comma,
    Open,
    Close,
    Comment(&'a str),
}

/// Yields each token with the width of the blanks before it.
pub fn tokens(line: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = rest.trim_start();
        let blanks = &rest[..rest.len() - start.len()];
        let first = start.chars().next()?;
        let after = &start[first.len_utf8()..];
        let token;
        (token, rest) = match first {
            ';' | '#' => (Token::Comment(after), ""),
            ',' => (Token::Comma, after),
            '[' | '(' => (Token::Open, after),
            ']' | ')' => (Token::Close, after),
            '"' => string(after, &['"']),
            '\'' => string(after, &['\'']),
            '“' | '”' | '„' => string(after, &['”', '“', '"']),
            '‘' | '’' => string(after, &['’', '‘', '\'']),
            // Python's raw strings, which is what these files' patterns often are.
            'r' if after.starts_with('"') => string(&after[1..], &['"']),
            'r' if after.starts_with('\'') => string(&after[1..], &['\'']),
            _ => word(start),
        };
        Some((blanks.chars().map(|blank| if blank == '\t' { 4 } else { 1 }).sum(), token))
    })
}

/// The line without its comment.
pub fn code_of(line: &str) -> &str {
    match tokens(line).last() {
        Some((_, Token::Comment(comment))) => line[..line.len() - comment.len() - 1].trim(),
        _ => line.trim(),
    }
}

fn string<'a>(text: &'a str, closers: &[char]) -> (Token<'a>, &'a str) {
    let mut escaped = false;
    for (at, character) in text.char_indices() {
        if !escaped && closers.contains(&character) {
            return (Token::Text(&text[..at]), &text[at + character.len_utf8()..]);
        }
        escaped = !escaped && character == '\\';
    }
    (Token::Unclosed, "")
}

/// Brackets that open inside a word belong to it: `%(name)s`, `wheel[1-3]`.
fn word(text: &str) -> (Token<'_>, &str) {
    let mut depth = 0_usize;
    let end = text.find(|character| match character {
        '[' | '(' => {
            depth += 1;
            false
        }
        ']' | ')' if depth > 0 => {
            depth -= 1;
            false
        }
        ',' | ';' | '#' | ']' | ')' => true,
        _ => false,
    });
    let word = text[..end.unwrap_or(text.len())].trim_end();
    (Token::Word(word), &text[word.len()..])
}
