//! The copy of the level's colliders.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3;
use parry3d::partitioning::Bvh;
use rustc_hash::FxHashSet;

use super::bars::{self, Disc, rod_of_face};
use super::bounds::{Bounds, Segment, visit_tree};
use super::collider::{Collider, Hit, keep_nearer};
use super::rod::{Rod, Rods};
use super::shape::Triangle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColliderId(u32);

#[derive(Clone, Default)]
pub struct Colliders {
    slots: Vec<Option<Collider>>,
    free_slots: Vec<ColliderId>,
    tree: Bvh,
}

impl Colliders {
    pub fn add(&mut self, collider: Collider) -> ColliderId {
        let id = self.free_slots.pop().unwrap_or(ColliderId(self.slots.len() as u32));
        self.slots.resize(self.slots.len().max(id.0 as usize + 1), None);
        self.tree.insert(collider.bounds.to_parry(), id.0);
        self.slots[id.0 as usize] = Some(collider);
        id
    }

    pub fn remove(&mut self, id: ColliderId) -> Option<Collider> {
        let collider = self.slots.get_mut(id.0 as usize)?.take()?;
        self.tree.remove(id.0);
        self.free_slots.push(id);
        Some(collider)
    }

    pub fn is_empty(&self) -> bool {
        self.slots.len() == self.free_slots.len()
    }

    /// All but the doors.
    pub fn iter(&self) -> impl Iterator<Item = &Collider> {
        self.slots.iter().flatten().filter(|collider| !collider.is_door)
    }

    pub fn bytes(&self) -> usize {
        let mut counted = FxHashSet::default();
        let shapes = self.slots.iter().flatten().map(|collider| &collider.shape);
        let shape_bytes: usize =
            shapes.filter(|shape| counted.insert(Arc::as_ptr(shape))).map(|shape| shape.bytes()).sum();
        shape_bytes + size_of_val(&*self.slots) + self.tree.heap_memory_size()
    }

    /// Visits the colliders whose bounds `is_near` accepts, the doors too.
    pub fn visit_with_doors<'a>(
        &'a self,
        is_near: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(&'a Collider) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        visit_tree(&self.tree, is_near, |slot| self.slots[slot as usize].iter().try_for_each(&mut visit))
    }

    /// Visits the colliders whose bounds `is_near` accepts, but no door and no bar. A mesh may still have bars in it.
    pub fn visit<'a>(&'a self, is_near: impl Fn(Bounds) -> bool, mut visit: impl FnMut(&'a Collider)) {
        let _ = self.visit_with_doors(is_near, |collider| {
            if !collider.is_door && !self.is_bar(collider) {
                visit(collider);
            }
            ControlFlow::Continue(())
        });
    }

    /// Whether the whole of one of these colliders is a bar.
    pub fn is_bar(&self, collider: &Collider) -> bool {
        matches!(&collider.rods, Rods::Whole(rod) if self.leave_room_for(rod, collider))
    }

    /// Whether a face of one of these colliders, in the level's space, is of a bar that is only a part of it.
    pub fn is_bar_in_mesh(&self, collider: &Collider, face: Triangle) -> bool {
        let Rods::Parts(rods) = &collider.rods else { return false };
        rod_of_face(face, collider, rods).is_some_and(|rod| self.leave_room_for(&rod, collider))
    }

    /// The bounds of the rods that a change may have made bars of, or may have stopped being bars.
    pub fn rods_near(&self, change: Bounds) -> Bounds {
        let (near, mut rods) = (change.grown(bars::REACH), Bounds::EMPTY);
        let _ = self.visit_with_doors(
            |bounds| bounds.touches(near),
            |collider| {
                rods = match &collider.rods {
                    Rods::Whole(_) if !collider.is_door => rods.union(collider.bounds),
                    Rods::Parts(parts) => rods.union(parts.bounds_near(near)),
                    _ => rods,
                };
                ControlFlow::Continue(())
            },
        );
        rods
    }

    /// Visits each face that the line passes, but those of doors and bars, in no order, until `visit` breaks off.
    pub fn cast(&self, from: Vec3, to: Vec3, mut visit: impl FnMut(Hit) -> ControlFlow<()>) -> ControlFlow<()> {
        let segment = Segment::new(from.into(), (to - from).into());
        self.visit_with_doors(
            |bounds| segment.touches(bounds),
            |collider| {
                if collider.is_door {
                    return ControlFlow::Continue(());
                }
                let mut is_bar = None;
                collider.cast_at_faces(from, to, |hit, face| {
                    let lets_by = *is_bar.get_or_insert_with(|| self.is_bar(collider))
                        || face.is_some_and(|face| self.is_bar_in_mesh(collider, collider.place(face)));
                    if lets_by { ControlFlow::Continue(()) } else { visit(hit) }
                })
            },
        )
    }

    /// The nearest face that the line passes.
    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let mut first = None;
        let _ = self.cast(from, to, |hit| keep_nearer(&mut first, hit));
        first
    }

    pub fn block(&self, from: Vec3, to: Vec3) -> bool {
        self.cast(from, to, |_| ControlFlow::Break(())).is_break()
    }

    /// Whether more than `count` touch `bounds`, doors included.
    pub fn are_more_in(&self, bounds: Bounds, count: usize) -> bool {
        let mut found = 0;
        let count_one = |_| {
            found += 1;
            if found > count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.visit_with_doors(|other| other.touches(bounds), count_one).is_break()
    }

    /// Whether the colliders other than its `own` stand far enough from a rod for it to be a bar.
    fn leave_room_for(&self, rod: &Rod, own: &Collider) -> bool {
        bars::has_room(rod, |disc: &Disc| {
            let stop_if_in_disc = |other: &Collider| {
                let is_in_disc = !std::ptr::eq(other, own) && !other.is_door && disc.meets(other);
                if is_in_disc { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let near = disc.bounds();
            self.visit_with_doors(|bounds| bounds.touches(near), stop_if_in_disc).is_continue()
        })
    }

    pub fn are_near(&self, point: Vec3, radius: f32) -> bool {
        let near = Bounds::around(point, radius);
        let stop =
            |collider: &Collider| if collider.is_door { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        self.visit_with_doors(|bounds| bounds.touches(near), stop).is_break()
    }
}
