//! Makes the table of filters for headphones from the MIT KEMAR measurements (Bill Gardner and Keith Martin, 1994).
//!
//! The format is described where it is read, in `core/src/playback/head_table.rs`. Each filter is of minimum phase, and
//! the delay between the ears is kept apart, so that neighbours can be blended with no comb filter.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use microfft::Complex32;
use microfft::complex::cfft_512;
use microfft::inverse::ifft_512;
use sofar::reader::OpenOptions;

use crate::files;

const TABLE: &str = "rust/core/src/playback/head_table.bin";
const RATE: f32 = 44_100.0;
const STEP_DEGREES: usize = 10;
const AZIMUTHS: usize = 360 / STEP_DEGREES;
const TAPS: usize = 32;
const FADED_TAPS: usize = 8;
/// A tap of 1 is stored as this.
const UNIT: f32 = 4096.0;
/// The length of a measurement, and of each transform.
const SIZE: usize = 512;
/// The loudspeaker had no bass, where a head changes nothing anyway. The measurements fade in over this range.
const BASS_HZ: (f32, f32) = (100.0, 400.0);
/// Above this they are mostly noise.
const TREBLE_HZ: f32 = 16_000.0;
/// The ears compare their times below this.
const TIMING_HZ: f32 = 1500.0;
const MAX_LAG_MICROSECONDS: i32 = 1000;
/// A direction takes the measurements within about so many degrees. Below the lowest, that widens to all of their ring.
const BLUR_DEGREES: f32 = 3.0;
const LOWEST_DEGREES: f32 = -40.0;
/// Lower still, the body is in the way. Straight down it is taken to cost so many dB above this frequency.
const BODY_SHADOW: (f32, f32) = (5.0, 2000.0);
const DECIBELS_PER_NEPER: f32 = 8.686;

type Spectrum = [Complex32; SIZE];
/// The natural logarithm of the gain in each bin.
type Levels = [f32; SIZE];

/// Of the left ear.
struct Response {
    levels: Levels,
    /// Behind the right ear, in microseconds.
    lag: f32,
}

pub fn run(measurements: &Path) -> Result<()> {
    let measured = read(measurements)?;
    let (mut table, mut errors) = (Vec::new(), Vec::new());
    for elevation in (-90..=90).step_by(STEP_DEGREES) {
        let ring: [_; AZIMUTHS] = from_fn(|step| blend(&measured, (step * STEP_DEGREES) as f32, elevation as f32));
        let filters = ring.each_ref().map(|response| minimum_phase(&response.levels));
        for (step, (response, taps)) in ring.iter().zip(&filters).enumerate() {
            // The filters themselves make up a part of the lag.
            let [left, right] = [taps, &filters[(AZIMUTHS - step) % AZIMUTHS]].map(|taps| spectrum(taps));
            let behind_center = (response.lag - lag(&left, &right)) / 2.0;
            let row = taps.iter().map(|tap| tap * UNIT).chain([behind_center]);
            table.extend(row.flat_map(|value| (value.round() as i16).to_le_bytes()));
            errors.extend((bin(BASS_HZ.1)..bin(TREBLE_HZ)).map(|bin| left[bin].norm().ln() - response.levels[bin]));
        }
    }
    files::write(&files::root().join(TABLE), &table)?;
    let nepers = (errors.iter().map(|error| error * error).sum::<f32>() / errors.len() as f32).sqrt();
    println!("{TABLE} has {} bytes. Its filters err by {:.1} dB rms.", table.len(), DECIBELS_PER_NEPER * nepers);
    Ok(())
}

