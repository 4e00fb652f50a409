//! Any bytes give a problem with a line, or sounds whose levels are numbers.
#![no_main]

use hammerite_core::engine::{Controls, VehicleFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut full = Controls::default();
    full.set_throttle(1.0);
    full.set_intensity(1.0);
    full.advance(0.1);
    match VehicleFile::read(bytes).and_then(|file| file.tags()) {
        Err(problem) => assert!(problem.line >= 1 && problem.message.len() < 10_000),
        Ok(tags) => {
            for tag in tags {
                let levels = tag.sound.levels(&vec![full; tag.sound.engines.len()]);
                assert!([levels.drive, levels.pitch, levels.volume, levels.intensity].iter().all(|level| level.is_finite()));
            }
        }
    }
});
