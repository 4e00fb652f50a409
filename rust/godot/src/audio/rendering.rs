//! From how each ear hears an emitter to what its voice and its hidden player are given.

use glam::{Vec2, Vec3};
use hammerite_core::playback::{Aim, RouteQuery, Tone, Velocity, doppler_pitch, mix_ears};
use smallvec::SmallVec;

use super::area_bus::Busing;
use super::ears::Ears;
use super::emitter::Emitter;
use super::hidden_player::{Level, Pose};
use super::muffler::MAX_RATE;
use super::to_ear::{Heard, Location};
use super::viewport_state::ViewportState;
use crate::support::convert::to_core;

/// In metres.
const HEAD_RADIUS: f32 = 0.1;
/// Another ear takes the lead once it hears the sound so many times louder, so that two do not swap all the time.
const OUSTS_BY: f32 = 1.25;

/// The sound as it would be if one ear were the only one.
struct Rendering {
    ear_number: usize,
    heard: Heard,
    tone: Tone,
    aim: Aim,
    pose: Pose,
    /// Where it seems to be, in metres.
    place: Vec3,
}

impl Emitter {
    pub(super) fn render(&mut self, ears: &mut Ears, seconds: f32) {
        let pitch = (self.settings.pitch_scale * self.modulation.pitch).min(MAX_RATE);
        let renderings: SmallVec<[_; 1]> =
            ears.all.iter().filter_map(|ear| self.render_for(ear, pitch, seconds)).collect();
        let lead = self.choose_lead(&renderings, ears);
        let way = match lead {
            Some(lead) => self.tracking.to_ears[lead.ear_number].straight_distance + lead.heard.shape.extra_length,
            None => self.tracking.to_ears.iter().map(|to_ear| to_ear.straight_distance).fold(f32::MAX, f32::min),
        };
        let flight_speed = ears.first().acoustics.flight_speed.filter(|_| self.sky_range.is_none());
        self.shared.set_flight_seconds(flight_speed.map(|speed| way / speed));
        let Some(lead) = lead else {
            self.shared.set_tone(Tone { gain: 0.0, thud: 0.0, pitch, ..self.shared.tone() });
            return self.leave_tanks();
        };

        // Godot's player gets the most that any ear could hear, which changes only as they move.
        let locations = self.tracking.to_ears.iter().filter_map(|to_ear| to_ear.location);
        let player_gain = locations.map(|location| location.player_gain).fold(0.0, f32::max);
        let ((tone, sides), pose, level) = if ears.all.len() == 1 {
            ((lead.tone, Vec2::ONE), lead.pose, Level::of(&self.settings))
        } else {
            let of_ears: SmallVec<[_; 4]> = renderings.iter().map(|it| it.beside(player_gain, ears)).collect();
            let unpanned = Pose { reach: f32::INFINITY, panning_strength: 0.0, ..lead.pose };
            (mix_ears(&of_ears), unpanned, Level::even(player_gain))
        };
        self.shared.set_tone(tone);
        self.shared.set_sides(sides);
        self.shared.set_aim(lead.aim);
        let viewport = &mut ears.all[lead.ear_number];
        let origin = viewport.units.point(lead.heard.origin);
        let busing = Busing::of(&self.settings).among_areas(&self.spatial, origin, pose.position);
        if let Some(speaker) = self.speaker_mut() {
            speaker.place(pose, level);
            speaker.divert(&busing);
        }
        self.ring(&lead.heard, player_gain, &busing.bus, viewport);
    }

    /// None if no ear hears it.
    fn choose_lead<'a>(&mut self, renderings: &'a [Rendering], ears: &Ears) -> Option<&'a Rendering> {
        let claim = |rendering: &Rendering| {
            let level = rendering.heard.level(&ears.all[rendering.ear_number]);
            if rendering.ear_number == self.tracking.lead { level * OUSTS_BY } else { level }
        };
        let lead = renderings.iter().max_by(|a, b| claim(a).total_cmp(&claim(b)))?;
        if std::mem::replace(&mut self.tracking.lead, lead.ear_number) != lead.ear_number {
            self.leave_tanks();
        }
        Some(lead)
    }

    /// None if that ear hears nothing.
    fn render_for(&mut self, viewport: &ViewportState, pitch: f32, seconds: f32) -> Option<Rendering> {
        let to_ear = self.tracking.for_ear(viewport);
        let Some(heard) = to_ear.heard(viewport) else {
            to_ear.velocity = Velocity::default();
            return None;
        };
        let Heard { location: Location { query, transform, attenuation, .. }, origin, shape, gain, thud } = heard;
        let RouteQuery { source, ear, .. } = query;
        let (arrival, departure) = shape.directions(source, ear);
        let (mut velocity, mut receding) = (Vec3::ZERO, 0.0);
        if self.settings.doppler_tracking != 0 {
            velocity = viewport.track(&mut to_ear.velocity, viewport.units.read(transform.origin), seconds);
            receding = velocity.dot(departure) - viewport.ear_velocity.dot(arrival);
        }
        // The cone of emission is judged by the direction in which the route leaves the emitter.
        let off_axis = || departure.dot(to_core(transform.basis.col_c()).normalize_or_zero()).clamp(-1.0, 1.0).acos();
        let tone = Tone {
            gain: gain * self.modulation.volume,
            muffling: shape.muffling(viewport.acoustics.corner_loss),
            shadow: shape.shadow(viewport.acoustics.corner_loss),
            pitch: doppler_pitch(receding * viewport.acoustics.doppler_strength) * pitch,
            thud: thud * self.modulation.volume,
            shelf: self.settings.shelf(attenuation.player_gain(origin.distance(ear)), off_axis, self.dimension),
        };

        let placement = to_ear.steering.place(&shape, source, ear, seconds);
        if to_ear.steering.is_turning() || velocity != Vec3::ZERO {
            self.shared.nudge();
        }
        let focus = self.settings.panning_strength * placement.focus;
        // A head's filters would make mono of an ambience.
        let is_binaural = viewport.is_binaural && self.settings.panning_strength > 0.0 && self.sky_range.is_none();
        // A sound at the very ear has no direction.
        let direction = (placement.position - ear) / placement.position.distance(ear).max(HEAD_RADIUS);
        let aim = Aim { direction: viewport.to_head(direction) * focus.min(1.0), is_binaural };
        let pose = Pose {
            position: viewport.units.point(placement.position),
            unit_size: self.settings.unit_size * placement.scale,
            reach: attenuation.player_reach()
                * placement.scale
                * viewport.units.per_metre_along(placement.position - ear),
            // At 0, Godot passes both sides on as they are.
            panning_strength: if is_binaural { 0.0 } else { focus },
        };
        Some(Rendering { ear_number: viewport.ear_number, heard, tone, aim, pose, place: placement.position })
    }
}

impl Rendering {
    /// Its tone and its pan, for a hidden player that has this gain and does not pan.
    fn beside(&self, player_gain: f32, ears: &Ears) -> (Tone, Vec2) {
        let share = self.heard.location.player_gain / player_gain;
        let tone = Tone { gain: self.tone.gain * share, thud: self.tone.thud * share, ..self.tone };
        (tone, ears.all[self.ear_number].pan(self.place, self.pose.panning_strength))
    }
}
