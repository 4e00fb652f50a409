//! Where a sound or an ear meets the mesh. Neither is ever quite on it.

mod doorways;
mod spills;
mod way_out;

use std::sync::OnceLock;

use glam::Vec3;
use smallvec::SmallVec;

use super::layout::Layout;
use super::level::Colliders;
use super::portal::Door;
use super::way::Step;
use crate::mesh::Place;
use crate::mesh::plan::flat;

/// A piece of mesh smaller than this (m²) may be a table or a crate.
pub const ISLAND_AREA: f32 = 12.0;
/// A piece smaller than this may be a stage or the top of a wall, and is searched further for its rim.
pub const PLATFORM_AREA: f32 = 40.0;
/// A baked mesh floats about this far over its floor.
const FLOAT: f32 = 0.3;
/// And at most this far on the flat, or on stairs.
const MOST_FLOAT: f32 = 0.55;
const MOST_FLOAT_ON_STAIRS: f32 = 1.0;
/// A mesh this near above a point may be the point's own, or that of the storey above.
const DOUBT: f32 = 0.8;
/// Above the mesh.
const HEAD_HEIGHT: f32 = 1.7;
/// Over the mesh there is room for an agent, so no ray has to confirm this much of it.
const ALWAYS_FREE: f32 = 1.35;
/// Rays start this far from a surface, because one that starts on it hits it.
const SKIN: f32 = 0.03;
/// A floor further down than this may belong to the storey below.
const BODY_HEIGHT: f32 = 2.5;
const DEEPEST_FLOOR: f32 = 200.0;
/// How far aside the mesh may be, with and without rays to confirm that no wall is in between.
const SEEN_RADIUS: f32 = 4.0;
const BLIND_RADIUS: f32 = 2.0;
/// A sound on the floor is also heard from this height, over what is lower.
const HIP_HEIGHT: f32 = 1.2;
/// How many places are tried with rays before a search gives up.
const MOST_TRIES: usize = 24;

#[derive(Clone, Debug)]
pub struct Spot {
    /// As given.
    pub point: Vec3,
    /// `point`, clear of the floor and of any collider that it is stuck in: where rays start.
    pub air: Vec3,
    /// The height of the floor under it, if that is known.
    pub floor: Option<f32>,
    is_solid: OnceLock<bool>,
    hip: OnceLock<Option<Vec3>>,
    /// Its own floor first, then the floors that sound spills down to.
    pub anchors: SmallVec<[Place; 1]>,
    /// For the anchors that are not reached in a straight line: the steps from the spot to each.
    approaches: Vec<(Place, Vec<Step>)>,
}

impl Spot {
    pub fn find(point: Vec3, layout: &Layout, colliders: &mut dyn Colliders) -> Self {
        Finder { layout, colliders, behind: Vec::new() }.find(point)
    }

    /// In front of the portal, and behind it.
    pub fn beside(portal: u32, layout: &Layout, colliders: &mut dyn Colliders) -> [Self; 2] {
        let mut finder = Finder { layout, colliders, behind: Vec::new() };
        [1.0, -1.0].map(|side| finder.beside(portal, side))
    }

    pub fn steps_to(&self, anchor: Place) -> &[Step] {
        self.approaches.iter().find(|(place, _)| *place == anchor).map_or(&[], |(_, steps)| steps)
    }

    /// On the plan, with the doors on the way.
    pub fn cost_to(&self, anchor: Place, doors: &[Door]) -> f64 {
        let portals = self.steps_to(anchor).iter().filter_map(|step| step.portal());
        flat(anchor.point).distance(flat(self.point))
            + f64::from(portals.map(|portal| doors[portal as usize].loss()).sum::<f32>())
    }

    /// For a point near the floor, the point at hip height above it, if there is room.
    pub fn hip(&self, layout: &Layout, colliders: &mut dyn Colliders) -> Option<Vec3> {
        let hip = self.air.with_y(self.floor.filter(|floor| self.air.y - floor < HIP_HEIGHT / 2.0)? + HIP_HEIGHT);
        *self
            .hip
            .get_or_init(|| Finder { layout, colliders, behind: Vec::new() }.is_clear(self.air, hip).then_some(hip))
    }

    fn add_anchor(&mut self, anchor: Place, steps: impl IntoIterator<Item = Step>) {
        self.anchors.push(anchor);
        self.approaches.extend(Some((anchor, Vec::from_iter(steps))).filter(|(_, steps)| !steps.is_empty()));
    }

