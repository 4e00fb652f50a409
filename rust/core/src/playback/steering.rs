//! Where a sound seems to come from: its source in the open, else the last leg of its route, with a swing in between.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3};

use super::shadow::Shadow;
use crate::geometry::length_of;
use crate::route::{Barriers, Route};

/// Radians a second: from one ear to the other in 0.4 s.
const TURN_SPEED: f32 = 8.0;
/// A sound takes as long to spread from a point to all round.
const SPREAD_SPEED: f32 = 2.5;
/// A corner nearer to the ear than this has no steady direction.
const NEAREST_CORNER: f32 = 0.2;
/// Radians. A doorway nearer than this to the straight line changes nothing.
const MIN_ANGLE: f32 = 0.01;
/// Corners within this of the last one belong to its doorway, whose wall has two faces.
const DOORWAY_DEPTH: f32 = 1.0;
/// The sound is put this far back along its route from the doorway, in the next room and that room's reverb area.
const PAST_THE_DOORWAY: f32 = 0.5;

/// What playback keeps of a route. It stays usable while both ends move a little.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RouteShape {
    /// What the route's distance adds to the straight line.
    pub detour: f32,
    /// The part of the detour that takes time: without what doors and walls add.
    pub extra_length: f32,
    muffling: f32,
    barriers: Barriers,
    /// All that physics takes.
    corners: Shadow,
    /// Of a sound from many parts, in place of `corners`: what is taken from the loudest, with `corner_loss` in it.
    of_parts: Shadow,
    /// `None` for a straight route.
    legs: Option<Legs>,
    /// From 0 for a sound from one direction to 1 for one from opposite sides alike.
    spread: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Legs {
    /// From the ear to the last corner.
    arrival: Vec3,
    /// From the first corner to the source.
    departure: Vec3,
    /// From the ear to where the sound is put.
    to_place: Vec3,
}

impl RouteShape {
    pub fn of(route: &Route) -> Self {
        Self { barriers: route.barriers, ..Self::new(&route.points, route.distance, route.muffling) }
    }

    /// For a sound that counts as `straight` metres off, wherever its route begins.
    pub fn at_distance(route: &Route, straight: f32) -> Self {
        let (shape, ends) = (Self::of(route), [route.points.first(), route.points.last()]);
        let [source, ear] = ends.map(|end| end.copied().unwrap_or_default());
        let [detour, extra_length] = [route.distance, route.length].map(|way| (way - straight).max(0.0));
        Self { detour, extra_length, ..shape.blended(&shape, 0.0, source, ear) }
    }

    /// The shadow stands in for the muffling of bends, as far as `corner_loss` goes.
    pub fn muffling(&self, corner_loss: f32) -> f32 {
        self.muffling.lerp(self.barriers.muffling, corner_loss)
    }

    pub fn shadow(&self, corner_loss: f32) -> Shadow {
        Shadow(self.corners.0 * corner_loss + self.barriers.volume_db + self.of_parts.0)
    }

    /// As `blended`, for another way round that has up to half of the sound. It can only lighten the shadow, and at a
    /// half it does not matter which of the two is the route.
    pub fn shared_with(&self, other: &Self, share: f32, source: Vec3, ear: Vec3) -> Self {
        let (own, others) = (self.barriers, other.barriers);
        Self {
            muffling: self.muffling.lerp(other.muffling, share),
            barriers: Barriers {
                muffling: own.muffling.lerp(others.muffling, share),
                volume_db: own.volume_db.lerp(own.volume_db.max(others.volume_db), 2.0 * share),
            },
            corners: Shadow(self.corners.0.lerp(self.corners.0.max(other.corners.0), 2.0 * share)),
            ..self.blended(other, share, source, ear)
        }
    }

    /// The route if only the share `occlusion` of what is in its way counts.
    pub fn eased(&self, occlusion: f32, source: Vec3, ear: Vec3) -> Self {
        if occlusion == 1.0 {
            return *self;
        }
        Self {
            detour: self.detour * occlusion,
            extra_length: self.extra_length * occlusion,
            muffling: self.muffling * occlusion,
            barriers: Barriers {
                muffling: self.barriers.muffling * occlusion,
                volume_db: self.barriers.volume_db * occlusion,
            },
            corners: Shadow(self.corners.0 * occlusion),
            of_parts: Shadow(self.of_parts.0 * occlusion),
            ..self.blended(&Self::default(), 1.0 - occlusion, source, ear)
        }
    }

