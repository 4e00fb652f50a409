//! Following a straight line across the mesh.

use glam::DVec2;

use super::plan::{GRAZE, flat};
use super::{Mesh, NONE, Place};

impl Mesh {
    /// Follows the line from `from` to `to` on the plan, and tells `entered` of each polygon on the way.
    /// Returns the last polygon, and the share of the line (0 to 1) that lies before the first wall.
    pub fn follow(&self, from: Place, to: DVec2, mut entered: impl FnMut(u32)) -> (u32, f64) {
        let origin = flat(from.point);
        let line = to - origin;
        let mut polygon = from.polygon;
        // A line crosses a convex polygon once; the bound only matters on a broken mesh.
        for _ in 0..self.polygon_count() {
            entered(polygon);
            let exit = self.sides(polygon).find_map(|(edge, end)| {
                let (a, b) = (edge.start - origin, end.start - origin);
                (line.perp_dot(a) <= 0.0 && line.perp_dot(b) > 0.0).then_some((edge.neighbor, a, b))
            });
            let Some((neighbor, a, b)) = exit else {
                return (polygon, if line.length_squared() < GRAZE { 1.0 } else { 0.0 });
            };
            let share = a.perp_dot(b) / line.perp_dot(b - a);
            if share >= 1.0 || neighbor == NONE {
                return (polygon, share.clamp(0.0, 1.0));
            }
            polygon = neighbor;
        }
        (polygon, 0.0)
    }

    /// Whether the straight line stays on the mesh, and ends on the right storey.
    pub fn sees(&self, from: Place, to: Place, entered: impl FnMut(u32)) -> bool {
        let (polygon, share) = self.follow(from, flat(to.point), entered);
        share >= 1.0 && polygon == to.polygon
    }

    /// Where a walk from `from` toward `to` ends.
    pub fn walk(&self, from: Place, to: DVec2) -> Place {
        let (polygon, share) = self.follow(from, to, |_| ());
        self.nearest_in(polygon, flat(from.point).lerp(to, share))
    }
}
