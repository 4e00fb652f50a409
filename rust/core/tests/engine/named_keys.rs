//! The keys that make a car, and the mistakes that people make in them.

use hammerite_core::engine::{Curve, EngineKind, Tag, ThrottleSeconds, VehicleFile};

use crate::{NUMBERS, car, car_with, edited, excavator, read, van};

#[track_caller]
fn assert_warns(text: &str, line: usize, words: &[&str]) -> Tag {
    let tag = read(text).unwrap();
    let [warning] = &tag.warnings[..] else { panic!("{:#?}", tag.warnings) };
    assert!(warning.line == line && words.iter().all(|word| warning.message.contains(word)), "{warning:?}");
    tag
}

#[test]
fn each_key_of_the_car_is_read() {
    let Tag { sound, layers, start_sound, stop_sound, warnings, .. } = read(car()).unwrap();
    assert_eq!(sound.pitch, Curve { low: 0.8, high: 2.4, exponent: 1.0 });
    assert_eq!(sound.volume, Curve { low: 0.4, high: 1.0, exponent: 1.0 });
    assert_eq!((sound.free_rev, sound.coast, sound.engines[0].factor), (0.7, 0.8, 1.0));
    assert_eq!(sound.throttle_seconds, ThrottleSeconds { rise: 0.3, fall: 1.0 });
    assert_eq!(sound.gears, [0.2, 0.45, 0.7, 1.0]);
    let layers: Vec<_> = layers.iter().map(|(stream, drive)| (stream.path.as_str(), *drive)).collect();
    assert_eq!(layers, [("idle.wav", 0.0), ("mid.wav", 0.5), ("high.wav", 1.0)]);
    assert_eq!([start_sound.unwrap().path, stop_sound.unwrap().path], ["start.wav", "stop.wav"]);
    assert_eq!(warnings, []);
}

#[test]
fn the_named_form_gives_what_float_values_gives() {
    let named = edited(&format!("float_values = {NUMBERS}"), "pitch = [1,2,1]\nvolume = 1, 5\nfactors = [1,0.2,0.12]");
    let tag = read(named).unwrap();
    assert_eq!((tag.sound, tag.warnings), (read(excavator()).unwrap().sound, vec![]));
}

#[test]
fn quotes_round_a_whole_value_make_no_difference() {
    for (key, value) in
        [("pitch", "'[0.8, 2.4]'"), ("coast", "\"0.8\""), ("layers", "'idle.wav,0, \"mid.wav\",0.5, high.wav,1'")]
    {
        assert_eq!(read(car_with(key, value)), read(car()), "{key}");
    }
    assert_eq!(read(car_with("stop_sound", "'stop, 2.wav'")).unwrap().stop_sound.unwrap().path, "stop, 2.wav");
}

#[test]
fn any_one_key_is_enough_and_the_volume_is_then_flat() {
    let sound = read("[tag:a]\ntype = engine_sound\ncoast = 1\nengine_list = [acc]").unwrap().sound;
    let full = sound.levels_at(1.0);
    assert_eq!([sound.engines[0].factor, full.pitch, full.volume, full.intensity], [1.0, 2.0, 1.0, 0.5]);
}

#[test]
fn the_keys_for_coasting_and_reverse_are_read() {
    let Tag { sound, coast_layers, warnings, .. } = read(van()).unwrap();
    let layers: Vec<_> = coast_layers.iter().map(|(stream, drive)| (stream.path.as_str(), *drive)).collect();
    assert_eq!(layers, [("mid_off.wav", 0.5), ("high_off.wav", 1.0)]);
    assert_eq!((sound.has_coast_layers, sound.coast_volume, sound.reverse_gear), (true, 0.5, 0.25));
    assert_eq!(warnings, []);
    assert!(read(van()).unwrap().stream_paths().any(|path| path == "high_off.wav"));
    assert_warns(&(van() + "coast = 0"), 9, &["keeps its revs"]);
}

