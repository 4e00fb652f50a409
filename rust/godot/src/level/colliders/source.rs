//! What every source of colliders is to the level: a pose, and pieces that are each quick to look at.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, IVec3, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::{Bounds, Collider, Footprint, Obstacles};
use hammerite_core::mesh::Polygons;

use super::rays::{RayHit, Rays};
use super::shapes::{ShapeCopy, Shapes};

/// Bounds and points are in the source's own space.
pub trait Source {
    /// In the world. None once it is gone.
    fn pose(&self) -> Option<Transform3D>;

    /// Looks at what its pieces have in common. None once it is gone. No script runs between this and `look_at`.
    fn glance(&mut self, context: &mut Context) -> Option<Glance>;

    /// None if there is no such piece.
    fn look_at(&mut self, piece: PieceKey, context: &mut Context) -> Option<Look>;

    /// Right after a look at the piece.
    fn read(&mut self, piece: PieceKey, context: &mut Context) -> Contents;

    /// Whether it is a grid, whose pieces have a place before they are read.
    fn has_cells(&self) -> bool {
        false
    }

    /// Where a piece of cells can have colliders, now or after a cell is set. Other pieces are where their shapes are.
    fn room_of(&self, _piece: PieceKey) -> Bounds {
        Bounds::EMPTY
    }

    /// Whether it can gain a piece that no glance tells of. Those are found by the next three methods, and by rays.
    fn has_unlisted_pieces(&self) -> bool {
        false
    }

    /// The pieces that there may be in `bounds`. Of very many, only those round `center`.
    fn pieces_in(&self, _bounds: Bounds, _center: Vec3) -> Vec<PieceKey> {
        Vec::new()
    }

    /// The pieces that there may be on a line.
    fn pieces_along(&self, _from: Vec3, _to: Vec3) -> Vec<PieceKey> {
        Vec::new()
    }

    /// Those that are likely to have changed together with this one.
    fn pieces_beside(&self, _piece: PieceKey) -> Vec<PieceKey> {
        Vec::new()
    }

    /// The piece that a ray has hit, at `point`. None if a script has added that shape on the server.
    fn piece_hit(&mut self, _hit: &RayHit, _point: Vec3) -> Option<PieceKey> {
        Some(PieceKey::Whole)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PieceKey {
    /// All of a source that is small.
    Whole,
    /// One shape owner of a body that has many.
    Shape(i32),
    /// A block of cells.
    Block(IVec3),
}

/// What sources are read with.
pub struct Context<'a> {
    /// The collision layers that count.
    pub mask: u32,
    pub navigation_layers: u32,
    /// A glance is to tell of every piece that has come, however long that takes.
    pub lists_all: bool,
    /// Counts the frames, and the times within one that a body or a shape has entered or left the tree.
    pub tree_version: u64,
    /// From the source's own space to the level's, as of the last glance.
    pub pose: Affine3A,
    pub shapes: &'a mut Shapes,
    pub rays: &'a mut Rays,
    pub obstacles: &'a Obstacles,
}

#[derive(Default)]
pub struct Glance {
    /// In the world.
    pub pose: Transform3D,
    /// The pieces that may have come, gone or changed.
    pub news: Vec<PieceKey>,
    /// So may all those that it has had until now.
    pub is_all_news: bool,
    /// The work that it took, in glances at a plain body.
    pub cost: usize,
}

pub struct Look {
    /// Changes whenever the piece's contents do, but for an edit of a shape's resource.
    pub fingerprint: u64,
    /// As a glance's.
    pub cost: usize,
}

/// What a piece holds.
#[derive(Clone, Default)]
pub struct Contents {
    pub parts: Vec<Part>,
    pub lossy: Vec<LossyCell>,
    /// The navigation polygons of tiles.
    pub floors: Vec<Arc<Polygons>>,
}

/// A shape at its place in its source.
#[derive(Clone)]
pub struct Part {
    pub shape: Rc<ShapeCopy>,
    pub pose: Affine3A,
    /// Tells the shapes of a body apart, however they move. 0 in any other source.
    pub slot: Slot,
    /// A jump-through platform in 2D. It is ground to stand on, and blocks no sound.
    pub is_one_way: bool,
}

/// The number of a shape's owner in its body, and above that its own number there.
pub type Slot = u64;

/// A cell that lets sound through at a loss: a door that is a tile, a curtain or a hedge.
#[derive(Clone)]
pub struct LossyCell {
    pub outline: Footprint,
    /// In metres.
    pub loss: f32,
    /// False on a level whose walls are only gaps in its floor, which must get no collider.
    pub has_posts: bool,
}

impl Contents {
    pub fn add(&mut self, other: &Self) {
        self.parts.extend_from_slice(&other.parts);
        self.lossy.extend_from_slice(&other.lossy);
        self.floors.extend_from_slice(&other.floors);
    }
}

impl Part {
    pub fn new(shape: Rc<ShapeCopy>, pose: Affine3A) -> Self {
        Self { shape, pose, slot: 0, is_one_way: false }
    }

    /// None if it blocks nothing. It waits for the copy of the shape.
    pub fn collider(&self, source_pose: Affine3A, owner: u64) -> Option<Collider> {
        let form = self.shape.form.as_ref()?;
        Collider::new(form.shape()?, source_pose * self.pose * form.pose, owner)
    }

    /// In its source's space. It waits for the copy of the shape.
    pub fn bounds(&self) -> Bounds {
        let of_form = self.shape.form.as_ref().and_then(|it| Some(it.shape()?.bounds().moved(&(self.pose * it.pose))));
        of_form.filter(|bounds| bounds.is_in_range()).unwrap_or(Bounds::EMPTY)
    }
}
