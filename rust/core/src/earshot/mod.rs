//! Where one sound arrives, and how strongly: at any point, at the places where one can stand, and in 2D as an outline.

mod floors;
mod outline;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use crate::geometry::Bounds;
use crate::hearing::SoundType;
use crate::mesh::plan::raised;
use crate::mesh::raster::Raster;
use crate::route::{Disc, Spread, ground_under};
use crate::walk::{FLOAT, MAX_FLOAT};
pub use floors::floor_heights;
pub use outline::Outline;

/// Of someone who stands, in metres.
const EAR_HEIGHT: f32 = 1.6;
/// Places are a metre apart, unless their area would hold more than so many: where a flood has the distances, and where each
/// takes a route.
const MAX_FLOODED_PLACES: f32 = 256.0 * 256.0;
const MAX_ROUTED_PLACES: f32 = 64.0 * 64.0;
/// No place is more metres from its sound, or from the link that it has come by.
const MAX_RADIUS: f32 = 16_384.0;
/// An outline is looked for between so many points for each place, along each axis.
const OUTLINE_FINENESS: f32 = 2.0;

/// How the level is seen, which says where one can stand.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Solid,
    FromAbove,
    FromTheSide,
}

pub struct Earshot {
    spread: Spread,
    sound_type: Arc<SoundType>,
    loudness: f32,
    view: View,
}

/// Where someone can stand and hear the sound.
pub struct Place {
    pub ear: Vec3,
    pub floor: Vec3,
    pub strength: f32,
}

impl Earshot {
    /// The spread's limit is the sound's reach.
    pub fn new(spread: Spread, sound_type: Arc<SoundType>, loudness: f32, view: View) -> Self {
        Self { spread, sound_type, loudness, view }
    }

    /// Where the sound is made.
    pub fn strength(&self) -> f32 {
        self.sound_type.strength * self.loudness
    }

    /// For each ear. 0 where the sound does not arrive.
    pub fn strengths_at(&self, ears: &[Vec3]) -> Vec<f32> {
        if self.sound_type.muffling_loss == 0.0 {
            return self.spread.distances(ears).into_iter().map(|distance| self.strength_after(distance)).collect();
        }
        let routes = self.spread.routes(ears).into_iter();
        routes
            .map(|route| self.sound_type.strength_along(self.loudness, self.spread.limit, &route?))
            .map(Option::unwrap_or_default)
            .collect()
    }