#[test]
fn a_tag_without_engine_list_has_one_throttled_engine() {
    let shortest = "[tag:car]\ntype = engine_sound\nstring_values = [engine.wav]\n";
    let listed = read(format!("{shortest}engine_list = [acc]")).unwrap();
    assert_eq!(read(shortest).as_ref(), Ok(&listed));
    assert_eq!(read(format!("{shortest}[engine:turn]\n[engine:acc]")).as_ref(), Ok(&listed));
    for engines in ["[engine:rotor]", "[engine:acc]\ntype = hinge_gyro"] {
        let tag = assert_warns(&format!("{shortest}{engines}"), 1, &["no engine_list", "engine:"]);
        assert_eq!(tag.sound, listed.sound);
    }
}

#[test]
fn a_value_in_another_unit_is_ignored_and_its_unit_is_named() {
    let bare = "[tag:a]\ntype = engine_sound\nstart_sound = a.wav\n";
    for (key, value, unit) in [
        ("volume", "[-14, -8]", "decibels"),
        ("volume", "[-6, 3]", "decibels"),
        ("volume", "[-0.5, 0]", "decibels"),
        ("volume", "[0, 0]", "decibels"),
        ("volume", "[40, 100]", "percent"),
        ("pitch", "[800, 6000]", "rpm"),
        ("pitch", "[-12, 12]", "semitones"),
        ("intensity", "[0, 50]", "percent"),
        ("factors", "[100]", "percent"),
        ("free_rev", "4000", "rpm"),
        ("coast", "80", "percent"),
        ("coast_volume", "-6", "decibels"),
        ("coast_volume", "50", "percent"),
        ("throttle_seconds", "[300, 1000]", "milliseconds"),
        ("gears", "[3.6, 2.1, 1.4, 1]", "gear ratio"),
        ("reverse_gear", "25", "km/h"),
        ("reverse_gear", "-0.25", "share"),
        ("layers", "[(a.wav, 1000), (b.wav, 3000)]", "rpm"),
        ("layers", "[(a.wav, 1), (b.wav, 2), (c.wav, 3)]", "rpm"),
        ("layers", "[(a.wav, 0), (b.wav, 50)]", "percent"),
        ("coast_layers", "[(a.wav, 2500)]", "rpm"),
        ("volume", "[−14dB, −8dB]", "a ratio, not in decibels"),
        ("coast_volume", "-6 dB", "a share of the volume"),
        ("free_rev", "70%", "a share of the revs"),
        ("reverse_gear", "25 km/h", "a share of the vehicle's top speed"),
        ("throttle_seconds", "[300ms, 1s]", "seconds, not milliseconds"),
        ("layers", "[(a.wav, 1000rpm), (b.wav, 3000rpm)]", "a share of the revs"),
    ] {
        let tag = assert_warns(&format!("{bare}{key} = {value}"), 4, &[unit, &format!("{key} is ignored")]);
        assert_eq!(Tag { warnings: vec![], ..tag }, read(bare).unwrap(), "{key} = {value}");
    }
    for keys in [
        "volume = [-0.25, 1]",
        "volume = [0, 40]",
        "throttle_seconds = [6, 15]",
        "layers = [(a.wav, 0), (b.wav, 1.5)]",
        "layers = [(1000rpm.wav, 0), (2.wav, 1)]",
        "pitch = [800, 6000]\nlayers = [(a.wav, 0), (b.wav, 1)]",
        "factors = [5]\nlayers = [(a.wav, 1), (b.wav, 5)]",
    ] {
        assert_eq!(read(format!("{bare}{keys}")).unwrap().warnings, [], "{keys}");
    }
}

#[test]
fn a_value_of_float_values_in_another_unit_gets_its_default() {
    let tag = assert_warns(&edited("1,5,1,", "-14,-8,1,"), 17, &["the volume in float_values", "decibels"]);
    assert_eq!(tag.sound, read(edited("1,5,1,", "1,1,1,")).unwrap().sound);
    for (from, to, unit) in [("[1,2,1,", "[800,6000,1,", "rpm"), (" 1,0.2", " 100,0.2", "percent")] {
        assert_eq!(assert_warns(&edited(from, to), 17, &[unit]).sound, read(excavator()).unwrap().sound);
    }
}

