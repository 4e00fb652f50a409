//! Where a point meets the navigation mesh. Neither a sound nor an ear is ever quite on it.

use glam::Vec3;
use smallvec::SmallVec;

use crate::geometry::{MAX_FLOOR_DEPTH, Obstacles};
use crate::mesh::plan::flat;
use crate::mesh::{Mesh, Place};

/// A baked mesh floats about this far over its floor.
pub const FLOAT: f32 = 0.3;
/// And at most this far: on the flat, and over a dip in the ground.
pub const MAX_FLOAT: f32 = 0.55;
const MAX_FLOAT_OVER_DIPS: f32 = 1.5;
/// A floor further down than this may belong to the storey below.
const BODY_HEIGHT: f32 = 2.5;
/// How far aside the mesh may be, with and without colliders to show that no wall is in between.
pub const SEEN_RADIUS: f32 = 4.0;
const BLIND_RADIUS: f32 = 2.0;
/// Most points that are off the mesh stand beside a wall, and no further from it than this.
const CLOSE_RADIUS: f32 = 1.0;
/// A metre up or down counts as this much aside.
const HEIGHT_WEIGHT: f32 = 0.7;
/// A search tries to see so many places before it gives up.
const MAX_TRIES: usize = 24;

/// A point in the open, and the places at which a walk over the mesh may start from it.
#[derive(Clone, PartialEq)]
pub struct Anchors {
    pub point: Vec3,
    /// The floor that it stands on, then the one that an agent could get to, if that is another.
    pub places: SmallVec<[Place; 2]>,
}

/// A search for the mesh round one point.
pub struct AnchorSearch<'a> {
    pub point: Vec3,
    /// The height of the collider under the point.
    pub floor: Option<f32>,
    pub mesh: &'a Mesh,
    pub obstacles: &'a Obstacles,
}

impl Anchors {
    pub fn of(point: Vec3, mesh: &Mesh, obstacles: &Obstacles) -> Self {
        AnchorSearch::new(point, mesh, obstacles).anchors()
    }

    /// On the plan.
    pub fn distance_to(&self, place: Place) -> f64 {
        flat(place.point).distance(flat(self.point))
    }
}

impl<'a> AnchorSearch<'a> {
    pub fn new(point: Vec3, mesh: &'a Mesh, obstacles: &'a Obstacles) -> Self {
        Self { point, floor: floor_under(point, obstacles), mesh, obstacles }
    }

    /// Whether the point stands on mesh that has no collider under it.
    pub fn is_on_bare_mesh(&self) -> bool {
        let is_bare = |place: Place| {
            // A coarse mesh can dip under its floor.
            let above = place.point + Vec3::Y * MAX_FLOAT;
            !self.obstacles.colliders.block(above, above - Vec3::Y * BODY_HEIGHT)
        };
        !self.has_floor() && self.own_floor(|_| true).is_some_and(is_bare)
    }

    fn anchors(&self) -> Anchors {
        let own = self.own_floor(|_| true);
        let places = own.into_iter().chain(own.and_then(|own| self.ground_beside(own))).collect();
        Anchors { point: self.point, places }
    }

    /// The nearest place in sight, of those that `is_allowed` accepts.
    pub fn own_floor(&self, is_allowed: impl Fn(Vec3) -> bool) -> Option<Place> {
        let highest = self.point.y + if self.has_floor() { MAX_FLOAT_OVER_DIPS } else { MAX_FLOAT };
        let is_possible = |place: &Place| place.point.y <= highest && is_allowed(place.point);
        let mut column = SmallVec::<[Place; 4]>::new();
        self.mesh.visit_column(self.point, |place| column.push(place));
        column.retain(|place| is_possible(place));

        // Where the mesh would be if the point stood on it.
        let on_mesh =
            column.iter().map(|place| place.point.y).reduce(f32::max).filter(|y| self.point.y - y < BODY_HEIGHT);
        let foot =
            self.floor.filter(|_| self.has_floor()).map(|floor| floor + FLOAT).or(on_mesh).unwrap_or(self.point.y);
        let score = |place: &Place| self.aside(place) + HEIGHT_WEIGHT * (foot - place.point.y).abs();
        if let Some(&under) = column.iter().find(|place| score(place) < FLOAT && self.sees(place)) {
            return Some(under);
        }
        // No place scores less than it is aside, so one that scores so little need not be held against those further off.
        let is_close = |place: &Place| score(place) <= CLOSE_RADIUS && is_possible(place);
        let is_further = |place: &Place| score(place) > CLOSE_RADIUS && is_possible(place);
        self.best_in_sight(CLOSE_RADIUS, is_close, score)
            .or_else(|| self.best_in_sight(self.radius(), is_further, score))
    }

