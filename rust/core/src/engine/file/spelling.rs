//! Warnings for keys and types that are nearly known ones. Any other unknown word belongs to another part of the game.

use super::named_keys::NAMED_KEYS;
use super::problem::{Problem, quoted, shortened};
use super::sections::Section;
use super::values::{Item, TagParser};

const TAG_KEYS: [&str; 6] = ["type", "float_values", "string_values", "phys_list", "engine_list", "mesh_list"];
const ENGINE_KEYS: [&str; 2] = ["type", "connected_to"];
/// The types in the game Life, whose own files spell the brake in two ways.
pub const ENGINE_TYPES: [&str; 17] = [
    "hinge_gyro",
    "hinge_torque",
    "hinge_roll",
    "hinge_brake",
    "hinge_break",
    "hinge2_turn",
    "rotor",
    "tilt",
    "slider_force",
    "glue",
    "ball_brake",
    "push_relative",
    "push_absolute",
    "hover",
    "jet",
    "yaw_brake",
    "air_brake",
];
/// No slip makes a known word this long, and comparing takes time by the length.
const MAX_WORD_BYTES: usize = 40;

/// The known word that `word` is a slip away from, or a part of. `None` too when `word` is known.
fn nearly<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = word.trim().to_lowercase();
    if word.len() < 3 || word.len() > MAX_WORD_BYTES || known.contains(&word.as_str()) {
        return None;
    }
    let slips = |known: &str| strsim::osa_distance(&word, known);
    let is_near = |known: &&str| {
        let max_slips = if known.len() > 6 { 2 } else { 1 };
        slips(known) <= max_slips || known.split('_').any(|part| part == word)
    };
    known.iter().copied().filter(is_near).min_by_key(|known| slips(known))
}

/// As `nearly`, and also a key that starts like a known one: `pitch_low`, `gear_ratios`, `throttle_time`.
fn nearly_key<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    if key.len() > MAX_WORD_BYTES || known.contains(&key) {
        return None;
    }
    let starts_alike = |known: &&str| {
        let first_word = known.split('_').next().unwrap_or(known);
        (NAMED_KEYS.contains(known) || *known == "engine_list") && key.starts_with(first_word.trim_end_matches('s'))
    };
    let slips = |known: &&str| strsim::osa_distance(key, known);
    nearly(key, known).or_else(|| known.iter().copied().filter(starts_alike).min_by_key(slips))
}

/// The key of `section` that was probably meant as the missing `key`.
pub fn misspelling_of<'a>(section: &'a Section, key: &str) -> Option<&'a str> {
    let known = [&TAG_KEYS[..], &NAMED_KEYS].concat();
    section
        .entries
        .keys()
        .map(String::as_str)
        .filter(|written| nearly(written, &[key]).is_some() && !known.contains(written))
        .min()
}

/// A warning for a tag that is skipped, but was probably meant as an engine sound.
pub fn check_tag_type(tag: &Section) -> Option<Problem> {
    let written = tag.type_name();
    // "engine" and "sound" alone may well be other kinds of tag.
    let meant = nearly(&written, &["engine_sound"]).filter(|_| written.len() > "engine".len())?;
    let cause = format!("[{}] is skipped, since its type is {}", shortened(&tag.title), quoted(&written));
    Some(Problem::new(tag.entries.get("type")?.line(), format!("{cause}. Did you mean \"{meant}\"?")))
}

impl TagParser<'_> {
    pub fn check_tag_keys(&mut self, tag: &Section) {
        self.check_keys(tag, &[&TAG_KEYS[..], &NAMED_KEYS].concat());
    }

    pub fn check_engine_keys(&mut self, engine: &Section) {
        self.check_keys(engine, &ENGINE_KEYS);
        for key in NAMED_KEYS.into_iter().filter(|&key| !self.referenced.contains(key)) {
            if let Some(entry) = engine.entries.get(key) {
                let cause = format!("{key} is ignored in [{}]", shortened(&engine.title));
                self.warnings
                    .push(Problem::new(entry.line(), format!("{cause}. Move it to the sound's [tag:NAME] section.")));
            }
        }
    }

    /// `what` is what the word would be, were it known.
    pub fn check_words(&mut self, items: &[Item], what: &str, known: &[&str]) {
        if !self.work.may_check_spelling(items.len()) {
            return;
        }
        let slip = items.iter().find_map(|item| Some((item, nearly(&item.text, known)?)));
        if let Some((item, meant)) = slip {
            let message = format!(
                "{} is no known {what}, so the engine counts as throttled. Did you mean \"{meant}\"?",
                quoted(&item.text)
            );
            self.warnings.push(Problem::new(item.line, message));
        }
    }

    fn check_keys(&mut self, section: &Section, known: &[&str]) {
        if !self.work.may_check_spelling(section.entries.len() + section.stray_words.len()) {
            return;
        }
        let is_missing = |key: &&str| !section.entries.contains_key(*key);
        let mut found = Vec::new();
        for (key, entry) in section.entries.iter().filter(|(key, _)| !self.referenced.contains(*key)) {
            if let Some(meant) = nearly_key(key, known).filter(is_missing) {
                found.push(Problem::new(
                    entry.line(),
                    format!("the key {} is unknown, and is ignored. Did you mean {meant}?", quoted(key)),
                ));
            }
        }
        for (line, word) in &section.stray_words {
            if let Some(key) = known.iter().copied().filter(is_missing).find(|key| key == word) {
                found.push(Problem::new(
                    *line,
                    format!("{key} has no \"=\", and is ignored. Write it as {key} = VALUE."),
                ));
            }
        }
        found.sort_by_key(|problem| problem.line);
        self.warnings.extend(found);
    }
}
