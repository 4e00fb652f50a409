//! An emitter's first echoes, from one update to the next.

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::playback::{Attenuation, EchoLines, Echoes, Reflection, RouteQuery, echoes_of};
use std::sync::Arc;

use super::echo_buses::{self, EchoLease, EchoTurn};
use super::viewport_state::ViewportState;

/// They are sought again once the sound and the ear have moved so many metres together: under 1 ms of delay.
const STRIDE: f32 = 0.15;

#[derive(Default)]
pub struct Echoing {
    lease: Option<EchoLease>,
    turn: Option<EchoTurn>,
    found: Option<Found>,
}

struct Found {
    /// The sound and the ear, in the level's space.
    ends: [Vec3; 2],
    level_version: u64,
    reflections: Vec<Reflection>,
}

/// A sound that walls are to reflect.
pub struct Echoed<'a> {
    pub bus: &'a StringName,
    pub query: RouteQuery,
    pub attenuation: Attenuation,
    /// What its route adds to the straight line, in metres.
    pub extra_length: f32,
    /// The gain with which the player hears it.
    pub level: f32,
    /// Multiplies its echoes.
    pub gain: f32,
}

impl Echoing {
    /// A faint sound has no echoes. It holds the lines all the same, so that their player is older than its voices.
    pub fn follow(&mut self, sound: &Echoed, viewport: &mut ViewportState) -> Option<(Arc<EchoLines>, Echoes)> {
        self.lease = echo_buses::join(sound.bus, viewport);
        let (held, lines) = (self.turn.take(), self.lease.as_ref()?.lines.clone());
        self.turn = echo_buses::take_turn(held, sound.level);
        if self.turn.is_none() {
            return Some((lines, Echoes::new()));
        }
        let RouteQuery { source, ear, level_version, .. } = sound.query;
        let ends = [source, ear].map(|end| viewport.to_level(end));
        self.found.take_if(|found| {
            found.level_version != level_version
                || found.ends[0].distance(ends[0]) + found.ends[1].distance(ends[1]) > STRIDE
        });
        let found =
            self.found.get_or_insert_with(|| Found { ends, level_version, reflections: viewport.reflections(source) });
        let straight = found.ends[0].distance(found.ends[1]);
        let mut echoes = echoes_of(&found.reflections, straight, straight + sound.extra_length, &sound.attenuation);
        echoes.iter_mut().for_each(|echo| echo.gain *= sound.gain);
        Some((lines, echoes))
    }
}
