//! A way over the mesh that passes no collider, for when the shortest walk does: a search of a `Lattice`, pulled tight.

use glam::Vec3;

use super::anchors::Anchors;
use super::lattice::Lattice;
use super::navigation_mesh::NavigationMesh;
use crate::geometry::{Bounds, Door, Obstacles};
use crate::mesh::plan::flat;
use crate::mesh::{Mesh, Place};

/// The search runs so many metres over the floor, which clears a counter or a barricade.
const CHEST_HEIGHT: f32 = 1.4;
/// The first lattice reaches so many metres beyond the ends, and each further one so many times as far as the last.
const FIRST_MARGIN: f32 = 8.0;
const GROWTH: f32 = 3.0;
/// A corner is cut off at the largest of these shares of its legs that is open.
const CUTS: [f32; 5] = [0.5, 0.25, 0.12, 0.06, 0.03];
/// A cut that gains fewer metres is not made.
const MIN_GAIN: f32 = 0.005;

/// A point of the way, and the mesh under it.
#[derive(Clone, Copy)]
struct Spot {
    point: Vec3,
    floor: Place,
}

struct Surroundings<'a> {
    mesh: &'a Mesh,
    obstacles: &'a Obstacles,
    doors: &'a [Door],
}

/// With both ends, which are in the open. None if there is none within `limit`.
pub fn detour(
    ends: [Vec3; 2],
    limit: f32,
    navigation: &NavigationMesh,
    obstacles: &Obstacles,
    doors: &[Door],
) -> Option<Vec<Vec3>> {
    // Always from the same end, so that a route is the same both ways.
    if ends[0].to_array() > ends[1].to_array() {
        return detour([ends[1], ends[0]], limit, navigation, obstacles, doors)
            .map(|it| it.into_iter().rev().collect());
    }
    let mut radius = ends[0].distance(ends[1]) / 2.0 + FIRST_MARGIN;
    loop {
        let layout = navigation.layout_in(Bounds::around(ends[0].midpoint(ends[1]), radius), obstacles);
        let near = Surroundings { mesh: &layout.mesh, obstacles, doors };
        let [first, last] = ends.map(|point| near.spot_at(point));
        let (first, last) = (first?, last?);
        let lattice = Lattice::new(&layout, [first.floor, last.floor], radius)?;
        let middle = first.floor.point.midpoint(last.floor.point);
        // A room that is sealed is found out from inside, whichever end is in it.
        for is_backward in [false, true] {
            let mut gets_to_rim = false;
            let cost_of_hop = |from: Vec3, to: Vec3| {
                let is_in_reach = flat(to).distance(flat(ends[0])) + flat(to).distance(flat(ends[1])) <= limit.into();
                let cost = is_in_reach.then(|| near.cost_of_leg(at_chest(from), at_chest(to))).flatten();
                gets_to_rim |= cost.is_some() && to.distance(middle) > radius - lattice.spacing();
                cost.unwrap_or(f32::INFINITY)
            };
            if let Some(floors) = lattice.cheapest_way(is_backward, cost_of_hop) {
                return near.tightened(first, &floors, last);
            } else if !gets_to_rim {
                return None;
            }
        }
        radius *= GROWTH;
    }
}

fn at_chest(floor: Vec3) -> Vec3 {
    floor + Vec3::Y * CHEST_HEIGHT
}

impl Surroundings<'_> {
    fn spot_at(&self, point: Vec3) -> Option<Spot> {
        Some(Spot { point, floor: *Anchors::of(point, self.mesh, self.obstacles).places.first()? })
    }

    /// None if a collider is in its way.
    fn cost_of_leg(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let loss =
            || self.obstacles.crossings(from, to).iter().map(|it| self.doors[it.portal as usize].loss()).sum::<f32>();
        self.obstacles.is_clear(from, to).then(|| from.distance(to) + loss()).filter(|cost| cost.is_finite())
    }

    fn cost_of(&self, spots: &[Spot]) -> Option<f32> {
        spots.windows(2).map(|leg| self.cost_of_leg(leg[0].point, leg[1].point)).sum()
    }

    /// Whether the way stays on the mesh, and costs no more than that.
    fn is_within(&self, way: &[Spot], max_cost: f32) -> bool {
        way.windows(2).all(|leg| self.mesh.sees(leg[0].floor, leg[1].floor, |_| ()))
            && self.cost_of(way).is_some_and(|cost| cost <= max_cost)
    }

    /// None if an end is under something that keeps it from the search's height.
    fn tightened(&self, first: Spot, floors: &[Place], last: Spot) -> Option<Vec<Vec3>> {
        let inner = floors.iter().map(|&floor| Spot { point: at_chest(floor.point), floor });
        let mut way: Vec<Spot> = [first].into_iter().chain(inner).chain([last]).collect();
        self.cost_of(&way)?;
        let [low, high] = [first, last].map(|end| end.point.y - end.floor.point.y);
        for at in 1..way.len() - 1 {
            let Spot { floor, .. } = way[at];
            let point = floor.point + Vec3::Y * (low + (high - low) * at as f32 / (way.len() - 1) as f32);
            let lowered = [way[at - 1], Spot { point, floor }, way[at + 1]];
            if self.cost_of(&lowered).is_some() {
                way[at] = lowered[1];
            }
        }
        let mut at = 1;
        while let Some(corner) = way.get(at - 1..=at + 1) {
            let (cuts, cost) = (CUTS.into_iter().map(|share| self.cut(corner, share)), self.cost_of(corner)?);
            let without = Some(vec![corner[0], corner[2]]).filter(|new| self.is_within(new, cost + MIN_GAIN / 8.0));
            if let Some(new) = without.or_else(|| cuts.into_iter().find(|new| self.is_within(new, cost - MIN_GAIN))) {
                way.splice(at - 1..=at + 1, new);
                at = (at - 1).max(1);
            } else {
                at += 1;
            }
        }
        Some(way.into_iter().map(|spot| spot.point).collect())
    }

    fn cut(&self, corner: &[Spot], share: f32) -> Vec<Spot> {
        let toward = |end: Spot| {
            let point = corner[1].point.lerp(end.point, share);
            Spot { point, floor: self.mesh.walk(corner[1].floor, flat(point)) }
        };
        vec![corner[0], toward(corner[0]), toward(corner[2]), corner[2]]
    }
}
