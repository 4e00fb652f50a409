//! The line that a portal draws across a mesh that runs through it.

use glam::{DVec2, Vec2, Vec3};

use crate::geometry::Frame;
use crate::mesh::plan::{Outline, bounds, clip, distance_squared_to_segment, flat, raised, ring};
use crate::mesh::{Mesh, Place};

/// A portal that hangs this far above the mesh still stands on it.
const THRESHOLD_HEIGHT: f32 = 0.3;
/// A gate reaches this far into the walls, so that a way along the wall cannot slip round it.
const OVERHANG: f64 = 0.02;
/// Half the width of the strip that a gate takes up.
const HALF_STRIP: f64 = 0.015;
/// A polygon this far above or below the gate is another storey.
const STOREY_GAP: f32 = 0.5;

#[derive(Clone)]
pub struct Gate {
    pub portal: u32,
    start: DVec2,
    direction: DVec2,
    length: f64,
    heights: (f32, f32),
    /// Those that the gate crosses.
    pub polygons: Vec<u32>,
}

impl Gate {
    pub fn new(mesh: &Mesh, frame: &Frame, portal: u32) -> Option<Self> {
        let (low, high) = bounds(frame.corners());
        let mut ends = Vec::new();
        mesh.visit_polygons(low, high, THRESHOLD_HEIGHT, |polygon| {
            ends.extend(cut_of(&mesh.outline(polygon), frame).into_iter().flatten());
        });
        let farthest_from = |from: DVec2| {
            ends.iter().map(|&end| flat(end)).max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
        };
        let start = farthest_from(flat(*ends.first()?))?;
        let end = farthest_from(start)?;
        // Gates in one line have to agree on which side the line itself is, or a way could slip along it.
        let (start, along) =
            if (end - start).dot(DVec2::new(1.0, 0.37)) > 0.0 { (start, end - start) } else { (end, start - end) };
        let direction = along.try_normalize()?;
        let (low, high) = bounds(ends);
        let mut gate = Self {
            portal,
            start: start - direction * OVERHANG,
            direction,
            length: along.length() + 2.0 * OVERHANG,
            heights: (low.y - STOREY_GAP, high.y + STOREY_GAP),
            polygons: Vec::new(),
        };
        mesh.visit_polygons(low, high, 2.0 * OVERHANG as f32, |polygon| {
            if gate.under(mesh.outline(polygon)).iter().any(|point| gate.spans_height(point.y)) {
                gate.polygons.push(polygon);
            }
        });
        Some(gate)
    }

    /// How far from `from` (0) to `to` (1) the line crosses. The gate itself belongs to its left side.
    pub fn crossing(&self, from: DVec2, to: DVec2) -> Option<f64> {
        let (a, b) = (self.side(from), self.side(to));
        if (a >= 0.0) == (b >= 0.0) {
            return None;
        }
        let share = a / (a - b);
        (0.0..=self.length).contains(&self.progress(from.lerp(to, share))).then_some(share)
    }

    pub fn distance_squared(&self, at: DVec2) -> f64 {
        distance_squared_to_segment(self.start, self.start + self.direction * self.length, at)
    }

    /// Just past each end that stands on open floor, where sound can go round. One on each side of the line, since
    /// the next gate may go on along it.
    pub fn tips(&self, mesh: &Mesh) -> impl Iterator<Item = Place> {
        let ends = [-OVERHANG, self.length + OVERHANG].map(|progress| self.start + self.direction * progress);
        let tips =
            ends.into_iter().flat_map(|end| [-HALF_STRIP, HALF_STRIP].map(|side| end + self.direction.perp() * side));
        tips.filter_map(|tip| self.place(mesh, tip))
    }

    /// The part of `outline` that the gate stands on.
    fn under(&self, outline: Outline) -> Outline {
        let depths: [&dyn Fn(DVec2) -> f64; 4] =
            [&|at| HALF_STRIP - self.side(at), &|at| HALF_STRIP + self.side(at), &|at| self.progress(at), &|at| {
                self.length - self.progress(at)
            }];
        depths.into_iter().fold(outline, |part, depth| clip(&part, depth))
    }

    fn place(&self, mesh: &Mesh, at: DVec2) -> Option<Place> {
        let mut found = None;
        mesh.visit_column(raised(at, 0.0), |place| {
            found = found.or(self.spans_height(place.point.y).then_some(place));
        });
        found
    }

    fn spans_height(&self, height: f32) -> bool {
        (self.heights.0..=self.heights.1).contains(&height)
    }

    fn side(&self, at: DVec2) -> f64 {
        self.direction.perp_dot(at - self.start)
    }

    fn progress(&self, at: DVec2) -> f64 {
        self.direction.dot(at - self.start)
    }
}

/// The segment in which the polygon meets the portal's rectangle.
fn cut_of(outline: &[Vec3], frame: &Frame) -> Option<[Vec3; 2]> {
    let mut crossings = ring(outline).filter_map(|(a, b)| frame.plane_crossing(a, b));
    let (a, b) = (crossings.next()?, crossings.next()?);
    let reach = frame.half_size + Vec2::from(frame.axes.map(|axis| axis.y.abs() * THRESHOLD_HEIGHT));
    let (from, along) = (frame.local(a), frame.local(b) - frame.local(a));
    let (mut enter, mut leave) = (0.0f32, 1.0f32);
    for axis in 0..2 {
        if along[axis].abs() > f32::EPSILON {
            let limits = [-1.0, 1.0].map(|side| (side * reach[axis] - from[axis]) / along[axis]);
            enter = enter.max(limits[0].min(limits[1]));
            leave = leave.min(limits[0].max(limits[1]));
        } else if from[axis].abs() > reach[axis] {
            return None;
        }
    }
    (enter < leave).then(|| [a.lerp(b, enter), a.lerp(b, leave)])
}
