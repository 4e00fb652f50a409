//! The samples of a running engine, made of pure tones.

use std::f32::consts::TAU;

use hammerite_core::engine::{Clip, Curve, Layer, LayerKind, Mix, MixTarget, Samples};
use hammerite_core::playback::StereoSample;

const RATE: f32 = 48_000.0;

/// A cosine, so that it starts and ends as far from silence as it can.
struct Tone {
    hertz: f32,
    seconds: f64,
    time: f64,
}

impl Samples for Tone {
    fn read(&mut self, block: &mut [StereoSample], rate: f32) -> usize {
        for (index, frame) in block.iter_mut().enumerate() {
            if self.time >= self.seconds {
                return index;
            }
            *frame = [((self.time * f64::from(self.hertz)).fract() as f32 * TAU).cos(); 2];
            self.time += f64::from(rate / RATE);
        }
        block.len()
    }

    fn rewind(&mut self) {
        self.time = 0.0;
    }
}

fn tone(hertz: f32, seconds: f64) -> Tone {
    Tone { hertz, seconds, time: 0.0 }
}

/// An engine whose pitch runs from 1 to 3.
fn at(drive: f32) -> MixTarget {
    let recorded_pitch = Curve { low: 1.0, high: 3.0, exponent: 1.0 };
    MixTarget { drive, pitch: 1.0 + 2.0 * drive, coasting: 0.0, volume: 1.0, clip_volume: 1.0, recorded_pitch }
}

/// Loops recorded at three drives, out of order. At a pitch of 1 they sound at `hertz`.
fn layers(hertz: [f32; 3]) -> Vec<Layer<Tone>> {
    let layer = |index: usize| {
        let MixTarget { drive, pitch, .. } = at(index as f32 / 2.0);
        Layer { samples: tone(hertz[index] * pitch, 0.1), kind: LayerKind::Driven, drive }
    };
    [2, 0, 1].map(layer).into()
}

fn run(mix: &mut Mix<Tone>, target: MixTarget, seconds: f32) -> Vec<f32> {
    let mut frames = vec![[0.0; 2]; (seconds * RATE) as usize];
    mix.fill(&mut frames, target, 1.0);
    frames.iter().map(|frame| frame[0]).collect()
}

fn amplitude(samples: &[f32], hertz: f32) -> f32 {
    let mut sum = glam::Vec2::ZERO;
    for (index, sample) in samples.iter().enumerate() {
        let window = 1.0 - (TAU * index as f32 / samples.len() as f32).cos();
        sum += glam::Vec2::from_angle(TAU * hertz * index as f32 / RATE) * sample * window;
    }
    2.0 * sum.length() / samples.len() as f32
}

