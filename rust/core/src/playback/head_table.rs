//! What a head does to a sound from each direction. `cargo xtask head-table` makes the file from the measurements of a
//! KEMAR dummy head by Bill Gardner and Keith Martin (MIT Media Lab, 1994).
//!
//! It has a row for each 10° of azimuth, from ahead toward the right, in rings from straight down to straight up. A row
//! is the left ear's taps at 44.1 kHz and then its lag behind the head's centre in microseconds, as little-endian
//! `i16`s. The right ear is the mirror image.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use glam::Vec3;
use parking_lot::Mutex;

static FILE: &[u8; 2 * RINGS * AZIMUTHS * (FILE_TAPS + 1)] = include_bytes!("head_table.bin");
const FILE_RATE: f32 = 44_100.0;
const FILE_TAPS: usize = 32;
/// A tap of 1 is stored as this.
const UNIT: f32 = 4096.0;
const RINGS: usize = 19;
const AZIMUTHS: usize = 36;
/// At another rate, each tap is spread over so many to either side by a windowed sinc (Lanczos).
const SINC_TAPS: f32 = 4.0;

/// The one for the rate that was last asked for.
static LAST: Mutex<Option<Arc<HeadTable>>> = Mutex::new(None);

pub struct HeadTable {
    pub sample_rate: f32,
    pub taps: usize,
    /// In frames. No ear is further ahead of the head's centre or behind it.
    pub max_lag: f32,
    /// Each row's taps, last first.
    filters: Vec<f32>,
    /// In frames.
    lags: Vec<f32>,
    /// The filter that changes nothing.
    flat: Vec<f32>,
}

impl HeadTable {
    /// May allocate, so call it on the main thread.
    pub fn at_rate(sample_rate: f32) -> Arc<Self> {
        let mut last = LAST.lock();
        last.take_if(|table| table.sample_rate != sample_rate);
        last.get_or_insert_with(|| Arc::new(Self::new(sample_rate))).clone()
    }

    /// Fills in the left ear's taps, last first, and returns its lag. As `direction` gets shorter than 1, both fade away.
    pub fn left_ear(&self, direction: Vec3, filter: &mut [f32]) -> f32 {
        let focus = direction.length().min(1.0);
        let step = TAU / AZIMUTHS as f32;
        let azimuth = direction.x.atan2(-direction.z).rem_euclid(TAU) / step;
        let ring = (direction.y.atan2(direction.x.hypot(direction.z)) + FRAC_PI_2) / step;
        filter.iter_mut().zip(&self.flat).for_each(|(tap, flat)| *tap = flat * (1.0 - focus));
        let neighbours = |at: f32| [(at as usize, 1.0 - at.fract()), (at as usize + 1, at.fract())];
        let mut lag = 0.0;
        for (ring, ring_weight) in neighbours(ring.max(0.0)) {
            for (azimuth, weight) in neighbours(azimuth) {
                let (row, weight) = (ring.min(RINGS - 1) * AZIMUTHS + azimuth % AZIMUTHS, focus * ring_weight * weight);
                filter.iter_mut().zip(&self.filters[row * self.taps..]).for_each(|(sum, tap)| *sum += weight * tap);
                lag += weight * self.lags[row];
            }
        }
        lag
    }

    fn new(sample_rate: f32) -> Self {
        let ratio = sample_rate / FILE_RATE;
        // The sinc's width, and how far it reaches before the first tap, in the file's taps.
        let width = ratio.recip().max(1.0);
        let lead = if ratio == 1.0 { 0.0 } else { SINC_TAPS * width };
        let taps = ((FILE_TAPS as f32 + lead) * ratio).ceil() as usize;
        let sinc = |x: f32| if x.abs() < 1e-4 { 1.0 } else { (PI * x).sin() / (PI * x) };
        let kernel = |x: f32| if x.abs() < SINC_TAPS { sinc(x) * sinc(x / SINC_TAPS) / (width * ratio) } else { 0.0 };
        let weights = |tap: usize| std::array::from_fn(|old| kernel((tap as f32 / ratio - lead - old as f32) / width));
        let weights: Vec<[f32; FILE_TAPS]> = (0..taps).rev().map(weights).collect();

        let values: Vec<f32> = FILE.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes).into()).collect();
        let rows = || values.chunks(FILE_TAPS + 1);
        let tap = |row: &[f32], weights: &[f32]| {
            row.iter().zip(weights).map(|(tap, weight)| tap * weight).sum::<f32>() / UNIT
        };
        let lags: Vec<f32> = rows().map(|row| row[FILE_TAPS] * 1e-6 * sample_rate).collect();
        Self {
            sample_rate,
            taps,
            max_lag: lags.iter().fold(0.0, |most, lag| lag.abs().max(most)),
            filters: rows().flat_map(|row| weights.iter().map(move |weights| tap(row, weights))).collect(),
            lags,
            flat: weights.iter().map(|weights| weights[0]).collect(),
        }
    }
}
