//! Where the open sky begins. An ambience fills all the air under it, and comes indoors by routes from there.

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::geometry::{Obstacles, squares_between};

/// In metres. What is further overhead is no roof.
const HIGHEST_ROOF: f32 = 300.0;
/// A crack in a roof is no open sky, so the sky has to be in sight this far aside too, in one of two directions.
const BESIDE: Vec3 = Vec3::new(0.11, 0.0, 0.07);
/// The plan is cut into squares of so many metres, each with so many by so many rays from above.
const SQUARE: f32 = 3.0;
const RAYS_ACROSS: i32 = 3;
/// Shifts the rays off the whole metres, on which levels have their seams and walls.
const OFFSET: Vec2 = Vec2::new(0.43, 0.57);
/// Ears within one layer of so many metres share the squares.
const LAYER: f32 = 100.0;
/// A route to the open ends so many metres over the ground, and beside a high wall there is one at each such rise.
const CLEARANCE: f32 = 0.5;
const RISE: f32 = 5.0;
const MAX_SQUARES: usize = 16_384;
/// Behind one opening, half of an ambience is left after so many metres.
const HALF_DEPTH: f32 = 1.5;

/// An opening is about so many metres from the nearest of the `Roofs::points_outside`, at the most.
pub(super) const SLACK: f32 = 1.5 * SQUARE;

/// The open sky of a level.
pub trait Sky {
    /// For an ear, which may lie on or in a collider.
    fn is_outdoors(&self, ear: Vec3) -> bool;
    /// For a point in the air.
    fn is_over(&self, point: Vec3) -> bool;
    /// See [`Roofs::points_outside`].
    fn points_outside(&mut self, ear: Vec3, radius: f32) -> Vec<Vec3>;
}

/// The share of an ambience that is left after `length` metres indoors, by a route that has used up `share_of_range`.
pub fn left_indoors(length: f32, share_of_range: f32, openings: f32) -> f32 {
    let half_depth = HALF_DEPTH * openings.sqrt();
    half_depth / (half_depth + length) * (1.0 - share_of_range * share_of_range).max(0.0)
}

/// A portal is a roof, also when it is open: the route through it then says what it takes.
pub fn is_under_open_sky(point: Vec3, obstacles: &Obstacles) -> bool {
    let sees_sky = |from: Vec3| obstacles.is_empty_between(from, from + Vec3::Y * HIGHEST_ROOF);
    sees_sky(point) && (sees_sky(point + BESIDE) || sees_sky(point - BESIDE))
}

/// The level as seen from above, as far as it has been asked about.
#[derive(Default)]
pub struct Roofs {
    /// By their place on the plan, and in Y their layer.
    squares: FxHashMap<IVec3, Square>,
}

#[derive(Clone, Copy)]
struct Square {
    /// Where a ray got down furthest, so that an alley or a skylight is not missed.
    lowest: Vec3,
    highest: f32,
    version: u64,
}

impl Roofs {
    /// Points under open sky within `radius` of the ear, such that one is near every way out: along the walls, and on
    /// the roofs. `version_near` is that of the level's last change within a radius of a point.
    pub fn points_outside(
        &mut self,
        (ear, radius): (Vec3, f32),
        obstacles: &Obstacles,
        version_near: impl Fn(Vec3, f32) -> u64,
    ) -> Vec<Vec3> {
        if self.squares.len() > MAX_SQUARES {
            self.squares.clear();
        }
        let [first, last] = [-radius, radius].map(|side| ((ear.xz() + side) / SQUARE).floor().as_ivec2());
        let mut near = FxHashMap::default();
        for at in squares_between(first - 1, last + 1) {
            let middle = (at.as_vec2() + 0.5) * SQUARE;
            if middle.distance(ear.xz()) < radius + 2.0 * SQUARE {
                let key = IVec3::new(at.x, (ear.y / LAYER).floor() as i32, at.y);
                let version = version_near(Vec3::new(middle.x, ear.y, middle.y), SQUARE / 2.0);
                let known = self.squares.get(&key).filter(|square| square.version == version).copied();
                let square = known.unwrap_or_else(|| Square::measure(key, version, obstacles));
                self.squares.insert(key, square);
                near.insert(at, square);
            }
        }

        let mut points = Vec::new();
        for at in squares_between(first, last) {
            let Some(square) = near.get(&at) else { continue };
            let beside = IVec2::AXES.into_iter().flat_map(|axis| [at + axis, at - axis]).filter_map(|at| near.get(&at));
            let walls_top = beside.map(|other| other.highest).fold(square.highest, f32::max);
            let ground = square.lowest.y + CLEARANCE;
            // Level ground that the ear is not under has no way in. On a roof, every other square finds the hatches.
            let is_level = walls_top < ground;
            if is_level && (ground - CLEARANCE < ear.y || at.x % 2 != 0 || at.y % 2 != 0) {
                continue;
            }
            let rises = (radius / RISE) as i32;
            let heights = (-rises..=rises).map(|rise| ear.y + RISE * rise as f32);
            let along_wall = heights.filter(|&height| height > ground && height < walls_top + CLEARANCE);
            let count = points.len();
            points.extend(along_wall.map(|height| square.lowest.with_y(height)));
            if points.get(count).is_none_or(|lowest| lowest.y > ground + RISE / 2.0) {
                points.push(square.lowest.with_y(ground));
            }
        }
        points.retain(|point| point.distance(ear) <= radius);
        points
    }
}

impl Square {
    fn measure(key: IVec3, version: u64, obstacles: &Obstacles) -> Self {
        let (sky, bottom) = (key.y as f32 * LAYER + HIGHEST_ROOF, (key.y - 1) as f32 * LAYER);
        let top_at = |ray: IVec2| {
            let at = (key.xz().as_vec2() + (ray.as_vec2() + OFFSET) / RAYS_ACROSS as f32) * SQUARE;
            let (from, to) = (Vec3::new(at.x, sky, at.y), Vec3::new(at.x, bottom, at.y));
            let hit = obstacles.colliders.first_hit(from, to).map_or(to, |hit| from.lerp(to, hit.share));
            obstacles.crossings(from, hit).first().map_or(hit, |crossing| crossing.point)
        };
        let middle = top_at(IVec2::splat(RAYS_ACROSS / 2));
        let mut square = Self { lowest: middle, highest: middle.y, version };
        for top in squares_between(IVec2::ZERO, IVec2::splat(RAYS_ACROSS - 1)).map(top_at) {
            square.highest = square.highest.max(top.y);
            // On ground that is about level the middle stays, which spreads the points evenly.
            if top.y < square.lowest.y - CLEARANCE {
                square.lowest = top;
            }
        }
        square
    }
}
