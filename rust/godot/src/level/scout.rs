//! Holds the routes that the copy gives against the physics server, which knows of bodies that no node tells of.

use std::collections::VecDeque;

use glam::Vec3;
use hammerite_core::geometry::MAX_FLOOR_DEPTH;
use hammerite_core::route::{Conditions, Request, Route};

use super::colliders::{ColliderWatch, Target};
use crate::support::convert::to_godot;

/// A still emitter keeps its route, so the legs of recent ones are looked along again: so many, a few in each frame.
const MAX_RECENT_LEGS: usize = 128;
const LEGS_PER_FRAME: usize = 3;
/// The server's rays cost more than the routes do, and most levels have no body without a node. Until one turns up,
/// only so many legs are looked along in one turn.
const LEGS_IN_A_TURN: usize = 10;
const LEGS_FOR_PLAYBACK: usize = 2;
/// A ray stops short of its leg's ends, which lie on the floor or beside an edge.
const INSET: f32 = 0.03;

/// All points are in the level's space.
#[derive(Default)]
pub struct Scout {
    recent_legs: VecDeque<[Vec3; 2]>,
}

impl Scout {
    /// Before the routes: a floor that the copy lacks would make the level seem to have no colliders.
    pub fn look_under(&self, request: &Request, colliders: &mut ColliderWatch, target: &mut Target) {
        for end in std::iter::once(request.sound).chain(request.ears.iter().map(|ear| ear.position)) {
            if !target.router.has_collider_under(end) {
                let [from, to] = [end + Vec3::Y * INSET, end - Vec3::Y * MAX_FLOOR_DEPTH]
                    .map(|point| to_godot(target.space.to_world(point)));
                colliders.scout(from, to, target);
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
        let legs = routes.flat_map(|route| route.points.windows(2)).map(|leg| [leg[0], leg[1]]);
        let most = if conditions.is_playback { LEGS_FOR_PLAYBACK } else { LEGS_IN_A_TURN };
        for leg in legs {
            if conditions.scouted_legs < most || colliders.has_found_strays {
                conditions.scouted_legs += 1;
                look_along_leg(leg, colliders, target);
            }
            if self.recent_legs.len() == MAX_RECENT_LEGS {
                self.recent_legs.pop_front();
            }
            self.recent_legs.push_back(leg);
        }
    }

    pub fn look_again(&mut self, colliders: &mut ColliderWatch, target: &mut Target) {
        for _ in 0..LEGS_PER_FRAME.min(self.recent_legs.len()) {
            look_along_leg(self.recent_legs[0], colliders, target);
            self.recent_legs.rotate_left(1);
        }
    }
}

fn look_along_leg([from, to]: [Vec3; 2], colliders: &mut ColliderWatch, target: &mut Target) {
    if from.distance(to) > 2.0 * INSET {
        let [from, to] = [from.move_towards(to, INSET), to.move_towards(from, INSET)]
            .map(|end| to_godot(target.space.to_world(end)));
        // The server's rays miss a triangle from behind.
        colliders.scout(from, to, target);
        colliders.scout(to, from, target);
    }
}
