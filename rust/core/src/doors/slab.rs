//! The thin box round a body that has the form of a door's leaf.

use glam::{Affine3A, Vec2, Vec3};
use smallvec::SmallVec;

use crate::geometry::{Bounds, CUBE_CORNERS, Collider, Frame};

// In metres.
const MIN_SIDE: f32 = 0.3;
const MAX_SIDE: f32 = 25.0;
const MAX_THICKNESS: f32 = 0.6;
/// A door in a 2D level is often a whole tile.
const MAX_THICKNESS_IN_2D: f32 = 1.1;
/// Of every doorway in a 2D level.
const HEIGHT_IN_2D: f32 = 2.0;
/// Two leaves of one door are no further apart, side by side or in depth.
const JOINT: f32 = 0.08;
const SAME_THICKNESS: f32 = 0.02;
/// A leaf is felt over at so many points each way. It may have gaps at this share of them, and in its middle a window of
/// so many square metres. What has more is a frame, a wall with a doorway, or bars.
const SAMPLES: u16 = 9;
const MAX_GAPS: f32 = 0.3;
const MAX_WINDOW: f32 = 0.45;
/// The cosine of the largest angle between two things that count as parallel.
pub const PARALLEL: f32 = 0.9996;

#[derive(Clone, Copy, Debug)]
pub struct Slab {
    /// Through its middle. The second axis points up, unless it lies flat.
    pub frame: Frame,
    pub thickness: f32,
}

impl Slab {
    /// The box round the colliders, facing as their largest face does. None if they have no face.
    pub fn round(colliders: &[Collider]) -> Option<Self> {
        let (mut largest, mut main) = (Vec3::ZERO, colliders.first()?);
        for collider in colliders {
            collider.visit_triangles(collider.bounds, |[a, b, c]| {
                if (b - a).cross(c - a).length_squared() > largest.length_squared() {
                    (largest, main) = ((b - a).cross(c - a), collider);
                }
            });
        }
        let normal = largest.try_normalize()?;
        let own_axes = [0, 1, 2].map(|axis| Vec3::from(main.pose.matrix3.col(axis)).normalize());
        let in_plane = own_axes.into_iter().filter(|axis| axis.dot(normal).abs() < 0.7);
        let up = in_plane.max_by(|a, b| a.y.abs().total_cmp(&b.y.abs()))?.reject_from(normal).normalize();
        let up = if up.y < 0.0 { -up } else { up };
        let plane = Frame { center: main.bounds.center().into(), axes: [up.cross(normal), up], half_size: Vec2::ZERO };

        let to_plane = plane.pose().inverse();
        let bounds_of = |collider: &Collider| {
            let mut bounds = Bounds::EMPTY;
            collider.visit_triangles(collider.bounds, |face| {
                bounds = bounds.union(Bounds::of(face.map(|corner| to_plane.transform_point3(corner))));
            });
            bounds
        };
        // A handle does not make a door thicker.
        let (whole, of_main) = (colliders.iter().map(bounds_of).fold(Bounds::EMPTY, Bounds::union), bounds_of(main));
        let is_deep = whole.half_size().z - of_main.half_size().z > MAX_THICKNESS.min(whole.half_size().x) / 2.0;
        let in_depth = if is_deep { whole } else { of_main };
        let center = plane.pose().transform_point3(whole.center().truncate().extend(in_depth.center().z));
        let mut half_size = whole.half_size().truncate();
        if !main.shape.footprints().is_empty() {
            half_size.y = HEIGHT_IN_2D / 2.0;
        }
        Some(Self { frame: Frame { center, half_size, ..plane }, thickness: 2.0 * in_depth.half_size().z })
    }

    /// Each way in which the colliders are one leaf: thin, and with no large gap. A square in 2D is one in two ways.
    pub fn leaves_of(colliders: &[Collider]) -> SmallVec<[Self; 2]> {
        let bounds = colliders.iter().map(|collider| collider.bounds).fold(Bounds::EMPTY, Bounds::union);
        let slab = (2.0 * bounds.half_size().max_element() <= MAX_SIDE).then(|| Self::round(colliders)).flatten();
        let is_2d = colliders.iter().any(|collider| !collider.shape.footprints().is_empty());
        let is_thin = |slab: &Self| {
            let least_side = 2.0 * slab.frame.half_size.min_element();
            let most =
                if is_2d { MAX_THICKNESS_IN_2D.min(1.1 * least_side) } else { MAX_THICKNESS.min(least_side / 2.0) };
            least_side >= MIN_SIDE && slab.thickness <= most
        };
        let ways = slab.into_iter().chain(slab.filter(|_| is_2d).map(Self::turned));
        ways.filter(|slab| is_thin(slab) && slab.is_filled_by(colliders)).collect()
    }

