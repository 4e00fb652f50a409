//! How loud a plain `AudioStreamPlayer3D` or `AudioStreamPlayer2D` is at a distance.

use super::gain_of;

/// −80 dB, the bottom of Godot's volume sliders.
const SILENCE: f32 = 1.0e-4;
/// A late fade takes this share of the reach.
const LATE_FADE_SHARE: f32 = 0.25;
/// Each wall takes 6 dB of a thud.
const THUD_PER_WALL: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttenuationModel {
    Inverse,
    InverseSquare,
    Logarithmic,
    Disabled,
    /// A 2D player's: the share of the reach that is left, to this power. It has no `unit_size` and no `max_db`.
    Curve(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attenuation {
    pub model: AttenuationModel,
    pub unit_size: f32,
    pub volume_db: f32,
    pub max_db: f32,
    /// Where the sound has faded to silence; infinite for one that never does.
    pub reach: f32,
    pub fade: Fade,
}

/// How a sound fades toward its reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fade {
    /// All the way, as a plain player does toward its `max_distance`.
    Even,
    /// Only near the end. A plain player cannot do that, so the voice's own gain does.
    Late,
}

impl Attenuation {
    pub fn gain(&self, distance: f32) -> f32 {
        self.curve(distance) * self.faded(distance)
    }

    /// The part of the gain that the hidden player applies.
    pub fn player_gain(&self, distance: f32) -> f32 {
        match self.fade {
            Fade::Even => self.gain(distance),
            Fade::Late => self.curve(distance),
        }
    }

    /// The hidden player's `max_distance`. It may be infinite.
    pub fn player_reach(&self) -> f32 {
        match self.fade {
            Fade::Even => self.reach,
            Fade::Late => f32::INFINITY,
        }
    }

    /// The share of the hidden player's gain that is left on a way of this `distance`.
    pub fn detour_gain(&self, player_gain: f32, distance: f32) -> f32 {
        if player_gain > 0.0 { (self.gain(distance) / player_gain).min(1.0) } else { 0.0 }
    }

    /// The gain, but for the fade.
    pub(super) fn curve(&self, distance: f32) -> f32 {
        let units = (distance / self.unit_size).max(1.0e-5);
        let decibels = match self.model {
            AttenuationModel::Inverse => -20.0 * units.log10(),
            AttenuationModel::InverseSquare => -40.0 * units.log10(),
            AttenuationModel::Logarithmic => -20.0 * units.ln(),
            AttenuationModel::Disabled => 0.0,
            AttenuationModel::Curve(_) => return gain_of(self.volume_db),
        };
        gain_of((decibels + self.volume_db).min(self.max_db))
    }

    /// What the fade toward the reach leaves.
    pub(super) fn faded(&self, distance: f32) -> f32 {
        if distance >= self.reach {
            return 0.0;
        }
        let reach_left = 1.0 - distance / self.reach;
        match (self.model, self.fade) {
            (AttenuationModel::Curve(power), _) => reach_left.powf(power),
            (_, Fade::Even) => reach_left,
            (_, Fade::Late) => (reach_left / LATE_FADE_SHARE).min(1.0),
        }
    }
}

pub fn is_audible(gain: f32) -> bool {
    gain > SILENCE
}

/// The gain of the thud through `walls` walls, beside a sound in the open at the same distance.
///
/// It only makes up what the route's own gain lacks, so that stepping behind a pillar makes nothing louder.
pub fn thud_gain(wall_bleed: f32, walls: usize, route_gain: f32) -> f32 {
    if walls == 0 { 0.0 } else { (wall_bleed * THUD_PER_WALL.powi(walls as i32) - route_gain).max(0.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Attenuation = Attenuation {
        model: AttenuationModel::Inverse,
        unit_size: 10.0,
        volume_db: 0.0,
        max_db: 3.0,
        reach: f32::INFINITY,
        fade: Fade::Even,
    };

    #[test]
    fn twice_the_way_is_half_as_loud_once_past_the_cap() {
        assert!((PLAIN.detour_gain(PLAIN.gain(10.0), 20.0) - 0.5).abs() < 1e-6);
        assert_eq!(PLAIN.detour_gain(PLAIN.gain(0.0), 5.0), 1.0);
    }

    #[test]
    fn a_curve_falls_with_the_reach_that_is_left_and_has_no_cap() {
        let flat = Attenuation { model: AttenuationModel::Curve(2.0), volume_db: 20.0, reach: 40.0, ..PLAIN };
        assert_eq!([0.0, 20.0, 40.0].map(|distance| flat.gain(distance)), [10.0, 2.5, 0.0]);
        assert_eq!(flat.detour_gain(2.5, 30.0), 0.25);
    }

    #[test]
    fn a_late_fade_takes_the_last_quarter_and_is_not_the_players() {
        let late = Attenuation { model: AttenuationModel::Disabled, reach: 8.0, fade: Fade::Late, ..PLAIN };
        assert_eq!([1.0, 6.0, 7.0, 8.0].map(|distance| late.gain(distance)), [1.0, 1.0, 0.5, 0.0]);
        assert_eq!((late.player_gain(7.0), late.detour_gain(1.0, 7.0)), (1.0, 0.5));
    }

    #[test]
    fn a_way_past_the_reach_is_silent() {
        let short = Attenuation { reach: 15.0, ..PLAIN };
        assert_eq!((short.detour_gain(short.gain(10.0), 15.0), short.detour_gain(short.gain(20.0), 20.0)), (0.0, 0.0));
        assert_eq!([14.9, 15.0, f32::NAN].map(|distance| is_audible(short.gain(distance))), [true, false, false]);
    }
}
