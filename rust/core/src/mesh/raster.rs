//! Points on the plan, in even rows.

use glam::{DVec2, I64Vec2, Vec3};

use super::Mesh;
use super::plan::{flat, raised};
use crate::geometry::Bounds;

/// Its points lie in the middles of squares that start at the origin, as tiles do. They are numbered row by row.
#[derive(Clone, Copy)]
pub struct Raster {
    /// In metres.
    pub spacing: f64,
    /// The square of its first point.
    first: I64Vec2,
    pub size: I64Vec2,
}

impl Raster {
    /// With the points within `bounds`, and one more all round.
    pub fn over(bounds: Bounds, spacing: f64) -> Self {
        let [low, high] = [bounds.low, bounds.high].map(|corner| flat(corner.into()) / spacing - 0.5);
        let first = low.floor().as_i64vec2();
        Self { spacing, first, size: high.ceil().as_i64vec2() - first + 1 }
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn number_of(&self, place: I64Vec2) -> usize {
        (place.y * self.size.x + place.x) as usize
    }

    pub fn at(&self, place: I64Vec2) -> DVec2 {
        ((self.first + place).as_dvec2() + 0.5) * self.spacing
    }

    pub fn places(&self) -> impl Iterator<Item = I64Vec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| I64Vec2::new(x, y)))
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.places().map(|place| raised(self.at(place), 0.0))
    }

    /// Visits the number and the position of each of its points that lies on the polygon.
    pub fn visit_on(&self, mesh: &Mesh, polygon: u32, mut visit: impl FnMut(usize, DVec2)) {
        let span = |low: f64, high: f64, axis: usize| {
            let place = |at: f64| at / self.spacing - 0.5 - self.first[axis] as f64;
            (place(low).ceil() as i64).max(0)..=(place(high).floor() as i64).min(self.size[axis] - 1)
        };
        let heights = || mesh.edges(polygon).iter().map(|edge| edge.start.y);
        for row in span(heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max), 1) {
            let (y, mut left, mut right) = (self.at(I64Vec2::new(0, row)).y, f64::MAX, f64::MIN);
            for (from, to) in mesh.sides(polygon).map(|(edge, end)| (edge.start, end.start)) {
                if from.y != to.y && (from.y - y) * (to.y - y) <= 0.0 {
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            // A point on the side between two polygons must not fall to neither by rounding.
            for place in span(left - 1e-7, right + 1e-7, 0).map(|column| I64Vec2::new(column, row)) {
                visit(self.number_of(place), self.at(place));
            }
        }
    }
}