    pub fn lies_flat(&self) -> bool {
        self.frame.normal().y.abs() > 0.7
    }

    pub fn moved(&self, motion: &Affine3A) -> Self {
        Self { frame: self.frame.moved(motion), ..*self }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners())
    }

    /// Whether the two may be a pair of leaves, wherever they stand.
    pub fn is_like(&self, other: &Self) -> bool {
        self.frame.half_size.abs_diff_eq(other.frame.half_size, JOINT)
            && (self.thickness - other.thickness).abs() < SAME_THICKNESS
    }

    /// How far its middle is from that of the other, if the two are parallel.
    pub fn offset_from(&self, other: &Self) -> Option<f32> {
        let is_parallel = self.frame.normal().dot(other.frame.normal()).abs() > PARALLEL;
        is_parallel.then(|| self.frame.center.distance(other.frame.center))
    }

    /// The slab round both, if they stand edge to edge in one plane, and make a rectangle.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let to_own = self.frame.pose().inverse();
        let [own, added] = [self, other].map(|it| Bounds::of(it.frame.corners().map(|at| to_own.transform_point3(at))));
        let is_in_line = |axis: usize| {
            (own.low[axis] - added.low[axis]).abs() < JOINT && (own.high[axis] - added.high[axis]).abs() < JOINT
        };
        let whole = own.union(added);
        let frame = Frame {
            center: self.frame.at(whole.center().truncate()),
            half_size: whole.half_size().truncate(),
            ..self.frame
        };
        let is_beside = own.grown(JOINT + self.thickness.min(JOINT)).touches(added)
            && (own.low.truncate() - JOINT).cmple(added.high.truncate()).all()
            && (added.low.truncate() - JOINT).cmple(own.high.truncate()).all();
        let is_alike = self.offset_from(other).is_some() && (self.thickness - other.thickness).abs() < SAME_THICKNESS;
        (is_beside && is_alike && (is_in_line(0) || is_in_line(1))).then_some(Self { frame, ..*self })
    }

    fn corners(&self) -> [Vec3; 8] {
        let half_size = self.frame.half_size.extend(self.thickness / 2.0);
        CUBE_CORNERS.map(|corner| self.frame.pose().transform_point3(corner * half_size))
    }

    /// The same box, facing across.
    fn turned(self) -> Self {
        let axes = [self.frame.normal(), self.frame.axes[1]];
        let frame = Frame { axes, half_size: self.frame.half_size.with_x(self.thickness / 2.0), ..self.frame };
        Self { frame, thickness: 2.0 * self.frame.half_size.x }
    }

    fn is_filled_by(&self, colliders: &[Collider]) -> bool {
        if matches!(colliders, [only] if only.shape.is_cube()) {
            return true;
        }
        let through = self.frame.normal() * (self.thickness + MAX_THICKNESS);
        // The points are staggered, or all might meet the bars of a gate.
        let point =
            |at: u16| Vec2::new((f32::from(at) * 0.618).fract(), (f32::from(at) + 0.5) / f32::from(SAMPLES.pow(2)));
        let is_gap = |at: &Vec2| {
            let point = self.frame.at(*at * self.frame.half_size);
            colliders.iter().all(|collider| collider.first_hit(point - through, point + through).is_none())
        };
        let gaps: Vec<Vec2> = (1..=SAMPLES.pow(2)).map(|at| (point(at) * 2.0 - 1.0) * 0.97).filter(is_gap).collect();
        let share_of = |count: usize| count as f32 / f32::from(SAMPLES.pow(2));
        // The corners of a round hatch or an arched door are no window.
        let window = share_of(gaps.iter().filter(|at| at.length() < 1.0).count());
        share_of(gaps.len()) <= MAX_GAPS && window * 4.0 * self.frame.half_size.element_product() <= MAX_WINDOW
    }
}
