//! What one kind of tile has in it: outlines that block sound, and floor that agents walk on.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use godot::classes::{Geometry2D, TileData, TileSet};
use godot::prelude::*;
use hammerite_core::geometry::{Footprint, Shape};
use hammerite_core::mesh::plan::Outline;

use super::regions::read_polygons;
use crate::level::colliders::flat_shapes::point;

/// The bits of an alternative tile's number that turn it.
const FLIP_H: i32 = 1 << 12;
const FLIP_V: i32 = 1 << 13;
const TRANSPOSE: i32 = 1 << 14;

/// All that a layer stores of a cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileId {
    pub source: i32,
    pub atlas: Vector2i,
    pub alternative: i32,
}

/// Which of a tile set's layers count.
#[derive(Clone, Copy, PartialEq)]
pub struct Masks {
    pub collision: u32,
    pub navigation: u32,
}

/// In pixels, from the middle of the cell.
#[derive(Default)]
pub struct TileKind {
    /// Rectangles along the axes, each as its lowest and its highest corner. Those that touch become one collider.
    pub rectangles: Vec<[Vec2; 2]>,
    pub shapes: Vec<Arc<Shape>>,
    /// The floor likewise.
    pub floor_rectangles: Vec<[Vec2; 2]>,
    pub floor: Vec<Outline>,
}

impl TileKind {
    pub fn read(data: &Gd<TileData>, tile_set: &Gd<TileSet>, alternative: i32, masks: Masks) -> Self {
        let mut kind = Self::default();
        let blocks = |&layer: &i32| tile_set.get_physics_layer_collision_layer(layer) & masks.collision != 0;
        for layer in (0..tile_set.get_physics_layers_count()).filter(blocks) {
            for polygon in 0..data.get_collision_polygons_count(layer) {
                let points = data.get_collision_polygon_points(layer, polygon);
                if points.len() < 3 {
                    continue;
                }
                for part in Geometry2D::singleton().decompose_polygon_in_convex(&points).iter_shared() {
                    kind.add_wall(part.as_slice().iter().map(|&corner| turned(point(corner), alternative)).collect());
                }
            }
        }
        let carries = |&layer: &i32| tile_set.get_navigation_layer_layers(layer) & masks.navigation != 0;
        for layer in (0..tile_set.get_navigation_layers_count()).filter(carries) {
            let Some(mesh) = data.get_navigation_polygon(layer) else { continue };
            for outline in read_polygons(&mesh).outlines() {
                let corners = outline.iter().map(|corner| turned(Vec2::new(corner.x, corner.z), alternative));
                kind.add_floor(corners.collect());
            }
        }
        kind
    }

    pub fn is_empty(&self) -> bool {
        self.rectangles.is_empty()
            && self.shapes.is_empty()
            && self.floor_rectangles.is_empty()
            && self.floor.is_empty()
    }

    fn add_wall(&mut self, outline: Footprint) {
        match as_rectangle(&outline) {
            Some(corners) => self.rectangles.push(corners),
            None => self.shapes.extend(Shape::prisms(vec![outline])),
        }
    }

    fn add_floor(&mut self, outline: Footprint) {
        match as_rectangle(&outline) {
            Some(corners) => self.floor_rectangles.push(corners),
            None => self.floor.push(outline.into_iter().map(in_plane).collect()),
        }
    }
}

fn as_rectangle(outline: &[Vec2]) -> Option<[Vec2; 2]> {
    let (low, high) = outline.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    let is_corner = |at: &Vec2| (at.cmpeq(low) | at.cmpeq(high)).all();
    (outline.len() == 4 && outline.iter().all(is_corner)).then_some([low, high])
}

pub fn in_plane(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

pub fn shifted_by(offset: Vec2) -> Affine3A {
    Affine3A::from_translation(in_plane(offset))
}

fn turned(corner: Vec2, alternative: i32) -> Vec2 {
    let corner = if alternative & TRANSPOSE != 0 { Vec2::new(corner.y, corner.x) } else { corner };
    corner * Vec2::from([FLIP_H, FLIP_V].map(|bit| if alternative & bit != 0 { -1.0 } else { 1.0 }))
}
