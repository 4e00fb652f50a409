//! The copy of the level's colliders.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::bars::{self, Disc, rod_of_face};
use super::bounds::{Bounds, Segment};
use super::collider::{Collider, Hit, keep_nearer};
use super::groups::{ColliderId, Groups};
use super::rod::{Rod, Rods};
use super::shape::Triangle;

#[derive(Clone, Default)]
pub struct Colliders {
    groups: Groups,
}

impl Colliders {
    pub fn add(&mut self, collider: Collider) -> ColliderId {
        self.groups.add(collider)
    }

    pub fn remove(&mut self, id: ColliderId) -> Option<Collider> {
        self.groups.remove(id)
    }

    /// Where lines may meet other faces once `new` has taken the place of `old`. None unless it is an edit of the same
    /// mesh or height map. What is known of the rods elsewhere is passed on to `new`.
    pub fn compare(&self, old: ColliderId, new: &Collider) -> Option<Vec<Bounds>> {
        let old = self.groups.get(old).filter(|it| (it.pose, it.is_door) == (new.pose, new.is_door))?;
        let changes = old.shape.differences_from(&new.shape)?.into_iter().map(|change| change.moved(&new.pose));
        let changes: Vec<Bounds> = changes.map(|change| change.union(self.rods_near(change))).collect();
        match (&old.rods, &new.rods) {
            (Rods::Parts(known), Rods::Parts(unknown)) => unknown.take_over(known, &changes),
            (Rods::None, Rods::None) => {}
            _ => return None,
        }
        Some(changes)
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// All but the doors.
    pub fn iter(&self) -> impl Iterator<Item = &Collider> {
        self.groups.iter().filter(|collider| !collider.is_door)
    }

    /// Of all but the doors.
    pub fn bounds(&self) -> Bounds {
        self.groups.bounds()
    }

    pub fn bytes(&self) -> usize {
        let mut counted = FxHashSet::default();
        let shapes = self.groups.iter().map(|collider| &collider.shape);
        let shape_bytes: usize =
            shapes.filter(|shape| counted.insert(Arc::as_ptr(shape))).map(|shape| shape.bytes()).sum();
        shape_bytes + self.groups.bytes()
    }

    /// Visits the colliders whose bounds `is_near` accepts, the doors too.
    pub fn visit_with_doors<'a>(
        &'a self,
        is_near: impl Fn(Bounds) -> bool,
        visit: impl FnMut(&'a Collider) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.groups.visit(is_near, visit)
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
        self.first_hit_where(from, to, |_| true)
    }

    /// The nearest of those that `counts`.
    pub fn first_hit_where(&self, from: Vec3, to: Vec3, counts: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let mut first = None;
        let _ = self.cast(from, to, |hit| keep_nearer(&mut first, hit, &counts));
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
