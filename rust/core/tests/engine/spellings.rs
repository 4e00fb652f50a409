//! The ways in which people save and type the same file.

use hammerite_core::engine::{EngineKind, VehicleFile};

use crate::{NUMBERS, PATTERNS, edited, excavator, read};

#[track_caller]
fn assert_is_the_excavator(bytes: impl AsRef<[u8]>) {
    let (tag, plain) = (read(bytes).unwrap(), read(excavator()).unwrap());
    assert_eq!((tag.sound, tag.stream, tag.parts, tag.warnings), (plain.sound, plain.stream, plain.parts, vec![]));
}

fn engine_names(text: &str) -> Vec<String> {
    read(text).unwrap().sound.engines.into_iter().map(|engine| engine.name).collect()
}

#[test]
fn every_encoding_gives_the_same_names() {
    let text = edited("digger.wav", "grävare.wav");
    let marked = format!("\u{FEFF}{text}");
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let latin1 = text.chars().map(|character| character as u8).collect();
    for bytes in [little(&marked), big(&marked), latin1, marked.into(), text.clone().into()] {
        assert_eq!(read(bytes), read(&text));
    }
    assert_eq!(read(text).unwrap().stream, "grävare.wav");
}

#[test]
fn every_latin_1_letter_keeps_its_value_in_any_name() {
    for letter in '¡'..='ÿ' {
        for name in [format!("{letter}motor"), format!("mo{letter}tor"), format!("motor{letter}")] {
            let text = edited("digger", &name).replace("arm", &name).replace("main", &name);
            let plain = read(&text).unwrap();
            assert_eq!([&plain.name, &plain.sound.engines[2].name, &plain.stream[..name.len()]], [&name; 3]);
            assert_eq!(read(text.chars().map(|character| character as u8).collect::<Vec<_>>()), Ok(plain));
        }
    }
}

#[test]
fn utf_16_is_read_with_its_mark_and_refused_without() {
    let text = edited("digger", "экскаватор на гусеницах");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(read(utf16(&format!("\u{FEFF}{text}"))).unwrap().stream, "экскаватор на гусеницах.wav");
    assert!(read(utf16(&text)).unwrap_err().message.contains("save it as UTF-8"));
}

#[test]
fn line_ends_quotes_case_and_commas_make_no_difference() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n\t"),
        ("\"", "'"),
        ("\"digger.wav\"", "“digger.wav”"),
        ("[\"digger.wav\"]", "digger.wav"),
        ("\".*phys_body\"", "r'.*phys_body'"),
        (" = ", ":\t"),
        (" ", "\u{A0}"),
        ("float_values", "Float_VALUES"),
        ("engine_sound", "Engine_Sound"),
        ("[tag:main]", "[ TAG : main ] ; see [notes]"),
        ("[engine:", "[Engine: "),
        ("0.12]", "+.12,]"),
        ("arm\"]", "arm\",\n]"),
        (NUMBERS, "\n[\n  1,2,1, ; pitch [\n  # volume\n  1,5,1,\n\n  0,5e-1,1,\n  1,0.2,0.12\n]"),
        (NUMBERS, "[\n[1,2,1],\n[1,5,1],\n(0,0.5,1),\n[1,0.2,0.12]]"),
        (NUMBERS, "1,2,1, 1,5,1,\n 0,0.5,1, 1,0.2,0.12"),
        (PATTERNS, "[\nengine:acc,\nengine:tur[mn],\nengine:arm]"),
        ("0.12] ;", "%(Arm)s]\narm = %(small)s ; twice\nsmall = 0.12 ;"),
    ] {
        println!("{from:?} as {to:?}");
        assert_is_the_excavator(edited(from, to));
    }
}

#[test]
fn comment_marks_inside_strings_are_text() {
    let tag = read(edited("digger.wav\"]", "sounds\\no #2; it's \\\"big\\\".wav\"] # it's \"this\"")).unwrap();
    assert_eq!(tag.stream, "sounds/no #2; it's \"big\".wav");
}

#[test]
fn other_sections_and_keys_may_hold_anything() {
    for junk in
        ["x = [1, (2", "x = \"open", "x = ]]", "x = %(x)s", "just words", "=", "x = [\n[1],\n['a']", "x = 1\nx = 2"]
    {
        println!("{junk:?}");
        assert_is_the_excavator(edited("mass = 200", junk));
        assert_is_the_excavator(edited("float_values =", &format!("{junk}\nfloat_values =")));
        assert_is_the_excavator(edited("\n[engine:turn]", &format!("{junk}\n[engine:turn]")));
    }
    assert_is_the_excavator(edited("[body:", "[tag:eye]\ntype = eye\nfloat_values = [a\n[material:(?!x)"));
}

#[test]
fn the_tag_alone_gets_a_throttled_engine_for_each_pattern() {
    let text = excavator();
    let alone = &text[text.find("[tag:").unwrap()..];
    assert_eq!(engine_names(alone), ["acc", "turn", "arm"]);
    assert!(read(alone).unwrap().sound.engines.iter().all(|engine| engine.kind == EngineKind::Throttled));
}

#[test]
fn each_matched_engine_takes_one_factor_in_order() {
    assert_eq!(engine_names(&edited(PATTERNS, r#"["engine:a.*", "engine:turn"]"#)), ["acc", "arm", "turn"]);
    assert_eq!(engine_names(&edited(PATTERNS, r#"["engine:arm", ".*"]"#)), ["arm", "acc", "turn"]);
}

#[test]
fn a_broken_tag_does_not_spoil_another() {
    let text = excavator() + "[tag:winch]\ntype = engine_sound\n";
    let file = VehicleFile::read(text.as_bytes()).unwrap();
    assert_eq!(file.tag_names(), ["main", "winch"]);
    assert_eq!(file.tag("main"), read(excavator()));
    assert_eq!(file.tag("winch").unwrap_err(), file.tags().unwrap_err());
    assert!(file.tag("crane").unwrap_err().message.contains("main, winch"));
}
