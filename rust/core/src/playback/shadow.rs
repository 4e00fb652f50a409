//! What corners and shut doors take from a sound, and the filter that takes it.
//!
//! The loss behind a corner has the form of Maekawa's formula, which needs only how much longer the way is than the
//! straight line. Its constants are fitted to the uniform theory of diffraction for a hard edge.

use glam::Vec3;

use super::filter::{Filter, Shares, warped};
use super::{SPEED_OF_SOUND, gain_of, smooth_step};
use crate::geometry::length_of;

/// The loss in power is `AT_THE_EDGE + PER_WAVELENGTH * extra length in wavelengths / (1 + DEEP_SHADOW * sin²(bend / 2))`.
const AT_THE_EDGE: f32 = 4.0;
const PER_WAVELENGTH: f32 = 55.0;
const DEEP_SHADOW: f32 = 2.8;
/// The loss fades in while the way gets so many metres from the straight line. Sound passes a thinner thing on both sides.
const FADES_IN: (f32, f32) = (0.15, 0.45);
/// The filter is two shelves, whose poles lie a decade apart round this frequency. Together they follow the loss's slope.
const CENTER_HZ: f32 = 750.0;
const POLE_RATIO: f32 = 3.162;
/// Where the loss is read for the level below, between and above the shelves.
const BANDS_HZ: Vec3 = Vec3::new(130.0, 1300.0, 13_000.0);
const DAMPING: f32 = POLE_RATIO + 1.0 / POLE_RATIO;

/// The gains in dB of the bass, the middle and the treble.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shadow(pub Vec3);

impl Shadow {
    pub const NONE: Self = Self(Vec3::ZERO);

    /// Of a way along `points`.
    pub(super) fn behind_corners(points: &[Vec3]) -> Self {
        let [source, corners @ .., ear] = points else { return Self::NONE };
        let (straight, length, along) = (source.distance(*ear), length_of(points), (ear - source).normalize_or_zero());
        let aside = |corner: &Vec3| corner.distance(source + along * (corner - source).dot(along).clamp(0.0, straight));
        let share = smooth_step(FADES_IN, corners.iter().map(aside).fold(0.0, f32::max));
        if share == 0.0 {
            return Self::NONE;
        }
        let sine_squared = 1.0 - (straight / length).powi(2);
        let per_hertz =
            PER_WAVELENGTH * (length - straight).max(0.0) / SPEED_OF_SOUND / (1.0 + DEEP_SHADOW * sine_squared);
        Self(BANDS_HZ.map(|hertz| -10.0 * share * (AT_THE_EDGE + per_hertz * hertz).log10()))
    }

    /// What is left of the bass, which loses least.
    pub fn gain(self) -> f32 {
        gain_of(self.0.x)
    }

    pub(super) fn tune(filter: &mut Filter, sample_rate: f32) {
        filter.tune(warped(CENTER_HZ, sample_rate), DAMPING);
    }

    pub(super) fn shares(self) -> Shares {
        let [bass, middle, treble] = self.0.to_array().map(gain_of);
        let band = POLE_RATIO * middle + bass * gain_of(self.0.z - self.0.y) / POLE_RATIO;
        Shares { input: treble, band: band - DAMPING * treble, low: bass - treble }
    }
}
