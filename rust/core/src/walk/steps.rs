//! A walk over the navigation mesh, and how it is lifted off the floor into a line from the sound to the ear.

use glam::Vec3;
use smallvec::SmallVec;

use super::anchors::Anchors;
use super::layout::Layout;
use crate::geometry::{Door, Line, Obstacles, Waypoint};
use crate::mesh::plan::flat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A turn, at this point of the floor.
    Turn(Vec3),
    /// The walk enters or leaves one of the game's links at this point of the floor.
    LinkEnd(Vec3),
    /// The walk passes this portal without turning for it.
    Cross(u32),
    /// The walk leaves the floor to pass through this portal.
    Climb(u32),
}

impl Step {
    pub fn portal(self) -> Option<u32> {
        match self {
            Self::Cross(portal) | Self::Climb(portal) => Some(portal),
            Self::Turn(_) | Self::LinkEnd(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Walk {
    /// The points of the mesh at its two ends.
    pub floors: [Vec3; 2],
    pub steps: SmallVec<[Step; 6]>,
    /// Its length on the plan, with the losses at its portals.
    pub cost: f32,
}

impl Walk {
    pub fn new(floors: [Vec3; 2], cost: f32) -> Self {
        Self { floors, steps: SmallVec::new(), cost }
    }

    /// The walk along the straight line, if the mesh has it.
    pub fn straight(layout: &Layout, doors: &[Door], ends: [&Anchors; 2]) -> Option<Self> {
        let (from, to) = (*ends[0].places.first()?, *ends[1].places.first()?);
        let mut gates = SmallVec::<[u32; 4]>::new();
        let sees = layout.mesh.sees(from, to, |polygon| {
            gates.extend(layout.fittings(polygon).into_iter().flat_map(|fittings| fittings.gates.iter().copied()));
        });
        if !sees {
            return None;
        }
        let mut walk = Self::new([from.point, to.point], flat(ends[0].point).distance(flat(ends[1].point)) as f32);
        walk.cross_gates(layout, gates, from.point, to.point);
        walk.cost += walk.loss(doors);
        Some(walk)
    }

    pub fn reversed(mut self) -> Self {
        self.floors.reverse();
        self.steps.reverse();
        self
    }

    pub fn loss(&self, doors: &[Door]) -> f32 {
        self.steps.iter().filter_map(|step| step.portal()).map(|portal| doors[portal as usize].loss()).sum()
    }

    /// Whether it passes a portal that is not open.
    pub fn pays(&self, doors: &[Door]) -> bool {
        self.loss(doors) > 0.0
    }

    pub fn has_link(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::LinkEnd(_)))
    }

    fn climbs(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Climb(_)))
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
    pub fn lift(&self, ends: [Vec3; 2], obstacles: &Obstacles) -> Line {
        let frame = |portal: u32| obstacles.frame(portal);
        let mut bends = SmallVec::<[(Vec3, Step); 8]>::with_capacity(self.steps.len() + 2);
        bends.push((ends[0], Step::Turn(ends[0])));
        bends.extend(self.steps.iter().filter_map(|&step| match step {
            Step::Turn(point) | Step::LinkEnd(point) => Some((point, step)),
            Step::Climb(portal) => Some((frame(portal).center, step)),
            Step::Cross(_) => None,
        }));
        bends.push((ends[1], Step::Turn(ends[1])));

        let leg = |bends: &[(Vec3, _)], to: usize| flat(bends[to - 1].0).distance(flat(bends[to].0)) as f32;
        let whole: f32 = (1..bends.len()).map(|to| leg(&bends, to)).sum();
        let heights = [0, 1].map(|end| ends[end].y - self.floors[end].y);
        let mut gone = 0.0;
        for at in 1..bends.len() - 1 {
            gone += leg(&bends, at);
            if bends[at].1.portal().is_none() {
                bends[at].0.y += heights[0] + (heights[1] - heights[0]) * if whole > 0.0 { gone / whole } else { 0.5 };
            }
        }
        // All at once and several times over, so that two windows in a row settle the same from either end.
        let rounds = if self.climbs() { 6 } else { 0 };
        for _ in 0..rounds {
            let before = bends.clone();
            for (three, bend) in before.windows(3).zip(&mut bends[1..]) {
                bend.0 = bend.1.portal().map_or(bend.0, |portal| frame(portal).taut_point(three[0].0, three[2].0));
            }
        }

        let mut waypoints = Line::with_capacity(self.steps.len() + 2);
        waypoints.push(Waypoint::plain(ends[0]));
        let mut next = 1;
        for &step in &self.steps {
            let ahead = bends[next].0;
            waypoints.push(if let Step::Cross(portal) = step {
                let behind = waypoints[waypoints.len() - 1].point;
                let nearer =
                    if frame(portal).depth(behind).abs() < frame(portal).depth(ahead).abs() { behind } else { ahead };
                Waypoint::in_portal(frame(portal).plane_crossing(behind, ahead).unwrap_or(nearer), portal)
            } else {
                next += 1;
                Waypoint { point: ahead, portal: step.portal(), is_link_end: matches!(step, Step::LinkEnd(_)) }
            });
        }
        waypoints.push(Waypoint::plain(ends[1]));
        waypoints
    }
}
