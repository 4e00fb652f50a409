//! Which straight legs may stand in for a part of a way: those that pass the same doors, and climb no further.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::grid::Grid;
use super::search::RoughWay;
use super::voxels::SIDE;
use crate::geometry::{Crossing, Door, Obstacles};

/// A sum over the portals with a loss that some legs cross. Legs with the same sum cross the same ones.
pub type Tolls = u64;

pub struct Legs<'a> {
    grid: Grid<'a>,
    pub obstacles: &'a Obstacles,
    doors: &'a [Door],
    /// The portals that the way crosses. Their doors are in the way of no leg.
    passed: SmallVec<[u32; 4]>,
    /// In voxels: no leg may go over a brink that is higher than this.
    max_brink: f32,
    /// What the way pays for going over walls.
    pub sky_loss: f32,
}

impl<'a> Legs<'a> {
    /// For legs that do no more than `way` does. Also returns the way's tolls up to each of its points.
    pub fn like(RoughWay { points: way, walls }: &RoughWay, grid: Grid<'a>, doors: &'a [Door]) -> (Self, Vec<Tolls>) {
        let (obstacles, max_brink) = (grid.obstacles, f32::NEG_INFINITY);
        let mut legs = Self { grid, obstacles, doors, passed: SmallVec::new(), max_brink, sky_loss: 0.0 };
        let mut tolls_to: Vec<Tolls> = vec![0];
        for leg in way.windows(2) {
            let crossings = legs.obstacles.crossings(leg[0], leg[1]);
            legs.passed.extend(crossings.iter().map(|crossing| crossing.portal));
            tolls_to.push(tolls_to[tolls_to.len() - 1].wrapping_add(legs.tolls_at(&crossings, leg[0])));
            legs.max_brink = legs.highest_brink_under(leg[0], leg[1]);
        }
        if *walls > 0 {
            legs.sky_loss = *walls as f32 * legs.grid.store.sky_loss;
        } else if legs.max_brink > f32::NEG_INFINITY {
            // A way over a brink that is far above both ends has come down gently somewhere. A short cut would not.
            let [first, last] = [way[0], way[way.len() - 1]].map(|end| legs.highest_brink_for(end));
            legs.max_brink = legs.max_brink.min(first.max(last));
        }
        legs.passed.sort_unstable();
        legs.passed.dedup();
        (legs, tolls_to)
    }

    /// What the way pays at its portals, and for going over walls.
    pub fn loss(&self) -> f32 {
        self.passed.iter().map(|&portal| self.doors[portal as usize].loss()).sum::<f32>() + self.sky_loss
    }

    pub fn voxel(&self) -> f32 {
        self.grid.voxel()
    }

    /// None if the leg is not allowed at all.
    pub fn tolls(&mut self, from: Vec3, to: Vec3) -> Option<Tolls> {
        (self.visit_walls(from, to, |_| ControlFlow::Break(())).is_continue() && !self.climbs(from, to))
            .then(|| self.tolls_of_clear(from, to))
    }

    /// For a leg that is known to be allowed.
    pub fn tolls_of_clear(&self, from: Vec3, to: Vec3) -> Tolls {
        self.tolls_at(&self.obstacles.crossings(from, to), from)
    }

    /// For the crossings of a leg that starts at `from`.
    fn tolls_at(&self, crossings: &[Crossing], from: Vec3) -> Tolls {
        let charged = crossings.iter().map(|crossing| crossing.portal).filter(|&portal| self.has_loss(portal));
        charged.fold(0, |sum, portal| {
            // Signed, so that there and back again is no crossing.
            let toll = FxBuildHasher.hash_one(portal + 1);
            if self.obstacles.doorway(portal).depth(from) < 0.0 {
                sum.wrapping_add(toll)
            } else {
                sum.wrapping_sub(toll)
            }
        })
    }

    /// `tolls_of_clear`, for all legs between the points.
    pub fn tolls_along(&self, points: impl Iterator<Item = Vec3> + Clone) -> Tolls {
        let legs = points.clone().zip(points.skip(1));
        legs.fold(0, |sum, (from, to)| sum.wrapping_add(self.tolls_of_clear(from, to)))
    }

