//! A square of cells, of a tile map or of a script's grid, as the router has it.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::{Collider, ColliderId, Shape};
use hammerite_core::mesh::{Polygons, Region};
use hammerite_core::route::Router;

use super::lossy::{Borders, LossyCell};
use super::tile_kinds::{Outlines, TileKind, in_plane, shifted_by};
use crate::level::colliders::flat_shapes::rectangle_between;
use crate::level::survey::MIN_MARGIN;

/// A chunk has this many cells a side.
pub const SIDE: i32 = 8;

static SQUARE: LazyLock<Option<Arc<Shape>>> =
    LazyLock::new(|| Shape::prisms(vec![rectangle_between(Vec2::ZERO, Vec2::ONE)]));

/// What a chunk's cells hold, in the pixels of their layer.
#[derive(Default)]
pub struct Contents {
    walls: Solids,
    /// They block no sound.
    ledges: Solids,
    pub lossy: Vec<LossyCell>,
    /// Whether the level's walls are only gaps in its floor. Such a level gets no colliders.
    pub is_floor_all: bool,
    floor_rectangles: Rectangles,
    floor: Polygons,
}

#[derive(Default)]
struct Solids {
    rectangles: Rectangles,
    shapes: Vec<(Arc<Shape>, Affine3A)>,
}

/// A collider: its shape, its pose in the level, and whether it is a ledge.
type Part = (Arc<Shape>, Affine3A, bool);

/// Each as its lowest and its highest corner. Merging those that touch leaves a search a tenth as much to look at.
#[derive(Default)]
struct Rectangles(Vec<[Vec2; 2]>);

#[derive(Default)]
pub struct Chunk {
    colliders: Vec<(ColliderId, Part)>,
    borders: Borders,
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
    /// Of a tile whose place a portal has taken, only the floor counts.
    pub fn add_tile(&mut self, kind: &TileKind, middle: Vec2, is_taken: bool) {
        if !is_taken {
            self.walls.add(&kind.walls, middle);
            self.ledges.add(&kind.ledges, middle);
            if let Some((outline, loss)) = &kind.loss {
                self.lossy
                    .push(LossyCell { outline: outline.iter().map(|&corner| middle + corner).collect(), loss: *loss });
            }
        }
        for corners in &kind.floor_rectangles {
            self.floor_rectangles.add(corners.map(|corner| middle + corner));
        }
        for outline in &kind.floor {
            self.floor.push(outline.iter().map(|&corner| shifted_by(middle).transform_point3(corner)));
        }
    }

    pub fn add_rectangle(&mut self, corners: [Vec2; 2]) {
        self.walls.rectangles.add(corners);
    }

    /// Makes walls of the cells that have a loss.
    fn seal(&mut self) {
        let shapes = self.lossy.drain(..).filter_map(|cell| Shape::prisms(vec![cell.outline]));
        self.walls.shapes.extend(shapes.map(|shape| (shape, Affine3A::IDENTITY)));
    }

    fn into_parts(mut self, pose: Affine3A) -> (Vec<Part>, Polygons) {
        let mut parts: Vec<Part> =
            self.walls.into_parts(pose, false).chain(self.ledges.into_parts(pose, true)).collect();
        let posts = self.lossy.iter().filter(|_| !self.is_floor_all).flat_map(|cell| cell.posts(pose));
        parts.extend(posts.filter_map(|post| Some((SQUARE.clone()?, post, false))));
        for [low, high] in self.floor_rectangles.merged() {
            self.floor.push(rectangle_between(low, high).into_iter().map(in_plane));
        }
        (parts, self.floor)
    }
}

impl Solids {
    fn add(&mut self, outlines: &Outlines, middle: Vec2) {
        outlines.rectangles.iter().for_each(|corners| self.rectangles.add(corners.map(|corner| middle + corner)));
        self.shapes.extend(outlines.shapes.iter().map(|shape| (shape.clone(), shifted_by(middle))));
    }

    fn into_parts(mut self, pose: Affine3A, is_ledge: bool) -> impl Iterator<Item = Part> {
        for [low, high] in self.rectangles.merged() {
            let own = shifted_by(low) * Affine3A::from_scale(Vec3::new(high.x - low.x, 1.0, high.y - low.y));
            self.shapes.extend(SQUARE.clone().map(|square| (square, own)));
        }
        self.shapes.into_iter().map(move |(shape, own)| (shape, pose * own, is_ledge))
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
    pub fn fill(&mut self, mut contents: Contents, pose: Affine3A, owner: u64, router: &mut Router) -> bool {
        let mut before = std::mem::take(&mut self.colliders);
        let is_new = before.is_empty();
        if !self.borders.have_room_for(&contents.lossy, router) {
            contents.seal();
        }
        self.borders.replace(&contents.lossy, pose, is_new, router);
        let (parts, floor) = contents.into_parts(pose);
        for (shape, pose, is_ledge) in parts {
            let is_same =
                |(_, known): &(_, Part)| Arc::ptr_eq(&known.0, &shape) && (known.1, known.2) == (pose, is_ledge);
            if let Some(at) = before.iter().position(is_same) {
                self.colliders.push(before.swap_remove(at));
            } else if let Some(mut collider) = Collider::new(shape.clone(), pose, owner) {
                collider.is_door = is_ledge;
                self.colliders.push((router.add_collider(collider, is_new), (shape, pose, is_ledge)));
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
