//! A square of cells, of a tile map or of a script's grid, as the router has it.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::{Collider, ColliderId, Shape};
use hammerite_core::mesh::{Polygons, Region};
use hammerite_core::route::Router;

use super::tile_kinds::{TileKind, in_plane, shifted_by};
use crate::level::colliders::flat_shapes::rectangle_between;
use crate::level::survey::MIN_MARGIN;

/// A chunk has this many cells a side.
pub const SIDE: i32 = 8;

/// What a chunk's cells hold, in the pixels of their layer.
#[derive(Default)]
pub struct Contents {
    rectangles: Rectangles,
    shapes: Vec<(Arc<Shape>, Affine3A)>,
    floor_rectangles: Rectangles,
    floor: Polygons,
}

/// Each as its lowest and its highest corner. Merging those that touch leaves a search a tenth as much to look at.
#[derive(Default)]
struct Rectangles(Vec<[Vec2; 2]>);

#[derive(Default)]
pub struct Chunk {
    /// Each with its shape and its pose.
    colliders: Vec<(ColliderId, Arc<Shape>, Affine3A)>,
    /// None if it has no navigation polygons.
    pub floor: Option<Region>,
}

pub fn chunk_of(cell: Vector2i) -> Vector2i {
    Vector2i::new(cell.x.div_euclid(SIDE), cell.y.div_euclid(SIDE))
}

/// Row by row.
pub fn cells_of(chunk: Vector2i) -> impl Iterator<Item = Vector2i> {
    (0..SIDE * SIDE).map(move |at| chunk * SIDE + Vector2i::new(at % SIDE, at / SIDE))
}

impl Contents {
    pub fn add_tile(&mut self, kind: &TileKind, middle: Vec2) {
        kind.rectangles.iter().for_each(|corners| self.add_rectangle(corners.map(|corner| middle + corner)));
        self.shapes.extend(kind.shapes.iter().map(|shape| (shape.clone(), shifted_by(middle))));
        for corners in &kind.floor_rectangles {
            self.floor_rectangles.add(corners.map(|corner| middle + corner));
        }
        for outline in &kind.floor {
            self.floor.push(outline.iter().map(|&corner| shifted_by(middle).transform_point3(corner)));
        }
    }

    pub fn add_rectangle(&mut self, corners: [Vec2; 2]) {
        self.rectangles.add(corners);
    }

    fn into_parts(mut self) -> (Vec<(Arc<Shape>, Affine3A)>, Polygons) {
        static SQUARE: LazyLock<Option<Arc<Shape>>> =
            LazyLock::new(|| Shape::prisms(vec![rectangle_between(Vec2::ZERO, Vec2::ONE)]));
        for [low, high] in self.rectangles.merged() {
            let pose = shifted_by(low) * Affine3A::from_scale(Vec3::new(high.x - low.x, 1.0, high.y - low.y));
            self.shapes.extend(SQUARE.clone().map(|square| (square, pose)));
        }
        for [low, high] in self.floor_rectangles.merged() {
            self.floor.push(rectangle_between(low, high).into_iter().map(in_plane));
        }
        (self.shapes, self.floor)
    }
}

impl Rectangles {
    /// One that goes on from the last in a row lengthens that.
    fn add(&mut self, [low, high]: [Vec2; 2]) {
        match self.0.last_mut() {
            Some([first, last]) if (last.x, first.y, last.y) == (low.x, low.y, high.y) => last.x = high.x,
            _ => self.0.push([low, high]),
        }
    }

    /// Rows that are as long and lie on each other become one rectangle too.
    fn merged(self) -> Vec<[Vec2; 2]> {
        let mut merged: Vec<[Vec2; 2]> = Vec::new();
        for [low, high] in self.0 {
            match merged.iter_mut().find(|[first, last]| (first.x, last.x, last.y) == (low.x, high.x, low.y)) {
                Some([_, last]) => last.y = high.y,
                None => merged.push([low, high]),
            }
        }
        merged
    }
}

impl Chunk {
    /// `pose` takes the layer's pixels to the level's metres. Returns whether the floor differs.
    pub fn fill(&mut self, contents: Contents, pose: Affine3A, owner: u64, router: &mut Router) -> bool {
        let (parts, floor) = contents.into_parts();
        let mut before = std::mem::take(&mut self.colliders);
        let is_new = before.is_empty();
        for (shape, pose) in parts.into_iter().map(|(shape, own)| (shape, pose * own)) {
            if let Some(at) = before.iter().position(|(_, other, known)| Arc::ptr_eq(other, &shape) && *known == pose) {
                self.colliders.push(before.swap_remove(at));
            } else if let Some(collider) = Collider::new(shape.clone(), pose, owner) {
                self.colliders.push((router.add_collider(collider, is_new), shape, pose));
            }
        }
        for (id, ..) in before {
            router.remove_collider(id);
        }
        let floor = Some(floor).filter(|floor| !floor.sizes.is_empty());
        let known = self.floor.take();
        let is_same = known.as_ref().map(|known| &*known.polygons) == floor.as_ref();
        // The router knows a region that has only moved by its polygons.
        let polygons = if is_same { known.map(|known| known.polygons) } else { floor.map(Arc::new) };
        self.floor = polygons.map(|polygons| Region { polygons, transform: pose, margin: MIN_MARGIN });
        !is_same
    }

    /// Returns whether it had a floor.
    pub fn clear(&mut self, router: &mut Router) -> bool {
        self.fill(Contents::default(), Affine3A::IDENTITY, 0, router)
    }
}
