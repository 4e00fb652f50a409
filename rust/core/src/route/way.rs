//! A way over the floor, and how it is lifted into a route from the sound to the ear.

use glam::Vec3;
use smallvec::SmallVec;

use super::layout::Layout;
use super::portal::Door;
use super::{Route, Waypoint};
use crate::mesh::Place;
use crate::mesh::plan::flat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A turn, at this point of the floor.
    Turn(Vec3),
    /// A turn at this point, wherever the floor is.
    Pass(Vec3),
    /// The way passes this portal without turning for it.
    Cross(u32),
    /// The way leaves the floor to pass through this portal.
    Climb(u32),
}

impl Step {
    pub fn portal(self) -> Option<u32> {
        match self {
            Self::Cross(portal) | Self::Climb(portal) => Some(portal),
            Self::Turn(_) | Self::Pass(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Way {
    /// The floor at the two ends.
    pub anchors: [Place; 2],
    pub steps: SmallVec<[Step; 6]>,
}

impl Way {
    /// The way along the straight line, if the mesh has it.
    pub fn straight(layout: &Layout, from: Place, to: Place) -> Option<Self> {
        let mut gates = SmallVec::<[u32; 4]>::new();
        let sees = layout.mesh.sees(from, to, |polygon| {
            gates.extend(layout.fittings(polygon).into_iter().flat_map(|fittings| fittings.gates.iter().copied()));
        });
        sees.then(|| {
            let mut way = Self { anchors: [from, to], steps: SmallVec::new() };
            way.cross_gates(layout, gates, from.point, to.point);
            way
        })
    }

    /// Adds, in order, those of `gates` that the leg crosses.
    pub fn cross_gates(&mut self, layout: &Layout, gates: impl IntoIterator<Item = u32>, from: Vec3, to: Vec3) {
        let gates = gates.into_iter().map(|gate| &layout.gates[gate as usize]);
        let mut crossed: SmallVec<[_; 4]> =
            gates.filter_map(|gate| Some((gate.crossing(flat(from), flat(to))?, gate.portal))).collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        crossed.dedup();
        self.steps.extend(crossed.into_iter().map(|(_, portal)| Step::Cross(portal)));
    }

    /// The turns rise evenly from the sound's height over its floor to the ear's.
    pub fn lift(&self, ends: [Vec3; 2], layout: &Layout, doors: &[Door]) -> Route {
        let frame = |portal: u32| &layout.frames[portal as usize];
        let mut bends = SmallVec::<[(Vec3, Step); 8]>::new();
        bends.push((ends[0], Step::Pass(ends[0])));
        bends.extend(self.steps.iter().filter_map(|&step| match step {
            Step::Turn(point) | Step::Pass(point) => Some((point, step)),
            Step::Climb(portal) => Some((frame(portal).center, step)),
            Step::Cross(_) => None,
        }));
        bends.push((ends[1], Step::Pass(ends[1])));

        let leg = |bends: &[(Vec3, _)], to: usize| flat(bends[to - 1].0).distance(flat(bends[to].0)) as f32;
        let whole: f32 = (1..bends.len()).map(|to| leg(&bends, to)).sum();
        let heights = [0, 1].map(|end| ends[end].y - self.anchors[end].point.y);
        let mut gone = 0.0;
        for at in 1..bends.len() - 1 {
            gone += leg(&bends, at);
            if matches!(bends[at].1, Step::Turn(_)) {
                bends[at].0.y += heights[0] + (heights[1] - heights[0]) * if whole > 0.0 { gone / whole } else { 0.5 };
            }
        }
        // All at once and several times over, so that two windows in a row settle the same from either end.
        for _ in 0..if bends.iter().any(|bend| bend.1.portal().is_some()) { 6 } else { 0 } {
            let before = bends.clone();
            for (three, bend) in before.windows(3).zip(&mut bends[1..]) {
                bend.0 = bend.1.portal().map_or(bend.0, |portal| frame(portal).taut_point(three[0].0, three[2].0));
            }
        }

        let mut waypoints = SmallVec::<[Waypoint; 8]>::new();
        waypoints.push(Waypoint::plain(ends[0]));
        let mut next = 1;
        for &step in &self.steps {
            let ahead = bends[next].0;
            waypoints.push(if let Step::Cross(portal) = step {
                let behind = waypoints[waypoints.len() - 1].point;
                let nearer =
                    if frame(portal).depth(behind).abs() < frame(portal).depth(ahead).abs() { behind } else { ahead };
                Waypoint { point: frame(portal).plane_crossing(behind, ahead).unwrap_or(nearer), portal: Some(portal) }
            } else {
                next += 1;
                Waypoint { point: ahead, portal: step.portal() }
            });
        }
        waypoints.push(Waypoint::plain(ends[1]));
        Route::through(&waypoints, doors, Default::default())
    }
}
