//! Finds the errors, warnings, panics and leaks in what Godot prints.

const HEADINGS: [&str; 5] = ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:", "Leaked instance:"];
const ANYWHERE: [&str; 3] = ["panicked at", "[panic ", "Program crashed with signal"];
const HARMLESS: [&str; 2] = [
    // Said by every run on a virtual screen.
    "WARNING: Could not set V-Sync mode",
    // Without threads, Godot never frees the groups of tasks that its servers start. The addon starts none.
    "ERROR: Pages in use exist at exit in PagedAllocator: N16WorkerThreadPool5GroupE",
];

/// Each complaint in `lines`, with the rest of its text and the indented lines that say where it came from.
pub fn complaints(lines: &[String]) -> Vec<String> {
    let sections = lines.chunk_by(|_, next| !is_complaint(next));
    let complaint = |section: &[String]| {
        let origin = section.iter().position(|line| line.trim_start().starts_with("at: ")).unwrap_or(0);
        let indented = section[origin + 1..].iter().take_while(|line| line.starts_with([' ', '\t'])).count();
        section[..=origin + indented].join("\n")
    };
    let is_harmless = |line: &str| HARMLESS.iter().any(|start| line.starts_with(start));
    sections.filter(|section| is_complaint(&section[0]) && !is_harmless(&section[0])).map(complaint).collect()
}

/// A panic or a script error is a defect even in a test that expects a message.
pub fn is_defect(complaint: &str) -> bool {
    complaint.starts_with("SCRIPT ERROR:") || ANYWHERE.iter().any(|sign| complaint.contains(sign))
}

fn is_complaint(line: &str) -> bool {
    let line = line.strip_prefix("USER ").unwrap_or(line);
    HEADINGS.iter().any(|heading| line.starts_with(heading)) || ANYWHERE.iter().any(|sign| line.contains(sign))
}

/// `line` without the terminal's colour codes.
pub fn plain(line: &str) -> String {
    let mut parts = line.split('\u{1b}');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + part.split_once('m').map_or(part, |(_, rest)| rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_keeps_its_origin_and_nothing_else() {
        let lines = ["hello", "ERROR: no map", "   at: f (a.cpp:1)", "bye", "  indented", "WARNING: leaked"];
        assert_eq!(complaints(&lines.map(String::from)), ["ERROR: no map\n   at: f (a.cpp:1)", "WARNING: leaked"]);
    }

    #[test]
    fn a_complaint_may_have_several_lines_but_hides_no_other() {
        let lines = ["ERROR: one", "ERROR: two", "and more", "   at: f (a.cpp:1)", "bye"];
        assert_eq!(complaints(&lines.map(String::from)), ["ERROR: one", "ERROR: two\nand more\n   at: f (a.cpp:1)"]);
    }

    #[test]
    fn a_panic_is_a_defect_in_either_form() {
        let lines = ["ERROR: [panic src/a.rs:1]  oops", "thread 'mix' panicked at src/a.rs:1:1:"].map(String::from);
        assert_eq!(complaints(&lines).iter().filter(|complaint| is_defect(complaint)).count(), 2);
    }

    #[test]
    fn colours_do_not_hide_a_heading() {
        assert_eq!(plain("\u{1b}[1;31mERROR:\u{1b}[0;91m oops"), "ERROR: oops");
    }
}
