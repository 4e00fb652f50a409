//! Gathers what a block of cells holds, of a tile map or of a script's grid.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use hammerite_core::mesh::Polygons;

use super::tile_kinds::{Outlines, TileKind, in_plane, shifted_by};
use crate::level::colliders::flat_shapes::rectangle_between;
use crate::level::colliders::{Contents, LossyCell, Part, ShapeCopy};

/// A block has this many cells a side.
pub const SIDE: i32 = 8;

/// In the units of its grid.
#[derive(Default)]
pub struct Block {
    walls: Solids,
    /// They block no sound.
    ledges: Solids,
    pub lossy: Vec<LossyCell>,
    floor_rectangles: Rectangles,
    floor: Polygons,
}

#[derive(Default)]
struct Solids {
    rectangles: Rectangles,
    shapes: Vec<Part>,
}

/// Each as its lowest and its highest corner. Merging those that touch leaves a search a tenth as much to look at.
#[derive(Default)]
struct Rectangles(Vec<[Vec2; 2]>);

/// What `Block::into_contents` stretches to each rectangle.
pub fn unit_square() -> Rc<ShapeCopy> {
    ShapeCopy::of_outline(rectangle_between(Vec2::ZERO, Vec2::ONE))
}

impl Block {
    /// Of a tile whose place a portal has taken, only the floor counts. See [`LossyCell`] for `has_posts`.
    pub fn add_tile(&mut self, kind: &TileKind, middle: Vec2, is_taken: bool, has_posts: bool) {
        if !is_taken {
            self.walls.add(&kind.walls, middle);
            self.ledges.add(&kind.ledges, middle);
            if let Some((outline, loss)) = &kind.loss {
                let outline = outline.iter().map(|&corner| middle + corner).collect();
                self.lossy.push(LossyCell { outline, loss: *loss, has_posts });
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

    pub fn into_contents(mut self, square: &Rc<ShapeCopy>) -> Contents {
        let ledges = self.ledges.into_parts(square).into_iter().map(|part| Part { is_one_way: true, ..part });
        let parts = self.walls.into_parts(square).into_iter().chain(ledges).collect();
        for [low, high] in self.floor_rectangles.merged() {
            self.floor.push(rectangle_between(low, high).into_iter().map(in_plane));
        }
        let floor = Some(self.floor).filter(|floor| !floor.sizes.is_empty());
        Contents { parts, lossy: self.lossy, floors: floor.into_iter().map(Arc::new).collect() }
    }
}

impl Solids {
    fn add(&mut self, outlines: &Outlines, middle: Vec2) {
        outlines.rectangles.iter().for_each(|corners| self.rectangles.add(corners.map(|corner| middle + corner)));
        self.shapes.extend(outlines.shapes.iter().map(|(_, shape)| Part::new(shape.clone(), shifted_by(middle))));
    }

    fn into_parts(mut self, square: &Rc<ShapeCopy>) -> Vec<Part> {
        for [low, high] in self.rectangles.merged() {
            let pose = shifted_by(low) * Affine3A::from_scale(Vec3::new(high.x - low.x, 1.0, high.y - low.y));
            self.shapes.push(Part::new(square.clone(), pose));
        }
        self.shapes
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
