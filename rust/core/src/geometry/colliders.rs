//! The copy of the level's colliders.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use parry3d::partitioning::Bvh;
use rustc_hash::FxHashSet;

use super::bars::{self, MeshRods, Rod};
use super::bounds::{Bounds, Segment, visit_tree};
use super::rounding_at;
use super::shape::{Shape, Triangle};

/// Positions are single floats, which cannot tell two rooms apart further out than this (metres).
const FARTHEST: f32 = 2e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColliderId(u32);

/// A shape at its place in the level.
#[derive(Clone)]
pub struct Collider {
    pub shape: Arc<Shape>,
    pub pose: Affine3A,
    /// The game's number for the object that it belongs to.
    pub owner: u64,
    /// It belongs to a portal's `door`. The portal charges for it, so it is in the way of nothing.
    pub is_door: bool,
    pub bounds: Bounds,
    to_local: Mat3A,
    rods: Rods,
}

/// What of a collider may be a bar.
#[derive(Clone)]
enum Rods {
    None,
    Whole(Arc<Rod>),
    Parts(Arc<MeshRods>),
}

/// Where a line passes a face.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// From 0 at the line's start to 1 at its end.
    pub share: f32,
    /// Of length 1, toward the face's outside.
    pub normal: Vec3,
    pub owner: u64,
}

#[derive(Clone, Default)]
pub struct Colliders {
    slots: Vec<Option<Collider>>,
    free_slots: Vec<ColliderId>,
    tree: Bvh,
}

impl Collider {
    /// None for a shape that is empty, has no thickness left after its scale, or has no finite place.
    pub fn new(shape: Arc<Shape>, mut pose: Affine3A, owner: u64) -> Option<Self> {
        if shape.is_cube() {
            // Boxes that are built edge to edge must not leave a crack of rounding. A flat one becomes thin.
            let axes = [pose.x_axis, pose.y_axis, pose.z_axis];
            let [x, y, z] = [0, 1, 2].map(|at| {
                let across = axes[(at + 1) % 3].cross(axes[(at + 2) % 3]).normalize_or_zero();
                axes[at] + axes[at].normalize_or(across) * rounding_at(pose.translation.into())
            });
            pose.matrix3 = Mat3A::from_cols(x, y, z);
        }
        let (bounds, to_local) = (shape.bounds().moved(&pose), pose.matrix3.try_inverse()?);
        let is_in_range =
            (bounds.low.abs().cmplt(Vec3A::splat(FARTHEST)) & bounds.high.abs().cmplt(Vec3A::splat(FARTHEST))).all();
        let is_valid = is_in_range && to_local.is_finite() && !shape.bounds().is_empty();
        let mut collider =
            is_valid.then_some(Self { shape, pose, owner, is_door: false, bounds, to_local, rods: Rods::None })?;
        if let Some(rod) = Rod::of_collider(&collider) {
            collider.rods = Rods::Whole(Arc::new(rod));
        } else if collider.shape.is_surface() {
            collider.rods = Rods::Parts(Arc::default());
        }
        Some(collider)
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        (self.to_local * (Vec3A::from(point) - self.pose.translation)).into()
    }

    /// Visits each face that the line passes, in no order.
    pub fn cast(&self, from: Vec3, to: Vec3, mut visit: impl FnMut(Hit) -> ControlFlow<()>) -> ControlFlow<()> {
        self.cast_at_faces(from, to, |hit, _| visit(hit))
    }

    /// The nearest face that the line passes.
    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let mut first = None;
        let _ = self.cast(from, to, |hit| keep_nearer(&mut first, hit));
        first
    }

    /// Visits at least the triangles that touch `bounds`, in the level's space.
    pub fn visit_triangles(&self, bounds: Bounds, mut visit: impl FnMut(Triangle)) {
        let local = self.local_bounds(bounds);
        self.visit_local_triangles(|other| other.touches(local), |triangle| visit(self.place(triangle)));
    }

    /// Visits, in the shape's own space, at least the triangles whose bounds there `is_near` accepts.
    pub fn visit_local_triangles(&self, is_near: impl Fn(Bounds) -> bool, mut visit: impl FnMut(Triangle)) {
        let _ = self.shape.visit_triangles(is_near, |triangle| {
            visit(triangle);
            ControlFlow::Continue(())
        });
    }

    /// From the shape's own space to the level's.
    pub fn place(&self, triangle: Triangle) -> Triangle {
        let [a, b, c] = triangle.map(|corner| self.pose.transform_point3(corner));
        if self.to_local.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    /// False only if it is certain that no part of it lies in `bounds`.
    pub fn may_touch(&self, bounds: Bounds) -> bool {
        let local = self.local_bounds(bounds);
        if !self.bounds.touches(bounds) || !self.shape.bounds().touches(local) {
            return false;
        }
        self.shape.visit_triangles(|other| other.touches(local), |_| ControlFlow::Break(())).is_break()
    }

    /// `cast`, with each triangle in the shape's own space. A cube has none.
    fn cast_at_faces(
        &self,
        from: Vec3,
        to: Vec3,
        mut visit: impl FnMut(Hit, Option<Triangle>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let segment = Segment::new(self.local(from).into(), self.to_local * Vec3A::from(to - from));
        self.shape.cast(&segment, |share, normal, face| {
            let normal = self.to_local.mul_transpose_vec3a(normal).normalize_or_zero().into();
            visit(Hit { share, normal, owner: self.owner }, face)
        })
    }

    fn local_bounds(&self, bounds: Bounds) -> Bounds {
        let relative = Bounds { low: bounds.low - self.pose.translation, high: bounds.high - self.pose.translation };
        relative.moved(&Affine3A { matrix3: self.to_local, translation: Vec3A::ZERO })
    }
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
        matches!(&collider.rods, Rods::Whole(rod) if rod.is_bar(collider, self))
    }

    /// Whether a face of one of these colliders, in the level's space, is of a bar that is only a part of it.
    pub fn is_bar_in_mesh(&self, collider: &Collider, face: Triangle) -> bool {
        let Rods::Parts(rods) = &collider.rods else { return false };
        rods.rod_of(face, collider).is_some_and(|rod| rod.is_bar(collider, self))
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

    pub fn are_near(&self, point: Vec3, radius: f32) -> bool {
        let near = Bounds::around(point, radius);
        let stop =
            |collider: &Collider| if collider.is_door { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        self.visit_with_doors(|bounds| bounds.touches(near), stop).is_break()
    }
}

fn keep_nearer(first: &mut Option<Hit>, hit: Hit) -> ControlFlow<()> {
    if first.is_none_or(|first| hit.share < first.share) {
        *first = Some(hit);
    }
    ControlFlow::Continue(())
}
