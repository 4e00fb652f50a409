//! Seeded random files: what is written is read back, and damage never gives more than a problem.

use std::collections::BTreeSet;

use fastrand::Rng;
use hammerite_core::engine::{Controls, Curve, Engine, EngineKind, EngineSound, ThrottleSeconds};

use crate::{car, car_with, read};

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn random_sound(rng: &mut Rng) -> EngineSound {
    let mut curve = || Curve { low: rng.f32() * 4.0 - 1.0, high: rng.f32() * 40.0, exponent: rng.f32() * 3.0 };
    let (pitch, volume, intensity) = (curve(), curve(), curve());
    let kinds = [EngineKind::Throttled, EngineKind::Gyro, EngineKind::AutoLock];
    let engines = (0..rng.usize(1..6))
        .map(|index| Engine {
            name: format!("Motör_{index}"),
            kind: kinds[rng.usize(..3)],
            factor: rng.f32() * 3.0 - 1.0,
        })
        .collect();
    let throttle_factor = if rng.bool() { 1.0 } else { rng.f32() };
    let mut sound = EngineSound { throttle_factor, pitch, volume, intensity, engines, ..EngineSound::default() };
    if rng.bool() {
        sound.free_rev = rng.f32();
        sound.coast = if throttle_factor == 1.0 { rng.f32() } else { 0.0 };
        sound.coast_volume = if rng.bool() { rng.f32() } else { 1.0 };
        sound.throttle_seconds = ThrottleSeconds { rise: rng.f32() * 2.0, fall: rng.f32() * 5.0 };
        if sound.engines.iter().any(|engine| engine.kind == EngineKind::Throttled) {
            sound.gears = random_rising(rng);
            sound.reverse_gear = rng.f32();
        }
    }
    sound
}

/// Up to six different numbers above 0 and up to 1, from the lowest to the highest.
fn random_rising(rng: &mut Rng) -> Vec<f32> {
    let count = rng.usize(..=6);
    let hundredths: BTreeSet<u8> = (0..count).map(|_| rng.u8(1..=100)).collect();
    hundredths.into_iter().map(|number| f32::from(number) / 100.0).collect()
}

fn number_key(rng: &mut Rng, key: &str, numbers: &[f32]) -> String {
    format!("{key} = {}", list(rng, numbers.iter().map(f32::to_string)))
}

/// The keys for all that `float_values` cannot say.
fn car_keys(rng: &mut Rng, sound: &EngineSound) -> Vec<String> {
    let ThrottleSeconds { rise, fall } = sound.throttle_seconds;
    let mut keys = vec![
        format!("Free_Rev: {}", sound.free_rev),
        number_key(rng, "throttle_seconds", &[rise, fall]),
        number_key(rng, "gears", &sound.gears),
        number_key(rng, "Coast_Volume", &[sound.coast_volume]),
    ];
    if sound.reverse_gear > 0.0 {
        keys.push(format!("reverse_gear = '{}'", sound.reverse_gear));
    }
    if sound.coast > 0.0 {
        keys.push(format!("coast = {} ; of 1", sound.coast));
    }
    keys
}

/// The curves and the factors, in either form.
fn curve_keys(rng: &mut Rng, sound: &EngineSound) -> Vec<String> {
    let curves = [sound.pitch, sound.volume, sound.intensity].map(|curve| [curve.low, curve.high, curve.exponent]);
    let factors: Vec<f32> = sound.engines.iter().map(|engine| engine.factor).collect();
    if sound.throttle_factor == 1.0 && rng.bool() {
        let named =
            [("pitch", &curves[0][..]), ("volume", &curves[1]), ("intensity", &curves[2]), ("factors", &factors)];
        return named.map(|(key, numbers)| number_key(rng, key, numbers)).into();
    }
    let mut numbers = [curves.concat(), factors].concat();
    if sound.throttle_factor != 1.0 || rng.bool() {
        numbers.insert(0, sound.throttle_factor);
    }
    let key = pick(rng, &["float_values", "FLOAT_VALUES"]);
    vec![number_key(rng, key, &numbers)]
}

fn list(rng: &mut Rng, items: impl IntoIterator<Item = String>) -> String {
    let gaps = [",", ", ", " ,\t", ",\n", ", ; it's [1,\n\t", ",\n# \"\n"];
    let text: String = items.into_iter().map(|item| item + pick(rng, &gaps)).collect();
    format!("[{text}]")
}

fn written(rng: &mut Rng, sound: &EngineSound) -> String {
    let quote = pick(rng, &["\"", "'"]);
    let mut sections = vec!["[body:x[12]]\nmass = [(\"\n".to_owned()];
    for engine in &sound.engines {
        let body = match engine.kind {
            EngineKind::Throttled => pick(rng, &["", "type = hinge_torque\nconnected_to = [('x', 1, 'normal')]"]),
            EngineKind::Gyro => "TYPE = 'hinge_gyro'",
            EngineKind::AutoLock => "connected_to = [\n('x', 1, 'half_lock')]\ntype: hinge_torque",
        };
        sections.push(format!("[engine:{}]\n{body}\n", engine.name));
    }
    let patterns = sound.engines.iter().map(|engine| format!("{quote}.*engine:{}{quote}", engine.name));
    let mut keys = vec![
        format!("type = {quote}engine_sound{quote}"),
        format!("engine_list={}", list(rng, patterns)),
        "mesh_list = [oops".to_owned(),
    ];
    keys.extend(curve_keys(rng, sound));
    keys.extend(car_keys(rng, sound));
    rng.shuffle(&mut keys);
    sections.push(format!("[tag:sound]\n{}\n", keys.join("\n")));
    rng.shuffle(&mut sections);
    sections.concat().replace('\n', pick(rng, &["\n", "\r\n", "\n\n"]))
}

