//! Finds the floors among a 3D level's colliders, row by row. A navigation mesh keeps an agent's radius from every wall
//! and chair, so in a furnished house it is a few scraps, and a level need not have one.

use std::ops::Range;
use std::time::Instant;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use hammerite_core::earshot::floor_heights;
use hammerite_core::geometry::{Bounds, Colliders};
use hammerite_core::mesh::floor::{Floor, Piece};
use smallvec::SmallVec;

/// In metres, as is the next.
const FINEST_CELL: f32 = 0.25;
/// The points float over the floor as those of a baked mesh do, which also lets them see each other over steps.
const FLOAT: f32 = 0.3;

/// The numbers of the points that lie over each other at one place of the grid.
type Column = SmallVec<[u32; 4]>;

pub struct Ground {
    center: Vec3,
    radius: f32,
    cell: f32,
    /// Of the grid's first place, on the plan.
    corner: Vec2,
    rows: Range<u32>,
    last_row: Vec<Column>,
}

impl Ground {
    /// For what lies within `radius` of `center`, on a grid of about `cells` cells.
    pub fn around(colliders: &Colliders, center: Vec3, radius: f32, cells: usize) -> Self {
        let (reach, mut bounds) = (Bounds::around(center, radius), Bounds::EMPTY);
        colliders.visit(|other| other.touches(reach), |collider| bounds = bounds.union(collider.bounds));
        let (low, high) = (bounds.low.max(reach.low).xz(), bounds.high.min(reach.high).xz());
        let size = (high - low).max(Vec2::ZERO);
        // A long, thin level has little area and still crosses many cells. A power of two keeps the grid still.
        let cell = (size.element_product() / cells as f32).sqrt().max(size.max_element() / cells as f32);
        let cell = cell.max(FINEST_CELL).log2().round().exp2();
        // Between round numbers, since walls stand on those.
        let corner = ((low / cell).floor() + 0.5) * cell;
        let count = if size == Vec2::ZERO { UVec2::ZERO } else { (size / cell).as_uvec2() + 2 };
        Self { center, radius, cell, corner, rows: 0..count.y, last_row: vec![Column::new(); count.x as usize] }
    }

    /// Adds rows to `floor` until that time, and returns whether it is whole.
    pub fn extend(&mut self, floor: &mut Floor, colliders: &Colliders, until: Instant) -> bool {
        floor.cell = self.cell.into();
        while let Some(number) = self.rows.next() {
            let place = |along: usize| self.corner + Vec2::new(along as f32, number as f32) * self.cell;
            let row: Vec<Column> =
                (0..self.last_row.len()).map(|at| self.column(place(at), floor, colliders)).collect();
            for (new, old) in row.windows(2).zip(self.last_row.windows(2)) {
                for &corner in &new[0] {
                    self.join(corner, [&new[1], &old[1], &old[0]], floor, colliders);
                }
            }
            self.last_row = row;
            if Instant::now() >= until {
                break;
            }
        }
        self.rows.is_empty()
    }

    fn column(&self, place: Vec2, floor: &mut Floor, colliders: &Colliders) -> Column {
        let mut column = Column::new();
        for height in floor_heights(place, colliders) {
            let point = Vec3::new(place.x, height + FLOAT, place.y);
            if point.distance(self.center) <= self.radius + 2.0 * self.cell {
                column.push(floor.points.len() as u32);
                floor.points.push(point);
            }
        }
        column
    }

    /// Makes a square of `first` and a point from each of the other columns, unless a wall or a ledge parts them.
    fn join(&self, first: u32, others: [&Column; 3], floor: &mut Floor, colliders: &Colliders) {
        let point = |number: u32| floor.points[number as usize];
        let rise = |number: &u32| (point(*number).y - point(first).y).abs();
        let level_with_first = |column: &Column| {
            let nearest = column.iter().copied().min_by(|a, b| rise(a).total_cmp(&rise(b)));
            nearest.filter(|number| rise(number) <= self.cell + FLOAT / 2.0)
        };
        let [Some(second), Some(third), Some(fourth)] = others.map(level_with_first) else { return };
        let corners = [first, second, third, fourth];
        if (0..4).all(|side| !colliders.block(point(corners[side]), point(corners[(side + 1) % 4]))) {
            floor.indices.extend([first, second, third, first, third, fourth]);
            floor.pieces.push(Piece { polygon: 0, corners: corners.into_iter().collect() });
        }
    }
}
