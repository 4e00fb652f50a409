//! The level as seen from above, and from that the points under open sky to which an ear indoors asks for routes.

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sky::{HIGHEST_ROOF, is_under_open_sky};
use crate::geometry::{Bounds, Obstacles, squares_between};

/// The plan is cut into squares of so many metres, each with a ray from above for each square metre.
const SQUARE: f32 = 3.0;
/// Those rays. The middle is first, so that on level ground the points are spread evenly.
const RAYS: [(i32, i32); 9] = [(1, 1), (0, 1), (2, 1), (1, 0), (1, 2), (0, 0), (2, 0), (0, 2), (2, 2)];
/// Shifts the rays off the whole metres, on which levels have their seams and walls.
const OFFSET: Vec2 = Vec2::new(0.43, 0.57);
/// Ears within one layer of so many metres share the squares.
const LAYER: f32 = 100.0;
/// A route to the open ends so many metres over the ground, and beside a high wall there is one at each such rise.
const CLEARANCE: f32 = 0.5;
const RISE: f32 = 5.0;
/// The squares are too coarse for an ear that is only so many metres from the open, as under a beam.
const STEP: f32 = 0.6;
const MAX_SQUARES: usize = 16_384;

/// An opening is about so many metres from the nearest of the `Roofs::points_outside`, at the most.
pub(super) const SLACK: f32 = 1.5 * SQUARE;

/// The squares that have been asked about.
#[derive(Default)]
pub struct Roofs {
    /// By their place on the plan, and in Y their layer.
    squares: FxHashMap<IVec3, Square>,
}

struct Square {
    /// A point on each piece of ground or roof that a step or a wall parts from the others, so that an alley, a
    /// skylight or the strip behind a fence is not missed.
    spots: SmallVec<[Vec3; 2]>,
    highest: f32,
    /// Something stands over all that the rays have hit, such as a beam.
    has_thin_roof: bool,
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
        let key_of = |at: IVec2| IVec3::new(at.x, (ear.y / LAYER).floor() as i32, at.y);
        let middle_of = |at: IVec2| (at.as_vec2() + 0.5) * SQUARE;
        let within = |radius: f32| {
            let [first, last] = [-radius, radius].map(|side| ((ear.xz() + side) / SQUARE).floor().as_ivec2());
            squares_between(first, last).filter(move |&at| middle_of(at).distance(ear.xz()) < radius)
        };
        for at in within(radius + 2.0 * SQUARE) {
            let version = version_near(middle_of(at).extend(ear.y).xzy(), SQUARE / 2.0);
            if self.squares.get(&key_of(at)).is_none_or(|known| known.version != version) {
                self.squares.insert(key_of(at), Square::measure(key_of(at), version, obstacles));
            }
        }

        let steps = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|direction| ear + direction * STEP);
        let is_a_step_out = |&step: &Vec3| obstacles.is_empty_between(ear, step) && is_under_open_sky(step, obstacles);
        let mut points: Vec<Vec3> = steps.into_iter().filter(is_a_step_out).collect();
        for at in within(radius + SQUARE) {
            let Some(square) = self.squares.get(&key_of(at)) else { continue };
            let beside = IVec2::AXES.into_iter().flat_map(|axis| [at + axis, at - axis]);
            let tops = beside.filter_map(|at| self.squares.get(&key_of(at))).map(|other| other.highest);
            let walls_top = tops.fold(square.highest, f32::max);
            for &spot in &square.spots {
                // Level ground has no way in. On a level roof, every other square finds the hatches.
                let is_level = walls_top < spot.y + CLEARANCE && !square.has_thin_roof;
                if !is_level || spot.y > ear.y && at % 2 == IVec2::ZERO {
                    add_points_over(spot, walls_top, (ear, radius), &mut points);
                }
            }
        }
        points.retain(|point| point.distance(ear) <= radius);
        points
    }
}

/// From the ground up to the top of the walls beside it, since a window may be at any height.
fn add_points_over(spot: Vec3, walls_top: f32, (ear, radius): (Vec3, f32), points: &mut Vec<Vec3>) {
    let (ground, rises, count) = (spot.y + CLEARANCE, (radius / RISE) as i32, points.len());
    let heights = (-rises..=rises).map(|rise| ear.y + RISE * rise as f32);
    let along_wall = heights.filter(|&height| height > ground && height < walls_top + CLEARANCE);
    points.extend(along_wall.map(|height| spot.with_y(height)));
    if points.get(count).is_none_or(|lowest| lowest.y > ground + RISE / 2.0) {
        points.push(spot.with_y(ground));
    }
}

impl Square {
    fn measure(key: IVec3, version: u64, obstacles: &Obstacles) -> Self {
        let (sky, bottom) = (key.y as f32 * LAYER + HIGHEST_ROOF, (key.y - 1) as f32 * LAYER);
        let at_height = |on_plan: Vec2, height: f32| (key.xz().as_vec2() * SQUARE + on_plan).extend(height).xzy();
        let tops = RAYS.map(|ray| {
            let [from, to] = [sky, bottom].map(|height| at_height(IVec2::from(ray).as_vec2() + OFFSET, height));
            let hit = obstacles.colliders.first_hit(from, to).map_or(to, |hit| from.lerp(to, hit.share));
            obstacles.crossings(from, hit).first().map_or(hit, |crossing| crossing.point)
        });
        let highest = tops.iter().map(|top| top.y).fold(f32::MIN, f32::max);
        let above = Bounds::of([at_height(Vec2::ZERO, highest + CLEARANCE), at_height(Vec2::splat(SQUARE), sky)]);
        let has_thin_roof = !obstacles.is_empty_in(above);

        let is_plain = !has_thin_roof && tops.iter().all(|top| top.y > highest - CLEARANCE);
        let are_joined = |a: Vec3, b: Vec3| {
            let lift = Vec3::Y * CLEARANCE;
            is_plain || (a.y - b.y).abs() < a.xz().distance(b.xz()) && obstacles.is_empty_between(a + lift, b + lift)
        };
        let mut spots = SmallVec::new();
        for top in tops {
            if !spots.iter().any(|&spot| are_joined(spot, top)) {
                spots.push(top);
            }
        }
        Self { spots, highest, has_thin_roof, version }
    }
}
