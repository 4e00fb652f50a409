//! Pulls one corner of a way toward the line between its neighbours, until the string rests on the edges in between.
//!
//! All of this happens in the plane of the three points. The edges of the obstacles pierce that triangle, and the
//! string comes to rest on the convex hull of those points.

use glam::{Vec2, Vec3, Vec3A, Vec4};
use smallvec::SmallVec;

use super::legs::Legs;
use crate::geometry::{Bounds, Collider, bits_of, rounding_at};

/// The string keeps this share of a voxel away from an edge.
const SKIN: f32 = 0.03;

/// A point at which a way turns.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub point: Vec3,
    /// The direction of the edge that it rests on, of length 1. Zero if it rests on none.
    pub edge: Vec3,
    /// It has been wrapped since it or a neighbour last moved.
    pub is_at_rest: bool,
}

pub type Bends = SmallVec<[Bend; 4]>;
/// Where edges pierce a triangle, each with its direction.
type Piercings = SmallVec<[(Vec2, Vec3); 16]>;

impl Bend {
    pub fn free(point: Vec3) -> Self {
        Self { point, edge: Vec3::ZERO, is_at_rest: false }
    }

    pub fn moved_to(self, point: Vec3) -> Self {
        Self { point, is_at_rest: false, ..self }
    }
}

pub fn skin(point: Vec3, voxel: f32) -> f32 {
    SKIN * voxel + rounding_at(point)
}

/// The bends that replace `corner`, in order. None at all if the triangle is empty.
pub fn wrap(before: Vec3, corner: Vec3, after: Vec3, legs: &Legs) -> Bends {
    let skin = skin(corner, legs.voxel());
    let Some(plane) = Plane::new(before, corner, after).filter(|plane| plane.height > skin / 50.0) else {
        return Bends::new();
    };
    let mut pierced = piercing_edges(&plane, [before, corner, after], legs);
    // Graham's scan, in the order in which the corner sees them. They are sorted in full, so that the order in which
    // the colliders were found makes no difference.
    let bearing = |at: Vec2| (at.x - plane.corner.x) / (plane.corner.y - at.y).max(1e-9);
    pierced.sort_unstable_by(|(a, first), (b, second)| {
        let by_edge = || bits_of(*first).cmp(&bits_of(*second));
        bearing(*a).total_cmp(&bearing(*b)).then(a.y.total_cmp(&b.y)).then_with(by_edge)
    });
    let mut hull: SmallVec<[(Vec2, Vec3); 8]> = SmallVec::from_elem((Vec2::ZERO, Vec3::ZERO), 1);
    for next in pierced.into_iter().chain([(Vec2::X * plane.length, Vec3::ZERO)]) {
        while let [.., (previous, _), (last, _)] = hull[..] {
            // A point that stands out by less than this lies on a face, not on an edge between two.
            let tolerance = if hull.len() == 2 && next.0.y == 0.0 { 0.0 } else { skin / 8.0 };
            if (next.0 - previous).perp_dot(last - previous) > tolerance * previous.distance(next.0) {
                break;
            }
            hull.pop();
        }
        hull.push(next);
    }
    let rest = |three: &[(Vec2, Vec3)]| {
        let [(previous, _), (at, edge), (next, _)] = [three[0], three[1], three[2]];
        let outward = ((at - previous).normalize_or_zero() + (next - at).normalize_or_zero()).perp();
        let outward =
            (outward + (at - previous).normalize_or_zero() - (next - at).normalize_or_zero()).normalize_or(Vec2::Y);
        Bend { point: plane.point(at + outward * skin), edge: edge.normalize_or_zero(), is_at_rest: true }
    };
    hull.windows(3).map(rest).collect()
}

/// The triangle's own plane: x runs from its first point to its last, and y toward its corner.
struct Plane {
    origin: Vec3,
    axes: [Vec3; 3],
    length: f32,
    height: f32,
    corner: Vec2,
}

impl Plane {
    fn new(before: Vec3, corner: Vec3, after: Vec3) -> Option<Self> {
        let x = (after - before).try_normalize()?;
        let along = (corner - before).dot(x);
        let y = (corner - before - x * along).try_normalize()?;
        let height = (corner - before).dot(y);
        Some(Self {
            origin: before,
            axes: [x, y, x.cross(y)],
            length: before.distance(after),
            height,
            corner: Vec2::new(along, height),
        })
    }

    fn point(&self, at: Vec2) -> Vec3 {
        self.origin + (self.axes[0] * at.x + self.axes[1] * at.y)
    }

    /// Along x and y, and out of the plane.
    fn turned(&self, vector: Vec3) -> Vec3 {
        Vec3::from(self.axes.map(|axis| axis.dot(vector)))
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.turned(point - self.origin)
    }

    /// Where the edge between two points pierces the triangle.
    fn piercing(&self, from: Vec3, to: Vec3) -> Option<Vec2> {
        self.local_piercing(self.local(from), self.local(to))
    }

