//! The colliders and the portals together: what a straight line meets.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use glam::Vec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use slab::Slab;
use smallvec::SmallVec;

use super::bounds::{Bounds, Segment, visit_tree};
use super::collider::{Collider, Hit};
use super::colliders::Colliders;
use super::doorway;
use super::portal::Frame;

/// Where a line passes through a portal.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub portal: u32,
    pub point: Vec3,
}

/// When more portals than this are placed at once, and they are a good part of all, their tree is built anew.
const MAX_INSERTED: usize = 32;

#[derive(Clone, Default)]
pub struct Obstacles {
    pub colliders: Colliders,
    /// A portal keeps its number here for as long as it exists.
    portals: Slab<Portal>,
    portal_tree: Bvh,
    /// The portals that have come or moved since `refit`, which the tree does not know of yet.
    unindexed: Vec<u32>,
    /// Counts the portals that have come, gone or moved, without the borders.
    pub portal_changes: u64,
}

#[derive(Clone)]
struct Portal {
    /// As the game placed it.
    frame: Frame,
    /// The frame fitted to its doorway, from when that was first needed.
    doorway: OnceLock<Frame>,
    is_border: bool,
}

impl Obstacles {
    pub fn frame(&self, portal: u32) -> &Frame {
        &self.portals[portal as usize].frame
    }

    /// Each portal's number and frame.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = (u32, &Frame)> {
        self.portals.iter().map(|(number, portal)| (number as u32, &portal.frame))
    }

    /// Returns its number. Lines meet it from the next `refit` on.
    pub fn add_portal(&mut self, frame: Frame) -> u32 {
        self.portal_changes += 1;
        self.insert(frame, false)
    }

    /// As `add_portal`, for one side of a tile that charges for being crossed. It stays exactly where it is, and no collider
    /// near it is its door.
    pub fn add_border(&mut self, frame: Frame) -> u32 {
        self.insert(frame, true)
    }

    pub fn is_border(&self, portal: u32) -> bool {
        self.portals[portal as usize].is_border
    }

    pub fn remove_portal(&mut self, portal: u32) {
        if !self.portals.remove(portal as usize).is_border {
            self.portal_changes += 1;
        }
        self.portal_tree.remove(portal);
    }

    /// Fits the portals near some changes again. Adds to the changes what follows from them: the rods beside them, and
    /// the reach of each portal that may now cover something else.
    pub fn refit(&mut self, changes: &mut Vec<Bounds>) {
        self.index_portals();
        for change in changes.iter_mut() {
            *change = change.union(self.colliders.rods_near(*change));
        }
        let mut near: Vec<u32> = changes.iter().flat_map(|&change| self.portals_near(change)).collect();
        near.sort_unstable();
        near.dedup();
        near.retain(|&portal| {
            // A worker thread may have fitted it on its own copy, so one that was not fitted here counts as changed.
            self.portals[portal as usize].doorway.take().is_none_or(|before| before != *self.doorway(portal))
        });
        changes.extend(near.into_iter().map(|portal| doorway::reach_of(self.frame(portal))));
    }

    /// The rectangle that the portal covers in effect.
    pub fn doorway(&self, portal: u32) -> &Frame {
        let Portal { frame, doorway, is_border } = &self.portals[portal as usize];
        doorway.get_or_init(|| {
            if *is_border || !self.colliders.are_near(frame.center, frame.half_size.length() + 1.0) {
                return *frame;
            }
            let near = self.portals_near(doorway::reach_of(frame)).into_iter().filter(|&other| other != portal);
            let others: Vec<Frame> = near.map(|other| *self.frame(other)).collect();
            doorway::fit(frame, &others, &self.colliders)
        })
    }

    /// At least the portals whose doorways touch `bounds`, in the order of their numbers.
    pub fn portals_near(&self, bounds: Bounds) -> SmallVec<[u32; 4]> {
        self.portals_where(|other| other.touches(bounds))
    }

    /// The portals that the line passes through, from its start on.
    pub fn crossings(&self, from: Vec3, to: Vec3) -> SmallVec<[Crossing; 2]> {
        if self.portals.is_empty() {
            return SmallVec::new();
        }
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

    /// Of all colliders and portals, without the doors.
    pub fn bounds(&self) -> Bounds {
        let portals = self.frames().map(|(_, frame)| Bounds::of(frame.corners()));
        portals.fold(self.colliders.bounds(), Bounds::union)
    }

    /// No collider or portal that may touch `bounds` is higher than this. None if there is none.
    pub fn top_in(&self, bounds: Bounds) -> Option<f32> {
        let portals = self.portals_near(bounds).into_iter().map(|portal| doorway::reach_of(self.frame(portal)).high.y);
        let mut top = portals.fold(f32::NEG_INFINITY, f32::max);
        self.colliders.visit(|other| other.touches(bounds), |collider| top = top.max(collider.bounds.high.y));
        top.is_finite().then_some(top)
    }

    /// True only if no collider and no portal has a part in `bounds`.
    pub fn is_empty_in(&self, bounds: Bounds) -> bool {
        let stop_at_any = |collider: &Collider| {
            if !collider.is_door && collider.may_touch(bounds) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.colliders.visit_with_doors(|other| other.touches(bounds), stop_at_any).is_continue()
            && visit_tree(&self.portal_tree, |other| other.touches(bounds), |_| ControlFlow::Break(())).is_continue()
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
            let is_door = crossings
                .iter()
                .any(|it| !self.is_border(it.portal) && self.doorway(it.portal).has_door_face(point, hit.normal));
            if is_door { ControlFlow::Continue(()) } else { visit(hit) }
        })
    }

    fn insert(&mut self, frame: Frame, is_border: bool) -> u32 {
        let portal = self.portals.insert(Portal { frame, doorway: OnceLock::new(), is_border }) as u32;
        self.unindexed.push(portal);
        portal
    }

    fn index_portals(&mut self) {
        let unindexed = std::mem::take(&mut self.unindexed);
        let reach = |portal: &Portal| doorway::reach_of(&portal.frame).to_parry();
        if unindexed.len() > MAX_INSERTED && 4 * unindexed.len() > self.portals.len() && self.portals.len() > 2 {
            let leaves = self.portals.iter().map(|(number, portal)| (number, reach(portal)));
            self.portal_tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
            return;
        }
        for number in unindexed {
            if let Some(portal) = self.portals.get(number as usize) {
                self.portal_tree.insert(reach(portal), number);
            }
        }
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
