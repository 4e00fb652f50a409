//! The ground of a 2D level that is seen from the side. Down the screen is +z.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::router::Router;
use crate::geometry::{Bounds, Colliders, MAX_FLOOR_DEPTH};

/// A point on the ground is so many metres over it, and so in the tile above.
const CLEARANCE: f32 = 0.02;
/// A guess follows the ground in steps of so many metres. Each may rise or fall by `MAX_STEP`.
const STRIDE: f32 = 0.25;
const MAX_STEP: f32 = 0.5;
const MAX_STRIDES: f32 = 64.0;
/// Feet may have sunk so many metres into a one-way platform.
const SUNKEN: f32 = 0.1;

impl Router {
    /// A point that one can walk to from the ground under a sound, toward the side that `offset` points to, and no further
    /// from the sound than that is long. The sound itself if there is no ground.
    pub fn ground_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3 {
        self.apply_changes();
        let (open, colliders) = (self.open_point(sound), &self.obstacles().colliders);
        let above = Some(open - Vec3::Z * SUNKEN).filter(|&above| !colliders.block(open, above)).unwrap_or(open);
        let Some(mut guess) = ground_under(above, MAX_FLOOR_DEPTH, colliders) else { return sound };
        let strides = (offset.x.abs() / STRIDE).ceil().min(MAX_STRIDES);
        for _ in 0..strides as usize {
            let raised = guess - Vec3::Z * MAX_STEP;
            let raised =
                colliders.first_hit(guess, raised).map_or(raised, |ceiling| guess.lerp(raised, ceiling.share / 2.0));
            let ahead = raised + Vec3::X * offset.x / strides;
            let next = ground_under(ahead, 2.0 * MAX_STEP, colliders).filter(|_| !colliders.block(raised, ahead));
            match next.filter(|next| next.distance(sound) <= offset.length()) {
                Some(next) => guess = next,
                None => break,
            }
        }
        guess
    }
}

/// Within `depth` under a point in the open. One-way platforms count, which block no sound.
pub fn ground_under(point: Vec3, depth: f32, colliders: &Colliders) -> Option<Vec3> {
    let (bottom, mut nearest) = (point + Vec3::Z * depth, f32::INFINITY);
    let line = Bounds::of([point, bottom]);
    let _ = colliders.visit_with_doors(
        |bounds| bounds.touches(line),
        |collider| {
            collider.cast(point, bottom, |hit| {
                if hit.normal.z < 0.0 {
                    nearest = nearest.min(hit.share);
                }
                ControlFlow::Continue(())
            })
        },
    );
    nearest.is_finite().then(|| point + Vec3::Z * (nearest * depth - CLEARANCE))
}
