//! A broken file gets the line, the cause and the fix.

use hammerite_core::engine::MAX_FILE_BYTES;

use crate::{NUMBERS, PATTERNS, edited, excavator, read};

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &[&str]) {
    let problem = read(text).unwrap_err();
    assert!(problem.line == line && words.iter().all(|word| problem.message.contains(word)), "{problem:?}");
}

fn warnings(numbers: &str) -> Vec<String> {
    read(edited(NUMBERS, numbers)).unwrap().warnings.into_iter().map(|warning| warning.message).collect()
}

#[test]
fn a_wrong_count_says_how_many_and_why() {
    assert_refused(&edited(",0.12]", "]"), 17, &["has 11", "needs 12", "needs 13", "3 engines (acc, turn, arm)"]);
    assert_refused(&edited("0.", "0,"), 17, &["has 15", "Decimals take a point"]);
}

#[test]
fn a_bad_value_is_named_with_its_own_line() {
    for bad in ["five", "nan", "inf", "1e99", "5 1", "\"\""] {
        assert_refused(&edited("1,5,1,", &format!("\n\n1,{bad},1,")), 19, &[bad, "not a number"]);
    }
    assert_refused(&edited("1,5,1,", "\n1,5,-2,"), 18, &["exponent of the volume", "negative (-2)"]);
}

#[test]
fn a_bad_pattern_is_named() {
    assert_refused(&edited(".*engine:turn", "engine:(turn"), 20, &["engine:(turn", "bad regular expression"]);
    assert_refused(&edited(".*engine:turn", "a)(b"), 20, &["bad regular expression"]);
    assert_refused(&edited(".*phys_body", "*phys_body"), 19, &["phys_list", "bad regular expression"]);
}

#[test]
fn a_pattern_must_match_a_whole_name() {
    assert_refused(&edited(".*engine:turn", "engine:tur"), 20, &["no engine", "engine:acc, engine:turn, engine:arm"]);
}

#[test]
fn broken_syntax_in_a_sound_key_is_refused() {
    assert_refused(&edited("0.12]", "0.12"), 17, &["float_values", "does not end"]);
    assert_refused(&edited("0.12]", "0.12]]"), 17, &["bracket too many"]);
    assert_refused(&edited("wav\"", "wav"), 18, &["string_values", "closing quote"]);
    assert_refused(&edited("0.12]", "%(arm)s]"), 17, &["\"arm\"", "names no key"]);
    assert_refused(&edited("0.12]", "%(float_values)s]"), 17, &["leads back to itself"]);
    assert_refused(&edited("engine_list", "engines"), 17, &["needs 10", "the tag has no engine_list"]);
    assert_refused("[tag:a]\ntype = engine_sound\nlayer = [(a.wav, 0)]", 1, &["how it sounds", "the key \"layer\""]);
    assert_refused("", 1, &["no engine sound"]);
}

#[test]
fn a_long_tag_that_lost_a_value_is_warned_of() {
    let long = ["1", "1", "2", "1", "1", "5", "1", "0", "0.5", "1", "1", "0.2", "0.12"];
    // Losing an earlier value leaves a sensible short tag, which only spacing or a comment gives away.
    for lost in 4..long.len() {
        let left = [&long[..lost], &long[lost + 1..]].concat();
        assert!(warnings(&format!("[{}]", left.join(", ")))[0].contains("lost a value"), "{left:?}");
    }
    assert_eq!(warnings("[1,   1,1,   1,5,1,   0,0.5,1,   1,0.2,0.12]").len(), 1);
    assert_eq!(warnings("[1,1,1,1,5,1,0,0.5,1,1,0.2,0.12] ; Throttle factor first.").len(), 1);
}

#[test]
fn a_sensible_short_tag_is_not_warned_of() {
    for curves in
        ["1,1,1, 1,5,1, 0,0.5,1", "0,0.8,0.4, 1,4,0.8, 1,1,1", "0.001,5,1.4, 0,40,1, 0,0.5,1", "2,1,1, 1,5,1, 0,0,1"]
    {
        assert_eq!(warnings(&format!("[{curves}, 1,0.2,0.12]")), [""; 0], "{curves}");
    }
}

#[test]
fn a_key_that_is_set_twice_is_warned_of() {
    let tag = read(excavator() + "string_values = [\"other.wav\"]").unwrap();
    assert_eq!((tag.stream.as_str(), tag.warnings[0].line), ("other.wav", 22));
    assert!(tag.warnings[0].message.contains("line 18"));
}

#[test]
fn a_file_is_read_up_to_the_size_limit() {
    let mut text = excavator();
    text += &"\n".repeat(MAX_FILE_BYTES - text.len());
    assert!(read(&text).is_ok());
    assert_refused(&(text + "\n"), 1, &["1 MiB"]);
}

#[test]
fn no_pattern_or_reference_causes_unbounded_work() {
    let long_name = format!("[engine:{}]\n", "a".repeat(5000)) + &edited(PATTERNS, "[\"engine:(a+)+b\"]");
    assert_refused(&long_name, 21, &["matches no engine"]);
    assert_refused(&edited(".*engine:turn", "((a{99}){99}){99}"), 20, &["size limit"]);
    assert_refused(&edited(PATTERNS, &format!("[{}]", "'.*',".repeat(100_000))), 20, &["too many patterns"]);
    let doubling: String = (0..8).map(|n| format!("k{n} = {}\n", format!("%(k{})s", n + 1).repeat(50))).collect();
    assert_refused(&(edited("0.12]", "%(k0)s]") + &doubling + "k8 = 1"), 17, &["too many"]);
}