    /// `points` run from the source to the ear.
    pub fn new(points: &[Vec3], distance: f32, muffling: f32) -> Self {
        let (Some(&source), Some(&ear)) = (points.first(), points.last()) else { return Self::default() };
        let is_aside = |&last: &usize| (points[last] - ear).angle_between(source - ear) > MIN_ANGLE;
        let last = points.iter().rposition(|corner| corner.distance(ear) > NEAREST_CORNER).filter(is_aside);
        let first = points.iter().copied().find(|corner| corner.distance(source) > NEAREST_CORNER).unwrap_or(ear);
        let legs = last.map(|last| Legs {
            arrival: points[last] - ear,
            departure: source - first,
            to_place: past_the_doorway(&points[..=last]) - ear,
        });
        let [detour, extra_length] = [distance, length_of(points)].map(|way| (way - source.distance(ear)).max(0.0));
        let (barriers, corners) = (Barriers { muffling, volume_db: 0.0 }, Shadow::behind_corners(points));
        Self { detour, extra_length, muffling, barriers, corners, of_parts: Shadow::NONE, legs, spread: 0.0 }
    }

    /// This route as the cheapest of many parts, which together come from `mean`: its length is 1 for one direction,
    /// and 0 for all round.
    pub(super) fn among_parts(&self, [source, ear]: [Vec3; 2], mean: Vec3, shadow: Shadow, muffling: f32) -> Self {
        let (arrival, departure) = self.directions(source, ear);
        let to_place = mean.normalize_or(arrival) * self.to_place(source, ear).length();
        Self {
            muffling,
            barriers: Barriers { muffling, volume_db: 0.0 },
            corners: Shadow::NONE,
            of_parts: shadow,
            legs: Some(Legs { arrival, departure, to_place }),
            spread: (1.0 - mean.length()).max(0.0),
            ..*self
        }
    }

    /// From the ear to where the sound is put.
    pub(super) fn to_place(self, source: Vec3, ear: Vec3) -> Vec3 {
        self.legs.map_or(source - ear, |legs| legs.to_place)
    }

    /// Unit vectors that point back along the route, toward the source: at the ear, and at the source.
    pub fn directions(&self, source: Vec3, ear: Vec3) -> (Vec3, Vec3) {
        let (arrival, departure) =
            self.legs.map_or((source - ear, source - ear), |legs| (legs.arrival, legs.departure));
        (arrival.normalize_or(Vec3::NEG_Z), departure.normalize_or(Vec3::NEG_Z))
    }

    /// The sound when `share` of its power arrives as `other` does. What it loses on its way stays.
    ///
    /// The same samples from two directions, with no delay, are one voice that is panned less far. So there is no comb
    /// filter, and the power is the same.
    pub fn blended(&self, other: &Self, share: f32, source: Vec3, ear: Vec3) -> Self {
        let [own, others] = [self, other].map(|shape| shape.to_place(source, ear));
        let pull = |to_place: Vec3, spread: f32| to_place.normalize_or_zero() * (1.0 - spread);
        let mean = pull(own, self.spread).lerp(pull(others, other.spread), share);
        let (arrival, departure) = self.directions(source, ear);
        let to_place = mean.normalize_or(arrival) * (own.length() + (others.length() - own.length()) * share);
        Self { legs: Some(Legs { arrival, departure, to_place }), spread: (1.0 - mean.length()).max(0.0), ..*self }
    }
}

/// `points` run from the source to the last corner.
fn past_the_doorway(points: &[Vec3]) -> Vec3 {
    let last = points[points.len() - 1];
    match points.iter().rposition(|corner| corner.distance(last) > DOORWAY_DEPTH) {
        Some(before) => points[before + 1].move_towards(points[before], PAST_THE_DOORWAY),
        None => points[0],
    }
}

/// Where to put the player that Godot pans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    /// Its distance from the ear over the source's. Scaling its units by this keeps it as loud as at the source.
    pub scale: f32,
    /// Multiplies its panning strength.
    pub focus: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// Azimuth and elevation from the ear, after the last call. `None` before the first.
    bearing: Option<Vec2>,
    spread: f32,
    /// The sound is at its source, and follows it with no lag.
    on_source: bool,
    turning: bool,
}