    /// Whether the floor has a collider. If not, the walls have none either, and an open line means nothing.
    pub fn is_solid(&self, colliders: &mut dyn Colliders) -> bool {
        *self.is_solid.get_or_init(|| {
            let carries = |anchor: &Place| {
                let below = anchor.point - Vec3::Y * MOST_FLOAT_ON_STAIRS;
                colliders.cast(anchor.point + Vec3::Y * MOST_FLOAT, below).is_some()
            };
            self.anchors.first().map_or(self.floor.is_some(), carries)
        })
    }

    /// The floor that an agent can get to: not the top of a crate.
    pub fn walkable(&self, layout: &Layout) -> Option<Place> {
        let area = |place: &Place| layout.mesh.piece_area(place.polygon).min(PLATFORM_AREA);
        self.anchors.iter().copied().reduce(|best, place| if area(&place) > area(&best) { place } else { best })
    }
}

/// The places straight above and below a point.
type Column = SmallVec<[Place; 4]>;

/// One search for the floor beside a point.
struct Look {
    /// In metres aside, with 0.7 for each metre up or down.
    worst: f32,
    tries: usize,
    /// Of the eye, over the point.
    rise: f32,
}

impl Look {
    /// Mostly the mesh is a step away.
    const NEAR: Self = Self { worst: 1.0, tries: 2, rise: 0.0 };
    const FAR: Self = Self { worst: f32::MAX, tries: MOST_TRIES, rise: 0.0 };
    const OVER_CLUTTER: Self = Self { rise: HIP_HEIGHT, ..Self::FAR };
}

struct Finder<'a> {
    layout: &'a Layout,
    colliders: &'a mut dyn Colliders,
    /// The portals that the search has come through, each with the side that it came out on.
    behind: Vec<(u32, f32)>,
}