    /// The share of the line at which it meets something that is no door.
    pub fn first_wall(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let mut first: Option<f32> = None;
        let _ = self.visit_walls(from, to, |share| {
            first = Some(first.map_or(share, |first| first.min(share)));
            ControlFlow::Continue(())
        });
        first
    }

    fn visit_walls(&self, from: Vec3, to: Vec3, mut visit: impl FnMut(f32) -> ControlFlow<()>) -> ControlFlow<()> {
        self.obstacles.colliders.cast(from, to, |hit| {
            let is_door = self.is_door_face(from.lerp(to, hit.share), hit.normal);
            if is_door { ControlFlow::Continue(()) } else { visit(hit.share) }
        })
    }

    fn climbs(&mut self, from: Vec3, to: Vec3) -> bool {
        self.highest_brink_under(from, to) > self.max_brink
    }

    pub fn is_door_face(&self, point: Vec3, normal: Vec3) -> bool {
        self.passed.iter().any(|&portal| {
            let doorway = self.obstacles.doorway(portal);
            doorway.local(point).abs().cmple(doorway.half_size).all() && doorway.has_door_face(point, normal)
        })
    }

    /// Whether a way has to stay on its side of the portal's rim.
    pub fn has_rim(&self, portal: u32) -> bool {
        self.has_loss(portal) || self.passed.contains(&portal)
    }

    /// In voxels: an end is over a brink that is lower than itself, or within a climb of its floor.
    fn highest_brink_for(&self, end: Vec3) -> f32 {
        let climb = self.grid.climb() * self.voxel();
        let to_floor = self.obstacles.colliders.first_hit(end, end - Vec3::Y * climb).map_or(1.0, |hit| hit.share);
        (end.y + climb * (1.0 - to_floor)) / self.voxel()
    }

    fn has_loss(&self, portal: u32) -> bool {
        self.doors[portal as usize].loss() > 0.0
    }

    /// `max_brink`, unless the line goes over a higher one.
    fn highest_brink_under(&mut self, from: Vec3, to: Vec3) -> f32 {
        let mut highest = self.max_brink;
        if !self.grid.has_brinks() {
            return highest;
        }
        let [from, to] = [from, to].map(|end| end.as_dvec3() / f64::from(self.grid.voxel()));
        let side = f64::from(SIDE);
        visit_squares(from.xz() / side, to.xz() / side, |stack, enter, leave| {
            let [from, to] = [enter, leave].map(|share| from.lerp(to, share));
            let Some((tops, brinks)) = self.grid.skyline_below(stack, from.y.max(to.y) as f32) else {
                return;
            };
            visit_squares(from.xz(), to.xz(), |column, enter, leave| {
                let column = (column - stack * SIDE).clamp(IVec2::ZERO, IVec2::splat(SIDE - 1));
                let height = from.y + (to.y - from.y) * enter.midpoint(leave);
                if brinks.has(column) && height as f32 >= tops.at(column) {
                    highest = highest.max(tops.at(column));
                }
            });
        });
        highest
    }
}

/// Visits the unit squares that a line runs through, each with the shares of the line at which it enters and leaves.
fn visit_squares(from: DVec2, to: DVec2, mut visit: impl FnMut(IVec2, f64, f64)) {
    let (mut square, along) = (from.floor().as_ivec2(), to - from);
    let stride = along.abs().recip();
    let to_border = DVec2::select(along.cmplt(DVec2::ZERO), from - from.floor(), from.floor() + 1.0 - from);
    let (mut next, mut enter) = (to_border * stride, 0.0);
    while enter < 1.0 {
        let axis = next.min_position();
        let leave = next[axis].min(1.0);
        if leave > enter {
            visit(square, enter, leave);
        }
        square[axis] += along[axis].signum() as i32;
        next[axis] += stride[axis];
        enter = leave;
    }
}
