//! A sound along a line: a river or a pipe.

use glam::Vec3;

use crate::geometry::Bounds;

/// A stretch is one part if it is no longer than so many metres, or than this share of its distance from the ear.
pub(super) const PART_LENGTH: (f32, f32) = (1.0, 1.0 / 6.0);
/// Ends the halving of a line so long that a float no longer tells its metres apart.
const MAX_HALVINGS: u32 = 24;

pub struct Line {
    points: Vec<Vec3>,
    /// For each point: how far along the line it is.
    ways: Vec<f32>,
}

impl Line {
    /// None if it has no point, or no finite length.
    pub fn new(points: Vec<Vec3>) -> Option<Self> {
        let (mut way, mut last) = (0.0, *points.first()?);
        let advance = |&point: &Vec3| {
            way += std::mem::replace(&mut last, point).distance(point);
            way
        };
        let ways: Vec<f32> = points.iter().map(advance).collect();
        way.is_finite().then_some(Self { points, ways })
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    /// Visits the nearest point of each stretch that may be within `radius` of the ear. `visit` returns a new radius.
    pub(super) fn visit_parts(&self, ear: Vec3, mut radius: f32, visit: &mut dyn FnMut(Vec3) -> f32) {
        let stretch = |ends: [f32; 2], halvings: u32| {
            (self.point_at(ends[0].midpoint(ends[1])).distance(ear) - (ends[1] - ends[0]) / 2.0, ends, halvings)
        };
        let mut waiting = vec![stretch([0.0, self.ways[self.ways.len() - 1]], 0)];
        while let Some((least_distance, [start, end], halvings)) = waiting.pop() {
            if least_distance > radius {
                continue;
            }
            if end - start <= PART_LENGTH.0.max(PART_LENGTH.1 * least_distance) || halvings == MAX_HALVINGS {
                let (from, chord) = (self.point_at(start), self.point_at(end) - self.point_at(start));
                let share = (ear - from).dot(chord) / chord.length_squared().max(f32::MIN_POSITIVE);
                radius = visit(self.point_at(start + (end - start) * share.clamp(0.0, 1.0)));
                continue;
            }
            let middle = start.midpoint(end);
            let [first, second] = [[start, middle], [middle, end]].map(|ends| stretch(ends, halvings + 1));
            // The nearer half is taken first, so that a shrinking radius rules out the other.
            waiting.extend(if first.0 < second.0 { [second, first] } else { [first, second] });
        }
    }

    fn point_at(&self, way: f32) -> Vec3 {
        let after = self.ways.partition_point(|&other| other < way).min(self.ways.len() - 1);
        let before = after.saturating_sub(1);
        self.points[before].move_towards(self.points[after], way - self.ways[before])
    }
}
