//! A shape in its place, and how a point lies to it.

use glam::{Affine3A, Vec3};
use parry3d::shape::SharedShape;

use crate::geometry::Bounds;

/// A route starts this far inside a shape, in metres. Designers end a shape in a wall or a floor, and a route from
/// there could start on the wrong side of it.
pub(super) const INSET: f32 = 0.3;
/// A point this near to a shape is in it: steps are reported exactly on the floor that an area stands on.
const ON_SURFACE: f32 = 0.01;
/// A half space has no end, and counts as ending so many metres from its origin.
const FARTHEST: f32 = 1e3;

/// A shape in its own space. Those with an axis stand along y.
#[derive(Clone, Debug, PartialEq)]
pub enum AreaShape {
    Box {
        size: Vec3,
    },
    Ball {
        radius: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    /// `height` includes the caps.
    Capsule {
        radius: f32,
        height: f32,
    },
    Hull {
        points: Vec<Vec3>,
    },
    /// Three corners for each triangle. It has no inside, so there is only the fade round it.
    Surface {
        corners: Vec<Vec3>,
    },
    /// All that is under the plane through the origin.
    HalfSpace {
        normal: Vec3,
    },
}

/// A shape in its place.
#[derive(Clone)]
pub struct Volume {
    shape: SharedShape,
    pose: Affine3A,
    inverse: Affine3A,
}

/// How a point lies to a volume.
pub enum Nearness {
    Inside,
    /// The noise comes from `from`, which is `inset` metres behind the surface.
    Outside {
        distance: f32,
        from: Vec3,
        inset: f32,
    },
}

impl Volume {
    /// At the origin. None for a shape that is empty or not finite.
    pub fn new(shape: &AreaShape) -> Option<Self> {
        let are_sizes = |sizes: &[f32]| sizes.iter().all(|size| (0.0..1e9).contains(size));
        let are_points = |points: &[Vec3]| points.len() >= 3 && points.iter().all(|at| are_sizes(&at.abs().to_array()));
        let shape = match *shape {
            AreaShape::Box { size } if are_sizes(&size.to_array()) => {
                SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
            }
            AreaShape::Ball { radius } if are_sizes(&[radius]) => SharedShape::ball(radius),
            AreaShape::Cylinder { radius, height } if are_sizes(&[radius, height]) => {
                SharedShape::cylinder(height / 2.0, radius)
            }
            AreaShape::Capsule { radius, height } if are_sizes(&[radius, height]) => {
                SharedShape::capsule_y((height / 2.0 - radius).max(0.0), radius)
            }
            AreaShape::Hull { ref points } if are_points(points) => {
                let (corners, faces) = parry3d::transformation::try_convex_hull(points).ok()?;
                SharedShape::convex_mesh(corners, &faces)?
            }
            AreaShape::Surface { ref corners } if are_points(corners) => {
                let faces = (0..corners.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
                SharedShape::trimesh(corners.clone(), faces.collect()).ok()?
            }
            AreaShape::HalfSpace { normal } => SharedShape::halfspace(normal.try_normalize()?),
            _ => return None,
        };
        Some(Self { shape, pose: Affine3A::IDENTITY, inverse: Affine3A::IDENTITY })
    }

    /// None for a pose that is flat or not finite.
    pub fn placed(&self, pose: Affine3A) -> Option<Self> {
        if !pose.matrix3.determinant().is_normal() {
            return None;
        }
        let inverse = pose.inverse();
        (pose.is_finite() && inverse.is_finite()).then(|| Self { shape: self.shape.clone(), pose, inverse })
    }

    pub fn bounds(&self) -> Bounds {
        let local = self.shape.compute_local_aabb();
        let ends =
            [local.mins, local.maxs].map(|end| end.map(|x| if x.abs() < 1e30 { x } else { FARTHEST.copysign(x) }));
        Bounds::of(ends).moved(&self.pose)
    }

    /// The middle one of its three sides, in metres. That of a pipe is small.
    pub(super) fn width(&self) -> f32 {
        let scale = [self.pose.x_axis, self.pose.y_axis, self.pose.z_axis].map(|axis| axis.length());
        let mut sides = (self.shape.compute_local_aabb().extents() * Vec3::from(scale)).to_array();
        sides.sort_by(f32::total_cmp);
        sides[1]
    }

    pub fn nearness(&self, point: Vec3) -> Nearness {
        let nearest = self.nearest(point);
        let distance = nearest.map_or(f32::INFINITY, |nearest| nearest.distance(point));
        let Some(nearest) = nearest.filter(|_| distance.is_finite()) else {
            return Nearness::Outside { distance: f32::INFINITY, from: point, inset: 0.0 };
        };
        if distance <= ON_SURFACE {
            return Nearness::Inside;
        }
        let from = self.behind(nearest, point, INSET);
        Nearness::Outside { distance, from, inset: (from.distance(point) - distance).max(0.0) }
    }

    /// A point of the volume that lies up to `depth` behind `point`, as seen from `ear`.
    pub(super) fn behind(&self, point: Vec3, ear: Vec3, depth: f32) -> Vec3 {
        self.nearest(point + (point - ear).normalize_or_zero() * depth).unwrap_or(point)
    }

    /// The point itself, if it is inside.
    pub(super) fn nearest(&self, point: Vec3) -> Option<Vec3> {
        let local = self.inverse.transform_point3(point);
        // Further off than this, the squares of distances would not be finite.
        if !local.abs().cmplt(Vec3::splat(1e15)).all() {
            return None;
        }
        let projection = self.shape.project_local_point(local, true);
        Some(if projection.is_inside { point } else { self.pose.transform_point3(projection.point) })
    }
}
