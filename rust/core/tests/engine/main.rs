//! Engine sound, from a file's bytes to pitch and volume.

mod driving;
mod mix;
mod model;
mod named_keys;
mod problems;
mod properties;
mod spellings;
mod wheels;

use hammerite_core::engine::{Problem, Tag, VehicleFile};

const NUMBERS: &str = "[1,2,1, 1,5,1, 0,0.5,1, 1,0.2,0.12]";
const PATTERNS: &str = r#"[".*engine:acc", ".*engine:turn", ".*engine:arm"]"#;

fn excavator() -> String {
    // Git may check it out with CRLF.
    include_str!("excavator.ini").replace('\r', "")
}

/// The excavator with one piece of its text replaced.
fn edited(from: &str, to: &str) -> String {
    assert!(excavator().contains(from), "the excavator has no {from}");
    excavator().replace(from, to)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Tag, Problem> {
    VehicleFile::read(bytes.as_ref())?.tag("")
}

fn car() -> String {
    include_str!("car.ini").replace('\r', "")
}

/// It has the keys for coasting and reverse, and no `engine_list`.
fn van() -> String {
    include_str!("van.ini").replace('\r', "")
}

/// The car with another value for one key, which stays on its line.
fn car_with(key: &str, value: &str) -> String {
    let car = car();
    let line = car.lines().find(|line| line.starts_with(&format!("{key} ="))).expect("the car has the key");
    car.replace(line, &format!("{key} = {value}"))
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 0.002, "{actual} is not {expected}");
}
