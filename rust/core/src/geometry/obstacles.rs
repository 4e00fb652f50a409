//! The colliders and the portals together: what a straight line meets.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use glam::Vec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bounds::{Bounds, Segment, visit_tree};
use super::colliders::{Colliders, Hit};
use super::doorway;
use super::portal::Frame;

/// Where a line passes through a portal.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub portal: u32,
    pub point: Vec3,
}

#[derive(Clone, Default)]
pub struct Obstacles {
    pub colliders: Colliders,
    /// As the game placed them. A portal's number is its place in this list.
    frames: Vec<Frame>,
    /// Each frame fitted to its doorway, from when that was first needed.
    doorways: Vec<OnceLock<Frame>>,
    portal_tree: Bvh,
}

impl Obstacles {
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Returns the reach of each portal that has come, gone or moved.
    pub fn set_frames(&mut self, frames: Vec<Frame>) -> Vec<Bounds> {
        let key = |frame: &Frame| {
            let vectors = [frame.center, frame.axes[0], frame.axes[1], frame.half_size.extend(0.0)];
            vectors.map(|vector| vector.to_array().map(f32::to_bits))
        };
        let old = std::mem::replace(&mut self.frames, frames);
        let mut unmatched: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (number, frame) in old.iter().enumerate() {
            unmatched.entry(key(frame)).or_default().push(number);
        }
        let old_doorways = std::mem::take(&mut self.doorways);
        let mut changes = Vec::new();
        let reaches: Vec<_> = self.frames.iter().map(|frame| doorway::reach_of(frame).to_parry()).collect();
        self.portal_tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &reaches);
        for frame in &self.frames {
            let twin = unmatched.get_mut(&key(frame)).and_then(Vec::pop);
            if twin.is_none() {
                changes.push(doorway::reach_of(frame));
            }
            self.doorways.push(twin.map_or_else(OnceLock::new, |twin| old_doorways[twin].clone()));
        }
        changes.extend(unmatched.into_values().flatten().map(|number| doorway::reach_of(&old[number])));
        changes
    }

    /// Fits the portals near some changes again. Returns the reach of each that may now cover something else.
    pub fn refit(&mut self, changes: &[Bounds]) -> Vec<Bounds> {
        let mut near: Vec<u32> = changes.iter().flat_map(|&change| self.portals_near(change)).collect();
        near.sort_unstable();
        near.dedup();
        near.retain(|&portal| {
            // A worker thread may have fitted it on its own copy, so one that was not fitted here counts as changed.
            self.doorways[portal as usize].take().is_none_or(|before| before != *self.doorway(portal))
        });
        near.into_iter().map(|portal| doorway::reach_of(&self.frames[portal as usize])).collect()
    }

    /// The rectangle that the portal covers in effect.
    pub fn doorway(&self, portal: u32) -> &Frame {
        self.doorways[portal as usize].get_or_init(|| {
            let frame = &self.frames[portal as usize];
            if !self.colliders.are_near(frame.center, frame.half_size.length() + 1.0) {
                return *frame;
            }
            let near = self.portals_near(doorway::reach_of(frame)).into_iter().filter(|&other| other != portal);
            let others: Vec<Frame> = near.map(|other| self.frames[other as usize]).collect();
            doorway::fit(frame, &others, &self.colliders)
        })
    }

    /// At least the portals whose doorways touch `bounds`, in the order of their numbers.
    pub fn portals_near(&self, bounds: Bounds) -> SmallVec<[u32; 4]> {
        self.portals_where(|other| other.touches(bounds))
    }

    /// The portals that the line passes through, from its start on.
    pub fn crossings(&self, from: Vec3, to: Vec3) -> SmallVec<[Crossing; 2]> {
        let segment = Segment::new(from.into(), (to - from).into());
        let mut crossings = SmallVec::<[Crossing; 2]>::new();
        for portal in self.portals_where(|bounds| segment.touches(bounds)) {
            if let Some(point) = self.doorway(portal).crossing(from, to) {
                crossings.push(Crossing { portal, point });
            }
        }
        crossings.sort_by(|a, b| a.point.distance_squared(from).total_cmp(&b.point.distance_squared(from)));
        crossings
    }

    /// Whether the line meets neither a collider nor a portal.
    pub fn is_empty_between(&self, from: Vec3, to: Vec3) -> bool {
        !self.colliders.block(from, to) && self.crossings(from, to).is_empty()
    }

    /// Whether the line meets no collider but the doors of the portals that it passes through.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.visit_wall_faces(from, to, |_| ControlFlow::Break(())).is_continue()
    }

    /// Visits, in no order, each face on the line that is not the door of a portal on that line.
    pub fn visit_wall_faces(
        &self,
        from: Vec3,
        to: Vec3,
        mut visit: impl FnMut(Hit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut crossings = None;
        self.colliders.cast(from, to, |hit| {
            let crossings = crossings.get_or_insert_with(|| self.crossings(from, to));
            let point = from.lerp(to, hit.share);
            let is_door =
                crossings.iter().any(|crossing| self.doorway(crossing.portal).has_door_face(point, hit.normal));
            if is_door { ControlFlow::Continue(()) } else { visit(hit) }
        })
    }

    fn portals_where(&self, is_near: impl Fn(Bounds) -> bool) -> SmallVec<[u32; 4]> {
        let mut portals = SmallVec::new();
        let _ = visit_tree(&self.portal_tree, is_near, |portal| {
            portals.push(portal);
            ControlFlow::Continue(())
        });
        portals.sort_unstable();
        portals
    }
}