#[test]
fn a_decimal_comma_in_float_values_is_named() {
    for (numbers, comma) in [
        ("[1,2,1, 1,5,1, 0,0,5,1, 1,0.2,0.12]", "\"0,5\""),
        ("[1,2,1, 1,5,1, 0,0.5,1, 1,0.2,0,12]", "\"0,12\""),
        ("[0,8,2,1, 1,5,1, 0,1,1, 1,1,1]", "\"0,8\""),
        ("[1, 2,5, 1, 1, 5, 1, 0, 1, 1, 1, 1, 1]", "\"2,5\""),
        ("[1,2,1,1,5,1,0,0.5,1,1,0.2,0,12]", "\"0,12\""),
    ] {
        assert_warns(&edited(NUMBERS, numbers), 17, &["decimal comma", comma]);
    }
}

#[test]
fn a_list_with_a_throttle_factor_is_not_taken_for_a_decimal_comma() {
    for numbers in [
        "[1, 1,2,1, 1,5,1, 0,0.5,1, 1,0.2,0.12]",
        "[1,1,2,1,1,5,1,0,0.5,1,1,0.2,0.12]",
        "[0,0,3,1,1,40,1,0,1,1,1,1,1]",
        "[1,   2,1,1,   1,5,1,   0,1,1,\t1,9,1]",
        "[0, 5, 2, 1, 1, 5, 1, 0, 1, 1, 1, 0, 12]",
    ] {
        assert_eq!(read(edited(NUMBERS, numbers)).unwrap().warnings, [], "{numbers}");
    }
}

#[test]
fn a_decimal_comma_in_any_named_key_is_named() {
    for file in [car(), van()] {
        for (at, _) in file.match_indices('.').filter(|&(at, _)| file.as_bytes()[at - 1].is_ascii_digit()) {
            let mut text = file.clone();
            text.replace_range(at..=at, ",");
            assert_warns(&text, text[..at].lines().count(), &["Decimals take a point, not a comma"]);
        }
    }
    assert_warns(&car_with("volume", "[0,4,1]"), 4, &["\"0,4\""]);
    assert_warns(&car_with("volume", "0,4"), 4, &["\"0,4\""]);
    assert_eq!(read(car_with("volume", "[0,1]")).unwrap().warnings, []);
    assert_warns(&car_with("factors", "0,5"), 5, &["\"0,5\""]);
    assert_warns(&car_with("throttle_seconds", "0,5"), 8, &["\"0,5\""]);
}

#[test]
fn a_wrong_value_is_named_and_spoils_only_its_key() {
    for (key, value, line, cause) in [
        ("volume", "[1]", 4, "has 1 value, but needs low, high"),
        ("volume", "[0, 1, -1]", 4, "negative exponent"),
        ("factors", "[1, 2]", 5, "one for each engine (acc)"),
        ("free_rev", "most", 6, "not a number"),
        ("coast", "80", 7, "is 80. Make it 0 to 1"),
        ("throttle_seconds", "0.3", 8, "the time to rise, and to fall"),
        ("throttle_seconds", "[-1, 1]", 8, "negative time"),
        ("gears", "[0.2, 0.7, 0.45, 1]", 9, "out of order: 0.45 follows 0.7"),
        ("gears", "[0.5, 0.5]", 9, "out of order"),
        ("gears", "[30, 60]", 9, "has 30"),
        ("gears", "[0.2, 1", 9, "does not end"),
        ("layers", "[a.wav, b.wav]", 10, "no drive after \"a.wav\""),
        ("layers", "[(0, a.wav)]", 10, "\"0\" in place of a file's name"),
        ("layers", "[(a.wav, 1), (b.wav, 1)]", 10, "two loops at a drive of 1"),
        ("layers", "[(a.wav, -1)]", 10, "drive of -1"),
        ("start_sound", "[a.wav, b.wav]", 11, "several files"),
    ] {
        let tag = assert_warns(&car_with(key, value), line, &[cause, &format!("{key} is ignored")]);
        let without = read(car().replace(&format!("\n{key} ="), "\n;")).unwrap();
        assert_eq!(Tag { warnings: vec![], ..tag }, without, "{key} = {value}");
    }
    assert_warns(&car_with("pitch", "[0, 2]"), 10, &["drive of 0, where the pitch is 0"]);
    assert_warns(&(car() + "[engine:acc]\ntype = hinge_gyro"), 9, &["needs a throttled engine"]);
    assert_warns(&(car() + "string_values = [a.wav]"), 14, &["does not play"]);
}

