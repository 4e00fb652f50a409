//! What the tests of playback measure samples with. Frequencies are in cycles for each sample.

use std::f64::consts::TAU;

use glam::DVec2;

pub fn sine(frequency: f32, length: usize) -> Vec<f32> {
    (0..length).map(|index| (TAU * f64::from(frequency) * index as f64).sin() as f32).collect()
}

/// Of a ratio of powers.
pub fn decibels(power: f32) -> f32 {
    10.0 * power.log10()
}

/// The square of Fourier's transform at one frequency: for a click's response, the gain in power.
pub fn bare_power_at(samples: &[f32], frequency: f32) -> f32 {
    transform(samples, frequency).length_squared() as f32
}

/// The square of the amplitude, through Hann's window.
pub fn power_at(samples: &[f32], frequency: f32) -> f32 {
    let bin = 1.0 / samples.len() as f64;
    let at = |offset: f64| transform(samples, f64::from(frequency) + offset);
    ((2.0 * at(0.0) - at(bin) - at(-bin)) * bin).length_squared() as f32
}

fn transform(samples: &[f32], frequency: impl Into<f64>) -> DVec2 {
    let (turn, mut phase, mut sum) = (DVec2::from_angle(TAU * frequency.into()), DVec2::X, DVec2::ZERO);
    for &sample in samples {
        sum += phase * f64::from(sample);
        phase = turn.rotate(phase);
    }
    sum
}
