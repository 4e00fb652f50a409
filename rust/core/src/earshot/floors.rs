//! The surfaces of a 3D level that one can stand on.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use crate::geometry::{Bounds, Colliders};

/// A standing listener's ear needs so many metres of room.
const HEADROOM: f32 = 1.7;
/// Floors that differ by fewer metres are one, and a rug that is thinner hides none.
const SAME_HEIGHT: f32 = 0.05;
/// The upward part of the normal of the steepest floor, which is about 53 degrees.
const STEEPEST: f32 = 0.6;

/// Of those at this place of the plan, from the lowest up.
pub fn floor_heights(place: Vec2, colliders: &Colliders) -> SmallVec<[f32; 8]> {
    let at = |height: f32| Vec3::new(place.x, height, place.y);
    let upright = Bounds::of([at(f32::MIN), at(f32::MAX)]);
    // Each solid's top and bottom. A face with no other side is both.
    let (mut floors, mut solids) = (SmallVec::<[f32; 8]>::new(), SmallVec::<[[f32; 2]; 16]>::new());
    colliders.visit(
        |bounds| bounds.touches(upright),
        |collider| {
            let (top, bottom) = (collider.bounds.high.y + 1.0, collider.bounds.low.y - 1.0);
            let mut faces = SmallVec::<[(f32, f32); 8]>::new();
            let _ = collider.cast(at(top), at(bottom), |hit| {
                faces.push((top + (bottom - top) * hit.share, hit.normal.y));
                ControlFlow::Continue(())
            });
            faces.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (number, &(height, upward)) in faces.iter().enumerate() {
                let underside = faces.get(number + 1).filter(|next| upward > 0.0 && next.1 < 0.0);
                solids.push([height, underside.map_or(height, |next| next.0)]);
                if upward >= STEEPEST {
                    floors.push(height);
                }
            }
        },
    );
    floors.retain(|&mut floor| {
        !solids.iter().any(|&[top, bottom]| top > floor + SAME_HEIGHT && bottom < floor + HEADROOM)
    });
    floors.sort_by(f32::total_cmp);
    floors.dedup_by(|upper, lower| *upper - *lower <= SAME_HEIGHT);
    floors
}
