//! Any bytes give a problem with a line, or sounds that can be driven and mixed, and whose levels are numbers.
#![no_main]

use hammerite_core::engine::{Controls, Layer, LayerKind, Mix, MixTarget, Problem, Samples, Tag, VehicleFile};
use hammerite_core::engine::{check_gears, check_layers};
use hammerite_core::playback::StereoSample;

struct Steady;

impl Samples for Steady {
    fn read(&mut self, block: &mut [StereoSample], rate: f32) -> usize {
        assert!((0.0..=64.0).contains(&rate));
        block.fill([1.0; 2]);
        block.len()
    }

    fn rewind(&mut self) {}
}

fn check_problem(problem: &Problem) {
    assert!(problem.line >= 1 && problem.message.len() < 10_000);
}

fn drive(Tag { sound, layers, coast_layers, .. }: &Tag) {
    assert_eq!(check_gears(&sound.gears), Ok(()));
    let layers =
        [(LayerKind::Driven, layers), (LayerKind::Coasting, coast_layers)].into_iter().flat_map(|(kind, set)| {
            let drives: Vec<f32> = set.iter().map(|(_, drive)| *drive).collect();
            assert_eq!(check_layers(&drives, sound), Ok(()));
            drives.into_iter().map(move |drive| Layer { samples: Steady, kind, drive })
        });
    let silent = MixTarget {
        drive: 0.0,
        pitch: 0.0,
        coasting: 0.0,
        volume: 0.0,
        clip_volume: sound.clip_volume(),
        recorded_pitch: sound.pitch,
    };
    let mut mix = Mix::new(layers.collect(), None, None, silent, 100.0);
    let mut controls = vec![Controls::default(); sound.engines.len()];
    for (throttle, intensity) in [(1.0, 0.0), (1.0, 0.5), (-1.0, 1.0), (0.0, 0.1)] {
        for controls in &mut controls {
            controls.set_throttle(throttle);
            controls.set_intensity(intensity);
        }
        sound.advance(&mut controls, 0.1);
        assert!((1..=sound.gears.len().max(1)).contains(&sound.gear(&controls)));
        let levels = sound.levels(&controls);
        let mut frames = [[0.0; 2]; 2];
        let (drive, pitch, volume) = (levels.drive, levels.pitch, levels.volume);
        mix.fill(&mut frames, MixTarget { drive, pitch, volume, coasting: levels.coasting, ..silent }, 1.0);
        assert!([drive, pitch, volume, levels.intensity, frames[1][0]].iter().all(|number| number.is_finite()));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match VehicleFile::read(bytes).and_then(|file| file.tags()) {
        Err(problem) => check_problem(&problem),
        Ok(tags) => {
            for tag in &tags {
                tag.warnings.iter().for_each(check_problem);
                drive(tag);
            }
        }
    }
});