#[test]
fn any_sound_is_read_back_however_it_is_written() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let sound = random_sound(&mut rng);
        let text = written(&mut rng, &sound);
        assert_eq!(read(&text).map(|tag| tag.sound), Ok(sound), "seed {seed}:\n{text}");
    }
}

#[test]
fn a_damaged_file_gives_a_sound_or_one_of_its_lines() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let sound = random_sound(&mut rng);
        let mut bytes = if seed % 4 == 0 { car() } else { written(&mut rng, &sound) }.into_bytes();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            let scrap = pick(&mut rng, &["", "[", "]", "\"", "\\", "%(", "-", "e9", "\n", "ÿ", "(", "*", "\0"]);
            bytes.splice(at..bytes.len().min(at + rng.usize(..4)), scrap.bytes());
        }
        let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
        match read(&bytes) {
            Ok(tag) => assert!(tag.sound.levels_at(1.0).pitch.is_finite(), "seed {seed}"),
            Err(problem) => assert!((1..=lines).contains(&problem.line), "seed {seed}: {problem:?}"),
        }
    }
}

#[test]
fn levels_are_finite_and_not_negative_for_any_input() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0, 0.5, 1.0];
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let mut sound = random_sound(&mut rng);
        sound.pitch.exponent *= 1000.0;
        sound.engines[0].factor *= 1.0e30;
        let mut controls = vec![Controls::default(); sound.engines.len()];
        for controls in &mut controls {
            controls.set_throttle(wild[rng.usize(..wild.len())]);
            controls.set_intensity(wild[rng.usize(..wild.len())]);
        }
        sound.advance(&mut controls, wild[rng.usize(..wild.len())]);
        let levels = sound.levels(&controls);
        let sane = |level: &f32| level.is_finite() && *level >= 0.0;
        assert!([levels.pitch, levels.volume, levels.intensity].iter().all(sane), "seed {seed}: {levels:?}");
    }
}

#[test]
fn any_layers_are_read_back_however_they_are_written() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut drives = random_rising(&mut rng);
        rng.shuffle(&mut drives);
        let layers: Vec<(String, f32)> = drives.iter().map(|&drive| (format!("löop, {drive}.wav"), drive)).collect();
        let (open, close) = [("(", ")"), ("[", "]"), ("", "")][rng.usize(..3)];
        let pairs = layers.iter().map(|(path, drive)| format!("{open}'{path}', {drive}{close}"));
        let tag = read(car_with("layers", &list(&mut rng, pairs))).unwrap();
        let found: Vec<(String, f32)> = tag.layers.into_iter().map(|(stream, drive)| (stream.path, drive)).collect();
        assert_eq!((found, tag.warnings), (layers, vec![]), "seed {seed}");
    }
}

#[test]
fn a_decimal_comma_anywhere_in_a_spaced_list_gets_a_message() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let mut tenths = |range| (f32::from(rng.u8(range)) / 10.0).to_string();
        let curves = [(); 3].map(|()| [tenths(0..=10), tenths(11..=50), tenths(5..=20)]);
        let factor = tenths(1..=12);
        let (within, between) = [(",", ", "), (", ", ", "), (", ", ",   "), (",", ",\n")][seed as usize % 4];
        let flat =
            format!("float_values = [{}{between}{factor}]", curves.clone().map(|c| c.join(within)).join(between));
        let named = format!("pitch = [{}]\nvolume = [{}]", curves[0][..2].join(", "), curves[1].join(", "));
        for keys in [flat, named] {
            let tag_with = |keys: &str| read(format!("[tag:a]\ntype = engine_sound\nengine_list = [acc]\n{keys}"));
            for (at, _) in keys.match_indices('.') {
                let typed = format!("{},{}", &keys[..at], &keys[at + 1..]);
                let problems = tag_with(&typed).map_or_else(|problem| vec![problem], |tag| tag.warnings);
                let is_named = problems.iter().any(|problem| problem.message.contains("not a comma"));
                assert!(is_named, "seed {seed}: {typed}\n{problems:?}");
            }
            let warnings = tag_with(&keys).unwrap().warnings;
            assert!(warnings.iter().all(|warning| !warning.message.contains("comma")), "seed {seed}: {keys}");
        }
    }
}

#[test]
fn any_ride_keeps_the_load_within_one_and_the_gear_fit_for_the_speed() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut sound = random_sound(&mut rng);
        sound.engines = vec![Engine { name: String::new(), kind: EngineKind::Throttled, factor: 1.0 }];
        let mut controls = [Controls::default()];
        for _ in 0..20 {
            let intensity = rng.f32();
            controls[0].set_throttle(rng.f32() * 2.0 - 1.0);
            controls[0].set_intensity(intensity);
            let ticks = rng.usize(1..60);
            for _ in 0..ticks {
                sound.advance(&mut controls, 1.0 / 60.0);
                let drive = sound.levels(&controls).drive;
                assert!((0.0..=1.000_001).contains(&drive), "seed {seed}: {drive}");
            }
            if ticks > 35 {
                let (passed, ahead) = sound.gears.split_at(sound.gear(&controls) - 1);
                assert!(ahead.len() <= 1 || intensity <= ahead[0], "seed {seed}: over the gear's top");
                assert!(passed.last().is_none_or(|top| intensity > 0.8 * top), "seed {seed}: far below it");
            }
        }
    }
}
