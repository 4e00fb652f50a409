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
/// −100 dB, since a shadow glides in decibels and so cannot be silence.
const LEAST_GAIN: f32 = 1.0e-5;
/// A way that is wholly muffled still counts for a little.
const LEAST_BRIGHTNESS: f32 = 0.05;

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

    /// What is left of each band.
    pub(super) fn gains(self) -> Vec3 {
        self.0.map(gain_of)
    }

    /// Of one sound that arrives in several ways, each with the gains of its bands and its muffling: the shadow and the
    /// muffling that leave each band as loud as its loudest way does. So the ways do not add up.
    pub(super) fn of_loudest(ways: impl Iterator<Item = (Vec3, f32)> + Clone) -> (Self, f32) {
        let brightness = |muffling: f32| (1.0 - muffling).max(LEAST_BRIGHTNESS).powi(2);
        // The filter is that of the ways which bring the treble.
        let weighted = ways.clone().map(|(gains, muffling)| ((gains.x * brightness(muffling)).powi(2), muffling));
        let (weights, sum) = weighted.fold((0.0, 0.0), |all, (weight, own)| (all.0 + weight, all.1 + weight * own));
        let muffling = if weights > 0.0 { sum / weights } else { 0.0 };
        let under_filter =
            |(gains, own): (Vec3, f32)| gains.with_z(gains.z * (brightness(own) / brightness(muffling)).min(1.0));
        let loudest = ways.map(under_filter).fold(Vec3::splat(LEAST_GAIN), Vec3::max);
        (Self(loudest.map(|gain| 20.0 * gain.log10())), muffling)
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
