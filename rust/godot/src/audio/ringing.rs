//! Which tanks an emitter feeds and how strongly, and which echoes it has.

use godot::prelude::*;
use hammerite_core::playback::{RouteQuery, Sends, is_audible};

use super::echoing::Echoed;
use super::emitter::Emitter;
use super::tanks::Sound;
use super::to_ear::{Heard, Location};
use super::viewport_state::ViewportState;

/// Until its room is measured, a sound with a detour of under so many metres rings as the player's room does.
const IN_SIGHT: f32 = 0.1;

impl Emitter {
    /// The sound's own room gets it dry. The player's room gets what the route has left of it.
    /// `player_gain` is that of the hidden player.
    pub(super) fn ring(&mut self, heard: &Heard, player_gain: f32, bus: &StringName, viewport: &mut ViewportState) {
        // An ambience is heard as it was recorded.
        let Some(ears_room) = viewport.ear_room().filter(|_| self.sky_range.is_none()) else {
            return self.leave_tanks();
        };
        let Location { query, attenuation, occlusion, .. } = heard.location;
        let (RouteQuery { source: nearest, ear, reach, .. }, source) = (query, heard.origin);
        if occlusion > 0.0 && !viewport.follow_room(&mut self.tracking.room, source) {
            self.shared.nudge();
        }
        let own_room = self.tracking.room.zip(self.tracking.to_ears[viewport.ear_number].route.route());
        let is_unmeasured = self.tracking.room.is_none() && heard.shape.detour < IN_SIGHT;
        let sound = Sound { bus, own_room, reach, level: heard.level(viewport) };
        let (amount, distance) = (viewport.acoustics.room_reverb, nearest.distance(ear) + heard.shape.detour);
        let volume = self.modulation.volume * self.shared.tone().fade();
        let (mut dry, mut shaped) = (Sends::default(), Sends::default());

        let inside = self.tracking.tanks.join_own_room(&sound, viewport, |index, tail| {
            dry[index] = amount * volume * occlusion.sqrt() * tail.room.tail_gain(&attenuation, distance);
            tail.passage.inside
        });
        // This share of the sound's power counts as made in the player's room.
        let at_hand = if is_unmeasured { 1.0 } else { 1.0 - occlusion };
        let from_within = amount * volume * at_hand.sqrt() * ears_room.tail_gain(&attenuation, distance);
        let outside = (1.0 - at_hand) * (1.0 - inside.unwrap_or(0.0));
        // The tanks get the samples before Godot has attenuated them.
        let from_outside = amount * player_gain * outside.sqrt() * ears_room.gain_through_doorway();
        let is_needed = is_audible(from_within + from_outside);
        if let Some(index) = self.tracking.tanks.join_ears_room(is_needed.then_some(&sound), viewport) {
            (dry[index], shaped[index]) = (dry[index].hypot(from_within), from_outside);
        }
        self.shared.set_sends(dry, shaped);

        let extra_length = (heard.shape.extra_length - (source.distance(ear) - nearest.distance(ear))).max(0.0);
        let (query, gain) = (RouteQuery { source, ..query }, amount * self.modulation.volume);
        let echoed =
            Echoed { bus, query, attenuation, extra_length, level: sound.level * self.modulation.max_volume(), gain };
        let echoes = self.tracking.echoing.follow(&echoed, viewport);
        *self.shared.echoes().lock() = echoes;
    }
}
