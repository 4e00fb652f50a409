//! The level as the sky sees it: the top of each column of voxels, and where those tops fall away steeply.
//!
//! A *brink* is a column that stands more than `open_sky_climb` over one near it. Sound goes up onto a brink or down
//! from one for free. Up and later down is over a wall, which costs `open_sky_loss`. A *ridge* is a brink that is thin and steep on both
//! sides. Every step onto one is up and every step off it is down, so sound cannot run along walls to where they end gently.

use std::array;
use std::hash::{Hash, Hasher};

use glam::{DVec3, IVec2, IVec3, Vec3};
use parry3d::bounding_volume::Aabb;

use super::raster::{BlockSpace, MARGIN, portal_triangles, visit_triangle_rows};
use super::voxels::{Layer, SIDE, columns_of};
use crate::geometry::{Bounds, Obstacles, Triangle};

/// The top of a column that holds nothing.
const VOID: f32 = f32::NEG_INFINITY;
/// A slope is steep if it falls by the climb within this share of the climb, along x and z: from 45° or so on.
const STEEP_RUN: f32 = 0.7;

/// A ridge is at most this many columns wide, which is about twice the smallest opening. What is wider may be a stair.
const MAX_RIDGE_WIDTH: i32 = 7;

/// The order of `Brinks::drops`.
const STEPS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// What a column, or the air over it, is to a sound that passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relief {
    Plain,
    Brink,
    Ridge,
}

/// The heights of the highest surfaces in one stack of blocks, in voxels, by z and x.
#[derive(PartialEq)]
pub struct Tops([[f32; 16]; 16]);

/// The brinks in one stack of blocks.
#[derive(PartialEq)]
pub struct Brinks {
    columns: Layer,
    /// The columns in sets of one relief, within which sound gets from each to any other with no drop. The slope of a
    /// cliff or of a tree's crown is one set, however high it is.
    pub terraces: Vec<(Layer, Relief)>,
    /// For each step along +x, -x, +z and -z: the brinks from which that step leads down.
    pub drops: [Layer; 4],
    /// In voxels: the lowest top of a brink here.
    pub lowest: f32,
}

impl Tops {
    pub fn new(stack: IVec2, voxel: f32, obstacles: &Obstacles) -> Self {
        let space = BlockSpace::new(IVec3::new(stack.x, 0, stack.y), voxel);
        let Bounds { low, high } = space.bounds();
        let mut tops = Self([[VOID; 16]; 16]);
        let shaft = |bottom: f32, top: f32| Bounds { low: low.with_y(bottom), high: high.with_y(top) };
        let everything = shaft(-1e8, 1e8);
        let mut colliders = Vec::new();
        obstacles.colliders.visit(|bounds| bounds.touches(everything), |collider| colliders.push(collider));
        // The roof goes first, and hides what is under it.
        colliders.sort_by(|a, b| b.bounds.high.y.total_cmp(&a.bounds.high.y));
        for collider in colliders {
            let lowest = tops.0.as_flattened().iter().copied().fold(f32::MAX, f32::min) * voxel;
            if collider.bounds.high.y > lowest {
                let visible = shaft(collider.bounds.low.y.max(lowest), collider.bounds.high.y);
                collider.visit_triangles(visible, |triangle| {
                    if !obstacles.colliders.is_bar_in_mesh(collider, triangle) {
                        tops.raise(triangle, &space, collider.shape.is_solid());
                    }
                });
            }
        }
        for triangle in portal_triangles(everything, obstacles) {
            tops.raise(triangle, &space, false);
        }
        tops
    }

    pub fn at(&self, column: IVec2) -> f32 {
        self.0[column.y as usize][column.x as usize]
    }

    fn raise(&mut self, triangle: Triangle, space: &BlockSpace, is_of_solid: bool) {
        let [a, b, c] = triangle.map(|corner| space.local(corner));
        let normal = (b - a).cross(c - a).normalize_or_zero();
        if is_of_solid && normal.y < 1e-3 {
            return;
        }
        let highest = a.y.max(b.y).max(c.y);
        let slope = if normal.y.abs() < 1e-3 { None } else { Some(-normal / normal.y) };
        visit_triangle_rows([a, b, c].map(|corner| corner.with_y(0.5)), |_, z, row| {
            for x in (0..16).filter(|x| row >> x & 1 != 0) {
                let middle = DVec3::new(x as f64 + 0.5, 0.0, z as f64 + 0.5);
                let height = slope.map_or(highest, |slope| {
                    let rise = slope.x.abs() + slope.z.abs();
                    // The plane of a steep face soars past the face's edge, and would leave air under the column's top.
                    if rise > 1.0 {
                        return highest_over(middle, [a, b, c]);
                    }
                    highest.min(a.y + slope.dot(middle.with_y(a.y) - a) + rise / 2.0)
                });
                self.0[z][x] = self.0[z][x].max(height as f32);
            }
        });
    }
}

/// The height of the highest point of a triangle in the column round `middle`.
fn highest_over(middle: DVec3, corners: [DVec3; 3]) -> f64 {
    let half_size = Vec3::splat(0.5 + MARGIN as f32).with_y(f32::MAX);
    let mut part = corners.map(|corner| (corner - middle).as_vec3()).to_vec();
    Aabb::new(-half_size, half_size).clip_polygon(&mut part);
    part.iter().map(|corner| corner.y).fold(VOID, f32::max).into()
}