/// Each with its direction: ahead, left and up. What all directions have in common is taken out, such as the ear canal.
fn read(path: &Path) -> Result<Vec<([f32; 3], Response)>> {
    let file = OpenOptions::new().sample_rate(RATE).normalized(false).open(path);
    let file = file.with_context(|| format!("{} cannot be read. Install Debian's libmysofa1", path.display()))?;
    ensure!(file.filter_len() == SIZE, "{} does not have {SIZE} samples for each ear", path.display());
    let (positions, samples) = (&file.hrtf().source_position.values, &file.hrtf().data_ir.values);
    let pairs: Vec<_> =
        samples.chunks(2 * SIZE).map(|pair| [spectrum(&pair[..SIZE]), spectrum(&pair[SIZE..])]).collect();
    let common: Levels = from_fn(|bin| {
        (pairs.iter().map(|[left, _]| left[bin].norm_sqr()).sum::<f32>() / pairs.len() as f32).ln() / 2.0
    });
    let responses = pairs.iter().map(|[left, right]| {
        let levels = from_fn(|index| {
            let at = index.min(SIZE - index).min(bin(TREBLE_HZ));
            let share = ((at as f32 * RATE / SIZE as f32 - BASS_HZ.0) / (BASS_HZ.1 - BASS_HZ.0)).clamp(0.0, 1.0);
            share * (left[at].norm().max(1e-6).ln() - common[at])
        });
        Response { levels, lag: lag(left, right) }
    });
    let directions = positions.chunks(3).map(|at| from_fn(|axis| at[axis] / at[0].hypot(at[1]).hypot(at[2])));
    Ok(directions.zip(responses).collect())
}

/// In degrees, to the right and up.
fn blend(measured: &[([f32; 3], Response)], azimuth: f32, elevation: f32) -> Response {
    let ((right, ahead), (up, level)) = (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
    let blur = BLUR_DEGREES + (LOWEST_DEGREES - elevation).max(0.0) / 2.0;
    let weights = measured.iter().map(|([x, y, z], response)| {
        let degrees = (x * ahead * level - y * right * level + z * up).clamp(-1.0, 1.0).acos().to_degrees();
        ((-0.5 * (degrees / blur).powi(2)).exp(), response)
    });
    let near: Vec<_> = weights.filter(|(weight, _)| *weight > 1e-4).collect();
    let total: f32 = near.iter().map(|(weight, _)| weight).sum();
    let mean = |of: &dyn Fn(&Response) -> f32| {
        near.iter().map(|(weight, response)| weight * of(response)).sum::<f32>() / total
    };
    let depth = (LOWEST_DEGREES - elevation).max(0.0) / (LOWEST_DEGREES + 90.0);
    let shadow = |index: usize| {
        let ratio = (index.min(SIZE - index) as f32 / bin(BODY_SHADOW.1) as f32).powi(2);
        depth * BODY_SHADOW.0 / DECIBELS_PER_NEPER * ratio / (1.0 + ratio)
    };
    let levels = from_fn(|bin| mean(&|response| response.levels[bin]) - shadow(bin));
    Response { levels, lag: mean(&|response| response.lag) }
}

/// By folding the cepstrum (Oppenheim and Schafer).
fn minimum_phase(levels: &Levels) -> [f32; TAPS] {
    let mut bins = levels.map(Complex32::from);
    let cepstrum = ifft_512(&mut bins);
    cepstrum[1..SIZE / 2].iter_mut().for_each(|value| *value *= 2.0);
    cepstrum[SIZE / 2 + 1..].fill(Complex32::ZERO);
    let mut bins = cfft_512(cepstrum).map(Complex32::exp);
    let samples = ifft_512(&mut bins);
    let fade = |tap: usize| 0.5 - 0.5 * (PI * ((TAPS - tap) as f32 / FADED_TAPS as f32).min(1.0)).cos();
    from_fn(|tap| samples[tap].re * fade(tap))
}

/// The shift, in microseconds, at which the lows of the two are most alike.
fn lag(left: &Spectrum, right: &Spectrum) -> f32 {
    let likeness = |microseconds: i32| -> f32 {
        let turn = |bin: usize| Complex32::cis(TAU * bin as f32 * RATE / SIZE as f32 * microseconds as f32 * 1e-6);
        (bin(BASS_HZ.1)..=bin(TIMING_HZ)).map(|bin| (left[bin] * right[bin].conj() * turn(bin)).re).sum()
    };
    let shifts = (-MAX_LAG_MICROSECONDS..=MAX_LAG_MICROSECONDS).step_by(2).map(|shift| (likeness(shift), shift));
    shifts.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, shift)| shift as f32)
}

fn spectrum(samples: &[f32]) -> Spectrum {
    *cfft_512(&mut from_fn(|index| samples.get(index).copied().unwrap_or(0.0).into()))
}

fn bin(hertz: f32) -> usize {
    (hertz / RATE * SIZE as f32) as usize
}
