//! What one kind of tile has in it: outlines that block sound, and floor that agents walk on.

use std::rc::Rc;

use glam::{Affine3A, Vec2, Vec3};
use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{Geometry2D, TileData, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use hammerite_core::geometry::Footprint;
use hammerite_core::mesh::plan::{Outline, ring};

use super::regions::read_polygons;
use crate::level::colliders::ShapeCopy;
use crate::level::colliders::flat_shapes::point;
use crate::support::complain;

/// The name of the custom data that lets sound through a tile, at so many metres.
const LOSS_DATA: &str = "hammerite_loss";

/// The bits of an alternative tile's number that turn it.
const FLIP_H: i32 = 1 << 12;
const FLIP_V: i32 = 1 << 13;
const TRANSPOSE: i32 = 1 << 14;
const TURNS: i32 = FLIP_H | FLIP_V | TRANSPOSE;

/// All that a layer stores of a cell.
#[derive(Clone, Copy)]
pub struct TileId {
    pub source: i32,
    pub atlas: Vector2i,
    pub alternative: i32,
}

/// Which of a tile set's layers count.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Masks {
    pub collision: u32,
    pub navigation: u32,
}

/// In pixels, from the middle of the cell.
#[derive(Default, PartialEq)]
pub struct TileKind {
    pub walls: Outlines,
    /// What is ground to stand on and blocks no sound: one-way collision, and that of a tile with a loss.
    pub ledges: Outlines,
    /// The cell's outline, and what it costs to pass.
    pub loss: Option<(Footprint, f32)>,
    /// Rectangles along the axes, as in `Outlines`.
    pub floor_rectangles: Vec<[Vec2; 2]>,
    pub floor: Vec<Outline>,
}

#[derive(Default)]
pub struct Outlines {
    /// Those along the axes, each as its lowest and its highest corner. Those that touch become one collider.
    pub rectangles: Vec<[Vec2; 2]>,
    /// The others, each with the shape that all tiles of the kind share.
    pub shapes: Vec<(Footprint, Rc<ShapeCopy>)>,
}

impl TileId {
    pub fn from_bits(bits: u64) -> Self {
        let [source, x, y, alternative] = [0, 16, 32, 48].map(|shift| i32::from((bits >> shift) as i16));
        Self { source, atlas: Vector2i::new(x, y), alternative }
    }

    /// As a layer saves it.
    pub fn to_bits(self) -> u64 {
        [self.alternative, self.atlas.y, self.atlas.x, self.source]
            .into_iter()
            .fold(0, |bits, it| bits << 16 | u64::from(it as u16))
    }

    /// None for a scene, and for a tile that is no longer in the set.
    pub fn data_in(self, tile_set: &Gd<TileSet>) -> Option<Gd<TileData>> {
        let source = tile_set.has_source(self.source).then(|| tile_set.get_source(self.source))??;
        let (source, alternative) = (source.try_cast::<TileSetAtlasSource>().ok()?, self.alternative & !TURNS);
        let exists = source.has_tile(self.atlas) && source.has_alternative_tile(self.atlas, alternative);
        exists.then(|| source.get_tile_data(self.atlas, alternative))?
    }
}

impl Outlines {
    pub fn is_empty(&self) -> bool {
        self.rectangles.is_empty() && self.shapes.is_empty()
    }

    pub fn contain(&self, point: Vec2) -> bool {
        let is_round = |outline: &Footprint| {
            let sides = || ring(outline).map(|(from, to)| (to - from).perp_dot(point - from));
            sides().all(|side| side >= 0.0) || sides().all(|side| side <= 0.0)
        };
        self.rectangles.iter().any(|&[low, high]| point.clamp(low, high) == point)
            || self.shapes.iter().any(|(outline, _)| is_round(outline))
    }

    fn add(&mut self, outline: Footprint) {
        match as_rectangle(&outline) {
            Some(corners) => self.rectangles.push(corners),
            None => self.shapes.push((outline.clone(), ShapeCopy::of_outline(outline))),
        }
    }
}