impl Finder<'_> {
    fn find(&mut self, point: Vec3) -> Spot {
        let mut spot = self.find_from(point);
        // Godot bakes an island inside a large box, and nothing spills from there.
        let is_shut_in = match spot.anchors[..] {
            [] => true,
            [only] => self.layout.mesh.piece_area(only.polygon) < ISLAND_AREA,
            _ => false,
        };
        if is_shut_in && let Some(outside) = self.way_out_of_prop(spot.air) {
            spot = Spot { point, ..self.find_from(outside) };
        }
        if spot.anchors.is_empty() && !self.layout.mesh.is_empty() {
            match self.way_out_of_corner(point).map(|outside| self.find_from(outside)) {
                Some(found) if !found.anchors.is_empty() => spot = Spot { point, ..found },
                _ => self.add_floors_beyond_portals(&mut spot),
            }
        }
        spot
    }

    fn find_from(&mut self, point: Vec3) -> Spot {
        let mut column = Column::new();
        self.layout
            .mesh
            .visit_column(point, |place| column.extend(self.is_on_right_side(place.point).then_some(place)));
        let (is_solid, hip, anchors, approaches) = Default::default();
        let mut spot = Spot { point, air: point, floor: None, is_solid, hip, anchors, approaches };
        let anchor = self.under_head(point, &column).or_else(|| self.find_with_rays(&mut spot, &column));
        spot.anchors.extend(anchor);
        if let Some(anchor) = anchor {
            if spot.floor.is_some_and(|floor| anchor.point.y - floor < MOST_FLOAT_ON_STAIRS) {
                spot.is_solid = true.into();
            }
            self.add_spills(&mut spot, anchor);
        }
        spot
    }

    /// The case of most ears, which takes no ray: in the room that an agent takes up, there can be no other floor.
    fn under_head(&self, point: Vec3, column: &Column) -> Option<Place> {
        let mut near = column.iter().filter(|place| (-DOUBT..HEAD_HEIGHT).contains(&(point.y - place.point.y)));
        let only = *near.next().filter(|_| near.next().is_none())?;
        (point.y - only.point.y > 0.2 && !self.is_over_hatch(point, only)).then_some(only)
    }

    fn find_with_rays(&mut self, spot: &mut Spot, column: &Column) -> Option<Place> {
        spot.floor = self.collider_under(spot.point);
        let anchor = match spot.floor {
            Some(floor) => self.plainly_on(spot.point, floor, column),
            None => self.plainly_on_mesh_alone(spot.point, column),
        };
        // A point from which the floor beside it can be seen is in no collider.
        let mut anchor = anchor.or_else(|| {
            let is_clear_of_floor = spot.floor.is_some_and(|floor| spot.point.y > floor + 0.1);
            is_clear_of_floor.then(|| self.nearest_floor(spot.point, spot.floor, &[Look::NEAR])).flatten()
        });
        // In a corner it is in up to three at once.
        for _ in 0..3 {
            let outside = anchor.is_none().then(|| self.way_out_of_surface(spot.air, spot.floor.is_some()));
            let Some(outside) = outside.flatten() else { break };
            (spot.air, spot.floor) = (outside, self.collider_under(outside));
            anchor = self.nearest_floor(outside, spot.floor, &[Look::NEAR]);
        }
        spot.air.y = spot.air.y.max(spot.floor.map_or(f32::MIN, |floor| floor + 0.1));
        if self.layout.mesh.is_empty() {
            None
        } else {
            anchor.or_else(|| self.nearest_floor(spot.air, spot.floor, &[Look::NEAR, Look::FAR, Look::OVER_CLUTTER]))
        }
    }

    fn collider_under(&mut self, point: Vec3) -> Option<f32> {
        // A long ray is tested against every storey below, so a short one goes first.
        let mut depths = [BODY_HEIGHT, DEEPEST_FLOOR].into_iter();
        depths
            .find_map(|depth| self.colliders.cast(point + Vec3::Y * SKIN, point - Vec3::Y * depth))
            .map(|hit| hit.point.y)
    }

    /// One polygon lies on the floor, and no other is near above.
    fn plainly_on(&self, point: Vec3, floor: f32, column: &Column) -> Option<Place> {
        let is_in_doubt = column.iter().any(|place| (floor + DOUBT..point.y + DOUBT).contains(&place.point.y));
        let found = column.iter().copied().find(|place| (-FLOAT..DOUBT).contains(&(place.point.y - floor)));
        found.filter(|&place| !is_in_doubt && !self.is_over_hatch(point, place))
    }

    fn plainly_on_mesh_alone(&mut self, point: Vec3, column: &Column) -> Option<Place> {
        let mut near = column.iter().filter(|place| (-MOST_FLOAT..BODY_HEIGHT).contains(&(point.y - place.point.y)));
        let only = *near.next().filter(|_| near.next().is_none())?;
        // A ray that starts inside the floor misses it, so try once from above.
        self.colliders.cast(point + Vec3::Y * way_out::SHALLOW, point).is_none().then_some(only)
    }

    fn is_over_hatch(&self, point: Vec3, place: Place) -> bool {
        place.point.y < point.y && !self.layout.crossings(point, place.point).is_empty()
    }

    fn nearest_floor(&mut self, air: Vec3, floor: Option<f32>, looks: &[Look]) -> Option<Place> {
        let overhead = air + Vec3::Y * (MOST_FLOAT + SKIN);
        // Far over its collider, the point is either under a ceiling or on a floor that has none.
        let has_own_floor = floor.is_some_and(|floor| air.y - floor < BODY_HEIGHT || !self.is_clear(air, overhead));
        let headroom = if has_own_floor { 0.0 } else { MOST_FLOAT };
        let highest = (air.y + headroom).max(floor.map_or(f32::MIN, |floor| floor + MOST_FLOAT_ON_STAIRS));
        let mut foot = floor.map_or(f32::MIN, |floor| floor + FLOAT);
        self.layout.mesh.visit_column(air, |place| {
            foot = if place.point.y <= highest { foot.max(place.point.y) } else { foot };
        });
        let foot = if air.y - foot < BODY_HEIGHT { foot } else { air.y };

        let radius = if floor.is_some() { SEEN_RADIUS } else { BLIND_RADIUS };
        looks.iter().find_map(|&Look { worst, tries, rise }| {
            let eye = air + Vec3::Y * rise;
            let mut near = Vec::new();
            self.layout.mesh.visit_near(air, radius.min(worst), |place, distance| {
                let score = distance + 0.7 * (foot - place.point.y).abs();
                near.extend(
                    (place.point.y <= highest && score <= worst && self.is_on_right_side(place.point))
                        .then_some((score, place)),
                );
            });
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut places = near.into_iter().take(tries).map(|(_, place)| place);
            self.is_clear(air, eye).then(|| places.find(|&place| self.reaches(eye, place))).flatten()
        })
    }

    /// Across, then down: the straight line would hit the table that the point lies on.
    fn reaches(&mut self, from: Vec3, place: Place) -> bool {
        let above = place.point.with_y(from.y.max(place.point.y + 0.1));
        self.is_clear(from, above)
            && (above.y - place.point.y < ALWAYS_FREE || self.is_clear(above, place.point + Vec3::Y * 0.5))
    }

    /// Both ways, since a face can be one-sided. A portal is never clear: what lies behind it has to be paid for.
    fn is_clear(&mut self, a: Vec3, b: Vec3) -> bool {
        a.distance(b) < 0.01
            || self.layout.crossings(a, b).is_empty()
                && self.colliders.cast(a, b).is_none()
                && self.colliders.cast(b, a).is_none()
    }
}
