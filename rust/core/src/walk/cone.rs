//! A range of directions on the plan, as seen from one point, its root.

use glam::DVec2;

use crate::mesh::Edge;
use crate::mesh::plan::{GRAZE, distance_squared_to_segment};

/// A root this near to an edge sees into the polygons on both sides of it.
const TOUCH: f64 = 0.003;

/// The directions counter-clockwise from `right` to `left`: less than half a turn.
#[derive(Clone, Copy)]
pub struct Cone {
    pub right: DVec2,
    pub left: DVec2,
}

impl Cone {
    /// From `root` to the two ends of a polygon's side.
    pub fn of_side(root: DVec2, edge: &Edge, next: &Edge) -> Self {
        Self { right: edge.start - root, left: next.start - root }
    }

    pub fn holds(self, direction: DVec2) -> bool {
        // One branch, since the processor cannot guess either of the two.
        (self.right.perp_dot(direction) >= -GRAZE) & (direction.perp_dot(self.left) >= -GRAZE)
            && (direction.dot(self.right) > 0.0) | (direction.dot(self.left) > 0.0)
    }

    /// Whether both ends of `side` are to the right of it, or both to the left.
    pub fn passes_by(self, side: Self) -> bool {
        let on_right = self.right.perp_dot(side.right).max(self.right.perp_dot(side.left));
        let on_left = side.right.perp_dot(self.left).max(side.left.perp_dot(self.left));
        on_right.min(on_left) < -GRAZE
    }

    /// For a polygon's side: whether a ray from the root can leave the polygon there.
    pub fn is_far(self) -> bool {
        self.right.perp_dot(self.left) >= -GRAZE
    }

    /// `is_far`, and the root is not in line with it.
    pub fn faces_root(self) -> bool {
        self.right.perp_dot(self.left) > GRAZE
    }

    pub fn touches_root(self) -> bool {
        self.distance_squared() < TOUCH * TOUCH
    }

    /// From the root to the side between the ends of the two vectors.
    pub fn distance_squared(self) -> f64 {
        distance_squared_to_segment(self.right, self.left, DVec2::ZERO)
    }

    /// For cones that are known not to point away from each other.
    pub fn narrowed(self, to: Self) -> Option<Self> {
        let right = if self.right.perp_dot(to.right) > 0.0 { to.right } else { self.right };
        let left = if to.left.perp_dot(self.left) > 0.0 { to.left } else { self.left };
        (right.perp_dot(left) > 0.0).then_some(Self { right, left })
    }

    /// Where its two rays meet the line between the ends of `side`.
    pub fn ends_on(self, side: Self) -> Self {
        let along = side.left - side.right;
        let meet = |ray: DVec2, end: DVec2| {
            let share = side.right.perp_dot(along) / ray.perp_dot(along);
            if share.is_finite() && share > 0.0 { ray * share } else { end }
        };
        Self { right: meet(self.right, side.right), left: meet(self.left, side.left) }
    }

    /// For a side: whether the point where `ray` meets it is nearer by way of one `end` than straight, if getting to that
    /// end takes `lead`.
    pub fn is_shorter_by_end(self, end: DVec2, lead: f64, ray: DVec2) -> bool {
        let along = self.left - self.right;
        // Both lengths are fractions with this denominator, and a search would wait for the division.
        let scale = ray.perp_dot(along);
        (scale > 0.0) & (lead * scale + end.perp_dot(ray).abs() * along.length() < end.perp_dot(along) * ray.length())
    }

    /// For a side: the shortest way from the root to `to` that touches it.
    pub fn distance_by_side(self, to: DVec2) -> f64 {
        let outward = (self.right - self.left).perp();
        let depth = outward.dot(to - self.right);
        // A way that comes back from the side is as long as one to the point's mirror image.
        let beyond = if depth < 0.0 { to - outward * (2.0 * depth / outward.length_squared()) } else { to };
        let by_end = |end: DVec2| end.length() + end.distance(beyond);
        if self.holds(beyond) { beyond.length() } else { by_end(self.right).min(by_end(self.left)) }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        (self.holds(other.right) || other.holds(self.right)).then(|| self.narrowed(other)).flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_by_a_side_is_the_least_by_any_of_its_points() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [a, b, to] = [(); 3].map(|()| DVec2::new(random.f64(), random.f64()) * 20.0 - 10.0);
            let side = if a.perp_dot(b) > 0.0 { Cone { right: a, left: b } } else { Cone { right: b, left: a } };
            let points = (0..=2000).map(|step| a.lerp(b, f64::from(step) / 2000.0));
            let least = points.map(|point| point.length() + point.distance(to)).fold(f64::MAX, f64::min);
            let found = side.distance_by_side(to);
            assert!(found <= least + 1e-9 && found > least - 0.02, "{found} against {least}, by {a} and {b} to {to}");
        }
    }
}
