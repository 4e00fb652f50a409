//! Ground that is given as a grid of heights.

use std::ops::Range;

use glam::Vec3;

use super::bounds::Bounds;

/// It is indexed in squares of this many cells a side.
const PATCH: usize = 8;

/// Rows along x, one unit apart and centred on the origin.
pub struct HeightMap {
    width: usize,
    heights: Vec<f32>,
    /// Where the first height stands.
    corner: Vec3,
}

impl HeightMap {
    /// None unless `heights` is at least two rows of `width`, and that is at least 2.
    pub fn new(width: usize, heights: Vec<f32>) -> Option<Self> {
        let depth = heights.len().checked_div(width).filter(|&depth| width.min(depth) >= 2)?;
        Some(Self { width, heights, corner: Vec3::new(1.0 - width as f32, 0.0, 1.0 - depth as f32) / 2.0 })
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds_of([0..self.cells().0, 0..self.cells().1])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.heights)
    }

    /// In the order of their numbers.
    pub fn patch_bounds(&self) -> impl Iterator<Item = Bounds> {
        let count = self.cells().0.div_ceil(PATCH) * self.cells().1.div_ceil(PATCH);
        (0..count).map(|patch| self.bounds_of(self.ranges_of(patch)))
    }

    /// The corners of each, row by row. One that is no height is NaN or huge.
    pub fn cells_of(&self, patch: usize) -> impl Iterator<Item = [Vec3; 4]> {
        let [xs, zs] = self.ranges_of(patch);
        let point =
            |(x, z): (usize, usize)| self.corner + Vec3::new(x as f32, self.heights[z * self.width + x], z as f32);
        zs.flat_map(move |z| xs.clone().map(move |x| [(x, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)].map(point)))
    }

    /// For each height that differs, the bounds of the cells round it in both maps. None for a map of another size.
    pub fn differences_from<'a>(&'a self, other: &'a Self) -> Option<impl Iterator<Item = Bounds> + 'a> {
        let (across, deep) = self.cells();
        let pairs = self.heights.iter().zip(&other.heights).enumerate();
        let changes = pairs.filter(|(_, (a, b))| a.to_bits() != b.to_bits()).map(move |(at, _)| {
            let round = |at: usize, count: usize| at.saturating_sub(1)..(at + 1).min(count);
            let cells = [round(at % self.width, across), round(at / self.width, deep)];
            self.bounds_of(cells.clone()).union(other.bounds_of(cells))
        });
        (self.cells() == other.cells()).then_some(changes)
    }

    /// How many cells there are along x and z.
    fn cells(&self) -> (usize, usize) {
        (self.width - 1, self.heights.len() / self.width - 1)
    }

    fn ranges_of(&self, patch: usize) -> [Range<usize>; 2] {
        let (across, deep) = self.cells();
        let (x, z) = (patch % across.div_ceil(PATCH) * PATCH, patch / across.div_ceil(PATCH) * PATCH);
        [x..(x + PATCH).min(across), z..(z + PATCH).min(deep)]
    }

    /// Of the cells in these ranges along x and z.
    fn bounds_of(&self, [xs, zs]: [Range<usize>; 2]) -> Bounds {
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for row in (zs.start..=zs.end).map(|z| &self.heights[z * self.width..][xs.start..=xs.end]) {
            for &height in row.iter().filter(|&&height| is_height(height)) {
                (low, high) = (low.min(height), high.max(height));
            }
        }
        let corner = |x: usize, y: f32, z: usize| (self.corner + Vec3::new(x as f32, y, z as f32)).into();
        Bounds { low: corner(xs.start, low, zs.start), high: corner(xs.end, high, zs.end) }
    }
}

/// Godot Physics marks a hole with NaN, and Jolt also with the largest float.
pub fn is_height(height: f32) -> bool {
    height.abs() < 1e9
}
