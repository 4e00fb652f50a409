//! Seeded random files: what is written is read back, and damage never gives more than a problem.

use fastrand::Rng;
use hammerite_core::engine::{Controls, Curve, Engine, EngineKind, EngineSound};

use crate::read;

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
    EngineSound { throttle_factor: if rng.bool() { 1.0 } else { rng.f32() }, pitch, volume, intensity, engines }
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
    let first = (sound.throttle_factor != 1.0 || rng.bool()).then_some(sound.throttle_factor);
    let curves = [sound.pitch, sound.volume, sound.intensity].map(|curve| [curve.low, curve.high, curve.exponent]);
    let numbers = first.into_iter().chain(curves.concat()).chain(sound.engines.iter().map(|engine| engine.factor));
    let patterns = sound.engines.iter().map(|engine| format!("{quote}.*engine:{}{quote}", engine.name));
    let mut keys = [
        format!("type = {quote}engine_sound{quote}"),
        format!("{} = {}", pick(rng, &["float_values", "FLOAT_VALUES"]), list(rng, numbers.map(|n| n.to_string()))),
        format!("engine_list={}", list(rng, patterns)),
        "mesh_list = [oops".to_owned(),
    ];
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
        let mut bytes = written(&mut rng, &sound).into_bytes();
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
            controls.advance(wild[rng.usize(..wild.len())]);
        }
        let levels = sound.levels(&controls);
        let sane = |level: &f32| level.is_finite() && *level >= 0.0;
        assert!([levels.pitch, levels.volume, levels.intensity].iter().all(sane), "seed {seed}: {levels:?}");
    }
}