impl Hash for Tops {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.map(|row| row.map(f32::to_bits)).hash(hasher);
    }
}

impl Brinks {
    /// For the middle one of nine stacks, given by z and x. `climb` is in voxels. None where there are no brinks.
    pub fn new(stacks: [[&Tops; 3]; 3], climb: f32) -> Option<Self> {
        const WIDE: usize = 3 * SIDE as usize;
        // The rim of the level is no brink, so a void counts as high here.
        let ground: [[f32; WIDE]; WIDE] = array::from_fn(|z| {
            array::from_fn(|x| {
                Some(stacks[z / 16][x / 16].0[z % 16][x % 16]).filter(|&top| top != VOID).unwrap_or(f32::MAX)
            })
        });
        let top = |at: IVec2| stacks[at.y as usize / 16][at.x as usize / 16].at(at % SIDE);
        let least = |values: &[f32]| values.iter().copied().fold(f32::MAX, |a, b| if b < a { b } else { a });
        let highest = stacks[1][1].0.as_flattened().iter().copied().fold(VOID, f32::max);
        if highest - least(ground.as_flattened()) <= climb {
            return None;
        }

        let run = ((climb * STEEP_RUN) as usize).clamp(1, 15);
        let along_x: [[f32; WIDE]; 18] =
            array::from_fn(|x| array::from_fn(|z| least(&ground[z][x + 15 - run..=x + 15 + run])));
        // For the middle stack, and one column round it.
        let foot = |at: IVec2| least(&along_x[at.x as usize - 15][at.y as usize - run..=at.y as usize + run]);
        let is_brink = |at: IVec2| top(at) - foot(at) > climb + 1e-3;
        let is_drop = |from: IVec2, step: IVec2| {
            let fall_to = |steps: i32| top(from) - top(from + step * steps);
            // Past the first column it looks on down the slope, and over a table that stands by the wall.
            let mut further = (2..=((climb * 1.5) as i32).clamp(2, SIDE)).map(fall_to).take_while(|&fall| fall > 1.0);
            let is_on_slope = fall_to(1) > 1.0 && further.any(|fall| fall > climb);
            // Along a face that leans, the columns fall by ever so little until they are too low to be brinks.
            let is_near_foot = fall_to(1) > 1e-3 && top(from + step) - foot(from) <= climb + 0.5;
            fall_to(1) > climb || !is_brink(from + step) && (is_on_slope || is_near_foot)
        };
        let is_ridge = |at: IVec2| {
            let steps_to_foot = |step: IVec2| (1..=MAX_RIDGE_WIDTH).find(|&n| top(at) - top(at + step * n) > climb);
            let width = |axis: IVec2| Some(steps_to_foot(axis)? + steps_to_foot(-axis)? - 1);
            IVec2::AXES.into_iter().filter_map(width).any(|width| width <= MAX_RIDGE_WIDTH)
        };
        let mut brinks = Self { columns: [0; 16], terraces: Vec::new(), drops: [[0; 16]; 4], lowest: f32::MAX };
        let mut ridges = [0; 16];
        for at in columns_of([u16::MAX; 16]).filter(|&at| is_brink(at + SIDE)) {
            brinks.columns[at.y as usize] |= 1 << at.x;
            ridges[at.y as usize] |= u16::from(is_ridge(at + SIDE)) << at.x;
            brinks.lowest = brinks.lowest.min(top(at + SIDE));
            for (drops, step) in brinks.drops.iter_mut().zip(STEPS) {
                drops[at.y as usize] |= u16::from(is_drop(at + SIDE, step)) << at.x;
            }
        }
        brinks.add_terraces(ridges, Relief::Ridge);
        brinks.add_terraces(array::from_fn(|z| brinks.columns[z] & !ridges[z]), Relief::Brink);
        (brinks.columns != [0; 16]).then_some(brinks)
    }

    pub fn has(&self, column: IVec2) -> bool {
        self.columns[column.y as usize] >> column.x & 1 != 0
    }

    fn add_terraces(&mut self, mut columns: Layer, relief: Relief) {
        let [east, west, south, north] = self.drops;
        // The columns that have no drop to the next one along x, nor from it. Then the same along z.
        let level_x: Layer = array::from_fn(|z| !east[z] & !(west[z] >> 1));
        let level_z: [u16; 15] = array::from_fn(|z| !south[z] & !north[z + 1]);
        while let Some(seed) = columns_of(columns).next() {
            let (mut terrace, mut before) = ([0u16; 16], [0; 16]);
            terrace[seed.y as usize] = 1 << seed.x;
            while terrace != before {
                before = terrace;
                terrace = array::from_fn(|z| {
                    let along_x = (before[z] & level_x[z]) << 1 | before[z] >> 1 & level_x[z];
                    let from_last = if z > 0 { before[z - 1] & level_z[z - 1] } else { 0 };
                    let from_next = if z < 15 { before[z + 1] & level_z[z] } else { 0 };
                    (before[z] | along_x | from_last | from_next) & columns[z]
                });
            }
            columns = array::from_fn(|z| columns[z] & !terrace[z]);
            self.terraces.push((terrace, relief));
        }
    }
}