    /// A table or a crate bakes as an island that no agent gets to. This is the larger floor at its foot.
    fn ground_beside(&self, own: Place) -> Option<Place> {
        let area = |place: &Place| self.mesh.piece_area(place.polygon);
        // A floor twice as wide is worth going twice as far for.
        let score = |place: &Place| (1.0 + self.aside(place) + (own.point.y - place.point.y)) / area(place).sqrt();
        // Not even the largest floor would score better from further aside.
        let max_aside = score(&own) * self.mesh.largest_piece_area().sqrt() - 1.0 - FLOAT;
        if area(&own) >= self.mesh.largest_piece_area() || max_aside < 0.0 {
            return None;
        }
        let is_under_own = |place: &Place| {
            let mut is_covered = false;
            self.mesh.visit_column(place.point, |other| {
                is_covered |= self.mesh.piece(other.polygon) == self.mesh.piece(own.polygon)
            });
            is_covered
        };
        let max_drop = if self.has_floor() { f32::MAX } else { BLIND_RADIUS };
        let is_better = |place: &Place| {
            (FLOAT..max_drop).contains(&(own.point.y - place.point.y))
                && score(place) < score(&own)
                && !is_under_own(place)
        };
        self.best_in_sight(self.radius().min(max_aside), is_better, score)
    }

    fn radius(&self) -> f32 {
        if self.floor.is_some() { SEEN_RADIUS } else { BLIND_RADIUS }
    }

    fn best_in_sight(
        &self,
        radius: f32,
        is_possible: impl Fn(&Place) -> bool,
        score: impl Fn(&Place) -> f32,
    ) -> Option<Place> {
        let mut near = SmallVec::<[(f32, Place); 16]>::new();
        self.mesh.visit_near(self.point, radius, |place, _| {
            if is_possible(&place) {
                near.push((score(&place), place));
            }
        });
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, place)| place).take(MAX_TRIES).find(|place| self.sees(place))
    }

    /// Across, then down: the straight line would hit the table that the point lies on. What lies behind a portal has
    /// to be paid for, so it is not in sight.
    fn sees(&self, place: &Place) -> bool {
        let above = place.point.with_y(self.point.y.max(place.point.y + 0.1));
        // A coarse mesh can dip under its floor.
        let lowest = above.with_y(above.y.min(place.point.y + MAX_FLOAT));
        [[self.point, above], [above, lowest]]
            .iter()
            .all(|&[from, to]| from == to || self.obstacles.is_empty_between(from, to))
    }

    fn has_floor(&self) -> bool {
        stands_on(self.point, self.floor)
    }

    fn aside(&self, place: &Place) -> f32 {
        flat(place.point).distance(flat(self.point)) as f32
    }
}

/// Whether the collider under a point, at the height `floor`, is near enough to be its own floor.
pub fn stands_on(point: Vec3, floor: Option<f32>) -> bool {
    floor.is_some_and(|floor| point.y - floor < BODY_HEIGHT)
}

/// The height of the collider under a point.
pub fn floor_under(point: Vec3, obstacles: &Obstacles) -> Option<f32> {
    // A long line is tested against every storey below, so a short one goes first.
    [BODY_HEIGHT, MAX_FLOOR_DEPTH].into_iter().find_map(|depth| {
        let hit = obstacles.colliders.first_hit(point, point - Vec3::Y * depth)?;
        Some(point.y - hit.share * depth)
    })
}