fn largest_step(samples: &[f32]) -> f32 {
    samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

#[test]
fn neighbouring_loops_share_the_power_and_follow_one_pitch() {
    let hertz = [100.0, 230.0, 370.0];
    for tenths in 0..=12_u8 {
        let target = at(f32::from(tenths) / 10.0);
        let samples = run(&mut Mix::new(layers(hertz), None, None, target, RATE), target, 0.3);
        let gains = hertz.map(|hertz| amplitude(&samples[4800..], hertz * target.pitch));
        let power: f32 = gains.iter().map(|gain| gain * gain).sum();
        assert!((power - 1.0).abs() < 0.02, "{target:?}: {gains:?}");
        let heard = gains.map(|gain| gain > 0.02);
        assert_eq!(heard, [tenths < 5, (1..10).contains(&tenths), tenths > 5], "{target:?}: {gains:?}");
    }
}

/// The loops of `layers`, and two for coasting at the drives 0.5 and 1.
fn with_coasting_layers(hertz: [f32; 5]) -> Vec<Layer<Tone>> {
    let coasting = layers([0.0, hertz[3], hertz[4]]).into_iter().filter(|layer| layer.drive > 0.0);
    let coasting = coasting.map(|layer| Layer { kind: LayerKind::Coasting, ..layer });
    coasting.chain(layers([hertz[0], hertz[1], hertz[2]])).collect()
}

#[test]
fn coasting_loops_take_over_at_the_same_pitch_and_power_and_leave_the_idle() {
    let hertz = [100.0, 230.0, 370.0, 510.0, 650.0];
    for (drive, coasting, powers) in [
        (0.0, 1.0, [1.0, 0.0, 0.0, 0.0, 0.0]),
        (0.0, 0.5, [1.0, 0.0, 0.0, 0.0, 0.0]),
        (0.25, 1.0, [0.5, 0.0, 0.0, 0.5, 0.0]),
        (0.25, 0.5, [0.5, 0.25, 0.0, 0.25, 0.0]),
        (0.75, 0.0, [0.0, 0.5, 0.5, 0.0, 0.0]),
        (0.75, 0.5, [0.0, 0.25, 0.25, 0.25, 0.25]),
        (1.2, 1.0, [0.0, 0.0, 0.0, 0.0, 1.0]),
    ] {
        let target = MixTarget { coasting, ..at(drive) };
        let samples = run(&mut Mix::new(with_coasting_layers(hertz), None, None, target, RATE), target, 0.3);
        let heard =
            hertz.map(|hertz| (amplitude(&samples[4800..], hertz * target.pitch).powi(2) * 20.0).round() / 20.0);
        assert_eq!(heard, powers, "{target:?}");
    }
}

#[test]
fn a_throttle_that_snaps_shut_does_not_click() {
    let mut mix = Mix::new(with_coasting_layers([50.0, 50.0, 50.0, 30.0, 30.0]), None, None, at(1.0), RATE);
    let samples = [0.0, 1.0, 0.0].map(|coasting| run(&mut mix, MixTarget { coasting, ..at(1.0) }, 0.207)).concat();
    assert!(largest_step(&samples) < 2.0_f32.sqrt() * TAU * 150.0 / RATE);
}

#[test]
fn nothing_clicks_from_start_to_stop_whenever_it_is_stopped() {
    let steepest = 2.0_f32.sqrt() * TAU * 150.0 / RATE;
    for (has_clips, claimed_seconds) in [(false, 0.0), (true, 0.4), (true, 0.0), (true, 0.5)] {
        for running_seconds in [0.01, 0.2, 0.33, 1.0] {
            let clip = || if has_clips { Some(Clip::new(tone(50.0, 0.4), claimed_seconds)) } else { None };
            let mut mix = Mix::new(layers([50.0; 3]), clip(), clip(), at(0.0), RATE);
            let mut samples = vec![0.0];
            for drive in [0.0, 1.0, 0.0] {
                samples.extend(run(&mut mix, at(drive), running_seconds / 3.0));
            }
            assert!(!mix.has_ended());
            mix.stop();
            samples.extend(run(&mut mix, at(0.0), 0.5));
            let case = format!("{has_clips} {claimed_seconds} {running_seconds}");
            assert!(largest_step(&samples) < steepest, "{case}: {}", largest_step(&samples) / steepest);
            assert!(mix.has_ended() && samples.last() == Some(&0.0), "{case}");
        }
    }
}

#[test]
fn the_start_sound_comes_first_and_the_stop_sound_last_at_their_own_pitch() {
    let clip = |hertz| Some(Clip::new(tone(hertz, 0.5), 0.5));
    let target = MixTarget { volume: 0.25, clip_volume: 0.5, ..at(1.0) };
    let mut mix = Mix::new(layers([100.0; 3]), clip(1000.0), clip(2000.0), target, RATE);
    let mut samples = run(&mut mix, target, 1.0);
    mix.stop();
    samples.extend(run(&mut mix, target, 0.5));
    for (from, expected) in [(0.1, [0.5, 0.0, 0.0]), (0.6, [0.0, 0.25, 0.0]), (1.2, [0.0, 0.0, 0.5])] {
        let part = &samples[(from * RATE) as usize..][..9600];
        let heard = [1000.0, 300.0, 2000.0].map(|hertz| (amplitude(part, hertz) * 100.0).round() / 100.0);
        assert_eq!(heard, expected, "at {from} s");
    }
}