    pub fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for raster in self.rasters(1.0) {
            places.extend(if self.view == View::Solid {
                self.places_on_floors(&raster)
            } else {
                self.places_in_plane(&raster)
            });
        }
        places.retain(|place| place.strength > 0.0);
        places
    }

    /// Only in 2D.
    pub fn outline(&self) -> Outline {
        let limit = self.sound_type.reach_above(self.loudness, self.spread.limit, 0.0);
        let mut outline = Outline::default();
        for raster in self.rasters(OUTLINE_FINENESS) {
            let (samples, spacing) = (self.spread.samples_on(&raster), raster.spacing as f32);
            let to_rim = |inside, outside| {
                let (sample, [from, to]) =
                    (samples[raster.number_of(inside)], [inside, outside].map(|it| raised(raster.at(it), 0.0)));
                let (left, to_wall) = (limit - sample.distance, self.spread.distance_to_wall(sample, from, to)?);
                if to_wall.is_finite() {
                    return (to_wall < left).then_some(to_wall);
                }
                // Across a shut door it rises by more than the way is long.
                let rise = samples.get(raster.number_of(outside))?.distance - sample.distance;
                (rise >= left && rise < 1.01 * spacing).then(|| spacing * left / rise)
            };
            let are_heard = |points: &[Vec3]| self.spread.open_distances(points).iter().map(|&it| it < limit).collect();
            outline.add(&raster, &samples.iter().map(|it| it.distance < limit).collect::<Vec<_>>(), to_rim, are_heard);
        }
        outline
    }

    fn strength_after(&self, distance: f32) -> f32 {
        self.sound_type.arrival_strength(self.loudness, self.spread.limit, distance).unwrap_or(0.0)
    }

    /// With so many points for each place, along each axis. They cover all that the sound gets to, and share no point.
    fn rasters(&self, fineness: f32) -> Vec<Raster> {
        let near = self.spread.discs.iter().map(|&disc| Disc { radius: disc.radius.min(MAX_RADIUS), ..disc });
        let areas = merged(near.filter_map(|disc| self.spread.area_in(disc)), 0.0);
        let square_metres: f32 = areas.iter().map(|area| 4.0 * area.half_size().xz().element_product()).sum();
        let max_places = if self.spread.is_flooded() { MAX_FLOODED_PLACES } else { MAX_ROUTED_PLACES };
        let spacing = (square_metres / max_places).sqrt().max(1.0) / fineness;
        merged(areas, 2.0 * spacing).into_iter().map(|area| Raster::over(area, spacing.into())).collect()
    }

    fn places_in_plane(&self, raster: &Raster) -> Vec<Place> {
        let colliders = &self.spread.obstacles().colliders;
        let (mut places, mut unsure) = (Vec::new(), Vec::new());
        let distances = self.spread.samples_on(raster).into_iter().map(|sample| sample.distance);
        for (ear, distance) in raster.points().zip(distances).filter(|(_, distance)| distance.is_finite()) {
            let is_side_view = self.view == View::FromTheSide;
            let floor = if is_side_view { ground_under(ear, raster.spacing as f32, colliders) } else { Some(ear) };
            let Some(floor) = floor else { continue };
            let strength = self.strength_after(distance);
            if strength > 0.0 && self.sound_type.muffling_loss > 0.0 || self.spread.is_in_doorway(ear) {
                unsure.push(places.len());
            }
            places.push(Place { ear, floor, strength });
        }
        let strengths = self.strengths_at(&unsure.iter().map(|&at| places[at].ear).collect::<Vec<_>>());
        unsure.into_iter().zip(strengths).for_each(|(at, strength)| places[at].strength = strength);
        places
    }

    fn places_on_floors(&self, raster: &Raster) -> Vec<Place> {
        let discs = &self.spread.discs;
        let meshes: Vec<_> = discs.iter().map(|&disc| self.spread.mesh_in(disc)).collect();
        let mut floors = Vec::new();
        for column in raster.points() {
            let Some(disc) = discs.iter().position(|it| it.center.xz().distance(column.xz()) < it.radius) else {
                continue;
            };
            let colliders = &self.spread.obstacles().colliders;
            floors.extend(floor_heights(column.xz(), colliders).into_iter().map(|height| column.with_y(height)));
            // A floor with no collider is known only by its mesh.
            meshes[disc].iter().for_each(|mesh| {
                mesh.visit_column(column, |place| {
                    let ear = place.point + Vec3::Y * EAR_HEIGHT;
                    let is_new = floors.last().is_none_or(|last: &Vec3| last.distance(place.point) > FLOAT);
                    if is_new && !colliders.block(ear, place.point - Vec3::Y * 2.0 * MAX_FLOAT) {
                        floors.push(column.with_y(place.point.y));
                    }
                });
            });
        }
        let ears: Vec<Vec3> = floors.iter().map(|&floor| floor + Vec3::Y * EAR_HEIGHT).collect();
        let strengths = self.strengths_at(&ears);
        ears.into_iter()
            .zip(floors)
            .zip(strengths)
            .map(|((ear, floor), strength)| Place { ear, floor, strength })
            .collect()
    }
}

/// Those that come within `margin` of each other become one.
fn merged(areas: impl IntoIterator<Item = Bounds>, margin: f32) -> Vec<Bounds> {
    let mut apart: Vec<Bounds> = Vec::new();
    for mut area in areas {
        while let Some(at) = apart.iter().position(|other| other.grown(margin).touches(area)) {
            area = area.union(apart.swap_remove(at));
        }
        apart.push(area);
    }
    apart
}
