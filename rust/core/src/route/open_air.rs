//! The ways that need no mesh: the straight line, one bend round something narrow, and through walls.

use glam::{Affine3A, Vec3};

use super::layout::Layout;
use super::level::{Colliders, Hit};
use super::portal::{DOOR_DEPTH, Door};

/// Sound bends round what is narrower than this.
const NARROW: f32 = 1.5;
/// The diagonal of the largest narrow box.
const NARROW_DIAGONAL: f32 = NARROW * std::f32::consts::SQRT_2;
/// A ray goes on this far behind a face that it has passed.
const STEP_THROUGH: f32 = 0.005;
/// More faces than this on one line are a solid mass.
const MOST_FACES: usize = 64;

pub struct OpenAir<'a> {
    pub layout: &'a Layout,
    pub doors: &'a [Door],
    pub colliders: &'a mut dyn Colliders,
}

/// The walls on one line.
#[derive(Clone, Copy, Default)]
pub struct Walls {
    pub count: u32,
    pub loss: f32,
}

/// What is on the straight line.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// Known to be too wide to bend round.
    Wide,
    Unmeasured(Hit),
}

/// The wide boxes that lines from one sound have met. The walls of its own room block most of its lines, and testing
/// a box is far cheaper than a ray. Each is kept as what turns it into the cube from -1 to 1.
#[derive(Default)]
pub struct KnownWalls(Vec<Affine3A>);

impl KnownWalls {
    fn block(&self, a: Vec3, b: Vec3) -> bool {
        self.0.iter().any(|to_cube| {
            let (from, along) = (to_cube.transform_point3(a), to_cube.transform_vector3(b - a));
            // A little smaller than it is, so that rays decide the close cases.
            let [low, high] = [-0.99, 0.99].map(|side| (side - from) / along);
            low.min(high).max_element().max(0.0) < low.max(high).min_element().min(1.0)
        })
    }

    /// Returns whether the box is wide however it is turned, which it is if two of its sides are.
    fn add_if_wide(&mut self, from_cube: Affine3A) -> bool {
        let sides = [from_cube.x_axis, from_cube.y_axis, from_cube.z_axis].map(|half| 2.0 * half.length());
        let is_wide = sides.iter().filter(|&&side| side > NARROW + 0.05).count() >= 2;
        self.0.extend(is_wide.then(|| from_cube.inverse()).filter(Affine3A::is_finite));
        is_wide
    }
}