impl PartialEq for Outlines {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.shapes.iter().map(|(outline, _)| outline));
        self.rectangles == other.rectangles && own.eq(others)
    }
}

impl TileKind {
    pub fn read(data: &Gd<TileData>, tile_set: &Gd<TileSet>, alternative: i32, masks: Masks) -> Self {
        let loss = loss_of(data, tile_set).filter(|_| masks.collision != 0);
        // With no colliders, ways run along the very rim of the floor. The cell's sides have to be clear of that.
        let scale = if is_floor_all(tile_set) { 1.05 } else { 1.0 };
        let outline = || outline_of_cell(tile_set).into_iter().map(|corner| corner * scale).collect();
        let mut kind = Self { loss: loss.map(|loss| (outline(), loss)), ..Self::default() };
        let blocks = |&layer: &i32| tile_set.get_physics_layer_collision_layer(layer) & masks.collision != 0;
        for layer in (0..tile_set.get_physics_layers_count()).filter(blocks) {
            for polygon in 0..data.get_collision_polygons_count(layer) {
                let points = data.get_collision_polygon_points(layer, polygon);
                if points.len() < 3 {
                    continue;
                }
                let is_ledge = loss.is_some() || data.is_collision_polygon_one_way(layer, polygon);
                let outlines = if is_ledge { &mut kind.ledges } else { &mut kind.walls };
                for part in Geometry2D::singleton().decompose_polygon_in_convex(&points).iter_shared() {
                    outlines.add(part.as_slice().iter().map(|&corner| turned(point(corner), alternative)).collect());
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
        if loss.is_some() && is_floor_all(tile_set) && masks.navigation != 0 && !kind.has_floor() {
            kind.add_floor(outline_of_cell(tile_set));
        }
        kind
    }

    pub fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.ledges.is_empty() && self.loss.is_none() && !self.has_floor()
    }

    fn has_floor(&self) -> bool {
        !self.floor_rectangles.is_empty() || !self.floor.is_empty()
    }

    fn add_floor(&mut self, outline: Footprint) {
        match as_rectangle(&outline) {
            Some(corners) => self.floor_rectangles.push(corners),
            None => self.floor.push(outline.into_iter().map(in_plane).collect()),
        }
    }
}

/// Whether only the floor says where sound goes, so that a cell with none is a wall.
pub fn is_floor_all(tile_set: &Gd<TileSet>) -> bool {
    tile_set.get_physics_layers_count() == 0 && tile_set.get_navigation_layers_count() > 0
}

pub fn has_losses(tile_set: &Gd<TileSet>) -> bool {
    tile_set.get_custom_data_layer_by_name(LOSS_DATA) >= 0
}

/// None unless it is above 0.
fn loss_of(data: &Gd<TileData>, tile_set: &Gd<TileSet>) -> Option<f32> {
    let value = has_losses(tile_set).then(|| data.get_custom_data(LOSS_DATA))?;
    let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
    let loss = value.try_to_relaxed::<f64>().ok().filter(|&loss| is_number && loss >= 0.0);
    if loss.is_none() && !value.is_nil() {
        complain::error(format!("the custom data {LOSS_DATA} of a tile is left out. Make it a number, 0 or more."));
    }
    loss.map(|loss| loss as f32).filter(|&loss| loss > 0.0)
}

/// In pixels, from its middle.
fn outline_of_cell(tile_set: &Gd<TileSet>) -> Footprint {
    let corners: &[(f32, f32)] = match tile_set.get_tile_shape() {
        TileShape::ISOMETRIC => &[(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)],
        TileShape::HEXAGON => &[(0.0, -1.0), (1.0, -0.5), (1.0, 0.5), (0.0, 1.0), (-1.0, 0.5), (-1.0, -0.5)],
        _ => &[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)],
    };
    let is_turned = tile_set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    let half_size = point(tile_set.get_tile_size().to_vector2()) / 2.0;
    corners.iter().map(|&(x, y)| if is_turned { Vec2::new(y, x) } else { Vec2::new(x, y) } * half_size).collect()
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
