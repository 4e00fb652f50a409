//! Where a sound or an ear meets the mesh. Neither is ever quite on it.

use std::sync::OnceLock;

use glam::Vec3;
use smallvec::SmallVec;

use super::layout::Layout;
use super::level::Colliders;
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
/// Rays start this far from a surface, because one that starts on it hits it.
const SKIN: f32 = 0.03;
/// A point this deep in a collider, such as a bullet, belongs to the nearest surface.
const DEEPEST: f32 = 0.25;
/// A floor further down than this may belong to the storey below.
const BODY_HEIGHT: f32 = 2.5;
const DEEPEST_FLOOR: f32 = 200.0;
/// How far aside the mesh may be, with and without rays to confirm that no wall is in between.
const SEEN_RADIUS: f32 = 4.0;
const BLIND_RADIUS: f32 = 2.0;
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
    /// Its own floor first, then the floors that sound spills down to.
    pub anchors: SmallVec<[Place; 1]>,
}

impl Spot {
    pub fn find(point: Vec3, layout: &Layout, colliders: &mut dyn Colliders) -> Self {
        Finder { layout, colliders }.find(point)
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

struct Finder<'a> {
    layout: &'a Layout,
    colliders: &'a mut dyn Colliders,
}

impl Finder<'_> {
    fn find(&mut self, point: Vec3) -> Spot {
        let mut column = Column::new();
        self.layout.mesh.visit_column(point, |place| column.push(place));
        let mut spot = Spot { point, air: point, floor: None, is_solid: OnceLock::new(), anchors: SmallVec::new() };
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
        if anchor.is_none()
            && let Some(outside) = self.way_out(spot.point)
        {
            (spot.air, spot.floor) = (outside, self.collider_under(outside));
        }
        spot.air.y = spot.air.y.max(spot.floor.map_or(f32::MIN, |floor| floor + 0.1));
        if self.layout.mesh.is_empty() { None } else { anchor.or_else(|| self.nearest_floor(spot.air, spot.floor)) }
    }

    fn collider_under(&mut self, point: Vec3) -> Option<f32> {
        self.colliders.cast(point + Vec3::Y * SKIN, point - Vec3::Y * DEEPEST_FLOOR).map(|hit| hit.point.y)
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
        self.collider_under(point + Vec3::Y * DEEPEST).is_none().then_some(only)
    }

    fn is_over_hatch(&self, point: Vec3, place: Place) -> bool {
        place.point.y < point.y && !self.layout.crossings(point, place.point).is_empty()
    }