impl Steering {
    pub fn place(&mut self, shape: &RouteShape, source: Vec3, ear: Vec3, seconds: f32) -> Placement {
        let spread_step = if self.bearing.is_some() { SPREAD_SPEED * seconds } else { 1.0 };
        self.spread = shape.spread.clamp(self.spread - spread_step, self.spread + spread_step);
        let focus = 1.0 - self.spread;

        let leg = shape.to_place(source, ear);
        // Turning about the vertical keeps the pan smooth: the shortest arc could pass over the head, where it flips.
        let target = Vec2::new(leg.x.atan2(leg.z), leg.y.atan2(leg.x.hypot(leg.z)));
        let from = self.bearing.filter(|_| !(self.on_source && shape.legs.is_none())).unwrap_or(target);
        let gap = Vec2::new((target.x - from.x + PI).rem_euclid(TAU) - PI, target.y - from.y);
        let bearing = from + gap.clamp_length_max(TURN_SPEED * seconds);
        self.turning = gap.length() > (TURN_SPEED * seconds).max(1.0e-5) || self.spread != shape.spread;
        self.on_source = shape.legs.is_none() && !self.turning;
        self.bearing = Some(bearing);

        let straight = source.distance(ear);
        if self.on_source || straight < NEAREST_CORNER {
            return Placement { position: source, scale: 1.0, focus };
        }
        let radius = leg.length().max(NEAREST_CORNER);
        let direction =
            Vec3::new(bearing.x.sin() * bearing.y.cos(), bearing.y.sin(), bearing.x.cos() * bearing.y.cos());
        Placement { position: ear + direction * radius, scale: radius / straight, focus }
    }

    pub fn is_turning(&self) -> bool {
        self.turning
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: Vec3 = Vec3::new(0.0, 0.0, -10.0);
    const TICK: f32 = 1.0 / 60.0;

    fn through(door: Vec3) -> RouteShape {
        RouteShape::new(&[SOURCE, door, Vec3::ZERO], SOURCE.distance(door) + door.length(), 0.2)
    }

    #[test]
    fn a_sound_starts_at_its_doorway() {
        let placement = Steering::default().place(&through(Vec3::X * 4.5), SOURCE, Vec3::ZERO, TICK);
        let beyond = (Vec3::X * 4.5).move_towards(SOURCE, 0.5);
        assert!(
            placement.position.abs_diff_eq(beyond, 1e-4) && (placement.scale - beyond.length() / 10.0).abs() < 1e-6
        );
    }

    #[test]
    fn two_opposite_doors_are_heard_alike_and_two_near_ones_from_between() {
        let place = |a: Vec3, b: Vec3| {
            let both = through(a).blended(&through(b), 0.5, SOURCE, Vec3::ZERO);
            Steering::default().place(&both, SOURCE, Vec3::ZERO, TICK)
        };
        assert!(place(Vec3::X * 8.0, Vec3::X * -8.0).focus < 0.1);
        let near = place(Vec3::new(1.0, 0.0, -5.0), Vec3::new(-1.0, 0.0, -5.0));
        assert!(near.focus > 0.95 && near.position.x.abs() < 1e-4);
    }

    #[test]
    fn a_flip_between_two_doors_swings_level_round_the_head() {
        let mut steering = Steering::default();
        let mut last = steering.place(&through(Vec3::X * 3.0), SOURCE, Vec3::ZERO, TICK).position;
        for _ in 0..30 {
            let now = steering.place(&through(Vec3::X * -3.0), SOURCE, Vec3::ZERO, TICK).position;
            assert!(now.angle_between(last) < 0.14 && now.y.abs() < 1e-4);
            last = now;
        }
        assert!(last.abs_diff_eq((Vec3::X * -3.0).move_towards(SOURCE, 0.5), 1e-3) && !steering.is_turning());
    }

    #[test]
    fn in_the_open_it_returns_to_its_source_and_follows_it_at_once() {
        let mut steering = Steering::default();
        steering.place(&through(Vec3::X * 3.0), SOURCE, Vec3::ZERO, TICK);
        let open = RouteShape::new(&[SOURCE, Vec3::ZERO], 10.0, 0.0);
        let positions: Vec<_> = (0..30).map(|_| steering.place(&open, SOURCE, Vec3::ZERO, TICK).position).collect();
        assert!(positions[0].x > 9.0 && positions[29] == SOURCE);
        assert_eq!(
            steering.place(&open, -SOURCE, Vec3::ZERO, TICK),
            Placement { position: -SOURCE, scale: 1.0, focus: 1.0 }
        );
    }

    #[test]
    fn an_ear_in_the_doorway_hears_what_lies_beyond() {
        let (arrival, _) = through(Vec3::Z * 0.01).directions(SOURCE, Vec3::ZERO);
        assert_eq!(arrival, Vec3::NEG_Z);
    }
}
