//! How the player hears one room's tail. It has a route of its own, since it outlasts the sounds that made it.

use std::time::{Duration, Instant};

use glam::Vec3;
use hammerite_core::playback::{Aim, Passage, Room, RouteQuery, Shadow, Tone};
use hammerite_core::route::Route;
use hammerite_core::threads::{Wait, Workers};

use super::route_cache::{Arrival, RouteCache};
use super::shared_parameters::SharedParameters;
use super::viewport_state::ViewportState;
use crate::level;

/// With no threads, a tick spends so long on a tail's route.
const WAIT: Duration = Duration::from_micros(100);
/// The ear's place in the room is looked at again once it has moved so many metres.
const STRIDE: f32 = 0.2;

pub struct Tail {
    pub room: Room,
    /// Where the room was measured, in the level's space.
    pub anchor: Vec3,
    /// The longest route over which any of its sounds is heard.
    pub reach: f32,
    pub passage: Passage,
    /// What doors and walls do to it.
    tone: Tone,
    route: RouteCache,
    /// The ear in the level's space, and the level's version, when the ear was last found to be so far inside.
    looked: Option<(Vec3, u64, f32)>,
}

impl Tail {
    /// `route` is that of its first sound. With none, it is the room that the ear is in.
    pub fn new(room: Room, position: Vec3, reach: f32, route: Option<&Route>, viewport: &ViewportState) -> Self {
        let (anchor, passage) = (viewport.to_level(position), Passage::sealed(1.0));
        let mut tail =
            Self { room, anchor, reach, passage, tone: Tone::PLAIN, route: RouteCache::default(), looked: None };
        if route.is_some() {
            let inside = tail.look(viewport);
            (tail.passage, tail.tone) = tail.by_route(route, inside, viewport);
        }
        tail
    }

    pub fn has_ear(&self) -> bool {
        self.passage.inside >= 0.5
    }

    /// Whether a sound at `position` is in the same room.
    pub fn holds(&self, position: Vec3, viewport: &ViewportState) -> bool {
        viewport.to_level(position).distance(self.anchor) <= self.room.extent
            && viewport.with_level(|level| level.share_inside(&self.room, position) >= 0.5) == Some(true)
    }

    /// Hands the audio thread how it is to sound.
    pub fn share(&self, shared: &SharedParameters, viewport: &ViewportState) {
        let in_level = viewport.ear_position().map_or(Vec3::ZERO, |ear| self.passage.direction(viewport.to_level(ear)));
        let direction = viewport.to_head(viewport.level_pose.transform_vector3(in_level));
        shared.set_aim(Aim { direction, is_binaural: viewport.is_binaural });
        shared.set_tail_gain(self.passage.gain);
        shared.set_tone(self.tone);
    }

    /// Once a tick. Only one that `has_turn` looks round and asks for a route. Returns whether it has used its turn.
    pub fn follow(&mut self, viewport: &ViewportState, has_turn: bool) -> bool {
        let (Some(ear), Some(map)) = (viewport.ear_position(), &viewport.map) else { return false };
        let wait = if level::workers() == Workers::NONE { Wait::Until(Instant::now() + WAIT) } else { Wait::No };
        if let Arrival::Route(_) = self.route.collect(map, wait) {
            let inside = self.look(viewport);
            (self.passage, self.tone) = self.by_route(self.route.route(), inside, viewport);
        }
        if !has_turn || viewport.is_loading {
            return false;
        }
        let before = self.looked;
        if self.look(viewport) == 1.0 {
            self.route.clear();
            (self.passage, self.tone) = (Passage::sealed(1.0), Tone::PLAIN);
            return self.looked != before;
        }
        let source = viewport.level_pose.transform_point3(self.anchor);
        let query = RouteQuery {
            start: source,
            source,
            ear,
            reach: self.reach,
            level_version: viewport.level_version,
            extent: None,
            passes_walls: false,
        };
        self.route.overlook_far_changes(&query, map, viewport.stamp);
        let is_due = self.route.claim(&query, ()).is_some();
        if is_due {
            self.route.search(map, viewport.stamp, query, false);
        }
        is_due || self.looked != before
    }

    /// How far the ear is inside the room.
    fn look(&mut self, viewport: &ViewportState) -> f32 {
        let Some(ear) = viewport.ear_position() else { return 0.0 };
        let (in_level, version) = (viewport.to_level(ear), viewport.level_version);
        match self.looked {
            Some((at, known, inside)) if known == version && at.distance(in_level) < STRIDE => inside,
            _ => {
                let inside = viewport.with_level(|level| level.share_inside(&self.room, ear)).unwrap_or(0.0);
                self.looked.insert((in_level, version, inside)).2
            }
        }
    }

    fn by_route(&self, route: Option<&Route>, inside: f32, viewport: &ViewportState) -> (Passage, Tone) {
        let sealed = (Passage::sealed(inside), Tone { gain: if inside > 0.0 { 1.0 } else { 0.0 }, ..self.tone });
        let Some(route) = route.filter(|_| inside < 1.0) else { return sealed };
        let ears_room = viewport.ear_room().unwrap_or(Room::OUTDOORS);
        let Some(passage) = viewport.with_level(|level| level.passage(route, inside, &self.room, &ears_room)) else {
            return sealed;
        };
        let outside = 1.0 - inside;
        let tone = Tone {
            // What doors and walls add to the way weakens it as it does a sound in the open.
            gain: (route.length / route.distance).min(1.0).powf(outside),
            muffling: route.barriers.muffling * outside,
            shadow: Shadow(Vec3::splat(route.barriers.volume_db * outside)),
            ..Tone::PLAIN
        };
        (passage, tone)
    }
}