    fn local_piercing(&self, from: Vec3, to: Vec3) -> Option<Vec2> {
        if (from.z > 0.0) == (to.z > 0.0) {
            return None;
        }
        let at = from.truncate().lerp(to.truncate(), from.z / (from.z - to.z));
        let end = Vec2::X * self.length;
        (at.y > 0.0 && self.corner.perp_dot(at) <= 0.0 && (end - self.corner).perp_dot(at - self.corner) <= 0.0)
            .then_some(at)
    }
}

fn piercing_edges(plane: &Plane, triangle: [Vec3; 3], legs: &Legs) -> Piercings {
    let mut pierced = SmallVec::new();
    let swept = Swept::new(triangle);
    legs.obstacles.colliders.visit(
        |bounds| swept.may_touch(bounds),
        |collider| {
            if collider.shape.is_cube() {
                return pierce_with_box(plane, collider, legs, &mut pierced);
            }
            let local = Swept::new(triangle.map(|corner| collider.local(corner)));
            collider.visit_local_triangles(
                |bounds| local.may_touch(bounds),
                |face| {
                    if !local.parts(face) {
                        return;
                    }
                    let [a, b, c] = collider.place(face);
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        if let Some(at) = plane.piercing(from, to)
                            && !legs.is_door_face(plane.point(at), (b - a).cross(c - a).normalize_or_zero())
                            && !legs.obstacles.colliders.is_bar_in_mesh(collider, [a, b, c])
                        {
                            pierced.push((at, to - from));
                        }
                    }
                },
            );
        },
    );
    for portal in legs.obstacles.portals_near(swept.bounds).into_iter().filter(|&portal| legs.has_rim(portal)) {
        let [a, b, c, d] = legs.obstacles.doorway(portal).corners();
        for (from, to) in [(a, b), (b, c), (c, d), (d, a)] {
            pierced.extend(plane.piercing(from, to).map(|at| (at, to - from)));
        }
    }
    pierced
}

fn pierce_with_box(plane: &Plane, collider: &Collider, legs: &Legs, pierced: &mut Piercings) {
    let axes = [collider.pose.x_axis, collider.pose.y_axis, collider.pose.z_axis].map(Vec3::from);
    let (center, in_plane) = (plane.local(collider.pose.translation.into()), axes.map(|axis| plane.turned(axis)));
    for along in 0..3 {
        let [first, second] = [(along + 1) % 3, (along + 2) % 3];
        let [sum, difference] = [in_plane[first] + in_plane[second], in_plane[first] - in_plane[second]];
        for middle in [center + sum, center - sum, center + difference, center - difference] {
            // An edge belongs to two faces, and counts unless both are a door's.
            if let Some(at) = plane.local_piercing(middle - in_plane[along], middle + in_plane[along])
                && ![first, second].iter().all(|&face| legs.is_door_face(plane.point(at), axes[face].normalize()))
            {
                pierced.push((at, axes[along]));
            }
        }
    }
}

/// The triangle that the string sweeps, prepared for tests against many boxes.
struct Swept {
    bounds: Bounds,
    first_corner: Vec3A,
    normal: Vec3A,
    /// Four planes that are tested at once: the triangle's own, then one outward from each of its sides. These are the
    /// x, the y and the z of their normals.
    normals: [Vec4; 3],
    /// How far each plane is from the first corner, along its normal.
    offsets: Vec4,
}

impl Swept {
    fn new(triangle: [Vec3; 3]) -> Self {
        let [a, b, c] = triangle.map(Vec3A::from);
        let normal = (b - a).cross(c - a);
        let planes = [normal, (b - a).cross(normal), (c - b).cross(normal), (a - c).cross(normal)];
        let normals = [0, 1, 2].map(|axis| Vec4::from(planes.map(|plane| plane[axis])));
        let offsets = Vec4::Z * planes[2].dot(b - a);
        Self { bounds: Bounds::of(triangle), first_corner: a, normal, normals, offsets }
    }

    #[inline]
    fn may_touch(&self, bounds: Bounds) -> bool {
        let ([x, y, z], center, half) = (self.normals, bounds.center() - self.first_corner, bounds.half_size());
        let heights = x * center.x + y * center.y + z * center.z - self.offsets;
        let radii = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
        // A box misses the triangle on either side of its own plane, but only on the outside of the others.
        let beyond = heights.max(heights * Vec4::new(-1.0, 1.0, 1.0, 1.0));
        self.bounds.touches(bounds) & beyond.cmple(radii).all()
    }

    /// Whether its plane has corners of the face on both sides.
    fn parts(&self, face: [Vec3; 3]) -> bool {
        let [a, b, c] = face.map(|corner| self.normal.dot(Vec3A::from(corner) - self.first_corner));
        a.min(b).min(c) <= 0.0 && a.max(b).max(c) >= 0.0
    }
}
