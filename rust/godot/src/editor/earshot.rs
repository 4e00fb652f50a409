//! Measures the floor round a sound or an ear, a slice of time in each frame.

use std::time::Instant;

use glam::Vec3;
use hammerite_core::mesh::floor::Floor;
use hammerite_core::route::{Ear, Request};

use super::subject::Question;
use crate::world::map::Map;

/// Of the grid, for the first pass, which keeps up with a drag, and for the second.
const ROUGH_CELLS: usize = 400;
const FINE_CELLS: usize = 8000;
const POINTS_IN_A_SEARCH: usize = 256;
/// Above the mesh, which floats about 0.3 m over the floor: a standing listener, and a sound near the ground.
const EAR_HEIGHT: f32 = 1.3;
const SOUND_HEIGHT: f32 = 0.25;

pub struct Earshot {
    pub question: Question,
    pub is_fine: bool,
    pub floor: Floor,
    /// For the floor's points so far: the share of the sound's strength that is heard.
    pub shares: Vec<f32>,
}

impl Earshot {
    pub fn new(question: Question, is_fine: bool, map: &Map) -> Self {
        let cells = if is_fine { FINE_CELLS } else { ROUGH_CELLS };
        let center = question.center - Vec3::Y * height(&question);
        let floor = map.host.level.as_ref().map(|level| Floor::around(level.mesh(), center, question.reach(), cells));
        Self { question, is_fine, floor: floor.unwrap_or_default(), shares: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.shares.len() == self.floor.points.len()
    }

    /// A route is the same both ways, so a receiver's search also starts from the middle.
    pub fn measure(&mut self, map: &mut Map, until: Instant) {
        let Question { center, sound_type, loudness, acuity, .. } = &self.question;
        let (limit, full) = (self.question.reach(), sound_type.strength * loudness);
        let Some(level) = &mut map.host.level else { return };
        for points in self.floor.points[self.shares.len()..].chunks(POINTS_IN_A_SEARCH) {
            let ends = points.iter().map(|&point| Ear { position: point + Vec3::Y * height(&self.question), limit });
            let is_near = |end: &Ear| end.position.distance(*center) < limit;
            let request = Request { sound: *center, ears: ends.clone().filter(is_near).collect() };
            let mut routes = level.routes_in_one_search(request).into_iter();
            self.shares.extend(ends.map(|end| {
                let route = if is_near(&end) { routes.next().flatten() } else { None };
                let heard = route
                    .and_then(|route| map.hearing.strength_after(&route, (sound_type, *loudness), *acuity, [0.0; 2]));
                heard.map_or(0.0, |strength| strength / full)
            }));
            if Instant::now() >= until {
                return;
            }
        }
    }
}

fn height(question: &Question) -> f32 {
    if question.is_receiver { SOUND_HEIGHT } else { EAR_HEIGHT }
}