#[test]
fn a_curve_in_both_forms_is_named_and_float_values_counts() {
    for line in ["pitch = [3, 4]", "volume = [3, 4]", "intensity = [3, 4]", "factors = [1, 1, 1]"] {
        let tag = assert_warns(&(excavator() + line), 22, &["also given by float_values on line 17"]);
        assert_eq!(tag.sound, read(excavator()).unwrap().sound);
    }
    let long = edited(NUMBERS, "[0.5, 1,2,1, 1,5,1, 0,0.5,1, 1,0.2,0.12]");
    assert_warns(&(long + "coast = 0.8"), 22, &["also given by the throttle factor"]);
}

#[test]
fn a_key_that_float_values_refers_to_stays_the_files_own() {
    let text = edited("1,0.2,0.12]", "%(pitch)s,%(coast)s,%(gear)s]") + "pitch = 1\ncoast = 0.2\ngear = 0.12";
    assert_eq!(read(text), read(excavator()));
}

#[test]
fn a_key_that_is_nearly_a_known_one_is_named() {
    for (written, meant) in [
        ("gear", "gears"),
        ("gear_ratios", "gears"),
        ("ptich", "pitch"),
        ("pitch_low", "pitch"),
        ("freerev", "free_rev"),
        ("free rev", "free_rev"),
        ("coasting", "coast"),
        ("throttle_time", "throttle_seconds"),
        ("start", "start_sound"),
        ("stop-sound", "stop_sound"),
        ("layer", "layers"),
        ("coasting_layers", "coast_layers"),
        ("coast_vol", "coast_volume"),
        ("reverse", "reverse_gear"),
        ("engines", "engine_list"),
    ] {
        let text = car().replace(&format!("\n{meant} ="), "\n;") + written + " = 1";
        assert_warns(&text, 14, &[written, &format!("Did you mean {meant}?")]);
    }
    assert_warns(&edited("string_values", "string_value"), 18, &["Did you mean string_values?"]);
    assert_warns(&edited("connected_to", "conected_to"), 13, &["Did you mean connected_to?"]);
    assert_warns(&car().replace("gears =", "gears"), 9, &["gears has no \"=\""]);
    assert_warns(&edited("type = hinge_roll", "gears = [0.5, 1]"), 9, &["ignored in [engine:turn]"]);
    assert_warns(&edited("float_values", "float_value"), 17, &["Did you mean float_values?"]);
    assert_eq!(read(car() + "colour = red\nmass = 3\ngears_old = [1]"), read(car()));
}

#[test]
fn a_type_that_is_nearly_a_known_one_is_named() {
    for (written, meant) in [("hinge_giro", "hinge_gyro"), ("gyro", "hinge_gyro"), ("hinge-torque", "hinge_torque")] {
        let tag = assert_warns(&edited("hinge_torque", written), 12, &[written, meant]);
        assert_eq!(tag.sound.engines[2].kind, EngineKind::Throttled);
    }
    assert_warns(&edited("half_lock", "halflock"), 13, &["Did you mean \"half_lock\"?"]);
    assert_eq!(read(edited("hinge_torque", "steam")).unwrap().warnings, []);

    let misspelt = car().replace("engine_sound", "engine_sond");
    assert!(read(&misspelt).unwrap_err().message.contains("Did you mean \"engine_sound\"?"));
    let both = misspelt + &excavator();
    let tag = assert_warns(&both, 2, &["[tag:car] is skipped"]);
    assert_eq!(VehicleFile::read(both.as_bytes()).unwrap().tags(), Ok(vec![tag]));
}
