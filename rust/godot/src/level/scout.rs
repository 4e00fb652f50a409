//! Looks round the ends of routes and along their legs for what the copy lacks: bodies that no node tells of, and cells
//! that are set where a large grid had none.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use hammerite_core::geometry::MAX_FLOOR_DEPTH;
use hammerite_core::route::{Conditions, Request, Route};

use super::watch::{ColliderWatch, Sort, Target};

/// A still emitter keeps its route, so the legs of recent ones are looked along again: so many, a few in each frame.
const MAX_RECENT_LEGS: usize = 128;
const LEGS_PER_FRAME: usize = 3;
/// A ray stops short of its leg's ends, which lie on the floor or beside an edge.
const INSET: f32 = 0.03;
/// The rays round an end are so many metres long, and start so far over it.
const FAN_RADIUS: f32 = 60.0;
const FAN_HEIGHT: f32 = 0.3;
/// Fans are cast for as long as they find something, but no more than so many.
const MAX_FANS_IN_A_ROW: usize = 8;

/// The server's rays cost more than the routes do, and most levels have no body without a node. So the first of each pair
/// holds until such a body turns up, and the second from then on.
const LEGS_IN_A_TURN: [usize; 2] = [10, usize::MAX];
const LEGS_FOR_PLAYBACK: [usize; 2] = [2, usize::MAX];
const RAYS_IN_A_FAN: [usize; 2] = [16, 128];
const FANS_PER_FRAME: [usize; 2] = [2, 4];
/// Round the recent ends in turn.
const RAYS_PER_FRAME: [usize; 2] = [1, 8];

/// All points are in the level's space.
#[derive(Default)]
pub struct Scout {
    recent_legs: VecDeque<[Vec3; 2]>,
    /// Counts the rays round ends. Each has another direction.
    rays: u32,
    fans_in_frame: usize,
}

impl Scout {
    /// Before anything is asked about a point. See [`ColliderWatch::note_end`].
    pub fn note_end(&mut self, point: Vec3, colliders: &mut ColliderWatch, target: &mut Target) -> bool {
        let is_new = colliders.note_end(point);
        if is_new && self.fans_in_frame < figure(FANS_PER_FRAME, colliders) {
            self.fans_in_frame += 1;
            self.look_round(point, colliders, target);
        }
        is_new
    }

    /// Finds the walls, the floor and the roof that the point sees.
    pub fn look_round(&mut self, point: Vec3, colliders: &mut ColliderWatch, target: &mut Target) {
        for _ in 0..MAX_FANS_IN_A_ROW {
            let before = colliders.alterations;
            (0..figure(RAYS_IN_A_FAN, colliders)).for_each(|_| self.cast_from(point, colliders, target));
            if colliders.alterations == before {
                return;
            }
        }
    }

    /// Before the routes. No leg would find the ground that its end stands on, and without any floor the level would seem
    /// to have no colliders.
    pub fn look_under(
        &self,
        request: &Request,
        conditions: &mut Conditions,
        colliders: &mut ColliderWatch,
        target: &mut Target,
    ) {
        if colliders.is_flat() {
            return;
        }
        let ends = std::iter::once(request.sound).chain(request.ears.iter().map(|ear| ear.position));
        for (at, end) in ends.enumerate() {
            let has_ray_to_spare = (at == 0 || colliders.has_found_strays) && take_leg(conditions, colliders);
            let [top, bottom] = [end + Vec3::Y * INSET, end - Vec3::Y * MAX_FLOOR_DEPTH];
            if has_ray_to_spare || !target.router.obstacles().colliders.block(top, bottom) {
                colliders.scout([top, bottom], 0, target);
            }
            // On a level with no colliders at all, one ray for each sound is enough.
            if target.router.obstacles().colliders.is_empty() {
                return;
            }
        }
    }

    pub fn look_along<'a>(
        &mut self,
        routes: impl Iterator<Item = &'a Route>,
        conditions: &mut Conditions,
        colliders: &mut ColliderWatch,
        target: &mut Target,
    ) {
        for leg in routes.flat_map(|route| route.points.windows(2)).map(|leg| [leg[0], leg[1]]) {
            if take_leg(conditions, colliders) {
                look_along_leg(leg, colliders, target);
            }
            if self.recent_legs.len() == MAX_RECENT_LEGS {
                self.recent_legs.pop_front();
            }
            self.recent_legs.push_back(leg);
        }
    }

    /// Once in a frame in which the level is used.
    pub fn look_again(&mut self, colliders: &mut ColliderWatch, target: &mut Target) {
        self.fans_in_frame = 0;
        for _ in 0..LEGS_PER_FRAME.min(self.recent_legs.len()) {
            look_along_leg(self.recent_legs[0], colliders, target);
            self.recent_legs.rotate_left(1);
        }
        let turn = self.rays as usize / figure(RAYS_PER_FRAME, colliders);
        let end = colliders.recent_ends().nth(turn % colliders.recent_ends().count().max(1));
        let (Some(end), before) = (end, colliders.alterations) else { return };
        (0..figure(RAYS_PER_FRAME, colliders)).for_each(|_| self.cast_from(end, colliders, target));
        if colliders.alterations != before {
            self.look_round(end, colliders, target);
        }
    }

    fn cast_from(&mut self, point: Vec3, colliders: &mut ColliderWatch, target: &mut Target) {
        self.rays = self.rays.wrapping_add(1);
        // Steps of these two shares spread any run of rays evenly.
        let [turn, rise] = [0.754_877_666, 0.569_840_291].map(|step| (f64::from(self.rays) * step).fract() as f32);
        // Most of the rays are nearly level, since far walls are low.
        let (rise, height) = if colliders.is_flat() { (0.0, 0.0) } else { ((2.0 * rise - 1.0).powi(3), FAN_HEIGHT) };
        let across = Vec2::from_angle(turn * TAU) * (1.0 - rise * rise).sqrt();
        let from = point + Vec3::Y * height;
        colliders.scout([from, from + Vec3::new(across.x, rise, across.y) * FAN_RADIUS], 0, target);
    }
}

fn figure(pair: [usize; 2], colliders: &ColliderWatch) -> usize {
    pair[usize::from(colliders.has_found_strays)]
}

/// Whether the turn may look along one more.
fn take_leg(conditions: &mut Conditions, colliders: &ColliderWatch) -> bool {
    let most = figure(if conditions.is_playback { LEGS_FOR_PLAYBACK } else { LEGS_IN_A_TURN }, colliders);
    let has_any_left = conditions.scouted_legs < most;
    conditions.scouted_legs += usize::from(has_any_left);
    has_any_left
}

fn look_along_leg([from, to]: [Vec3; 2], colliders: &mut ColliderWatch, target: &mut Target) {
    if from.distance(to) > 2.0 * INSET {
        let [from, to] = [from.move_towards(to, INSET), to.move_towards(from, INSET)];
        colliders.look_along([from, to], Sort::Cells, target);
        // The server's rays miss a triangle from behind, and a shape that they start in.
        colliders.scout([from, to], usize::MAX, target);
        colliders.scout([to, from], usize::MAX, target);
    }
}