    /// The nearest point outside, if `point` is in or on a collider. Only a ray from outside meets that surface.
    fn way_out(&mut self, point: Vec3) -> Option<Vec3> {
        let mut nearest = (None, f32::MAX);
        for direction in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let (inner, outer) = (point - direction * 0.005, point + direction * DEEPEST);
            // A ray that starts exactly on a face hits it, with no normal.
            let surface = self.colliders.cast(outer, inner).filter(|hit| hit.normal.dot(direction) > 0.0);
            let Some(surface) = surface else { continue };
            let depth = (surface.point - point).dot(surface.normal);
            if depth < nearest.1 && self.colliders.cast(inner, surface.point + direction * 0.005).is_none() {
                nearest = (Some(surface.point + surface.normal * SKIN), depth);
            }
        }
        nearest.0
    }

    fn nearest_floor(&mut self, air: Vec3, floor: Option<f32>) -> Option<Place> {
        let overhead = air + Vec3::Y * (MOST_FLOAT + SKIN);
        let headroom = if floor.is_some() && !self.is_clear(air, overhead) { 0.0 } else { MOST_FLOAT };
        let highest = (air.y + headroom).max(floor.map_or(f32::MIN, |floor| floor + MOST_FLOAT_ON_STAIRS));
        let mut foot = floor.map_or(f32::MIN, |floor| floor + FLOAT);
        self.layout.mesh.visit_column(air, |place| {
            foot = if place.point.y <= highest { foot.max(place.point.y) } else { foot };
        });
        let foot = if air.y - foot < BODY_HEIGHT { foot } else { air.y };

        let radius = if floor.is_some() { SEEN_RADIUS } else { BLIND_RADIUS };
        // Mostly the mesh is a step away. Clutter may hide all of it from a point that lies on the floor.
        let tries = [(1.0, 1.0, air), (radius, f32::MAX, air), (radius, f32::MAX, air + Vec3::Y * 1.2)];
        tries.into_iter().find_map(|(radius, worst, eye)| {
            let mut near = Vec::new();
            self.layout.mesh.visit_near(air, radius, |place, distance| {
                let score = distance + 0.7 * (foot - place.point.y).abs();
                near.extend((place.point.y <= highest && score <= worst).then_some((score, place)));
            });
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut places = near.into_iter().take(MOST_TRIES).map(|(_, place)| place);
            self.is_clear(air, eye).then(|| places.find(|&place| self.reaches(eye, place))).flatten()
        })
    }

    /// Sound on a crate, a table or a ledge spills to the floor below, which the mesh does not join to it.
    fn add_spills(&mut self, spot: &mut Spot, own: Place) {
        let mesh = &*self.layout.mesh;
        let area = mesh.piece_area(own.polygon);
        // Sound gets from a real floor to the rest of its realm by the ordinary ways, and has no business on tables.
        let layout = self.layout;
        let is_other = |polygon: u32| match area < PLATFORM_AREA {
            true => mesh.piece(polygon) != mesh.piece(own.polygon),
            false => layout.realm(polygon) != layout.realm(own.polygon) && mesh.piece_area(polygon) >= PLATFORM_AREA,
        };
        if mesh.pieces().len() == 1 || area >= PLATFORM_AREA && !layout.has_foreign_floor_below(own) {
            return;
        }
        let is_solid = spot.is_solid(self.colliders);
        if !is_solid && area > ISLAND_AREA {
            return;
        }
        let radius = if is_solid && area < PLATFORM_AREA { 6.0 } else { 2.5 };
        let lowest = if is_solid { f32::MIN } else { own.point.y - 2.0 };
        // A nook that furniture has cut off the mesh spills to the floor beside it.
        let highest = own.point.y + if is_solid && area < 4.0 { 0.25 } else { -0.25 };
        let is_own = |polygon| mesh.piece(polygon) == mesh.piece(own.polygon);
        let is_spill = |place: &Place| is_other(place.polygon) && (lowest..highest).contains(&place.point.y);

        let (mut near, mut own_polygons) = (Vec::new(), SmallVec::<[u32; 32]>::new());
        mesh.visit_polygons(spot.air, spot.air, radius, |polygon| {
            if is_own(polygon) {
                own_polygons.push(polygon);
            } else if is_other(polygon) && mesh.edges(polygon).iter().any(|edge| edge.height < highest) {
                near.extend(Some(mesh.nearest_in(polygon, flat(spot.air))).filter(is_spill));
            }
        });
        if near.is_empty() {
            return;
        }
        // The floor may run on under a shelf, where its nearest point is out of sight.
        for distance in [1.0, 2.0, 3.5, 5.5].into_iter().filter(|&distance| distance < radius) {
            for aside in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
                mesh.visit_column(spot.air + aside * distance, |place| near.extend(Some(place).filter(is_spill)));
            }
        }
        let aside = |place: &Place| flat(place.point) - flat(spot.air);
        let is_covered = |place: &Place| own_polygons.iter().any(|&polygon| mesh.contains(polygon, flat(place.point)));
        near.retain(|place| aside(place).length() <= radius.into() && !is_covered(place));
        near.sort_by(|a, b| aside(a).length_squared().total_cmp(&aside(b).length_squared()));

        // One on each side, because the two sides of a wall can be far apart on the same piece.
        let mut tries = 0;
        for place in near {
            let is_served = spot.anchors[1..].iter().any(|other| {
                mesh.piece(other.polygon) == mesh.piece(place.polygon) && aside(other).dot(aside(&place)) >= 0.0
            });
            if !is_served && tries < MOST_TRIES {
                tries += 1;
                spot.anchors.extend(self.reaches(spot.air, place).then_some(place));
            }
        }
    }

    /// Across, then down: the straight line would hit the table that the point lies on.
    fn reaches(&mut self, from: Vec3, place: Place) -> bool {
        let above = place.point.with_y(from.y.max(place.point.y + 0.1));
        self.is_clear(from, above) && self.is_clear(above, above.with_y(above.y.min(place.point.y + 0.5)))
    }

    /// Both ways, since a face can be one-sided. A portal is never clear: what lies behind it has to be paid for.
    fn is_clear(&mut self, a: Vec3, b: Vec3) -> bool {
        a.distance(b) < 0.01
            || self.layout.crossings(a, b).is_empty()
                && self.colliders.cast(a, b).is_none()
                && self.colliders.cast(b, a).is_none()
    }
}
