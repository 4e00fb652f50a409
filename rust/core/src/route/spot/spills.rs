//! Sound on a crate, a table or a ledge spills to the floor below, which the mesh does not join to it.

use glam::Vec3;
use smallvec::SmallVec;

use super::{FLOAT, Finder, HEAD_HEIGHT, ISLAND_AREA, MOST_TRIES, PLATFORM_AREA, Spot};
use crate::mesh::Place;
use crate::mesh::plan::flat;
use crate::route::way::Step;

/// A piece smaller than this (m²) may be a nook that furniture has cut off, and spills to the floor beside it too.
const NOOK_AREA: f32 = 4.0;
/// Without colliders to tell, a floor further down than this may be the storey below.
const BLIND_DROP: f32 = 2.0;

impl Finder<'_> {
    pub(super) fn add_spills(&mut self, spot: &mut Spot, own: Place) {
        let air = spot.air;
        let aside = |place: &Place| flat(place.point) - flat(air);
        let mut near = self.floors_below(spot, own);
        let score = |place: &Place| aside(place).length() as f32 + own.point.y - place.point.y;
        near.sort_by(|a, b| score(a).total_cmp(&score(b)));

        let mut tries = 0;
        for place in near {
            // One on each side, because the two sides of a wall can be far apart by the floor.
            let serves = |other: &Place| {
                aside(other).angle_to(aside(&place)).abs() < 1.2 && other.point.y > place.point.y - 0.25
            };
            if tries >= MOST_TRIES || spot.anchors[1..].iter().any(serves) {
                continue;
            }
            tries += 1;
            if self.reaches(spot.air, place) {
                // There may be an ear under a floor this high, and the way there is round the rim.
                let rim =
                    (own.point.y - place.point.y > HEAD_HEIGHT).then_some(place.point.with_y(own.point.y - FLOAT));
                spot.add_anchor(place, rim.map(Step::Pass));
            }
        }
    }

    /// Places on lower pieces that are near, and not straight under the spot's own.
    fn floors_below(&mut self, spot: &Spot, own: Place) -> Vec<Place> {
        let (layout, mesh) = (self.layout, &*self.layout.mesh);
        let area = mesh.piece_area(own.polygon);
        // Furniture behind a door often pinches the mesh off there, so a doorstep is a nook whatever its piece.
        let is_doorstep = !self.behind.is_empty();
        if mesh.pieces().len() == 1 || area >= PLATFORM_AREA && !is_doorstep && !layout.has_foreign_floor_below(own) {
            return Vec::new();
        }
        let is_solid = spot.is_solid(self.colliders);
        if !is_solid && area > ISLAND_AREA {
            return Vec::new();
        }
        let radius = if is_solid && !is_doorstep { 6.0 } else { 2.5 };
        let lowest = if is_solid && !is_doorstep { f32::MIN } else { own.point.y - BLIND_DROP };
        let highest = own.point.y + if is_solid && (area < NOOK_AREA || is_doorstep) { 0.25 } else { -0.25 };
        // Sound has no business on smaller things, and gets from a real floor to the rest of its realm by the usual ways.
        let is_worth_it = |polygon: u32| {
            mesh.piece_area(polygon) > area.min(if is_doorstep { 1.0 } else { ISLAND_AREA })
                && (area < PLATFORM_AREA || is_doorstep || layout.realm(polygon) != layout.realm(own.polygon))
        };
        let is_own = |polygon| mesh.piece(polygon) == mesh.piece(own.polygon);
        let is_spill = |place: &Place| {
            !is_own(place.polygon) && is_worth_it(place.polygon) && (lowest..highest).contains(&place.point.y)
        };

        let (mut near, mut own_polygons) = (Vec::new(), SmallVec::<[u32; 32]>::new());
        mesh.visit_polygons(spot.air, spot.air, radius, |polygon| {
            if is_own(polygon) {
                own_polygons.push(polygon);
            } else if is_worth_it(polygon) && mesh.edges(polygon).iter().any(|edge| edge.height < highest) {
                near.extend(Some(mesh.nearest_in(polygon, flat(spot.air))).filter(is_spill));
            }
        });
        // The floor may run on under a shelf, where its nearest point is out of sight.
        let is_covered = |place: &Place| own_polygons.iter().any(|&polygon| mesh.contains(polygon, flat(place.point)));
        if near.iter().any(is_covered) {
            for distance in [1.0, 2.0, 3.5, 5.5].into_iter().filter(|&distance| distance < radius) {
                for aside in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
                    mesh.visit_column(spot.air + aside * distance, |place| near.extend(Some(place).filter(is_spill)));
                }
            }
        }
        near.retain(|place| {
            self.is_on_right_side(place.point)
                && flat(place.point).distance(flat(spot.air)) <= radius.into()
                && !is_covered(place)
        });
        near
    }
}
