//! The floors on the sides of a portal, and the way out of a place that is too small for a mesh: a wardrobe, a lobby.

use glam::Vec3;

use super::{Finder, SEEN_RADIUS, Spot};
use crate::route::way::Step;

/// Clear of the door.
const STEP_BACK: f32 = 0.35;
/// A lobby between two doors has no floor, but no more portals than this are followed in a row.
const MOST_PORTALS_IN_A_ROW: usize = 3;

impl Finder<'_> {
    /// The spot just in front of (`side` 1) or behind (-1) a portal. Its anchors are on that side.
    pub(super) fn beside(&mut self, portal: u32, side: f32) -> Spot {
        self.behind.push((portal, side));
        let spot = self.find(self.doorstep(portal, side));
        self.behind.pop();
        spot
    }

    pub(super) fn is_on_right_side(&self, point: Vec3) -> bool {
        let depth =
            |&(portal, side): &(u32, f32)| self.layout.frames[portal as usize].depth(point + Vec3::Y * 0.1) * side;
        self.behind.last().is_none_or(|last| depth(last) > 0.0)
    }

    pub(super) fn add_floors_beyond_portals(&mut self, spot: &mut Spot) {
        if self.behind.len() >= MOST_PORTALS_IN_A_ROW {
            return;
        }
        for portal in self.layout.portals_near(spot.air, SEEN_RADIUS) {
            let side = if self.layout.frames[portal as usize].depth(spot.air) >= 0.0 { 1.0 } else { -1.0 };
            if self.behind.iter().all(|&(passed, _)| passed != portal)
                && self.is_clear(spot.air, self.doorstep(portal, side))
            {
                let beyond = self.beside(portal, -side);
                for &anchor in &beyond.anchors {
                    spot.add_anchor(
                        anchor,
                        [Step::Climb(portal)].into_iter().chain(beyond.steps_to(anchor).iter().copied()),
                    );
                }
            }
        }
    }

    fn doorstep(&self, portal: u32, side: f32) -> Vec3 {
        let frame = &self.layout.frames[portal as usize];
        // The middle of a portal whose origin was put on the floor is in the floor.
        frame.nearest(frame.center + Vec3::Y * 0.2) + frame.normal() * side * STEP_BACK
    }
}