impl OpenAir<'_> {
    pub fn look(&mut self, sound: Vec3, ear: Vec3, known: &mut KnownWalls) -> Option<Obstacle> {
        if known.block(sound, ear) {
            return Some(Obstacle::Wide);
        }
        let hit = self.obstacle(sound, ear)?;
        // A box in a portal may be a wall to this line and the door to the next.
        let is_no_door = |shape: &Affine3A| self.layout.portals_near(shape.translation.into(), DOOR_DEPTH).is_empty();
        let is_wide = self.colliders.box_of(&hit).filter(is_no_door).is_some_and(|shape| known.add_if_wide(shape));
        Some(if is_wide { Obstacle::Wide } else { Obstacle::Unmeasured(hit) })
    }

    /// A wall between the two points. Both ways are tried, since a face can be one-sided.
    fn obstacle(&mut self, a: Vec3, b: Vec3) -> Option<Hit> {
        self.next_wall([a, b], a).or_else(|| self.next_wall([b, a], b))
    }

    pub fn middle_of_obstacle(&mut self, a: Vec3, b: Vec3) -> Option<Vec3> {
        let faces = [self.next_wall([a, b], a), self.next_wall([b, a], b)];
        faces.into_iter().flatten().map(|hit| hit.point).reduce(Vec3::midpoint)
    }

    /// The point of the shortest way round the obstacle that `hit` is on, if that is narrow and the only one.
    pub fn bend(&mut self, a: Vec3, b: Vec3, hit: Hit) -> Option<Vec3> {
        if !self.is_narrow(hit) {
            return None;
        }
        let (front, back) = (self.next_wall([a, b], a)?, self.next_wall([b, a], b)?);
        if front.point.distance(back.point) > NARROW_DIAGONAL + 0.05
            || !self.is_narrow(if hit.point == back.point { front } else { back })
        {
            return None;
        }
        let aside = (b - a).cross(Vec3::Y).normalize_or(Vec3::X);
        let bends = [aside, -aside].map(|aside| self.bend_toward(aside, [a, b], [front.point, back.point]));
        let length = |bend: &Vec3| bend.distance(a) + bend.distance(b);
        bends.into_iter().flatten().min_by(|first, second| length(first).total_cmp(&length(second)))
    }

    /// Counted from the side that sees more, and only until the loss passes `limit`.
    pub fn walls(&mut self, a: Vec3, b: Vec3, wall_loss: f32, limit: f32) -> Walls {
        let mut most = Walls::default();
        for line in [[a, b], [b, a]] {
            let (mut walls, mut from) = (Walls::default(), line[0]);
            while let Some(hit) = self.next_wall(line, from) {
                walls.count += 1;
                walls.loss += self.colliders.wall_loss(hit.collider).unwrap_or(wall_loss);
                if walls.loss > limit || walls.count as usize > MOST_FACES {
                    return Walls { loss: f32::INFINITY, ..walls };
                }
                from = hit.point.move_towards(line[1], STEP_THROUGH);
            }
            if (walls.loss, walls.count) > (most.loss, most.count) {
                most = walls;
            }
        }
        most
    }

    /// The first collider on `line` after `from` that is not the door of a portal on that line.
    fn next_wall(&mut self, line: [Vec3; 2], mut from: Vec3) -> Option<Hit> {
        let mut last = None;
        for _ in 0..MOST_FACES {
            if from.distance_squared(line[1]) < STEP_THROUGH * STEP_THROUGH {
                return None;
            }
            let hit = self.colliders.cast(from, line[1])?;
            let is_door = self.layout.crossings(line[0], line[1]).iter().any(|&(portal, _)| {
                let frame = &self.layout.frames[portal as usize];
                // The floor, the lintel and the next wall are as near, but do not face the way that a door does.
                frame.nearest(hit.point).distance(hit.point) <= DOOR_DEPTH && hit.normal.dot(frame.normal()).abs() > 0.3
                    || self.doors[portal as usize].colliders.contains(&hit.collider)
            });
            if !is_door {
                return Some(hit);
            }
            from = hit.point.move_towards(line[1], STEP_THROUGH);
            last = Some(hit);
        }
        last
    }

    /// Measures along the face, so that a pillar is as narrow seen from its corner as from its side.
    fn is_narrow(&mut self, hit: Hit) -> bool {
        let along = hit.normal.cross(Vec3::Y).normalize_or(Vec3::X);
        let mut goes_on = |offset: f32| {
            let at = hit.point + along * offset;
            self.colliders.cast(at + hit.normal * 0.1, at - hit.normal * 0.3).is_some()
        };
        // Halfway too, or a pillar would count as wide for having a neighbour.
        if [NARROW, -NARROW].into_iter().any(|offset| goes_on(offset) && goes_on(offset * 0.6)) {
            return false;
        }
        let mut extent = |side: f32| first_true(NARROW, 6, |offset| !goes_on(offset * side)).unwrap_or(NARROW);
        extent(1.0) + extent(-1.0) < NARROW + 0.05
    }

    /// Where the two lines that graze the obstacle on one side meet.
    fn bend_toward(&mut self, aside: Vec3, ends: [Vec3; 2], faces: [Vec3; 2]) -> Option<Vec3> {
        let mut slopes = [0.0; 2];
        for (end, slope) in slopes.iter_mut().enumerate() {
            let (from, behind) = (ends[end], faces[1 - end]);
            let depth = from.distance(behind) + 0.5 * NARROW;
            let depth = depth.min(ends[0].distance(ends[1]));
            let ahead = from.move_towards(ends[1 - end], depth);
            let widest = depth * (NARROW_DIAGONAL / from.distance(faces[end]).max(0.2)).min(8.0);
            let is_clear = |offset| {
                let hit = self.next_wall([from, ahead + aside * offset], from);
                hit.is_none_or(|hit| hit.point.distance(faces[end]) > NARROW_DIAGONAL)
            };
            *slope = (first_true(widest, 8, is_clear)? + 0.02) / depth;
        }
        let share = slopes[1] / (slopes[0] + slopes[1]);
        let bend = ends[0].lerp(ends[1], share) + aside * slopes[0] * share * ends[0].distance(ends[1]);
        ends.iter().all(|&end| self.obstacle(end, bend).is_none()).then_some(bend)
    }
}

/// The least value up to `most` for which `test` holds: a coarse walk upward, then `halvings` of the last step.
fn first_true(most: f32, halvings: u32, mut test: impl FnMut(f32) -> bool) -> Option<f32> {
    let step = most / 4.0;
    let mut high = (1..=4).map(|steps| step * steps as f32).find(|&value| test(value))?;
    let mut low = high - step;
    for _ in 2..halvings {
        let middle = low.midpoint(high);
        *(if test(middle) { &mut high } else { &mut low }) = middle;
    }
    Some(high)
}
