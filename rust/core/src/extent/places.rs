//! The points, lines and volumes that one sound comes from.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{BVec3A, Vec3, Vec3A};

use super::Part;
use super::line::{Line, PART_LENGTH};
use super::volume::{INSET, Volume};
use crate::geometry::Bounds;
use crate::route::Shortcuts;

/// A box of a volume is one part if it is no wider than so many metres, or than this share of its distance from the ear.
const PART_WIDTH: (f32, f32) = (2.0, 0.6);
/// A part lies no deeper in a volume than this share of the way through it, since a pipe may be half sunk in its wall.
const MAX_INSET_SHARE: f32 = 0.25;
/// Ends the halving of a volume so large that a float no longer tells its metres apart.
const MAX_HALVINGS: u32 = 24;

static VERSIONS: AtomicU64 = AtomicU64::new(1);

#[derive(Clone)]
pub enum Place {
    Point(Vec3),
    Line(Arc<Line>),
    Volume(Volume),
}

pub struct Places {
    all: Vec<Place>,
    /// No other has the same, and none has 0.
    pub(super) version: u64,
}

impl Place {
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Point(point) => Bounds::of([*point]),
            Self::Line(line) => line.bounds(),
            Self::Volume(volume) => volume.bounds(),
        }
    }
}

impl PartialEq for Places {
    fn eq(&self, other: &Self) -> bool {
        self.version == other.version
    }
}

impl Places {
    pub fn new(all: Vec<Place>) -> Self {
        Self { all, version: VERSIONS.fetch_add(1, Ordering::Relaxed) }
    }

    /// Empty if there is no place.
    pub fn bounds(&self) -> Bounds {
        self.all.iter().map(Place::bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// In a straight line. None if there is no place.
    pub fn nearest(&self, ear: Vec3) -> Option<Vec3> {
        let (mut nearest, mut least) = (None, f32::INFINITY);
        for place in &self.all {
            let radius = least;
            let mut offer = |point: Vec3| {
                if point.distance(ear) < least {
                    (nearest, least) = (Some(point), point.distance(ear));
                }
                least
            };
            match place {
                Place::Point(point) => _ = offer(*point),
                Place::Line(line) => line.visit_parts(ear, radius, &mut offer),
                Place::Volume(volume) => _ = volume.nearest(ear).map(offer),
            }
        }
        nearest
    }

    /// To the `nearest`. Infinite if there is no place.
    pub fn distance_to(&self, ear: Vec3) -> f32 {
        self.nearest(ear).map_or(f32::INFINITY, |nearest| nearest.distance(ear))
    }

    /// No route to the ear is shorter.
    pub(super) fn least_distance(&self, ear: Vec3, shortcuts: &Shortcuts) -> f32 {
        let (straight, to_inlet) = (self.distance_to(ear), shortcuts.distance_from(ear));
        let outlets = shortcuts.ends().iter().filter(|_| to_inlet < straight);
        outlets.map(|&outlet| to_inlet + self.distance_to(outlet)).fold(straight, f32::min)
    }

    /// Unlike the `nearest` point, it is not on the rim of a volume, which may lie in a wall.
    pub fn nearest_part(&self, ear: Vec3) -> Option<Vec3> {
        let parts = self.parts(ear, self.distance_to(ear) + 2.0 * INSET).into_iter().map(|part| part.position);
        parts.min_by(|a, b| a.distance(ear).total_cmp(&b.distance(ear)))
    }

    /// Those that are within `radius` of the ear in a straight line.
    pub fn parts(&self, ear: Vec3, radius: f32) -> Vec<Part> {
        let mut parts = Vec::new();
        for place in &self.all {
            match place {
                Place::Point(position) => parts.push(Part { position: *position, inset: 0.0, is_wide: false }),
                Place::Line(line) => line.visit_parts(ear, radius, &mut |position| {
                    parts.push(Part { position, inset: 0.0, is_wide: true });
                    radius
                }),
                Place::Volume(volume) => add_parts_of(volume, ear, radius, &mut parts),
            }
        }
        parts.retain(|part| part.position.distance(ear) <= radius);
        parts
    }
}

/// No route to the ear is shorter, from a sound that has these `places`, or else is at `position`.
pub fn least_distance(position: Vec3, places: Option<&Places>, ear: Vec3, shortcuts: &Shortcuts) -> f32 {
    places.map_or_else(|| shortcuts.least_distance(position, ear), |places| places.least_distance(ear, shortcuts))
}

/// Its inside has parts too, since it may reach into several rooms.
fn add_parts_of(volume: &Volume, ear: Vec3, radius: f32, parts: &mut Vec<Part>) {
    let Some(nearest) = volume.nearest(ear) else { return };
    let mut add = |point: Vec3| {
        let position = point.lerp(volume.behind(point, ear, INSET / MAX_INSET_SHARE), MAX_INSET_SHARE);
        parts.push(Part { position, inset: (position.distance(ear) - point.distance(ear)).max(0.0), is_wide: true });
    };
    add(nearest);
    if nearest == ear {
        return;
    }
    // A pipe is cut as finely as a line.
    let (least_width, share) = if volume.width() < PART_WIDTH.0 { PART_LENGTH } else { PART_WIDTH };
    let mut waiting = vec![(volume.bounds(), 0)];
    while let Some((cell, halvings)) = waiting.pop() {
        let (center, half_size) = (Vec3::from(cell.center()), cell.half_size());
        let facing = ear.clamp(cell.low.into(), cell.high.into());
        let is_in_cell = |point: Vec3| point.distance(center) <= half_size.length();
        if facing.distance(ear) > radius || !volume.nearest(center).is_some_and(is_in_cell) {
            continue;
        }
        let width = least_width.max(share * facing.distance(ear).max(nearest.distance(ear)));
        let is_too_wide = (2.0 * half_size).cmpgt(Vec3A::splat(width));
        if is_too_wide.any() && halvings < MAX_HALVINGS {
            waiting.extend(halves(cell, is_too_wide).map(|half| (half, halvings + 1)));
        } else if let Some(point) = volume.nearest(facing) {
            add(point);
        }
    }
}

/// Cut across each of the `axes`.
fn halves(cell: Bounds, axes: BVec3A) -> impl Iterator<Item = Bounds> {
    (0..8).filter(move |sides| sides & !axes.bitmask() == 0).map(move |sides| {
        let is_upper = BVec3A::from_array([1, 2, 4].map(|axis| sides & axis != 0));
        Bounds {
            low: Vec3A::select(is_upper, cell.center(), cell.low),
            high: Vec3A::select(axes & !is_upper, cell.center(), cell.high),
        }
    })
}
